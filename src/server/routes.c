/* The calls. To add one, write its handler, give it a line in `routes`, and describe it in openapi.json. */
#include "server/server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char openapi[] = {
#include "openapi.inc"
};

Failure read_sealed(kii_context *context, const char *name, const char *text, const json_t *files, kii_limits limits,
                    kii_problem **problem, kii_error *error) {
  kii_file *list = calloc(json_object_size(files) + 1, sizeof *list);
  kii_source source = {.name = name, .text = text, .files = list, .sealed = 1, .limits = limits};
  bool texts = !files || json_is_object(files);
  const char *file = NULL;
  json_t *content = NULL;
  if (!list) return (Failure){MHD_HTTP_SERVICE_UNAVAILABLE, "out of memory"};
  json_object_foreach((json_t *)files, file, content) {
    texts &= json_is_string(content);
    list[source.file_count++] = (kii_file){file, json_string_value(content), json_string_length(content)};
  }
  Failure failure = texts ? failure_of(kii_problem_read(context, &source, problem, error))
                          : (Failure){MHD_HTTP_BAD_REQUEST, "`files` is an object of names and their texts"};
  free(list);
  return failure;
}

/* A parameter is a member of the body, or else a part of the query. The first that is wrong becomes the request's
 * error. */

static void refuse(Request *request, const char *name, const char *what) {
  if (request->error.status != KII_OK) return;
  request->error = (kii_error){.status = KII_BAD_INPUT};
  (void)snprintf(request->error.message, sizeof request->error.message, "`%s` must be %s", name, what);
}

static const char *text_parameter(Request *request, const char *name) {
  const json_t *member = json_object_get(request->json, name);
  if (member && !json_is_string(member) && !json_is_null(member)) refuse(request, name, "a string");
  const char *text = member ? json_string_value(member)
                            : MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
  return member || (text && *text) ? text : NULL;
}

static uint64_t number_parameter(Request *request, const char *name, uint64_t fallback) {
  const json_t *member = json_object_get(request->json, name);
  if (json_is_integer(member) && json_integer_value(member) >= 0) return (uint64_t)json_integer_value(member);
  const char *text = member ? "wrong" : text_parameter(request, name);
  char *end = NULL;
  errno = 0;
  uint64_t number = text ? strtoull(text, &end, 10) : fallback;
  if (text && (text[0] < '0' || text[0] > '9' || *end || errno)) refuse(request, name, "a whole number, 0 or more");
  return number;
}

static bool flag_parameter(Request *request, const char *name) {
  const json_t *member = json_object_get(request->json, name);
  const char *text = json_is_boolean(member) ? (json_is_true(member) ? "true" : "false")
                     : member                ? "wrong"
                                             : text_parameter(request, name);
  if (text && strcmp(text, "true") != 0 && strcmp(text, "false") != 0) refuse(request, name, "true or false");
  return text && !strcmp(text, "true");
}

static Failure read_statement(Request *request, const char *name, const char *text, kii_problem **problem) {
  return read_sealed(request->server->context, name, text, json_object_get(request->json, "files"),
                     request_limits(request), problem, &request->error);
}

/* Every parameter must have been read before this. */
static Failure begin_solver(Request *request) {
  const char *only = text_parameter(request, "only"), *order = text_parameter(request, "order");
  kii_options options = {.threads = (unsigned)request->server->settings.threads,
                         .format = flag_parameter(request, "measures") ? KII_JSONL : KII_JSON_TEXT,
                         .unordered = flag_parameter(request, "unordered"),
                         .by_size = order != NULL,
                         .progress = budget_yield,
                         .user = request};
  if (order && strcmp(order, "size") != 0) refuse(request, "order", "`size`");
  request->ordered = !options.unordered;
  kii_problem *filter = NULL;
  Failure failure = failure_of(request->error.status);
  if (!failure.status && !request->problem)
    failure =
        store_read(request->server->store, request->json, request_limits(request), &request->problem, &request->error);
  if (!failure.status && only) failure = read_statement(request, "only", only, &filter);
  options.only = filter;
  options.limits = request_limits(request);
  if (!failure.status)
    failure = failure_of(kii_solver_new(request->problem, &options, &request->solver, &request->error));
  kii_problem_release(filter);
  return failure;
}

static enum MHD_Result list_solutions(Request *request) {
  uint64_t wanted = number_parameter(request, "n", KII_ALL);
  const char *cursor = text_parameter(request, "cursor");
  Failure failure = begin_solver(request);
  return failure.status ? reply_failure(request, failure) : reply_solutions(request, wanted, cursor);
}

