/* Hashes of bytes, and 128-bit fingerprints that are built a word at a time. */
#ifndef KII_BASE_HASH_H
#define KII_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct Fingerprint {
  uint64_t low, high;
} Fingerprint;

uint64_t hash_bytes(const void *data, size_t size);
Fingerprint fingerprint_of(const void *data, size_t size);
/* Order matters to `fingerprint_mix`, and does not to `fingerprint_add`. */
void fingerprint_mix(Fingerprint *print, uint64_t word);

static inline void fingerprint_add(Fingerprint *sum, Fingerprint part) {
  sum->low += part.low;
  sum->high += part.high;
}

/* A seeded stream of uniform words. It depends on the seed alone, never on the machine. */
typedef struct Random {
  uint64_t seed, drawn;
} Random;

uint64_t random_next(Random *random);

#endif
