/* The HTTP service. It uses the public API and the command's options. Each connection has a thread. */
#ifndef KII_SERVER_SERVER_H
#define KII_SERVER_SERVER_H

#include "cli/cli.h"

#include <jansson.h>
#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

enum { ID_SIZE = 33 };

typedef struct Settings {
  const char *host, *data, *token, *certificate, *key;
  uint64_t port, threads, body_bytes, request_bytes, stored_bytes, problems, requests;
  double seconds;
} Settings;
/* Exits after --help, or a mistake. */
Settings read_settings(int argc, char **argv);

typedef struct Bytes {
  char *at;
  size_t size, capacity;
} Bytes;

/* False if memory is short. */
bool bytes_add(Bytes *bytes, const char *data, size_t size);

typedef struct Server Server;

typedef struct Request {
  Server *server;
  struct Request *next, **link; /* among those under way; guarded by the server's lock */
  struct MHD_Connection *connection;
  int socket;
  char method[8], path[120];
  double started;
  unsigned status, refusal; /* `refusal` is a status to answer with once the body has passed */
  Bytes body;
  json_t *json;
  char id[ID_SIZE];
  char allowed[24]; /* the methods of its path */
  kii_cancel *cancel;
  kii_problem *problem;
  kii_solver *solver;
  kii_error error;
  /* Its part of the thread budget. */
  unsigned helpers;
  bool has_turn;
  /* A listing. */
  Bytes text;
  size_t sent;     /* of the text, which goes before the batch */
  kii_batch batch; /* what is still to send */
  char *cursor;
  uint64_t count, wanted;
  bool ordered, ended;
} Request;

/* Requests run at once on their own threads, so a short one never waits. One that lasts takes turns with the others
 * that do, first come first served, and gets helper threads only while nobody else wants them. */
typedef struct ThreadBudget {
  pthread_mutex_t lock;
  pthread_cond_t change;
  unsigned threads, working, helpers;
  uint64_t tickets, served;
} ThreadBudget;

void budget_begin(Request *request, bool lasting);
void budget_yield(void *request, uint64_t subsets);
void budget_end(Request *request);

typedef struct Store Store;

struct Server {
  Settings settings;
  kii_context *context;
  Store *store;
  ThreadBudget budget;
  pthread_mutex_t lock;
  Request *requests;
  /* Counters and flags that order nothing, so all access to them may be relaxed. */
  _Atomic uint64_t under_way, buffered, solutions, replies[6];
  _Atomic bool draining;
};

/* What a call answers if it fails. */
typedef struct Failure {
  unsigned status;
  const char *detail; /* NULL to use the request's error */
} Failure;

#define NO_FAILURE ((Failure){0, NULL})

/* Loads what `--data` holds. Prints why, and returns NULL, if it cannot. */
Store *store_open(Server *server);
void store_close(Store *store);
size_t store_count(Store *store);
/* Reads `text`, `files` and `base`. The caller releases `*problem`. */
Failure store_read(Store *store, const json_t *body, kii_limits limits, kii_problem **problem, kii_error *error);
/* The same, and keeps the problem. It is on the disk before this returns. */
Failure store_add(Store *store, json_t *body, kii_limits limits, char id[ID_SIZE], kii_error *error);
/* Each gives NULL, or a status of 404, for an unknown id. The caller releases the result. */
kii_problem *store_find(Store *store, const char *id);
json_t *store_describe(Store *store, const char *id);
Failure store_drop(Store *store, const char *id);
/* Reads statements whose files are those of the object `files`, which may be NULL. */
Failure read_sealed(kii_context *context, const char *name, const char *text, const json_t *files, kii_limits limits,
                    kii_problem **problem, kii_error *error);
Failure failure_of(kii_status status);

/* Makes, opens and locks the folder. Prints why, and returns -1, if it cannot. */
int disk_open(const char *path);
json_t *disk_read(int directory, const char *name);
/* Writes durably, or returns false. */
bool disk_write(int directory, const char *name, const json_t *record);

kii_limits request_limits(const Request *request);
enum MHD_Result handle_request(void *server, struct MHD_Connection *connection, const char *url, const char *method,
                               const char *version, const char *upload, size_t *size, void **state);
void finish_request(void *server, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode why);
/* Cancels the requests whose clients have left; or, with `all`, every one. */
void cancel_requests(Server *server, bool all);

enum MHD_Result route(Request *request);
enum MHD_Result reply(Request *request, unsigned status, const char *type, struct MHD_Response *response);
/* Takes the reference to `json`. */
enum MHD_Result reply_json(Request *request, unsigned status, json_t *json);
enum MHD_Result reply_failure(Request *request, Failure failure);
enum MHD_Result reply_solutions(Request *request, uint64_t wanted, const char *cursor);
enum MHD_Result reply_sample(Request *request, uint64_t count, uint64_t seed, bool distinct);

#endif
