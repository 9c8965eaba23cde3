/* What can be asked of a plan over sets. */
#include "plan/plan.h"

static void filter(Plan *plan, Scope *scope, const Knowledge *knowledge) {
  Constraints *constraints = constraints_new(scope, plan->encoding);
  constrain(constraints, knowledge);
  plan->product = product_filtered(scope, plan->product, constraints);
}

static bool any_with(const Plan *plan, Constraints *constraints) {
  bool found = product_any(constraints->scope, plan->crew,
                           product_filtered(constraints->scope, plan->product, constraints), NULL);
  scope_close(constraints->scope);
  return found;
}

/* A constraint is broken if one of its parts is, and the opposite of each part is a constraint too. */
static bool exceeds(const Plan *plan, Scope *outer, const Statement *statement) {
  Encoding *encoding = plan->encoding;
  Scope *scope = scope_child(outer);
  Constraints *given = constraints_new(outer, encoding), *opposite = NULL;
  const Bits *all = bits_full(outer, encoding->symbols);
  constrain_by(given, statement);
  Bits *closed = bits_clone(outer, all, words_for(encoding->symbols));
  bits_remove(closed, given->open, words_for(encoding->symbols));
  family_add_bits((opposite = constraints_new(scope, encoding))->hit, closed);
  bool broken = any_with(plan, opposite);
  for (size_t r = 0; r < given->hit->count && !broken; r++) {
    opposite = constraints_new(scope, encoding);
    family_mark(given->hit, r, memset(closed, 0, words_for(encoding->symbols) * sizeof *closed));
    bits_remove(opposite->open, closed, words_for(encoding->symbols));
    broken = any_with(plan, opposite);
  }
  for (size_t r = 0; r < given->avoid->count && !broken; r++) {
    opposite = constraints_new(scope, encoding);
    for (size_t i = 0; i < family_list(given->avoid, r).length; i++)
      family_add(opposite->hit, (Word){family_list(given->avoid, r).at + i, 1});
    broken = any_with(plan, opposite);
  }
  for (size_t i = 0; i < given->limits.count && !broken; i++) {
    constrain_sum(opposite = constraints_new(scope, encoding), sum_merged(scope, given->limits.at[i].sum, all, -1),
                  -given->limits.at[i].limit - 1);
    broken = any_with(plan, opposite);
  }
  if (broken || !given->ranking) return broken;
  constrain_sequence(opposite = constraints_new(scope, encoding),
                     dfa_complement(encoding->dfa, given->sequence, encoding->dfa->all), given->ranking);
  return any_with(plan, opposite);
}

static bool encode(const Plan *plan, Scope *scope, const Node *hypothesis, Word *word) {
  if (plan->space->kind != SETS) {
    const Family *terms = hypothesis_terms(scope, plan->space, hypothesis);
    return terms && encode_term_set(plan, scope, terms, word);
  }
  const Node *names = hypothesis->child[0];
  Family *set = family_new(scope, plan->encoding->symbols, false);
  uint32_t *items = NEW(scope, uint32_t, names->count);
  for (size_t i = 0; i < names->count; i++)
    if ((items[i] = names_find(&plan->space->items->names, names->child[i]->bytes)) == NONE) return false;
  family_add(set, (Word){items, names->count});
  *word = family_list(set, 0);
  return true;
}

static bool holds(const Plan *plan, Scope *scope, Word word) {
  return product_any(scope, plan->crew, product_only(scope, plan->product, word), NULL);
}

static bool infinite(const Plan *plan) {
  (void)plan;
  return false;
}

static Machine *machine(const Plan *plan, Scope *scope, Purpose purpose) {
  Product product = plan->product;
  product.unprinted = purpose == FOR_COUNTING;
  return set_machine(scope, product, purpose == FOR_LISTING_BY_SIZE);
}

static Spelling spelling(const Plan *plan) { return encoding_spelling(plan->encoding); }

/* The caller looks among what this stage leaves, where every sum is as good as it gets. So for sums, a solution that is
 * no worse than a beaten word beats it. */
static void beating(Plan *plan, Scope *scope, const Preferences *stage, Word word) {
  Encoding *encoding = plan->encoding;
  Constraints *constraints = constraints_new(scope, encoding);
  const Node *node = stage->at->node;
  const Bits *all = bits_full(scope, encoding->symbols);
  size_t words = words_for(encoding->symbols), sums = node->kind == OPTIMUM  ? 1
                                                      : node->kind == PARETO ? node->count
                                                                             : 0;
  for (size_t d = 0; d < sums; d++) {
    const Sum *sum = translate_sum(scope, encoding, stage->at->statement, node->child[d], &(int64_t){0});
    int64_t value = scale_value(scale_new(scope, sum_merged(scope, sum, all, 1), all), word);
    if (node->kind == OPTIMUM)
      product_minimum(scope, plan->crew, plan->product, scale_for(plan, scope, sum, plan->product.open), &value);
    constrain_sum(constraints, sum, value);
  }
  OrderKind order = LEF;
  if (!sums && united_order(plan, stage, &order) && order != LEF) {
    SetOrder symbols = set_order(encoding, order);
    Related related = symbols.upward ? symbols.above : symbols.below;
    if (!symbols.upward) bits_clear(constraints->open, words);
    for (size_t i = 0; i < word.length; i++) {
      Bits *near = symbols.upward ? bits_new(scope, words) : constraints->open;
      bits_add(near, word.at[i]);
      if (related.mark) related.mark(related.data, word.at[i], near);
      if (symbols.upward) family_add_bits(constraints->hit, near);
    }
  }
  plan->product = product_filtered(scope, plan->product, constraints);
}

const PlanOps set_plan = {solve_sets, filter, exceeds, encode, holds, infinite, machine, spelling, beating};
