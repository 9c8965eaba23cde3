#include "leaf/sweep.h"

#include "base/ratio.h"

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

typedef ARRAY(Strip) Strips;

/* Rows of one word and one sign get a strip for each distinct weight, or for each bit of a weight if that is fewer. */
static void add_strips(Scope *scope, Strips *strips, const int64_t *weights, size_t from, size_t to) {
  uint64_t planes = 0;
  size_t distinct = 0;
  for (size_t r = from; r < to; r++) {
    planes |= (uint64_t)llabs(weights[r]);
    distinct += r == from || weights[r] != weights[r - 1];
  }
  bool by_weight = distinct <= ones(planes);
  for (size_t r = from; by_weight && r < to; r++) {
    if (r == from || weights[r] != weights[r - 1]) PUSH(scope, *strips, {0, llabs(weights[r]), from / 64});
    strips->at[strips->count - 1].rows |= bit_of(r);
  }
  for (; !by_weight && planes; planes &= planes - 1) {
    Strip strip = {0, (int64_t)(planes & -planes), from / 64};
    for (size_t r = from; r < to; r++)
      if (llabs(weights[r]) & strip.weight) strip.rows |= bit_of(r);
    PUSH(scope, *strips, strip);
  }
}

const Scale *scale_new(Scope *scope, const Sum *sum, const Bits *open) {
  Scale *scale = NEW(scope, Scale, 1);
  *scale = (Scale){.sum = sum, .lightest = INT64_MAX, .heaviest = INT64_MIN};
  if (sum->rows->ranged) sweep_prepare(scope, scale);
  else scale->covers = family_transpose(scope, sum->rows, true);
  EACH_BIT(s, open, words_for(sum->symbols)) {
    scale->lightest = MIN(scale->lightest, sum->weights[s]);
    scale->heaviest = MAX(scale->heaviest, sum->weights[s]);
  }
  if (scale->lightest > scale->heaviest) scale->lightest = scale->heaviest = 0;
  Strips strips = {0};
  RESERVE(scope, strips, 1);
  const int64_t *weights = sum->row_weights.at;
  for (size_t from = 0, to = 0; from < sum->rows->count; from = to) {
    while (to < sum->rows->count && to / 64 == from / 64 && (weights[to] < 0) == (weights[from] < 0)) to++;
    add_strips(scope, &strips, weights, from, to);
    if (weights[from] > 0) scale->losses = strips.count;
  }
  scale->strips = strips.at;
  scale->gains = strips.count - scale->losses;
  scale->kernels = PICK_KERNEL(sum_kernels);
  return scale;
}

static bool block_within(const Family *rows, Word set, const Bits *more) {
  for (size_t r = 0; r < rows->count; r++) {
    bool hit = more && family_meets(rows, r, more);
    for (size_t i = 0; i < set.length && !hit; i++) hit = bits_has(family_bits(rows, r), set.at[i]);
    if (!hit) return false;
  }
  return true;
}

int64_t scale_value(const Scale *scale, Word set) {
  int64_t value = scale->kernels->value(scale, set);
  for (size_t b = 0; b < scale->sum->blocks.count; b++)
    if (block_within(scale->sum->blocks.at[b].rows, set, NULL)) value += scale->sum->blocks.at[b].weight;
  return value;
}

int64_t blocks_floor(const Sum *sum, const Step *step, int64_t *now) {
  int64_t floor = 0;
  EACH(block, sum->blocks) {
    bool whole = block_within(block->rows, step->path, NULL);
    if (whole) *now += block->weight;
    if (whole || (block->weight < 0 && block_within(block->rows, step->path, step->open))) floor += block->weight;
  }
  return floor;
}

static void *make_scratch(const Leaf *leaf, Scope *scope) {
  const Scale *scale = ((const SumLeaf *)leaf)->scale;
  size_t symbols = scale->sum->symbols, swept = scale->sweep ? symbols : 0;
  SumScratch scratch = {scope_resize(scope, NULL, 2 * symbols, sizeof(Candidate)),
                        bits_new(scope, scale->covers->words), bits_new(scope, scale->covers->words),
                        NEW(scope, int64_t, swept), NEW(scope, int64_t, swept)};
  return scope_copy(scope, &scratch, sizeof scratch);
}

static void sum_residue(const Leaf *leaf, void *local, const void *argument, Step *step, Residue *residue) {
  const SumState *state = argument;
  (void)leaf, (void)local;
  if (state->idle) return;
  size_t strips = state->losses + state->gains;
  fingerprint_add(&residue->print, fingerprint_of(state->strips, strips * sizeof(Strip)));
  fingerprint_mix(&residue->print, (uint64_t)state->value);
  if (strips) bits_or(residue->named, step->open, step->words);
  step->cost += (uint32_t)(strips / 32);
}

static Leaf *make_leaf(Scope *scope, SumLeaf settings, const char *role) {
  const Sum *sum = settings.scale->sum;
  LeafOps *ops = NEW(scope, LeafOps, 1);
  *ops = (LeafOps){
      .local = make_scratch, .step = settings.scale->kernels->step, .residue = sum->blocks.count ? NULL : sum_residue};
  settings.leaf =
      leaf_make(scope, ops, sum->rows->count ? ORDER_ROW_SUMS : ORDER_LINEAR, "%s: %zu rows fused into %zu strips",
                role, sum->rows->count, settings.scale->losses + settings.scale->gains);
  settings.leaf.tints = sum->weights;
  return scope_copy(scope, &settings, sizeof settings);
}

const Leaf *limit_leaf(Scope *scope, const Scale *scale, int64_t limit) {
  return make_leaf(scope, (SumLeaf){.scale = scale, .limit = limit, .index = NONE}, "limit on a sum");
}

const Leaf *incumbent_leaf(Scope *scope, const Scale *scale, bool greedy) {
  return make_leaf(scope, (SumLeaf){.scale = scale, .moving = true, .greedy = greedy, .index = NONE},
                   "sum to minimise");
}

const Leaf *floor_leaf(Scope *scope, const Scale *scale, size_t index, int order) {
  Leaf *leaf = make_leaf(scope, (SumLeaf){.scale = scale, .limit = 2 * SUM_LIMIT, .index = index}, "bound on a sum");
  leaf->order = order;
  return leaf;
}
