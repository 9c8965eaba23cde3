/* A solver's life, and the questions that have one answer. */
#include "api/api.h"
#include "report/report.h"

#include <stdlib.h>

enum { THREAD_LIMIT = 1024 };

unsigned kii_default_threads(void) { return MIN(host_cpus(), THREAD_LIMIT); }

Scope *solver_call(kii_solver *solver) {
  solver->listing = NULL;
  scope_close(&solver->call);
  solver->text.size = 0;
  return &solver->call;
}

kii_status solver_failed(kii_solver *solver, kii_error *error) {
  solver_call(solver);
  return report(&solver->session.trap.error, error);
}

static void release_node(void *node) { node_release(node); }

static Knowledge *hold_knowledge(kii_solver *solver, const kii_problem *problem) {
  Scope *scope = &solver->session.scope;
  if (!problem) fail(scope, KII_BAD_INPUT, "the problem is NULL");
  scope_defer(scope, release_node, (void *)node_retain(node_of(problem)));
  return knowledge_of(scope, node_of(problem), (Notes){solver->options.note, solver->options.user});
}

/* The statements of a problem that may only constrain. */
static const Knowledge *solver_constraints(kii_solver *solver, const kii_problem *problem) {
  const Knowledge *knowledge = hold_knowledge(solver, problem);
  EACH_STATEMENT(statement, knowledge)
    if ((statement->body->kind < REQUIRE && statement->body->kind != LET) || statement->body->kind == PREFER)
      FAIL_IN(&solver->session.scope, statement, NULL,
              "only a constraint can stand here, such as `require` or `forbid`; put this statement in the problem");
  space_check(&solver->session.scope, solver->settings.space->kind, knowledge);
  return knowledge;
}

static void bind_names(void *argument) {
  kii_solver *solver = argument;
  Scope *scope = &solver->session.scope;
  const kii_options *options = &solver->options;
  if (options->threads > THREAD_LIMIT)
    fail(scope, KII_BAD_INPUT, "%u threads are more than the limit of %d", options->threads, THREAD_LIMIT);
  if (options->shard > options->shards || !options->shard != !options->shards)
    fail(scope, KII_BAD_INPUT, "a shard is I of N, where I is from 1 to N");
  if (options->format > KII_SYMBOLS) fail(scope, KII_BAD_INPUT, "the format is unknown");
  const Knowledge *knowledge = hold_knowledge(solver, (const kii_problem *)solver->problem);
  solver->settings = (Plan){.scope = scope,
                            .crew = &solver->crew,
                            .space = space_of(scope, knowledge),
                            .knowledge = knowledge,
                            .convex = options->convex};
  if (options->only) solver->only = solver_constraints(solver, options->only);
}

kii_status kii_solver_new(const kii_problem *problem, const kii_options *options, kii_solver **result,
                          kii_error *error) {
  kii_solver *solver = *result = calloc(1, sizeof *solver);
  if (!solver) return report(&(kii_error){.status = KII_MEMORY_LIMIT, .message = "out of memory"}, error);
  if (options) solver->options = *options;
  session_open(&solver->session, &solver->options.limits);
  unsigned threads = solver->options.threads ? solver->options.threads : kii_default_threads();
  solver->crew = (Crew){.threads = threads,
                        .most = threads,
                        .progress = solver->options.progress,
                        .context = solver->options.user,
                        .cluster = solver->options.cluster};
  solver->call = solver->session.scope;
  solver->header.scope = solver->text.scope = &solver->session.scope;
  solver->problem = node_of(problem);
  if (attempt(&solver->session.trap, bind_names, solver) == KII_OK) return succeed(error);
  kii_status status = report(&solver->session.trap.error, error);
  kii_solver_free(solver);
  *result = NULL;
  return status;
}

void kii_solver_free(kii_solver *solver) {
  if (!solver) return;
  scope_close(&solver->call);
  scope_close(&solver->session.scope);
  crew_dismiss(&solver->crew);
  free(solver);
}

void kii_solver_allow(kii_solver *solver, unsigned threads, const kii_limits *limits) {
  solver->crew.threads = threads ? MIN(threads, solver->crew.most) : solver->crew.most;
  if (limits) budget_set(&solver->session.budget, limits);
}

