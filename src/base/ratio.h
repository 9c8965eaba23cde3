/* Numbers as users write them: exact fractions for sums, and reals for the cells of a table. */
#ifndef KII_BASE_RATIO_H
#define KII_BASE_RATIO_H

#include "base/text.h"

/* No sum, scaled to integers, may reach this. The margin lets bounds add several such values. */
#define SUM_LIMIT (INT64_MAX / 16)

/* In lowest terms, with a positive denominator; or with a denominator of 0 after an overflow. */
typedef struct Ratio {
  int64_t top, bottom;
} Ratio;

__extension__ typedef __int128 Wide;

/* Past twice the limit, all values compare alike with any sum. */
static inline int64_t sum_clamp(Wide value) {
  const int64_t far = 2 * SUM_LIMIT;
  return value > far ? far : value < -far ? -far : (int64_t)value;
}

Ratio ratio_make(Wide top, Wide bottom);
Ratio ratio_times(Ratio a, Ratio b);
/* The least common multiple, or 0 if it overflows or an argument is 0. */
int64_t common_multiple(int64_t a, int64_t b);
/* The greatest integer that is at most `ratio` times `scale`, clamped to twice SUM_LIMIT. */
int64_t ratio_floor(Ratio ratio, int64_t scale);
/* A decimal if one is exact, else a fraction. */
void ratio_write(Text *out, Ratio ratio);

/* Whether the text is digits with an optional sign, decimal `point` and exponent. */
bool is_decimal(Slice text, char point);
/* The values of text that `is_decimal` accepts, with either kind of point. */
Ratio decimal_ratio(Slice text);
long double decimal_real(Slice text);

#endif
