/* Families whose rows are a few long ranges of symbols. */
#include "base/family.h"

#include <stdlib.h>

/* A row is compared with only so many kept ones, so that a family with few inclusions costs little. */
enum { WINDOW = 512 };

Family *family_of_ranges(Scope *scope, uint32_t symbols) {
  Family *family = family_new(scope, symbols, false);
  family->ranged = true;
  return family;
}

void family_add_bound(Family *ranged, uint32_t symbol) {
  Numbers *bounds = &ranged->members;
  if (bounds->count > ranged->starts.at[ranged->count - 1] && bounds->at[bounds->count - 1] == symbol) bounds->count--;
  else if (symbol < ranged->symbols) PUSH(ranged->scope, *bounds, symbol);
  ranged->starts.at[ranged->count] = bounds->count;
}

Family *family_cut_ranges(Scope *scope, const Family *ranged, const Bits *kept) {
  Family *cut = family_of_ranges(scope, ranged->symbols);
  uint32_t *next = scope_resize(scope, NULL, ranged->symbols, sizeof *next);
  for (uint32_t s = ranged->symbols, first = s; s--;) next[s] = first = bits_has(kept, s) ? s : first;
  for (size_t r = 0; r < ranged->count; r++) {
    Word bounds = family_list(ranged, r);
    family_add(cut, (Word){0});
    for (size_t i = 0; i < bounds.length; i++) family_add_bound(cut, next[bounds.at[i]]);
  }
  scope_release(scope, next);
  return cut;
}

static bool row_within(const Family *ranged, Word part, Word whole) {
  for (size_t i = 0, j = 0; i < part.length; i += 2) {
    while (j < whole.length && range_end(ranged, whole, j) <= part.at[i]) j += 2;
    if (j >= whole.length || whole.at[j] > part.at[i] || range_end(ranged, whole, j) < range_end(ranged, part, i))
      return false;
  }
  return true;
}

static int compare_keys(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Short rows go first, so that a row meets those that it includes (Chomicki, Godfrey, Gryz and Liang 2003). */
void family_add_least(Family *family, const Family *ranged) {
  uint64_t *keys = scope_resize(family->scope, NULL, ranged->count, sizeof *keys);
  for (size_t r = 0; r < ranged->count; r++) {
    Word bounds = family_list(ranged, r);
    keys[r] = r;
    for (size_t i = 0; i < bounds.length; i += 2)
      keys[r] += (uint64_t)(range_end(ranged, bounds, i) - bounds.at[i]) << 32;
  }
  qsort(keys, ranged->count, sizeof *keys, compare_keys);
  Word window[WINDOW];
  for (size_t i = 0, kept = 0; i < ranged->count; i++) {
    Word row = family_list(ranged, (uint32_t)keys[i]);
    size_t k = 0;
    if (i % 1024 == 0) scope_poll(family->scope);
    while (k < kept && !row_within(ranged, window[k], row)) k++;
    if (k < kept) continue;
    if (kept < WINDOW) window[kept++] = row;
    family_add_row(family, ranged, (uint32_t)keys[i]);
  }
  scope_release(family->scope, keys);
}
