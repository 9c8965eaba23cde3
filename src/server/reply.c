/* Replies: JSON, errors, and solutions as they are found. */
#include "server/server.h"

#include <stdlib.h>
#include <string.h>

enum { WHOLE_REPLY_BYTES = 32 << 10, STREAM_BLOCK = 256 << 10 };
static const char ndjson[] = "application/x-ndjson";

enum MHD_Result reply(Request *request, unsigned status, const char *type, struct MHD_Response *response) {
  if (!response) return MHD_NO;
  if (type) MHD_add_response_header(response, "Content-Type", type);
  MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
  if (status == MHD_HTTP_UNAUTHORIZED) MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
  if (status == MHD_HTTP_METHOD_NOT_ALLOWED) MHD_add_response_header(response, "Allow", request->allowed);
  enum MHD_Result result = MHD_queue_response(request->connection, request->status = status, response);
  MHD_destroy_response(response);
  return result;
}

static int add_dumped(const char *data, size_t size, void *bytes) { return bytes_add(bytes, data, size) ? 0 : -1; }

static bool add_line(Bytes *text, json_t *json) {
  bool added = json && !json_dump_callback(json, add_dumped, text, JSON_COMPACT) && bytes_add(text, "\n", 1);
  json_decref(json);
  return added;
}

static enum MHD_Result reply_text(Request *request, unsigned status, const char *type) {
  return reply(request, status, type,
               MHD_create_response_from_buffer(request->text.size, request->text.at, MHD_RESPMEM_PERSISTENT));
}

enum MHD_Result reply_json(Request *request, unsigned status, json_t *json) {
  request->text.size = 0;
  return add_line(&request->text, json)
             ? reply_text(request, status, status >= 400 ? "application/problem+json" : "application/json")
             : MHD_NO;
}

Failure failure_of(kii_status status) {
  return (Failure){status == KII_OK          ? 0
                   : status == KII_BAD_INPUT ? MHD_HTTP_BAD_REQUEST
                                             : MHD_HTTP_SERVICE_UNAVAILABLE,
                   NULL};
}

enum MHD_Result reply_failure(Request *request, Failure failure) {
  const kii_error *error = &request->error;
  bool placed = !failure.detail && error->line;
  json_t *detail = placed ? json_sprintf("%s:%u:%u: %s", error->file, error->line, error->column, error->message)
                          : json_string(failure.detail ? failure.detail : error->message);
  json_t *problem = json_pack("{s:s,s:i,s:o}", "title", MHD_get_reason_phrase_for(failure.status), "status",
                              (int)failure.status, "detail", detail ? detail : json_string("the input is wrong"));
  if (placed)
    json_object_update_new(problem, json_pack("{s:s,s:I,s:I}", "file", error->file, "line", (json_int_t)error->line,
                                              "column", (json_int_t)error->column));
  request->count = 0;
  return reply_json(request, failure.status, problem);
}

static bool add_trailer(Request *request, bool complete, const char *reason) {
  return add_line(&request->text,
                  json_pack("{s:s,s:I,s:s?,s:s*}", "status", complete ? "complete" : "partial", "count",
                            (json_int_t)request->count, "cursor", complete ? NULL : request->cursor, "reason", reason));
}

/* The cursor is copied after every batch, since a limit ends the listing and its cursor with it. */
static kii_status note_cursor(Request *request) {
  const char *cursor = NULL;
  kii_status status = request->ordered ? kii_cursor(request->solver, &cursor, &request->error) : KII_OK;
  free(request->cursor);
  request->cursor = cursor ? strdup(cursor) : NULL;
  return status;
}

/* A full page is complete only if a search for one more solution finds none. */
static bool has_more(Request *request) {
  kii_batch batch = {0};
  if (request->count < request->wanted) return false;
  return !request->cursor || kii_begin(request->solver, 1, request->cursor, NULL) ||
         kii_next(request->solver, &batch, NULL) || batch.count;
}

/* Takes the next batch, or at the end appends the last line to the text. */
static kii_status advance(Request *request, bool lasting) {
  budget_begin(request, lasting);
  kii_status status = kii_next(request->solver, &request->batch, &request->error);
  if (status == KII_OK && request->batch.size) status = note_cursor(request);
  if (status != KII_OK) request->batch = (kii_batch){0};
  request->count += request->batch.count;
  request->ended = !request->batch.size;
  if (request->ended)
    add_trailer(request, status == KII_OK && !has_more(request), status == KII_OK ? NULL : request->error.message);
  budget_end(request);
  return status;
}

/* The library calls this only when the client has taken what was sent, and no thread searches in between. */
static ssize_t stream(void *argument, uint64_t position, char *to, size_t room) {
  Request *request = argument;
  (void)position;
  if (!request->text.size && !request->batch.size && !request->ended) advance(request, true);
  bool own = request->text.size > 0;
  size_t size = own ? request->text.size - request->sent : request->batch.size;
  if (!size) return MHD_CONTENT_READER_END_OF_STREAM;
  if (size > room) size = room;
  memcpy(to, own ? request->text.at + request->sent : request->batch.data, size);
  if (!own) request->batch.data += size, request->batch.size -= size;
  else if ((request->sent += size) == request->text.size) request->text.size = request->sent = 0;
  return (ssize_t)size;
}

/* A short list that is found at once goes in one piece. */
enum MHD_Result reply_solutions(Request *request, uint64_t wanted, const char *cursor) {
  budget_begin(request, false);
  kii_status status = kii_begin(request->solver, request->wanted = wanted, cursor, &request->error);
  budget_end(request);
  if (status == KII_OK) status = note_cursor(request);
  for (double until = clock_seconds() + 0.002;
       status == KII_OK && !request->ended && !request->batch.size && (!request->count || clock_seconds() < until);) {
    status = advance(request, false);
    if (request->text.size + request->batch.size <= WHOLE_REPLY_BYTES &&
        bytes_add(&request->text, request->batch.data, request->batch.size))
      request->batch.size = 0;
  }
  if (status != KII_OK && !request->count) return reply_failure(request, failure_of(status));
  if (request->ended) return reply_text(request, MHD_HTTP_OK, ndjson);
  return reply(request, MHD_HTTP_OK, ndjson,
               MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, stream, request, NULL));
}

static kii_status keep_batch(void *argument, const kii_batch *batch) {
  Request *request = argument;
  request->count += batch->count;
  return request->text.size + batch->size <= request->server->settings.body_bytes &&
                 bytes_add(&request->text, batch->data, batch->size)
             ? KII_OK
             : KII_STOPPED;
}

enum MHD_Result reply_sample(Request *request, uint64_t count, uint64_t seed, bool distinct) {
  budget_begin(request, false);
  kii_status status = kii_sample(request->solver, count, seed, distinct, keep_batch, request, &request->error);
  budget_end(request);
  if (status == KII_STOPPED)
    return reply_failure(request, (Failure){MHD_HTTP_CONTENT_TOO_LARGE,
                                            "the sample is larger than the server's --body-limit; ask for fewer"});
  if (status != KII_OK) return reply_failure(request, failure_of(status));
  return add_trailer(request, true, NULL) ? reply_text(request, MHD_HTTP_OK, ndjson) : MHD_NO;
}
