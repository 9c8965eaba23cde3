/* Plans `minimal`, `maximal`, `general` and `specific`, with as much local pruning as is sound.
 *
 * A solution of a downward order stays none if a symbol can be dropped from it. So every symbol needs a critical row,
 * unless dropping it could break a limit. If no symbol is exempt in that way, the constraints are closed under the
 * steps between any two comparable solutions, and the test is also enough. Otherwise each candidate is challenged. */
#include "plan/plan.h"

typedef struct {
  Minimality minimality;
  bool exact;
} Pruning;

/* Marks the symbols whose presence can lower the sum (`sign` -1) or raise it (1). */
static void mark_moving(const Sum *sum, int64_t sign, Bits *symbols) {
  for (uint32_t s = 0; s < sum->symbols; s++)
    if (sum->weights[s] * sign > 0) bits_add(symbols, s);
  for (size_t r = 0; r < sum->rows->count; r++)
    if (sum->row_weights.at[r] * sign > 0) family_mark(sum->rows, r, symbols);
  EACH(block, sum->blocks)
    for (size_t r = 0; block->weight * sign > 0 && r < block->rows->count; r++) family_mark(block->rows, r, symbols);
}

static bool as_quota(Scope *scope, Limit limit, const Bits *open, Quota *quota) {
  int64_t least = 0, most = 0, *weights = NEW(scope, int64_t, limit.sum->symbols);
  sum_range(limit.sum, &least, &most);
  if (limit.sum->rows->count || limit.sum->blocks.count || most != limit.sum->constant) return false;
  *quota = (Quota){weights, limit.sum->constant - limit.limit, SUM_LIMIT, 0};
  EACH_BIT(s, open, words_for(limit.sum->symbols)) {
    weights[s] = -limit.sum->weights[s];
    quota->lightest = MIN(quota->lightest, weights[s]);
    quota->heaviest = MAX(quota->heaviest, weights[s]);
  }
  return true;
}

static Pruning downward_pruning(Scope *scope, const Constraints *constraints, Sums watched) {
  size_t words = words_for(constraints->encoding->symbols);
  Bits *exempt = constraints->ranking || constraints->opaque || constraints->encoding->crew->off & RULE_CRITICAL_ROWS
                     ? bits_full(scope, constraints->encoding->symbols)
                     : bits_new(scope, words);
  ARRAY(Quota) quotas = {0};
  for (size_t i = 0; i < constraints->limits.count; i++) {
    Quota quota;
    if (as_quota(scope, constraints->limits.at[i], constraints->open, &quota)) PUSH(scope, quotas, quota);
    else mark_moving(constraints->limits.at[i].sum, -1, exempt);
  }
  for (size_t i = 0; i < watched.count; i++) mark_moving(watched.at[i], -1, exempt);
  bool exact = !bits_meet(exempt, constraints->open, words);
  return (Pruning){{exact ? NULL : exempt, quotas.at, quotas.count, NULL}, exact};
}

/* For each open selector, the open ones just wider than it. NULL if none has any. */
static const Family *parents_of(Scope *scope, const Constraints *constraints) {
  const Vocabulary *vocabulary = constraints->encoding->vocabulary;
  size_t words = words_for(vocabulary->count);
  Family *parents = family_new(scope, vocabulary->count, false);
  Bits *wider = bits_new(scope, words), *further = bits_new(scope, words);
  for (uint32_t s = 0; s < vocabulary->count; s++) {
    const Selector *at = &vocabulary->at[s];
    if (at->comparison >= AT_LEAST || !bits_has(constraints->open, s) ||
        !vocabulary->examples->features.at[at->feature].groups.count) {
      uint32_t step = at->comparison == AT_LEAST ? NONE : 1, t = s + step;
      bool chain = at->comparison >= AT_LEAST && bits_has(constraints->open, s);
      while (chain &&
             (chain = t < vocabulary->count && vocabulary->at[t].feature == at->feature &&
                      vocabulary->at[t].comparison == at->comparison) &&
             !bits_has(constraints->open, t))
        t += step;
      family_add(parents, (Word){&t, chain});
      continue;
    }
    mark_wider(vocabulary, s, memset(wider, 0, words * sizeof *wider));
    bits_and(wider, constraints->open, words);
    bits_drop(wider, s);
    for (uint32_t t = vocabulary->first[at->feature]; t < vocabulary->first[at->feature + 1]; t++) {
      if (!bits_has(wider, t)) continue;
      mark_wider(vocabulary, t, memset(further, 0, words * sizeof *further));
      bits_drop(further, t);
      bits_remove(wider, further, words);
    }
    family_add_bits(parents, wider);
  }
  return parents->members.count ? parents : NULL;
}

