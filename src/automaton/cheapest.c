/* The best words under sums of symbol weights. Each state learns the Pareto front of the costs of its words, by
 * relaxing arcs until nothing changes (Bellman 1958, Martins 1984). The result pairs a state with what a word
 * may still spend, and keeps the pair only if some point of the state's front is affordable. */
#include "automaton/graph.h"
#include "base/front.h"
#include "base/ratio.h"

enum { RELAXATION_LIMIT = 200000000 };

typedef struct {
  const Graph *graph;
  const Tally *tallies;
  size_t width;
  Front *fronts;
} Costs;

/* Writes the costs of `on.first`, and returns the last symbol of the range that costs the same. */
static uint32_t price(const Costs *costs, Range on, int64_t *cost) {
  for (size_t d = 0; d < costs->width; d++) {
    const Tally *tally = &costs->tallies[d];
    size_t i = 0;
    while (tally->ranges[i].last < on.first) i++;
    cost[d] = tally->weights[i];
    on.last = MIN(on.last, tally->ranges[i].last);
  }
  return on.last;
}

/* Offers the target's front to the source. Adds the comparisons to `work`, and tells whether any point was taken. */
static bool relax(Scope *scope, const Costs *costs, Arc arc, size_t *work) {
  bool improved = false;
  Front *from = &costs->fronts[arc.from];
  const Front *to = &costs->fronts[arc.to];
  int64_t cost[FRONT_WIDTH_LIMIT], point[FRONT_WIDTH_LIMIT];
  for (Range on = arc.on; on.first <= arc.on.last;) {
    on.first = price(costs, on, cost) + 1;
    for (size_t p = 0, end = to->count; p < MIN(end, to->count); p += costs->width) {
      for (size_t d = 0; d < costs->width; d++) {
        point[d] = to->at[p + d] + cost[d];
        if (point[d] > SUM_LIMIT || point[d] < -SUM_LIMIT)
          fail(scope, KII_BAD_INPUT, "a sum overflows; use smaller factors");
      }
      improved |= front_offer(scope, from, point, costs->width);
      *work += 1 + from->count;
    }
  }
  return improved;
}

/* Whether a single cost falls along some arc from a state to itself: the usual case of no optimum, found quickly. */
static bool has_improving_loop(const Costs *costs) {
  const Graph *graph = costs->graph;
  int64_t cost[FRONT_WIDTH_LIMIT];
  for (size_t a = 0; costs->width == 1 && a < graph->first[graph->count]; a++)
    for (Range on = graph->arcs[a].on; graph->arcs[a].from == graph->arcs[a].to && on.first <= on.last;) {
      on.first = price(costs, on, cost) + 1;
      if (cost[0] < 0) return true;
    }
  return false;
}

/* Returns false if a single cost falls without end: a state then improves in more rounds than there are states. */
static bool settle_fronts(Scope *scope, const Costs *costs) {
  const Graph *graph = costs->graph;
  Bits *changed = bits_new(scope, words_for(graph->count)), *settled = bits_new(scope, words_for(graph->count));
  size_t work = 0;
  for (uint32_t s = 0; s < graph->count; s++)
    if (!graph->distance[s]) front_offer(scope, &costs->fronts[s], (int64_t[FRONT_WIDTH_LIMIT]){0}, costs->width);
  for (uint32_t i = 0; i < graph->settled_count; i++) {
    if (i % 256 == 0) scope_poll(scope);
    bits_add(settled, graph->settled[i]);
    for (size_t a = graph->first[graph->settled[i]]; a < graph->first[graph->settled[i] + 1]; a++)
      relax(scope, costs, graph->arcs[a], &work);
  }
  bits_add_range(changed, 0, graph->count);
  work = 0;
  for (size_t round = 0; bits_any(changed, words_for(graph->count)); round++) {
    if (costs->width == 1 && round > graph->count) return false;
    scope_poll(scope);
    for (uint32_t s = graph->count; s--;) {
      if (!bits_has(changed, s)) continue;
      bits_drop(changed, s);
      Word into = family_list(graph->into, s);
      for (size_t j = 0; j < into.length; j++) {
        Arc arc = graph->arcs[into.at[j]];
        if (!bits_has(settled, arc.from) && relax(scope, costs, arc, &work)) bits_add(changed, arc.from);
      }
      if (costs->width > 1 && work > RELAXATION_LIMIT)
        fail(scope, KII_WORK_LIMIT, "the Pareto front of this infinite set keeps growing; put a limit on length");
    }
    work += graph->count / 8;
  }
  return true;
}

static Facts allowance_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa;
  const Costs *costs = arguments[0].data;
  Facts facts = costs->graph->states[arguments[1].number]->facts;
  for (size_t d = 2; d < count; d++) facts.accepts &= arguments[d].number >= 0;
  facts.depth = 0;
  return facts;
}

static void allowance_expand(Dfa *dfa, State *state);
static const Operator allowance = {.facts = allowance_facts, .expand = allowance_expand};

static State *allow(Dfa *dfa, const Costs *costs, uint32_t state, const int64_t *spend) {
  if (!front_reaches(&costs->fronts[state], spend, costs->width)) return NULL;
  Argument arguments[2 + FRONT_WIDTH_LIMIT] = {{.data = costs}, {.number = state}};
  for (size_t d = 0; d < costs->width; d++) arguments[2 + d].number = spend[d];
  return dfa_state(dfa, &allowance, arguments, 2 + costs->width);
}

static void allowance_expand(Dfa *dfa, State *state) {
  const Costs *costs = state->arguments[0].data;
  const size_t *first = costs->graph->first + state->arguments[1].number;
  int64_t left[FRONT_WIDTH_LIMIT];
  for (const Arc *arc = costs->graph->arcs + first[0]; arc < costs->graph->arcs + first[1]; arc++)
    for (Range on = arc->on; on.first <= on.last;) {
      uint32_t last = price(costs, on, left);
      for (size_t d = 0; d < costs->width; d++) left[d] = state->arguments[2 + d].number - left[d];
      dfa_edge(dfa, (Range){on.first, last}, allow(dfa, costs, arc->to, left));
      on.first = last + 1;
    }
}

State *dfa_cheapest(Dfa *dfa, State *state, const Tally *tallies, size_t count,
                    int64_t (*margin)(const void *, int64_t), const void *context) {
  Scope *scope = dfa->scope;
  Costs *costs = NEW(scope, Costs, 1);
  *costs = (Costs){.graph = graph_of(scope, dfa, state, SIZE_MAX), .tallies = tallies, .width = count};
  costs->fronts = NEW(scope, Front, costs->graph->count);
  if (!costs->graph->count || has_improving_loop(costs) || !settle_fronts(scope, costs)) return NULL;
  const Front *front = &costs->fronts[0];
  if (count == 1) return allow(dfa, costs, 0, &(int64_t){front->at[0] + (margin ? margin(context, front->at[0]) : 0)});
  size_t mark = dfa->operands.count;
  for (size_t p = 0; p < front->count; p += count) dfa_operand(dfa, allow(dfa, costs, 0, front->at + p));
  return dfa_unite_operands(dfa, mark);
}
