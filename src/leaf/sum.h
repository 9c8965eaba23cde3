/* Sums over sets. Every measure is one: a weight for each chosen symbol, plus a weight for each row that some chosen
 * symbol hits. A row's weight is a loss if it is positive, and a gain if it is negative. */
#ifndef KII_LEAF_SUM_H
#define KII_LEAF_SUM_H

#include "base/host.h"
#include "leaf/leaf.h"

/* Counts only when every one of its rows is hit. */
typedef struct RowBlock {
  const Family *rows;
  int64_t weight;
} RowBlock;

typedef struct Sum {
  Scope *scope;
  uint32_t symbols;
  int64_t constant;
  int64_t *weights;
  Family *rows;
  Integers row_weights;
  ARRAY(RowBlock) blocks;
} Sum;

Sum *sum_new(Scope *scope, uint32_t symbols, bool dense);
void sum_add_row(Sum *sum, const Family *from, size_t row, int64_t weight);
/* A copy over the `open` symbols, times `factor`, with equal rows merged and weightless ones dropped. */
Sum *sum_merged(Scope *scope, const Sum *sum, const Bits *open, int64_t factor);
/* Bounds on the sum of any set. */
void sum_range(const Sum *sum, int64_t *least, int64_t *most);

/* Rows of one word of a bit set that count the same. */
typedef struct Strip {
  Bits rows;
  int64_t weight; /* positive */
  size_t word;
} Strip;

/* A sum laid out for searching: weighing a bit set of rows takes a population count for each strip. */
typedef struct Scale {
  const Sum *sum;
  const Family *covers;      /* for each symbol, the rows that it hits; with a sweep, for only some symbols */
  const struct Sweep *sweep; /* if the rows are ranged */
  Strip *strips;             /* the losses, then the gains */
  size_t losses, gains;
  int64_t lightest, heaviest;
  const struct SumKernels *kernels;
} Scale;

/* The sum must be a merged one. */
const Scale *scale_new(Scope *scope, const Sum *sum, const Bits *open);
int64_t scale_value(const Scale *scale, Word set);
/* The least that the blocks can add below a subset, and in `*now` what they add to its chosen set. */
int64_t blocks_floor(const Sum *sum, const Step *step, int64_t *now);

/* The sum is at most `limit`. */
const Leaf *limit_leaf(Scope *scope, const Scale *scale, int64_t limit);
/* The sum is at most the step's bound. If `greedy`, a subset keeps only the child that lowers the sum most. */
const Leaf *incumbent_leaf(Scope *scope, const Scale *scale, bool greedy);
/* Rejects nothing, and writes a lower bound on the sum to `floors[index]`. */
const Leaf *floor_leaf(Scope *scope, const Scale *scale, size_t index, int order);

typedef struct SumLeaf {
  Leaf leaf;
  const Scale *scale;
  int64_t limit;
  bool moving; /* the limit is the step's bound */
  bool greedy;
  size_t index; /* in `floors`, or NONE */
} SumLeaf;

typedef struct SumState {
  int64_t value;
  bool idle;
  size_t losses, gains;
  Strip strips[]; /* the rows that are not hit yet */
} SumState;

typedef struct Candidate {
  int64_t profit; /* the most that the symbol can lower the sum by, now or later */
  int64_t change; /* what it adds to the sum now */
  int64_t loss;   /* the part of that which no other symbol can save it */
  uint32_t symbol;
} Candidate;

typedef struct SumScratch {
  Candidate *candidates; /* with room for twice the symbols */
  Bits *rows, *cover;
  int64_t *losses, *gains; /* for a sweep; `losses` ends up as what each open symbol adds to the sum */
} SumScratch;

typedef struct SumKernels {
  bool (*step)(const Leaf *, void *, void **, Step *);
  int64_t (*value)(const Scale *, Word);
} SumKernels;
DECLARE_KERNEL(const SumKernels, sum_kernels);

#endif
