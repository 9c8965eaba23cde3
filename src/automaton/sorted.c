#include "automaton/sorted.h"

static Facts inner_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  Facts facts = arguments[0].state->facts;
  return (Facts){!facts.accepts, facts.longest, deeper(arguments[0].state), facts.accepts};
}

static void beyond_expand(Dfa *dfa, State *state) {
  const Edges *edges = dfa_edges(dfa, state->arguments[0].state);
  uint32_t least = (uint32_t)state->arguments[1].number;
  EACH(edge, *edges)
    if (edge->on.last >= least) dfa_edge(dfa, (Range){MAX(edge->on.first, least), edge->on.last}, edge->to);
}

static const Operator beyond_operator = {.facts = inner_facts, .expand = beyond_expand};

/* The sets whose symbols all come after this one. It is named by its first edge, so that equal ones are one state. */
static State *beyond(Dfa *dfa, State *state, uint32_t symbol) {
  const Edges *edges = dfa_edges(dfa, state);
  size_t i = 0;
  while (i < edges->count && edges->at[i].on.last <= symbol) i++;
  if (i == edges->count) return state->facts.accepts ? dfa->empty_word : NULL;
  if (edges->at[0].on.first > symbol) return state;
  State *whole = state->op == &beyond_operator ? state->arguments[0].state : state;
  return dfa_state(dfa, &beyond_operator,
                   (Argument[]){{.state = whole}, {.number = MAX(edges->at[i].on.first, symbol + 1)}}, 2);
}

static Facts merge_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  Facts a = arguments[0].state->facts, b = arguments[1].state->facts;
  return (Facts){MAX(a.shortest, b.shortest), lengths_sum(a.longest, b.longest), (uint16_t)(MAX(a.depth, b.depth) + 1),
                 a.accepts && b.accepts};
}

static void merge_expand(Dfa *dfa, State *state) {
  for (size_t side = 0; side < 2; side++) {
    State *other = state->arguments[!side].state;
    const Edges *edges = dfa_edges(dfa, state->arguments[side].state);
    EACH(edge, *edges)
      for (uint32_t symbol = edge->on.first; symbol <= edge->on.last; symbol++) {
        dfa_edge(dfa, (Range){symbol, symbol}, dfa_merge(dfa, edge->to, beyond(dfa, other, symbol)));
        if (!side) dfa_edge(dfa, (Range){symbol, symbol}, dfa_merge(dfa, edge->to, dfa_step(dfa, other, symbol)));
      }
  }
}

static const Operator merge = {.facts = merge_facts, .expand = merge_expand};

State *dfa_merge(Dfa *dfa, State *a, State *b) {
  if (!a || !b) return NULL;
  if (a == dfa->empty_word || b == dfa->empty_word) return a == dfa->empty_word ? b : a;
  bool swap = (uintptr_t)a > (uintptr_t)b;
  return dfa_state(dfa, &merge, (Argument[]){{.state = swap ? b : a}, {.state = swap ? a : b}}, 2);
}

/* Dead as soon as the last of the symbols has been passed. */
State *dfa_containing(Dfa *dfa, const Range *ranges, size_t count) {
  if (!count) return NULL;
  State *before = dfa_repeat(dfa, dfa_symbols(dfa, &(Range){0, ranges[count - 1].last}, 1), (Range){0, UNBOUNDED});
  return dfa_concatenate(dfa, before, dfa_concatenate(dfa, dfa_symbols(dfa, ranges, count), dfa->all));
}

static void absorbing_expand(Dfa *dfa, State *state) {
  const Family *implies = state->arguments[1].data;
  const Edges *edges = dfa_edges(dfa, state->arguments[0].state);
  EACH(edge, *edges)
    for (uint32_t symbol = edge->on.first; symbol <= edge->on.last; symbol++) {
      Word implied = family_list(implies, symbol);
      State *to = edge->to;
      for (size_t i = 0; i < implied.length; i++) to = dfa_unite(dfa, to, dfa_step(dfa, to, implied.at[i]));
      dfa_edge(dfa, (Range){symbol, symbol}, dfa_absorbing(dfa, to, implies));
    }
}

static const Operator absorbing = {.facts = inner_facts, .expand = absorbing_expand};

State *dfa_absorbing(Dfa *dfa, State *state, const Family *implies) {
  return state ? dfa_state(dfa, &absorbing, (Argument[]){{.state = state}, {.data = implies}}, 2) : NULL;
}
