/* The selectors of a table, and how they relate to each other. */
#include "base/quote.h"
#include "knowledge/examples.h"

typedef ARRAY(Selector) Selectors;

/* Selectors that admit the same values are one, and go by the name of the first such group. */
static void add_nominal(Scope *scope, Selectors *all, const Feature *feature, uint32_t f, bool with_is_not) {
  size_t words = words_for(feature->values), first = all->count;
  Names sets = {.scope = scope};
  RESERVE(scope, *all, first + feature->values);
  for (uint32_t v = 0; v < feature->values; v++) PUSH(scope, *all, {f, v, IS, NULL});
  for (uint32_t g = 0; g < feature->groups.count; g++) {
    const ValueGroup *group = &feature->groups.at[g];
    if (!names_add_new(&sets, (Slice){(const char *)group->values, words * sizeof(Bits)})) continue;
    if (bits_count(group->values, words) > 1) PUSH(scope, *all, {f, feature->values + g, IS, group});
    else
      EACH_BIT(v, group->values, words) all->at[first + v].group = group;
  }
  for (uint32_t v = 0; with_is_not && feature->values >= 3 && v < feature->values; v++)
    PUSH(scope, *all, {f, v, IS_NOT, NULL});
}

static const Vocabulary *index_selectors(Scope *scope, const Examples *examples, Selectors all) {
  Vocabulary *vocabulary = NEW(scope, Vocabulary, 1);
  *vocabulary = (Vocabulary){examples, (uint32_t)all.count, all.at, NEW(scope, uint32_t, examples->features.count + 1)};
  for (size_t s = 0; s < all.count; s++) vocabulary->first[all.at[s].feature + 1]++;
  for (size_t f = 0; f < examples->features.count; f++) vocabulary->first[f + 1] += vocabulary->first[f];
  return vocabulary;
}

const Vocabulary *vocabulary_of(Scope *scope, const Examples *examples, bool with_is_not) {
  Selectors all = {0};
  for (uint32_t f = 0; f < examples->features.count; f++) {
    const Feature *feature = &examples->features.at[f];
    if (feature->ignored) continue;
    if (!feature->ordered) add_nominal(scope, &all, feature, f, with_is_not);
    for (Comparison side = AT_LEAST; feature->ordered && side <= BELOW; side++)
      if (side == AT_LEAST ? feature->rising : feature->falling)
        EACH_BIT(v, feature->cuts, words_for(feature->values)) PUSH(scope, all, {f, v, side, NULL});
  }
  return index_selectors(scope, examples, all);
}

const Vocabulary *vocabulary_part(Scope *scope, const Vocabulary *whole, const Bits *kept) {
  Selectors part = {0};
  EACH_BIT(s, kept, words_for(whole->count)) PUSH(scope, part, whole->at[s]);
  return index_selectors(scope, whole->examples, part);
}

/* The first of the feature's selectors that does not come before this comparison and value. */
static uint32_t vocabulary_seek(const Vocabulary *vocabulary, uint32_t feature, Comparison comparison, int64_t value) {
  uint32_t low = vocabulary->first[feature], high = vocabulary->first[feature + 1];
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    const Selector *at = &vocabulary->at[middle];
    if (at->comparison < comparison || (at->comparison == comparison && at->value < value)) low = middle + 1;
    else high = middle;
  }
  return low;
}

uint32_t vocabulary_find(const Vocabulary *vocabulary, Selector selector) {
  uint32_t s = vocabulary_seek(vocabulary, selector.feature, selector.comparison, selector.value);
  bool found = s < vocabulary->first[selector.feature + 1] && vocabulary->at[s].comparison == selector.comparison &&
               vocabulary->at[s].value == selector.value;
  return found ? s : NONE;
}

void selector_write(const Vocabulary *vocabulary, uint32_t selector, Text *out) {
  const Selector *at = &vocabulary->at[selector];
  const Feature *feature = &vocabulary->examples->features.at[at->feature];
  text_put(out, "[");
  quote_name(out, feature->name);
  text_format(out, " %s ",
              comparison_words[!feature->numeric || !bits_has(feature->above, at->value) ? at->comparison
                               : at->comparison == BELOW                                 ? AT_MOST
                                                                                         : ABOVE]);
  if (feature->numeric) text_add(out, feature->labels[at->value]);
  else quote_name(out, at->group ? at->group->name : feature->labels[at->value]);
  text_put(out, "]");
}

bool selector_admits(const Selector *selector, uint32_t value) {
  if (value == NONE) return false;
  if (selector->group) return bits_has(selector->group->values, value);
  if (selector->comparison <= IS_NOT) return (value == selector->value) == (selector->comparison == IS);
  return (value >= selector->value) == (selector->comparison == AT_LEAST);
}

/* Marks the selectors with this comparison whose values are from `low` up to but not including `high`. */
static void mark_values(const Vocabulary *vocabulary, uint32_t feature, Comparison comparison, int64_t low,
                        int64_t high, Bits *out) {
  bits_add_range(out, vocabulary_seek(vocabulary, feature, comparison, low),
                 vocabulary_seek(vocabulary, feature, comparison, high));
}

static const Feature *feature_of(const Vocabulary *vocabulary, const Selector *selector) {
  return &vocabulary->examples->features.at[selector->feature];
}

