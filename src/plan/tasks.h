/* What is done with a plan, beyond listing and counting. */
#ifndef KII_PLAN_TASKS_H
#define KII_PLAN_TASKS_H

#include "plan/plan.h"

#include <kii/solver.h>

/* Writes solutions in this format. If it has a header line, that is added to `header`. */
Writer record_writer(Scope *scope, const Plan *plan, kii_format format, Text *header);
void write_record(const Writer *writer, void *local, Word word, Text *out);

/* A measure, ready to be taken of solutions. */
typedef struct Gauge {
  Slice name;
  const Scale *scale;
  const WordSum *sum;
  int64_t unit;
} Gauge;

typedef ARRAY(Gauge) Gauges;

/* The space's usual measures, and those that the knowledge uses. */
Gauges gauges_of(Scope *scope, const Plan *plan);
Gauge gauge_of_sum(Scope *scope, const Plan *plan, const Statement *statement, const Node *addends);
Ratio gauge_value(const Gauge *gauge, Word word);

/* Calls `report` for each row of the sheet. */
typedef void (*Classified)(void *context, kii_class verdict, const char *count);
void classify_rows(const Plan *plan, Scope *scope, const Node *sheet, Classified report, void *context);

/* For each row of a new table, the selectors that reject it. Notes say what was done with unknown values. */
Family *rejecting_new_rows(Scope *scope, const Vocabulary *vocabulary, const Node *sheet, const Knowledge *knowledge);

/* Writes why there are no solutions; or, given a hypothesis, why it is not one. The settings are as for `plan_solve`.
 * Returns false, and says so, if there is nothing to explain. */
bool explain(Plan settings, const Node *hypothesis, Text *out);
/* Whether the constraints alone have solutions, so that it is the preferences that leave none. */
bool preferences_leave_nothing(Plan settings);

void draw_knowledge(Scope *scope, const Node *problem, Text *out);
/* The minimal automaton of the solutions, for Graphviz or in AT&T text. */
void draw_automaton(const Plan *plan, Scope *scope, bool att, Text *out);

#endif
