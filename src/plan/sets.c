/* Planning over sets, conjunctions and rule sets. Until the first order, an optimum is just one more limit among the
 * constraints. After it, every stage is a filter on the product. */
#include "convex/convex.h"
#include "plan/plan.h"

typedef struct {
  Plan *plan;
  Constraints *constraints;
  Sums watched;
  bool ordered; /* the product has minimality or challengers, so it cannot be built again from the constraints */
  bool built;
} Stages;

Product product_filtered(Scope *scope, Product product, const Constraints *constraints) {
  return constraints_product(
      scope, product.mirror ? constraints_mirrored(scope, constraints, product.mirror) : constraints, product, NULL);
}

Product product_only(Scope *scope, Product product, Word word) {
  size_t words = words_for(product.symbols);
  Bits *chosen = bits_new(scope, words);
  for (size_t i = 0; i < word.length; i++) bits_add(chosen, word.at[i]);
  for (size_t w = 0; product.mirror && w < words; w++) chosen[w] ^= product.mirror[w];
  uint32_t size = bits_count(chosen, words);
  bits_and(chosen, product.open, words);
  product.open = chosen;
  return product_with(scope, product, size_leaf(scope, size, NULL));
}

static Product product_of(Stages *stages) {
  Plan *plan = stages->plan;
  if (!stages->built) plan->product = constraints_product(plan->scope, stages->constraints, (Product){0}, NULL);
  stages->built = true;
  return plan->product;
}

const Scale *scale_for(const Plan *plan, Scope *scope, const Sum *sum, const Bits *open) {
  return scale_new(
      scope, sum_merged(scope, plan->product.mirror ? sum_mirrored(scope, sum, plan->product.mirror) : sum, open, 1),
      open);
}

static const Sum *stage_sum(Stages *stages, Preference preference, size_t index, int64_t *scale) {
  const Sum *sum = translate_sum(stages->plan->scope, stages->plan->encoding, preference.statement,
                                 preference.node->child[index], scale);
  stages->constraints->literal |= stages->plan->encoding->kind == RULES;
  return sum;
}

static void prefer_optimum(Stages *stages, Preference preference) {
  Plan *plan = stages->plan;
  Scope *scope = plan->scope, *temporary = scope_child(scope);
  int64_t scale = 0, optimum = 0;
  const Sum *sum = stage_sum(stages, preference, 0, &scale);
  Product product = stages->built ? plan->product : product_for_minimum(temporary, stages->constraints, sum);
  bool found = product_minimum(temporary, plan->crew, product, scale_for(plan, temporary, sum, product.open), &optimum);
  scope_close(temporary);
  if (!found) optimum = -2 * SUM_LIMIT;
  int64_t limit = found ? optimum + optimum_margin(preference.node, optimum, scale) : optimum;
  text_put(plan->log, found ? "minimum found: " : "no minimum");
  if (found) ratio_write(plan->log, ratio_make(optimum, scale));
  text_put(plan->log, "\n");
  constrain_sum(stages->constraints, sum, limit);
  if (!stages->built) return;
  Constraints *own = constraints_new(scope, plan->encoding);
  constrain_sum(own, sum, limit);
  plan->product = product_filtered(scope, plan->product, own);
}

static void prefer_pareto(Stages *stages, Preference preference) {
  Plan *plan = stages->plan;
  Product product = product_of(stages);
  const Scale **scales = scope_alloc(plan->scope, preference.node->count, sizeof(void *));
  for (size_t d = 0; d < preference.node->count; d++) {
    const Sum *sum = stage_sum(stages, preference, d, &(int64_t){0});
    PUSH(plan->scope, stages->watched, sum);
    scales[d] = scale_for(plan, plan->scope, sum, product.open);
  }
  plan->product = product_pareto(plan->scope, plan->crew, product, scales, preference.node->count);
}

/* Of two orders that point the same way, the finer includes the other. Orders that point opposite ways put every
 * hypothesis on a cycle through the empty one, unless that is the only one. Returns false then. */
bool united_order(const Plan *plan, const Preferences *stage, OrderKind *order) {
  *order = NODE_VALUE(stage->at->node, OrderKind);
  for (size_t i = 1; i < stage->count; i++) {
    OrderKind other = NODE_VALUE(stage->at[i].node, OrderKind);
    bool lone = plan->space->kind == SETS ? !plan->encoding->symbols
                                          : plan->space->kind == CONJUNCTIONS && !plan->space->vocabulary->count;
    if (set_order(plan->encoding, other).upward != set_order(plan->encoding, *order).upward && !lone) return false;
    *order = MAX(*order, other);
  }
  return true;
}

