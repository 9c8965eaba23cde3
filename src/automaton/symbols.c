/* The primitive automata: one symbol of a set, and everything. */
#include "automaton/algebra.h"

static Facts universe_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  return (Facts){.longest = arguments[0].number ? UNBOUNDED : 0, .accepts = true};
}

static void universe_expand(Dfa *dfa, State *state) {
  uint32_t symbols = (uint32_t)state->arguments[0].number;
  if (symbols) dfa_edge(dfa, (Range){0, symbols - 1}, state);
}

static const Operator universe = {.facts = universe_facts, .expand = universe_expand};

State *dfa_universe(Dfa *dfa, uint32_t symbols) { return dfa_state(dfa, &universe, &(Argument){.number = symbols}, 1); }

bool dfa_is_universe(const State *state) { return state && state->op == &universe && state->arguments[0].number; }

static Facts symbols_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)arguments, (void)count;
  return (Facts){.shortest = 1, .longest = 1};
}

static void symbols_expand(Dfa *dfa, State *state) {
  for (size_t i = 0; i < state->count; i++) dfa_edge(dfa, state->arguments[i].range, dfa->empty_word);
}

static const Operator symbols = {.facts = symbols_facts, .expand = symbols_expand};

State *dfa_symbols(Dfa *dfa, const Range *ranges, size_t count) {
  size_t mark = dfa->operands.count;
  for (size_t i = 0; i < count; i++) PUSH(dfa->scope, dfa->operands, {.range = ranges[i]});
  dfa->operands.count = mark;
  return count ? dfa_state(dfa, &symbols, dfa->operands.at + mark, count) : NULL;
}

State *dfa_symbol(Dfa *dfa, uint32_t symbol) { return dfa_symbols(dfa, &(Range){symbol, symbol}, 1); }

State *dfa_lengths(Dfa *dfa, Range lengths) {
  if (!lengths.first && lengths.last == UNBOUNDED) return dfa->all;
  return dfa_repeat(dfa, dfa_symbols(dfa, &(Range){0, dfa->symbols - 1}, dfa->symbols > 0), lengths);
}
