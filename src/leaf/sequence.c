/* An automaton over words as a leaf over sets. It reads symbols by increasing rank, so it forces that order. */
#include "automaton/algebra.h"
#include "leaf/leaf.h"

typedef struct {
  Leaf leaf;
  const Dfa *dfa;
  State *start;
  const uint32_t *symbol_at;
  uint32_t *rank_of;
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
  for (const Edge *edge = edges->at; edge < edges->at + edges->count; edge++)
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

static const LeafOps sequence_ops = {.local = share_dfa, .step = step_sequence, .residue = sequence_residue};

const Leaf *sequence_leaf(Scope *scope, const Dfa *dfa, State *start, const uint32_t *symbol_at) {
  Sequence *self = NEW(scope, Sequence, 1);
  *self = (Sequence){leaf_make(scope, &sequence_ops, ORDER_CHEAP, "an automaton over symbols in order"), dfa, start, symbol_at, NEW(scope, uint32_t, dfa->symbols)};
  for (uint32_t rank = 0; rank < dfa->symbols; rank++) self->rank_of[symbol_at[rank]] = rank;
  return &self->leaf;
}
