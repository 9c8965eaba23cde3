#include "translate/aq.h"

#include <math.h>
#include <stdlib.h>

const Aq *aq_new(Scope *scope, const Vocabulary *vocabulary) {
  const Examples *examples = vocabulary->examples;
  Scope *temporary = scope_child(scope);
  size_t words = words_for(examples->rows);
  Bits *negative = bits_clone(scope, examples->used, words);
  bits_remove(negative, examples->positive, words);
  Aq aq = {vocabulary,         family_transpose(scope, rejecting_selectors(temporary, vocabulary, true), true),
           examples->positive, negative,
           examples->weights,  words};
  scope_close(temporary);
  return scope_copy(scope, &aq, sizeof aq);
}

double weight_of_rows(const Aq *aq, const Bits *rows) {
  double weight = aq->weights ? 0 : bits_count(rows, aq->words);
  if (aq->weights)
    EACH_BIT(r, rows, aq->words) weight += (double)aq->weights[r];
  return weight;
}

/* The entropy of the two classes, times their total. */
static double disorder(double p, double n) {
  return p > 0 && n > 0 ? -p * log2(p / (p + n)) - n * log2(n / (p + n)) : 0;
}

static int compare_extensions(const void *a, const void *b) {
  const Extension *x = a, *y = b;
  return x->gain != y->gain ? (x->gain < y->gain ? 1 : -1) : compare_numbers(&x->selector, &y->selector);
}

static Bits *both(Scope *scope, const Bits *a, const Bits *b, size_t words) {
  Bits *rows = bits_clone(scope, a, words);
  bits_and(rows, b, words);
  return rows;
}

Extensions aq_extensions(Scope *scope, const Aq *aq, const Bits *allowed, const Bits *pot, const Bits *covered,
                         uint32_t seed, bool idle) {
  Extensions extensions = {0};
  Scope *temporary = scope_child(scope);
  size_t count = aq->vocabulary->count;
  Bits *right = both(temporary, covered, aq->positive, aq->words),
       *wrong = both(temporary, covered, aq->negative, aq->words),
       *wanted = bits_clone(temporary, allowed, words_for(count));
  double *ps = NEW(temporary, double, 2 * count), *ns = ps + count;
  double positives = weight_of_rows(aq, both(temporary, pot, aq->positive, aq->words)),
         negatives = weight_of_rows(aq, both(temporary, pot, aq->negative, aq->words));
  RESERVE(scope, extensions, 1);
  EACH_BIT(s, wanted, words_for(count))
    if (bits_has(family_bits(aq->rejected, s), seed) ||
        bits_meet(family_bits(aq->rejected, s), wrong, aq->words) == idle)
      bits_drop(wanted, s);
  PICK_KERNEL(aq_kernels)->weigh(aq, wanted, right, wrong, NEW(temporary, uint32_t, 2 * aq->words), ps, ns);
  EACH_BIT(s, wanted, words_for(count)) {
    double p = ps[s], n = ns[s];
    double gain = disorder(positives, negatives) - disorder(p, n) - disorder(positives - p, negatives - n);
    PUSH(scope, extensions, {s, positives + negatives > 0 ? llround(gain / (positives + negatives) * 1e11) : 0});
  }
  scope_close(temporary);
  qsort(extensions.at, extensions.count, sizeof(Extension), compare_extensions);
  return extensions;
}

uint32_t aq_seed(const Aq *aq, const Bits *pot) {
  for (size_t w = 0; w < aq->words; w++)
    if (pot[w] & aq->positive[w]) return (uint32_t)w * 64 + lowest(pot[w] & aq->positive[w]);
  return NONE;
}

Bits *aq_covered(Scope *scope, const Aq *aq, Word term, const Bits *rows) {
  Bits *covered = bits_clone(scope, rows, aq->words);
  for (size_t i = 0; i < term.length; i++) bits_remove(covered, family_bits(aq->rejected, term.at[i]), aq->words);
  return covered;
}
