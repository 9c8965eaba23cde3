/* Laying a sum out for searching. */
#include "leaf/sweep.h"

#include <stdlib.h>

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
