/* Updating the boundary sets. */
#include "convex/convex.h"

static Family *terms_new(Scope *scope, const Vocabulary *vocabulary) {
  return family_new(scope, vocabulary->count, true);
}

/* Whether some term of the family is at least as general as this one, or at least as specific. */
static bool has_beyond(const Family *terms, const Bits *term, bool general) {
  for (size_t t = 0; t < terms->count; t++)
    if (general ? bits_within(family_bits(terms, t), term, terms->words)
                : bits_within(term, family_bits(terms, t), terms->words))
      return true;
  return false;
}

/* The most general of the terms, or the most specific. Only terms of different sizes need to be compared. */
static Family *extremes(Scope *scope, const Family *terms, bool general) {
  Scope *temporary = scope_child(scope);
  const Family *distinct = family_distinct(temporary, terms, NULL, true, NULL);
  Family *sizes = family_new(temporary, terms->symbols + 1, false), *kept = family_new(scope, terms->symbols, true);
  for (size_t t = 0; t < distinct->count; t++) {
    uint32_t size = bits_count(family_bits(distinct, t), distinct->words);
    family_add(sizes, (Word){&(uint32_t){general ? size : terms->symbols - size}, 1});
  }
  const Family *by_size = family_transpose(temporary, sizes, false);
  for (size_t size = 0; size < by_size->count; size++) {
    Word alike = family_list(by_size, size);
    size_t smaller = kept->count;
    for (size_t i = 0; i < alike.length; i++) {
      Family before = *kept;
      before.count = smaller;
      if (i % 64 == 0) scope_poll(scope);
      if (!has_beyond(&before, family_bits(distinct, alike.at[i]), general))
        family_add_row(kept, distinct, alike.at[i]);
    }
  }
  scope_close(temporary);
  return kept;
}

/* The most specific parts, for one feature, that have only `allowed` selectors: one selector, or two that do not clash.
 */
static Family *narrowest_parts(Scope *scope, const Vocabulary *vocabulary, uint32_t feature, const Bits *allowed) {
  Family *parts = family_blank(scope, vocabulary->count, 1);
  for (uint32_t s = vocabulary->first[feature]; s < vocabulary->first[feature + 1]; s++) {
    if (!bits_has(allowed, s)) continue;
    uint32_t term[] = {s, s + 1};
    const Selector *at = vocabulary->at;
    while (term[1] < vocabulary->first[feature + 1] &&
           !(at[s].comparison == AT_LEAST && at[term[1]].comparison == BELOW && at[term[1]].value > at[s].value &&
             bits_has(allowed, term[1])))
      term[1]++;
    family_add(parts, (Word){0});
    mark_implied(vocabulary, (Word){term, 1 + (term[1] < vocabulary->first[feature + 1])},
                 parts->bits.at + (parts->count - 1) * parts->words);
  }
  return extremes(scope, parts, false);
}

/* Adds the most specific terms within `allowed`. In a tree there is one; in a lattice, their number multiplies. */
static void add_generalisations(Family *to, const Vocabulary *vocabulary, const Bits *allowed) {
  Scope *scope = scope_child(to->scope);
  Family *terms = family_blank(scope, vocabulary->count, 1);
  for (uint32_t f = 0; f < vocabulary->examples->features.count; f++) {
    const Family *parts = narrowest_parts(scope, vocabulary, f, allowed);
    Family *longer = terms_new(scope, vocabulary);
    for (size_t t = 0; t < terms->count; t++)
      for (size_t p = 0; p < parts->count; p++) {
        family_add_row(longer, terms, t);
        family_mark(parts, p, longer->bits.at + (longer->count - 1) * longer->words);
      }
    terms = longer;
    scope_poll(scope);
  }
  for (size_t t = 0; t < terms->count; t++) family_add_row(to, terms, t);
  scope_close(scope);
}

/* Adds the least specialisations of `term` that have one of the `wanted` selectors. Those that no member of S allows
 * are not terms of the version space, and may be no terms at all. */