static enum MHD_Result draw_sample(Request *request) {
  uint64_t count = number_parameter(request, "n", 1), seed = number_parameter(request, "seed", 0);
  bool distinct = flag_parameter(request, "distinct");
  Failure failure = begin_solver(request);
  return failure.status ? reply_failure(request, failure) : reply_sample(request, count, seed, distinct);
}

typedef Failure Question(Request *request, const char *operand, json_t *answer);

static enum MHD_Result ask(Request *request, Question *question, const char *operand) {
  Failure failure = begin_solver(request);
  if (failure.status) return reply_failure(request, failure);
  json_t *answer = json_object();
  budget_begin(request, false);
  failure = question(request, operand, answer);
  budget_end(request);
  if (!failure.status) return reply_json(request, MHD_HTTP_OK, answer);
  json_decref(answer);
  return reply_failure(request, failure);
}

static Failure how_many(Request *request, const char *operand, json_t *answer) {
  kii_status status = kii_count(request->solver, &operand, &request->error);
  if (status == KII_OK) json_object_set_new(answer, "count", json_string(operand));
  return failure_of(status);
}

static Failure whether(Request *request, const char *operand, json_t *answer) {
  char kind = text_parameter(request, "query")[0];
  kii_problem *constraints = NULL;
  int result = 0;
  Failure failure = kind == 's' ? read_statement(request, "statement", operand, &constraints) : NO_FAILURE;
  if (!failure.status)
    failure = failure_of(kind == 's' ? kii_is_subset(request->solver, constraints, &result, &request->error)
                         : kind == 'm'
                             ? kii_is_member(request->solver, operand, &result, &request->error)
                             : (kind == 'e' ? kii_is_empty : kii_is_unique)(request->solver, &result, &request->error));
  kii_problem_release(constraints);
  json_object_set_new(answer, "result", json_boolean(result));
  return failure;
}

static kii_status add_row(void *rows, kii_class verdict, const char *count) {
  json_t *row = json_pack("{s:s,s:s}", "class",
                          verdict == KII_POSITIVE   ? "positive"
                          : verdict == KII_NEGATIVE ? "negative"
                                                    : "unknown",
                          "covering", count);
  return json_array_append_new(rows, row) ? KII_MEMORY_LIMIT : KII_OK;
}

static Failure which_classes(Request *request, const char *operand, json_t *answer) {
  json_t *rows = json_array();
  int empty = 0;
  json_object_set_new(answer, "rows", rows);
  kii_status status = kii_classify(request->solver, &(kii_source){.name = "data", .text = operand, .sealed = 1},
                                   add_row, rows, &request->error);
  if (status == KII_OK && !json_array_size(rows)) status = kii_is_empty(request->solver, &empty, &request->error);
  return empty ? (Failure){MHD_HTTP_CONFLICT, "the problem has no solutions to classify by; /explain shows why"}
               : failure_of(status);
}

static Failure why(Request *request, const char *operand, json_t *answer) {
  int found = 0;
  kii_status status = kii_explain(request->solver, operand, &found, &operand, &request->error);
  if (status == KII_OK) json_object_update_new(answer, json_pack("{s:b,s:s}", "found", found, "explanation", operand));
  return failure_of(status);
}

static const char *required(Request *request, const char *name) {
  const char *text = text_parameter(request, name);
  if (!text) refuse(request, name, "given");
  return text ? text : "";
}

static enum MHD_Result count(Request *request) { return ask(request, how_many, NULL); }
static enum MHD_Result classify(Request *request) { return ask(request, which_classes, required(request, "data")); }
static enum MHD_Result explain(Request *request) { return ask(request, why, text_parameter(request, "hypothesis")); }

static enum MHD_Result query(Request *request) {
  const char *kind = required(request, "query"), *operand = !strcmp(kind, "member")   ? "hypothesis"
                                                            : !strcmp(kind, "subset") ? "statement"
                                                                                      : NULL;
  if (!operand && strcmp(kind, "empty") != 0 && strcmp(kind, "unique") != 0)
    refuse(request, "query", "empty, unique, member or subset");
  return ask(request, whether, operand ? required(request, operand) : NULL);
}

static enum MHD_Result create(Request *request) {
  Failure failure =
      store_add(request->server->store, request->json, request_limits(request), request->id, &request->error);
  return failure.status ? reply_failure(request, failure)
                        : reply_json(request, MHD_HTTP_CREATED, json_pack("{s:s}", "id", request->id));
}

static const Failure unknown_problem = {MHD_HTTP_NOT_FOUND, "there is no such problem"};

