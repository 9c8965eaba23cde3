/* The rows of a problem's tables, their features, and the selectors that terms are made of. */
#ifndef KII_KNOWLEDGE_EXAMPLES_H
#define KII_KNOWLEDGE_EXAMPLES_H

#include "knowledge/files.h"
#include "knowledge/knowledge.h"

/* A column of one of the tables. */
typedef struct Part {
  const Node *file;
  const Column *column;
} Part;

/* The latest statement that gives each option for one feature. */
typedef struct Settings {
  const Statement *option[EXACT + 1];
  ARRAY(const Statement *) groups;
  ARRAY(Slice) cuts, cuts_above; /* thresholds that a theory uses: with >= or <, and with > or <= */
  ARRAY(Slice) missing;
} Settings;

/* Takes a FEATURE or a GROUP. One that conflicts with an earlier one is an error. */
void settings_add(Scope *scope, Settings *settings, const Statement *statement);

/* The settings of each of these case-folded columns. An unknown one is an error that lists those of `table`. */
Settings *settings_of(Scope *scope, const Knowledge *knowledge, const Names *columns, const Statement *table);

/* A named set of a nominal feature's values. */
typedef struct ValueGroup {
  Slice name;
  Bits *values;
} ValueGroup;

typedef struct Feature {
  Slice name;
  bool ordered, numeric, boolean, folded, ignored;
  bool rising, falling; /* an ordered feature has >=, and has < */
  uint32_t values;
  Slice *labels;        /* by value; ordered values increase, and false comes before true */
  long double *numbers; /* by value, if every value is a number or the feature is ordered */
  Bits *above;          /* those that stand for "just more than the label" */
  Bits *cuts;           /* the values that are thresholds */
  long double tolerance;
  Names missing; /* the texts, beyond the usual ones, of missing cells */
  Names lookup;  /* labels by value: composed, and case folded if the feature is */
  ARRAY(ValueGroup) groups;
  Cells cells;               /* a code for each row of all tables */
  uint32_t codes, *value_of; /* NONE for a missing cell */
} Feature;

/* Only the `used` rows count as seen. */
void feature_build(Scope *scope, Feature *feature, const Part *parts, size_t count, const Bits *used,
                   const Settings *settings);
void feature_group(Scope *scope, Feature *feature, const Settings *settings);
bool feature_misses(const Feature *feature, Slice text);
/* The value that this text names, or NONE. */
uint32_t feature_value(Scope *scope, const Feature *feature, Slice text);
/* How many values are less than `number`, or also equal to it. */
uint32_t feature_rank(const Feature *feature, long double number, bool or_equal);

static inline uint32_t value_at(const Feature *feature, size_t row) {
  return feature->value_of[cell_at(&feature->cells, row)];
}

typedef struct Examples {
  size_t rows;
  ARRAY(Feature) features;
  Names folded;           /* the features' names, case folded */
  Bits *used, *positive;  /* a row with no class is not used */
  int64_t *weights, unit; /* optional, in parts of `unit` */
  ARRAY(const Statement *) tables;
  Feature *classes;       /* by table */
  bool tolerant, grouped; /* some feature has a tolerance, or groups */
} Examples;

const Examples *examples_of(Scope *scope, const Knowledge *knowledge);
Position example_position(const Examples *examples, size_t row);
/* An unknown feature is an error. */
const Feature *examples_feature(Scope *scope, const Examples *examples, const Node *source, const Node *name);

typedef struct Selector {
  uint32_t feature, value;
  Comparison comparison;   /* IS, IS_NOT, AT_LEAST or BELOW */
  const ValueGroup *group; /* if set, it stands in for the value */
} Selector;

/* Selectors in the order in which they print: by feature, then comparison, then value. */
typedef struct Vocabulary {
  const Examples *examples;
  uint32_t count;
  Selector *at;
  uint32_t *first; /* of each feature's, and one more for the end */
} Vocabulary;

const Vocabulary *vocabulary_of(Scope *scope, const Examples *examples, bool with_is_not);
const Vocabulary *vocabulary_part(Scope *scope, const Vocabulary *whole, const Bits *kept);
/* NONE if the vocabulary lacks it. */
uint32_t vocabulary_find(const Vocabulary *vocabulary, Selector selector);
void selector_write(const Vocabulary *vocabulary, uint32_t selector, Text *out);
bool selector_admits(const Selector *selector, uint32_t value);
bool term_admits(const Vocabulary *vocabulary, Word term, uint32_t feature, uint32_t value);

/* Each marks selectors of the same feature. The first argument is the vocabulary. */
void mark_clashing(const void *vocabulary, uint32_t selector, Bits *out);
void mark_wider(const void *vocabulary, uint32_t selector, Bits *out);
void mark_narrower(const void *vocabulary, uint32_t selector, Bits *out);
/* The selectors that admit all that the term does. */
void mark_implied(const Vocabulary *vocabulary, Word term, Bits *out);

/* Values from `low` to `high` that a cell may stand for. Both are NONE if it is missing, and `low` is -1 if it may
 * lie below every value. */
typedef struct Span {
  int64_t low, high;
} Span;

typedef enum Reading { EXACTLY, IN_FAVOUR, AGAINST } Reading;

/* A cell as it stands, or with its tolerance used to get it covered, or to get it rejected. */
Span cell_span(const Feature *feature, uint32_t value, Reading reading);
/* Marks the feature's selectors that reject the span: >= is judged by `high`, and < by `low`. */
void mark_rejecting(const Vocabulary *vocabulary, uint32_t feature, Span span, Bits *out);
/* The same, as ranges of the last row of a ranged family. */
void add_rejecting(const Vocabulary *vocabulary, uint32_t feature, Span span, Family *ranged);
/* For each row, the selectors that reject it. With `lenient`, tolerance is used to get each row right. */
Family *rejecting_selectors(Scope *scope, const Vocabulary *vocabulary, bool lenient);
/* The same as ranges, for these rows; or for all, if that is NULL. */
Family *rejecting_ranges(Scope *scope, const Vocabulary *vocabulary, bool lenient, const Bits *rows);

/* What a typed selector comes to. Each term is one way to satisfy it, so `[f != v]` may have several, a selector
 * that every value satisfies has an empty one, and one that none can has none. Rows are over the vocabulary. */
Family *selector_meanings(Scope *scope, const Vocabulary *vocabulary, const Node *source, const Node *typed);
/* The rows that satisfy a typed selector, on any column. */
Bits *selector_rows(Scope *scope, const Examples *examples, const Node *source, const Node *typed);

#endif
