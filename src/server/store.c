/* Stored problems. With `--data`, each is a file ID.json that holds its request. One that is deleted while others are
 * built on it becomes ID.base, and goes with the last of them. */
#include "server/server.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { STORE_VERSION = 1, NAME_SIZE = ID_SIZE + 8 };

typedef struct Entry {
  char id[ID_SIZE];
  kii_problem *problem;
  json_t *description;
  size_t bytes, references; /* one while it is listed, and one for each entry that is built on it */
  bool listed;
  struct Entry *doomed;
} Entry;

struct Store {
  Server *server;
  pthread_mutex_t lock, writing; /* `writing` orders changes, so that reading never waits for the disk */
  json_t *entries;               /* addresses, by id */
  size_t count, bytes;
  json_int_t sequence;
  int directory;
};

static Entry *entry_of(const json_t *address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a JSON object is the map from ids
  return (Entry *)(uintptr_t)json_integer_value(address);
}

static Entry *find_entry(const Store *store, const char *id) {
  return id ? entry_of(json_object_get(store->entries, id)) : NULL;
}

static const char *file_name(char name[NAME_SIZE], const char *id, bool listed) {
  (void)snprintf(name, NAME_SIZE, "%s.%s", id, listed ? "json" : "base");
  return name;
}

static kii_problem *find_problem(Store *store, const char *id, bool even_unlisted) {
  pthread_mutex_lock(&store->lock);
  const Entry *entry = find_entry(store, id);
  kii_problem *problem = entry && (entry->listed || even_unlisted) ? kii_problem_retain(entry->problem) : NULL;
  pthread_mutex_unlock(&store->lock);
  return problem;
}

kii_problem *store_find(Store *store, const char *id) { return find_problem(store, id, false); }

json_t *store_describe(Store *store, const char *id) {
  pthread_mutex_lock(&store->lock);
  const Entry *entry = find_entry(store, id);
  json_t *description = entry && entry->listed ? json_deep_copy(entry->description) : NULL;
  pthread_mutex_unlock(&store->lock);
  return description;
}

size_t store_count(Store *store) {
  pthread_mutex_lock(&store->lock);
  size_t count = store->count;
  pthread_mutex_unlock(&store->lock);
  return count;
}

static const Failure unknown_base = {MHD_HTTP_NOT_FOUND, "a member of `base` is not the id of a stored problem"};

static Failure read_with_bases(Store *store, const json_t *body, kii_limits limits, bool loading, kii_problem **problem,
                               kii_error *error) {
  const json_t *text = json_object_get(body, "text"), *bases = json_object_get(body, "base");
  if ((text && !json_is_string(text)) || (bases && !json_is_array(bases)) || (!text && !bases))
    return (Failure){MHD_HTTP_BAD_REQUEST, "the body needs `text`, a string of statements, or `base`, an array of ids"};
  Failure failure = read_sealed(store->server->context, "text", text ? json_string_value(text) : "",
                                json_object_get(body, "files"), limits, problem, error);
  for (size_t i = json_array_size(bases); !failure.status && i--;) {
    kii_problem *base = find_problem(store, json_string_value(json_array_get(bases, i)), loading), *rest = *problem;
    *problem = NULL;
    failure = base ? failure_of(kii_problem_integrate(base, rest, problem, error)) : unknown_base;
    kii_problem_release(base);
    kii_problem_release(rest);
  }
  return failure;
}

Failure store_read(Store *store, const json_t *body, kii_limits limits, kii_problem **problem, kii_error *error) {
  return read_with_bases(store, body, limits, false, problem, error);
}

static void free_entry(Entry *entry) {
  if (!entry) return;
  kii_problem_release(entry->problem);
  json_decref(entry->description);
  free(entry);
}

