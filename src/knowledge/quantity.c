/* The cells that have a size: numbers, amounts of money, percentages and dates. */
#include "knowledge/files.h"

#include <time.h>
#include <unictype.h>
#include <unistr.h>

/* YYYY-MM-DD, as days. */
static Quantity date_of(Slice text) {
  int parts[3] = {0};
  for (size_t i = 0, part = 0; i < text.size; i++) {
    if (i == 4 || i == 7 ? text.at[i] != '-' : !is_digit(text.at[i])) return (Quantity){0};
    if (text.at[i] == '-') part++;
    else parts[part] = parts[part] * 10 + text.at[i] - '0';
  }
  struct tm date = {.tm_year = parts[0] - 1900, .tm_mon = parts[1] - 1, .tm_mday = parts[2]};
  time_t days = timegm(&date) / 86400;
  return (Quantity){date.tm_mon == parts[1] - 1 ? UNIT_DATE : 0, text, (long double)days};
}

static bool is_unit(uint32_t character) {
  return character == '%' || (character >= '$' && uc_is_property_currency_symbol(character));
}

Quantity quantity_of(Slice text) {
  if (is_decimal(text, '.') || is_decimal(text, ',')) return (Quantity){UNIT_PLAIN, text, decimal_real(text)};
  if (text.size == 10 && text.at[4] == '-') return date_of(text);
  Slice rest = text;
  bool negative = rest.size > 1 && rest.at[0] == '-' && slice_take(&rest);
  uint32_t unit = rest.size ? slice_take(&rest) : 0;
  if (!is_unit(unit) && text.size) {
    const uint8_t *start = (const uint8_t *)text.at;
    rest = (Slice){text.at, (size_t)(u8_prev(&unit, start + text.size, start) - start)};
    negative = false;
  }
  rest = slice_trim(rest);
  if (!is_unit(unit) || (!is_decimal(rest, '.') && !is_decimal(rest, ','))) return (Quantity){0};
  return (Quantity){unit, rest, negative ? -decimal_real(rest) : decimal_real(rest)};
}
