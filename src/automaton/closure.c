/* Transitive closure. The closure of a regular relation need not be regular, so this iterates under a budget. */
#include "automaton/graph.h"
#include "automaton/relation.h"

enum { ROUND_LIMIT = 5000, STATE_LIMIT = 4000000 };

static _Noreturn void give_up(Dfa *dfa) {
  fail(dfa->scope, KII_WORK_LIMIT,
       "the transitive closure of the preference did not settle within %d rounds and %d states; "
       "limit the length in the space's `matching`, or write the relation so that it is already transitive",
       ROUND_LIMIT, STATE_LIMIT);
}

/* Counts the states against what is left of the budget. */
static State *compact(Dfa *dfa, State *state, size_t *budget) {
  Scope *scope = scope_child(dfa->scope);
  const Graph *graph = graph_of(scope, dfa, state, *budget);
  if (!graph) give_up(dfa);
  *budget -= graph->count;
  scope_close(scope);
  return dfa_minimise(dfa, state, SIZE_MAX);
}

State *dfa_fixpoint(Dfa *dfa, State *seed, State *universe, State *(*grow)(Dfa *, State *, void *), void *context, State *enough) {
  size_t budget = STATE_LIMIT;
  State *reached = compact(dfa, grow(dfa, seed, context), &budget);
  for (int round = 0; round < ROUND_LIMIT; round++) {
    if (dfa_includes(dfa, reached, enough, universe)) return reached;
    State *more = compact(dfa, grow(dfa, reached, context), &budget);
    if (dfa_includes(dfa, reached, more, universe)) return reached;
    reached = compact(dfa, dfa_unite(dfa, reached, more), &budget);
  }
  give_up(dfa);
}

static State *square(Dfa *dfa, State *relation, void *context) {
  (void)context;
  return dfa_unite(dfa, relation, dfa_compose(dfa, relation, relation));
}

State *dfa_closure(Dfa *dfa, State *relation) {
  State *pairs = dfa_product(dfa, dfa->all, dfa->all);
  return dfa_fixpoint(dfa, dfa_intersect(dfa, relation, pairs), dfa_all_pairs(dfa), square, NULL, pairs);
}
