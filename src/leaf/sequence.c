/* An automaton over words as a leaf over sets. It reads symbols by increasing rank, so it forces that order. */
#include "automaton/algebra.h"
#include "leaf/leaf.h"

typedef struct {
  Leaf leaf;
  const Dfa *dfa;
  State *start;
  const uint32_t *symbol_at, *rank_of;
  const Bits *mirror;
} Sequence;

static void *share_dfa(const Leaf *leaf, Scope *scope) { return dfa_share(scope, ((const Sequence *)leaf)->dfa); }

static bool step_sequence(const Leaf *leaf, void *local, void **state, Step *step) {
  const Sequence *self = (const Sequence *)leaf;
  Dfa *dfa = local;
  uint32_t from = step->path.length ? self->rank_of[latest(step)] + 1 : 0;
  State *now = *state = from ? dfa_step(dfa, *state, from - 1) : self->start;
  if (!now) return false;
  EACH_BIT(symbol, step->open, step->words)
    if (self->rank_of[symbol] < from) bits_drop(step->open, symbol);
  const Edges *edges = dfa_edges(dfa, now);
  Bits *finish = stack_push(step->stack, step->words * sizeof(Bits));
  uint32_t *order = stack_push(step->stack, bits_count(step->open, step->words) * sizeof *order), count = 0;
  bits_clear(finish, step->words);
  EACH(edge, *edges)
    for (uint32_t rank = MAX(edge->on.first, from); rank <= edge->on.last; rank++) {
      uint32_t symbol = self->symbol_at[rank];
      if (!bits_has(step->open, symbol)) continue;
      order[count++] = symbol;
      if (edge->to->facts.accepts) bits_add(finish, symbol);
    }
  bits_and(step->finish, finish, step->words);
  step->accepts &= now->facts.accepts;
  step->idle &= now == dfa->all;
  step->order = (Word){order, count};
  step->forced = true;
  step->cost += count / 16;
  return true;
}

static void sequence_residue(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue) {
  (void)leaf, (void)local;
  fingerprint_mix(&residue->print, (uintptr_t)state);
  bits_or(residue->named, step->open, step->words);
}

static bool confirm_read(const Leaf *leaf, void *local, Word set, Step *step) {
  const Sequence *self = (const Sequence *)leaf;
  Bits *ranks = memset(stack_room(step->stack, step->words * sizeof(Bits)), 0, step->words * sizeof(Bits));
  State *state = self->start;
  if (self->mirror)
    EACH_BIT(symbol, self->mirror, step->words) bits_add(ranks, self->rank_of[symbol]);
  for (size_t i = 0; i < set.length; i++) ranks[self->rank_of[set.at[i]] / 64] ^= bit_of(self->rank_of[set.at[i]]);
  EACH_BIT(rank, ranks, step->words) state = dfa_step(local, state, rank);
  return state && state->facts.accepts;
}

static const LeafOps sequence_ops = {
    .local = share_dfa, .step = step_sequence, .residue = sequence_residue, .one_at_a_time = true};
static const LeafOps reading_ops = {.local = share_dfa, .step = step_undecided, .confirm = confirm_read};

const Leaf *sequence_leaf(Scope *scope, const Dfa *dfa, State *start, const Ranking *ranking) {
  Sequence self = {leaf_make(scope, &sequence_ops, ORDER_CHEAP, "an automaton over symbols in order"),
                   dfa,
                   start,
                   ranking->symbol_at,
                   ranking->rank_of,
                   NULL};
  return scope_copy(scope, &self, sizeof self);
}

const Leaf *reading_leaf(Scope *scope, const Dfa *dfa, State *start, const Ranking *ranking, const Bits *mirror) {
  Sequence self = {leaf_make(scope, &reading_ops, ORDER_CHEAP, "an automaton over whole sets"),
                   dfa,
                   start,
                   ranking->symbol_at,
                   ranking->rank_of,
                   mirror};
  return scope_copy(scope, &self, sizeof self);
}
