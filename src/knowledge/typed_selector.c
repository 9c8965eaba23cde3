/* Selectors as users type them: with any relation, any threshold, and `*`. */
#include "knowledge/examples.h"

/* The values that a typed selector admits on one feature. */
typedef struct {
  bool known;
  uint32_t low, high; /* ordered: from `low` up to but not including `high` */
  uint32_t value;     /* nominal, unless there is a group */
  const ValueGroup *group;
} Target;

/* A theory's `p(X)` is `[p = true]`, which also suits a column of 1 and 0, t and f, or y and n. */
static uint32_t nominal_value(Scope *scope, const Feature *feature, Slice text) {
  static const char *const spellings[][5] = {{"false", "no", "0", "f", "n"}, {"true", "yes", "1", "t", "y"}};
  uint32_t value = feature_value(scope, feature, text);
  for (size_t truth = 0; truth < 2 && feature->values <= 2; truth++)
    for (size_t i = 0; value == NONE && slice_is(text, spellings[truth][0]) && i < LENGTH(spellings[truth]); i++)
      for (uint32_t v = 0; v < feature->values; v++)
        if (slice_is(feature->labels[v], spellings[truth][i])) value = v;
  return value;
}

static Target target_of(Scope *scope, const Feature *feature, Comparison comparison, Slice text) {
  Target target = {.value = nominal_value(scope, feature, text)};
  for (size_t g = 0; g < feature->groups.count && target.value == NONE; g++)
    if (slice_equal(feature->groups.at[g].name, text)) target.group = &feature->groups.at[g];
  bool number = feature->numeric && quantity_of(text).unit;
  target.known = (number || target.value != NONE || target.group) && (feature->ordered || comparison <= IS_NOT);
  if (!feature->ordered || !target.known) return target;
  long double at = number ? quantity_of(text).size : feature->numbers[target.value];
  uint32_t before = feature_rank(feature, at, false), after = feature_rank(feature, at, true);
  target.low = comparison == ABOVE ? after : comparison <= AT_LEAST ? before : 0;
  target.high = comparison == BELOW ? before : comparison == AT_MOST || comparison <= IS_NOT ? after : feature->values;
  return target;
}

static bool target_admits(const Feature *feature, Target target, Comparison comparison, uint32_t value) {
  bool inside = feature->ordered ? value >= target.low && value < target.high
                : target.group   ? bits_has(target.group->values, value)
                                 : value == target.value;
  return inside != (comparison == IS_NOT);
}

static Target require_target(Scope *scope, const Feature *feature, const Node *source, const Node *typed) {
  Comparison comparison = NODE_VALUE(typed, Comparison);
  Target target = target_of(scope, feature, comparison, typed->child[1]->bytes);
  if (target.known) return target;
  if (!feature->ordered && comparison > IS_NOT)
    fail_at(scope, source_position(source, typed),
            "'%.*s' is nominal, so it has no `%s`; say `feature NAME numeric` or `feature NAME ordinal ...`",
            SHOWN(feature->name), comparison_words[comparison]);
  Text list = {.scope = scope};
  for (uint32_t v = 0; v < feature->values && list.size < 300; v++)
    text_format(&list, "%s%.*s", v ? ", " : "", SHOWN(feature->labels[v]));
  fail_at(scope, source_position(source, typed), "'%.*s' is not a value of '%.*s', which has %s",
          SHOWN(typed->child[1]->bytes), SHOWN(feature->name), text_slice(&list).at);
}

Bits *selector_rows(Scope *scope, const Examples *examples, const Node *source, const Node *typed) {
  if (!typed->child[0] || !typed->child[1])
    fail_at(scope, source_position(source, typed), "a group of rows needs a column and a value, not `*`");
  const Feature *feature = examples_feature(scope, examples, source, typed->child[0]);
  Target target = require_target(scope, feature, source, typed);
  Bits *rows = bits_new(scope, words_for(examples->rows));
  for (size_t r = 0; r < examples->rows; r++)
    if (value_at(feature, r) != NONE &&
        target_admits(feature, target, NODE_VALUE(typed, Comparison), value_at(feature, r)))
      bits_add(rows, r);
  return rows;
}

/* A bound between two thresholds of `cuts` has no selector. */
static void add_interval(Family *meanings, const Vocabulary *vocabulary, uint32_t f, uint32_t low, uint32_t high) {
  const Feature *feature = &vocabulary->examples->features.at[f];
  uint32_t term[2], length = 0;
  if (low >= high) return;
  if (low) term[length++] = vocabulary_find(vocabulary, (Selector){f, low, AT_LEAST, NULL});
  if (high < feature->values) term[length++] = vocabulary_find(vocabulary, (Selector){f, high, BELOW, NULL});
  if ((length < 1 || term[0] != NONE) && (length < 2 || term[1] != NONE)) family_add(meanings, (Word){term, length});
}

