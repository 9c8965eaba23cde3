/* Tables in CSV or TSV. The separator and the header are those that best explain the first lines. */
#include "read/input.h"

#include <csv.h>

enum { SAMPLED_RECORDS = 64, TITLE_RECORDS = 20, COLUMN_LIMIT = 100000 };

static int is_padding(unsigned char c) { return c == ' '; }
static void free_parser(void *parser) { csv_free(parser); }

static struct csv_parser *new_parser(Scope *scope, char separator) {
  struct csv_parser *parser = NEW(scope, struct csv_parser, 1);
  csv_init(parser, 0);
  scope_defer(scope, free_parser, parser);
  csv_set_delim(parser, (unsigned char)separator);
  csv_set_blk_size(parser, 65536);
  if (separator == '\t') csv_set_space_func(parser, is_padding);
  return parser;
}

/* The shape of a record, for one candidate separator. */
typedef struct {
  size_t cells, filled;
  bool hinted;
} Shape;

typedef struct {
  Scope *scope;
  const Names *hints;
  Shape shapes[SAMPLED_RECORDS + 1];
  size_t count;
} Sample;

static void sample_cell(void *data, size_t size, void *context) {
  Sample *sample = context;
  Shape *shape = &sample->shapes[sample->count];
  shape->cells++;
  shape->filled += size > 0;
  if (size && size < 1000 && sample->count < TITLE_RECORDS && !shape->hinted)
    shape->hinted = names_find(sample->hints, slice_fold(sample->scope, (Slice){data, size})) != NONE;
}

static void sample_record(int end, void *context) {
  Sample *sample = context;
  (void)end;
  sample->count += sample->shapes[sample->count].filled && sample->count < SAMPLED_RECORDS;
  sample->shapes[sample->count] = (Shape){0};
}

typedef struct {
  char separator;
  size_t header; /* how many records that are not empty come before it */
  size_t score;
} Layout;

/* A header has the expected name if any record has, and as many cells as most records after it. A title has fewer
 * cells filled than the header. */
static Layout layout_with(Scope *scope, Slice start, char separator, const Names *hints) {
  Sample sample = {.scope = scope, .hints = hints};
  struct csv_parser *parser = new_parser(scope, separator);
  for (size_t at = 0; at < start.size && sample.count < SAMPLED_RECORDS; at += 1024)
    if (!csv_parse(parser, start.at + at, MIN(start.size - at, 1024), sample_cell, sample_record, &sample))
      fail(scope, KII_MEMORY_LIMIT, "out of memory");
  Layout best = {separator, 0, 0};
  for (size_t h = 0; h < MIN(sample.count, TITLE_RECORDS); h++) {
    Shape header = sample.shapes[h];
    size_t alike = 0;
    for (size_t r = h; r < sample.count; r++) alike += sample.shapes[r].cells == header.cells;
    bool title = header.filled == 1 && header.cells > 1 && h + 1 < sample.count && sample.shapes[h + 1].filled > 1;
    size_t score = (title || (header.cells == 1 && !header.hinted) ? 0 : 1 + alike + (header.cells > 1)) +
                   (header.hinted && !title ? 1000 : 0);
    if (score > best.score) best = (Layout){separator, h, score};
  }
  return best;
}

static Layout find_layout(Input *input, const Names *hints) {
  Layout best = {',', 0, 0};
  Scope *scope = scope_child(input->scope);
  for (const char *separator = "\t;,|"; *separator; separator++) {
    Layout layout = layout_with(scope, input_peek(input), *separator, hints);
    if (layout.score > best.score) best = layout;
  }
  scope_close(scope);
  return best;
}

typedef struct {
  SheetBuilder builder;
  size_t titles; /* records still to skip */
  size_t cell;   /* of the present record */
  uint32_t line; /* where that began; 0 between records */
  bool filled, in_rows;
} CsvReader;

static Position record_position(const CsvReader *reader, size_t cell) {
  return (Position){reader->builder.input->name, reader->line, (uint32_t)cell + 1};
}

