/* A nondeterministic automaton, given as arcs. Uniting overlapping edges is the subset construction. */
#include "automaton/algebra.h"
#include "base/names.h"

#include <stdlib.h>

typedef struct {
  const Arc *arcs;
  size_t *first; /* of each state's arcs */
  const Bits *final;
} Nfa;

static Facts arcs_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  const Nfa *nfa = arguments[0].data;
  return (Facts){.longest = UNBOUNDED, .accepts = bits_has(nfa->final, (size_t)arguments[1].number)};
}

static void arcs_expand(Dfa *dfa, State *state);
static const Operator arcs_from = {.facts = arcs_facts, .expand = arcs_expand};

static State *single(Dfa *dfa, const Nfa *nfa, uint32_t number) {
  return dfa_state(dfa, &arcs_from, (Argument[]){{.data = nfa}, {.number = number}}, 2);
}

/* The state together with all that it reaches without reading. Silent arcs sort last. */
static State *reach(Dfa *dfa, const Nfa *nfa, uint32_t number) {
  size_t end = nfa->first[number + 1];
  if (end == nfa->first[number] || nfa->arcs[end - 1].on.first != NONE) return single(dfa, nfa, number);
  Names seen = {.scope = scope_child(dfa->scope)};
  size_t mark = dfa->operands.count;
  names_add(&seen, BYTES_OF(number));
  for (size_t i = 0; i < seen.count; i++) {
    memcpy(&number, seen.at[i].at, sizeof number);
    dfa_operand(dfa, single(dfa, nfa, number));
    for (size_t a = nfa->first[number]; a < nfa->first[number + 1]; a++)
      if (nfa->arcs[a].on.first == NONE) names_add(&seen, BYTES_OF(nfa->arcs[a].to));
  }
  scope_close(seen.scope);
  return dfa_unite_operands(dfa, mark);
}

static void arcs_expand(Dfa *dfa, State *state) {
  const Nfa *nfa = state->arguments[0].data;
  size_t number = (size_t)state->arguments[1].number;
  for (size_t a = nfa->first[number]; a < nfa->first[number + 1] && nfa->arcs[a].on.first != NONE; a++)
    dfa_edge(dfa, nfa->arcs[a].on, reach(dfa, nfa, nfa->arcs[a].to));
}

static int compare_arcs(const void *a, const void *b) {
  const Arc *x = a, *y = b;
  return x->from != y->from ? compare_numbers(&x->from, &y->from) : compare_numbers(&x->on.first, &y->on.first);
}

State *dfa_from_arcs(Dfa *dfa, Arc *arcs, size_t count, const Bits *final, uint32_t states, uint32_t start) {
  Nfa *nfa = NEW(dfa->scope, Nfa, 1);
  *nfa = (Nfa){.arcs = arcs, .first = NEW(dfa->scope, size_t, (size_t)states + 1), .final = final};
  if (count) qsort(arcs, count, sizeof *arcs, compare_arcs);
  for (size_t a = 0; a < count; a++) nfa->first[arcs[a].from + 1]++;
  for (uint32_t s = 0; s < states; s++) nfa->first[s + 1] += nfa->first[s];
  return reach(dfa, nfa, start);
}