const Plan *solver_plan(kii_solver *solver) {
  if (solver->plan) return solver->plan;
  if (!solver->whole) solver->whole = plan_solve(solver->settings);
  Plan *plan = scope_copy(&solver->session.scope, solver->whole, sizeof *plan);
  if (solver->only) plan->ops->filter(plan, plan->scope, solver->only);
  return solver->plan = plan;
}

Job solver_job(kii_solver *solver, Purpose purpose) {
  const Plan *plan = solver_plan(solver);
  const kii_options *options = &solver->options;
  /* A shard counts the solutions that it would list. */
  if (purpose == FOR_LISTING || options->shards > 1 || options->cluster)
    purpose = options->by_size ? FOR_LISTING_BY_SIZE : FOR_LISTING;
  return job_shared((Job){.crew = &solver->crew,
                          .machine = plan->ops->machine(plan, &solver->call, purpose),
                          .shard = options->shard - 1,
                          .shards = options->shards});
}

kii_status kii_count(kii_solver *solver, const char **count, kii_error *error) {
  SOLVER_TRY(solver, error);
  Scope *scope = solver_call(solver);
  if (solver_plan(solver)->ops->infinite(solver->plan)) text_put(&solver->text, "infinite");
  else big_write(&solver->text, search_count(search_for_counts(scope, solver_job(solver, FOR_COUNTING))));
  *count = text_slice(&solver->text).at;
  return succeed(error);
}

static uint64_t count_up_to(kii_solver *solver, uint64_t limit) {
  Scope *scope = solver_call(solver);
  const Plan *plan = solver_plan(solver);
  Listing *listing =
      listing_new(scope, (Job){.crew = &solver->crew, .machine = plan->ops->machine(plan, scope, FOR_LISTING)},
                  symbols_writer, false, limit);
  uint64_t count = 0;
  for (Batch batch; listing_next(listing, &batch);) count += batch.count;
  return count;
}

kii_status kii_is_empty(kii_solver *solver, int *answer, kii_error *error) {
  SOLVER_TRY(solver, error);
  *answer = count_up_to(solver, 1) == 0;
  return succeed(error);
}

kii_status kii_is_unique(kii_solver *solver, int *answer, kii_error *error) {
  SOLVER_TRY(solver, error);
  *answer = count_up_to(solver, 2) == 1;
  return succeed(error);
}

static const Node *hypothesis_of(kii_solver *solver, const char *text) {
  return read_hypothesis(maker_new(&solver->call, solver->problem->pool), solver->settings.space->kind, slice_of(text));
}

static Plan call_settings(kii_solver *solver) {
  Plan settings = solver->settings;
  settings.scope = &solver->call;
  return settings;
}

kii_status kii_is_member(kii_solver *solver, const char *hypothesis, int *answer, kii_error *error) {
  SOLVER_TRY(solver, error);
  Scope *scope = solver_call(solver);
  const Node *typed = hypothesis_of(solver, hypothesis);
  Word word = {0};
  if (solver->settings.space->kind == RULES && !solver->plan && !solver->only)
    *answer = plan_member(call_settings(solver), typed);
  else
    *answer = solver_plan(solver)->ops->encode(solver->plan, scope, typed, &word) &&
              solver->plan->ops->holds(solver->plan, scope, word);
  return succeed(error);
}

static bool breaks_any(kii_solver *solver, const Knowledge *constraints) {
  const Plan *plan = solver_plan(solver);
  if (plan->languages) languages_declare(plan->languages, constraints);
  EACH_STATEMENT(statement, constraints)
    if (plan->ops->exceeds(plan, &solver->call, statement)) return true;
  return false;
}

kii_status kii_is_subset(kii_solver *solver, const kii_problem *constraints, int *answer, kii_error *error) {
  SOLVER_TRY(solver, error);
  solver_call(solver);
  *answer = !breaks_any(solver, solver_constraints(solver, constraints));
  return succeed(error);
}

void solver_obey(kii_solver *solver, kii_status status) {
  if (status != KII_OK)
    fail(&solver->call, status, status == KII_STOPPED ? "the callback asked to stop" : "the callback failed");
}

