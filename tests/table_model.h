/* A random table, with all its terms and rule sets listed naively. */
#ifndef KII_TESTS_TABLE_MODEL_H
#define KII_TESTS_TABLE_MODEL_H

#include "oracle.h"

enum { MOST_FEATURES = 3, MOST_ROWS = 7, MISSING = 7, FREE = 0xff };

/* What a term says of one feature. */
typedef struct Piece {
  const char *text;
  unsigned admits;    /* a bit for each value; FREE also admits a missing cell */
  uint64_t selectors; /* a bit for each of the table's */
} Piece;

typedef struct Trait {
  unsigned values, tolerance;
  bool ordered;
  ARRAY(Piece) pieces;
} Trait;

typedef struct Term {
  const char *text;
  unsigned admits[MOST_FEATURES];
  uint64_t selectors;
} Term;

typedef struct TableModel {
  bool rules;
  size_t features, rows;
  Trait traits[MOST_FEATURES];
  unsigned cells[MOST_ROWS][MOST_FEATURES];
  bool positive[MOST_ROWS], marked[MOST_ROWS]; /* `marked` is an ignored column */
  int64_t weights[MOST_ROWS];                  /* in halves */
  ARRAY(Term) selectors, terms;                /* a selector is a term too */
  ARRAY(Word) hypotheses;                      /* as numbers of terms */
} TableModel;

extern TableModel table;

/* Makes `table`, states it, and adds its hypotheses to the model. */
void table_model(Model *model, bool rules);
const char *table_row(const unsigned *cells);
bool term_includes(const Term *wide, const Term *narrow);
bool covers_cells(Word hypothesis, const unsigned *cells);
/* Whether the hypothesis counts as covering the row, once tolerance is used to get the row right. */
bool covers_row(Word hypothesis, size_t row);

#endif