static void prefer_order(Stages *stages, const Preferences *stage) {
  Plan *plan = stages->plan;
  Scope *scope = plan->scope;
  OrderKind order = MINIMAL;
  Word first = {0};
  if (!united_order(plan, stage, &order)) {
    Constraints *nothing = constraints_new(scope, plan->encoding);
    constrain_nothing(nothing);
    plan->product = product_filtered(scope, product_of(stages), nothing);
  } else if (order == LEF) {
    product_of(stages);
    const Family *terms = first_by_lef(plan, plan);
    if (terms && encode_term_set(plan, scope, terms, &first)) plan->product = product_only(scope, plan->product, first);
  } else if (!stages->ordered) {
    bool may_mirror = plan->space->kind == SETS && !stages->watched.count && !stages->constraints->ranking;
    plan->product = product_ordered(scope, stages->constraints, stages->built ? plan->product : (Product){0},
                                    stages->watched, order, may_mirror);
  } else if (plan->space->kind != SETS) { /* what an order leaves of sets is an antichain already */
    plan->product = product_unbeaten(scope, plan->product, set_order(plan->encoding, order));
  }
  stages->ordered = stages->built = true;
}

static bool begins_with(const Preferences *stage, OrderKind order) {
  return stage->count == 1 && stage->at->node->kind == ORDER && NODE_VALUE(stage->at->node, OrderKind) == order;
}

/* Returns the number of stages that are settled by the encoding itself. */
static size_t constrain_plan(Stages *stages) {
  Plan *plan = stages->plan;
  Scope *scope = plan->scope;
  const Space *space = plan->space;
  Preferences first = preference_stage(scope, plan->knowledge, 0);
  /* AQ-11's order can be followed without listing the terms, which may be far too many. */
  const Family *found = space->kind == RULES && begins_with(&first, LEF) ? first_by_lef(plan, NULL) : NULL;
  if (space->kind == SETS) plan->encoding = encode_items(scope, plan->crew, space);
  else if (space->kind == RULES)
    plan->encoding = encode_terms(scope, plan->crew, space,
                                  found         ? found
                                  : plan->terms ? plan->terms
                                                : candidate_terms(scope, plan->crew, space, plan->knowledge));
  else
    plan->encoding = encode_selectors(scope, plan->crew, space,
                                      plan->convex ? bits_full(scope, space->vocabulary->count)
                                                   : possible_selectors(scope, space, plan->knowledge));
  stages->constraints = constraints_new(scope, plan->encoding);
  Boundary boundary = begins_with(&first, GENERAL)    ? GENERAL_BOUNDARY
                      : begins_with(&first, SPECIFIC) ? SPECIFIC_BOUNDARY
                                                      : BETWEEN_BOUNDARIES;
  if (plan->convex) constrain_convex(stages->constraints, plan->knowledge, boundary, plan->log);
  else constrain(stages->constraints, plan->knowledge);
  for (uint32_t t = 0; found && t < plan->encoding->symbols; t++) family_add(stages->constraints->hit, (Word){&t, 1});
  if (plan->convex) return boundary != BETWEEN_BOUNDARIES;
  return space->kind == RULES && begins_with(&first, LEF);
}

void solve_sets(Plan *plan) {
  Stages stages = {.plan = plan};
  Preferences stage;
  for (size_t index = constrain_plan(&stages); (stage = preference_stage(plan->scope, plan->knowledge, index)).count;
       index++) {
    if (stage.at->node->kind == OPTIMUM) prefer_optimum(&stages, stage.at[0]);
    else if (stage.at->node->kind == PARETO) prefer_pareto(&stages, stage.at[0]);
    else prefer_order(&stages, &stage);
  }
  Product product = product_of(&stages);
  text_format(plan->log, "%u symbols, %u of them open%s\n", product.symbols,
              bits_count(product.open, words_for(product.symbols)), product.mirror ? ", mirrored" : "");
  for (size_t i = 0; i < product.count; i++) text_format(plan->log, "%s\n", product.factors[i].leaf->description);
}
