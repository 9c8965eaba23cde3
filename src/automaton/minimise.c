/* Minimal tables. States with finite languages are merged in one pass, leaves first (Revuz 1992); the others by
 * refining classes until none splits (Moore 1956). */
#include "automaton/graph.h"
#include "base/names.h"

typedef struct {
  Scope *scope;
  const Graph *graph;
  uint32_t *class;
  ARRAY(Arc) signature;
} Classes;

/* The state's arcs between classes, merged where they touch, after one that stands for the state itself. */
static Slice signature_of(Classes *classes, uint32_t state) {
  const Graph *graph = classes->graph;
  classes->signature.count = 0;
  PUSH(classes->scope, classes->signature, {.from = graph->distance[state], .to = NONE});
  for (size_t a = graph->first[state]; a < graph->first[state + 1]; a++) {
    Arc arc = {0, classes->class[graph->arcs[a].to], graph -> arcs[a].on};
    Arc *last = &classes->signature.at[classes->signature.count - 1];
    if (last->to == arc.to && last->on.last + 1 == arc.on.first) last->on.last = arc.on.last;
    else PUSH(classes->scope, classes->signature, arc);
  }
  return (Slice){(const char *)classes->signature.at, classes->signature.count * sizeof(Arc)};
}

static uint32_t classify(Classes *classes, const uint32_t *longest) {
  const Graph *graph = classes->graph;
  Names finite = {.scope = classes->scope};
  for (uint32_t i = 0; i < graph->settled_count; i++)
    classes->class[graph->settled[i]] = names_add(&finite, signature_of(classes, graph->settled[i]));
  uint32_t base = (uint32_t)finite.count, *next = NEW(classes->scope, uint32_t, graph->count);
  for (uint32_t s = 0; s < graph->count; s++)
    if (longest[s] == UNBOUNDED) classes->class[s] = base;
  Names infinite = {.scope = scope_child(classes->scope)};
  for (size_t before = SIZE_MAX; before != infinite.count;) {
    scope_poll(classes->scope);
    before = infinite.count;
    scope_close(infinite.scope);
    infinite = (Names){.scope = infinite.scope};
    for (uint32_t s = 0; s < graph->count; s++)
      next[s] = longest[s] == UNBOUNDED ? base + names_add(&infinite, signature_of(classes, s)) : classes->class[s];
    memcpy(classes->class, next, graph->count * sizeof *next);
  }
  return base + (uint32_t)infinite.count;
}

/* A table's states are born with their edges, so the operator has nothing to do. */
static const Operator table = {0};

static State *table_state(Dfa *dfa, Facts facts) {
  State *state = trie_alloc(dfa->scope, dfa->states, &dfa->region, sizeof *state);
  state->op = &table;
  state->facts = facts;
  atomic_init(&state->life, LIFE_ALIVE);
  return state;
}

State *dfa_minimise(Dfa *dfa, State *state, size_t limit) {
  Scope *scope = scope_child(dfa->scope);
  const Graph *graph = graph_of(scope, dfa, state, limit);
  if (!graph || !graph->count) {
    scope_close(scope);
    return graph ? NULL : state;
  }
  const uint32_t *longest = graph_longest(scope, graph);
  Classes classes = {scope, graph, NEW(scope, uint32_t, graph->count), {0}};
  State **made = NEW(scope, State *, classify(&classes, longest));
  for (uint32_t s = 0; s < graph->count; s++)
    if (!longest[s] || dfa_is_universe(graph->states[s]))
      made[classes.class[s]] = longest[s] ? graph->states[s] : dfa->empty_word;
  for (uint32_t s = 0; s < graph->count; s++)
    if (!made[classes.class[s]])
      made[classes.class[s]] = table_state(dfa, (Facts){graph->distance[s], longest[s], 0, !graph->distance[s]});
  for (uint32_t s = 0; s < graph->count; s++) {
    State *from = made[classes.class[s]];
    if (from->op != &table || atomic_load_explicit(&from->edges, memory_order_relaxed)) continue;
    size_t count = signature_of(&classes, s).size / sizeof(Arc) - 1;
    Edges *edges = trie_alloc(dfa->scope, dfa->states, &dfa->region, sizeof *edges + count * sizeof(Edge));
    for (const Arc *arc = classes.signature.at + 1; edges->count < count; arc++)
      edges->at[edges->count++] = (Edge){arc->on, made[arc->to]};
    /* Relaxed: no other thread can reach the table until its start is published. */
    atomic_store_explicit(&from->edges, edges, memory_order_relaxed);
  }
  state = made[classes.class[0]];
  scope_close(scope);
  return state;
}
