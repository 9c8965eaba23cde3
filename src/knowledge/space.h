/* A hypothesis space H, with the names that a problem uses bound to symbols. */
#ifndef KII_KNOWLEDGE_SPACE_H
#define KII_KNOWLEDGE_SPACE_H

#include "knowledge/examples.h"

enum { LAST_CHARACTER = 0x10ffff };

/* Consecutive characters that are consecutive symbols. */
typedef struct Run {
  Range characters;
  uint32_t symbol;
} Run;

typedef struct Alphabet {
  uint32_t size;
  size_t count;
  Run *by_symbol, *by_character;
  bool declared;
} Alphabet;

/* The characters keep their order. Repeats and surrogates are left out. */
const Alphabet *alphabet_new(Scope *scope, const Range *characters, size_t count, bool declared);
/* NONE for a character outside the alphabet. */
uint32_t alphabet_symbol(const Alphabet *alphabet, uint32_t character);
uint32_t alphabet_character(const Alphabet *alphabet, uint32_t symbol);
/* The symbols of those of the characters that the alphabet has, normalised. */
Ranges alphabet_symbols(Scope *scope, const Alphabet *alphabet, const Range *characters, size_t count);

typedef struct Items {
  Names names;    /* in natural order */
  Ratio *weights; /* NULL without a `weights` statement; a denominator of 0 where none is given */
  const Statement *weighed_by;
} Items;

const Items *items_of(Scope *scope, const Knowledge *knowledge);
/* An unknown item is an error. */
uint32_t items_require(Scope *scope, const Items *items, const Statement *statement, const Node *name);

typedef struct Space {
  SpaceKind kind;
  const Knowledge *knowledge;
  const Alphabet *alphabet; /* strings */
  const Items *items;       /* sets */
  const Examples *examples; /* conjunctions and rules */
  const Vocabulary *vocabulary;
} Space;

/* The kind of space that the knowledge declares. None, or two, is an error. */
SpaceKind space_kind(Scope *scope, const Knowledge *knowledge);
const Space *space_of(Scope *scope, const Knowledge *knowledge);
/* Fails at the first statement, measure or preference that means nothing in this kind of space. */
void space_check(Scope *scope, SpaceKind kind, const Knowledge *knowledge);

static inline size_t ranges_in(const Node *text, const Range **ranges) {
  *ranges = text ? &NODE_VALUE(text, Range) : NULL;
  return *ranges ? text->bytes.size / sizeof(Range) : 0;
}

#endif
