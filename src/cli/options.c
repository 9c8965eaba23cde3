/* The one table of options, and parsing by it. */
#include "cli/cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
  LISTS = IN(SOLVE) | IN(SAMPLE) | IN(PICK),
  SOLVES = LISTS | IN(COUNT) | IN(QUERY) | IN(CLASSIFY) | IN(EXPLAIN) | IN(REPORT) | IN(DOT),
  READS = SOLVES | IN(LEARN),
};

const Option option_table[OPTION_COUNT] = {
    [O_STATEMENT] = {"-e", "STATEMENT", READS, "add a statement; may be repeated"},
    [O_COUNT] = {"-n", "N", LISTS, "how many solutions"},
    [O_SEED] = {"--seed", "S", IN(SAMPLE) | IN(LEARN) | IN(BENCH),
                "the seed of the draws, the folds or the problems (default 0)"},
    [O_DISTINCT] = {"--distinct", NULL, IN(SAMPLE), "draw no solution twice"},
    [O_DISTANCE] = {"--distance", "hamming|edit|items", IN(PICK),
                    "how distance is measured, and then the least distance"},
    [O_DATA] = {"--data", "FILE", IN(CLASSIFY), "the rows to classify"},
    [O_HYPOTHESIS] = {"--hypothesis", "H", IN(EXPLAIN), "explain why this is no solution"},
    [O_AUTOMATON] = {"--automaton", NULL, IN(DOT), "draw the minimal automaton of the solutions"},
    [O_ATT] = {"--att", NULL, IN(DOT), "write that automaton in AT&T text"},
    [O_CLASS] = {"--class", "COLUMN", IN(LEARN), "the first file is a table, and this is its column of classes"},
    [O_METHOD] = {"--method", "grown|optimal|aq", IN(LEARN),
                  "optimal: prove that no rule set is better; aq: the classic AQ-11"},
    [O_PENALTY] = {"--penalty", "P", IN(LEARN), "the errors that a selector must save (default: chosen from the data)"},
    [O_BEAM] = {"--beam", "B", IN(LEARN), "the width of AQ-11's beam (default 1)"},
    [O_FOLDS] = {"--folds", "K", IN(LEARN), "add a stratified cross-validation"},
    [O_OUTPUT] = {"-o", "FILE", IN(LEARN) | IN(REPORT), "write to this file"},
    [O_SOAK] = {"--soak", "SECONDS", IN(BENCH), "go on with fresh seeds for this long"},
    [O_THREADS] = {"--threads", "N", READS | IN(BENCH) | IN(SERVE), "default: the CPUs that the process may use"},
    [O_FORMAT] = {"--format", "text|jsonl|csv", SOLVES, "jsonl and csv carry each solution's measures"},
    [O_ONLY] = {"--only", "STATEMENT", SOLVES & ~IN(EXPLAIN),
                "filter the solutions without changing them; may be repeated"},
    [O_UNORDERED] = {"--unordered", NULL, SOLVES, "print solutions in any order"},
    [O_ORDER] = {"--order", "size|any", SOLVES, "size: smallest first"},
    [O_TIME_LIMIT] = {"--time-limit", "SECONDS", READS | IN(PREDICT), "stop with status 3 after this long"},
    [O_MEMORY_LIMIT] = {"--memory-limit", "SIZE", READS | IN(PREDICT),
                        "such as 512M or 4G (default: half of the memory)"},
    [O_SHARD] = {"--shard", "I/N", IN(SOLVE) | IN(COUNT), "do part I, from 1, of N disjoint parts"},
    [O_STATS] = {"--stats", NULL, SOLVES, "print the plan and the effort to standard error"},
    [O_ENCODING] = {"--encoding", "NAME", READS | IN(PREDICT), "of the files (default UTF-8)"},
    [O_REPRESENTATION] = {"--representation", "regular|convex", SOLVES, "convex: boundary sets, for conjunctions"},
    [O_HOST] = {"--host", "HOST", IN(SERVE), "default 127.0.0.1; any but a loopback address needs a token"},
    [O_PORT] = {"--port", "PORT", IN(SERVE), "default 8411; 0 picks a free one"},
    [O_STORE] = {"--data", "FOLDER", IN(SERVE), "keep stored problems here, across restarts"},
    [O_TOKEN_FILE] = {"--token-file", "FILE", IN(SERVE), "require this bearer token; KII_TOKEN gives one too"},
    [O_TLS_CERT] = {"--tls-cert", "FILE", IN(SERVE), "serve HTTPS with this certificate (PEM)"},
    [O_TLS_KEY] = {"--tls-key", "FILE", IN(SERVE), "and with this key (PEM)"},
    [O_REQUEST_TIME] = {"--time-limit", "SECONDS", IN(SERVE), "of a request (default 300)"},
    [O_REQUEST_MEMORY] = {"--memory-limit", "SIZE", IN(SERVE), "of a request (default 1G)"},
    [O_BODY_LIMIT] = {"--body-limit", "SIZE", IN(SERVE), "of a request's body, and of a sample (default 64M)"},
    [O_REQUEST_LIMIT] = {"--request-limit", "N", IN(SERVE), "requests under way at once (default 512)"},
    [O_PROBLEM_LIMIT] = {"--problem-limit", "N", IN(SERVE), "stored problems (default 100000)"},
    [O_STORE_LIMIT] = {"--store-limit", "SIZE", IN(SERVE), "of the stored texts and files (default 1G)"},
    [O_HELP] = {"--help", NULL, ~0U, "show this"},
};

void usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fputs("kii: ", stderr);
  (void)vfprintf(stderr, format, arguments);
  (void)fputs("\n", stderr);
  va_end(arguments);
  _Exit(EXIT_BAD);
}

static OptionId find_option(const Invocation *invocation, const char *word, const char **attached) {
  const char *command = commands[invocation->command].name, *elsewhere = NULL;
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    size_t length = strlen(option_table[id].name);
    bool brief = length == 2 && option_table[id].value;
    if (strncmp(word, option_table[id].name, length) != 0 || (word[length] && word[length] != '=' && !brief)) continue;
    *attached = !word[length] ? NULL : word + length + !brief;
    if (option_table[id].commands & IN(invocation->command)) return id;
    elsewhere = option_table[id].name;
  }
  if (!strcmp(word, "-h")) return O_HELP;
  if (elsewhere) usage_error("`kii %s` does not take %s; see `kii %s --help`", command, elsewhere, command);
  usage_error("there is no option %s; see `kii %s --help`", word, command);
}

/* The word after `query member` is a hypothesis, even if it begins with a dash. */
static bool is_hypothesis(const Invocation *invocation, const char *previous) {
  return invocation->command == QUERY && invocation->count &&
         invocation->arguments[invocation->count - 1].text == previous && !strcmp(previous, "member");
}

void parse_arguments(Invocation *invocation, int argc, char **argv) {
  bool only_operands = false;
  for (int i = 2; i < argc; i++) {
    const char *word = argv[i], *value = NULL;
    if (!only_operands && !strcmp(word, "--")) {
      only_operands = true;
      continue;
    }
    bool operand = only_operands || word[0] != '-' || !word[1] || is_hypothesis(invocation, argv[i - 1]);
    OptionId id = operand ? OPTION_COUNT : find_option(invocation, word, &value);
    if (!operand && value && !option_table[id].value) usage_error("%s takes no value", option_table[id].name);
    if (!operand && option_table[id].value && i + !value + (id == O_DISTANCE) >= argc)
      usage_error("%s needs a value: %s%s", option_table[id].name, option_table[id].value,
                  id == O_DISTANCE ? " D" : "");
    if (!operand) invocation->value[id] = value = value ? value : option_table[id].value ? argv[++i] : "";
    if (id == O_DISTANCE) invocation->second = argv[++i];
    if (operand || id == O_STATEMENT || id == O_ONLY)
      invocation->arguments[invocation->count++] = (Argument){id, operand ? word : value};
  }
}

const char *take_operand(Invocation *invocation, const char *what) {
  for (size_t i = 0; i < invocation->count; i++) {
    Argument *argument = &invocation->arguments[i];
    const char *text = argument->text;
    if (argument->option != OPTION_COUNT) continue;
    memmove(argument, argument + 1, (--invocation->count - i) * sizeof *argument);
    return text;
  }
  usage_error("`kii %s` needs %s", commands[invocation->command].name, what);
}

uint64_t parse_number(const char *text, const char *what, uint64_t least, uint64_t most) {
  char *end = NULL;
  errno = 0;
  unsigned long long number = strtoull(text, &end, 10);
  if (text[0] < '0' || text[0] > '9' || *end || errno || number < least || number > most)
    usage_error("%s takes a whole number from %llu to %llu, not '%s'", what, (unsigned long long)least,
                (unsigned long long)most, text);
  return number;
}

uint64_t option_number(const Invocation *invocation, OptionId option, uint64_t fallback, uint64_t least,
                       uint64_t most) {
  return invocation->value[option] ? parse_number(invocation->value[option], option_table[option].name, least, most)
                                   : fallback;
}

int option_choice(const Invocation *invocation, OptionId option, int fallback) {
  const char *value = invocation->value[option], *choices = option_table[option].value;
  for (int index = 0; value && *choices; index++) {
    size_t length = strcspn(choices, "|");
    if (strlen(value) == length && !strncmp(value, choices, length)) return index;
    choices += length + (choices[length] != 0);
  }
  if (value) usage_error("%s takes %s, not '%s'", option_table[option].name, option_table[option].value, value);
  return fallback;
}

double option_seconds(const Invocation *invocation, OptionId option, double fallback) {
  const char *text = invocation->value[option];
  char *end = NULL;
  double seconds = text ? strtod(text, &end) : fallback;
  if (text && (!(seconds > 0) || (*end && strcmp(end, "s") != 0)))
    usage_error("%s takes a positive number of seconds, not '%s'", option_table[option].name, text);
  return seconds;
}

size_t option_size(const Invocation *invocation, OptionId option, size_t fallback) {
  static const char units[] = "kmgt";
  const char *text = invocation->value[option];
  char *end = NULL;
  if (!text) return fallback;
  double bytes = strtod(text, &end);
  const char *unit = *end ? strchr(units, *end | 32) : NULL;
  if (unit) bytes *= (double)(1ULL << 10 * (unit - units + 1)), end += 1 + (end[1] == 'i');
  if (!(bytes >= 1 && bytes < 1e18) || (*end && strcasecmp(end, "b") != 0))
    usage_error("%s takes a size such as 512M or 4G, not '%s'", option_table[option].name, text);
  return (size_t)bytes;
}
