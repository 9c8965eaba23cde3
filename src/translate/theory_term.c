/* What a theory says of one term. */
#include "automaton/sorted.h"
#include "translate/theory.h"

/* Folding into automata: the terms that are a condition, and the terms that a condition includes. */

static void *exactly(Fold *fold, uint32_t selector) {
  uint32_t symbol = fold->encoding->part_of[selector];
  return symbol == NONE ? NULL : dfa_symbol(fold->encoding->dfa, fold->encoding->for_theories.rank_of[symbol]);
}

static void *exact_unit(Fold *fold, bool both) { return both ? fold->encoding->dfa->empty_word : NULL; }
static void *exact_combine(Fold *fold, bool both, void *a, void *b) {
  return (both ? dfa_merge : dfa_unite)(fold->encoding->dfa, a, b);
}

static void *implying(Fold *fold, uint32_t selector) {
  const Encoding *encoding = fold->encoding;
  Ranges ranks = {0};
  const Bits *narrower = narrower_than(fold->scope, encoding->space->vocabulary, selector);
  EACH_BIT(s, narrower, words_for(encoding->space->vocabulary->count))
    if (encoding->part_of[s] != NONE)
      PUSH(
          fold->scope, ranks,
          {encoding->for_theories.rank_of[encoding->part_of[s]], encoding->for_theories.rank_of[encoding->part_of[s]]});
  ranges_normalise(&ranks);
  return dfa_containing(encoding->dfa, ranks.at, ranks.count);
}

static void *implying_unit(Fold *fold, bool both) { return both ? fold->encoding->dfa->all : NULL; }
static void *implying_combine(Fold *fold, bool both, void *a, void *b) {
  return (both ? dfa_intersect : dfa_unite)(fold->encoding->dfa, a, b);
}

static State *conditions_automaton(Encoding *encoding, const Statement *statement) {
  Scope *scope = encoding->scope;
  Dfa *dfa = encoding_dfa(encoding);
  State *raw = fold_theory(
      (Fold){.scope = scope, .encoding = encoding, .selector = exactly, .unit = exact_unit, .combine = exact_combine},
      statement);
  const Vocabulary *vocabulary = encoding->space->vocabulary;
  const Bits *used = theory_selectors(scope, encoding->space, statement);
  Family *implies = family_new(scope, encoding->symbols, false);
  for (uint32_t rank = 0; rank < encoding->symbols; rank++) {
    Numbers later = {0};
    uint32_t selector = encoding->whole_of[encoding->for_theories.symbol_at[rank]];
    if (bits_has(used, selector)) {
      Bits *wider = bits_new(scope, words_for(vocabulary->count));
      mark_wider(vocabulary, selector, wider);
      EACH_BIT(s, wider, words_for(vocabulary->count))
        if (s != selector && bits_has(used, s) && encoding->part_of[s] != NONE)
          PUSH(scope, later, encoding->for_theories.rank_of[encoding->part_of[s]]);
    }
    family_add(implies, (Word){later.at, later.count});
  }
  return dfa_absorbing(dfa, raw, implies);
}

const Family *theory_conditions(Scope *scope, Crew *crew, const Space *space, const Statement *theory) {
  Family *terms = family_new(scope, space->vocabulary->count, false);
  Scope *temporary = scope_child(scope);
  Encoding *encoding = encode_selectors(temporary, crew, space, bits_full(temporary, space->vocabulary->count));
  State *conditions = conditions_automaton(encoding, theory);
  collect_terms(terms, encoding, word_machine(temporary, encoding->dfa, conditions, true),
                encoding->for_theories.symbol_at, false);
  scope_close(temporary);
  return terms;
}

/* Folding into bit sets: the rows that a condition explains. */

static void *admitted_rows(Fold *fold, uint32_t selector) {
  const Vocabulary *vocabulary = fold->encoding->space->vocabulary;
  const Selector *at = &vocabulary->at[selector];
  Bits *rows = bits_unit(fold, false);
  if (fold->barred && bits_has(fold->barred, selector)) return rows;
  EACH_BIT(r, vocabulary->examples->positive, words_for(fold->size))
    if (selector_admits(at, value_at(&vocabulary->examples->features.at[at->feature], r))) bits_add(rows, r);
  return rows;
}