static Failure make_entry(Store *store, const char *id, const json_t *body, kii_limits limits, bool loading,
                          Entry **made, kii_error *error) {
  Entry *entry = *made = calloc(1, sizeof *entry);
  if (!entry) return (Failure){MHD_HTTP_SERVICE_UNAVAILABLE, "out of memory"};
  Failure failure = read_with_bases(store, body, limits, loading, &entry->problem, error);
  if (failure.status) return failure;
  json_t *sizes = json_object(), *content = NULL, *text = json_object_get(body, "text"),
         *bases = json_object_get(body, "base");
  const char *name = NULL;
  (void)snprintf(entry->id, ID_SIZE, "%s", id);
  entry->bytes = json_string_length(text) + json_array_size(bases) * ID_SIZE;
  json_object_foreach(json_object_get(body, "files"), name, content) {
    entry->bytes += json_string_length(content);
    json_object_set_new(sizes, name, json_integer((json_int_t)json_string_length(content)));
  }
  entry->description = json_pack("{s:s,s:s,s:o,s:o}", "id", id, "text", text ? json_string_value(text) : "", "files",
                                 sizes, "base", bases ? json_deep_copy(bases) : json_array());
  return entry->description ? NO_FAILURE : (Failure){MHD_HTTP_SERVICE_UNAVAILABLE, "out of memory"};
}

static Entry *base_of(const Store *store, const Entry *entry, size_t index) {
  return find_entry(store, json_string_value(json_array_get(json_object_get(entry->description, "base"), index)));
}

static size_t base_count(const Entry *entry) { return json_array_size(json_object_get(entry->description, "base")); }

static void insert(Store *store, Entry *entry) {
  pthread_mutex_lock(&store->lock);
  entry->listed = true;
  entry->references = 1;
  for (size_t i = 0; i < base_count(entry); i++) base_of(store, entry, i)->references++;
  json_object_set_new(store->entries, entry->id, json_integer((json_int_t)(uintptr_t)entry));
  store->count++;
  store->bytes += entry->bytes;
  pthread_mutex_unlock(&store->lock);
}

/* A file goes before those of its bases, so that whatever is on the disk can be loaded. */
static void unlist(Store *store, Entry *entry) {
  char name[NAME_SIZE];
  pthread_mutex_lock(&store->lock);
  entry->listed = false;
  store->count--;
  for (Entry *doomed = --entry->references ? NULL : entry; (entry = doomed); free_entry(entry)) {
    doomed = entry->doomed;
    if (store->directory >= 0) unlinkat(store->directory, file_name(name, entry->id, false), 0);
    for (size_t i = 0; i < base_count(entry); i++) {
      Entry *base = base_of(store, entry, i);
      if (!--base->references) base->doomed = doomed, doomed = base;
    }
    store->bytes -= entry->bytes;
    json_object_del(store->entries, entry->id);
  }
  pthread_mutex_unlock(&store->lock);
}

static Failure admit(Store *store, const Entry *entry, json_t *body) {
  const Settings *settings = &store->server->settings;
  char name[NAME_SIZE];
  for (size_t i = 0; i < base_count(entry); i++)
    if (!base_of(store, entry, i)) return unknown_base;
  if (json_object_size(store->entries) >= settings->problems || store->bytes + entry->bytes > settings->stored_bytes)
    return (Failure){MHD_HTTP_TOO_MANY_REQUESTS, "the server holds as many problems as it may; delete some"};
  if (store->directory < 0) return NO_FAILURE;
  json_t *record = json_pack("{s:i,s:I,s:O}", "version", STORE_VERSION, "sequence", ++store->sequence, "problem", body);
  bool written = record && disk_write(store->directory, file_name(name, entry->id, true), record);
  json_decref(record);
  return written ? NO_FAILURE
                 : (Failure){MHD_HTTP_SERVICE_UNAVAILABLE,
                             "the problem could not be written to the disk, so it was not stored"};
}

Failure store_add(Store *store, json_t *body, kii_limits limits, char id[ID_SIZE], kii_error *error) {
  unsigned long long random[2];
  Entry *entry = NULL;
  if (getrandom(random, sizeof random, 0) != sizeof random)
    return (Failure){MHD_HTTP_SERVICE_UNAVAILABLE, "no id could be drawn"};
  (void)snprintf(id, ID_SIZE, "%016llx%016llx", random[0], random[1]);
  Failure failure = make_entry(store, id, body, limits, false, &entry, error);
  pthread_mutex_lock(&store->writing);
  if (!failure.status) failure = admit(store, entry, body);
  if (!failure.status) insert(store, entry);
  else free_entry(entry);
  pthread_mutex_unlock(&store->writing);
  return failure;
}

