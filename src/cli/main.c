#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROBLEM "[FILE...] [-e STATEMENT]..."

const Command commands[COMMAND_COUNT] = {
    [SOLVE] = {"solve", PROBLEM, "list the solutions, one a line", run_solve},
    [COUNT] = {"count", PROBLEM, "print their exact number, or `infinite`", run_count},
    [SAMPLE] = {"sample", PROBLEM, "draw solutions uniformly", run_sample},
    [PICK] = {"pick", "--distance METRIC D " PROBLEM, "list solutions that are pairwise far apart", run_pick},
    [QUERY] = {"query", "empty|unique|member HYPOTHESIS|subset STATEMENT " PROBLEM, "answer `true` or `false` about the solutions", run_query},
    [CLASSIFY] = {"classify", "--data FILE " PROBLEM, "say of each new row whether all, some or no solutions cover it", run_classify},
    [EXPLAIN] = {"explain", PROBLEM, "show what conflicts, or why a hypothesis is no solution", run_explain},
    [LEARN] = {"learn", "[TABLE --class COLUMN] " PROBLEM, "learn one short model of a table", run_learn},
    [PREDICT] = {"predict", "MODEL TABLE", "print the class that a model gives each row", run_predict},
    [SERVE] = {"serve", "", "answer all this over HTTP", NULL},
    [DOT] = {"dot", PROBLEM, "draw the expression tree or the automaton, for Graphviz", run_dot},
};

static int run_general(Invocation *invocation, const char *word) {
  if (!strcmp(word, "--version")) printf("kii %s\n", kii_version());
  else if (!strcmp(word, "--completion")) print_completion();
  else if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) print_help(stdout, NULL);
  else usage_error("there is no command '%s'; see `kii --help`", word);
  return conclude(invocation, KII_OK, EXIT_DONE);
}

/* The server is a program beside this one, so that other commands do not wait for its libraries to load. Its threads
 * share the CPUs among requests, and must not spin while they wait. */
static int start_server(char **arguments) {
  char path[PATH_MAX] = {0};
  if (readlink("/proc/self/exe", path, sizeof path - sizeof "kii-serve") > 0) memcpy(strrchr(path, '/') + 1, "kii-serve", sizeof "kii-serve");
  setenv("OMP_WAIT_POLICY", "passive", 0);
  execv(path, arguments);
  usage_error("cannot start %s: %s", path, strerror(errno));
}

int main(int argc, char **argv) {
  Invocation invocation = {.started = clock_seconds()};
  if (argc < 2) return print_help(stderr, NULL), EXIT_BAD;
  while (invocation.command < COMMAND_COUNT && strcmp(argv[1], commands[invocation.command].name) != 0) invocation.command++;
  if (invocation.command == COMMAND_COUNT) return run_general(&invocation, argv[1]);
  if (invocation.command == SERVE) return start_server(argv + 1);
  invocation.arguments = calloc((size_t)argc, sizeof(Argument));
  invocation.context = kii_context_new();
  if (!invocation.arguments || !invocation.context) usage_error("out of memory");
  parse_arguments(&invocation, argc, argv);
  invocation.limits = option_limits(&invocation);
  invocation.limits.cancel = catch_signals();
  if (invocation.value[O_HELP]) print_help(stdout, &commands[invocation.command]);
  int status = invocation.value[O_HELP] ? conclude(&invocation, KII_OK, EXIT_DONE) : commands[invocation.command].run(&invocation);
  kii_solver_free(invocation.solver);
  kii_problem_release(invocation.problem);
  kii_problem_release(invocation.only);
  kii_context_free(invocation.context);
  free(invocation.arguments);
  return status;
}
