/* A hash table that all threads share without a lock. It is a trie over the bits of the hash, so it never
 * moves, and one compare-and-swap publishes an entry. Entries live as long as the table. */
#ifndef KII_BASE_TRIE_H
#define KII_BASE_TRIE_H

#include "base/contention.h"
#include "base/scope.h"

/* The first member of every entry. */
typedef struct TrieEntry {
  _Atomic(struct TrieEntry *) below[4];
  uint64_t hash;
} TrieEntry;

enum { TRIE_ROOT_BITS = 12 };

typedef struct Trie {
  _Atomic(TrieEntry *) roots[1 << TRIE_ROOT_BITS];
  _Atomic(struct TrieChunk *) chunks;
  _Atomic size_t bytes;
  Budget *budget;
} Trie;

/* The part of a table's memory that one thread allocates from. Zero it to start. */
typedef struct TrieRegion {
  char *free, *end;
  size_t size;
} TrieRegion;

Trie *trie_new(Scope *scope);
/* Zeroed memory, aligned to 8 bytes, that is freed with the table. */
void *trie_alloc(Scope *scope, Trie *trie, TrieRegion *region, size_t size);

/* Returns the entry that equals `key`. If there is none, publishes and returns `fresh`, which may be NULL. */
static inline TrieEntry *trie_intern(Trie *trie, uint64_t hash, bool (*same)(const TrieEntry *, const void *),
                                     const void *key, TrieEntry *fresh) {
  _Atomic(TrieEntry *) *slot = &trie->roots[hash >> (64 - TRIE_ROOT_BITS)];
  for (uint64_t path = hash;; path >>= 2) {
    /* The acquires pair with the release that published the entry. */
    TrieEntry *entry = atomic_load_explicit(slot, memory_order_acquire);
    if (!entry) {
      if (!fresh || SHARED(atomic_compare_exchange_strong_explicit(slot, &entry, fresh, memory_order_acq_rel,
                                                                   memory_order_acquire)))
        return fresh;
      contention.lost_swaps++;
    }
    if (entry->hash == hash && same(entry, key)) return entry;
    slot = &entry->below[path & 3];
  }
}

#endif
