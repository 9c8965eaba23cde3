/* What all tests share: building problems from text, and gathering what a solver says. */
#ifndef KII_TESTS_SUPPORT_H
#define KII_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "api/api.h"

#include <cmocka.h>

#undef fail

/* Memory that lasts until `scratch_clear`, which is every test's teardown. */
extern Scope *scratch;
int scratch_clear(void **state);
#define TEST(function) cmocka_unit_test_teardown(function, scratch_clear)

const char *format(const char *pattern, ...) PRINTF_LIKE(1);
/* The seeded source of all randomness. */
void seed_with(uint64_t seed);
uint32_t below(uint32_t bound);
static inline bool chance(uint32_t percent) { return below(100) < percent; }
/* How many cases a property test tries: KII_TEST_CASES percent of the usual number. */
unsigned cases(unsigned usual);

/* Makes a file that problems can name, until the scratch is cleared. */
void put_file(const char *name, const char *content);
kii_context *test_context(void);
kii_source source_of(const char *text);
/* These fail the test on an error. What they return is freed with the scratch. */
kii_problem *problem_of(const char *text);
kii_problem *owned_problem(kii_problem *problem);
kii_solver *solver_for(const kii_problem *problem, kii_options options);
kii_solver *solver_of(const char *text);
void expect_ok(kii_status status, const kii_error *error);
#define OK(call) expect_ok(call, &last_error)
extern kii_error last_error;
/* Printed when an expectation fails. */
extern const char *test_case;
void expect_text(const char *got, const char *wanted, const char *what);

kii_status gather(void *text, const kii_batch *batch);
const char *listed(kii_solver *solver, uint64_t limit);
const char *counted(kii_solver *solver);
const char *sorted_lines(const char *text);
size_t line_count(const char *text);
/* The sorted solutions of a problem. */
const char *solutions(const char *text);
/* The first error that reading, planning or counting gives, as "file:line:column: message". */
const char *error_of(const char *text);
void expect_error(const char *text, const char *position, const char *words);

#endif
