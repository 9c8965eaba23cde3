/* Transitive closure. The closure of a regular relation need not be regular, so this iterates under a budget. */
#include "automaton/graph.h"
#include "automaton/relation.h"

/* Over finitely many words the iteration is sure to end, so it is given much longer. */
enum { OPEN_ENDED_STATES = 100000, FINITE_STATES = 20000000, STATES_PER_ROUND = 50 };

static _Noreturn void give_up(Dfa *dfa) {
  fail(dfa->scope, KII_WORK_LIMIT,
       "the transitive closure of the preference did not settle within its budget of states; "
       "limit the length in the space's `matching`, or write the relation so that it is already transitive");
}

/* Counts the states against what is left of the budget. */
static State *compact(Dfa *dfa, State *state, size_t *budget) {
  Scope *scope = scope_child(dfa->scope);
  const Graph *graph = graph_of(scope, dfa, state, *budget);
  if (!graph || *budget - graph->count < STATES_PER_ROUND) give_up(dfa);
  *budget -= (size_t)graph->count + STATES_PER_ROUND;
  scope_close(scope);
  return dfa_minimise(dfa, state, SIZE_MAX);
}

State *dfa_fixpoint(Dfa *dfa, State *seed, State *universe, State *(*grow)(Dfa *, State *, void *), void *context,
                    State *enough, bool finite) {
  size_t budget = finite ? FINITE_STATES : OPEN_ENDED_STATES;
  State *reached = compact(dfa, grow(dfa, seed, context), &budget);
  for (;;) {
    if (dfa_includes(dfa, reached, enough, universe)) return reached;
    State *more = compact(dfa, grow(dfa, reached, context), &budget);
    if (dfa_includes(dfa, reached, more, universe)) return reached;
    reached = compact(dfa, dfa_unite(dfa, reached, more), &budget);
  }
}

static State *square(Dfa *dfa, State *relation, void *context) {
  (void)context;
  return dfa_unite(dfa, relation, dfa_compose(dfa, relation, relation));
}

State *dfa_closure(Dfa *dfa, State *relation) {
  State *pairs = dfa_product(dfa, dfa->all, dfa->all);
  return dfa_fixpoint(dfa, dfa_intersect(dfa, relation, pairs), dfa_all_pairs(dfa), square, NULL, pairs,
                      !dfa_infinite(dfa, dfa_intersect(dfa, relation, pairs)));
}
