/* Sets, conjunctions and rule sets are all sets of symbols: of items, of selectors, or of terms. */
#ifndef KII_TRANSLATE_ENCODING_H
#define KII_TRANSLATE_ENCODING_H

#include "leaf/hit.h"
#include "search/prefer.h"
#include "translate/language.h"

/* The distinct rows of a table, each as the symbols that reject it (conjunctions) or cover it (rules). */
typedef struct Coverage {
  const Family *rows;
  uint32_t *row_of; /* for each row of the table */
} Coverage;

typedef struct Encoding {
  Scope *scope;
  Crew *crew;
  const Space *space;
  SpaceKind kind; /* CONJUNCTIONS while the terms of a space of rules are generated */
  uint32_t symbols;
  bool dense;
  /* Tables: the selectors that some solution may have, and their places in the space's vocabulary. */
  const Vocabulary *vocabulary;
  uint32_t *whole_of, *part_of;
  /* Rules: each term's selectors; and for each selector, the terms that have it and those that imply it. */
  const Family *terms, *having, *implying, *implied;
  uint32_t *first_term; /* of those that begin with each selector */
  Related clash, wider, narrower;
  Coverage coverage[2]; /* exact, and with tolerance */
  Dfa *dfa;             /* for knowledge that reads symbols in some order */
  Ranking printed, for_theories;
} Encoding;

Encoding *encode_items(Scope *scope, Crew *crew, const Space *space);
/* `kept` is a set of the space's selectors. */
Encoding *encode_selectors(Scope *scope, Crew *crew, const Space *space, const Bits *kept);
/* The terms are over the space's selectors. They are sorted and made distinct. */
Encoding *encode_terms(Scope *scope, Crew *crew, const Space *space, const Family *terms);
/* Makes `dfa` and the rankings. */
Dfa *encoding_dfa(Encoding *encoding);
const Coverage *encoding_coverage(Encoding *encoding, bool lenient);
/* The terms that none of these selectors is in. */
void terms_without(const Encoding *encoding, const Bits *selectors, Bits *terms);
/* The number of a term over the space's selectors, or NONE. */
uint32_t encoding_find_term(const Encoding *encoding, Word term);
Spelling encoding_spelling(const Encoding *encoding);

/* The one encoding of the term that has all these selectors, in place. False if the space has no such term. */
bool term_canonical(Scope *scope, const Vocabulary *vocabulary, Numbers *selectors);
/* Adds the words of a machine over selectors, or over their ranks. With `strict`, only words that are canonical. */
void collect_terms(Family *terms, const Encoding *encoding, Machine *machine, const uint32_t *symbol_at, bool strict);
/* Every term that the knowledge may allow in a rule set, over the space's selectors. */
const Family *candidate_terms(Scope *scope, Crew *crew, const Space *space, const Knowledge *knowledge);

typedef struct Limit {
  const Sum *sum;
  int64_t limit;
} Limit;

/* What translators return: the constraint C, in the few forms that the planner fuses. */
typedef struct Constraints {
  Scope *scope;
  Encoding *encoding;
  Bits *open;
  Family *hit, *avoid;
  Family *ranged_hit; /* rows that join `hit` once `translating` is over */
  bool translating;
  ARRAY(Limit) limits;
  State *sequence;
  const Ranking *ranking; /* that `sequence` reads by; NULL if there is none */
  const Leaf *opaque;     /* optional: a leaf that the planner knows nothing about */
  bool of_one_term;       /* only what must hold of each term of a rule set */
  /* Some rows name symbols as such, so that a narrower symbol is no substitute; and one of them names several. */
  bool literal, loose;
} Constraints;

Constraints *constraints_new(Scope *scope, Encoding *encoding);
void constrain(Constraints *constraints, const Knowledge *knowledge);
void constrain_by(Constraints *constraints, const Statement *statement);
void constrain_sum(Constraints *constraints, const Sum *sum, int64_t limit);
void constrain_sequence(Constraints *constraints, State *state, const Ranking *ranking);
static inline void constrain_nothing(Constraints *constraints) { family_add(constraints->hit, (Word){0}); }
/* The rows of `hit`, and those of the constraints that adding symbols cannot mend. */
Constraints *constraints_lasting(Scope *scope, const Constraints *given, Family *hit);
/* The product of the leaves for these constraints. `minimality` may be NULL. */
Product constraints_product(Scope *scope, const Constraints *constraints, Product onto, const Minimality *minimality);

/* The sum times `*scale`. */
Sum *translate_sum(Scope *scope, Encoding *encoding, const Statement *statement, const Node *addends, int64_t *scale);
/* A row counts its coefficient when the hypothesis covers it. */
void sum_add_covered(Sum *sum, Encoding *encoding, const int64_t *coefficients, bool lenient);
Family *lines_family(Scope *scope, const Encoding *encoding, const Node *file);

/* The selectors that positive examples leave to conjunctions, or that `forbid` leaves to rules. */
Bits *possible_selectors(Scope *scope, const Space *space, const Knowledge *knowledge);
/* Whether `require` or `forbid` of this typed selector speaks of its meanings. `[f != v]` does not where it has
 * several. */
bool names_a_selector(const Node *typed, const Family *meanings);
/* The conditions of a theory, as terms over the space's selectors. */
const Family *theory_conditions(Scope *scope, Crew *crew, const Space *space, const Statement *theory);
/* Numbers the features in the order in which the knowledge's theories use them. */
uint32_t *theory_feature_order(Scope *scope, const Space *space);

/* The term with the same selectors, numbered as in the space's vocabulary. */
Word whole_term(Scope *scope, const Encoding *encoding, Word term);

/* The translators. Each has a line in the table in constraints.c. */
void translate_hit(Constraints *constraints, const Statement *statement);
void translate_avoid(Constraints *constraints, const Statement *statement);
void translate_item(Constraints *constraints, const Statement *statement);
void translate_distinguish(Constraints *constraints, const Statement *statement);
void translate_limit(Constraints *constraints, const Statement *statement);
void translate_consistent(Constraints *constraints, const Statement *statement);
void translate_has(Constraints *constraints, const Statement *statement);
void translate_theory(Constraints *constraints, const Statement *statement);

#endif
