/* Learning one class against the rest. */
#include "learn/learn.h"

#include <math.h>

enum { MOST_CUTS = 96, POOL_PATIENCE = 30000, CONSTRAINED_PATIENCE = 5000000 };

/* Only thresholds at which the class can change are kept, and only so many of those, evenly spaced. */
static void thin_cuts(Scope *scope, const Space *space, uint32_t f, Bits *kept) {
  const Examples *examples = space->examples;
  const Feature *feature = &examples->features.at[f];
  uint8_t *seen = NEW(scope, uint8_t, feature->values);
  Numbers cuts = {0};
  EACH_BIT(r, examples->used, words_for(examples->rows))
    if (value_at(feature, r) != NONE) seen[value_at(feature, r)] |= bits_has(examples->positive, r) ? 1 : 2;
  for (uint32_t v = 0, before = 0; v < feature->values; v++) {
    if (before && seen[v] && (before | seen[v]) == 3) PUSH(scope, cuts, v);
    before = seen[v] ? seen[v] : before;
  }
  Bits *wanted = bits_new(scope, words_for(feature->values));
  for (size_t i = 0; i < MIN(cuts.count, MOST_CUTS); i++)
    bits_add(wanted, cuts.at[(2 * i + 1) * cuts.count / (2 * MIN(cuts.count, MOST_CUTS))]);
  for (uint32_t s = space->vocabulary->first[f]; s < space->vocabulary->first[f + 1]; s++)
    if (!bits_has(wanted, space->vocabulary->at[s].value)) bits_drop(kept, s);
}

/* A feature whose thresholds were given keeps them all. */
static Task task_new(Scope *scope, Crew *crew, const Lesson *lesson, const Space *space, double deadline) {
  Bits *kept = possible_selectors(scope, space, space->knowledge);
  for (uint32_t f = 0; lesson->options.method != KII_AQ && f < space->examples->features.count; f++) {
    const Feature *feature = &space->examples->features.at[f];
    if (feature->numeric && feature->tolerance <= 0 &&
        bits_count(feature->cuts, words_for(feature->values)) + 1 == feature->values)
      thin_cuts(scope, space, f, kept);
  }
  const Encoding *selectors = encode_selectors(scope, crew, space, kept);
  return (Task){lesson, crew, space, selectors, aq_new(scope, selectors->vocabulary), deadline};
}

/* Minimum description length: a selector must save as many bits as it takes to name, and an error costs more bits the
 * rarer errors are. */
static double penalty_for(const Task *task, double errors) {
  double unit = (double)task->space->examples->unit,
         rows = weight_of_rows(task->aq, task->space->examples->used) / unit;
  double rate = MIN((errors / unit + 1) / (rows + 2), 0.25), limit = weight_of_rows(task->aq, task->aq->positive) / 3;
  return MIN(unit * log2(MAX(task->aq->vocabulary->count, 2)) / log2((1 - rate) / rate), limit);
}

static void add_whole(Family *to, const Task *task, const Family *terms) {
  for (size_t t = 0; t < terms->count; t++) {
    Numbers term = {0};
    for (size_t i = 0; i < family_list(terms, t).length; i++)
      PUSH(to->scope, term, task->selectors->whole_of[family_list(terms, t).at[i]]);
    Word grown = {scope_copy(to->scope, term.at, term.count * sizeof *term.at), term.count};
    /* The canonical form may use a selector that the knowledge forbids; the engine then refuses the term. */
    if (term_canonical(to->scope, task->space->vocabulary, &term)) family_add(to, (Word){term.at, term.count});
    else if (task->lesson->options.method == KII_AQ) family_add(to, grown);
  }
}

typedef struct {
  Plan plan;
  const Scale *scale;
} Choice;

static Choice choice_among(Scope *scope, const Task *task, const Family *terms, int64_t penalty) {
  const Examples *examples = task->space->examples;
  Plan *plan = plan_solve((Plan){
      .scope = scope, .crew = task->crew, .space = task->space, .knowledge = task->space->knowledge, .terms = terms});
  Sum *sum = sum_new(scope, plan->encoding->symbols, true);
  int64_t *coefficients = NEW(scope, int64_t, examples->rows), total = 0;
  EACH_BIT(r, examples->used, words_for(examples->rows)) {
    sum_add(scope, examples->tables.at[0], &total,
            (Wide)PARTS * (examples->weights ? examples->weights[r] : 1) + penalty);
    coefficients[r] = PARTS * (examples->weights ? examples->weights[r] : 1);
    if (bits_has(examples->positive, r)) sum->constant += coefficients[r], coefficients[r] *= -1;
  }
  sum_add_covered(sum, plan->encoding, coefficients, true);
  for (uint32_t t = 0; t < sum->symbols; t++)
    sum->weights[t] = penalty * (int64_t)MAX(family_list(plan->encoding->terms, t).length, 1);
  return (Choice){*plan, scale_for(plan, scope, sum, plan->product.open)};
}

