/* A caller's own knowledge beside KII's: a check digit as a constraint, and a preference between codes.
 *
 * Build: cc own_automaton.c $(pkg-config --cflags --libs kii) */
#include <kii/kii.h>
#include <stdio.h>

/* The state is the number that was read so far, modulo 7. */
static kii_verdict step_remainder(void *user, uint64_t state, const kii_letter *letter, uint64_t *next) {
  (void)user;
  *next = (state * 10 + letter->code - '0') % 7;
  return KII_UNKNOWN;
}

static int is_multiple(void *user, uint64_t state) {
  (void)user;
  return state == 0;
}

/* One code beats another if no digit of it is greater, and some digit is less. The state says whether one was. */
static kii_verdict step_digits(void *user, uint64_t state, const kii_letter *letter, uint64_t *next) {
  (void)user;
  *next = state || letter->code < letter->other;
  return letter->code > letter->other || letter->other == KII_END ? KII_DEAD : KII_UNKNOWN;
}

static int has_less(void *user, uint64_t state) {
  (void)user;
  return state != 0;
}

/* Replaces `*problem` with its integration with the automaton. */
static kii_status add(kii_context *context, kii_callbacks callbacks, kii_problem **problem, kii_error *error) {
  kii_automaton *automaton = NULL;
  kii_problem *knowledge = NULL, *before = *problem;
  *problem = NULL;
  kii_status status = kii_automaton_from_callbacks(context, &callbacks, &automaton, error);
  if (!status)
    status = (callbacks.is_relation ? kii_automaton_prefer : kii_automaton_require)(automaton, &knowledge, error);
  if (!status) status = kii_problem_integrate(before, knowledge, problem, error);
  kii_problem_release(before);
  kii_problem_release(knowledge);
  kii_automaton_release(automaton);
  return status;
}

static kii_status print(void *user, const kii_batch *batch) {
  return fwrite(batch->data, 1, batch->size, user) == batch->size ? KII_OK : KII_CALLBACK_FAILED;
}

int main(void) {
  kii_context *context = kii_context_new();
  kii_source source = {.text = "space strings [1-9] matching /.{3}/\nforbid /.*(11|22).*/"};
  kii_problem *problem = NULL;
  kii_solver *solver = NULL;
  kii_error error;
  kii_status status = kii_problem_read(context, &source, &problem, &error);
  if (!status) status = add(context, (kii_callbacks){.step = step_remainder, .accepts = is_multiple}, &problem, &error);
  if (!status)
    status =
        add(context, (kii_callbacks){.step = step_digits, .accepts = has_less, .is_relation = 1}, &problem, &error);
  if (!status) status = kii_solver_new(problem, NULL, &solver, &error);
  if (!status) status = kii_solve(solver, KII_ALL, print, stdout, &error);
  if (status) (void)fprintf(stderr, "%s\n", error.message);
  kii_solver_free(solver);
  kii_problem_release(problem);
  kii_context_free(context);
  return status != KII_OK;
}
