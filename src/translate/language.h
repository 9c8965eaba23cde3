/* Translators for strings: languages, relations and sums become lazy DFAs. */
#ifndef KII_TRANSLATE_LANGUAGE_H
#define KII_TRANSLATE_LANGUAGE_H

#include "automaton/algebra.h"
#include "knowledge/space.h"

typedef struct Languages {
  Scope *scope;
  Dfa *dfa;
  const Alphabet *alphabet;
  const Knowledge *knowledge;
  Names names; /* of `let` statements */
  ARRAY(const Statement *) lets;
  Names keys; /* of the nodes that were translated, so that a shared one is translated once */
  ARRAY(struct Translation) translations;
  unsigned depth;
  State *dictionary; /* once it is needed */
} Languages;

Languages *languages_new(Scope *scope, const Space *space);
void languages_declare(Languages *languages, const Knowledge *knowledge);
State *translate_language(Languages *languages, const Statement *statement, const Node *node);
State *translate_relation(Languages *languages, const Statement *statement, const Node *node);

/* A sum is `constant` plus its word's weight, over `scale`. */
typedef struct WordSum {
  Tally tally;
  int64_t constant, scale;
} WordSum;

WordSum *translate_word_sum(Languages *languages, const Statement *statement, const Node *addends, int64_t sign);
int64_t word_weight(const Tally *tally, Word word);

/* The least common denominator of a sum's factors. */
int64_t sum_scale(Scope *scope, const Statement *statement, const Node *addends);
/* `*total += amount`, or an error if a sum could overflow. */
void sum_add(Scope *scope, const Statement *statement, int64_t *total, Wide amount);
/* A LIMIT holds if `sign` times its sum is at most `limit`, for each of its one or two sides. */
typedef struct Side {
  int64_t sign, limit;
} Side;
size_t limit_sides(const Node *limit, Side sides[2]);
/* How much worse than the optimum an OPTIMUM allows, in the same units. */
int64_t optimum_margin(const Node *optimum, int64_t value, int64_t scale);

struct kii_callbacks;
struct Spelling;
/* A caller's automaton, over an alphabet or over symbols that `spelling` prints. */
State *translate_custom(Dfa *dfa, const struct kii_callbacks *callbacks, const Alphabet *alphabet,
                        const struct Spelling *spelling);

#endif
