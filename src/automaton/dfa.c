#include "automaton/algebra.h"
#include "base/hash.h"

#include <stdlib.h>

Dfa *dfa_new(Scope *scope, uint32_t symbols) {
  Dfa *dfa = NEW(scope, Dfa, 1);
  *dfa = (Dfa){.scope = scope, .states = trie_new(scope), .symbols = symbols};
  dfa->all = dfa_universe(dfa, symbols);
  dfa->empty_word = dfa_universe(dfa, 0);
  return dfa;
}

Dfa *dfa_share(Scope *scope, const Dfa *owner) {
  Dfa *dfa = NEW(scope, Dfa, 1);
  *dfa = (Dfa){.scope = scope,
               .states = owner->states,
               .symbols = owner->symbols,
               .all = owner->all,
               .empty_word = owner->empty_word};
  return dfa;
}

typedef struct {
  const Operator *op;
  const Argument *arguments;
  size_t count;
} StateKey;

static bool same_state(const TrieEntry *entry, const void *argument) {
  const State *state = (const State *)entry;
  const StateKey *key = argument;
  if (state->op != key->op || state->count != key->count) return false;
  for (size_t i = 0; i < key->count; i++)
    if (state->arguments[i].number != key->arguments[i].number) return false;
  return true;
}

State *dfa_state(Dfa *dfa, const Operator *op, const Argument *arguments, size_t count) {
  uint64_t hash = hash_bytes(arguments, count * sizeof *arguments) ^ (uintptr_t)op * 0x9e3779b97f4a7c15U;
  StateKey key = {op, arguments, count};
  State *state = (State *)trie_intern(dfa->states, hash, same_state, &key, NULL);
  if (state) return state;
  state = trie_alloc(dfa->scope, dfa->states, &dfa->region, sizeof *state + count * sizeof *arguments);
  key.arguments = memcpy(state->arguments, arguments, count * sizeof *arguments);
  state->entry.hash = hash;
  state->op = op;
  state->count = (uint32_t)count;
  state->facts = op->facts(dfa, state->arguments, count);
  if (state->facts.depth > DFA_DEPTH_LIMIT)
    fail(dfa->scope, KII_BAD_INPUT,
         "a language nests, or chains optional parts, more than %d deep; use a repeat count or a word list",
         DFA_DEPTH_LIMIT);
  return (State *)trie_intern(dfa->states, hash, same_state, &key, &state->entry);
}

void dfa_edge(Dfa *dfa, Range on, State *to) {
  if (!to) return;
  /* Operators over pairs repeat one edge for every symbol of a range; merging keeps them linear. */
  for (size_t i = dfa->pending.count; i > dfa->floor && i + 2 > dfa->pending.count; i--) {
    Edge *edge = &dfa->pending.at[i - 1];
    if (edge->to != to || on.first > edge->on.last + 1 || edge->on.first > on.last + 1) continue;
    edge->on = (Range){MIN(on.first, edge->on.first), MAX(on.last, edge->on.last)};
    return;
  }
  PUSH(dfa->scope, dfa->pending, {on, to});
}

void dfa_edges_of(Dfa *dfa, State *from) {
  if (!from) return;
  const Edges *edges = dfa_edges(dfa, from);
  for (size_t i = 0; i < edges->count; i++) PUSH(dfa->scope, dfa->pending, edges->at[i]);
}

/* Also orders edges, which begin with a range. */
static int compare_ranges(const void *a, const void *b) { return compare_numbers(a, b); }

static void sort_edges(Edge *edges, size_t count) {
  if (count > 24) {
    qsort(edges, count, sizeof *edges, compare_ranges);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    Edge edge = edges[i];
    size_t j = i;
    for (; j && edges[j - 1].on.first > edge.on.first; j--) edges[j] = edges[j - 1];
    edges[j] = edge;
  }
}

