/* `kii serve`: options, listening, and stopping. */
#include "server/server.h"

#include <errno.h>
#include <getopt.h>
#include <netdb.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { IDLE_SECONDS = 30, DRAIN_SECONDS = 10, SPARE_CONNECTIONS = 1024, WATCH_NANOSECONDS = 20000000, EXIT_BAD = 2 };

static const char help[] = "Usage: kii serve [OPTION]...\n"
                           "Answers over HTTP, and prints its URL once it listens. A SIZE may end in K, M or G.\n\n"
                           "  --host HOST           default 127.0.0.1; any but a loopback address needs a token\n"
                           "  --port PORT           default 8411; 0 picks a free one\n"
                           "  --data FOLDER         keep stored problems here, across restarts\n"
                           "  --token-file FILE     require this bearer token; KII_TOKEN gives one too\n"
                           "  --tls-cert FILE       with --tls-key FILE: serve HTTPS (both PEM)\n"
                           "  --threads N           for all requests together (default: the CPUs)\n"
                           "  --time-limit SECONDS  of a request (default 300)\n"
                           "  --memory-limit SIZE   of a request (default 1G)\n"
                           "  --body-limit SIZE     of a request's body, and of a sample (default 64M)\n"
                           "  --request-limit N     under way at once (default 512)\n"
                           "  --problem-limit N     stored (default 100000)\n"
                           "  --store-limit SIZE    of the stored texts and files (default 1G)\n";

static _Noreturn void give_up(const char *what, const char *value, const char *why) {
  (void)fprintf(stderr, "kii: %s %s: %s\n", what, value, why);
  _Exit(EXIT_BAD);
}

static double number_in(const char *option, double least, double most) {
  char *end = NULL;
  double number = strtod(optarg, &end);
  const char *units = "kmg", *unit = *end ? strchr(units, *end | 32) : NULL;
  if (unit) number *= (double)(1U << 10 * (unit - units + 1)), end++;
  if (end == optarg || *end || !(number >= least && number <= most))
    give_up(option, optarg, "this is not a number in its range; see `kii serve --help`");
  return number;
}

static char *file_text(const char *path, bool first_line) {
  FILE *file = fopen(path, "r");
  char *text = NULL;
  if (!file || getdelim(&text, &(size_t){0}, 0, file) <= 0)
    give_up("cannot read", path, file ? "it is empty" : strerror(errno));
  (void)fclose(file);
  if (first_line) text[strcspn(text, "\r\n")] = 0;
  return text;
}

static Settings parse_options(int argc, char **argv) {
  static const struct option options[] = {
      {"host", 1, NULL, 'H'},        {"port", 1, NULL, 'p'},          {"data", 1, NULL, 'd'},
      {"token-file", 1, NULL, 'a'},  {"tls-cert", 1, NULL, 'c'},      {"tls-key", 1, NULL, 'k'},
      {"threads", 1, NULL, 'j'},     {"time-limit", 1, NULL, 't'},    {"memory-limit", 1, NULL, 'm'},
      {"body-limit", 1, NULL, 'b'},  {"request-limit", 1, NULL, 'r'}, {"problem-limit", 1, NULL, 'n'},
      {"store-limit", 1, NULL, 's'}, {"help", 0, NULL, 'h'},          {0}};
  Settings settings = {"127.0.0.1",
                       NULL,
                       getenv("KII_TOKEN"),
                       NULL,
                       NULL,
                       8411,
                       kii_default_threads(),
                       64 << 20,
                       1 << 30,
                       1 << 30,
                       100000,
                       512,
                       300};
  for (int option = 0; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) switch (option) {
    case 'H': settings.host = optarg; break;
    case 'p': settings.port = (uint64_t)number_in("--port", 0, 65535); break;
    case 'd': settings.data = optarg; break;
    case 'a': settings.token = file_text(optarg, true); break;
    case 'c': settings.certificate = file_text(optarg, false); break;
    case 'k': settings.key = file_text(optarg, false); break;
    case 'j': settings.threads = (uint64_t)number_in("--threads", 1, 1024); break;
    case 't': settings.seconds = number_in("--time-limit", 1e-3, 1e9); break;
    case 'm': settings.request_bytes = (uint64_t)number_in("--memory-limit", 1, 1e15); break;
    case 'b': settings.body_bytes = (uint64_t)number_in("--body-limit", 1, 1e12); break;
    case 'r': settings.requests = (uint64_t)number_in("--request-limit", 1, 1e5); break;
    case 'n': settings.problems = (uint64_t)number_in("--problem-limit", 0, 1e9); break;
    case 's': settings.stored_bytes = (uint64_t)number_in("--store-limit", 0, 1e15); break;
    default: (void)fputs(help, option == 'h' ? stdout : stderr), exit(option == 'h' ? 0 : EXIT_BAD);
    }
  if (optind < argc) give_up("serve takes no", argv[optind], "send problems over HTTP");
  if (settings.token && !*settings.token) give_up("the token is", "empty", "give one, or none");
  if (!settings.certificate != !settings.key) give_up("TLS needs", "both files", "give --tls-cert and --tls-key");
  return settings;
}