static bool explains_positive(Scope *parent, Encoding *encoding, const Statement *statement, const Bits *barred) {
  Scope *scope = scope_child(parent);
  const Examples *examples = encoding->space->examples;
  Fold fold = {.scope = scope,
               .encoding = encoding,
               .selector = admitted_rows,
               .unit = bits_unit,
               .combine = bits_combine,
               .size = examples->rows,
               .barred = barred};
  bool found = bits_meet(fold_theory(fold, statement), examples->positive, words_for(examples->rows));
  scope_close(scope);
  return found;
}

/* A term includes the conditions that explain a positive row if none of them does without implying each selector. */
static void close_unimplied(Constraints *constraints, const Statement *statement) {
  Encoding *encoding = constraints->encoding;
  const Vocabulary *vocabulary = encoding->space->vocabulary;
  const Bits *used = theory_selectors(constraints->scope, encoding->space, statement);
  if (!explains_positive(constraints->scope, encoding, statement, NULL)) return;
  EACH_BIT(s, constraints->open, words_for(encoding->symbols)) {
    Scope *scope = scope_child(constraints->scope);
    const Bits *narrower = narrower_than(scope, vocabulary, encoding->whole_of[s]);
    if (!bits_meet(narrower, used, words_for(vocabulary->count)) ||
        explains_positive(scope, encoding, statement, narrower))
      bits_drop(constraints->open, s);
    scope_close(scope);
  }
}

/* One term is the whole theory only if it is a condition, and every other condition implies all its selectors. */
static void close_unshared(Constraints *constraints, const Statement *statement) {
  const Encoding *part = constraints->encoding;
  Scope *scope = scope_child(constraints->scope);
  Encoding *encoding =
      encode_selectors(scope, part->crew, part->space, bits_full(scope, part->space->vocabulary->count));
  size_t words = words_for(encoding->symbols);
  Constraints *own = constraints_new(scope, encoding);
  constrain_sequence(own, conditions_automaton(encoding, statement), &encoding->for_theories);
  Product all = constraints_product(scope, own, (Product){0}, NULL);
  Bits *shared = bits_new(scope, words);
  Word first = {0};
  if (product_any(scope, encoding->crew, all, &first)) mark_implied(encoding->vocabulary, first, shared);
  EACH_BIT(s, shared, words) {
    Product without = all;
    Bits *open = bits_clone(scope, all.open, words);
    bits_remove(open, narrower_than(scope, encoding->vocabulary, s), words);
    without.open = open;
    if (product_any(scope, encoding->crew, without, NULL)) bits_drop(shared, s);
  }
  for (uint32_t s = 0; s < part->symbols; s++)
    if (!bits_has(shared, part->whole_of[s])) bits_drop(constraints->open, s);
  scope_close(scope);
}

void theory_constrain_term(Constraints *constraints, const Statement *statement, TheoryMode mode) {
  Encoding *encoding = constraints->encoding;
  /* The automaton would miss a term whose != selectors imply a group only together. */
  if (constraints->of_one_term && (mode != OVERGENERAL || encoding->space->examples->grouped)) return;
  if (mode == OVERSPECIAL) {
    close_unimplied(constraints, statement);
  } else if (mode == OVERGENERAL) {
    encoding_dfa(encoding);
    constrain_sequence(constraints,
                       fold_theory((Fold){.scope = encoding->scope,
                                          .encoding = encoding,
                                          .selector = implying,
                                          .unit = implying_unit,
                                          .combine = implying_combine},
                                   statement),
                       &encoding->for_theories);
  } else {
    constrain_sequence(constraints, conditions_automaton(encoding, statement), &encoding->for_theories);
    if (mode == CORRECT) close_unshared(constraints, statement);
  }
}
