/* Lazy automata over sets of symbols. Their product is searched a subset at a time: the symbols that are chosen,
 * and those that are still open. The order of symbols means nothing to them, so any may propose what to branch
 * on. One step answers for all open symbols at once, as bit masks. */
#ifndef KII_LEAF_LEAF_H
#define KII_LEAF_LEAF_H

#include "base/family.h"
#include "base/front.h"
#include "base/hash.h"
#include "base/rules.h"
#include "base/stack.h"

/* Flags on the symbols of a proposed order. */
#define ORDER_BARREN 0x80000000U   /* with only later symbols beside it, no solution has it */
#define ORDER_TERMINAL 0x40000000U /* no solution has it together with a later symbol */
#define ORDER_SYMBOL 0x3fffffffU

/* What the leaves are told of a subset, and narrow in turn. */
typedef struct Step {
  Stack *stack;
  size_t words;
  unsigned off; /* the rules not to use */
  const Bits *chosen;
  Word path;           /* the chosen symbols, the latest last; empty at the root */
  uint32_t fresh;      /* how many of them the parent lacks: one, or a whole run */
  uint32_t round;      /* of a listing that goes size by size */
  int64_t bound;       /* the shared incumbent, less one */
  Bits *open;          /* leaves drop the symbols that no solution below has */
  Bits *finish;        /* leaves drop each symbol s for which they reject chosen + s */
  Bits *last;          /* leaves add the symbols that no solution below has beside another open one */
  bool accepts;        /* cleared by a leaf that rejects the chosen set */
  bool idle;           /* cleared by a leaf that could still reject something below */
  bool batch;          /* cleared by a leaf that leaves `finish` inexact */
  bool forced;         /* the order must be followed, even if there is a pivot */
  Bits *pivot;         /* every solution below has one of these */
  uint32_t pivot_size; /* how many of them were open; NONE without a pivot */
  bool may_run;
  Word run;      /* if it may, a leaf lists symbols that every solution below has, for one child to take together */
  Word order;    /* a proposed order of the open symbols */
  uint32_t room; /* no solution below has more further symbols than this */
  const int64_t *price; /* if set, the further symbols cost at most `slack` at these prices */
  int64_t slack;
  const int64_t *changes; /* if set, only the finishing symbol that adds least to the sum to minimise is of use */
  uint32_t cost;          /* of the step, in steps of the cheapest kind */
  int64_t floors[FRONT_WIDTH_LIMIT]; /* lower bounds on the sums of a Pareto preference */
} Step;

/* What is left to decide in a subset. Subsets with equal residues have equally many solutions. */
typedef struct Residue {
  Fingerprint print;
  Bits *named; /* the open symbols that matter by name; the others matter only by their tints */
} Residue;

typedef struct Leaf Leaf;

typedef struct LeafOps {
  /* Optional: makes one worker's mutable data. */
  void *(*local)(const Leaf *leaf, Scope *scope);
  /* Replaces the parent's state, which is NULL at the root, with the child's. False if no solution is below. */
  bool (*step)(const Leaf *leaf, void *local, void **state, Step *step);
  /* Optional: the last word on a set that every step accepted. */
  bool (*confirm)(const Leaf *leaf, void *local, Word set, Step *step);
  /* Without this, the chosen set and all open symbols are part of the residue. */
  void (*residue)(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue);
  bool one_at_a_time; /* it cannot follow a run */
} LeafOps;

struct Leaf {
  const LeafOps *ops;
  const char *description;
  const int64_t *tints; /* optional, for each symbol */
  int order;            /* leaves step in increasing order */
};

enum { ORDER_CHEAP, ORDER_LINEAR, ORDER_ROW_SUMS, ORDER_ROWS, ORDER_LATE };

/* Marks in `out` the symbols that are related to `symbol`. */
typedef struct Related {
  void (*mark)(const void *data, uint32_t symbol, Bits *out);
  const void *data;
} Related;

INLINE uint32_t latest(const Step *step) { return step->path.at[step->path.length - 1]; }

INLINE Word fresh_symbols(const Step *step) {
  return (Word){step->path.at + step->path.length - step->fresh, step->fresh};
}

Leaf leaf_make(Scope *scope, const LeafOps *ops, int order, const char *format, ...) PRINTF_LIKE(4);

/* The step of a leaf that only confirms. */
bool step_undecided(const Leaf *leaf, void *local, void **state, Step *step);

/* No two chosen symbols clash. NULL if no two open ones do. */
const Leaf *exclusion_leaf(Scope *scope, Related clash, uint32_t symbols, const Bits *open);
/* The chosen set holds no whole row. */
const Leaf *avoid_leaf(Scope *scope, const Family *rows);
/* The set has `size` symbols, or as many as the round if that is NONE. `*cut` is set if a larger one may be lost. */
const Leaf *size_leaf(Scope *scope, uint32_t size, _Atomic bool *cut);

struct Dfa;
struct State;

/* An order in which to read symbols. */
typedef struct Ranking {
  uint32_t *symbol_at, *rank_of;
} Ranking;

/* An automaton that does care about order accepts the set. It forces that order on the search. */
const Leaf *sequence_leaf(Scope *scope, const struct Dfa *dfa, struct State *start, const Ranking *ranking);
/* The same for a search that goes another way: it only reads whole sets, or what they leave of `mirror`. */
const Leaf *reading_leaf(Scope *scope, const struct Dfa *dfa, struct State *start, const Ranking *ranking,
                         const Bits *mirror);

#endif
