/* Horn clauses in Prolog syntax, as they are written. */
#ifndef KII_READ_PROLOG_H
#define KII_READ_PROLOG_H

#include "read/scanner.h"

typedef struct Token {
  Slice text;
  bool variable;
} Token;

typedef enum GoalKind { CALL, COMPARE, ALL_OF, ANY_OF, NEGATION } GoalKind;

typedef struct Goal {
  GoalKind kind;
  size_t offset;
  Slice name;
  Comparison comparison;
  ARRAY(Token) arguments; /* of a call or a comparison */
  ARRAY(const struct Goal *) parts;
} Goal;

typedef struct Clause {
  const Goal *head, *body; /* a fact has no body */
  struct Clause *next;     /* of the same predicate */
} Clause;

/* NULL at the end of the text. */
Clause *parse_clause(Scanner *scanner);

#endif
