/* Emptiness and finiteness, by depth-first searches that stop at the first witness and remember what they learn. */
#include "automaton/algebra.h"
#include "base/names.h"

typedef struct Probe {
  State *state;
  const Edges *edges;
  size_t first, tried;
  uint32_t number; /* in the order of visits, for a state that may lie on a cycle */
  uint32_t oldest; /* the least number that was met below it */
} Probe;

static int life_of(const State *state) {
  return !state                 ? LIFE_DEAD
         : state->facts.accepts ? LIFE_ALIVE
                                : atomic_load_explicit(&state->life, memory_order_relaxed);
}

static void set_life(State *state, uint8_t life) { atomic_store_explicit(&state->life, life, memory_order_relaxed); }

/* The edge that promises the shortest word is tried first. */
static void visit(Dfa *dfa, State *state, uint32_t number, uint32_t oldest) {
  const Edges *edges = dfa_edges(dfa, state);
  size_t best = 0;
  for (size_t i = 1; i < edges->count; i++)
    if (edges->at[i].to->facts.shortest < edges->at[best].to->facts.shortest) best = i;
  PUSH(dfa->scope, dfa->probes, {state, edges, best, 0, number, oldest});
}

static State *next_target(Probe *probe) {
  size_t count = probe->edges->count;
  return probe->tried < count ? probe->edges->at[(probe->first + probe->tried++) % count].to : NULL;
}

static uint32_t number_of(Dfa *dfa, Names *seen, State *state) {
  if (!seen->scope) seen->scope = scope_child(dfa->scope);
  return names_add(seen, BYTES_OF(state));
}

/* A state is dead once its search ends without having met a state that was visited before it (Tarjan 1972). */
bool dfa_alive(Dfa *dfa, State *state) {
  if (life_of(state) != LIFE_UNKNOWN) return life_of(state) == LIFE_ALIVE;
  size_t floor = dfa->probes.count;
  Names seen = {0};
  /* Another thread may learn a state's life at any time, so it is read once. */
  State *to = state;
  for (int life = LIFE_UNKNOWN; life != LIFE_ALIVE; life = life_of(to)) {
    if (life == LIFE_UNKNOWN) {
      uint32_t fresh = (uint32_t)seen.count;
      uint32_t number = to->facts.longest == UNBOUNDED ? number_of(dfa, &seen, to) : fresh;
      if (number == fresh) visit(dfa, to, number, NONE);
      else dfa->probes.at[dfa->probes.count - 1].oldest = MIN(dfa->probes.at[dfa->probes.count - 1].oldest, number);
    }
    Probe *top = &dfa->probes.at[dfa->probes.count - 1];
    to = next_target(top);
    if (to) continue;
    if (top->oldest >= top->number) set_life(top->state, LIFE_DEAD);
    if (--dfa->probes.count == floor) break;
    top[-1].oldest = MIN(top[-1].oldest, top->oldest);
  }
  bool alive = dfa->probes.count > floor;
  for (size_t i = floor; i < dfa->probes.count; i++) set_life(dfa->probes.at[i].state, LIFE_ALIVE);
  for (size_t i = 0; !alive && i < seen.count; i++) set_life(*(State *const *)(const void *)seen.at[i].at, LIFE_DEAD);
  dfa->probes.count = floor;
  if (seen.scope) scope_close(seen.scope);
  return alive;
}

bool dfa_infinite(Dfa *dfa, State *state) {
  size_t floor = dfa->probes.count;
  Names seen = {.scope = scope_child(dfa->scope)};
  ARRAY(bool) on_path = {0};
  bool cycle = false;
  for (State *to = state; !cycle;) {
    if (to && to->facts.longest == UNBOUNDED && dfa_alive(dfa, to)) {
      uint32_t number = number_of(dfa, &seen, to);
      cycle = number < on_path.count && on_path.at[number];
      if (number == on_path.count) {
        PUSH(seen.scope, on_path, true);
        visit(dfa, to, number, NONE);
      }
    }
    if (dfa->probes.count == floor || !on_path.at) break;
    to = next_target(&dfa->probes.at[dfa->probes.count - 1]);
    if (!to) on_path.at[dfa->probes.at[--dfa->probes.count].number] = false;
  }
  dfa->probes.count = floor;
  scope_close(seen.scope);
  return cycle;
}

bool dfa_includes(Dfa *dfa, State *whole, State *part, State *universe) {
  return whole == part || !dfa_alive(dfa, dfa_intersect(dfa, part, dfa_complement(dfa, whole, universe)));
}