static void add_specialisations(Family *to, const Vocabulary *vocabulary, const Bits *term, const Bits *wanted,
                                const Family *specific) {
  if (bits_meet(term, wanted, to->words)) {
    family_add_bits(to, term);
    return;
  }
  Scope *scope = scope_child(to->scope);
  Bits *longer = bits_new(scope, to->words), *own = bits_new(scope, to->words);
  EACH_BIT(s, wanted, to->words) {
    const Selector *at = &vocabulary->at[s];
    mark_wider(vocabulary, s, memset(own, 0, to->words * sizeof *own));
    bool replaces = true; /* a nominal feature has one selector, so the new one must imply the old */
    for (uint32_t t = vocabulary->first[at->feature]; at->comparison == IS && t < vocabulary->first[at->feature + 1];
         t++)
      replaces &= !bits_has(term, t) || bits_has(own, t);
    bits_copy(longer, term, to->words);
    bits_or(longer, own, to->words);
    if (replaces && has_beyond(specific, longer, false)) family_add_bits(to, longer);
  }
  scope_close(scope);
}

/* Each boundary keeps only the members that the other still supports. */
static void settle(Scope *scope, VersionSpace *space, const Family *specific, const Family *general) {
  Scope *temporary = scope_child(scope);
  Family *kept[] = {family_new(temporary, general->symbols, true), family_new(temporary, general->symbols, true)};
  for (size_t t = 0; t < specific->count; t++)
    if (scope_poll(scope), has_beyond(general, family_bits(specific, t), true)) family_add_row(kept[0], specific, t);
  for (size_t t = 0; t < general->count; t++)
    if (scope_poll(scope), has_beyond(specific, family_bits(general, t), false)) family_add_row(kept[1], general, t);
  *space = (VersionSpace){extremes(scope, kept[0], false), extremes(scope, kept[1], true)};
  scope_close(temporary);
}

VersionSpace version_space_within(Scope *scope, const Vocabulary *vocabulary, const Bits *allowed) {
  VersionSpace space = {terms_new(scope, vocabulary), family_blank(scope, vocabulary->count, 1)};
  add_generalisations(space.specific, vocabulary, allowed);
  return space;
}

void eliminate_by_positive(Scope *scope, const Vocabulary *vocabulary, VersionSpace *space, const Bits *rejecting) {
  Family *specific = terms_new(scope, vocabulary);
  Bits *allowed = bits_new(scope, specific->words);
  for (size_t t = 0; t < space->specific->count; t++) {
    bits_copy(allowed, family_bits(space->specific, t), specific->words);
    bits_remove(allowed, rejecting, specific->words);
    if (bits_meet(family_bits(space->specific, t), rejecting, specific->words))
      add_generalisations(specific, vocabulary, allowed);
    else family_add_bits(specific, allowed);
  }
  settle(scope, space, specific, space->general);
}

void eliminate_by_negative(Scope *scope, const Vocabulary *vocabulary, VersionSpace *space, const Bits *rejecting) {
  Family *general = terms_new(scope, vocabulary);
  for (size_t t = 0; t < space->general->count; t++)
    add_specialisations(general, vocabulary, family_bits(space->general, t), rejecting, space->specific);
  settle(scope, space, space->specific, general);
}

void version_space_merge(Scope *scope, const Vocabulary *vocabulary, VersionSpace *space, VersionSpace other) {
  Family *specific = terms_new(scope, vocabulary), *general = terms_new(scope, vocabulary);
  Scope *temporary = scope_child(scope);
  size_t words = specific->words;
  for (size_t a = 0; a < space->specific->count; a++)
    for (size_t b = 0; b < other.specific->count; b++, scope_close(temporary)) {
      Bits *common = bits_clone(temporary, family_bits(space->specific, a), words);
      bits_and(common, family_bits(other.specific, b), words);
      add_generalisations(specific, vocabulary, common);
    }
  for (size_t b = 0; b < other.general->count; b++, scope_close(temporary)) {
    VersionSpace under = {specific, space->general};
    EACH_BIT(s, family_bits(other.general, b), words) {
      Bits *narrower = bits_new(temporary, words);
      mark_narrower(vocabulary, s, narrower);
      eliminate_by_negative(temporary, vocabulary, &under, narrower);
    }
    for (size_t t = 0; t < under.general->count; t++) family_add_row(general, under.general, t);
  }
  settle(scope, space, specific, general);
}
