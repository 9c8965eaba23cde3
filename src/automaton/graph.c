#include "automaton/graph.h"

#include "base/names.h"

static void index_arcs(Scope *scope, Graph *graph, size_t arcs) {
  Family *targets = family_new(scope, graph->count, false);
  graph->first = NEW(scope, size_t, (size_t)graph->count + 1);
  for (size_t a = 0; a < arcs; a++) {
    graph->first[graph->arcs[a].from + 1]++;
    family_add(targets, (Word){&graph->arcs[a].to, 1});
  }
  for (uint32_t s = 0; s < graph->count; s++) graph->first[s + 1] += graph->first[s];
  graph->into = family_transpose(scope, targets, false);
}

static void measure_distances(Scope *scope, Graph *graph) {
  uint32_t *queue = NEW(scope, uint32_t, graph->count), end = 0;
  graph->distance = NEW(scope, uint32_t, graph->count);
  for (uint32_t s = 0; s < graph->count; s++) {
    graph->distance[s] = graph->states[s]->facts.accepts ? 0 : UNBOUNDED;
    if (!graph->distance[s]) queue[end++] = s;
  }
  for (uint32_t i = 0; i < end; i++) {
    Word into = family_list(graph->into, queue[i]);
    for (size_t j = 0; j < into.length; j++) {
      uint32_t from = graph->arcs[into.at[j]].from;
      if (graph->distance[from] == UNBOUNDED) graph->distance[queue[end++] = from] = graph->distance[queue[i]] + 1;
    }
  }
}

static void drop_dead(Scope *scope, Graph *graph) {
  uint32_t *number = NEW(scope, uint32_t, graph->count), kept = 0;
  size_t arcs = 0;
  for (uint32_t s = 0; s < graph->count; s++) {
    number[s] = graph->distance[s] == UNBOUNDED ? NONE : kept;
    if (number[s] == NONE) continue;
    graph->states[kept] = graph->states[s];
    graph->distance[kept++] = graph->distance[s];
  }
  if (kept == graph->count) return;
  for (size_t a = 0; a < graph->first[graph->count]; a++) {
    Arc arc = graph->arcs[a];
    if (number[arc.to] != NONE) graph->arcs[arcs++] = (Arc){number[arc.from], number[arc.to], arc.on};
  }
  graph->count = kept;
  index_arcs(scope, graph, arcs);
}

static void order_settled(Scope *scope, Graph *graph) {
  size_t *waiting = NEW(scope, size_t, graph->count);
  graph->settled = NEW(scope, uint32_t, graph->count);
  for (uint32_t s = 0; s < graph->count; s++) {
    waiting[s] = graph->first[s + 1] - graph->first[s];
    if (!waiting[s]) graph->settled[graph->settled_count++] = s;
  }
  for (uint32_t i = 0; i < graph->settled_count; i++) {
    Word into = family_list(graph->into, graph->settled[i]);
    for (size_t j = 0; j < into.length; j++) {
      uint32_t from = graph->arcs[into.at[j]].from;
      if (!--waiting[from]) graph->settled[graph->settled_count++] = from;
    }
  }
}

Graph *graph_of(Scope *scope, Dfa *dfa, State *start, size_t limit) {
  Names seen = {.scope = scope_child(scope)};
  ARRAY(State *) states = {0};
  ARRAY(Arc) arcs = {0};
  RESERVE(scope, states, 1);
  RESERVE(scope, arcs, 1);
  if (start && names_add_new(&seen, BYTES_OF(start))) PUSH(scope, states, start);
  for (uint32_t from = 0; from < states.count && states.count <= limit; from++) {
    const Edges *edges = dfa_edges(dfa, states.at[from]);
    for (size_t i = 0; i < edges->count; i++) {
      uint32_t to = names_add(&seen, BYTES_OF(edges->at[i].to));
      if (to == states.count) PUSH(scope, states, edges->at[i].to);
      PUSH(scope, arcs, {from, to, edges->at[i].on});
    }
  }
  scope_close(seen.scope);
  if (states.count > limit) return NULL;
  Graph *graph = NEW(scope, Graph, 1);
  *graph = (Graph){.count = (uint32_t)states.count, .states = states.at, .arcs = arcs.at};
  index_arcs(scope, graph, arcs.count);
  measure_distances(scope, graph);
  drop_dead(scope, graph);
  order_settled(scope, graph);
  return graph;
}

uint32_t *graph_longest(Scope *scope, const Graph *graph) {
  uint32_t *longest = memset(NEW(scope, uint32_t, graph->count), 0xff, graph->count * sizeof *longest);
  for (uint32_t i = 0; i < graph->settled_count; i++) {
    uint32_t s = graph->settled[i];
    longest[s] = 0;
    for (size_t a = graph->first[s]; a < graph->first[s + 1]; a++)
      longest[s] = MAX(longest[s], longest[graph->arcs[a].to] + 1);
  }
  return longest;
}

uint32_t dfa_longest(Dfa *dfa, State *state) {
  if (!state || state->facts.longest != UNBOUNDED) return state ? state->facts.longest : 0;
  if (dfa_infinite(dfa, state)) return UNBOUNDED;
  Scope *scope = scope_child(dfa->scope);
  const Graph *graph = graph_of(scope, dfa, state, SIZE_MAX);
  uint32_t longest = graph->count ? graph_longest(scope, graph)[0] : 0;
  scope_close(scope);
  return longest;
}
