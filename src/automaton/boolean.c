/* Union, intersection and complement (thesis 4.1.2.1 to 4.1.2.3). Operands are flattened, sorted and made
 * distinct, which keeps the number of states finite (Brzozowski 1964). */
#include "automaton/algebra.h"

#include <stdlib.h>

static void expand_all(Dfa *dfa, State *state) {
  for (size_t i = 0; i < state->count; i++) dfa_edges_of(dfa, state->arguments[i].state);
}

static Facts union_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa;
  Facts all = {.shortest = UNBOUNDED};
  for (size_t i = 0; i < count; i++) {
    Facts one = arguments[i].state->facts;
    all = (Facts){MIN(all.shortest, one.shortest), MAX(all.longest, one.longest),
                  MAX(all.depth, deeper(arguments[i].state)), all.accepts || one.accepts};
  }
  return all;
}

static Facts intersection_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa;
  Facts all = {.longest = UNBOUNDED, .accepts = true};
  for (size_t i = 0; i < count; i++) {
    Facts one = arguments[i].state->facts;
    all = (Facts){MAX(all.shortest, one.shortest), MIN(all.longest, one.longest),
                  MAX(all.depth, deeper(arguments[i].state)), all.accepts && one.accepts};
  }
  return all;
}

static State *clip_all(Dfa *dfa, State *state, Range lengths) {
  size_t mark = dfa->operands.count;
  bool changed = false;
  for (size_t i = 0; i < state->count; i++) {
    State *clipped = dfa_clip(dfa, state->arguments[i].state, lengths);
    changed |= clipped != state->arguments[i].state;
    dfa_operand(dfa, clipped);
  }
  if (changed) return state->op->conjunctive ? dfa_intersect_operands(dfa, mark) : dfa_unite_operands(dfa, mark);
  dfa->operands.count = mark;
  return state;
}

static const Operator union_of = {.facts = union_facts, .expand = expand_all, .clip = clip_all};
static const Operator intersection_of = {
    .facts = intersection_facts, .expand = expand_all, .clip = clip_all, .conjunctive = true};

/* States that may cover one another become neighbours. */
static int compare_operands(const void *a, const void *b) {
  const State *x = ((const Argument *)a)->state, *y = ((const Argument *)b)->state;
  if (x->op != y->op) return (uintptr_t)x->op < (uintptr_t)y->op ? -1 : 1;
  if (x->op->covers && x->arguments[0].number != y->arguments[0].number)
    return x->arguments[0].number < y->arguments[0].number ? -1 : 1;
  return ((uintptr_t)x > (uintptr_t)y) - ((uintptr_t)x < (uintptr_t)y);
}

static void sort_distinct(Dfa *dfa, size_t mark) {
  Argument *at = dfa->operands.at + mark;
  size_t count = dfa->operands.count - mark, kept = 0;
  if (count > 16) qsort(at, count, sizeof *at, compare_operands);
  for (size_t i = 1; i < count; i++) {
    Argument moved = at[i];
    size_t j = i;
    for (; j && compare_operands(&at[j - 1], &moved) > 0; j--) at[j] = at[j - 1];
    at[j] = moved;
  }
  for (size_t i = 0; i < count; i++)
    if (!kept || at[kept - 1].state != at[i].state) at[kept++] = at[i];
  dfa->operands.count = mark + kept;
}

/* Replaces operands that have the operator `op` with their own, and drops those that are `neutral`. */
static void flatten(Dfa *dfa, size_t mark, const Operator *op, bool (*neutral)(const State *)) {
  size_t kept = mark;
  for (size_t i = mark; i < dfa->operands.count; i++) {
    State *state = dfa->operands.at[i].state;
    if (neutral(state)) continue;
    if (state->op != op) dfa->operands.at[kept++].state = state;
    else
      for (size_t j = 0; j < state->count; j++) dfa_operand(dfa, state->arguments[j].state);
  }
  dfa->operands.count = kept;
}

static State *finish(Dfa *dfa, size_t mark, const Operator *op) {
  size_t count = dfa->operands.count - mark;
  State *result = count == 1 ? dfa->operands.at[mark].state
                  : count    ? dfa_state(dfa, op, dfa->operands.at + mark, count)
                             : NULL;
  dfa->operands.count = mark;
  return result;
}

static State *settle(Dfa *dfa, size_t mark, State *result) {
  dfa->operands.count = mark;
  return result;
}

static bool is_dead(const State *state) { return !state; }

static bool may_cover(const State *a, const State *b) {
  return a->op == b->op && a->op->covers && a->arguments[0].number == b->arguments[0].number;
}

