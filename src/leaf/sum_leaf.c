/* The leaves that bound a sum. */
#include "base/ratio.h"
#include "leaf/sum.h"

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