/* Whether `a` admits a value that `b` does not. */
static bool exceeds(const Feature *feature, const Selector *a, const Selector *b) {
  if (!a->group && a->comparison == IS) return !selector_admits(b, a->value);
  for (uint32_t v = 0; v < feature->values; v++)
    if (selector_admits(a, v) && !selector_admits(b, v)) return true;
  return false;
}

#define EACH_SIBLING(t, vocabulary, selector) \
  for (uint32_t t = (vocabulary)->first[(selector)->feature]; (t) < (vocabulary)->first[(selector)->feature + 1]; (t)++)

void mark_clashing(const void *data, uint32_t selector, Bits *out) {
  const Vocabulary *vocabulary = data;
  const Selector *at = &vocabulary->at[selector];
  mark_values(vocabulary, at->feature, at->comparison == IS_NOT ? IS : at->comparison, 0, NONE, out);
  if (at->comparison == IS) mark_values(vocabulary, at->feature, IS_NOT, 0, NONE, out);
  if (at->comparison == AT_LEAST) mark_values(vocabulary, at->feature, BELOW, 0, (int64_t)at->value + 1, out);
  if (at->comparison == BELOW) mark_values(vocabulary, at->feature, AT_LEAST, at->value, NONE, out);
}

static void mark_ordered(const Vocabulary *vocabulary, uint32_t selector, bool wider, Bits *out) {
  const Selector *at = &vocabulary->at[selector];
  const Feature *feature = feature_of(vocabulary, at);
  if (feature->ordered) {
    bool lower = wider == (at->comparison == AT_LEAST);
    mark_values(vocabulary, at->feature, at->comparison, lower ? 0 : at->value, lower ? (int64_t)at->value + 1 : NONE,
                out);
    return;
  }
  EACH_SIBLING(t, vocabulary, at)
    if (!exceeds(feature, wider ? at : &vocabulary->at[t], wider ? &vocabulary->at[t] : at)) bits_add(out, t);
}

void mark_wider(const void *vocabulary, uint32_t selector, Bits *out) { mark_ordered(vocabulary, selector, true, out); }
void mark_narrower(const void *vocabulary, uint32_t selector, Bits *out) {
  mark_ordered(vocabulary, selector, false, out);
}

bool term_admits(const Vocabulary *vocabulary, Word term, uint32_t feature, uint32_t value) {
  for (size_t i = 0; i < term.length; i++)
    if (vocabulary->at[term.at[i]].feature == feature && !selector_admits(&vocabulary->at[term.at[i]], value))
      return false;
  return true;
}

/* Several != selectors together may fit inside a group that none of them does. */
void mark_implied(const Vocabulary *vocabulary, Word term, Bits *out) {
  for (size_t i = 0; i < term.length; i++) {
    const Selector *at = &vocabulary->at[term.at[i]];
    const Feature *feature = feature_of(vocabulary, at);
    if (at->comparison == IS_NOT) bits_add(out, term.at[i]);
    else mark_wider(vocabulary, term.at[i], out);
    if (at->comparison != IS_NOT || !feature->groups.count) continue;
    EACH_SIBLING(t, vocabulary, at) {
      bool implied = true;
      for (uint32_t v = 0; implied && v < feature->values; v++)
        implied = selector_admits(&vocabulary->at[t], v) || !term_admits(vocabulary, term, at->feature, v);
      if (implied) bits_add(out, t);
    }
  }
}

/* Marks the range in `out`; or, if that is NULL, adds it to the last of the `rows`. */
static void reject(uint32_t from, uint32_t to, Bits *out, Family *rows) {
  if (out) bits_add_range(out, from, to);
  else if (from < to) family_add_bound(rows, from), family_add_bound(rows, to);
}

static void find_rejecting(const Vocabulary *vocabulary, uint32_t f, Span span, Bits *out, Family *rows) {
  const Feature *feature = &vocabulary->examples->features.at[f];
  uint32_t first = vocabulary->first[f], end = vocabulary->first[f + 1];
  if (span.high == NONE) {
    reject(first, end, out, rows);
  } else if (feature->ordered) { /* the high >= selectors stand just before the low < ones */
    reject(vocabulary_seek(vocabulary, f, AT_LEAST, span.high + 1), vocabulary_seek(vocabulary, f, BELOW, span.low + 1),
           out, rows);
  } else {
    uint32_t groups = vocabulary_seek(vocabulary, f, IS, feature->values);
    reject(first, vocabulary_seek(vocabulary, f, IS, span.low), out, rows);
    reject(vocabulary_seek(vocabulary, f, IS, span.low + 1), groups, out, rows);
    for (uint32_t s = groups; s < end && vocabulary->at[s].comparison == IS; s++)
      if (!selector_admits(&vocabulary->at[s], (uint32_t)span.low)) reject(s, s + 1, out, rows);
    reject(vocabulary_seek(vocabulary, f, IS_NOT, span.low), vocabulary_seek(vocabulary, f, IS_NOT, span.low + 1), out,
           rows);
  }
}

void mark_rejecting(const Vocabulary *vocabulary, uint32_t feature, Span span, Bits *out) {
  find_rejecting(vocabulary, feature, span, out, NULL);
}

void add_rejecting(const Vocabulary *vocabulary, uint32_t feature, Span span, Family *ranged) {
  find_rejecting(vocabulary, feature, span, NULL, ranged);
}
