/* The server's settings, from the command's table of options. */
#include "server/server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* NULL if the option is absent. */
static char *file_text(const char *path, bool first_line) {
  FILE *file = path ? fopen(path, "r") : NULL;
  char *text = NULL;
  if (!path) return NULL;
  if (!file || getdelim(&text, &(size_t){0}, 0, file) <= 0)
    usage_error("cannot read %s: %s", path, file ? "it is empty" : strerror(errno));
  (void)fclose(file);
  if (first_line) text[strcspn(text, "\r\n")] = 0;
  return text;
}

Settings read_settings(int argc, char **argv) {
  Invocation invocation = {.command = SERVE, .arguments = calloc((size_t)argc, sizeof(Argument))};
  if (!invocation.arguments) usage_error("out of memory");
  parse_arguments(&invocation, argc, argv);
  const char *const *value = invocation.value;
  if (value[O_HELP]) print_help(stdout, &commands[SERVE]), exit(EXIT_DONE);
  if (invocation.count) usage_error("`kii serve` takes no '%s'; send problems over HTTP", invocation.arguments->text);
  free(invocation.arguments);
  Settings settings = {.host = value[O_HOST] ? value[O_HOST] : "127.0.0.1",
                       .data = value[O_STORE],
                       .token = value[O_TOKEN_FILE] ? file_text(value[O_TOKEN_FILE], true) : getenv("KII_TOKEN"),
                       .certificate = file_text(value[O_TLS_CERT], false),
                       .key = file_text(value[O_TLS_KEY], false),
                       .port = option_number(&invocation, O_PORT, 8411, 0, 65535),
                       .threads = option_number(&invocation, O_THREADS, kii_default_threads(), 1, 1024),
                       .body_bytes = option_size(&invocation, O_BODY_LIMIT, 64 << 20),
                       .request_bytes = option_size(&invocation, O_REQUEST_MEMORY, 1 << 30),
                       .stored_bytes = option_size(&invocation, O_STORE_LIMIT, 1 << 30),
                       .problems = option_number(&invocation, O_PROBLEM_LIMIT, 100000, 0, 1000000000),
                       .requests = option_number(&invocation, O_REQUEST_LIMIT, 512, 1, 100000),
                       .seconds = option_seconds(&invocation, O_REQUEST_TIME, 300)};
  if (settings.token && !*settings.token) usage_error("the token is empty; give one, or none");
  if (!settings.certificate != !settings.key) usage_error("TLS needs both --tls-cert and --tls-key");
  return settings;
}
