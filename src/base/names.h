/* Numbers distinct byte strings from 0, in the order in which they first appear. */
#ifndef KII_BASE_NAMES_H
#define KII_BASE_NAMES_H

#include "base/text.h"

typedef struct NameSlot {
  uint64_t key; /* the bytes themselves if there are at most eight, else their hash */
  uint32_t size;
  uint32_t number; /* plus one; 0 in an empty slot */
} NameSlot;

/* Initialise `scope` and zero the rest. */
typedef struct Names {
  Scope *scope;
  Slice *at; /* copies, each followed by a zero byte */
  size_t count, capacity;
  NameSlot *slots;
  unsigned shift; /* 64 less the bits of a slot's index */
} Names;

/* Returns the name's number, or NONE. */
uint32_t names_find(const Names *names, Slice name);
uint32_t names_add(Names *names, Slice name);

/* The bytes of a variable, to number pointers and other plain values. */
#define BYTES_OF(variable) ((Slice){(const char *)&(variable), sizeof(__typeof__(variable))})

/* Adds the name and tells whether it was new. */
static inline bool names_add_new(Names *names, Slice name) {
  size_t before = names->count;
  return names_add(names, name) == before;
}

#endif