static State *combine(Dfa *dfa, const State *state, size_t from, size_t to) {
  if (state->op->conjunctive && to - from < state->count) return NULL;
  if (to - from == 1) return dfa->pending.at[from].to;
  size_t mark = dfa->operands.count;
  for (size_t i = from; i < to; i++) dfa_operand(dfa, dfa->pending.at[i].to);
  return state->op->conjunctive ? dfa_intersect_operands(dfa, mark) : dfa_unite_operands(dfa, mark);
}

/* Sweeps the pending edges from `floor` to `end` by symbol, and pushes the disjoint result after them.
 * Those from `active` to `next` cover the current symbol. */
static void sweep(Dfa *dfa, const State *state, size_t floor, size_t end) {
  uint32_t at = 0;
  for (size_t active = floor, next = floor; active < end;) {
    Edge *edges = dfa->pending.at;
    if (active == next) at = edges[next].on.first;
    while (next < end && edges[next].on.first == at) next++;
    uint32_t last = next < end ? edges[next].on.first - 1 : UNBOUNDED;
    for (size_t i = active; i < next; i++) last = MIN(last, edges[i].on.last);
    State *to = combine(dfa, state, active, next);
    dfa->floor = end;
    dfa_edge(dfa, (Range){at, last}, to);
    edges = dfa->pending.at;
    for (size_t i = active; i < next; i++)
      if (edges[i].on.last == last) edges[i] = edges[active++];
    at = last + 1;
  }
}

const Edges *dfa_expand(Dfa *dfa, State *state) {
  size_t outer = dfa->floor, floor = dfa->floor = dfa->pending.count;
  RESERVE(dfa->scope, dfa->pending, 1);
  state->op->expand(dfa, state);
  size_t end = dfa->pending.count;
  sort_edges(dfa->pending.at + floor, end - floor);
  sweep(dfa, state, floor, end);
  size_t count = dfa->pending.count - end;
  Edges *edges = trie_alloc(dfa->scope, dfa->states, &dfa->region, sizeof *edges + count * sizeof(Edge));
  edges->count = count;
  memcpy(edges->at, dfa->pending.at + end, count * sizeof(Edge));
  dfa->pending.count = floor;
  dfa->floor = outer;
  /* The release pairs with `dfa_edges`; the acquire, with the release of a thread that came first. */
  const Edges *earlier = NULL;
  if (SHARED(atomic_compare_exchange_strong_explicit(&state->edges, &earlier, edges, memory_order_acq_rel,
                                                     memory_order_acquire)))
    return edges;
  contention.lost_swaps++;
  return earlier;
}

State *dfa_step(Dfa *dfa, State *state, uint32_t symbol) {
  if (!state) return NULL;
  const Edges *edges = dfa_edges(dfa, state);
  size_t low = 0, high = edges->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (edges->at[middle].on.last < symbol) low = middle + 1;
    else high = middle;
  }
  return low < edges->count && edges->at[low].on.first <= symbol ? edges->at[low].to : NULL;
}

bool dfa_accepts(Dfa *dfa, State *state, Word word) {
  for (size_t i = 0; i < word.length; i++) state = dfa_step(dfa, state, word.at[i]);
  return state && state->facts.accepts;
}

State *dfa_clip(Dfa *dfa, State *state, Range lengths) {
  if (!state || state->facts.shortest > lengths.last || state->facts.longest < lengths.first) return NULL;
  return state->op->clip ? state->op->clip(dfa, state, lengths) : state;
}

void ranges_normalise(Ranges *ranges) {
  if (!ranges->count) return;
  qsort(ranges->at, ranges->count, sizeof *ranges->at, compare_ranges);
  Range *last = ranges->at;
  for (size_t i = 1; i < ranges->count; i++) {
    if (ranges->at[i].first > last->last + 1) *++last = ranges->at[i];
    else last->last = MAX(last->last, ranges->at[i].last);
  }
  ranges->count = (size_t)(last - ranges->at) + 1;
}