static void add_ordered(Family *meanings, const Vocabulary *vocabulary, uint32_t f, Target target,
                        Comparison comparison) {
  uint32_t values = vocabulary->examples->features.at[f].values;
  /* A threshold that `cuts` gives is a selector even if no value lies below it. */
  Selector own = comparison == ABOVE     ? (Selector){f, target.low, AT_LEAST, NULL}
                 : comparison == AT_MOST ? (Selector){f, target.high, BELOW, NULL}
                                         : (Selector){f, target.value, comparison, NULL};
  uint32_t exact = comparison >= AT_LEAST ? vocabulary_find(vocabulary, own) : NONE;
  if (exact != NONE) {
    family_add(meanings, (Word){&exact, 1});
  } else if (comparison == IS_NOT && target.low < target.high) {
    add_interval(meanings, vocabulary, f, 0, target.low);
    add_interval(meanings, vocabulary, f, target.high, values);
  } else {
    add_interval(meanings, vocabulary, f, comparison == IS_NOT ? 0 : target.low,
                 comparison == IS_NOT ? values : target.high);
  }
}

/* The one selector that admits just these values; else the != selectors together; else each value alone. */
static void add_nominal(Family *meanings, const Vocabulary *vocabulary, uint32_t f, Target target,
                        Comparison comparison) {
  const Feature *feature = &vocabulary->examples->features.at[f];
  Numbers term = {0};
  uint32_t plain =
      comparison == IS && !target.group ? vocabulary_find(vocabulary, (Selector){f, target.value, IS, NULL}) : NONE;
  for (uint32_t s = vocabulary->first[f]; plain == NONE && s < vocabulary->first[f + 1]; s++) {
    const Selector *selector = &vocabulary->at[s];
    bool same = selector->comparison == IS;
    for (uint32_t v = 0; same && v < feature->values; v++)
      same = selector_admits(selector, v) == target_admits(feature, target, comparison, v);
    if (same) plain = s;
    if (selector->comparison == IS_NOT && !target_admits(feature, target, comparison, selector->value))
      PUSH(meanings->scope, term, s);
  }
  if (plain != NONE || (term.count && term.count < feature->values)) {
    family_add(meanings, plain != NONE ? (Word){&plain, 1} : (Word){term.at, term.count});
    return;
  }
  for (uint32_t v = 0; v < feature->values; v++)
    if (target_admits(feature, target, comparison, v) &&
        (plain = vocabulary_find(vocabulary, (Selector){f, v, IS, NULL})) != NONE)
      family_add(meanings, (Word){&plain, 1});
}

/* With a `*`, a pattern means the selectors that print like it. */
static void add_pattern(Scope *scope, Family *meanings, const Vocabulary *vocabulary, uint32_t f, const Node *typed) {
  const Feature *feature = &vocabulary->examples->features.at[f];
  Comparison comparison = NODE_VALUE(typed, Comparison), printed = comparison == ABOVE     ? AT_LEAST
                                                                   : comparison == AT_MOST ? BELOW
                                                                                           : comparison;
  Target target =
      typed->child[1] ? target_of(scope, feature, comparison, typed->child[1]->bytes) : (Target){.known = true};
  uint32_t value = !feature->ordered ? target.value : printed == AT_LEAST ? target.low : target.high;
  for (uint32_t s = vocabulary->first[f]; target.known && s < vocabulary->first[f + 1]; s++) {
    const Selector *selector = &vocabulary->at[s];
    if (selector->comparison == printed &&
        (!typed->child[1] || (target.group ? selector->group == target.group : selector->value == value)))
      family_add(meanings, (Word){&s, 1});
  }
}

Family *selector_meanings(Scope *scope, const Vocabulary *vocabulary, const Node *source, const Node *typed) {
  const Examples *examples = vocabulary->examples;
  Family *meanings = family_new(scope, vocabulary->count, false);
  for (uint32_t f = 0; !typed->child[0] && f < examples->features.count; f++)
    add_pattern(scope, meanings, vocabulary, f, typed);
  if (!typed->child[0]) return meanings;
  const Feature *feature = examples_feature(scope, examples, source, typed->child[0]);
  uint32_t f = (uint32_t)(feature - examples->features.at);
  if (feature->ignored)
    fail_at(scope, source_position(source, typed), "'%.*s' is ignored, so no term has a selector on it",
            SHOWN(feature->name));
  if (!typed->child[1]) add_pattern(scope, meanings, vocabulary, f, typed);
  else
    (feature->ordered ? add_ordered : add_nominal)(
        meanings, vocabulary, f, require_target(scope, feature, source, typed), NODE_VALUE(typed, Comparison));
  return meanings;
}
