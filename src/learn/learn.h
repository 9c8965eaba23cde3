/* Learning one model. Classes are taken rarest first, each against those that remain (as in RIPPER, Cohen 1995). A
 * class's rule set minimises its errors plus a penalty for each selector. */
#ifndef KII_LEARN_LEARN_H
#define KII_LEARN_LEARN_H

#include "plan/tasks.h"
#include "translate/aq.h"

#include <kii/learn.h>

/* Penalties and costs count in these parts of an error. */
enum { PARTS = 16 };
enum { CLASS_LIMIT = 1000 };

typedef struct Lesson {
  const Space *space; /* of rules; its examples' `positive` is empty if there are several classes to learn */
  kii_learning options;
  Names classes;
  uint32_t *class_of; /* by row; NONE if it is not used */
  bool one_concept;   /* only class 0 gets rules */
  double deadline;    /* 0 for none */
} Lesson;

const Lesson *lesson_new(Scope *scope, const Knowledge *knowledge, kii_learning options);

/* One class's rules. */
typedef struct Concept {
  uint32_t class;
  const Family *terms;          /* over the space's selectors */
  int64_t penalty, cost, bound; /* in PARTS of the examples' unit; a cost of -1 if none was minimised */
} Concept;

typedef struct Theory {
  ARRAY(Concept) concepts;
  uint32_t otherwise;
} Theory;

Theory theory_learn(Scope *scope, Crew *crew, const Lesson *lesson, const Bits *rows, double deadline);
bool term_covers(const Vocabulary *vocabulary, Word term, size_t row);
uint32_t theory_class(const Lesson *lesson, const Theory *theory, size_t row);

/* One class against the rest: `space` has its own examples, in which only the rows to learn from are used. */
typedef struct Task {
  const Lesson *lesson;
  Crew *crew;
  const Space *space;
  const Encoding *selectors; /* those that terms are grown from */
  const Aq *aq;              /* over them */
  double deadline;
} Task;

Concept concept_learn(Scope *scope, Crew *crew, const Lesson *lesson, const Space *space, uint32_t class,
                      double deadline);

/* The classic AQ-11 (thesis figures 5.2 and 5.3). Its terms are over the task's selectors. */
Family *aq_cover(Scope *scope, const Task *task, unsigned beam);

/* Terms over the task's selectors: a good rule set, and the others that were met on the way. */
typedef struct Growth {
  Family *chosen, *met;
  double errors;
} Growth;

Growth grow_rules(Scope *scope, const Task *task, double penalty);

void write_term(const Vocabulary *vocabulary, Word term, Text *out);
void write_model(const Lesson *lesson, const Theory *theory, Text *out);
void write_summary(const Lesson *lesson, const Theory *theory, Text *out);
void write_validation(const Lesson *lesson, Crew *crew, Text *out);

/* A model as it was read. */
typedef struct Predictor {
  Slice column;
  const Space *space;
  ARRAY(Slice) classes; /* by rule; one more at the end for the other rows */
  Family *terms;
} Predictor;

const Predictor *predictor_new(Scope *scope, const Node *model, const char *name);
void predict_rows(const Predictor *predictor, const Node *sheet, Notes notes, Text *out);

#endif
