/* Weighing all one-selector extensions of a term. Only the words that still hold rows are read. */
#include "translate/aq.h"

INLINE double admitted(const Aq *aq, const Bits *rows, const Bits *rejected, const uint32_t *words, size_t count) {
  int64_t weight = 0;
  for (size_t i = 0; !aq->weights && i < count; i++) weight += ones(rows[words[i]] & ~rejected[words[i]]);
  for (size_t i = 0; aq->weights && i < count; i++)
    for (Bits left = rows[words[i]] & ~rejected[words[i]]; left; left &= left - 1)
      weight += aq->weights[words[i] * 64 + lowest(left)];
  return (double)weight;
}

static void weigh(const Aq *aq, const Bits *wanted, const Bits *positive, const Bits *negative, uint32_t *scratch,
                  double *p, double *n) {
  uint32_t *words[] = {scratch, scratch + aq->words};
  size_t counts[2] = {0};
  for (uint32_t w = 0; w < aq->words; w++) {
    if (positive[w]) words[0][counts[0]++] = w;
    if (negative[w]) words[1][counts[1]++] = w;
  }
  for (uint32_t s = 0; s < aq->vocabulary->count; s++) {
    if (wanted && !bits_has(wanted, s)) continue;
    p[s] = admitted(aq, positive, family_bits(aq->rejected, s), words[0], counts[0]);
    n[s] = p[s] > 0 || wanted ? admitted(aq, negative, family_bits(aq->rejected, s), words[1], counts[1]) : 0;
  }
}

const AqKernels KERNEL(aq_kernels) = {weigh};
