/* The one encoding of a term. */
#include "translate/encoding.h"

#include <stdlib.h>

static bool canonical_ordered(const Vocabulary *vocabulary, Word part, Numbers *out) {
  uint32_t from = NONE, to = NONE;
  for (size_t i = 0; i < part.length; i++) {
    if (vocabulary->at[part.at[i]].comparison == AT_LEAST) from = part.at[i];
    else to = MIN(to, part.at[i]);
  }
  if (from != NONE) out->at[out->count++] = from;
  if (to != NONE) out->at[out->count++] = to;
  return from == NONE || to == NONE || vocabulary->at[from].value < vocabulary->at[to].value;
}

/* The = selector that admits the same values if there is one; else a != for each value that is left out. */
static bool canonical_nominal(Scope *scope, const Vocabulary *vocabulary, Word part, Numbers *out) {
  uint32_t f = vocabulary->at[part.at[0]].feature, values = vocabulary->examples->features.at[f].values, admitted = 0;
  if (part.length == 1 && vocabulary->at[part.at[0]].comparison == IS) return out->at[out->count++] = part.at[0], true;
  for (uint32_t s = vocabulary->first[f]; s < vocabulary->first[f + 1] && vocabulary->at[s].comparison == IS; s++) {
    uint32_t v = 0;
    while (v < values && selector_admits(&vocabulary->at[s], v) == term_admits(vocabulary, part, f, v)) v++;
    if (v == values) return out->at[out->count++] = s, true;
  }
  for (uint32_t v = 0; v < values; v++) {
    uint32_t s = term_admits(vocabulary, part, f, v) ? (admitted++, 0U)
                                                     : vocabulary_find(vocabulary, (Selector){f, v, IS_NOT, NULL}) + 1;
    if (s) PUSH(scope, *out, s - 1);
    else if (!term_admits(vocabulary, part, f, v)) return false;
  }
  return admitted >= 2;
}

bool term_canonical(Scope *scope, const Vocabulary *vocabulary, Numbers *selectors) {
  Numbers out = {0};
  bool exists = true;
  if (selectors->count) qsort(selectors->at, selectors->count, sizeof(uint32_t), compare_numbers);
  for (size_t from = 0, to = 0; exists && from < selectors->count; from = to) {
    uint32_t f = vocabulary->at[selectors->at[from]].feature;
    while (to < selectors->count && vocabulary->at[selectors->at[to]].feature == f) to++;
    Word part = {selectors->at + from, to - from};
    RESERVE(scope, out, out.count + 2);
    exists = vocabulary->examples->features.at[f].ordered ? canonical_ordered(vocabulary, part, &out)
                                                          : canonical_nominal(scope, vocabulary, part, &out);
  }
  scope_release(scope, selectors->at);
  *selectors = out;
  return exists;
}
