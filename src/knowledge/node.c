#include "knowledge/node.h"

#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>

const char *const space_words[] = {"strings", "sets", "conjunctions", "rules", NULL};
const char *const comparison_words[] = {"=", "!=", ">=", "<", "<=", ">", NULL};
const char *const order_words[] = {"minimal", "maximal", "general", "specific", "dictionary", "lef", NULL};
const char *const theory_words[] = {"correct", "choices", "overgeneral", "overspecial", NULL};
const char *const feature_words[] = {"nominal",    "numeric",   "ignore", "values", "cuts",    "ordinal", "increasing",
                                     "decreasing", "tolerance", "fold",   "exact",  "missing", NULL};
const char *const measure_words[] = {
    "length",          "count",   "size",      "missed", "weight",      "errors",       "false_positives",
    "false_negatives", "covered", "selectors", "terms",  "term_length", "term_support", NULL};

struct Pool {
  pthread_mutex_t lock;
  Node **buckets;
  size_t size, count;
  bool released;
};

Pool *pool_new(void) {
  enum { FIRST_SIZE = 128 };
  Pool *pool = malloc(sizeof *pool);
  Node **buckets = pool ? calloc(FIRST_SIZE, sizeof(void *)) : NULL;
  if (buckets) *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER, .buckets = buckets, .size = FIRST_SIZE};
  else free(pool);
  return buckets ? pool : NULL;
}

static void unlock_or_free(Pool *pool) {
  bool unused = pool->released && !pool->count;
  pthread_mutex_unlock(&pool->lock);
  if (!unused) return;
  pthread_mutex_destroy(&pool->lock);
  free(pool->buckets);
  free(pool);
}

void pool_release(Pool *pool) {
  pthread_mutex_lock(&pool->lock);
  pool->released = true;
  unlock_or_free(pool);
}

/* A pool that cannot grow only gets slower. */
static void grow_pool(Pool *pool) {
  Node **buckets = calloc(4 * pool->size, sizeof(void *));
  if (!buckets) return;
  for (size_t i = 0; i < pool->size; i++)
    for (Node *node = pool->buckets[i], *next = NULL; node; node = next) {
      next = node->next;
      node->next = buckets[node->hash % (4 * pool->size)];
      buckets[node->hash % (4 * pool->size)] = node;
    }
  free(pool->buckets);
  pool->buckets = buckets;
  pool->size *= 4;
}

static void free_payload(Payload *payload) {
  if (!payload) return;
  scope_close(&payload->scope);
  free(payload);
}

/* Moves a node that has lost its last reference from the pool to the `doomed` list. */
static void drop_reference(Node *node, Node **doomed) {
  if (!node || --node->references) return;
  Node **link = &node->pool->buckets[node->hash % node->pool->size];
  while (*link != node) link = &(*link)->next;
  *link = node->next;
  node->pool->count--;
  node->next = *doomed;
  *doomed = node;
}

static void release_all(Pool *pool, const Node *const *nodes, size_t count) {
  Node *doomed = NULL, *done = NULL;
  pthread_mutex_lock(&pool->lock);
  for (size_t i = 0; i < count; i++) drop_reference((Node *)nodes[i], &doomed);
  while (doomed) {
    Node *node = doomed;
    doomed = node->next;
    node->next = done;
    done = node;
    for (size_t i = 0; i < node->count; i++) drop_reference((Node *)node->child[i], &doomed);
  }
  unlock_or_free(pool);
  for (Node *next = NULL; done; done = next) {
    next = done->next;
    free_payload(done->payload);
    free(done);
  }
}

void node_release(const Node *node) {
  if (node) release_all(node->pool, &node, 1);
}

const Node *node_retain(const Node *node) {
  pthread_mutex_lock(&node->pool->lock);
  ((Node *)node)->references++;
  pthread_mutex_unlock(&node->pool->lock);
  return node;
}

static void release_made(void *argument) {
  Maker *maker = argument;
  if (maker->made.count) release_all(maker->pool, maker->made.at, maker->made.count);
}

