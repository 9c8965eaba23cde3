/* Tables in Weka's ARFF, with dense rows. */
#include "read/input.h"

typedef struct {
  SheetBuilder *builder;
  Slice line, rest;
  Text token;
} ArffReader;

static bool begins_with(Slice text, const char *word) {
  return text.size >= strlen(word) && slice_is((Slice){text.at, strlen(word)}, word);
}

bool is_arff(Slice start) {
  for (const char *at = start.at, *end = at + start.size; at < end; at++) {
    if (*at == '%') at = rawmemchr(at, '\n');
    else if (*at != '\n' && !is_blank(*at)) return begins_with((Slice){at, (size_t)(end - at)}, "@relation");
  }
  return false;
}

static _Noreturn void refuse(const ArffReader *reader, const char *message) {
  fail_at(reader->builder->scope, input_position(reader->builder->input, reader->line, reader->rest.at), "%s", message);
}

/* The next byte that is not blank, or a line feed at the end of the line or at a comment. */
static char peek(ArffReader *reader) {
  reader->rest = slice_trim(reader->rest);
  if (!reader->rest.size || reader->rest.at[0] == '%') return '\n';
  return reader->rest.at[0];
}

static bool accept(ArffReader *reader, char c) { return peek(reader) == c && slice_take(&reader->rest); }

static Slice take_token(ArffReader *reader, const char *stops) {
  char quote = peek(reader);
  Slice *rest = &reader->rest, bare = {rest->at, 0};
  if (quote != '\'' && quote != '"') {
    while (bare.size < rest->size && !strchr(stops, bare.at[bare.size])) bare.size++;
    *rest = (Slice){rest->at + bare.size, rest->size - bare.size};
    return slice_trim(bare);
  }
  reader->token.size = 0;
  for (slice_take(rest); rest->size;) {
    uint32_t character = slice_take(rest);
    if (character == (uint32_t)quote) return text_slice(&reader->token);
    if (character == '\\' && rest->size && (character = take_escape(rest)) == NONE) character = slice_take(rest);
    text_add_character(&reader->token, character);
  }
  refuse(reader, "a quoted value does not end; close it");
}

static void read_attribute(ArffReader *reader) {
  Column *column = sheet_add_column(reader->builder, take_token(reader, " \t{"));
  if (accept(reader, '{')) {
    do names_add(&column->texts, take_token(reader, ",}"));
    while (accept(reader, ','));
    if (!accept(reader, '}')) refuse(reader, "the list of values does not end; close it with }");
    column->declared = column->texts.count;
    return;
  }
  Slice type = take_token(reader, " \t%[(");
  column->numeric = slice_is(type, "numeric") || slice_is(type, "real") || slice_is(type, "integer");
  if (!column->numeric && !slice_is(type, "string") && !slice_is(type, "date"))
    refuse(reader, "an attribute is numeric, real, integer, string, date or a list of values in braces");
}

static void read_row(ArffReader *reader) {
  SheetBuilder *builder = reader->builder;
  Sheet *sheet = builder->sheet;
  if (peek(reader) == '{')
    refuse(reader, "sparse rows are not supported; convert the file with Weka's SparseToNonSparse");
  for (Column *column = sheet->columns.at; column < sheet->columns.at + sheet->columns.count; column++) {
    if (column > sheet->columns.at && !accept(reader, ','))
      refuse(reader, "this row has fewer values than there are attributes; complete or remove it");
    Slice text = take_token(reader, ",%");
    uint32_t code = names_add(&column->texts, text);
    if (column->declared && code >= column->declared && !is_missing(text))
      refuse(reader, "the value before this point is not one that its @attribute lists; correct one of the two");
    cells_append(builder->scope, &column->cells, sheet->lines.count, code);
  }
  accept(reader, ',');
  if (peek(reader) != '\n')
    refuse(reader, "this row has more values than there are attributes; give a row's weight as an attribute");
  PUSH(builder->scope, sheet->lines, builder->input->line);
}

void read_arff(SheetBuilder *builder) {
  ArffReader reader = {.builder = builder, .token.scope = builder->input->scope};
  bool in_rows = false;
  builder->sheet->separator = ',';
  while (input_line(builder->input, &reader.line)) {
    reader.rest = reader.line;
    if (peek(&reader) == '\n') continue;
    if (in_rows) {
      read_row(&reader);
      continue;
    }
    Slice keyword = take_token(&reader, " \t%");
    in_rows = slice_is(keyword, "@data");
    if (in_rows && !builder->sheet->columns.count) refuse(&reader, "no @attribute comes before the @data");
    if (!builder->sheet->header_line) builder->sheet->header_line = builder->input->line;
    if (slice_is(keyword, "@attribute")) read_attribute(&reader);
    else if (!in_rows && !slice_is(keyword, "@relation"))
      refuse(&reader, "expected @attribute or @data before this point");
  }
}
