#include "oracle.h"

#include <stdlib.h>

void model_add(Model *model, const char *name, size_t size) {
  PUSH(scratch, model->names, name);
  PUSH(scratch, model->sizes, size);
  model->alive = scope_resize(scratch, model->alive, ++model->count, 1);
  model->alive[model->count - 1] = true;
}

void model_state(Model *model, const char *statement) { text_format(&model->statements, "%s\n", statement); }

void model_require(Model *model, Fact fact) {
  model_state(model, fact.text);
  for (size_t h = 0; h < model->count; h++) model->alive[h] &= fact.holds[h];
}

static Amount random_sum(Model *model) {
  static const struct {
    const char *text;
    int64_t sixths;
  } factors[] = {{"+ ", 6},     {"+ ", 6},     {"+ ", 6},  {"+ 2*", 12},
                 {"+ 0.5*", 3}, {"+ 1/3*", 2}, {"- ", -6}, {"- 1.5*", -9}};
  Amount sum = {"", NEW(scratch, int64_t, model->count)};
  for (uint32_t parts = 1 + chance(40) + chance(15); parts; parts--) {
    Amount measure = model->measure(model);
    size_t f = below(LENGTH(factors));
    sum.text = format("%s %s%s", sum.text, factors[f].text, measure.text);
    for (size_t h = 0; h < model->count; h++) sum.values[h] += measure.values[h] * factors[f].sixths / 6;
  }
  return sum;
}

Fact random_limit(Model *model) {
  static const char *const comparisons[] = {"<=", ">=", "<=", ">=", "<", ">", "="};
  Amount sum = random_sum(model);
  int64_t limit = model->count ? sum.values[below((uint32_t)model->count)] : 0;
  const char *comparison = comparisons[below(LENGTH(comparisons))];
  Fact fact = {format("require%s %s %lld/%d", sum.text, comparison, (long long)limit, SIXTHS),
               NEW(scratch, bool, model->count)};
  for (size_t h = 0; h < model->count; h++)
    fact.holds[h] = strchr(comparison, sum.values[h] < limit ? '<' : sum.values[h] > limit ? '>' : '=') != NULL;
  return fact;
}

static const char *prefer_sums(Model *model, size_t width) {
  Amount sums[3];
  const char *text = "";
  for (size_t d = 0; d < width; d++) {
    bool most = chance(30);
    sums[d] = random_sum(model);
    text = format("%s%s%s%s", text, d ? ", " : "", most ? "max" : "min", sums[d].text);
    for (size_t h = 0; most && h < model->count; h++) sums[d].values[h] *= -1;
  }
  int64_t best = INT64_MAX, margin = width == 1 && chance(60) ? below(5) : 0;
  bool percent = chance(25), *before = scope_copy(scratch, model->alive, model->count);
  for (size_t h = 0; h < model->count; h++)
    if (before[h]) best = MIN(best, sums[0].values[h]);
  for (size_t x = 0; x < model->count; x++) {
    if (width == 1 && before[x])
      model->alive[x] = percent ? 4 * (sums[0].values[x] - best) <= margin * llabs(best)
                                : sums[0].values[x] - best <= margin * SIXTHS / 2;
    for (size_t y = 0; width > 1 && y < model->count && model->alive[x]; y++) {
      bool no_worse = before[y], better = false;
      for (size_t d = 0; d < width; d++)
        no_worse &= sums[d].values[y] <= sums[d].values[x], better |= sums[d].values[y] < sums[d].values[x];
      model->alive[x] = !(no_worse && better);
    }
  }
  return width > 1 ? format("pareto(%s)", text)
         : percent ? format("%s within %d%%", text, (int)margin * 25)
                   : format("%s within %d/2", text, (int)margin);
}

/* Whatever a survivor reaches along the relations, through all of H, is beaten. */
static void prefer_relations(Model *model, const Relation *relations, size_t count) {
  bool *beaten = NEW(scratch, bool, model->count);
  size_t *queue = NEW(scratch, size_t, 2 * model->count), end = 0;
  for (size_t h = 0; h < model->count; h++)
    if (model->alive[h]) queue[end++] = h;
  for (size_t next = 0; next < end; next++)
    for (size_t x = 0; x < model->count; x++)
      for (size_t r = 0; r < count; r++)
        if (!beaten[x] && relations[r].beats[queue[next] * model->count + x]) beaten[queue[end++] = x] = true;
  for (size_t h = 0; h < model->count; h++) model->alive[h] &= !beaten[h];
}

