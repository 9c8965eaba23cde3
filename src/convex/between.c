/* A version space as a leaf. A state lists the members of each boundary that a subset can still lie between. */
#include "convex/convex.h"

typedef struct {
  Leaf leaf;
  VersionSpace space;
  const Family *wider; /* for each selector, those that it implies */
} Between;

typedef struct {
  uint32_t *live[2]; /* of S, and of G */
  size_t count[2];
} BetweenState;

static bool step_between(const Leaf *leaf, void *local, void **slot, Step *step) {
  const Between *self = (const Between *)leaf;
  const BetweenState *parent = *slot;
  const Family *boundaries[] = {self->space.specific, self->space.general};
  size_t n = step->words;
  (void)local;
  BetweenState *state = *slot = stack_push(step->stack, sizeof *state);
  Bits *implied = memset(stack_push(step->stack, 3 * n * sizeof(Bits)), 0, 3 * n * sizeof(Bits)),
       *allowed = implied + n, *reachable = allowed + n;
  bool accepts = false;
  for (size_t i = 0; i < step->path.length; i++) family_mark(self->wider, step->path.at[i], implied);
  for (size_t side = 0; side < 2; side++) {
    size_t before = parent ? parent->count[side] : boundaries[side]->count;
    state->live[side] = stack_push(step->stack, before * sizeof(uint32_t));
    state->count[side] = 0;
    for (uint32_t i = 0; i < before; i++) {
      uint32_t member = parent ? parent->live[side][i] : i;
      const Bits *term = family_bits(boundaries[side], member);
      if (side ? !bits_within(term, reachable, n) : !bits_within(implied, term, n)) continue;
      state->live[side][state->count[side]++] = member;
      if (side) accepts |= bits_within(term, implied, n);
      else bits_or(allowed, term, n);
    }
    if (!state->count[side]) return false;
    bits_and(step->open, allowed, n);
    bits_copy(reachable, implied, n);
    EACH_BIT(s, step->open, n) family_mark(self->wider, s, reachable);
    step->cost += (uint32_t)(before * n / 64);
  }
  step->accepts &= accepts;
  step->idle = step->batch = false;
  return true;
}

static const LeafOps between_ops = {.step = step_between};

const Leaf *version_space_leaf(Scope *scope, const Vocabulary *vocabulary, VersionSpace space) {
  Family *wider = family_blank(scope, vocabulary->count, vocabulary->count);
  for (uint32_t s = 0; s < vocabulary->count; s++) mark_wider(vocabulary, s, wider->bits.at + s * wider->words);
  Between between = {leaf_make(scope, &between_ops, ORDER_ROWS, "between %zu most specific and %zu most general terms",
                               space.specific->count, space.general->count),
                     space, wider};
  return scope_copy(scope, &between, sizeof between);
}
