/* Sums whose rows are ranges of symbols, as the thresholds that reject a row are. A bit for each symbol and row would
 * be quadratic. But neighbouring symbols hit nearly the same rows, so one sweep along the symbols weighs them all. */
#ifndef KII_LEAF_SWEEP_H
#define KII_LEAF_SWEEP_H

#include "leaf/sum.h"

typedef struct Sweep {
  const Family *toggles; /* for each symbol, the rows that just one of it and the symbol before it hits */
  uint32_t *checkpoint;  /* for each symbol, the nearest row of the scale's `covers` */
  Numbers symbol_at;     /* of each checkpoint */
} Sweep;

/* Fills in the scale's `sweep` and `covers`. */
void sweep_prepare(Scope *scope, Scale *scale);
/* Writes words `from` to `to` of the rows that a symbol hits. */
void sweep_cover(const Scale *scale, uint32_t symbol, size_t from, size_t to, Bits *rows);
/* Writes, for every symbol, the weight of the strips' rows that it hits. */
void sweep_weigh(const Scale *scale, const Strip *strips, size_t count, int64_t *weights);
/* Writes, for each candidate, the weight of the strips' rows that it or a later one hits. */
void sweep_reach(const Scale *scale, const Strip *strips, size_t count, const Candidate *candidates, size_t length,
                 Stack *stack, int64_t *weights);

#endif