static Family *terms_of(Scope *scope, const Plan *plan, Word word) {
  Family *terms = family_new(scope, plan->space->vocabulary->count, false);
  for (size_t i = 0; i < word.length; i++)
    family_add(terms, whole_term(scope, plan->encoding, family_list(plan->encoding->terms, word.at[i])));
  return terms;
}

/* Starts from the concept's terms, if the knowledge allows them. */
static Best best_known(Scope *scope, const Choice *choice, const Concept *concept) {
  Word word = {0};
  bool allowed = concept->terms && encode_term_set(&choice->plan, scope, concept->terms, &word) &&
                 choice->plan.ops->holds(&choice->plan, scope, word);
  return (Best){allowed ? scale_value(choice->scale, word) : 2 * SUM_LIMIT, word, allowed};
}

static void adopt(Scope *scope, const Choice *choice, Best best, Concept *concept) {
  concept->terms = best.improved ? terms_of(scope, &choice->plan, best.word) : NULL;
  concept->cost = best.value;
}

/* Rows that are equal in every feature get one class, whatever the rules. */
static int64_t unavoidable_cost(Scope *scope, const Examples *examples) {
  Names rows = {.scope = scope};
  Integers weights = {0};
  uint32_t *values = NEW(scope, uint32_t, examples->features.count);
  int64_t cost = 0;
  EACH_BIT(r, examples->used, words_for(examples->rows)) {
    for (size_t f = 0; f < examples->features.count; f++)
      values[f] = examples->features.at[f].ignored ? 0 : value_at(&examples->features.at[f], r);
    size_t pair =
        2 * (size_t)names_add(&rows, (Slice){(const char *)values, examples->features.count * sizeof *values});
    while (weights.count < pair + 2) PUSH(scope, weights, 0);
    weights.at[pair + bits_has(examples->positive, r)] += examples->weights ? examples->weights[r] : 1;
  }
  for (size_t pair = 0; !examples->tolerant && pair < weights.count; pair += 2)
    cost += PARTS * MIN(weights.at[pair], weights.at[pair + 1]);
  return cost;
}

/* With a deadline, the first part of the time raises the bound: each search that finds nothing below a value proves it.
 */
static void prove_optimum(Scope *scope, const Task *task, Concept *concept) {
  Choice choice = choice_among(scope, task, NULL, concept->penalty);
  Best best = best_known(scope, &choice, concept);
  Job job = {.crew = task->crew, .deadline = task->deadline > 0 ? (seconds_now() + task->deadline) / 2 : 0};
  bool complete = product_improve(scope, job, choice.plan.product, choice.scale, &best);
  job.deadline = task->deadline;
  for (int64_t stride = MAX((MIN(best.value, choice.scale->sum->constant) - concept->bound) / 32, 1);
       !complete && seconds_now() < task->deadline;) {
    Best trial = {.value = MIN(concept->bound + stride, best.value)};
    bool proven = product_improve(scope, job, choice.plan.product, choice.scale, &trial);
    if (trial.improved) best = trial;
    if (proven) concept->bound = trial.value;
    complete = concept->bound >= best.value;
  }
  if (complete && best.improved) { /* the first optimal one in order, so that threads change nothing */
    Product optimal = product_with(scope, choice.plan.product, limit_leaf(scope, choice.scale, best.value));
    product_any(scope, &(Crew){.threads = 1}, optimal, &best.word);
    concept->bound = best.value;
  }
  if (best.improved && (complete || !concept->terms || best.value < concept->cost))
    adopt(scope, &choice, best, concept);
  if (!complete && !concept->terms)
    fail(scope, KII_TIME_LIMIT, "the time limit was reached before any rule set satisfied the statements");
}

typedef struct {
  Scope *scope;
  const Task *task;
  Concept *concept;
} Proof;

static void run_proof(void *argument) {
  const Proof *proof = argument;
  prove_optimum(proof->scope, proof->task, proof->concept);
}

