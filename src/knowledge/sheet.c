#include "base/quote.h"
#include "base/ratio.h"
#include "knowledge/files.h"

void cells_grow(Scope *scope, Cells *cells, size_t row, uint32_t code) {
  Cells old = *cells;
  cells->width = MAX(old.width, code > UINT16_MAX ? 4U : code > UINT8_MAX ? 2U : 1U);
  if (row >= old.capacity) cells->capacity = row + row / 2 + 16;
  old.at = cells->at = scope_resize(scope, cells->at, cells->capacity, cells->width);
  for (size_t r = row; cells->width != old.width && r--;) {
    uint32_t value = cell_at(&old, r);
    uint16_t half = (uint16_t)value;
    memcpy((char *)cells->at + r * cells->width, cells->width == 2 ? (void *)&half : (void *)&value, cells->width);
  }
}

const Column *sheet_column(Scope *scope, const Sheet *sheet, Slice name) {
  uint32_t index = names_find(&sheet->folded, slice_fold(scope, name));
  return index < sheet->columns.count && sheet->columns.at ? &sheet->columns.at[index] : NULL;
}

const Column *sheet_require(Scope *scope, const Node *file, Slice name, Position at) {
  const Sheet *sheet = CONTENT(file, Sheet);
  const Column *column = sheet_column(scope, sheet, name);
  if (column) return column;
  Text list = {.scope = scope};
  for (size_t c = 0; sheet->columns.at && c < sheet->columns.count && list.size < 400; c++) {
    if (c) text_put(&list, ", ");
    quote_name(&list, sheet->columns.at[c].name);
  }
  fail_at(scope, at, "%s has no column '%.*s'; its header, on line %u, has %s%s", file->child[0]->bytes.at, SHOWN(name),
          sheet->header_line, text_slice(&list).at, list.size >= 400 ? ", ..." : "");
}

/* The column of the position is the column of the table. */
Position cell_position(const Node *file, const Column *column, uint32_t code) {
  const Sheet *sheet = CONTENT(file, Sheet);
  size_t row = 0;
  while (row < sheet->lines.count && cell_at(&column->cells, row) != code) row++;
  Position at = file_position(file, row < sheet->lines.count ? sheet->lines.at[row] : sheet->header_line);
  at.column = (uint32_t)(column - sheet->columns.at) + 1;
  return at;
}

bool is_missing(Slice text) { return !text.size || slice_is(text, "?") || slice_equal(text, slice_of("NA")); }

bool is_ambiguous_number(const Sheet *sheet, Slice text) {
  size_t sign = text.size && (text.at[0] == '-' || text.at[0] == '+'), digits = text.size - sign;
  return sheet->separator != ';' && digits >= 5 && digits <= 7 && text.at[text.size - 4] == ',' && text.at[sign] != '0';
}

Ratio cell_ratio(Scope *scope, const Node *file, const Column *column, uint32_t code) {
  Slice text = column->texts.at[code];
  const char *slash = memchr(text.at, '/', text.size);
  Slice top = {text.at, slash ? (size_t)(slash - text.at) : text.size};
  Slice bottom = slash ? (Slice){slash + 1, text.size - top.size - 1} : slice_of("1");
  if ((!is_decimal(top, '.') && !is_decimal(top, ',')) || !is_decimal(bottom, '.'))
    fail_at(scope, cell_position(file, column, code),
            "the weight '%.*s' is not a number; write one such as 2, 0.5 or 1/3", SHOWN(text));
  if (is_ambiguous_number(CONTENT(file, Sheet), top))
    fail_at(scope, cell_position(file, column, code),
            "the comma in '%.*s' may mark decimals or thousands; write the number without it", SHOWN(text));
  Ratio divisor = decimal_ratio(bottom), ratio = ratio_times(decimal_ratio(top), (Ratio){divisor.bottom, divisor.top});
  if (!ratio.bottom || !divisor.bottom)
    fail_at(scope, cell_position(file, column, code), "the weight '%.*s' cannot be held exactly; use fewer digits",
            SHOWN(text));
  return ratio;
}
