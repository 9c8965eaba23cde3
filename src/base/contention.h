/* This thread's dealings with memory that others share, for `--stats`. A search takes what it adds. */
#ifndef KII_BASE_CONTENTION_H
#define KII_BASE_CONTENTION_H

#include <stdint.h>

enum { CACHE_LINE = 64 };

typedef struct Contention {
  uint64_t shared_writes; /* each takes a cache line from the other cores */
  uint64_t lost_swaps;
} Contention;
extern _Thread_local Contention contention;

/* Counts an atomic write, and has its value. */
#define SHARED(write) (contention.shared_writes++, write)

#endif
