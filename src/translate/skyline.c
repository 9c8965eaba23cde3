/* The negative rows that a conjunction must be told to reject. With many thresholds a row is a long bit set, but most
 * rows lie beyond another in every feature, and whatever rejects that one rejects them too. They are dropped while they
 * are still ranks (Chomicki, Godfrey, Gryz and Liang 2003). */
#include "translate/encoding.h"

#include <stdlib.h>

/* A row is compared with only so many kept ones, so that a table with no such order costs little. */
enum { WINDOW = 512 };

/* For each feature, two numbers: how many of its >= selectors reject the row, and how many of its < selectors. For a
 * nominal feature, they are such that only equal values, or a missing cell, compare. */
typedef struct {
  uint64_t total;
  uint32_t row, *rejecting;
} Ranks;

static int compare_ranks(const void *a, const void *b) {
  const Ranks *x = a, *y = b;
  return x->total != y->total ? (x->total < y->total ? -1 : 1) : compare_numbers(&x->row, &y->row);
}

static Ranks ranks_of(const Vocabulary *vocabulary, uint32_t row, uint32_t *rejecting) {
  Ranks ranks = {0, row, rejecting};
  for (uint32_t f = 0; f < vocabulary->examples->features.count; f++, rejecting += 2) {
    const Feature *feature = &vocabulary->examples->features.at[f];
    if (vocabulary->first[f] == vocabulary->first[f + 1]) continue;
    Span span = cell_span(feature, value_at(feature, row), AGAINST);
    uint32_t middle = vocabulary_seek(vocabulary, f, BELOW, 0);
    rejecting[0] = span.high == NONE  ? NONE
                   : feature->ordered ? middle - vocabulary_seek(vocabulary, f, AT_LEAST, span.high + 1)
                                      : (uint32_t)span.low;
    rejecting[1] = span.high == NONE  ? NONE
                   : feature->ordered ? vocabulary_seek(vocabulary, f, BELOW, span.low + 1) - middle
                                      : feature->values - (uint32_t)span.low;
    ranks.total += (uint64_t)rejecting[0] + rejecting[1];
  }
  return ranks;
}

void add_nearest_rows(Family *hit, const Vocabulary *vocabulary, const Bits *rows) {
  const Examples *examples = vocabulary->examples;
  Scope *scope = scope_child(hit->scope);
  size_t width = 2 * examples->features.count, count = 0, kept = 0, total = bits_count(rows, words_for(examples->rows));
  Ranks *all = NEW(scope, Ranks, total);
  uint32_t *numbers = scope_alloc(scope, total, width * sizeof *numbers);
  EACH_BIT(r, rows, words_for(examples->rows)) all[count] = ranks_of(vocabulary, r, numbers + count * width), count++;
  qsort(all, count, sizeof *all, compare_ranks);
  for (size_t i = 0; i < count; i++) {
    size_t same = 0;
    if (i % 1024 == 0) scope_poll(scope);
    for (size_t k = 0; k < MIN(kept, WINDOW) && same < width; k++)
      for (same = 0; same < width && all[k].rejecting[same] <= all[i].rejecting[same];) same++;
    if (kept && same == width) continue;
    all[kept++] = all[i];
    family_add(hit, (Word){0});
    for (uint32_t f = 0; f < examples->features.count; f++)
      mark_rejecting(vocabulary, f,
                     cell_span(&examples->features.at[f], value_at(&examples->features.at[f], all[i].row), AGAINST),
                     hit->bits.at + (hit->count - 1) * hit->words);
  }
  scope_close(scope);
}