Maker *maker_new(Scope *scope, Pool *pool) {
  Maker *maker = NEW(scope, Maker, 1);
  *maker = (Maker){.scope = scope, .pool = pool};
  scope_defer(scope, release_made, maker);
  return maker;
}

static bool same_node(const Node *a, const Node *b) {
  return a->hash == b->hash && a->kind == b->kind && a->count == b->count && slice_equal(a->bytes, b->bytes) &&
         !memcmp(a->child, b->child, a->count * sizeof(void *));
}

/* Returns the pool's equal of `fresh`, with one more reference. */
static Node *intern(Pool *pool, Node *fresh) {
  pthread_mutex_lock(&pool->lock);
  Node **bucket = &pool->buckets[fresh->hash % pool->size], *node = *bucket;
  while (node && !same_node(node, fresh)) node = node->next;
  if (!node) {
    fresh->next = *bucket;
    *bucket = node = fresh;
    for (size_t i = 0; i < node->count; i++)
      if (node->child[i]) ((Node *)node->child[i])->references++;
    if (++pool->count > pool->size) grow_pool(pool);
  }
  node->references++;
  pthread_mutex_unlock(&pool->lock);
  return node;
}

/* The hash is of content, not of addresses, so it is the same in every process. */
static const Node *make(Maker *maker, Kind kind, const Node *const *children, size_t count, Slice bytes,
                        Payload *payload) {
  RESERVE(maker->scope, maker->made, maker->made.count + 1);
  Fingerprint print = {hash_bytes(bytes.at, bytes.size), kind};
  fingerprint_mix(&print, count);
  for (size_t i = 0; i < count; i++) {
    if (children[i] && children[i]->pool != maker->pool)
      fail(maker->scope, KII_BAD_INPUT, "the operands belong to different contexts");
    fingerprint_mix(&print, children[i] ? children[i]->hash : 0);
  }
  Node *fresh = budget_alloc(maker->scope, sizeof *fresh + count * sizeof(void *) + bytes.size + 1);
  char *copy = (char *)(fresh->child + count);
  *fresh = (Node){.pool = maker->pool,
                  .hash = print.low,
                  .kind = kind,
                  .count = count,
                  .bytes = {copy, bytes.size},
                  .payload = payload};
  for (size_t i = 0; i < count; i++) fresh->child[i] = children[i];
  if (bytes.size) memcpy(copy, bytes.at, bytes.size);
  copy[bytes.size] = 0;
  Node *node = intern(maker->pool, fresh);
  if (node != fresh) free(fresh);
  else if (payload) payload->adopted = true;
  return maker->made.at[maker->made.count++] = node;
}

const Node *node_make(Maker *maker, Kind kind, const Node *const *children, size_t count, Slice bytes) {
  return make(maker, kind, children, count, bytes, NULL);
}

static void drop_unadopted(void *payload) {
  if (!((Payload *)payload)->adopted) free_payload(payload);
}

Payload *payload_new(Maker *maker) {
  Payload *payload = budget_alloc(maker->scope, sizeof *payload);
  *payload = (Payload){.scope = {.trap = maker->scope->trap, .budget = maker->scope->budget}};
  scope_defer(maker->scope, drop_unadopted, payload);
  return payload;
}

const Node *node_adopt(Maker *maker, Kind kind, const Node *name, Slice fingerprint, Payload *payload) {
  payload->scope.budget = NULL;
  return make(maker, kind, &name, 1, fingerprint, payload);
}

Nodes nodes_below(Scope *scope, const Node *const *roots, size_t count, Kind stop) {
  Nodes found = {0}, waiting = {0};
  Names seen = {.scope = scope_child(scope)};
  while (count) PUSH(seen.scope, waiting, roots[--count]);
  while (waiting.count) {
    const Node *node = waiting.at[--waiting.count];
    if (!node || !names_add_new(&seen, BYTES_OF(node))) continue;
    PUSH(scope, found, node);
    for (size_t i = node->count; node->kind != stop && i--;) PUSH(seen.scope, waiting, node->child[i]);
  }
  scope_close(seen.scope);
  return found;
}