Failure store_drop(Store *store, const char *id) {
  char listed[NAME_SIZE], unlisted[NAME_SIZE];
  Failure failure = NO_FAILURE;
  pthread_mutex_lock(&store->writing);
  Entry *entry = find_entry(store, id);
  if (!entry || !entry->listed) failure = (Failure){MHD_HTTP_NOT_FOUND, "there is no such problem"};
  else if (store->directory >= 0 &&
           (renameat(store->directory, file_name(listed, id, true), store->directory, file_name(unlisted, id, false)) ||
            fsync(store->directory)))
    failure = (Failure){MHD_HTTP_SERVICE_UNAVAILABLE, "the deletion could not be written to the disk"};
  else unlist(store, entry);
  pthread_mutex_unlock(&store->writing);
  return failure;
}

typedef struct {
  const char *name;
  json_int_t sequence;
  json_t *record;
} Saved;

static int is_saved(const struct dirent *file) {
  return strlen(file->d_name) == ID_SIZE + 4 &&
         (!strcmp(file->d_name + ID_SIZE - 1, ".json") || !strcmp(file->d_name + ID_SIZE - 1, ".base"));
}

static int compare_saved(const void *a, const void *b) {
  return (((const Saved *)a)->sequence > ((const Saved *)b)->sequence) -
         (((const Saved *)a)->sequence < ((const Saved *)b)->sequence);
}

static bool load_saved(Store *store, const Saved *saved) {
  char id[ID_SIZE] = {0};
  Entry *entry = NULL;
  kii_error error = {0};
  memcpy(id, saved->name, ID_SIZE - 1);
  Failure failure =
      json_integer_value(json_object_get(saved->record, "version")) != STORE_VERSION
          ? (Failure){1, "it is damaged, or from a later release"}
          : make_entry(store, id, json_object_get(saved->record, "problem"), (kii_limits){0}, true, &entry, &error);
  if (!failure.status) insert(store, entry);
  else free_entry(entry);
  if (failure.status)
    (void)fprintf(stderr, "kii: cannot load %s/%s: %s; restore it, or move it away\n", store->server->settings.data,
                  saved->name, failure.detail ? failure.detail : error.message);
  store->sequence = saved->sequence;
  return !failure.status;
}

static bool load_all(Store *store) {
  struct dirent **files = NULL;
  int found = scandirat(store->directory, ".", &files, is_saved, NULL);
  size_t count = found > 0 ? (size_t)found : 0;
  Saved *saved = calloc(count + 1, sizeof *saved);
  bool loaded = found >= 0 && saved;
  for (size_t i = 0; loaded && i < count; i++) {
    json_t *record = disk_read(store->directory, files[i]->d_name);
    saved[i] = (Saved){files[i]->d_name, json_integer_value(json_object_get(record, "sequence")), record};
  }
  if (loaded) qsort(saved, count, sizeof *saved, compare_saved);
  for (size_t i = 0; loaded && i < count; i++) loaded = load_saved(store, &saved[i]);
  for (size_t i = 0; loaded && i < count; i++)
    if (strstr(saved[i].name, ".base"))
      unlist(store, entry_of(json_object_getn(store->entries, saved[i].name, ID_SIZE - 1)));
  for (size_t i = 0; i < count; i++) json_decref(saved ? saved[i].record : NULL), free(files[i]);
  free(saved);
  free(files);
  return loaded;
}

Store *store_open(Server *server) {
  const char *data = server->settings.data;
  Store *store = malloc(sizeof *store);
  if (!store) return NULL;
  *store = (Store){server, PTHREAD_MUTEX_INITIALIZER,  PTHREAD_MUTEX_INITIALIZER, json_object(), 0, 0,
                   0,      data ? disk_open(data) : -1};
  if (!data || (store->directory >= 0 && load_all(store))) return store;
  store_close(store);
  return NULL;
}

void store_close(Store *store) {
  const char *id = NULL;
  json_t *address = NULL;
  json_object_foreach(store->entries, id, address) free_entry(entry_of(address));
  json_decref(store->entries);
  if (store->directory >= 0) close(store->directory);
  free(store);
}
