#include "plan/plan.h"

Plan *plan_solve(Plan settings) {
  Plan *plan = scope_copy(settings.scope, &settings, sizeof settings);
  plan->ops = plan->space->kind == STRINGS ? &string_plan : &set_plan;
  plan->log = scope_copy(plan->scope, &(Text){.scope = plan->scope}, sizeof(Text));
  EACH_STATEMENT(statement, plan->knowledge)
    if (plan->convex && plan->space->kind != CONJUNCTIONS && statement->body->kind == SPACE)
      FAIL_IN(plan->scope, statement, NULL, "`space %s` has no convex representation; only `space conjunctions` has",
              space_words[plan->space->kind]);
  plan->ops->solve(plan);
  return plan;
}

bool plan_any(const Plan *plan, Scope *scope, Word *witness) {
  return machine_any(scope, (Job){.crew = plan->crew, .machine = plan->ops->machine(plan, scope, FOR_LISTING)},
                     witness);
}

const Big *plan_count(const Plan *plan, Scope *scope) {
  return search_count(
      search_for_counts(scope, (Job){.crew = plan->crew, .machine = plan->ops->machine(plan, scope, FOR_COUNTING)}));
}

bool plan_member(Plan settings, const Node *hypothesis) {
  Scope *scope = settings.scope = scope_child(settings.scope);
  Word word = {0};
  bool alone = settings.space->kind == RULES && !preference_stage(scope, settings.knowledge, 0).count;
  if (settings.space->kind == STRINGS && !preference_stage(scope, settings.knowledge, 0).count)
    settings.longest = hypothesis->child[0]->bytes.size + 1;
  if (alone) settings.terms = hypothesis_terms(scope, settings.space, hypothesis);
  const Plan *plan = !alone || settings.terms ? plan_solve(settings) : NULL;
  bool member = plan && plan->ops->encode(plan, scope, hypothesis, &word) && plan->ops->holds(plan, scope, word);
  scope_close(scope);
  return member;
}

void plan_write(const Plan *plan, Word word, Text *out) {
  Spelling spelling = plan->ops->spelling(plan);
  spelling.close = NO_BYTES;
  spell_word(&spelling, word, out);
}

Preferences preference_stage(Scope *scope, const Knowledge *knowledge, size_t index) {
  Preferences stage = {0};
  Names seen = {.scope = scope};
  EACH_STATEMENT(statement, knowledge) {
    if (!states(statement, PREFER) || index >= MIN(statement->body->count, knowledge->stages)) continue;
    const Node *node = statement->body->child[index];
    if (names_add_new(&seen, BYTES_OF(node))) PUSH(scope, stage, {statement, node});
  }
  for (size_t i = 0; stage.count > 1 && i < stage.count; i++) {
    const Node *node = stage.at[i].node;
    if (node->kind == OPTIMUM || node->kind == PARETO || (node->kind == ORDER && NODE_VALUE(node, OrderKind) == LEF))
      FAIL_IN(scope, stage.at[MAX(i, 1)].statement, stage.at[MAX(i, 1)].node,
              "%s cannot be united with another; weigh sums together with `prefer pareto(min A, max B)`, or rank "
              "preferences with `prefer A then B`",
              node->kind == ORDER ? "`lef` ranks everything, so it" : "a preference over sums");
  }
  return stage;
}
