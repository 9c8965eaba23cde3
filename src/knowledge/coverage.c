/* Which selectors reject which rows, with bounded inconsistency (thesis 6.2.3.2). */
#include "knowledge/examples.h"

#include <float.h>

/* The greatest value that is at most `number`. The allowance makes 0.1 + 0.2 reach 0.3. */
static int64_t value_below(const Feature *feature, long double base, long double offset) {
  long double allowance = 4 * LDBL_EPSILON * ((base < 0 ? -base : base) + feature->tolerance);
  return (int64_t)feature_rank(feature, base + offset + allowance, true) - 1;
}

Span cell_span(const Feature *feature, uint32_t value, Reading reading) {
  if (value == NONE || reading == EXACTLY || feature->tolerance <= 0) return (Span){value, value};
  long double reach =
      feature->numeric ? feature->tolerance : (long double)(uint32_t)MIN(feature->tolerance, feature->values);
  int64_t low = value_below(feature, feature->numbers[value], -reach),
          high = value_below(feature, feature->numbers[value], reach);
  return reading == IN_FAVOUR ? (Span){low, high} : (Span){high, low};
}

/* The words that hold a feature's selectors, for each of its codes. */
typedef struct {
  size_t first, words;
  Bits *masks;
} Masks;

static Masks masks_of(Scope *scope, const Vocabulary *vocabulary, uint32_t f, Reading reading, Bits *scratch) {
  const Feature *feature = &vocabulary->examples->features.at[f];
  Masks masks = {.first = vocabulary->first[f] / 64};
  masks.words = (vocabulary->first[f + 1] - 1) / 64 + 1 - masks.first;
  masks.masks = bits_new(scope, feature->codes * masks.words);
  for (uint32_t code = 0; code < feature->codes; code++) {
    bits_clear(scratch + masks.first, masks.words);
    mark_rejecting(vocabulary, f, cell_span(feature, feature->value_of[code], reading), scratch);
    bits_copy(masks.masks + code * masks.words, scratch + masks.first, masks.words);
  }
  return masks;
}

Family *rejecting_selectors(Scope *scope, const Vocabulary *vocabulary, bool lenient) {
  const Examples *examples = vocabulary->examples;
  Family *rows = family_blank(scope, vocabulary->count, examples->rows);
  Scope *temporary = scope_child(scope);
  for (uint32_t f = 0; f < examples->features.count; f++) {
    if (vocabulary->first[f] == vocabulary->first[f + 1]) continue;
    const Feature *feature = &examples->features.at[f];
    Bits *scratch = bits_new(temporary, rows->words);
    bool tolerant = lenient && feature->tolerance > 0;
    Masks positive = masks_of(temporary, vocabulary, f, tolerant ? IN_FAVOUR : EXACTLY, scratch);
    Masks negative = tolerant ? masks_of(temporary, vocabulary, f, AGAINST, scratch) : positive;
    Bits *row = rows->bits.at + positive.first;
    for (size_t r = 0; r < examples->rows; r++, row += rows->words) {
      const Bits *mask = (!tolerant || bits_has(examples->positive, r) ? positive.masks : negative.masks) +
                         cell_at(&feature->cells, r) * positive.words;
      if (positive.words == 1) *row |= *mask;
      else bits_or(row, mask, positive.words);
    }
    scope_close(temporary);
    scope_poll(scope);
  }
  return rows;
}

Family *rejecting_ranges(Scope *scope, const Vocabulary *vocabulary, bool lenient, const Bits *rows) {
  const Examples *examples = vocabulary->examples;
  Family *ranged = family_of_ranges(scope, vocabulary->count);
  for (size_t r = 0; r < examples->rows; r++) {
    if (r % 1024 == 0) scope_poll(scope);
    if (rows && !bits_has(rows, r)) continue;
    Reading reading = !lenient ? EXACTLY : bits_has(examples->positive, r) ? IN_FAVOUR : AGAINST;
    family_add(ranged, (Word){0});
    for (uint32_t f = 0; f < examples->features.count; f++) {
      const Feature *feature = &examples->features.at[f];
      if (vocabulary->first[f] < vocabulary->first[f + 1])
        add_rejecting(vocabulary, f, cell_span(feature, value_at(feature, r), reading), ranged);
    }
  }
  return ranged;
}
