/* Runs the translators, and fuses what they return into leaves. */
#include "translate/encoding.h"

#include <kii/automaton.h>

static void translate_require(Constraints *constraints, const Statement *statement) {
  Encoding *encoding = constraints->encoding;
  if (constraints->of_one_term) return;
  Spelling spelling = encoding_spelling(encoding);
  constrain_sequence(
      constraints,
      translate_custom(encoding_dfa(encoding), &NODE_VALUE(statement->body->child[0], kii_callbacks), NULL, &spelling),
      &encoding->printed);
}

static void (*const translators[PREFER + 1])(Constraints *, const Statement *) = {
    [REQUIRE] = translate_require,         [HIT] = translate_hit,     [AVOID] = translate_avoid,
    [DISTINGUISH] = translate_distinguish, [ITEM] = translate_item,   [HAS] = translate_has,
    [CONSISTENT] = translate_consistent,   [LIMIT] = translate_limit, [THEORY] = translate_theory,
};

Constraints *constraints_new(Scope *scope, Encoding *encoding) {
  Constraints *constraints = NEW(scope, Constraints, 1);
  *constraints = (Constraints){.scope = scope,
                               .encoding = encoding,
                               .open = bits_full(scope, encoding->symbols),
                               .hit = family_new(scope, encoding->symbols, encoding->dense),
                               .avoid = family_new(scope, encoding->symbols, false),
                               .ranged_hit = family_of_ranges(scope, encoding->symbols)};
  return constraints;
}

/* The fewer symbols are open, the more rows include one another. So this waits for as many constraints as it can. */
static void thin_ranged_rows(Constraints *constraints) {
  if (constraints->translating || !constraints->ranged_hit->count) return;
  family_add_least(constraints->hit, family_cut_ranges(constraints->scope, constraints->ranged_hit, constraints->open));
  constraints->ranged_hit = family_of_ranges(constraints->scope, constraints->encoding->symbols);
}

void constrain_by(Constraints *constraints, const Statement *statement) {
  scope_poll(constraints->scope);
  if (!statement->muted && translators[statement->body->kind])
    translators[statement->body->kind](constraints, statement);
}

/* Keys come last, since the other constraints cut down the search for them. */
void constrain(Constraints *constraints, const Knowledge *knowledge) {
  constraints->translating = true;
  for (int keys = 0; keys < 2; keys++)
    EACH_STATEMENT(statement, knowledge)
      if ((statement->body->kind == DISTINGUISH) == keys) constrain_by(constraints, statement);
  constraints->translating = false;
  thin_ranged_rows(constraints);
}

void constrain_sequence(Constraints *constraints, State *state, const Ranking *ranking) {
  if (constraints->ranking && constraints->ranking != ranking)
    fail(constraints->scope, KII_BAD_INPUT,
         "an automaton over selectors and a theory read them in different orders; give one of the two as `only`");
  constraints->sequence =
      constraints->ranking ? dfa_intersect(constraints->encoding->dfa, constraints->sequence, state) : state;
  constraints->ranking = ranking;
}

/* A row or a symbol that weighs more than the limit leaves is no longer a matter of degree: a gain must be had, and a
 * loss must not. That is what turns `false_positives = 0` into rows to hit. Returns what is left of the sum. */
static Sum *settle_heavy_parts(Constraints *constraints, const Sum *sum, int64_t slack) {
  Sum *rest = sum_new(constraints->scope, sum->symbols, sum->rows->dense);
  Bits *closed = bits_new(constraints->scope, words_for(sum->symbols));
  Family *heavy = sum->rows->ranged ? constraints->ranged_hit : constraints->hit;
  rest->constant = sum->constant;
  rest->blocks.at = sum->blocks.at;
  rest->blocks.count = sum->blocks.count;
  for (uint32_t s = 0; s < sum->symbols; s++) {
    if (sum->weights[s] > slack) bits_add(closed, s);
    else if (-sum->weights[s] > slack && constraints->encoding->kind == SETS)
      family_add(constraints->hit, (Word){&s, 1}), rest->constant += sum->weights[s];
    else rest->weights[s] = sum->weights[s];
  }
  for (size_t r = 0; r < sum->rows->count; r++) {
    int64_t weight = sum->row_weights.at[r];
    if (weight > slack) family_mark(sum->rows, r, closed);
    else if (-weight > slack) family_add_row(heavy, sum->rows, r), rest->constant += weight;
    else sum_add_row(rest, sum->rows, r, weight);
  }
  bits_remove(constraints->open, closed, words_for(sum->symbols));
  return rest;
}

