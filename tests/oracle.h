/* The definition of a problem's solutions, evaluated naively: list H, filter it, close P, and compare all pairs. */
#ifndef KII_TESTS_ORACLE_H
#define KII_TESTS_ORACLE_H

#include "support.h"

/* A statement, and for each hypothesis whether it holds. */
typedef struct Fact {
  const char *text;
  bool *holds;
} Fact;

/* A sum, and its value for each hypothesis in units of 1/SIXTHS. */
enum { SIXTHS = 60 };
typedef struct Amount {
  const char *text;
  int64_t *values;
} Amount;

/* A preference, and whether hypothesis y beats x: `beats[y * count + x]`. */
typedef struct Relation {
  const char *text;
  bool *beats;
} Relation;

typedef struct Model Model;

struct Model {
  size_t count;
  ARRAY(const char *) names; /* of the hypotheses, as they print */
  ARRAY(size_t) sizes;
  Text statements;
  bool *alive, *constrained;
  bool convex; /* boundary sets can hold the constraints */
  /* Random knowledge of the space's own kinds. */
  Fact (*fact)(Model *model);
  Amount (*measure)(Model *model);
  Relation (*relation)(Model *model);
};

void model_add(Model *model, const char *name, size_t size);
void model_state(Model *model, const char *statement);
void model_require(Model *model, Fact fact);
Fact random_limit(Model *model);
/* Adds up to three stages of random preferences. */
void model_prefer(Model *model);
const char *model_solutions(const Model *model, const bool *also);
/* Compares every command with the model, on 1, 2 and 8 threads, and with a random rule switched off. */
void model_check(Model *model);
/* Runs `build` for each seed, and checks that the models were not mostly trivial. */
void for_models(unsigned count, void (*build)(Model *model));

#endif
