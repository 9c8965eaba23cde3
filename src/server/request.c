/* A request's life: who may ask, how much, and what is logged. */
#include "server/server.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* All bodies together may hold so many times the limit of one. */
enum { BODIES_AT_ONCE = 8 };

bool bytes_add(Bytes *bytes, const char *data, size_t size) {
  if (!bytes->at || bytes->size + size > bytes->capacity) {
    size_t capacity = bytes->size + size + bytes->size / 2 + 64;
    char *grown = realloc(bytes->at, capacity);
    if (!grown) return false;
    *bytes = (Bytes){grown, bytes->size, capacity};
  }
  if (size) memcpy(bytes->at + bytes->size, data, size);
  bytes->size += size;
  return true;
}

kii_limits request_limits(const Request *request) {
  const Settings *settings = &request->server->settings;
  double left = request->started + settings->seconds - clock_seconds();
  return (kii_limits){left > 1e-9 ? left : 1e-9, settings->request_bytes, request->cancel};
}

static const char *header(const Request *request, const char *name) {
  return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static bool names_loopback(const char *host) {
  char name[32] = {0};
  struct in_addr address;
  size_t length = strcspn(host, host[0] == '[' ? "]" : ":");
  memcpy(name, host, length < sizeof name ? length : 0);
  return !strcasecmp(name, "localhost") || !strcmp(name, "[::1") ||
         (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

/* The time that it takes does not depend on where the two differ. */
static bool has_token(const char *authorization, const char *token) {
  if (!authorization || strncasecmp(authorization, "Bearer ", 7) != 0 || strlen(authorization + 7) != strlen(token))
    return false;
  volatile int difference = 0;
  for (size_t i = 0; token[i]; i++) difference |= token[i] ^ authorization[7 + i];
  return !difference;
}

/* Browsers mark what a page of another origin asks. A page that had its own name resolve to this machine shows in
 * `Host`. */
static Failure check_access(const Request *request) {
  const Settings *settings = &request->server->settings;
  const char *host = header(request, "Host"), *site = header(request, "Sec-Fetch-Site"),
             *length = header(request, "Content-Length");
  if (header(request, "Origin") || (site && strcmp(site, "none") != 0 && strcmp(site, "same-origin") != 0))
    return (Failure){MHD_HTTP_FORBIDDEN, "web pages may not call this server"};
  if (!settings->token && host && !names_loopback(host))
    return (Failure){MHD_HTTP_FORBIDDEN, "without a token, `Host` must be localhost or a loopback address"};
  if (settings->token && strcmp(request->path, "/healthz") != 0 &&
      !has_token(header(request, "Authorization"), settings->token))
    return (Failure){MHD_HTTP_UNAUTHORIZED, "send the server's token, as `Authorization: Bearer TOKEN`"};
  if (request->server->draining) return (Failure){MHD_HTTP_SERVICE_UNAVAILABLE, "the server is stopping"};
  if (request->server->under_way > settings->requests)
    return (Failure){MHD_HTTP_TOO_MANY_REQUESTS, "too many requests are under way; try again soon"};
  return length && strtoull(length, NULL, 10) > settings->body_bytes
             ? (Failure){MHD_HTTP_CONTENT_TOO_LARGE, "the body is larger than the server's --body-limit"}
             : NO_FAILURE;
}

static void copy_printable(char *to, size_t size, const char *from) {
  for (size_t i = 0; i + 1 < size && from[i]; i++)
    to[i] = (char)(from[i] > ' ' && from[i] < 127 && from[i] != '"' && from[i] != '\\' ? from[i] : '?');
}

static enum MHD_Result begin_request(Server *server, struct MHD_Connection *connection, const char *url,
                                     const char *method, void **state) {
  Request *request = calloc(1, sizeof *request);
  kii_cancel *cancel = request ? kii_cancel_new() : NULL;
  if (!cancel) return free(request), MHD_NO;
  request->server = server;
  request->connection = connection;
  request->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
  request->started = clock_seconds();
  request->cancel = cancel;
  copy_printable(request->method, sizeof request->method, method);
  copy_printable(request->path, sizeof request->path, url);
  *state = request;
  server->under_way++;
  pthread_mutex_lock(&server->lock);
  request->link = &server->requests;
  if ((request->next = server->requests)) request->next->link = &request->next;
  server->requests = request;
  pthread_mutex_unlock(&server->lock);
  Failure failure = check_access(request);
  return failure.status ? reply_failure(request, failure) : MHD_YES;
}

static void drop_body(Request *request) {
  request->server->buffered -= request->body.size;
  free(request->body.at);
  request->body = (Bytes){0};
}

/* No reply can be sent in the middle of a body, so the rest of a refused one is dropped, within the time limit. */
static enum MHD_Result take_upload(Request *request, const char *upload, size_t size) {
  Server *server = request->server;
  if (!request->refusal && request->body.size + size > server->settings.body_bytes)
    request->refusal = MHD_HTTP_CONTENT_TOO_LARGE;
  if (!request->refusal &&
      (server->buffered > BODIES_AT_ONCE * server->settings.body_bytes || !bytes_add(&request->body, upload, size)))
    request->refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
  if (request->refusal) drop_body(request);
  else server->buffered += size;
  return clock_seconds() < request->started + server->settings.seconds ? MHD_YES : MHD_NO;
}

enum MHD_Result handle_request(void *server, struct MHD_Connection *connection, const char *url, const char *method,
                               const char *version, const char *upload, size_t *size, void **state) {
  Request *request = *state;
  size_t uploaded = *size;
  (void)version;
  if (!request) return begin_request(server, connection, url, method, state);
  *size = 0;
  if (uploaded) return take_upload(request, upload, uploaded);
  if (request->refusal)
    return reply_failure(request,
                         (Failure){request->refusal, request->refusal == MHD_HTTP_CONTENT_TOO_LARGE
                                                         ? "the body is larger than the server's --body-limit"
                                                         : "the server has no room for this body now; try again soon"});
  enum MHD_Result result = route(request);
  json_decref(request->json);
  drop_body(request);
  return result;
}

static void log_request(const Request *request, bool completed) {
  char line[400];
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int size = snprintf(line, sizeof line,
                      "{\"time\":%lld.%03ld,\"method\":\"%s\",\"path\":\"%s\",\"status\":%u,\"microseconds\":%lld,"
                      "\"solutions\":%llu,\"completed\":%s}\n",
                      (long long)now.tv_sec, now.tv_nsec / 1000000, request->method, request->path, request->status,
                      (long long)((clock_seconds() - request->started) * 1e6), (unsigned long long)request->count,
                      completed ? "true" : "false");
  if (write(STDERR_FILENO, line, (size_t)size) < 0) return;
}

void finish_request(void *argument, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode why) {
  Server *server = argument;
  Request *request = *state;
  (void)connection;
  if (!request) return;
  *state = NULL;
  pthread_mutex_lock(&server->lock);
  if ((*request->link = request->next)) request->next->link = request->link;
  pthread_mutex_unlock(&server->lock);
  log_request(request, why == MHD_REQUEST_TERMINATED_COMPLETED_OK);
  server->replies[request->status / 100]++;
  server->solutions += request->count;
  drop_body(request);
  kii_solver_free(request->solver);
  kii_problem_release(request->problem);
  kii_cancel_free(request->cancel);
  free(request->text.at);
  free(request->cursor);
  free(request);
  server->under_way--;
}

/* The HTTP library notices a client that left only when it next writes. */
void cancel_requests(Server *server, bool all) {
  pthread_mutex_lock(&server->lock);
  for (const Request *request = server->requests; request; request = request->next)
    if (all || poll(&(struct pollfd){request->socket, POLLRDHUP, 0}, 1, 0) > 0) kii_cancel_request(request->cancel);
  pthread_mutex_unlock(&server->lock);
}
