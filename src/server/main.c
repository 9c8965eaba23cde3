/* `kii serve`: listening, and stopping. It is started with the arguments of `kii`. */
#include "server/server.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { IDLE_SECONDS = 30, DRAIN_SECONDS = 10, SPARE_CONNECTIONS = 1024, WATCH_NANOSECONDS = 20000000 };

/* A streamed reply goes out in chunks of up to a connection's memory. */
static const size_t CONNECTION_BYTES = 128 << 10;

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
  if (status) usage_error("cannot find the host %s: %s", settings->host, gai_strerror(status));
  if (!is_loopback(found->ai_addr) && !settings->token)
    usage_error(
        "cannot listen on %s: any address but loopback needs a bearer token; give --token-file FILE or KII_TOKEN",
        settings->host);
  int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
      bind(listener, found->ai_addr, found->ai_addrlen) || listen(listener, SOMAXCONN))
    usage_error("cannot listen on port %s: %s", port, strerror(errno));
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
                          (unsigned)settings->requests + SPARE_CONNECTIONS, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                          CONNECTION_BYTES, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_ARRAY,
                          settings->key ? tls : tls + 2, MHD_OPTION_END);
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
  server.settings = read_settings(argc, argv);
  server.budget.threads = (unsigned)server.settings.threads;
  int listener = listen_on(&server.settings);
  server.context = kii_context_new();
  if (!server.context || !(server.store = store_open(&server))) return EXIT_BAD;
  struct MHD_Daemon *daemon = start(&server, listener);
  if (!daemon)
    usage_error("cannot start the server: %s",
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
