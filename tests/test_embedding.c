/* The library as a backend: failed allocations, limits, many threads, OpenMP regions and forks. */
#include "support.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The linker sends the library's allocations here. */
static _Atomic long countdown = -1, outstanding;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *block, size_t size);
void __real_free(void *block);

static void *counted_block(void *block) {
  outstanding += block != NULL;
  return block;
}

void *__wrap_malloc(size_t size) { return countdown-- ? counted_block(__real_malloc(size)) : NULL; }
void *__wrap_calloc(size_t count, size_t size) {
  return countdown-- ? counted_block(__real_calloc(count, size)) : NULL;
}
void *__wrap_realloc(void *block, size_t size) {
  return !block ? __wrap_malloc(size) : countdown-- ? __real_realloc(block, size) : NULL;
}

void __wrap_free(void *block) {
  outstanding -= block != NULL;
  __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static kii_status tally(void *total, const kii_batch *batch) {
  *(uint64_t *)total += batch->count;
  return KII_OK;
}

static kii_status use_everything(const char *text, uint64_t *total) {
  kii_context *context = kii_context_new();
  kii_source source = source_of(text);
  kii_problem *problem = NULL;
  kii_solver *solver = NULL;
  const char *answer = NULL;
  int found = 0;
  kii_status status = context ? kii_problem_read(context, &source, &problem, NULL) : KII_MEMORY_LIMIT;
  if (!status) status = kii_solver_new(problem, &(kii_options){.threads = 2, .format = KII_JSONL}, &solver, NULL);
  if (!status) solver->crew.eager = countdown % 8 == 0;
  if (!status) status = kii_solve(solver, KII_ALL, tally, total, NULL);
  if (!status) status = kii_sample(solver, 2, 0, 0, tally, total, NULL);
  if (!status) status = kii_explain(solver, NULL, &found, &answer, NULL);
  kii_context_free(context);
  kii_problem_release(problem);
  kii_solver_free(solver);
  return status;
}

static void failed_allocations_leak_nothing(void **state) {
  (void)state;
  put_file("e.dat", "a b\nb c d\n");
  put_file("t.csv", "a,b,c\n1,x,yes\n2,y,no\n3,x,no\n");
  put_file("t.pl", "g(X) :- b(X, x) ; a(X, V), V < 2.\n");
  const char *problems[] = {
      "space sets\nhit \"e.dat\"\ndistinguish \"t.csv\"\nprefer minimal then pareto(min size, max count(d))",
      "space strings \"ab\" matching near(/aab/, edit 1)\nprefer pairs /<=>*<a:b><=>*/ then min length",
      ("space rules\ntable \"t.csv\" class c positive yes\ntheory \"t.pl\" goal g overgeneral\nprefer min errors then "
       "general")};
  for (size_t p = 0; p < LENGTH(problems); p++) {
    uint64_t wanted = 0;
    long before = outstanding;
    countdown = 1 << 30;
    assert_int_equal(use_everything(problems[p], &wanted), KII_OK);
    for (long at = 0, all = (1 << 30) - countdown; at < all; at += 1 + all / cases(400)) {
      uint64_t total = 0;
      countdown = at;
      kii_status status = use_everything(problems[p], &total);
      countdown = -1;
      assert_true(status == KII_MEMORY_LIMIT || (status == KII_OK && total == wanted));
      assert_int_equal(outstanding, before);
    }
  }
}

static kii_status cancel_at_once(void *cancel, const kii_batch *batch) {
  (void)batch;
  kii_cancel_request(cancel);
  return KII_OK;
}

static kii_status stop_at_once(void *user, const kii_batch *batch) { return batch && !user ? KII_STOPPED : KII_OK; }

static void limits_stop_the_work(void **state) {
  (void)state;
  kii_problem *huge = problem_of("space strings [a-z] matching /.{20}/");
  kii_cancel *cancel = kii_cancel_new();
  const char *count = NULL;
  uint64_t total = 0;
  assert_int_equal(
      kii_solve(solver_for(huge, (kii_options){.limits.cancel = cancel}), KII_ALL, cancel_at_once, cancel, NULL),
      KII_CANCELLED);
  assert_int_equal(kii_solve(solver_for(huge, (kii_options){.limits.seconds = 0.05}), KII_ALL, tally, &total, NULL),
                   KII_TIME_LIMIT);
  kii_solver *solver = solver_for(huge, (kii_options){0});
  assert_int_equal(kii_solve(solver, KII_ALL, stop_at_once, NULL, NULL), KII_STOPPED);
  assert_string_equal(counted(solver), "19928148895209409152340197376");
  assert_int_equal(kii_begin(solver, 1, "0.0.0.1", NULL), KII_BAD_INPUT);
  solver = solver_for(problem_of("space strings \"ab\" matching /.*a.{30}.*/ & /.{90}/ & ~/.*b.{29}b.*/"),
                      (kii_options){.limits.bytes = 8 << 20});
  assert_int_equal(kii_count(solver, &count, NULL), KII_MEMORY_LIMIT);
  kii_cancel_free(cancel);
}

static const char *const barcodes = "space strings \"ACGT\" matching /.{9}/";

/* Returns its argument if all is well. */
static void *extend_and_list(void *problem) {
  kii_problem *more = NULL, *both = NULL;
  kii_solver *solver = NULL;
  uint64_t total = 0;
  if (!kii_problem_read(test_context(), &(kii_source){.text = "forbid /A.*/"}, &more, NULL) &&
      !kii_problem_integrate(problem, more, &both, NULL) &&
      !kii_solver_new(both, &(kii_options){.threads = 2}, &solver, NULL)) {
    solver->crew.eager = true;
    kii_solve(solver, KII_ALL, tally, &total, NULL);
  }
  kii_solver_free(solver);
  kii_problem_release(both);
  kii_problem_release(more);
  return total == 3 << 16 ? problem : NULL;
}

static void many_callers_share_a_problem(void **state) {
  (void)state;
  kii_problem *problem = problem_of(barcodes);
  pthread_t threads[4];
  _Atomic int failures = 0;
  for (size_t t = 0; t < LENGTH(threads); t++)
    assert_int_equal(pthread_create(&threads[t], NULL, extend_and_list, problem), 0);
  for (size_t t = 0; t < LENGTH(threads); t++) {
    void *result = NULL;
    pthread_join(threads[t], &result);
    assert_non_null(result);
  }
#pragma omp parallel num_threads(3)
  failures += !extend_and_list(problem);
  assert_int_equal(failures, 0);
}

static void a_forked_child_can_search(void **state) {
  (void)state;
  if (getenv("TSAN_OPTIONS")) skip(); /* that sanitizer lets no forked child start a thread */
  kii_problem *problem = problem_of(barcodes);
  assert_non_null(extend_and_list(problem));
  pid_t child = fork();
  if (!child) alarm(20), _exit(!extend_and_list(problem));
  int status = 1;
  waitpid(child, &status, 0);
  assert_int_equal(status, 0);
}

static void equal_trees_are_stored_once(void **state) {
  (void)state;
  put_file("t.csv", "a,c\nx,yes\ny,no\n");
  const Node *a = node_of(problem_of("table \"t.csv\" class c positive yes")),
             *b = node_of(problem_of("\ntable \"t.csv\" class c positive no"));
  assert_ptr_equal(a->child[0]->child[0]->child[0], b->child[0]->child[0]->child[0]);
  assert_ptr_equal(problem_of(barcodes), problem_of(barcodes));
  kii_problem *chain = kii_problem_retain(problem_of(barcodes)), *step = problem_of("forbid /A.*/");
  for (int i = 0; i < 200000; i++) {
    kii_problem *before = chain;
    OK(kii_problem_integrate(before, step, &chain, &last_error));
    kii_problem_release(before);
  }
  assert_string_equal(counted(solver_for(owned_problem(chain), (kii_options){0})), "196608");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(a_forked_child_can_search), TEST(failed_allocations_leak_nothing),
                                     TEST(limits_stop_the_work), TEST(many_callers_share_a_problem),
                                     TEST(equal_trees_are_stored_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
