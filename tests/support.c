#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static Trap trap;
static Budget budget = {.limit = SIZE_MAX};
static Scope memory = {.trap = &trap, .budget = &budget};
static Random randomness;
static kii_file files[64];
static size_t file_count;
static kii_context *context;
Scope *scratch = &memory;
kii_error last_error;
const char *test_case = "";

int scratch_clear(void **state) {
  (void)state;
  scope_close(scratch);
  kii_context_free(context);
  context = NULL;
  file_count = 0;
  test_case = "";
  return 0;
}

const char *format(const char *pattern, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, pattern);
  assert_true(vasprintf(&text, pattern, arguments) >= 0);
  va_end(arguments);
  scope_defer(scratch, free, text);
  return text;
}

void seed_with(uint64_t seed) { randomness = (Random){seed, 0}; }
uint32_t below(uint32_t bound) { return (uint32_t)(random_next(&randomness) % bound); }

unsigned cases(unsigned usual) {
  const char *percent = getenv("KII_TEST_CASES");
  return percent ? (unsigned)(usual * strtoul(percent, NULL, 10) / 100) + 1 : usual;
}

void put_file(const char *name, const char *content) {
  size_t i = 0;
  while (i < file_count && strcmp(files[i].name, name) != 0) i++;
  assert_true(i < LENGTH(files));
  files[i] = (kii_file){name, content, strlen(content)};
  file_count = MAX(file_count, i + 1);
}

kii_context *test_context(void) { return context ? context : (context = kii_context_new()); }

kii_source source_of(const char *text) {
  return (kii_source){.name = "p", .text = text, .files = files, .file_count = file_count, .sealed = 1};
}

static void print_case(void) {
  (void)fprintf(stderr, "%s\n", test_case);
  for (size_t i = 0; i < file_count; i++) (void)fprintf(stderr, "--- %s\n%.600s", files[i].name, files[i].data);
}

void expect_ok(kii_status status, const kii_error *error) {
  if (status == KII_OK) return;
  print_case();
  (void)fprintf(stderr, "%s:%u:%u: %s\n", error->file, error->line, error->column, error->message);
  assert_int_equal(status, KII_OK);
}

void expect_text(const char *got, const char *wanted, const char *what) {
  if (!strcmp(got, wanted)) return;
  print_case();
  (void)fprintf(stderr, "--- %s gave\n%.1500s\n--- and should give\n%.1500s\n", what, got, wanted);
  assert_true(false);
}

static void release_problem(void *problem) { kii_problem_release(problem); }
static void free_solver(void *solver) { kii_solver_free(solver); }

kii_problem *owned_problem(kii_problem *problem) {
  scope_defer(scratch, release_problem, problem);
  return problem;
}

kii_problem *problem_of(const char *text) {
  kii_problem *problem = NULL;
  kii_source source = source_of(text);
  OK(kii_problem_read(test_context(), &source, &problem, &last_error));
  return owned_problem(problem);
}

kii_solver *solver_for(const kii_problem *problem, kii_options options) {
  kii_solver *solver = NULL;
  OK(kii_solver_new(problem, &options, &solver, &last_error));
  scope_defer(scratch, free_solver, solver);
  return solver;
}

kii_solver *solver_of(const char *text) { return solver_for(problem_of(test_case = text), (kii_options){0}); }

kii_status gather(void *text, const kii_batch *batch) {
  text_add(text, (Slice){batch->data, batch->size});
  return KII_OK;
}

const char *listed(kii_solver *solver, uint64_t limit) {
  Text text = {.scope = scratch};
  OK(kii_solve(solver, limit, gather, &text, &last_error));
  return text_slice(&text).at;
}

const char *counted(kii_solver *solver) {
  const char *count = NULL;
  OK(kii_count(solver, &count, &last_error));
  return format("%s", count);
}

static int compare_lines(const void *a, const void *b) {
  return slice_compare_natural(*(const Slice *)a, *(const Slice *)b);
}

size_t line_count(const char *text) {
  size_t count = 0;
  for (; *text; text++) count += *text == '\n';
  return count;
}

const char *sorted_lines(const char *text) {
  size_t count = line_count(text);
  Slice *lines = NEW(scratch, Slice, count);
  Text sorted = {.scope = scratch};
  for (size_t i = 0; i < count; text += lines[i++].size) lines[i] = (Slice){text, strcspn(text, "\n") + 1};
  qsort(lines, count, sizeof *lines, compare_lines);
  for (size_t i = 0; i < count; i++) text_add(&sorted, lines[i]);
  return text_slice(&sorted).at;
}

const char *solutions(const char *text) { return sorted_lines(listed(solver_of(text), KII_ALL)); }

const char *error_of(const char *text) {
  kii_source source = source_of(text);
  kii_problem *problem = NULL;
  kii_solver *solver = NULL;
  const char *count = NULL;
  kii_error error;
  if (!kii_problem_read(test_context(), &source, &problem, &error) && !kii_solver_new(problem, NULL, &solver, &error))
    kii_count(solver, &count, &error);
  kii_solver_free(solver);
  kii_problem_release(problem);
  return error.status ? format("%s:%u:%u: %s", error.file, error.line, error.column, error.message) : "no error";
}

void expect_error(const char *text, const char *position, const char *words) {
  const char *error = error_of(test_case = text);
  if (strncmp(error, position, strlen(position)) != 0 || !strstr(error, words))
    expect_text(error, format("%s ... %s ...", position, words), "the error");
}
