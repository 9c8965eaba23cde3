/* Words within a Hamming or edit distance of a language. A state is a state of that language and the
 * number of changes still allowed. */
#include "automaton/algebra.h"

static Facts near_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)count;
  State *inner = arguments[0].state;
  uint32_t distance = arguments[1].range.first;
  Facts facts = inner->facts;
  facts.depth = deeper(inner);
  if (!arguments[1].range.last) return facts;
  const Edges *edges = dfa_edges(dfa, inner);
  for (size_t i = 0; i < edges->count && !facts.accepts && facts.shortest <= distance; i++)
    facts.accepts = dfa_near(dfa, edges->at[i].to, distance - 1, true)->facts.accepts;
  facts.shortest -= MIN(facts.shortest, distance);
  facts.longest = lengths_sum(facts.longest, distance);
  facts.depth = (uint16_t)(facts.depth + distance);
  return facts;
}

static void near_expand(Dfa *dfa, State *state) {
  State *inner = state->arguments[0].state;
  uint32_t distance = state->arguments[1].range.first;
  bool edits = state->arguments[1].range.last;
  Range any = {0, dfa->symbols - 1};
  const Edges *edges = dfa_edges(dfa, inner);
  for (size_t i = 0; i < edges->count; i++) {
    State *changed = dfa_near(dfa, edges->at[i].to, distance - 1, edits);
    dfa_edge(dfa, edges->at[i].on, dfa_near(dfa, edges->at[i].to, distance, edits));
    dfa_edge(dfa, any, changed);
    if (edits) dfa_edges_of(dfa, changed);
  }
  if (edits && dfa->symbols) dfa_edge(dfa, any, dfa_near(dfa, inner, distance - 1, true));
}

static bool near_covers(Dfa *dfa, State *a, State *b) {
  (void)dfa;
  Range wide = a->arguments[1].range, narrow = b->arguments[1].range;
  return wide.first >= narrow.first && wide.last >= narrow.last;
}

static const Operator near = {.facts = near_facts, .expand = near_expand, .covers = near_covers};

State *dfa_near(Dfa *dfa, State *state, uint32_t distance, bool edits) {
  if (!state || !distance || state == dfa->all) return state;
  return dfa_state(dfa, &near, (Argument[]){{.state = state}, {.range = {distance, edits}}}, 2);
}
