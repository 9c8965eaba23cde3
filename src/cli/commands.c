/* The commands that ask about a problem's solutions. */
#include "cli/cli.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void explain_none(Invocation *invocation) {
  const char *why = NULL;
  bool known = kii_describe(invocation->solver, KII_WHY_EMPTY, &why, NULL) == KII_OK;
  (void)fprintf(stderr, "kii: no solutions%s%s\n", known ? ": " : "", known ? why : "");
}

/* An empty shard is an ordinary outcome of a job array. */
static int conclude_list(Invocation *invocation, kii_status status, uint64_t wanted) {
  bool none = status == KII_OK && wanted && !invocation->printed;
  int empty = 1;
  if (none && invocation->value[O_SHARD]) status = kii_is_empty(invocation->solver, &empty, &invocation->error);
  if (none && empty && status == KII_OK) explain_none(invocation);
  return conclude(invocation, status, none && empty ? EXIT_NONE : EXIT_DONE);
}

int run_solve(Invocation *invocation) {
  uint64_t limit = option_number(invocation, O_COUNT, KII_ALL, 0, KII_ALL - 1);
  kii_status status = open_solver(invocation);
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
  if (status == KII_OK) status = kii_solve(invocation->solver, limit, write_batch, invocation, &invocation->error);
  return conclude_list(invocation, status, limit);
}

int run_count(Invocation *invocation) {
  const char *count = NULL;
  kii_status status = open_solver(invocation);
  if (status == KII_OK) status = kii_count(invocation->solver, &count, &invocation->error);
  if (status == KII_OK) printf("%s\n", count);
  return conclude(invocation, status, EXIT_DONE);
}

int run_sample(Invocation *invocation) {
  uint64_t count = option_number(invocation, O_COUNT, 1, 0, UINT32_MAX),
           seed = option_number(invocation, O_SEED, 0, 0, UINT64_MAX);
  kii_status status = open_solver(invocation);
  if (status == KII_OK)
    status = kii_sample(invocation->solver, count, seed, invocation->value[O_DISTINCT] != NULL, write_batch, invocation,
                        &invocation->error);
  return conclude_list(invocation, status, count);
}

int run_pick(Invocation *invocation) {
  if (!invocation->value[O_DISTANCE]) usage_error("`kii pick` needs --distance, as in --distance hamming 3");
  kii_metric metric = (kii_metric)option_choice(invocation, O_DISTANCE, 0);
  uint32_t distance = (uint32_t)parse_number(invocation->second, "the D of --distance", 0, 1000000);
  uint64_t limit = option_number(invocation, O_COUNT, KII_ALL, 0, KII_ALL - 1);
  kii_status status = open_solver(invocation);
  if (status == KII_OK)
    status = kii_pick(invocation->solver, metric, distance, limit, write_batch, invocation, &invocation->error);
  return conclude_list(invocation, status, limit);
}

static kii_status ask_subset(Invocation *invocation, const char *statement, int *answer) {
  kii_problem *constraints = NULL;
  kii_status status = add_source(invocation, (kii_source){.name = "<subset>", .text = statement}, &constraints);
  if (status == KII_OK) status = kii_is_subset(invocation->solver, constraints, answer, &invocation->error);
  kii_problem_release(constraints);
  return status;
}

int run_query(Invocation *invocation) {
  const char *query = take_operand(invocation, "empty, unique, member HYPOTHESIS or subset STATEMENT");
  bool member = !strcmp(query, "member"), subset = !strcmp(query, "subset"), empty = !strcmp(query, "empty");
  if (!member && !subset && !empty && strcmp(query, "unique") != 0)
    usage_error("the query is empty, unique, member or subset, not '%s'", query);
  const char *operand =
      member || subset ? take_operand(invocation, member ? "a hypothesis after `member`" : "a statement after `subset`")
                       : NULL;
  int answer = 0;
  kii_status status = open_solver(invocation);
  if (status == KII_OK)
    status = member   ? kii_is_member(invocation->solver, operand, &answer, &invocation->error)
             : subset ? ask_subset(invocation, operand, &answer)
                      : (empty ? kii_is_empty : kii_is_unique)(invocation->solver, &answer, &invocation->error);
  if (status == KII_OK) puts(answer ? "true" : "false");
  return conclude(invocation, status, answer ? EXIT_DONE : EXIT_NONE);
}

static kii_status print_class(void *context, kii_class verdict, const char *count) {
  Invocation *invocation = context;
  if (printf("%s%s,%s\n", invocation->printed++ ? "" : "class,covering\n",
             verdict == KII_POSITIVE   ? "positive"
             : verdict == KII_NEGATIVE ? "negative"
                                       : "unknown",
             count) < 0)
    return KII_CALLBACK_FAILED;
  return KII_OK;
}

int run_classify(Invocation *invocation) {
  if (!invocation->value[O_DATA]) usage_error("`kii classify` needs --data FILE");
  kii_status status = open_solver(invocation);
  kii_source table = file_source(invocation, invocation->value[O_DATA]);
  int empty = 0;
  if (status == KII_OK) status = kii_classify(invocation->solver, &table, print_class, invocation, &invocation->error);
  if (status == KII_OK && !invocation->printed) status = kii_is_empty(invocation->solver, &empty, &invocation->error);
  if (status == KII_OK && !invocation->printed && !empty) puts("class,covering");
  return conclude_list(invocation, status, (uint64_t)empty);
}

int run_explain(Invocation *invocation) {
  const char *text = NULL;
  int found = 0;
  kii_status status = open_solver(invocation);
  if (status == KII_OK)
    status = kii_explain(invocation->solver, invocation->value[O_HYPOTHESIS], &found, &text, &invocation->error);
  if (status == KII_OK) (void)fputs(text, stdout);
  return conclude(invocation, status, EXIT_DONE);
}

int run_dot(Invocation *invocation) {
  const char *text = NULL;
  kii_description what = invocation->value[O_ATT]         ? KII_AUTOMATON_ATT
                         : invocation->value[O_AUTOMATON] ? KII_AUTOMATON_DOT
                                                          : KII_TREE_DOT;
  kii_status status = open_solver(invocation);
  if (status == KII_OK) status = kii_describe(invocation->solver, what, &text, &invocation->error);
  if (status == KII_OK) (void)fputs(text, stdout);
  return conclude(invocation, status, EXIT_DONE);
}

int run_report(Invocation *invocation) {
  const char *page = NULL, *path = invocation->value[O_OUTPUT];
  kii_status status = open_solver(invocation);
  if (status == KII_OK) status = kii_describe(invocation->solver, KII_REPORT, &page, &invocation->error);
  if (status == KII_OK && !path) (void)fputs(page, stdout);
  return conclude(invocation, status, status != KII_OK || !path || save_file(path, page) ? EXIT_DONE : EXIT_BAD);
}
