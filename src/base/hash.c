#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size) { return XXH3_64bits(data, size); }

Fingerprint fingerprint_of(const void *data, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(data, size);
  return (Fingerprint){hash.low64, hash.high64};
}

void fingerprint_mix(Fingerprint *print, uint64_t word) {
  uint64_t input[] = {print->low, print->high, word};
  XXH128_hash_t hash = XXH3_128bits(input, sizeof input);
  *print = (Fingerprint){hash.low64, hash.high64};
}

uint64_t random_next(Random *random) {
  uint64_t input[] = {random->seed, random->drawn++};
  return XXH64(input, sizeof input, 0);
}
