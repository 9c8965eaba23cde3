/* Lazy DFAs over words of numbered symbols (thesis 4.1). A state is an operator applied to arguments, which
 * are mostly other states, so a state is also the automaton that starts there. Equal states are stored once,
 * in a table that all threads share. A state's edges are built on first use, all in one call, as ranges of
 * symbols: an alphabet costs what its ranges cost. NULL is the dead state. */
#ifndef KII_AUTOMATON_DFA_H
#define KII_AUTOMATON_DFA_H

#include "base/family.h"
#include "base/trie.h"

#define UNBOUNDED UINT32_MAX

typedef struct State State;
typedef struct Dfa Dfa;

typedef struct Range {
  uint32_t first, last;
} Range;

typedef ARRAY(Range) Ranges;

typedef union Argument {
  State *state;
  int64_t number;
  Range range;
  const void *data;
} Argument;

typedef struct Edge {
  Range on;
  State *to;
} Edge;

/* Disjoint and in increasing order. */
typedef struct Edges {
  size_t count;
  Edge at[];
} Edges;

typedef struct Facts {
  uint32_t shortest, longest; /* bounds on the length of an accepted word; they need not be tight */
  uint16_t depth;             /* of the recursion that builds the edges */
  bool accepts;
} Facts;

typedef struct Operator {
  Facts (*facts)(Dfa *dfa, const Argument *arguments, size_t count);
  /* Calls `dfa_edge` in any order. Where edges overlap, their targets are united. */
  void (*expand)(Dfa *dfa, State *state);
  /* Optional: a simpler state with no wider bounds that agrees on words of these lengths. */
  State *(*clip)(Dfa *dfa, State *state, Range lengths);
  /* Optional: true only if `a` accepts all that `b` does. Both have this operator and the same first argument. */
  bool (*covers)(Dfa *dfa, State *a, State *b);
  /* If set, overlapping edges are intersected, and a symbol needs an edge from every argument. */
  bool conjunctive;
} Operator;

enum { LIFE_UNKNOWN, LIFE_ALIVE, LIFE_DEAD };

struct State {
  TrieEntry entry;
  const Operator *op;
  _Atomic(const Edges *) edges;
  Facts facts;
  /* Caches that every thread would fill with the same value, so relaxed access is enough. */
  _Atomic uint16_t few; /* one more than the number of words, saturated; 0 until known */
  _Atomic uint8_t life;
  uint32_t count;
  Argument arguments[];
};

/* One thread's access to the shared table. */
struct Dfa {
  Scope *scope;
  Trie *states;
  uint32_t symbols;
  State *all, *empty_word;
  TrieRegion region;
  ARRAY(Argument) operands; /* this and the next two are stacks, since operators nest */
  ARRAY(Edge) pending;
  ARRAY(struct Probe) probes;
  size_t floor; /* where the edges of the state being expanded begin in `pending` */
};

enum { DFA_DEPTH_LIMIT = 4000 };

Dfa *dfa_new(Scope *scope, uint32_t symbols);
Dfa *dfa_share(Scope *scope, const Dfa *owner);

State *dfa_state(Dfa *dfa, const Operator *op, const Argument *arguments, size_t count);
void dfa_edge(Dfa *dfa, Range on, State *to);
/* Repeats the edges of `from`. */
void dfa_edges_of(Dfa *dfa, State *from);
const Edges *dfa_expand(Dfa *dfa, State *state);
State *dfa_step(Dfa *dfa, State *state, uint32_t symbol);
bool dfa_accepts(Dfa *dfa, State *state, Word word);
State *dfa_clip(Dfa *dfa, State *state, Range lengths);

static inline const Edges *dfa_edges(Dfa *dfa, State *state) {
  /* Pairs with the release in `dfa_expand`. */
  const Edges *edges = atomic_load_explicit(&state->edges, memory_order_acquire);
  return edges ? edges : dfa_expand(dfa, state);
}

static inline uint32_t lengths_sum(uint64_t a, uint64_t b) { return (uint32_t)MIN(a + b, UNBOUNDED); }
static inline uint16_t deeper(const State *state) { return (uint16_t)(state->facts.depth + 1); }
static inline uint32_t range_size(Range range) { return range.last - range.first + 1; }

/* Sorts and merges. */
void ranges_normalise(Ranges *ranges);

#endif
