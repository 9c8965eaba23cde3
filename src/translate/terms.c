/* The encoding of rule sets (VL1, thesis 5.1.1): a symbol is a term, and terms clash if one includes the other. */
#include "translate/encoding.h"

#include <stdlib.h>

void terms_without(const Encoding *encoding, const Bits *selectors, Bits *terms) {
  size_t words = words_for(encoding->symbols);
  bits_add_range(terms, 0, encoding->symbols);
  EACH_BIT(s, selectors, words_for(encoding->vocabulary->count))
    bits_remove(terms, family_bits(encoding->having, s), words);
}

static void mark_narrower_terms(const void *data, uint32_t symbol, Bits *out) {
  const Encoding *encoding = data;
  Word term = family_list(encoding->terms, symbol);
  if (!term.length) bits_add_range(out, 0, encoding->symbols);
  for (size_t w = 0; term.length && w < encoding->implying->words; w++) {
    Bits all = ~(Bits)0;
    for (size_t i = 0; i < term.length; i++) all &= family_bits(encoding->implying, term.at[i])[w];
    out[w] |= all;
  }
}

/* Terms are sorted, so those with the same first selector stand together, and only a few such runs can qualify. */
static void mark_wider_terms(const void *data, uint32_t symbol, Bits *out) {
  const Encoding *encoding = data;
  const Bits *implied = family_bits(encoding->implied, symbol);
  if (!family_list(encoding->terms, 0).length) bits_add(out, 0);
  EACH_BIT(first, implied, encoding->implied->words)
    for (uint32_t t = encoding->first_term[first]; t < encoding->first_term[first + 1]; t++) {
      Word term = family_list(encoding->terms, t);
      size_t i = 1;
      while (i < term.length && bits_has(implied, term.at[i])) i++;
      if (i == term.length) bits_add(out, t);
    }
}

static void mark_comparable_terms(const void *data, uint32_t symbol, Bits *out) {
  mark_narrower_terms(data, symbol, out);
  mark_wider_terms(data, symbol, out);
}

Encoding *encode_terms(Scope *scope, Crew *crew, const Space *space, const Family *given) {
  Scope *temporary = scope_child(scope);
  Bits *used = bits_new(temporary, given->words);
  const Family *sorted = family_sorted(temporary, given);
  for (size_t t = 0; t < sorted->count; t++) family_mark(sorted, t, used);
  Encoding *encoding = encode_selectors(scope, crew, space, used);
  uint32_t selectors = encoding->symbols, *scratch = NEW(temporary, uint32_t, selectors);
  Family *terms = family_new(scope, selectors, false);
  encoding->first_term = NEW(scope, uint32_t, (size_t)selectors + 1);
  for (size_t t = 0; t < sorted->count; t++) {
    Word term = family_list(sorted, t);
    for (size_t i = 0; i < term.length; i++) scratch[i] = encoding->part_of[term.at[i]];
    family_add(terms, (Word){scratch, term.length});
    encoding->first_term[term.length ? scratch[0] + 1 : 0]++;
  }
  for (uint32_t s = 0; s < selectors; s++) encoding->first_term[s + 1] += encoding->first_term[s];
  Family *implied = family_blank(scope, selectors, terms->count);
  for (size_t t = 0; t < terms->count; t++)
    mark_implied(encoding->vocabulary, family_list(terms, t), implied->bits.at + t * implied->words);
  encoding->kind = RULES;
  encoding->symbols = (uint32_t)terms->count;
  encoding->terms = terms;
  encoding->implied = implied;
  encoding->having = family_transpose(scope, terms, true);
  encoding->implying = family_transpose(scope, implied, true);
  encoding->clash = (Related){mark_comparable_terms, encoding};
  encoding->wider = (Related){mark_wider_terms, encoding};
  encoding->narrower = (Related){mark_narrower_terms, encoding};
  scope_close(temporary);
  return encoding;
}

uint32_t encoding_find_term(const Encoding *encoding, Word term) {
  for (uint32_t low = 0, high = encoding->symbols; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    Word other = family_list(encoding->terms, middle);
    size_t i = 0;
    while (i < term.length && i < other.length && encoding->whole_of[other.at[i]] == term.at[i]) i++;
    if (i == term.length && i == other.length) return middle;
    if (i == other.length || (i < term.length && encoding->whole_of[other.at[i]] < term.at[i])) low = middle + 1;
    else high = middle;
  }
  return NONE;
}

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