/* A limit that any one of some symbols meets, such as `count(a b c) >= 1`, is a row to hit. */
static bool settle_as_row(Constraints *constraints, const Sum *sum, int64_t limit) {
  Bits *row = bits_new(constraints->scope, words_for(sum->symbols));
  if (sum->rows->count || sum->blocks.count || sum->constant <= limit ||
      constraints->encoding->crew->off & RULE_HEAVY_PARTS)
    return false;
  for (uint32_t s = 0; s < sum->symbols; s++) {
    if (sum->weights[s] && sum->constant + sum->weights[s] > limit) return false;
    if (sum->weights[s]) bits_add(row, s);
  }
  family_add_bits(constraints->hit, row);
  return true;
}

void constrain_sum(Constraints *constraints, const Sum *given, int64_t limit) {
  Scope *temporary = scope_child(constraints->scope);
  const Sum *sum = sum_merged(temporary, given, constraints->open, 1);
  int64_t least = 0, most = 0;
  sum_range(sum, &least, &most);
  if (least > limit) constrain_nothing(constraints);
  if (least <= limit && most > limit) {
    if (!(constraints->encoding->crew->off & RULE_HEAVY_PARTS))
      sum = settle_heavy_parts(constraints, sum, limit - least);
    sum = sum_merged(constraints->scope, sum, constraints->open, 1);
    sum_range(sum, &least, &most);
    if (most > limit && !settle_as_row(constraints, sum, limit))
      PUSH(constraints->scope, constraints->limits, {sum, limit});
  }
  scope_close(temporary);
  thin_ranged_rows(constraints);
}

Product constraints_product(Scope *scope, const Constraints *constraints, Product product,
                            const Minimality *minimality) {
  Encoding *encoding = constraints->encoding;
  size_t words = words_for(encoding->symbols);
  Bits *open = bits_clone(scope, constraints->open, words);
  bool first = !product.open;
  if (!first) bits_and(open, product.open, words);
  product.symbols = encoding->symbols;
  product.open = open;
  product.off = encoding->crew->off;
  if (first && encoding->clash.mark)
    product = product_with(scope, product, exclusion_leaf(scope, encoding->clash, encoding->symbols, open));
  product = product_with(scope, product, constraints->opaque);
  if (constraints->avoid->count) product = product_with(scope, product, avoid_leaf(scope, constraints->avoid));
  const Ranking *ranking = constraints->ranking;
  if (ranking && (product.mirror || (product.ranking && product.ranking != ranking))) {
    product = product_with(scope, product,
                           reading_leaf(scope, encoding->dfa, constraints->sequence, ranking, product.mirror));
  } else if (ranking) {
    product = product_with(scope, product, sequence_leaf(scope, encoding->dfa, constraints->sequence, ranking));
    product.ranking = ranking;
  }
  EACH(limit, constraints->limits)
    product =
        product_with(scope, product,
                     limit_leaf(scope, scale_new(scope, sum_merged(scope, limit->sum, open, 1), open), limit->limit));
  if (constraints->hit->count || minimality)
    product = product_with(scope, product, hit_leaf(scope, constraints->hit, open, minimality));
  return product;
}

Constraints *constraints_lasting(Scope *scope, const Constraints *given, Family *hit) {
  Constraints *lasting = NEW(scope, Constraints, 1);
  *lasting = (Constraints){
      .scope = scope, .encoding = given->encoding, .open = given->open, .hit = hit, .avoid = given->avoid};
  EACH(limit, given->limits) {
    int64_t least = 0, most = 0;
    sum_range(limit->sum, &least, &most);
    if (least == limit->sum->constant) PUSH(scope, lasting->limits, *limit);
  }
  return lasting;
}