SetOrder set_order(const Encoding *encoding, OrderKind order) {
  if (order <= MAXIMAL) return (SetOrder){.upward = order == MAXIMAL};
  if (encoding->kind == CONJUNCTIONS) return (SetOrder){encoding->wider, encoding->narrower, order == SPECIFIC};
  return (SetOrder){encoding->narrower, encoding->wider, order == GENERAL};
}

static Product with_late(Scope *scope, Product product, Product late) {
  for (size_t i = 0; i < late.count; i++)
    if (late.factors[i].leaf->order >= ORDER_LATE) product = product_with(scope, product, late.factors[i].leaf);
  return product;
}

static Product downward(Scope *scope, const Constraints *constraints, Product late, Sums watched, OrderKind order) {
  Pruning pruning = downward_pruning(scope, constraints, watched);
  const Family *parents = order == GENERAL ? parents_of(scope, constraints) : NULL;
  /* Widening a selector is a step too, and it is safe only if nothing names selectors as such or needs their number. */
  if (parents && pruning.exact && !pruning.minimality.quota_count && !constraints->loose && !constraints->avoid->count)
    pruning.minimality.parents = parents;
  else if (parents || order == SPECIFIC) pruning.exact = false;
  Product product = with_late(scope, constraints_product(scope, constraints, (Product){0}, &pruning.minimality), late);
  /* A Pareto front has the last word on a set only after the steps, which is too late to stop at that set. */
  product.minimal = !watched.count || !pruning.minimality.exempt;
  return pruning.exact ? product : product_unbeaten(scope, product, set_order(constraints->encoding, order));
}

/* A symbol that no limit objects to can always be added. So a solution has it, or one that stands in its way. */
static void require_harmless(Scope *scope, Constraints *constraints, Sums watched, OrderKind order) {
  const Encoding *encoding = constraints->encoding;
  size_t words = words_for(encoding->symbols);
  Bits *harmful = bits_new(scope, words), *row = bits_new(scope, words), *replaced = bits_new(scope, words);
  if (constraints->ranking || constraints->opaque || (order != MAXIMAL && constraints->literal)) return;
  for (size_t i = 0; i < constraints->limits.count + watched.count; i++) {
    const Sum *sum = i < watched.count ? watched.at[i] : constraints->limits.at[i - watched.count].sum;
    mark_moving(sum, 1, harmful);
  }
  for (size_t r = 0; r < constraints->avoid->count; r++) family_mark(constraints->avoid, r, harmful);
  SetOrder symbols = set_order(encoding, order);
  EACH_BIT(s, constraints->open, words) {
    if (bits_has(harmful, s)) continue;
    scope_poll(scope);
    bits_clear(row, words);
    if (encoding->clash.mark) encoding->clash.mark(encoding->clash.data, s, row);
    if (symbols.below.mark) {
      symbols.below.mark(symbols.below.data, s, memset(replaced, 0, words * sizeof *replaced));
      bits_remove(row, replaced, words);
    }
    bits_add(row, s);
    family_add_bits(constraints->hit, row);
  }
}

Product product_ordered(Scope *scope, Constraints *constraints, Product late, Sums watched, OrderKind order,
                        bool may_mirror) {
  SetOrder symbols = set_order(constraints->encoding, order);
  if (!symbols.upward) return downward(scope, constraints, late, watched, order);
  unsigned off = constraints->encoding->crew->off;
  if (may_mirror && !(off & RULE_MIRROR)) {
    Product product =
        downward(scope, constraints_mirrored(scope, constraints, constraints->open), late, watched, MINIMAL);
    product.mirror = bits_clone(scope, constraints->open, words_for(product.symbols));
    return product;
  }
  if (!(off & RULE_HARMLESS_SYMBOLS)) require_harmless(scope, constraints, watched, order);
  return product_unbeaten(scope, with_late(scope, constraints_product(scope, constraints, (Product){0}, NULL), late),
                          symbols);
}

/* If dropping a symbol never raises the sum, some minimal solution is optimal. */
Product product_for_minimum(Scope *scope, const Constraints *constraints, const Sum *sum) {
  Pruning pruning = downward_pruning(scope, constraints, (Sums){&sum, 1, 1});
  bool minimal = pruning.exact && constraints->hit->count;
  Product product = constraints_product(scope, constraints, (Product){0}, minimal ? &pruning.minimality : NULL);
  product.minimal = minimal;
  return product;
}
