/* The report: one page that needs nothing else. All but sorting and filtering is drawn here, not by a script. */
#ifndef KII_REPORT_REPORT_H
#define KII_REPORT_REPORT_H

#include "plan/tasks.h"

/* The solutions that the page describes. */
typedef struct Survey {
  const Plan *plan;
  const char *count;
  const char *basis; /* says whether the words are all solutions, a sample, or the first */
  ARRAY(Word) words;
  Gauges gauges;
  double *values; /* by word, then by gauge */
} Survey;

/* `settings` are those that `plan` was solved with, before any filter. */
void write_report(Plan settings, const Plan *plan, Text *out);

/* Text, for an element or a quoted attribute. */
void write_html(Text *out, Slice text);
void write_spreads(const Survey *survey, Text *out);
void write_front(const Survey *survey, Text *out);
void write_usage(const Survey *survey, Text *out);

#endif
