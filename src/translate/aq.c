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

/* The weight of the rows that are in both sets and not in `without`, which may be NULL. */
static double weigh(const Aq *aq, const Bits *a, const Bits *b, const Bits *without) {
  double weight = 0;
  for (size_t w = 0; w < aq->words; w++) {
    Bits rows = a[w] & b[w] & ~(without ? without[w] : 0);
    if (!aq->weights) weight += ones(rows);
    for (; aq->weights && rows; rows &= rows - 1) weight += (double)aq->weights[w * 64 + lowest(rows)];
  }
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

Extensions aq_extensions(Scope *scope, const Aq *aq, const Bits *allowed, const Bits *pot, const Bits *covered,
                         uint32_t seed, bool idle) {
  Extensions extensions = {0};
  double positives = weigh(aq, pot, aq->positive, NULL), negatives = weigh(aq, pot, aq->negative, NULL);
  Bits *wrong = bits_clone(scope, covered, aq->words);
  bits_and(wrong, aq->negative, aq->words);
  RESERVE(scope, extensions, 1);
  EACH_BIT(s, allowed, words_for(aq->vocabulary->count)) {
    const Bits *rejected = family_bits(aq->rejected, s);
    if (bits_has(rejected, seed) || bits_meet(rejected, wrong, aq->words) == idle) continue;
    double p = weigh(aq, covered, aq->positive, rejected), n = weigh(aq, wrong, wrong, rejected);
    double gain = disorder(positives, negatives) - disorder(p, n) - disorder(positives - p, negatives - n);
    PUSH(scope, extensions, {s, positives + negatives > 0 ? llround(gain / (positives + negatives) * 1e11) : 0});
  }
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
