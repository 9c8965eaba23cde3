/* The command. It uses the public API and nothing else. */
#ifndef KII_CLI_CLI_H
#define KII_CLI_CLI_H

#include <kii/kii.h>
#include <stdbool.h>
#include <stdio.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { EXIT_DONE, EXIT_NONE, EXIT_BAD, EXIT_LIMIT };

typedef enum CommandId {
  SOLVE,
  COUNT,
  SAMPLE,
  PICK,
  QUERY,
  CLASSIFY,
  EXPLAIN,
  LEARN,
  PREDICT,
  REPORT,
  DOT,
  BENCH,
  SERVE,
  COMMAND_COUNT
} CommandId;

typedef enum OptionId {
  O_STATEMENT,
  O_COUNT,
  O_SEED,
  O_DISTINCT,
  O_DISTANCE,
  O_DATA,
  O_HYPOTHESIS,
  O_AUTOMATON,
  O_ATT,
  O_CLASS,
  O_METHOD,
  O_PENALTY,
  O_BEAM,
  O_FOLDS,
  O_OUTPUT,
  O_SOAK,
  O_THREADS,
  O_FORMAT,
  O_ONLY,
  O_UNORDERED,
  O_ORDER,
  O_TIME_LIMIT,
  O_MEMORY_LIMIT,
  O_SHARD,
  O_STATS,
  O_ENCODING,
  O_REPRESENTATION,
  O_HOST,
  O_PORT,
  O_STORE,
  O_TOKEN_FILE,
  O_TLS_CERT,
  O_TLS_KEY,
  O_REQUEST_TIME,
  O_REQUEST_MEMORY,
  O_BODY_LIMIT,
  O_REQUEST_LIMIT,
  O_PROBLEM_LIMIT,
  O_STORE_LIMIT,
  O_HELP,
  OPTION_COUNT
} OptionId;

#define IN(command) (1U << (command))

typedef struct Option {
  const char *name, *value; /* a value with `|` in it is a list of choices */
  unsigned commands;
  const char *help;
} Option;

extern const Option option_table[OPTION_COUNT];

/* A file, or the value of -e or --only. */
typedef struct Argument {
  OptionId option; /* OPTION_COUNT for a word that is no option's value */
  const char *text;
} Argument;

typedef struct Invocation {
  CommandId command;
  const char *value[OPTION_COUNT]; /* the last that was given; "" for a switch */
  const char *second;              /* of the one option that takes two */
  Argument *arguments;
  size_t count;
  kii_limits limits;
  double started, progress_at;
  const kii_cluster *cluster; /* optional */
  kii_context *context;
  kii_problem *problem, *only;
  kii_solver *solver;
  kii_error error;
  _Atomic uint64_t printed;
  int write_error;
} Invocation;

typedef struct Command {
  const char *name, *operands, *summary;
  int (*run)(Invocation *invocation);
} Command;

extern const Command commands[COMMAND_COUNT];
typedef int Runner(Invocation *invocation);
Runner run_solve, run_count, run_sample, run_pick, run_query, run_classify, run_explain, run_dot, run_report, run_bench,
    run_learn, run_predict;

/* COMMAND_COUNT if there is none. */
CommandId command_named(const char *name);
int run_command(Invocation *invocation, Runner *run, int argc, char **argv);

/* Prints a message about the command line, and exits. */
_Noreturn void usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void parse_arguments(Invocation *invocation, int argc, char **argv);
void print_help(FILE *out, const Command *command);
void print_completion(void);
void print_manual(void);
/* Each of these returns `fallback` if the option is absent, and exits if its value is wrong. */
uint64_t option_number(const Invocation *invocation, OptionId option, uint64_t fallback, uint64_t least, uint64_t most);
uint64_t parse_number(const char *text, const char *what, uint64_t least, uint64_t most);
int option_choice(const Invocation *invocation, OptionId option, int fallback);
double option_seconds(const Invocation *invocation, OptionId option, double fallback);
size_t option_size(const Invocation *invocation, OptionId option, size_t fallback);
/* Removes and returns the first word that is no option's value. */
const char *take_operand(Invocation *invocation, const char *what);

double clock_seconds(void);
/* What is left of the limits. */
kii_limits limits_now(const Invocation *invocation);
/* Integrates a source into `*problem`, which may be NULL. */
kii_status add_source(Invocation *invocation, kii_source source, kii_problem **problem);
/* Reads the files and statements. */
kii_status read_knowledge(Invocation *invocation);
/* Also makes the solver. */
kii_status open_solver(Invocation *invocation);
/* The source for a file, where `-` is standard input. */
kii_source file_source(const Invocation *invocation, const char *path);

/* Makes Ctrl-C cancel the work. */
const kii_cancel *catch_signals(void);
void show_progress(void *invocation, uint64_t subsets);
void show_note(void *invocation, const char *note);
kii_status write_batch(void *invocation, const kii_batch *batch);
/* Replaces the file whole, or leaves it as it was and reports why. */
bool save_file(const char *path, const char *text);
void print_error(const Invocation *invocation);
/* Reports a failure, and returns the exit status for it; or `done` if there was none. */
int conclude(Invocation *invocation, kii_status status, int done);

#endif