void model_prefer(Model *model) {
  const char *statements[2] = {NULL, NULL};
  model->constrained = scope_copy(scratch, model->alive, model->count);
  for (uint32_t stage = 0, stages = chance(85) + chance(35) + chance(10), united = 2; stage < stages; stage++) {
    Relation relations[2] = {{0}};
    bool of_sums = chance(45);
    united = of_sums || chance(75) ? 1 : united;
    for (size_t r = 0; r < united; r++) {
      relations[r] =
          of_sums ? (Relation){prefer_sums(model, chance(70) ? 1 : 2 + chance(25)), NULL} : model->relation(model);
      statements[r] = format("%s %s", stage ? format("%s then", statements[r]) : "prefer", relations[r].text);
    }
    if (!of_sums) prefer_relations(model, relations, united);
  }
  for (size_t r = 0; r < 2; r++)
    if (statements[r]) model_state(model, statements[r]);
}

const char *model_solutions(const Model *model, const bool *also) {
  Text text = {.scope = scratch};
  for (size_t h = 0; h < model->count; h++)
    if (model->alive[h] && (!also || also[h])) text_format(&text, "%s\n", model->names.at[h]);
  return sorted_lines(text_slice(&text).at);
}

static kii_solver *eager_solver(const kii_problem *problem, kii_options options, unsigned off) {
  kii_solver *solver = solver_for(problem, options);
  solver->crew.eager = options.threads > 1;
  solver->crew.off = off;
  return solver;
}

static void check_listing(kii_solver *solver, const char *wanted, const char *what) {
  expect_text(sorted_lines(listed(solver, KII_ALL)), wanted, what);
  expect_text(counted(solver), format("%zu", line_count(wanted)), format("the count of %s", what));
}

static const char *drawn(kii_solver *solver, uint64_t count, bool distinct) {
  Text text = {.scope = scratch};
  OK(kii_sample(solver, count, 5, distinct, gather, &text, &last_error));
  return text_slice(&text).at;
}

static const char *paged(kii_solver *solver, size_t total) {
  Text text = {.scope = scratch};
  const char *cursor = NULL;
  for (size_t before = SIZE_MAX; before != text.size;) {
    before = text.size;
    OK(kii_begin(solver, 1 + below((uint32_t)total / 2 + 2), cursor, &last_error));
    for (kii_batch batch = {.size = 1}; batch.size; gather(&text, &batch)) OK(kii_next(solver, &batch, &last_error));
    OK(kii_cursor(solver, &cursor, &last_error));
    cursor = format("%s", cursor);
  }
  return text_slice(&text).at;
}

static void check_threads(const kii_problem *problem, kii_solver *plain, const char *wanted) {
  const char *order = listed(plain, KII_ALL), *sample = drawn(plain, 40, false);
  size_t total = line_count(wanted);
  for (unsigned threads = 2; threads <= 8; threads *= 4) {
    kii_solver *solver = eager_solver(problem, (kii_options){.threads = threads}, 0);
    expect_text(listed(solver, KII_ALL), order, "the listing on several threads");
    expect_text(counted(solver), format("%zu", total), "the count on several threads");
    if (threads > 2) continue;
    expect_text(drawn(solver, 40, false), sample, "the sample on several threads");
    expect_text(paged(solver, total), order, "the pages");
  }
  check_listing(eager_solver(problem, (kii_options){.threads = 2, .unordered = 1}, 0), wanted, "the unordered listing");
  expect_text(sorted_lines(drawn(plain, total, true)), wanted, "a distinct sample of all");
  Text shards = {.scope = scratch};
  for (uint32_t shard = 1; shard <= 3; shard++) {
    kii_solver *solver = solver_for(problem, (kii_options){.threads = 1, .shard = shard, .shards = 3});
    const char *part = listed(solver, KII_ALL);
    expect_text(counted(solver), format("%zu", line_count(part)), "the count of a shard");
    text_put(&shards, part);
  }
  expect_text(sorted_lines(text_slice(&shards).at), wanted, "the shards");
}

static size_t index_of(const Model *model, const char *line) {
  size_t h = 0;
  while (h < model->count && !slice_equal(slice_of(model->names.at[h]), (Slice){line, strcspn(line, "\n")})) h++;
  assert_true(h < model->count);
  return h;
}

