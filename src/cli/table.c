/* The one table of commands, and how each begins and ends. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#define PROBLEM "[FILE...] [-e STATEMENT]..."

const Command commands[COMMAND_COUNT] = {
    [SOLVE] = {"solve", PROBLEM, "list the solutions, one a line", run_solve},
    [COUNT] = {"count", PROBLEM, "print their exact number, or `infinite`", run_count},
    [SAMPLE] = {"sample", PROBLEM, "draw solutions uniformly", run_sample},
    [PICK] = {"pick", "--distance METRIC D " PROBLEM, "list solutions that are pairwise far apart", run_pick},
    [QUERY] = {"query", "empty|unique|member HYPOTHESIS|subset STATEMENT " PROBLEM,
               "answer `true` or `false` about the solutions", run_query},
    [CLASSIFY] = {"classify", "--data FILE " PROBLEM, "say of each new row whether all, some or no solutions cover it",
                  run_classify},
    [EXPLAIN] = {"explain", PROBLEM, "show what conflicts, or why a hypothesis is no solution", run_explain},
    [LEARN] = {"learn", "[TABLE --class COLUMN] " PROBLEM, "learn one short model of a table", run_learn},
    [PREDICT] = {"predict", "MODEL TABLE", "print the class that a model gives each row", run_predict},
    [SERVE] = {"serve", "", "answer over HTTP, and print the URL once it listens", NULL},
    [REPORT] = {"report", PROBLEM, "write one page about the knowledge and its solutions", run_report},
    [BENCH] = {"bench", "", "stress this machine with generated problems, on ever more threads", run_bench},
    [DOT] = {"dot", PROBLEM, "draw the expression tree or the automaton, for Graphviz", run_dot},
};

CommandId command_named(const char *name) {
  CommandId id = 0;
  while (id < COMMAND_COUNT && strcmp(name, commands[id].name) != 0) id++;
  return id;
}

int run_command(Invocation *invocation, Runner *run, int argc, char **argv) {
  invocation->arguments = calloc((size_t)argc, sizeof(Argument));
  invocation->context = kii_context_new();
  if (!invocation->arguments || !invocation->context) usage_error("out of memory");
  parse_arguments(invocation, argc, argv);
  invocation->limits = (kii_limits){option_seconds(invocation, O_TIME_LIMIT, 0),
                                    option_size(invocation, O_MEMORY_LIMIT, 0), catch_signals()};
  if (invocation->limits.bytes) prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* huge pages round up what is resident */
  if (invocation->value[O_HELP]) print_help(stdout, &commands[invocation->command]);
  int status = invocation->value[O_HELP] ? conclude(invocation, KII_OK, EXIT_DONE) : run(invocation);
  kii_solver_free(invocation->solver);
  kii_problem_release(invocation->problem);
  kii_problem_release(invocation->only);
  kii_context_free(invocation->context);
  free(invocation->arguments);
  return status;
}
