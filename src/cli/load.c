/* From the command line to a problem and a solver. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

kii_limits limits_now(const Invocation *invocation) {
  kii_limits limits = invocation->limits;
  double left = limits.seconds - (clock_seconds() - invocation->started);
  if (limits.seconds > 0) limits.seconds = left > 1e-9 ? left : 1e-9;
  return limits;
}

kii_source file_source(const Invocation *invocation, const char *path) {
  bool piped = !strcmp(path, "-");
  return (kii_source){.name = piped ? "/dev/stdin" : path,
                      .directory = piped ? "" : NULL,
                      .encoding = invocation->value[O_ENCODING],
                      .limits = limits_now(invocation)};
}

kii_status add_source(Invocation *invocation, kii_source source, kii_problem **problem) {
  kii_problem *before = *problem, *more = NULL;
  source.encoding = invocation->value[O_ENCODING];
  source.limits = limits_now(invocation);
  kii_status status = kii_problem_read(invocation->context, &source, before ? &more : problem, &invocation->error);
  if (status != KII_OK || !before) return status;
  status = kii_problem_integrate(before, more, problem, &invocation->error);
  kii_problem_release(before);
  kii_problem_release(more);
  return status;
}

/* A statement is named by its option, and by its number among them if there are several. */
kii_status read_knowledge(Invocation *invocation) {
  size_t total[OPTION_COUNT + 1] = {0}, seen[OPTION_COUNT + 1] = {0};
  kii_status status = KII_OK;
  for (size_t i = 0; i < invocation->count; i++) total[invocation->arguments[i].option]++;
  for (size_t i = 0; i < invocation->count && status == KII_OK; i++) {
    Argument argument = invocation->arguments[i];
    char name[40];
    (void)snprintf(name, sizeof name, total[argument.option] > 1 ? "<%s %zu>" : "<%s>",
                   argument.option == O_ONLY ? "--only" : "-e", ++seen[argument.option]);
    kii_source source = argument.option == OPTION_COUNT ? file_source(invocation, argument.text)
                                                        : (kii_source){.name = name, .text = argument.text};
    status = add_source(invocation, source, argument.option == O_ONLY ? &invocation->only : &invocation->problem);
  }
  return status;
}

static void parse_shard(const char *text, kii_options *options) {
  char index[16] = {0};
  size_t length = strcspn(text, "/");
  if (!text[length] || length >= sizeof index) usage_error("--shard takes I/N, such as 1/8, not '%s'", text);
  memcpy(index, text, length);
  options->shards = (uint32_t)parse_number(text + length + 1, "the N of --shard I/N", 1, 1000000);
  options->shard = (uint32_t)parse_number(index, "the I of --shard I/N", 1, options->shards);
}

kii_status open_solver(Invocation *invocation) {
  kii_options options = {.threads = (unsigned)option_number(invocation, O_THREADS, 0, 1, 1024),
                         .format = (kii_format)option_choice(invocation, O_FORMAT, KII_TEXT),
                         .unordered = invocation->value[O_UNORDERED] != NULL,
                         .by_size = option_choice(invocation, O_ORDER, 1) == 0,
                         .convex = option_choice(invocation, O_REPRESENTATION, 0),
                         .note = show_note,
                         .user = invocation,
                         .progress = isatty(STDERR_FILENO) ? show_progress : NULL};
  if (invocation->value[O_SHARD]) parse_shard(invocation->value[O_SHARD], &options);
  kii_status status = read_knowledge(invocation);
  if (status != KII_OK) return status;
  if (!invocation->problem)
    usage_error("there is no problem; name a file, `-` for standard input, or give statements with -e");
  options.only = invocation->only;
  options.cluster = invocation->cluster;
  options.limits = limits_now(invocation);
  return kii_solver_new(invocation->problem, &options, &invocation->solver, &invocation->error);
}