static void check_size_order(const Model *model, const kii_problem *problem, const char *wanted) {
  const char *lines = listed(eager_solver(problem, (kii_options){.threads = 1 + below(2), .by_size = 1}, 0), KII_ALL);
  expect_text(sorted_lines(lines), wanted, "the listing by size");
  for (size_t size = 0; *lines; lines += strcspn(lines, "\n") + 1) {
    assert_true(model->sizes.at[index_of(model, lines)] >= size);
    size = model->sizes.at[index_of(model, lines)];
  }
}

static void expect_answer(int answer, bool wanted, const char *what) {
  expect_text(answer ? "true" : "false", wanted ? "true" : "false", what);
}

static void check_hypothesis(const Model *model, kii_solver *solver, size_t h) {
  const char *name = model->names.at[h], *why = NULL;
  int answer = 0;
  OK(kii_is_member(solver, name, &answer, &last_error));
  expect_answer(answer, model->alive[h], format("member '%s'", name));
  OK(kii_explain(solver, name, &answer, &why, &last_error));
  const char *wanted = model->alive[h]         ? "It is a solution"
                       : model->constrained[h] ? "this beats it:\n  "
                                               : "It breaks",
             *found = strstr(why, wanted);
  if (!found) expect_text(why, wanted, format("explaining '%s'", name));
  else if (!model->alive[h] && model->constrained[h])
    assert_true(model->constrained[index_of(model, found + strlen(wanted))]);
}

static void check_queries(Model *model, const kii_problem *problem, kii_solver *solver, size_t total) {
  int answer = 0;
  const char *why = NULL;
  OK(kii_is_empty(solver, &answer, &last_error));
  expect_answer(answer, !total, "empty");
  OK(kii_is_unique(solver, &answer, &last_error));
  expect_answer(answer, total == 1, "unique");
  OK(kii_explain(solver, NULL, &answer, &why, &last_error));
  expect_answer(answer, !total, "whether there is a conflict");
  for (size_t tries = 0; model->count && tries < 3; tries++) {
    size_t h = below((uint32_t)model->count);
    for (size_t i = 0; tries && i < model->count && !(tries == 1 ? model->alive : model->constrained)[h]; i++)
      h = (h + 1) % model->count;
    check_hypothesis(model, chance(50) ? solver : solver_for(problem, (kii_options){.threads = 1}), h);
  }
  Fact fact = model->fact(model);
  const char *filtered = model_solutions(model, fact.holds);
  test_case = format("%s--only %s", test_case, fact.text);
  OK(kii_is_subset(solver, problem_of(fact.text), &answer, &last_error));
  expect_answer(answer, line_count(filtered) == total, "subset");
  check_listing(solver_for(problem, (kii_options){.threads = 1, .only = problem_of(fact.text)}), filtered,
                "the filtered listing");
}

void model_check(Model *model) {
  const char *wanted = model_solutions(model, NULL);
  const kii_problem *problem = problem_of(test_case = text_slice(&model->statements).at);
  kii_solver *plain = solver_for(problem, (kii_options){.threads = 1});
  check_listing(plain, wanted, "the listing");
  unsigned rules[] = {1U << below(RULE_COUNT), below(1U << RULE_COUNT), (1U << RULE_COUNT) - 1};
  for (size_t i = 0; i < LENGTH(rules); i++)
    check_listing(eager_solver(problem, (kii_options){.threads = 1}, rules[i]), wanted,
                  format("the listing without rules %x", rules[i]));
  if (model->convex)
    check_listing(solver_for(problem, (kii_options){.threads = 1, .convex = 1}), wanted, "the convex listing");
  if (chance(30)) check_threads(problem, plain, wanted);
  check_size_order(model, problem, wanted);
  check_queries(model, problem, plain, line_count(wanted));
}

void for_models(unsigned count, void (*build)(Model *model)) {
  static const char *const kernels[] = {"plain", "avx2", "avx512"};
  unsigned telling = 0;
  count = cases(count);
  for (unsigned seed = 0; seed < count; seed++) {
    Model model = {.statements.scope = scratch};
    seed_with(seed);
    setenv("KII_KERNELS", kernels[seed % 3], 1);
    text_format(&model.statements, "# seed %u\n", seed);
    build(&model);
    size_t total = line_count(model_solutions(&model, NULL));
    telling += total > 0 && total < model.count;
    scratch_clear(NULL);
  }
  unsetenv("KII_KERNELS");
  assert_true(telling >= count / 4);
}