static bool is_loopback(const struct sockaddr *address) {
  if (address->sa_family == AF_INET6)
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)(const void *)address)->sin6_addr);
  return ntohl(((const struct sockaddr_in *)(const void *)address)->sin_addr.s_addr) >> 24 == 127;
}

static int listen_on(const Settings *settings) {
  struct addrinfo *found = NULL;
  char port[8];
  (void)snprintf(port, sizeof port, "%u", (unsigned)settings->port);
  int status = getaddrinfo(settings->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
  if (status) give_up("cannot find the host", settings->host, gai_strerror(status));
  if (!is_loopback(found->ai_addr) && !settings->token)
    give_up("cannot listen on", settings->host,
            "any address but loopback needs a bearer token; give --token-file FILE or KII_TOKEN");
  int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
      bind(listener, found->ai_addr, found->ai_addrlen) || listen(listener, SOMAXCONN))
    give_up("cannot listen on port", port, strerror(errno));
  freeaddrinfo(found);
  return listener;
}

static void print_url(const Settings *settings, int listener) {
  struct sockaddr_storage address;
  char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
  socklen_t size = sizeof address;
  if (!getsockname(listener, (struct sockaddr *)&address, &size))
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
  printf(strchr(host, ':') ? "%s://[%s]:%s\n" : "%s://%s:%s\n", settings->key ? "https" : "http", host, port);
  (void)fflush(stdout);
}

static struct MHD_Daemon *start(Server *server, int listener) {
  const Settings *settings = &server->settings;
  struct rlimit files;
  if (!getrlimit(RLIMIT_NOFILE, &files)) setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
  struct MHD_OptionItem tls[] = {{MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)settings->certificate},
                                 {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)settings->key},
                                 {MHD_OPTION_END, 0, NULL}};
  unsigned flags =
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | (settings->key ? MHD_USE_TLS : 0);
  return MHD_start_daemon(flags, 0, NULL, NULL, handle_request, server, MHD_OPTION_LISTEN_SOCKET, listener,
                          MHD_OPTION_NOTIFY_COMPLETED, finish_request, server, MHD_OPTION_CONNECTION_LIMIT,
                          (unsigned)settings->requests + SPARE_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
                          (unsigned)IDLE_SECONDS, MHD_OPTION_ARRAY, settings->key ? tls : tls + 2, MHD_OPTION_END);
}

/* Returns true if a signal to stop came. */
static bool watch(Server *server, const sigset_t *signals, bool cancelling) {
  cancel_requests(server, cancelling);
  return sigtimedwait(signals, NULL, &(struct timespec){0, WATCH_NANOSECONDS}) > 0;
}

/* Requests under way may finish. Those that do not are cancelled, and get a moment to send their cursors. */
static void drain(Server *server, const sigset_t *signals) {
  server->draining = true;
  for (double until = clock_seconds() + DRAIN_SECONDS;
       server->under_way && clock_seconds() < until && !watch(server, signals, false);) {}
  for (double until = clock_seconds() + 1; server->under_way && clock_seconds() < until;) watch(server, signals, true);
}

int main(int argc, char **argv) {
  static Server server = {.lock = PTHREAD_MUTEX_INITIALIZER,
                          .budget = {.lock = PTHREAD_MUTEX_INITIALIZER, .change = PTHREAD_COND_INITIALIZER}};
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  json_object_seed(0);
  server.settings = parse_options(argc, argv);
  server.budget.threads = (unsigned)server.settings.threads;
  int listener = listen_on(&server.settings);
  server.context = kii_context_new();
  if (!server.context || !(server.store = store_open(&server))) return EXIT_BAD;
  struct MHD_Daemon *daemon = start(&server, listener);
  if (!daemon)
    give_up("cannot start", "the server",
            server.settings.key ? "check the certificate and its key" : "out of resources");
  print_url(&server.settings, listener);
  while (!watch(&server, &signals, false)) {}
  MHD_quiesce_daemon(daemon);
  shutdown(listener, SHUT_RDWR);
  drain(&server, &signals);
  MHD_stop_daemon(daemon);
  close(listener);
  store_close(server.store);
  kii_context_free(server.context);
  return 0;
}
