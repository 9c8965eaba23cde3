/* A limit on the total weight of a word's symbols. A state is the weight that may still be added. */
#include "automaton/algebra.h"
#include "base/ratio.h"

static Facts weighing_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  return (Facts){.longest = UNBOUNDED, .accepts = arguments[1].number >= 0};
}

static void weighing_expand(Dfa *dfa, State *state) {
  const Tally *tally = state->arguments[0].data;
  for (size_t i = 0; i < tally->count; i++)
    dfa_edge(dfa, tally->ranges[i], dfa_weighing(dfa, tally, state->arguments[1].number - tally->weights[i]));
}

static State *weighing_clip(Dfa *dfa, State *state, Range lengths) {
  const Tally *tally = state->arguments[0].data;
  int64_t limit = state->arguments[1].number;
  bool bounded = lengths.last != UNBOUNDED;
  if ((tally->most <= 0 || bounded) && (Wide)tally->most * (tally->most > 0 ? lengths.last : lengths.first) <= limit)
    return dfa->all;
  if ((tally->least >= 0 || bounded) && (Wide)tally->least * (tally->least < 0 ? lengths.last : lengths.first) > limit)
    return NULL;
  return state;
}

static const Operator weighing = {.facts = weighing_facts, .expand = weighing_expand, .clip = weighing_clip};

State *dfa_weighing(Dfa *dfa, const Tally *tally, int64_t limit) {
  if (tally->least >= 0 && limit < 0) return NULL;
  if (tally->most <= 0 && limit >= 0) return dfa->all;
  if (limit > 4 * SUM_LIMIT || limit < -4 * SUM_LIMIT)
    fail(dfa->scope, KII_BAD_INPUT, "a sum overflows; use smaller factors");
  return dfa_state(dfa, &weighing, (Argument[]){{.data = tally}, {.number = limit}}, 2);
}
