/* Measurements that need the C API. Usage: probe first|rate|pieces|extend PROBLEM [MORE]
 *
 * first:  the seconds to pull the first MORE solutions.
 * rate:   the seconds to list everything, by callback and by pulling.
 * pieces: the seconds to walk the top of the tree, then those of each piece below it, as for 64 processes.
 * extend: the seconds to read and count a problem, then to integrate MORE with it and count again. */
#include <kii/kii.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static kii_error error;

static double lap(void) {
  static struct timespec before;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  double seconds = (double)(now.tv_sec - before.tv_sec) + 1e-9 * (double)(now.tv_nsec - before.tv_nsec);
  before = now;
  return seconds;
}

static void check(kii_status status) {
  if (status == KII_OK) return;
  (void)fprintf(stderr, "%s:%u: %s\n", error.file, error.line, error.message);
  exit(2);
}

static kii_status ignore(void *user, const kii_batch *batch) {
  (void)user, (void)batch;
  return KII_OK;
}

static int time_piece(void *granting, uint64_t piece, int64_t *bound) {
  (void)piece, (void)bound;
  if (granting) printf("%.9f\n", lap());
  return granting != NULL;
}

static void keep_value(void *user, int64_t *value) { (void)user, (void)value; }

static void count(const kii_problem *problem, kii_options options) {
  kii_solver *solver = NULL;
  const char *digits = NULL;
  check(kii_solver_new(problem, &options, &solver, &error));
  if (options.cluster) check(kii_is_empty(solver, &(int){0}, &error)), lap();
  check(kii_count(solver, &digits, &error));
  kii_solver_free(solver);
  printf("%.9f\n", lap());
}

static void list(const kii_problem *problem, int pulling, uint64_t limit) {
  kii_solver *solver = NULL;
  check(kii_solver_new(problem, NULL, &solver, &error));
  check(pulling ? kii_begin(solver, limit, NULL, &error) : kii_solve(solver, limit, ignore, NULL, &error));
  for (kii_batch batch = {.size = (size_t)pulling}; batch.size;) check(kii_next(solver, &batch, &error));
  kii_solver_free(solver);
  printf("%.4f\n", lap());
}

int main(int argc, char **argv) {
  kii_context *context = kii_context_new();
  kii_problem *problem = NULL, *more = NULL, *both = NULL;
  if (argc < 3) return (void)fputs("usage: probe first|rate|pieces|extend PROBLEM [MORE]\n", stderr), 2;
  lap();
  check(kii_problem_read(context, &(kii_source){.name = argv[2]}, &problem, &error));
  for (int pass = 0; pass < 2; pass++) {
    if (!strcmp(argv[1], "first")) {
      if (pass) list(problem, pass, argc > 3 ? strtoull(argv[3], NULL, 10) : 1);
    } else if (!strcmp(argv[1], "rate")) {
      list(problem, pass, KII_ALL);
    } else if (!strcmp(argv[1], "pieces")) {
      count(problem, (kii_options){.threads = 1,
                                   .cluster = &(kii_cluster){0, 64, time_piece, keep_value, pass ? problem : NULL}});
    } else {
      if (pass) check(kii_problem_read(context, &(kii_source){.name = argv[3]}, &more, &error));
      if (pass) check(kii_problem_integrate(problem, more, &both, &error));
      count(pass ? both : problem, (kii_options){0});
    }
  }
  kii_problem_release(both);
  kii_problem_release(more);
  kii_problem_release(problem);
  kii_context_free(context);
  return 0;
}
