/* AQ-11's way of growing a term (thesis 5.1.3 and 5.2.2), which both `prefer lef` and the classic search follow. */
#ifndef KII_TRANSLATE_AQ_H
#define KII_TRANSLATE_AQ_H

#include "base/host.h"
#include "knowledge/examples.h"

typedef struct Aq {
  const Vocabulary *vocabulary;
  const Family *rejected; /* for each selector, the rows that it rejects */
  const Bits *positive, *negative;
  const int64_t *weights; /* optional */
  size_t words;
} Aq;

const Aq *aq_new(Scope *scope, const Vocabulary *vocabulary);
double weight_of_rows(const Aq *aq, const Bits *rows);

/* For each `wanted` selector, the weights of the positive and of the negative rows that it admits. With NULL, it weighs
 * them all, but the negative rows only where there are positive ones. `scratch` has room for twice the words. */
typedef struct AqKernels {
  void (*weigh)(const Aq *aq, const Bits *wanted, const Bits *positive, const Bits *negative, uint32_t *scratch,
                double *p, double *n);
} AqKernels;
DECLARE_KERNEL(const AqKernels, aq_kernels);

typedef struct Extension {
  uint32_t selector;
  int64_t gain; /* in parts of a bit, rounded so that equal gains tie */
} Extension;

typedef ARRAY(Extension) Extensions;

/* The `allowed` selectors that keep the seed and drop a negative row of those that a term has `covered`. The best
 * comes first: by the information gain of the longer term over the rows of the `pot`, then by column. With `idle`, they
 * are those that drop none. */
Extensions aq_extensions(Scope *scope, const Aq *aq, const Bits *allowed, const Bits *pot, const Bits *covered,
                         uint32_t seed, bool idle);
/* The first positive row of the pot, or NONE. */
uint32_t aq_seed(const Aq *aq, const Bits *pot);
/* The rows of `rows` that the term covers. */
Bits *aq_covered(Scope *scope, const Aq *aq, Word term, const Bits *rows);

#endif