typedef struct {
  kii_solver *solver;
  kii_row_sink sink;
  void *user;
} RowSink;

static void pass_row(void *context, kii_class verdict, const char *count) {
  RowSink *self = context;
  solver_obey(self->solver, self->sink(self->user, verdict, count));
}

kii_status kii_classify(kii_solver *solver, const kii_source *table, kii_row_sink sink, void *user, kii_error *error) {
  SOLVER_TRY(solver, error);
  Scope *scope = solver_call(solver);
  const Examples *examples = solver->settings.space->examples;
  const Node *sheet =
      read_table(maker_new(scope, solver->problem->pool), table, examples ? &examples->folded : &(Names){0});
  classify_rows(solver_plan(solver), scope, sheet, pass_row, &(RowSink){solver, sink, user});
  return succeed(error);
}

kii_status kii_explain(kii_solver *solver, const char *hypothesis, int *found, const char **text, kii_error *error) {
  SOLVER_TRY(solver, error);
  solver_call(solver);
  if (solver->settings.space->kind == STRINGS) solver_plan(solver); /* so that its mistakes are reported as such */
  *found = explain(call_settings(solver), hypothesis ? hypothesis_of(solver, hypothesis) : NULL, &solver->text);
  *text = text_slice(&solver->text).at;
  return succeed(error);
}

static void describe_plan(kii_solver *solver) {
  Effort effort = solver->crew.effort;
  text_add(&solver->text, text_slice(solver_plan(solver)->log));
  text_format(&solver->text, "threads: %u\nkernels: %s\nsubsets: %llu\nsteals: %llu\nwaits: %llu\nidle seconds: %.3f\n",
              solver->crew.threads, instruction_set_name(host_instructions()), (unsigned long long)effort.subsets,
              (unsigned long long)effort.steals, (unsigned long long)effort.waits, effort.idle_seconds);
  text_format(&solver->text, "failed swaps: %llu\nshared writes: %llu\n",
              (unsigned long long)effort.contention.lost_swaps, (unsigned long long)effort.contention.shared_writes);
}

static const char *why_empty(kii_solver *solver) {
  solver_plan(solver);
  if (solver->options.shards > 1 && plan_any(solver->plan, &solver->call, NULL))
    return "the problem has some, but this shard has none";
  if (solver->only && plan_any(solver->whole, &solver->call, NULL))
    return "the problem has some, but none passes `--only`";
  if (!preferences_leave_nothing(call_settings(solver))) return "the constraints conflict; `kii explain` shows which";
  return "every hypothesis that satisfies the constraints is beaten, on a cycle or an endless chain of preferences. "
         "Separate `prefer` statements are "
         "united, so opposed ones beat each other's choices: rank them with `then`, or weigh sums with `pareto`. `kii "
         "explain` shows which";
}

kii_status kii_describe(kii_solver *solver, kii_description what, const char **text, kii_error *error) {
  SOLVER_TRY(solver, error);
  Scope *scope = solver_call(solver);
  if (what == KII_PLAN) describe_plan(solver);
  else if (what == KII_WHY_EMPTY) text_put(&solver->text, why_empty(solver));
  else if (what == KII_TREE_DOT) draw_knowledge(scope, solver->problem, &solver->text);
  else if (what == KII_REPORT) write_report(call_settings(solver), solver_plan(solver), &solver->text);
  else if (what == KII_SPACE) text_put(&solver->text, space_words[solver->settings.space->kind]);
  else draw_automaton(solver_plan(solver), scope, what == KII_AUTOMATON_ATT, &solver->text);
  *text = text_slice(&solver->text).at;
  return succeed(error);
}

kii_status kii_symbol_text(kii_solver *solver, uint32_t symbol, const char **text, kii_error *error) {
  SOLVER_TRY(solver, error);
  if (symbol >= plan_symbols(solver_plan(solver))) fail(&solver->call, KII_BAD_INPUT, "there is no symbol %u", symbol);
  solver->text.size = 0;
  plan_write(solver->plan, (Word){&(uint32_t){symbol}, 1}, &solver->text);
  *text = text_slice(&solver->text).at;
  return succeed(error);
}