static enum MHD_Result describe(Request *request) {
  json_t *description = store_describe(request->server->store, request->id);
  return description ? reply_json(request, MHD_HTTP_OK, description) : reply_failure(request, unknown_problem);
}

static enum MHD_Result drop(Request *request) {
  Failure failure = store_drop(request->server->store, request->id);
  return failure.status ? reply_failure(request, failure)
                        : reply(request, MHD_HTTP_NO_CONTENT, NULL,
                                MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

static enum MHD_Result health(Request *request) {
  return reply_json(request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
}

static enum MHD_Result description(Request *request) {
  return reply(request, MHD_HTTP_OK, "application/json",
               MHD_create_response_from_buffer(sizeof openapi, (void *)openapi, MHD_RESPMEM_PERSISTENT));
}

static enum MHD_Result metrics(Request *request) {
  Server *server = request->server;
  char text[1024];
  int size = snprintf(text, sizeof text,
                      "# TYPE kii_replies_total counter\nkii_replies_total{status=\"2xx\"} "
                      "%llu\nkii_replies_total{status=\"4xx\"} %llu\nkii_replies_total{status=\"5xx\"} %llu\n"
                      "# TYPE kii_solutions_total counter\nkii_solutions_total %llu\n# TYPE kii_requests_under_way "
                      "gauge\nkii_requests_under_way %llu\n"
                      "# TYPE kii_problems_stored gauge\nkii_problems_stored %zu\n",
                      (unsigned long long)server->replies[2], (unsigned long long)server->replies[4],
                      (unsigned long long)server->replies[5], (unsigned long long)server->solutions,
                      (unsigned long long)server->under_way, store_count(server->store));
  return reply(request, MHD_HTTP_OK, "text/plain; version=0.0.4",
               MHD_create_response_from_buffer((size_t)size, text, MHD_RESPMEM_MUST_COPY));
}

/* A path that begins with `*` follows a problem's id. */
static const struct {
  const char *method, *path;
  enum MHD_Result (*handle)(Request *);
} routes[] = {
    {"POST", "/v1/solve", list_solutions},
    {"POST", "/v1/problems", create},
    {"GET", "*", describe},
    {"DELETE", "*", drop},
    {"GET", "*/solutions", list_solutions},
    {"GET", "*/count", count},
    {"GET", "*/sample", draw_sample},
    {"POST", "*/query", query},
    {"POST", "*/classify", classify},
    {"POST", "*/explain", explain},
    {"GET", "/healthz", health},
    {"GET", "/metrics", metrics},
    {"GET", "/openapi.json", description},
};

static Failure parse_body(Request *request) {
  json_error_t error;
  request->json = request->body.size ? json_loadb(request->body.at, request->body.size, JSON_REJECT_DUPLICATES, &error)
                                     : json_object();
  if (json_is_object(request->json)) return NO_FAILURE;
  if (request->json) return (Failure){MHD_HTTP_BAD_REQUEST, "the body must be a JSON object"};
  request->error = (kii_error){KII_BAD_INPUT, (uint32_t)error.line, (uint32_t)error.column, "body", ""};
  (void)snprintf(request->error.message, sizeof request->error.message, "this is not valid JSON: %s", error.text);
  return failure_of(KII_BAD_INPUT);
}

enum MHD_Result route(Request *request) {
  static const char stored[] = "/v1/problems/";
  const char *path = request->path;
  bool has_id = !strncmp(path, stored, sizeof stored - 1);
  if (has_id) {
    size_t length = strcspn(path += sizeof stored - 1, "/");
    memcpy(request->id, path, length < ID_SIZE ? length : 0);
    path += length;
  }
  for (size_t i = 0; i < LENGTH(routes); i++) {
    if (has_id != (routes[i].path[0] == '*') || strcmp(routes[i].path + has_id, path) != 0) continue;
    size_t used = strlen(request->allowed);
    (void)snprintf(request->allowed + used, sizeof request->allowed - used, "%s%s", used ? ", " : "", routes[i].method);
    if (strcmp(routes[i].method, request->method) != 0) continue;
    if (has_id && !(request->problem = store_find(request->server->store, request->id)))
      return reply_failure(request, unknown_problem);
    Failure failure = routes[i].method[0] == 'P' ? parse_body(request) : NO_FAILURE;
    return failure.status ? reply_failure(request, failure) : routes[i].handle(request);
  }
  return reply_failure(request, request->allowed[0]
                                    ? (Failure){MHD_HTTP_METHOD_NOT_ALLOWED, "this path takes another method"}
                                    : (Failure){MHD_HTTP_NOT_FOUND, "there is no such call; see /openapi.json"});
}
