/* Translators for examples (thesis 5.2.1, 6.2.3.1 and 6.2.3.2). Equal rows are fused, whatever their number. */
#include "translate/encoding.h"

enum { CELL_LIMIT = 65536, SHORT_ROW = 1024 };

/* A negative row with tolerance is wrong only if the terms together cover all instances around it. Those fall into
 * cells, between thresholds, in which every instance is covered by the same terms. */
static const Family *cells_around(Scope *scope, const Encoding *encoding, size_t row) {
  const Vocabulary *vocabulary = encoding->vocabulary;
  const Examples *examples = vocabulary->examples;
  Scope *temporary = scope_child(scope);
  Family *cells = family_blank(temporary, vocabulary->count, 1);
  for (uint32_t f = 0; f < examples->features.count; f++) {
    Span span = cell_span(&examples->features.at[f], value_at(&examples->features.at[f], row), IN_FAVOUR);
    Family *split = span.low == span.high ? cells : family_new(temporary, vocabulary->count, true);
    for (size_t c = 0, count = cells->count; c < count; c++)
      for (int64_t value = span.low; value <= span.high; value++) {
        if (split != cells) family_add_row(split, cells, c);
        mark_rejecting(vocabulary, f, (Span){value, value},
                       split->bits.at + (split == cells ? c : split->count - 1) * split->words);
      }
    if (split != cells) cells = family_distinct(temporary, split, NULL, true, NULL);
    if (cells->count > CELL_LIMIT)
      fail_at(scope, example_position(examples, row),
              "the tolerances around this row span more than %d combinations of thresholds; lower them, or fix fewer "
              "thresholds with `cuts`",
              CELL_LIMIT);
  }
  Family *covering = family_blank(temporary, encoding->symbols, cells->count);
  for (size_t c = 0; c < cells->count; c++)
    terms_without(encoding, family_bits(cells, c), covering->bits.at + c * covering->words);
  const Family *distinct = family_distinct(scope, covering, NULL, true, NULL);
  scope_close(temporary);
  return distinct;
}

void sum_add_covered(Sum *sum, Encoding *encoding, const int64_t *coefficients, bool lenient) {
  const Examples *examples = encoding->space->examples;
  const Coverage *coverage = encoding_coverage(encoding, lenient);
  Scope *scope = scope_child(sum->scope);
  int64_t *merged = NEW(scope, int64_t, coverage->rows->count);
  for (size_t r = 0; r < examples->rows; r++) {
    bool spread =
        coefficients[r] && encoding->kind == RULES && lenient && examples->tolerant && !bits_has(examples->positive, r);
    const Family *cells = spread ? cells_around(sum->scope, encoding, r) : NULL;
    if (!cells) merged[coverage->row_of[r]] += coefficients[r];
    else if (cells->count == 1) sum_add_row(sum, cells, 0, coefficients[r]);
    else PUSH(sum->scope, sum->blocks, {cells, coefficients[r]});
  }
  /* A conjunction covers a row unless one of its selectors hits it. */
  for (size_t r = 0; r < coverage->rows->count; r++) {
    if (encoding->kind == CONJUNCTIONS) sum->constant += merged[r];
    sum_add_row(sum, coverage->rows, r, encoding->kind == CONJUNCTIONS ? -merged[r] : merged[r]);
  }
  scope_close(scope);
}

static void drop_rejecting_positives(Scope *scope, const Vocabulary *vocabulary, const Statement *statement,
                                     Bits *possible) {
  const Examples *examples = vocabulary->examples;
  size_t words = words_for(examples->rows);
  Bits *rejecting = bits_new(scope, words_for(vocabulary->count)), *rows = bits_clone(scope, examples->positive, words);
  if (statement->rows) bits_and(rows, statement->rows, words);
  for (uint32_t f = 0; f < examples->features.count; f++) {
    const Feature *feature = &examples->features.at[f];
    bool *seen = NEW(scope, bool, feature->codes);
    Span all = {-1, INT32_MAX};
    EACH_BIT(r, rows, words) seen[cell_at(&feature->cells, r)] = true;
    for (uint32_t code = 0; code < feature->codes; code++) {
      if (!seen[code]) continue;
      Span span = cell_span(feature, feature->value_of[code], IN_FAVOUR);
      if (feature->ordered && span.high != NONE) all = (Span){MAX(all.low, span.low), MIN(all.high, span.high)};
      else mark_rejecting(vocabulary, f, span, rejecting);
    }
    if (feature->ordered) mark_rejecting(vocabulary, f, all, rejecting);
  }
  bits_remove(possible, rejecting, words_for(vocabulary->count));
}

/* A term covers all positive rows by its choice of selectors alone, and each negative row is a row to hit. */
static void constrain_term(Constraints *constraints, const Statement *statement) {
  const Vocabulary *vocabulary = constraints->encoding->vocabulary;
  const Examples *examples = vocabulary->examples;
  Scope *scope = scope_child(constraints->scope);
  size_t words = words_for(examples->rows);
  Bits *negative = bits_clone(scope, examples->used, words);
  bits_remove(negative, examples->positive, words);
  if (statement->rows) bits_and(negative, statement->rows, words);
  if (!constraints->of_one_term) drop_rejecting_positives(scope, vocabulary, statement, constraints->open);
  if (vocabulary->count > SHORT_ROW || constraints->encoding->crew->off & RULE_SHORT_ROWS) {
    family_add_least(constraints->hit, rejecting_ranges(scope, vocabulary, true, negative));
  } else {
    const Family *rejecting = rejecting_selectors(scope, vocabulary, true);
    EACH_BIT(r, negative, words) family_add_row(constraints->hit, rejecting, r);
  }
  scope_close(scope);
}

/* Every row counts, whatever its weight. */
void translate_consistent(Constraints *constraints, const Statement *statement) {
  Encoding *encoding = constraints->encoding;
  const Examples *examples = encoding->space->examples;
  if (encoding->kind == CONJUNCTIONS) {
    constrain_term(constraints, statement);
    return;
  }
  Scope *scope = scope_child(constraints->scope);
  int64_t *coefficients = NEW(scope, int64_t, examples->rows);
  Sum *errors = sum_new(scope, encoding->symbols, true);
  EACH_BIT(r, examples->used, words_for(examples->rows)) {
    bool positive = bits_has(examples->positive, r);
    if (statement->rows && !bits_has(statement->rows, r)) continue;
    coefficients[r] = positive ? -1 : 1;
    errors->constant += positive;
  }
  sum_add_covered(errors, encoding, coefficients, true);
  constrain_sum(constraints, errors, 0);
  if (!errors->blocks.count) scope_close(scope);
}

Bits *possible_selectors(Scope *scope, const Space *space, const Knowledge *knowledge) {
  const Vocabulary *vocabulary = space->vocabulary;
  Bits *possible = bits_full(scope, vocabulary->count);
  EACH_STATEMENT(statement, knowledge) {
    if (states(statement, CONSISTENT) && space->kind == CONJUNCTIONS)
      drop_rejecting_positives(scope, vocabulary, statement, possible);
    if (space->kind != RULES || !states(statement, HAS) || NODE_VALUE(statement->body, bool)) continue;
    const Family *meanings = selector_meanings(scope, vocabulary, statement->source, statement->body->child[0]);
    for (size_t m = 0; m < meanings->count; m++)
      if (family_list(meanings, m).length == 1 && names_a_selector(statement->body->child[0], meanings))
        bits_drop(possible, family_list(meanings, m).at[0]);
  }
  return possible;
}
