/* The terms that a rule set can be made of. They are the solutions of a problem over conjunctions, which keeps of each
 * statement what must hold of every term. */
#include "translate/encoding.h"

enum { TERM_LIMIT = 4000000 };

/* A term's != selectors on one feature leave at least two values. */
static void limit_exclusions(Constraints *constraints) {
  const Vocabulary *vocabulary = constraints->encoding->vocabulary;
  for (uint32_t f = 0; f < vocabulary->examples->features.count; f++) {
    uint32_t from = vocabulary->first[f + 1], values = vocabulary->examples->features.at[f].values;
    while (from > vocabulary->first[f] && vocabulary->at[from - 1].comparison == IS_NOT) from--;
    if (from == vocabulary->first[f + 1]) continue;
    Sum *sum = sum_new(constraints->scope, vocabulary->count, true);
    for (uint32_t s = from; s < vocabulary->first[f + 1]; s++) sum->weights[s] = 1;
    constrain_sum(constraints, sum, values - 2);
  }
}

void collect_terms(Family *terms, const Encoding *encoding, Machine *machine, const uint32_t *symbol_at, bool strict) {
  Scope *scope = scope_child(terms->scope);
  Listing *listing =
      listing_new(scope, (Job){.crew = encoding->crew, .machine = machine}, symbols_writer, false, UINT64_MAX);
  Numbers term = {0};
  for (Batch batch; listing_next(listing, &batch);)
    while (batch.bytes.size) {
      Word word = take_symbols(&batch.bytes);
      term.count = 0;
      for (size_t i = 0; i < word.length; i++)
        PUSH(scope, term, encoding->whole_of[symbol_at ? symbol_at[word.at[i]] : word.at[i]]);
      /* Selectors that together equal a group are no second encoding of it. */
      bool kept =
          (strict && !encoding->space->examples->grouped) || term_canonical(scope, encoding->space->vocabulary, &term);
      kept &= !strict || term.count == word.length;
      for (size_t i = 0; kept && strict && i < word.length; i++) kept = term.at[i] == encoding->whole_of[word.at[i]];
      if (kept) family_add(terms, (Word){term.at, term.count});
      if (terms->count > TERM_LIMIT)
        fail(scope, KII_WORK_LIMIT,
             "there are more than %d candidate terms; narrow them with `require term_length <= N`, `require "
             "term_support >= N`, `feature NAME cuts ...` or `forbid [* != *]`",
             TERM_LIMIT);
    }
  scope_close(scope);
}

const Family *candidate_terms(Scope *scope, Crew *crew, const Space *space, const Knowledge *knowledge) {
  EACH_STATEMENT(statement, knowledge)
    if (states(statement, THEORY) && NODE_VALUE(statement->body, TheoryMode) <= CHOICES)
      return theory_conditions(scope, crew, space, statement);
  Family *terms = family_new(scope, space->vocabulary->count, false);
  Scope *temporary = scope_child(scope);
  Encoding *encoding = encode_selectors(temporary, crew, space, possible_selectors(temporary, space, knowledge));
  Constraints *constraints = constraints_new(temporary, encoding);
  constraints->of_one_term = true;
  limit_exclusions(constraints);
  if (!(crew->off & RULE_TERM_LIMITS)) constrain(constraints, knowledge);
  collect_terms(terms, encoding,
                set_machine(temporary, constraints_product(temporary, constraints, (Product){0}, NULL), false), NULL,
                true);
  scope_close(temporary);
  return terms;
}