/* Where there are rules already, running out of time, even while the terms are listed, leaves those rules. */
static void try_proof(Scope *scope, const Task *task, Concept *concept) {
  static const double WINDING_UP_SECONDS = 0.25;
  const Budget *outer = scope->budget;
  Budget *budget = NEW(scope, Budget, 1);
  *budget = (Budget){.limit = outer->limit - MIN(outer->used, outer->limit),
                     .deadline = task->deadline + WINDING_UP_SECONDS,
                     .cancel = outer->cancel};
  Proof proof = {scope_child(scope), task, concept};
  proof.scope->budget = budget;
  kii_status status = attempt(scope->trap, run_proof, &proof);
  if (status != KII_OK && status != KII_TIME_LIMIT) fail_with(scope, &scope->trap->error);
}

static bool has_statement(const Knowledge *knowledge, Kind least, Kind most) {
  EACH_STATEMENT(statement, knowledge)
    if (statement->body->kind >= least && statement->body->kind <= most) return true;
  return false;
}

static void grow_concept(Scope *scope, const Task *task, Concept *concept) {
  const Knowledge *knowledge = task->space->knowledge;
  double unit = (double)task->space->examples->unit, given = task->lesson->options.penalty * unit;
  double penalty = given > 0 ? given : penalty_for(task, weight_of_rows(task->aq, task->aq->positive) / 4);
  Growth growth = grow_rules(scope, task, penalty);
  Family *pool = family_new(scope, task->space->vocabulary->count, false),
         *chosen = family_new(scope, pool->symbols, false);
  if (given <= 0 && fabs(penalty_for(task, growth.errors) / penalty - 1) > 0.1 &&
      (task->deadline <= 0 || seconds_now() < task->deadline)) {
    add_whole(pool, task, growth.chosen);
    growth = grow_rules(scope, task, penalty = penalty_for(task, growth.errors));
  }
  add_whole(chosen, task, growth.chosen);
  add_whole(pool, task, growth.chosen);
  add_whole(pool, task, growth.met);
  *concept = (Concept){concept->class, chosen, MAX(llround(penalty * PARTS), 1), 0, 0};
  if (has_statement(knowledge, PREFER, PREFER)) return;
  Task alone = *task;
  alone.crew = scope_copy(scope, &(Crew){.threads = 1}, sizeof(Crew));
  Choice choice = choice_among(scope, &alone, pool, concept->penalty);
  Best best = best_known(scope, &choice, concept);
  if (!best.improved && has_statement(knowledge, CONSISTENT, LIMIT)) { /* AQ-11's terms fit every row that can be */
    add_whole(pool, task, aq_cover(scope, task, 1));
    choice = choice_among(scope, &alone, pool, concept->penalty);
  }
  product_improve(scope,
                  (Job){.crew = alone.crew,
                        .patience = best.improved ? POOL_PATIENCE : CONSTRAINED_PATIENCE,
                        .deadline = task->deadline},
                  choice.plan.product, choice.scale, &best);
  adopt(scope, &choice, best, concept);
}

/* Preferences of the user's own, and constraints that no grown terms satisfy, need all terms. */
Concept concept_learn(Scope *outer, Crew *crew, const Lesson *lesson, const Space *space, uint32_t class,
                      double deadline) {
  Scope *scope = scope_child(outer);
  Task task = task_new(scope, crew, lesson, space, deadline);
  Concept concept = {class, NULL, 0, -1, 0};
  if (lesson->options.method == KII_AQ) {
    Family *terms = family_new(scope, space->vocabulary->count, false);
    add_whole(terms, &task, aq_cover(scope, &task, MAX(lesson->options.beam, 1)));
    concept.terms = terms;
  } else {
    bool preferring = has_statement(space->knowledge, PREFER, PREFER);
    grow_concept(scope, &task, &concept);
    if (deadline > 0) concept.bound = unavoidable_cost(scope, space->examples);
    if (preferring) concept.terms = NULL;
    if (!concept.terms || lesson->options.method == KII_OPTIMAL)
      (concept.terms && deadline > 0 ? try_proof : prove_optimum)(scope, &task, &concept);
    if (preferring) concept.cost = -1;
  }
  if (!concept.terms)
    FAIL_IN(scope, space->examples->tables.at[0], NULL,
            "no rule set for the class '%.*s' satisfies the statements; `kii explain` shows which conflict",
            SHOWN(lesson->classes.at[class]));
  concept.terms = family_distinct(outer, concept.terms, NULL, false, NULL);
  scope_close(scope);
  return concept;
}
