/* Rows to hit, fused into one leaf. It branches on the unhit row with the fewest open symbols. For minimal sets
 * it also keeps, for each chosen symbol, the critical rows that no other accounts for, and refutes a subset in
 * which a symbol has none left (MMCS: Murakami and Uno 2014). */
#ifndef KII_LEAF_HIT_H
#define KII_LEAF_HIT_H

#include "base/host.h"
#include "leaf/leaf.h"

/* A lower limit on a sum of weights, none negative. A symbol that it cannot spare needs no critical row. */
typedef struct Quota {
  const int64_t *weights;
  int64_t need, lightest, heaviest;
} Quota;

typedef struct Minimality {
  const Bits *exempt; /* optional: symbols that another constraint may depend on */
  const Quota *quotas;
  size_t quota_count;
  const Family *parents; /* optional and sparse: a symbol needs a critical row that each of its parents misses */
} Minimality;

/* `minimality` may be NULL. The rows are cut down to `open`. */
const Leaf *hit_leaf(Scope *scope, const Family *rows, const Bits *open, const Minimality *minimality);

/* The rest is shared by the leaf's three representations. */

/* Up to this many words, a state holds the rows themselves, a word to a plane. Beyond, it holds their numbers. */
enum { MOST_PLANES = 4 };

typedef struct Group {
  uint32_t start, count, symbol;
} Group;

/* Every group is followed by rows of all ones, up to a whole vector. */
typedef struct HitState {
  Bits *planes;
  uint32_t stride, total; /* words in a plane; and rows, without the padding */
  Group unhit;
  uint32_t groups;
  bool lenient; /* some quota may still excuse a symbol */
  Group critical[];
} HitState;

typedef struct Hit {
  Leaf leaf;
  const Family *rows;
  const Family *rows_of;  /* the transpose, for sparse rows */
  const HitState *root;   /* for dense rows */
  const Bits *neighbours; /* for pairs: those of each symbol, and then the root's state */
  uint32_t symbols;
  bool minimal;
  Minimality minimality;
  uint32_t most_parents;
} Hit;

typedef bool (*HitStep)(const Leaf *, void *, void **, Step *);
typedef struct HitKernels {
  HitStep by_words[MOST_PLANES + 1]; /* [0] is for more words than there are planes */
} HitKernels;
DECLARE_KERNEL(const HitKernels, hit_kernels);
DECLARE_KERNEL(const LeafOps, pair_hit_ops);
extern const LeafOps sparse_hit_ops;
/* NULL unless the rows are many pairs. */
const Bits *pair_neighbours(Scope *scope, const Family *rows, const Bits *open);

/* Wide rows propose a run only at the root. Its symbols have critical rows for good, so the state after it is like a
 * root's. A run that another leaf proposes can only cost pruning that a search for challengers makes up for. */
void wide_root_run(const Hit *hit, Step *step);
const HitState *wide_after_run(const Hit *hit, Step *step);

bool quotas_in_play(const Hit *hit, const Step *step);
/* Closes the symbols of `fatal`, which would take `symbol`'s last critical row, unless a quota would then excuse it.
 * False if it has `lost` them already, with no excuse. */
bool quotas_spare(const Hit *hit, uint32_t symbol, const Bits *fatal, bool lost, Step *step);

/* Disjoint unhit rows each cost their cheapest symbol, which bounds the price of what is left. */
typedef struct Packing {
  Bits *used;
  int64_t total;
} Packing;

Packing packing_start(Step *step);
/* False once the rows cost more than the slack. */
bool packing_add(Packing *packing, Word row, const Step *step);
bool dense_packing(const Hit *hit, const HitState *state, Step *step);
/* Closes the symbols that hit none of the packed rows and cost more than is left. */
void packing_finish(const Packing *packing, Step *step);

#endif
