/* A maximal set is what a minimal one leaves of the whole. In the mirror, rows to hit are rows to avoid, and the other
 * way round, so maximal sets get the same pruning as minimal ones. */
#include "plan/plan.h"

/* A row is hit unless the mirror image holds all of it. */
Sum *sum_mirrored(Scope *scope, const Sum *sum, const Bits *whole) {
  Sum *mirrored = sum_new(scope, sum->symbols, sum->rows->dense);
  uint32_t *scratch = NEW(scope, uint32_t, sum->symbols);
  mirrored->constant = sum->constant;
  EACH_BIT(s, whole, words_for(sum->symbols)) {
    mirrored->constant += sum->weights[s];
    mirrored->weights[s] = -sum->weights[s];
  }
  for (size_t r = 0; r < sum->rows->count; r++) {
    Family *singles = family_new(scope, sum->symbols, true);
    Word row = family_row(sum->rows, r, scratch);
    for (size_t i = 0; i < row.length; i++)
      if (bits_has(whole, row.at[i])) family_add(singles, (Word){row.at + i, 1});
    mirrored->constant += sum->row_weights.at[r];
    PUSH(scope, mirrored->blocks, {singles, -sum->row_weights.at[r]});
  }
  return mirrored;
}

Constraints *constraints_mirrored(Scope *scope, const Constraints *constraints, const Bits *whole) {
  Constraints *mirrored = constraints_new(scope, constraints->encoding);
  size_t words = words_for(constraints->encoding->symbols);
  mirrored->sequence = constraints->sequence;
  mirrored->ranking = constraints->ranking;
  bits_copy(mirrored->open, whole, words);
  EACH_BIT(s, whole, words)
    if (!bits_has(constraints->open, s)) family_add(mirrored->hit, (Word){&s, 1});
  mirrored->avoid = family_distinct(scope, constraints->hit, whole, false, NULL);
  for (size_t r = 0; r < constraints->avoid->count; r++) {
    Word row = family_list(constraints->avoid, r);
    size_t inside = 0;
    while (inside < row.length && bits_has(whole, row.at[inside])) inside++;
    if (inside == row.length) family_add(mirrored->hit, row);
  }
  for (size_t i = 0; i < constraints->limits.count; i++)
    constrain_sum(mirrored, sum_mirrored(scope, constraints->limits.at[i].sum, whole), constraints->limits.at[i].limit);
  return mirrored;
}
