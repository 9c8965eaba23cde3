#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* jemalloc reads this. Huge pages spare a job most of its page faults. */
__attribute__((visibility("default"))) const char *malloc_conf = "thp:always";

static int run_general(Invocation *invocation, const char *word) {
  if (!strcmp(word, "--version")) printf("kii %s\n", kii_version());
  else if (!strcmp(word, "--manual")) print_manual();
  else if (!strcmp(word, "--completion")) print_completion();
  else if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) print_help(stdout, NULL);
  else usage_error("there is no command '%s'; see `kii --help`", word);
  return conclude(invocation, KII_OK, EXIT_DONE);
}

/* The server is a program beside this one, so that other commands do not wait for its libraries to load. Its threads
 * share the CPUs among requests, and must not spin while they wait. */
static int start_server(char **arguments) {
  char path[PATH_MAX] = {0};
  if (readlink("/proc/self/exe", path, sizeof path - sizeof "kii-serve") > 0)
    memcpy(strrchr(path, '/') + 1, "kii-serve", sizeof "kii-serve");
  setenv("OMP_WAIT_POLICY", "passive", 0);
  execv(path, arguments);
  usage_error("cannot start %s: %s", path, strerror(errno));
}

int main(int argc, char **argv) {
  Invocation invocation = {.started = clock_seconds()};
  if (argc < 2) return print_help(stderr, NULL), EXIT_BAD;
  invocation.command = command_named(argv[1]);
  if (invocation.command == COMMAND_COUNT) return run_general(&invocation, argv[1]);
  if (invocation.command == SERVE) return start_server(argv);
  return run_command(&invocation, commands[invocation.command].run, argc, argv);
}
