/* Concatenation and repetition, by partial derivatives (Antimirov 1996). A repeat count stays a number. */
#include "automaton/algebra.h"

static void follow(Dfa *dfa, State *head, State *tail) {
  const Edges *edges = dfa_edges(dfa, head);
  for (size_t i = 0; i < edges->count; i++)
    dfa_edge(dfa, edges->at[i].on, dfa_distribute(dfa, edges->at[i].to, dfa_concatenate, tail));
}

static Facts concatenation_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  Facts head = arguments[0].state->facts, tail = arguments[1].state->facts;
  return (Facts){lengths_sum(head.shortest, tail.shortest), lengths_sum(head.longest, tail.longest),
                 MAX(deeper(arguments[0].state), head.accepts ? deeper(arguments[1].state) : 0),
                 head.accepts && tail.accepts};
}

static void concatenation_expand(Dfa *dfa, State *state) {
  State *head = state->arguments[0].state, *tail = state->arguments[1].state;
  follow(dfa, head, tail);
  if (head->facts.accepts) dfa_edges_of(dfa, tail);
}

static const Operator concatenation = {.facts = concatenation_facts, .expand = concatenation_expand};

State *dfa_concatenate(Dfa *dfa, State *head, State *tail) {
  if (!head || !tail) return NULL;
  if (head == dfa->empty_word) return tail;
  if (tail == dfa->empty_word) return head;
  if (dfa_is_universe(head) && tail->facts.accepts) return head;
  if (dfa_is_universe(tail) && head->facts.accepts) return tail;
  return dfa_state(dfa, &concatenation, (Argument[]){{.state = head}, {.state = tail}}, 2);
}

static Facts repeat_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  Facts body = arguments[0].state->facts;
  Range times = arguments[1].range;
  return (Facts){lengths_sum((uint64_t)body.shortest * times.first, 0),
                 lengths_sum((uint64_t)body.longest * times.last, 0), deeper(arguments[0].state), !times.first};
}

static void repeat_expand(Dfa *dfa, State *state) {
  Range times = state->arguments[1].range;
  Range rest = {times.first - (times.first > 0), times.last - (times.last != UNBOUNDED)};
  follow(dfa, state->arguments[0].state, dfa_repeat(dfa, state->arguments[0].state, rest));
}

static bool repeat_covers(Dfa *dfa, State *a, State *b) {
  (void)dfa;
  Range wide = a->arguments[1].range, narrow = b->arguments[1].range;
  return wide.first <= narrow.first && wide.last >= narrow.last;
}

static const Operator repetition = {.facts = repeat_facts, .expand = repeat_expand, .covers = repeat_covers};

State *dfa_repeat(Dfa *dfa, State *body, Range times) {
  if (times.first > times.last || (!body && times.first)) return NULL;
  if (!body || !times.last || body == dfa->empty_word) return dfa->empty_word;
  if (body->facts.accepts) times.first = 0;
  if (dfa_is_universe(body) || (times.last == 1 && (times.first || body->facts.accepts))) return body;
  return dfa_state(dfa, &repetition, (Argument[]){{.state = body}, {.range = times}}, 2);
}

State *dfa_word(Dfa *dfa, Word word) {
  State *state = dfa->empty_word;
  for (size_t i = word.length; i--;) state = dfa_concatenate(dfa, dfa_symbol(dfa, word.at[i]), state);
  return state;
}
