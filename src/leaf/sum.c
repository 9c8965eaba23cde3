#include "leaf/sum.h"

#include <stdlib.h>

Sum *sum_new(Scope *scope, uint32_t symbols, bool dense) {
  Sum *sum = NEW(scope, Sum, 1);
  *sum = (Sum){.scope = scope,
               .symbols = symbols,
               .weights = NEW(scope, int64_t, symbols),
               .rows = family_new(scope, symbols, dense)};
  return sum;
}

void sum_add_row(Sum *sum, const Family *from, size_t row, int64_t weight) {
  if (!weight) return;
  if (from->ranged && !sum->rows->count) sum->rows = family_of_ranges(sum->scope, sum->symbols);
  family_add_row(sum->rows, from, row);
  PUSH(sum->scope, sum->row_weights, weight);
}

typedef struct {
  int64_t weight;
  size_t row;
} Weighted;

/* Losses before gains, and heavy rows first, so that rows of like weight share a word. */
static int compare_weighted(const void *a, const void *b) {
  const Weighted *x = a, *y = b;
  if ((x->weight < 0) != (y->weight < 0)) return x->weight < 0 ? 1 : -1;
  if (x->weight != y->weight) return llabs(x->weight) < llabs(y->weight) ? 1 : -1;
  return (x->row > y->row) - (x->row < y->row);
}

Sum *sum_merged(Scope *scope, const Sum *sum, const Bits *open, int64_t factor) {
  Sum *result = sum_new(scope, sum->symbols, sum->rows->dense);
  result->constant = factor * sum->constant;
  EACH_BIT(s, open, words_for(sum->symbols)) result->weights[s] = factor * sum->weights[s];
  for (size_t b = 0; b < sum->blocks.count; b++)
    PUSH(scope, result->blocks, {sum->blocks.at[b].rows, factor * sum->blocks.at[b].weight});
  if (!sum->rows->count) return result;
  Scope *temporary = scope_child(scope);
  uint32_t *merged = NEW(temporary, uint32_t, sum->rows->count);
  const Family *rows = family_distinct(temporary, sum->rows, open, sum->rows->dense, merged);
  Weighted *order = NEW(temporary, Weighted, rows->count);
  for (size_t r = 0; r < sum->rows->count; r++)
    order[merged[r]] = (Weighted){order[merged[r]].weight + factor * sum->row_weights.at[r], merged[r]};
  bool sorted = true;
  for (size_t r = 1; r < rows->count; r++) sorted &= compare_weighted(&order[r - 1], &order[r]) < 0;
  if (!sorted) qsort(order, rows->count, sizeof *order, compare_weighted);
  for (size_t r = 0; r < rows->count; r++)
    if (family_meets(rows, order[r].row, open)) sum_add_row(result, rows, order[r].row, order[r].weight);
  scope_close(temporary);
  return result;
}

void sum_range(const Sum *sum, int64_t *least, int64_t *most) {
  *least = *most = sum->constant;
  for (size_t s = 0; s < sum->symbols; s++) *(sum->weights[s] < 0 ? least : most) += sum->weights[s];
  for (size_t r = 0; r < sum->row_weights.count; r++)
    *(sum->row_weights.at[r] < 0 ? least : most) += sum->row_weights.at[r];
  for (size_t b = 0; b < sum->blocks.count; b++)
    *(sum->blocks.at[b].weight < 0 ? least : most) += sum->blocks.at[b].weight;
}
