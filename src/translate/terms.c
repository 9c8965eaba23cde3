/* The encoding of rule sets (VL1, thesis 5.1.1): a symbol is a term, and terms clash if one includes the other. */
#include "translate/encoding.h"

void terms_without(const Encoding *encoding, const Bits *selectors, Bits *terms) {
  size_t words = words_for(encoding->symbols);
  size_t selector_words = words_for(encoding->vocabulary->count);
  bits_add_range(terms, 0, encoding->symbols);
  if (selector_words < 8 || bits_count(selectors, selector_words) * words < 8 * encoding->terms->members.count) {
    EACH_BIT(s, selectors, selector_words) bits_remove(terms, family_bits(encoding->having, s), words);
    return;
  }
  for (uint32_t t = 0; t < encoding->symbols; t++) {
    Word term = family_list(encoding->terms, t);
    for (size_t i = 0; i < term.length; i++) terms[t / 64] &= ~((Bits)bits_has(selectors, term.at[i]) << t % 64);
  }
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
  for (size_t t = 0; t < terms->count; t++) {
    scope_poll_turn(scope, t);
    mark_implied(encoding->vocabulary, family_list(terms, t), implied->bits.at + t * implied->words);
  }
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
