#include "base/ratio.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static Wide common_divisor(Wide a, Wide b) {
  while (b) {
    Wide rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

Ratio ratio_make(Wide top, Wide bottom) {
  if (!bottom) return (Ratio){0, 0};
  Wide divisor = bottom == 1 ? 1 : common_divisor(top, bottom) * (bottom < 0 ? -1 : 1);
  top /= divisor;
  bottom /= divisor;
  if (top > SUM_LIMIT || top < -SUM_LIMIT || bottom > SUM_LIMIT) return (Ratio){0, 0};
  return (Ratio){(int64_t)top, (int64_t)bottom};
}

Ratio ratio_times(Ratio a, Ratio b) { return ratio_make((Wide)a.top * b.top, (Wide)a.bottom * b.bottom); }

int64_t common_multiple(int64_t a, int64_t b) {
  if (!a || !b) return 0;
  Wide multiple = a == b ? a : a / common_divisor(a, b) * b;
  return multiple > SUM_LIMIT ? 0 : (int64_t)multiple;
}

int64_t ratio_floor(Ratio ratio, int64_t scale) {
  Wide top = (Wide)ratio.top * scale;
  Wide floor = top / ratio.bottom - (top % ratio.bottom < 0);
  return sum_clamp(floor);
}

void ratio_write(Text *out, Ratio ratio) {
  int64_t rest = ratio.bottom;
  while (rest % 2 == 0) rest /= 2;
  while (rest % 5 == 0) rest /= 5;
  if (rest != 1) {
    text_format(out, "%" PRId64 "/%" PRId64, ratio.top, ratio.bottom);
    return;
  }
  int64_t size = llabs(ratio.top);
  char digits[24], *first = digits + sizeof digits;
  for (int64_t whole = size / ratio.bottom; whole || first == digits + sizeof digits; whole /= 10)
    *--first = (char)('0' + whole % 10);
  if (ratio.top < 0) *--first = '-';
  text_add(out, (Slice){first, (size_t)(digits + sizeof digits - first)});
  if (size % ratio.bottom) text_put(out, ".");
  for (rest = size % ratio.bottom; rest; rest = rest * 10 % ratio.bottom)
    text_add(out, (Slice){&"0123456789"[rest * 10 / ratio.bottom], 1});
}

static size_t skip_digits(Slice text, size_t *i) {
  size_t from = *i;
  while (*i < text.size && is_digit(text.at[*i])) ++*i;
  return *i - from;
}

static void skip_sign(Slice text, size_t *i) { *i += *i < text.size && (text.at[*i] == '-' || text.at[*i] == '+'); }

bool is_decimal(Slice text, char point) {
  size_t i = 0;
  skip_sign(text, &i);
  size_t digits = skip_digits(text, &i);
  if (i < text.size && text.at[i] == point) i++, digits += skip_digits(text, &i);
  if (digits && i < text.size && (text.at[i] | 32) == 'e') {
    i++;
    skip_sign(text, &i);
    size_t exponent = skip_digits(text, &i);
    if (!exponent || exponent > 3) return false;
  }
  return digits && i == text.size && text.size <= 100;
}

/* Writes the sign and digits without the point, and returns the power of ten that they are scaled by. */
static int split_decimal(Slice text, char digits[128]) {
  char copy[128] = {0};
  memcpy(copy, text.at, MIN(text.size, 100));
  int exponent = 0;
  bool fraction = false;
  const char *c = copy;
  for (; *c && (*c | 32) != 'e'; c++) {
    if (*c == '.' || *c == ',') fraction = true;
    else *digits++ = *c, exponent -= fraction;
  }
  *digits = 0;
  return exponent + (*c ? (int)strtol(c + 1, NULL, 10) : 0);
}

Ratio decimal_ratio(Slice text) {
  char digits[128] = {0};
  int exponent = split_decimal(text, digits);
  for (size_t size = strlen(digits); size > 1 && digits[size - 1] == '0'; exponent++) digits[--size] = 0;
  Ratio ratio = ratio_make(strtoll(digits, NULL, 10), 1);
  for (; exponent > 0; exponent--) ratio = ratio_times(ratio, (Ratio){10, 1});
  for (; exponent < 0; exponent++) ratio = ratio_times(ratio, (Ratio){1, 10});
  return ratio;
}

/* The point is removed because `strtold` would read it by the caller's locale. */
long double decimal_real(Slice text) {
  char digits[128] = {0}, plain[160];
  int exponent = split_decimal(text, digits);
  if (!exponent) return strtold(digits, NULL);
  (void)snprintf(plain, sizeof plain, "%se%d", digits, exponent);
  return strtold(plain, NULL);
}
