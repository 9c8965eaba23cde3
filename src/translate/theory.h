/* Folding a theory's graph of EITHER and BOTH into another algebra, each shared node once. */
#ifndef KII_TRANSLATE_THEORY_H
#define KII_TRANSLATE_THEORY_H

#include "translate/encoding.h"

typedef struct Fold Fold;

/* `selector` gets one of the space's selectors. `combine` may change `so_far`, which began as a fresh unit. */
struct Fold {
  Scope *scope;
  Encoding *encoding;
  const Node *theory;
  void *(*selector)(Fold *fold, uint32_t selector);
  void *(*unit)(Fold *fold, bool both);
  void *(*combine)(Fold *fold, bool both, void *so_far, void *next);
  size_t size;        /* of a bit set's universe */
  const Bits *barred; /* optional: selectors that count as false */
  Names seen;
  ARRAY(void *) results;
};

void *fold_theory(Fold fold, const Statement *statement);
/* The algebra of bit sets of `size` members. */
void *bits_unit(Fold *fold, bool both);
void *bits_combine(Fold *fold, bool both, void *so_far, void *next);

/* Sets of the space's selectors. */
Bits *theory_selectors(Scope *scope, const Space *space, const Statement *statement);
Bits *narrower_than(Scope *scope, const Vocabulary *vocabulary, uint32_t selector);

void theory_constrain_term(Constraints *constraints, const Statement *statement, TheoryMode mode);
void theory_constrain_rules(Constraints *constraints, const Statement *statement, TheoryMode mode);

#endif