/* Drops every operand that another covers (De Wulf, Doyen, Henzinger and Raskin 2006). */
static void reduce_to_antichain(Dfa *dfa, size_t mark) {
  size_t kept = mark, end = dfa->operands.count;
  for (size_t i = mark; i < end; i++) {
    State *state = dfa->operands.at[i].state;
    bool covered = false;
    for (size_t j = kept; !covered && j > mark && may_cover(state, dfa->operands.at[j - 1].state); j--)
      covered = state->op->covers(dfa, dfa->operands.at[j - 1].state, state);
    for (size_t j = i + 1; !covered && j < end && may_cover(state, dfa->operands.at[j].state); j++)
      covered = state->op->covers(dfa, dfa->operands.at[j].state, state);
    if (!covered) dfa->operands.at[kept++].state = state;
  }
  dfa->operands.count = kept;
}

State *dfa_unite_operands(Dfa *dfa, size_t mark) {
  RESERVE(dfa->scope, dfa->operands, 1);
  for (size_t i = mark; i < dfa->operands.count; i++)
    if (dfa_is_universe(dfa->operands.at[i].state)) return settle(dfa, mark, dfa->operands.at[i].state);
  flatten(dfa, mark, &union_of, is_dead);
  sort_distinct(dfa, mark);
  reduce_to_antichain(dfa, mark);
  return finish(dfa, mark, &union_of);
}

/* Every operand is clipped to the lengths that all of them allow. That is what keeps `.*a.{24} & .{30}`
 * small: a match that would end at the wrong place is never tracked. */
State *dfa_intersect_operands(Dfa *dfa, size_t mark) {
  size_t end = dfa->operands.count;
  for (size_t i = mark; i < end; i++)
    if (!dfa->operands.at[i].state) return settle(dfa, mark, NULL);
  if (mark == end) return dfa->all;
  Facts all = intersection_facts(dfa, dfa->operands.at + mark, end - mark);
  if (all.shortest > all.longest) return settle(dfa, mark, NULL);
  if (!all.longest) return settle(dfa, mark, all.accepts ? dfa->empty_word : NULL);
  for (size_t i = mark; i < end && (all.shortest || all.longest != UNBOUNDED); i++) {
    State *clipped = dfa_clip(dfa, dfa->operands.at[i].state, (Range){all.shortest, all.longest});
    if (!clipped) return settle(dfa, mark, NULL);
    dfa->operands.at[i].state = clipped;
  }
  State *first = dfa->operands.at[mark].state;
  flatten(dfa, mark, &intersection_of, dfa_is_universe);
  sort_distinct(dfa, mark);
  return dfa->operands.count == mark ? first : finish(dfa, mark, &intersection_of);
}

static size_t push_both(Dfa *dfa, State *a, State *b) {
  dfa_operand(dfa, a);
  dfa_operand(dfa, b);
  return dfa->operands.count - 2;
}

State *dfa_unite(Dfa *dfa, State *a, State *b) { return dfa_unite_operands(dfa, push_both(dfa, a, b)); }
State *dfa_intersect(Dfa *dfa, State *a, State *b) { return dfa_intersect_operands(dfa, push_both(dfa, a, b)); }

static Facts complement_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  return (Facts){0, UNBOUNDED, deeper(arguments[0].state), !arguments[0].state->facts.accepts};
}

static void complement_expand(Dfa *dfa, State *state) {
  State *universe = state->arguments[1].state;
  const Edges *edges = dfa_edges(dfa, state->arguments[0].state);
  uint32_t next = 0, symbols = (uint32_t)universe->arguments[0].number;
  for (size_t i = 0; i < edges->count; i++) {
    Edge edge = edges->at[i];
    if (next < edge.on.first) dfa_edge(dfa, (Range){next, edge.on.first - 1}, universe);
    dfa_edge(dfa, edge.on, dfa_complement(dfa, edge.to, universe));
    next = edge.on.last + 1;
  }
  if (next < symbols) dfa_edge(dfa, (Range){next, symbols - 1}, universe);
}

static State *complement_clip(Dfa *dfa, State *state, Range lengths) {
  State *inner = dfa_clip(dfa, state->arguments[0].state, lengths);
  return inner == state->arguments[0].state ? state : dfa_complement(dfa, inner, state->arguments[1].state);
}

static const Operator complement_of = {.facts = complement_facts, .expand = complement_expand, .clip = complement_clip};

State *dfa_complement(Dfa *dfa, State *state, State *universe) {
  if (!state || state == universe) return state ? NULL : universe;
  if (state->op == &complement_of) return state->arguments[0].state;
  return dfa_state(dfa, &complement_of, (Argument[]){{.state = state}, {.state = universe}}, 2);
}

State *dfa_subtract(Dfa *dfa, State *a, State *b) { return dfa_intersect(dfa, a, dfa_complement(dfa, b, dfa->all)); }

/* A union of tails, not a tail of a union, so that `clip` and the antichain see each alternative. */
State *dfa_distribute(Dfa *dfa, State *state, State *(*map)(Dfa *, State *, State *), State *other) {
  if (!state || state->op != &union_of) return map(dfa, state, other);
  size_t mark = dfa->operands.count;
  for (size_t i = 0; i < state->count; i++) dfa_operand(dfa, map(dfa, state->arguments[i].state, other));
  return dfa_unite_operands(dfa, mark);
}
