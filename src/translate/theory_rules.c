/* What a theory says of a rule set. */
#include "translate/theory.h"

static void *implying_terms(Fold *fold, uint32_t selector) {
  const Encoding *encoding = fold->encoding;
  const Selector *wanted = &encoding->space->vocabulary->at[selector];
  const Feature *feature = &encoding->space->examples->features.at[wanted->feature];
  Bits *terms = bits_unit(fold, false), *narrower = narrower_than(fold->scope, encoding->space->vocabulary, selector),
       *excluding = bits_unit(fold, false);
  for (uint32_t s = encoding->vocabulary->first[wanted->feature]; s < encoding->vocabulary->first[wanted->feature + 1];
       s++) {
    if (bits_has(narrower, encoding->whole_of[s])) family_mark(encoding->having, s, terms);
    else if (encoding->vocabulary->at[s].comparison == IS_NOT && wanted->group)
      family_mark(encoding->having, s, excluding);
  }
  EACH_BIT(t, excluding, words_for(fold->size)) {
    uint32_t v = 0;
    while (v < feature->values &&
           (selector_admits(wanted, v) ||
            !term_admits(encoding->vocabulary, family_list(encoding->terms, t), wanted->feature, v)))
      v++;
    if (v == feature->values) bits_add(terms, t);
  }
  return terms;
}

static bool covers_positive(const Encoding *conditions, uint32_t term) {
  const Examples *examples = conditions->space->examples;
  Word selectors = family_list(conditions->terms, term);
  EACH_BIT(r, examples->positive, words_for(examples->rows)) {
    size_t i = 0;
    for (const Selector *at = NULL;
         i < selectors.length && (at = &conditions->vocabulary->at[selectors.at[i]],
                                 selector_admits(at, value_at(&examples->features.at[at->feature], r)));)
      i++;
    if (i == selectors.length) return true;
  }
  return false;
}

static void constrain_by_conditions(Constraints *constraints, const Statement *statement, TheoryMode mode) {
  Encoding *encoding = constraints->encoding;
  const Space *space = encoding->space;
  Scope *scope = scope_child(constraints->scope);
  const Encoding *conditions =
      encode_terms(scope, encoding->crew, space, theory_conditions(scope, encoding->crew, space, statement));
  Bits *allowed = bits_new(scope, words_for(encoding->symbols)),
       *wider = bits_new(scope, words_for(conditions->symbols));
  Bits *implied = bits_new(scope, words_for(space->vocabulary->count)),
       *unimplied = bits_new(scope, words_for(encoding->vocabulary->count));
  for (uint32_t c = 0; c < conditions->symbols; c++) {
    Word term = whole_term(scope, conditions, family_list(conditions->terms, c));
    scope_poll(scope);
    if (mode == OVERSPECIAL) {
      if (!covers_positive(conditions, c)) continue;
      mark_implied(space->vocabulary, term, memset(implied, 0, words_for(space->vocabulary->count) * sizeof(Bits)));
      bits_clear(unimplied, words_for(encoding->vocabulary->count));
      for (uint32_t s = 0; s < encoding->vocabulary->count; s++)
        if (!bits_has(implied, encoding->whole_of[s])) bits_add(unimplied, s);
      terms_without(encoding, unimplied, allowed);
      family_add_bits(constraints->hit, allowed);
      continue;
    }
    if (mode == CORRECT)
      conditions->wider.mark(conditions, c, memset(wider, 0, words_for(conditions->symbols) * sizeof(Bits)));
    if (mode == CORRECT && bits_count(wider, words_for(conditions->symbols)) > 1) continue;
    uint32_t symbol = encoding_find_term(encoding, term);
    if (symbol != NONE) bits_add(allowed, symbol);
    if (mode == CORRECT) family_add(constraints->hit, (Word){&symbol, symbol != NONE});
  }
  if (mode != OVERSPECIAL) bits_and(constraints->open, allowed, words_for(encoding->symbols));
  if (mode == CHOICES) family_add_bits(constraints->hit, allowed);
  scope_close(scope);
}

void theory_constrain_rules(Constraints *constraints, const Statement *statement, TheoryMode mode) {
  Encoding *encoding = constraints->encoding;
  Fold fold = {.scope = constraints->scope,
               .encoding = encoding,
               .selector = implying_terms,
               .unit = bits_unit,
               .combine = bits_combine,
               .size = encoding->symbols};
  if (mode == OVERGENERAL) bits_and(constraints->open, fold_theory(fold, statement), words_for(encoding->symbols));
  else constrain_by_conditions(constraints, statement, mode);
  constraints->literal |= mode <= CHOICES;
}
