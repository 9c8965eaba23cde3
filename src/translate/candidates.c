/* The terms that a rule set can be made of. They are the solutions of a problem over conjunctions, which keeps of each
 * statement what must hold of every term. */
#include "translate/encoding.h"

enum { TERM_LIMIT = 4000000, COUNTING_WORK = 1 << 18, FEW_SELECTORS = 22 /* which cannot make so many terms */ };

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

static _Noreturn void refuse_terms(Scope *scope) {
  fail(scope, KII_WORK_LIMIT,
       "there are more than %d candidate terms; narrow them with a tighter `require term_length <= N`, `require "
       "term_support >= N`, `feature NAME cuts ...` or `forbid [* != *]`",
       TERM_LIMIT);
}

/* Counting is far quicker than collecting, and a count that is cut short is too low. Depth first suits few selectors,
 * and size by size suits many. */
static void refuse_early(Scope *scope, Product product) {
  product.unprinted = true;
  for (int by_size = 0; by_size < 2; by_size++) {
    Crew *alone = scope_copy(scope, &(Crew){.threads = 1}, sizeof(Crew));
    Search *search = search_for_counts(
        scope, (Job){.crew = alone, .machine = set_machine(scope, product, by_size), .patience = COUNTING_WORK});
    const Big *count = search_count(search);
    if (count->count > 1 || (count->count && count->at[0] > TERM_LIMIT)) refuse_terms(scope);
    if (search_work(search) <= COUNTING_WORK) return;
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
      if (terms->count > TERM_LIMIT) refuse_terms(scope);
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
  Product product = constraints_product(temporary, constraints, (Product){0}, NULL);
  if (encoding->symbols > FEW_SELECTORS && !space->examples->grouped) refuse_early(temporary, product);
  collect_terms(terms, encoding, set_machine(temporary, product, false), NULL, true);
  scope_close(temporary);
  return terms;
}
