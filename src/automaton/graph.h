/* An automaton with all its states built and numbered, for the algorithms that must see every one. */
#ifndef KII_AUTOMATON_GRAPH_H
#define KII_AUTOMATON_GRAPH_H

#include "automaton/algebra.h"

/* Has only the states from which a word is accepted. State 0 is the start, unless there are none. */
typedef struct Graph {
  uint32_t count;
  State **states;
  uint32_t *distance; /* the length of the shortest word from each state */
  Arc *arcs;          /* by source, then by symbol */
  size_t *first;      /* of each state's arcs, and one more for the end */
  const Family *into; /* for each state, the arcs that enter it */
  uint32_t *settled;  /* states whose language is finite, each after all that it leads to */
  uint32_t settled_count;
} Graph;

/* NULL if more than `limit` states are reachable. */
Graph *graph_of(Scope *scope, Dfa *dfa, State *start, size_t limit);
/* The length of the longest word from each state, or UNBOUNDED. */
uint32_t *graph_longest(Scope *scope, const Graph *graph);
/* A bound on the length of a word, which is UNBOUNDED only for an infinite language. */
uint32_t dfa_longest(Dfa *dfa, State *state);

/* The minimal table for the same language, or `state` itself if more than `limit` states are reachable. */
State *dfa_minimise(Dfa *dfa, State *state, size_t limit);

/* The words whose costs no word improves on, one cost for each tally. With one tally, an optional `margin` is given the
 * optimum and returns how much worse a word may be. */
State *dfa_cheapest(Dfa *dfa, State *state, const Tally *tallies, size_t count,
                    int64_t (*margin)(const void *, int64_t), const void *context);

#endif
