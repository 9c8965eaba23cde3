/* The operators on lazy DFAs. Each takes constant time, and builds no state but its result's start. */
#ifndef KII_AUTOMATON_ALGEBRA_H
#define KII_AUTOMATON_ALGEBRA_H

#include "automaton/dfa.h"
#include "base/text.h"

/* All words over the first `symbols` symbols: the thesis's accept-all state. */
State *dfa_universe(Dfa *dfa, uint32_t symbols);
bool dfa_is_universe(const State *state);
/* Words of one symbol. The ranges must be normalised. */
State *dfa_symbols(Dfa *dfa, const Range *ranges, size_t count);
State *dfa_symbol(Dfa *dfa, uint32_t symbol);
/* All words of these lengths. */
State *dfa_lengths(Dfa *dfa, Range lengths);

/* For many operands: note `dfa->operands.count` as the mark, push them, and combine. */
static inline void dfa_operand(Dfa *dfa, State *state) { PUSH(dfa->scope, dfa->operands, {.state = state}); }
State *dfa_unite_operands(Dfa *dfa, size_t mark);
State *dfa_intersect_operands(Dfa *dfa, size_t mark);
State *dfa_unite(Dfa *dfa, State *a, State *b);
State *dfa_intersect(Dfa *dfa, State *a, State *b);
State *dfa_complement(Dfa *dfa, State *state, State *universe);
/* The words of `a` that are not in `b`. */
State *dfa_subtract(Dfa *dfa, State *a, State *b);

/* The union of `map(alternative, other)` over the alternatives of `state`. */
State *dfa_distribute(Dfa *dfa, State *state, State *(*map)(Dfa *, State *, State *), State *other);

State *dfa_concatenate(Dfa *dfa, State *head, State *tail);
State *dfa_word(Dfa *dfa, Word word);
State *dfa_repeat(Dfa *dfa, State *body, Range times);

/* Words within `distance` substitutions of the language, or also insertions and deletions. */
State *dfa_near(Dfa *dfa, State *state, uint32_t distance, bool edits);

/* A weight for each symbol: the ranges are consecutive and cover the alphabet. */
typedef struct Tally {
  size_t count;
  Range *ranges;
  int64_t *weights;
  int64_t least, most;
} Tally;

/* Words that weigh at most `limit`. With weights of both signs, only a limit on length keeps it finite. */
State *dfa_weighing(Dfa *dfa, const Tally *tally, int64_t limit);

/* The minimal automaton of a list of words in UTF-8. Sorts the list. */
State *dfa_word_list(Dfa *dfa, Slice *words, size_t count, uint32_t (*symbol_of)(void *, uint32_t), void *context);

/* A nondeterministic automaton. An arc on NFA_EPSILON reads nothing. */
#define NFA_EPSILON ((Range){NONE, NONE})
typedef struct Arc {
  uint32_t from, to;
  Range on;
} Arc;

/* Determinises lazily. Sorts the arcs, which with `final` must outlive the automaton. */
State *dfa_from_arcs(Dfa *dfa, Arc *arcs, size_t count, const Bits *final, uint32_t states, uint32_t start);

/* Whether any word is accepted. Stops at the first that it finds. */
bool dfa_alive(Dfa *dfa, State *state);
/* Whether infinitely many are. Stops at the first cycle. */
bool dfa_infinite(Dfa *dfa, State *state);
bool dfa_includes(Dfa *dfa, State *whole, State *part, State *universe);

#endif
