/* Bit sets as arrays of words. `n` is always the number of words. */
#ifndef KII_BASE_BITS_H
#define KII_BASE_BITS_H

#include "base/scope.h"

#include <string.h>

typedef uint64_t Bits;

#define INLINE static inline __attribute__((always_inline))

INLINE size_t words_for(size_t bits) { return bits ? (bits + 63) / 64 : 1; }
INLINE Bits bit_of(size_t i) { return (Bits)1 << (i % 64); }
INLINE bool bits_has(const Bits *set, size_t i) { return (set[i / 64] & bit_of(i)) != 0; }
INLINE void bits_add(Bits *set, size_t i) { set[i / 64] |= bit_of(i); }
INLINE void bits_drop(Bits *set, size_t i) { set[i / 64] &= ~bit_of(i); }
INLINE uint32_t ones(Bits word) { return (uint32_t)__builtin_popcountll(word); }
INLINE uint32_t lowest(Bits word) { return (uint32_t)__builtin_ctzll(word); }
INLINE Bits *bits_new(Scope *scope, size_t n) { return NEW(scope, Bits, n); }
INLINE void bits_clear(Bits *set, size_t n) { memset(set, 0, n * sizeof *set); }
INLINE void bits_copy(Bits *to, const Bits *from, size_t n) { memcpy(to, from, n * sizeof *to); }
INLINE Bits *bits_clone(Scope *scope, const Bits *set, size_t n) { return scope_copy(scope, set, n * sizeof *set); }

INLINE void bits_and(Bits *set, const Bits *other, size_t n) {
  for (size_t i = 0; i < n; i++) set[i] &= other[i];
}

INLINE void bits_or(Bits *set, const Bits *other, size_t n) {
  for (size_t i = 0; i < n; i++) set[i] |= other[i];
}

INLINE void bits_remove(Bits *set, const Bits *other, size_t n) {
  for (size_t i = 0; i < n; i++) set[i] &= ~other[i];
}

INLINE bool bits_meet(const Bits *a, const Bits *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (a[i] & b[i]) return true;
  return false;
}

INLINE bool bits_any(const Bits *set, size_t n) { return bits_meet(set, set, n); }

INLINE bool bits_within(const Bits *part, const Bits *whole, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (part[i] & ~whole[i]) return false;
  return true;
}

INLINE uint32_t bits_common(const Bits *a, const Bits *b, size_t n) {
  uint64_t count = 0;
  for (size_t i = 0; i < n; i++) count += ones(a[i] & b[i]);
  return (uint32_t)count;
}

INLINE uint32_t bits_count(const Bits *set, size_t n) { return bits_common(set, set, n); }

/* All words together. Unlike `bits_any`, it never stops early, and so runs in vectors. */
INLINE Bits bits_union(const Bits *set, size_t n) {
  Bits all = 0;
  for (size_t i = 0; i < n; i++) all |= set[i];
  return all;
}

enum { SKIPPED_WORDS = 32 };

/* The first word, from `from` on, in which two sets differ; or `n`. */
INLINE size_t bits_next_difference(const Bits *a, const Bits *b, size_t from, size_t n) {
  for (; from < n; from++) {
    for (Bits differing = 0; from % SKIPPED_WORDS == 0 && from + SKIPPED_WORDS < n; from += SKIPPED_WORDS) {
      for (size_t i = from; i < from + SKIPPED_WORDS; i++) differing |= a[i] ^ b[i];
      if (differing) break;
    }
    if (a[from] != b[from]) break;
  }
  return from;
}

/* Adds the members from `from` up to but not including `to`. */
static inline void bits_add_range(Bits *set, size_t from, size_t to) {
  while (from < to) {
    size_t run = MIN(to - from, 64 - from % 64);
    if (run == 64) memset(set + from / 64, 0xff, (run = (to - from) / 64 * 64) / 8);
    else set[from / 64] |= ~(Bits)0 >> (64 - run) << (from % 64);
    from += run;
  }
}

static inline Bits *bits_full(Scope *scope, size_t members) {
  Bits *set = bits_new(scope, words_for(members));
  bits_add_range(set, 0, members);
  return set;
}

typedef struct BitsCursor {
  const Bits *set;
  size_t word, words;
  Bits left;
} BitsCursor;

INLINE bool bits_advance(BitsCursor *cursor, uint32_t *member) {
  while (!cursor->left) {
    if (++cursor->word >= cursor->words) return false;
    cursor->left = cursor->set[cursor->word];
  }
  *member = (uint32_t)(cursor->word * 64) + lowest(cursor->left);
  cursor->left &= cursor->left - 1;
  return true;
}

/* Visits the members in increasing order. The body may drop the current one, break or continue. */
#define EACH_BIT(member, bits, n) \
  for (BitsCursor member##_at = {bits, 0, n, (bits)[0]}; member##_at.set; member##_at.set = NULL) \
    for (uint32_t member = 0; bits_advance(&member##_at, &(member));)

/* Writes the members of both sets in increasing order, and returns their number. */
INLINE uint32_t bits_list_common(const Bits *a, const Bits *b, size_t n, uint32_t *members) {
  uint32_t count = 0;
  for (size_t i = 0; i < n; i++) {
    while (i % SKIPPED_WORDS == 0 && i + SKIPPED_WORDS < n && !bits_union(a + i, SKIPPED_WORDS)) i += SKIPPED_WORDS;
    for (Bits left = a[i] & b[i]; left; left &= left - 1) members[count++] = (uint32_t)(i * 64) + lowest(left);
  }
  return count;
}

INLINE uint32_t bits_list(const Bits *set, size_t n, uint32_t *members) {
  return bits_list_common(set, set, n, members);
}

#endif
