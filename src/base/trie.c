#include "base/trie.h"

#include <string.h>

typedef struct TrieChunk {
  struct TrieChunk *next;
  size_t size;
} TrieChunk;

static void free_chunks(void *argument) {
  Trie *trie = argument;
  for (TrieChunk *chunk = trie->chunks, *next = NULL; chunk; chunk = next) {
    next = chunk->next;
    budget_free(trie->budget, chunk, chunk->size);
  }
}

Trie *trie_new(Scope *scope) {
  Trie *trie = NEW(scope, Trie, 1);
  trie->budget = scope->budget;
  scope_defer(scope, free_chunks, trie);
  return trie;
}

void *trie_alloc(Scope *scope, Trie *trie, TrieRegion *region, size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (!region->free || size > (size_t)(region->end - region->free)) {
    scope_poll(scope);
    region->size = MIN(MAX(2 * region->size, 8192), 1 << 20);
    size_t bytes = MAX(region->size, size + sizeof(TrieChunk));
    TrieChunk *chunk = budget_alloc(scope, bytes);
    chunk->size = bytes;
    /* Relaxed: the list is read only after all threads have joined, and the total is only a gauge. */
    chunk->next = atomic_exchange_explicit(&trie->chunks, chunk, memory_order_relaxed);
    atomic_fetch_add_explicit(&trie->bytes, bytes, memory_order_relaxed);
    region->free = (char *)(chunk + 1);
    region->end = (char *)chunk + bytes;
  }
  region->free += size;
  return memset(region->free - size, 0, size);
}