Column *sheet_add_column(SheetBuilder *builder, Slice name) {
  Sheet *sheet = builder->sheet;
  Position at = {builder->input->name, builder->input->line, (uint32_t)sheet->columns.count + 1};
  Text numbered = {.scope = builder->scope};
  if (!name.size) text_format(&numbered, "column%u", at.column);
  else text_add(&numbered, name);
  name = text_slice(&numbered);
  if (sheet->columns.count == COLUMN_LIMIT)
    fail_at(builder->scope, at, "the table has more than %d columns, which is the limit", COLUMN_LIMIT);
  if (!names_add_new(&sheet->folded, slice_fold(builder->input->scope, name)))
    fail_at(builder->scope, at,
            "two columns are named '%.*s', letter case aside; rename one, or add a header if there is none",
            SHOWN(name));
  PUSH(builder->scope, sheet->columns, {.name = name, .texts.scope = builder->scope});
  return &sheet->columns.at[sheet->columns.count - 1];
}

static void store_cell(SheetBuilder *builder, size_t index, Slice text) {
  Column *column = &builder->sheet->columns.at[index];
  cells_append(builder->scope, &column->cells, builder->sheet->lines.count, names_add(&column->texts, text));
}

/* Empty cells are held back until a filled one shows that the record, or the header's column, is real. */
static void take_cell(void *data, size_t size, void *context) {
  CsvReader *reader = context;
  SheetBuilder *builder = &reader->builder;
  size_t cell = reader->cell++, columns = builder->sheet->columns.count;
  Slice text = size ? slice_trim((Slice){data, size}) : NO_BYTES;
  if (reader->in_rows && cell < columns && reader->filled) {
    store_cell(builder, cell, text);
    return;
  }
  if (!text.size) return;
  reader->filled = true;
  if (reader->titles) return;
  if (reader->in_rows && cell >= columns)
    fail_at(
        builder->scope, record_position(reader, cell),
        "this row has more cells than the %zu of the header on line %u; put a cell that holds the separator in quotes",
        columns, builder->sheet->header_line);
  for (size_t c = reader->in_rows ? 0 : columns; c <= cell; c++) {
    if (reader->in_rows) store_cell(builder, c, c == cell ? text : NO_BYTES);
    else sheet_add_column(builder, c == cell ? text : NO_BYTES);
  }
}

static void take_record(int end, void *context) {
  CsvReader *reader = context;
  Sheet *sheet = reader->builder.sheet;
  (void)end;
  if (reader->filled && reader->in_rows) {
    if (reader->cell < sheet->columns.count)
      fail_at(reader->builder.scope, record_position(reader, reader->cell),
              "this row has %zu cell%s, but the header on line %u has %zu; complete or remove it", reader->cell,
              reader->cell > 1 ? "s" : "", sheet->header_line, sheet->columns.count);
    PUSH(reader->builder.scope, sheet->lines, reader->line);
  } else if (reader->filled && !reader->titles--) {
    reader->titles = 0;
    reader->in_rows = true;
    sheet->header_line = reader->line;
  }
  reader->cell = reader->line = 0;
  reader->filled = false;
}

static void read_csv(SheetBuilder builder, const Names *hints) {
  Input *input = builder.input;
  Layout layout = find_layout(input, hints);
  CsvReader reader = {.builder = builder, .titles = layout.header};
  struct csv_parser *parser = new_parser(input->scope, builder.sheet->separator = layout.separator);
  for (Slice line; input_line(input, &line);) {
    if (!reader.line && !slice_trim(line).size) continue;
    if (!reader.line) reader.line = input->line;
    if (csv_parse(parser, line.at, line.size + 1, take_cell, take_record, &reader) <= line.size)
      fail(builder.scope, KII_MEMORY_LIMIT, "out of memory");
  }
  if (reader.line)
    fail_at(builder.scope, record_position(&reader, reader.cell),
            "a quoted cell begins here and never ends; close it with \"");
}

const Node *read_sheet(Maker *maker, Input *input, const Names *hints) {
  Payload *payload = payload_new(maker);
  SheetBuilder builder = {&payload->scope, NEW(&payload->scope, Sheet, 1), input};
  payload->content = builder.sheet;
  builder.sheet->folded.scope = builder.scope;
  if (is_arff(input_peek(input))) read_arff(&builder);
  else read_csv(builder, hints);
  if (!builder.sheet->columns.count)
    fail_at(builder.scope, (Position){input->name, 1, 1}, "the table is empty; it needs at least a header");
  fingerprint_mix(&input->print, (uint64_t)builder.sheet->header_line << 8 | (unsigned char)builder.sheet->separator);
  return input_finish(input, maker, SHEET, payload);
}
