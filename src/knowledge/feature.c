/* Deciding what a column is, and numbering its values. */
#include "knowledge/examples.h"

#include <math.h>
#include <stdlib.h>

/* A distinct text of the column, or one that a statement gives. */
typedef struct {
  Slice text;
  const Part *part;     /* NULL if a statement gives it */
  uint32_t code, index; /* in the part; and in the feature, or NONE */
  size_t rows, order;
  long double number;
  uint32_t unit;
  bool is_number, is_cut, is_above;
} Entry;

typedef struct {
  Scope *scope, *temporary;
  Feature *feature;
  const Settings *settings;
  const Node *listed; /* the values that a statement fixes */
  ARRAY(Entry) entries;
} Build;

static Position entry_position(const Entry *entry) {
  return cell_position(entry->part->file, entry->part->column, entry->code);
}

static void add_entry(Build *build, Entry entry) {
  Quantity quantity = quantity_of(entry.text);
  entry.unit = quantity.unit;
  entry.is_number = quantity.unit != 0;
  entry.number = entry.is_above ? nextafterl(quantity.size, INFINITY) : quantity.size;
  entry.order = build->entries.count;
  PUSH(build->temporary, build->entries, entry);
}

static bool is_listed(const Build *build, Slice text) {
  for (size_t i = 0; build->listed && i < build->listed->count; i++)
    if (slice_equal(build->listed->child[i]->bytes, text)) return true;
  return false;
}

static void gather(Build *build, const Part *parts, size_t count, const Bits *used) {
  Feature *feature = build->feature;
  size_t row = 0;
  if (count == 1) feature->cells = parts->column->cells;
  for (const Part *part = parts; part < parts + count; part++) {
    const Column *column = part->column;
    size_t *rows = NEW(build->temporary, size_t, column->texts.count);
    for (size_t r = 0, end = CONTENT(part->file, Sheet)->lines.count; r < end; r++, row++) {
      uint32_t code = cell_at(&column->cells, r);
      rows[code] += !used || bits_has(used, row);
      if (count > 1) cells_append(build->scope, &feature->cells, row, feature->codes + code);
    }
    for (uint32_t code = 0; code < column->texts.count; code++) {
      Slice text = column->texts.at[code];
      if ((rows[code] || code < column->declared) && (!feature_misses(feature, text) || is_listed(build, text)))
        add_entry(
            build,
            (Entry){.text = text, .part = part, .code = code, .index = feature->codes + code, .rows = rows[code]});
    }
    feature->codes += (uint32_t)column->texts.count;
  }
  feature->value_of = memset(NEW(build->scope, uint32_t, feature->codes), 0xff, feature->codes * sizeof(uint32_t));
}

/* Quantities compare only within a unit, so those of any but the commonest (Boyer and Moore 1991) count as text. */
static void keep_one_unit(Build *build) {
  uint32_t unit = 0, lead = 0;
  EACH(entry, build->entries) {
    if (!lead && entry->unit) unit = entry->unit;
    if (entry->unit) lead += entry->unit == unit ? 1 : NONE;
  }
  for (size_t i = 0; i < build->entries.count; i++) build->entries.at[i].is_number &= build->entries.at[i].unit == unit;
}

static int compare_by_number(const void *a, const void *b) {
  const Entry *x = a, *y = b;
  return x->number != y->number ? (x->number < y->number ? -1 : 1) : (x->order > y->order) - (x->order < y->order);
}

static int compare_by_text(const void *a, const void *b) {
  return slice_compare_natural(((const Entry *)a)->text, ((const Entry *)b)->text);
}

static bool has_three_numbers(const Build *build) {
  long double seen[2] = {0};
  size_t count = 0;
  EACH(entry, build->entries) {
    if (!entry->is_number || (count > 0 && entry->number == seen[0]) || (count > 1 && entry->number == seen[1]))
      continue;
    if (count == 2) return true;
    seen[count++] = entry->number;
  }
  return false;
}

static void refuse_strays(const Build *build) {
  Text shown = {.scope = build->temporary};
  const Entry *first = NULL;
  for (const Entry *entry = build->entries.at; entry < build->entries.at + build->entries.count && shown.size < 400;
       entry++) {
    if (entry->is_number) continue;
    if (!first) first = entry;
    text_format(&shown, "%s'%.*s' on line %u", shown.size ? ", " : "", SHOWN(entry->text), entry_position(entry).line);
    if (entry->rows > 1) text_format(&shown, " and %zu more", entry->rows - 1);
  }
  if (first)
    fail_at(build->scope, entry_position(first),
            "column '%.*s' is taken as numeric, but has %s; correct that, or say `feature NAME missing TEXT` or "
            "`feature NAME nominal`",
            SHOWN(build->feature->name), text_slice(&shown).at);
}

static void refuse_unclear_commas(const Build *build) {
  const Entry *comma = NULL, *point = NULL, *clear = NULL;
  EACH(entry, build->entries) {
    if (memchr(entry->text.at, '.', entry->text.size)) point = entry;
    if (!memchr(entry->text.at, ',', entry->text.size)) continue;
    comma = entry;
    if (!is_ambiguous_number(CONTENT(entry->part->file, Sheet), quantity_of(entry->text).digits)) clear = entry;
  }
  if (comma && (!clear || (point && point->part == comma->part)))
    fail_at(build->scope, entry_position(comma),
            "in column '%.*s', the comma in '%.*s' may mark decimals or thousands; write its numbers with a point only",
            SHOWN(build->feature->name), SHOWN(comma->text));
}

static bool decide_numeric(const Build *build, const Part *first, bool *all_numbers) {
  const Statement *const *option = build->settings->option;
  size_t rows = 0, strays = 0, words = 0;
  *all_numbers = true;
  EACH(entry, build->entries) {
    rows += entry->rows;
    if (!entry->is_number) strays += entry->rows, words++, *all_numbers = false;
  }
  bool told = option[NUMERIC] || option[CUTS];
  if (option[ORDINAL] ||
      (!told && (option[NOMINAL] || option[VALUES] || build->settings->groups.count || first->column->declared)))
    return false;
  told |=
      first->column->numeric || (*all_numbers && (build->settings->cuts.count || build->settings->cuts_above.count ||
                                                  (option[TOLERANCE] && option[TOLERANCE]->body->child[0])));
  /* A word or two among many numbers, such as N/A, stray however often they occur. */
  bool few = strays <= MAX(rows / 10, rows >= 5) || (words <= 2 && build->entries.count >= 20 + words);
  if (!told && (!has_three_numbers(build) || !few)) return false;
  if (build->feature->ignored) return *all_numbers;
  refuse_strays(build);
  refuse_unclear_commas(build);
  return true;
}

static Slice with_point(Scope *scope, Slice text) {
  if (!memchr(text.at, ',', text.size)) return text;
  char *copy = scope_copy(scope, text.at, text.size);
  *strchr(copy, ',') = '.';
  return (Slice){copy, text.size};
}

static void make_room(Build *build, size_t values, bool numbers) {
  build->feature->labels = NEW(build->scope, Slice, values);
  build->feature->cuts = bits_new(build->scope, words_for(values));
  build->feature->above = bits_new(build->scope, words_for(values));
  if (numbers) build->feature->numbers = NEW(build->scope, long double, values);
}

/* Equal numbers are one value, spelled as the first of them. */
static void number_by_size(Build *build) {
  Feature *feature = build->feature;
  const Statement *fixed =
      build->settings->option[CUTS] ? build->settings->option[CUTS] : build->settings->option[VALUES];
  for (size_t i = 0; feature->numeric && fixed && i < fixed->body->child[1]->count; i++) {
    const Node *cut = fixed->body->child[1]->child[i];
    bool above = cut->bytes.size && cut->bytes.at[0] == '>';
    Slice text = {cut->bytes.at + above, cut->bytes.size - above};
    if (!quantity_of(text).unit)
      FAIL_IN(build->scope, fixed, cut, "'%.*s' is not a number, so it cannot be a threshold", SHOWN(cut->bytes));
    add_entry(build, (Entry){.text = text, .index = NONE, .is_cut = true, .is_above = above});
  }
  for (size_t i = 0; feature->numeric && i < build->settings->cuts.count; i++)
    add_entry(build, (Entry){.text = build->settings->cuts.at[i], .index = NONE, .is_cut = true});
  for (size_t i = 0; feature->numeric && i < build->settings->cuts_above.count; i++)
    add_entry(build,
              (Entry){.text = build->settings->cuts_above.at[i], .index = NONE, .is_cut = true, .is_above = true});
  if (build->entries.count) qsort(build->entries.at, build->entries.count, sizeof(Entry), compare_by_number);
  make_room(build, build->entries.count, true);
  bool seen = false;
  EACH(entry, build->entries) {
    if (!feature->values || entry->number != feature->numbers[feature->values - 1]) {
      feature->labels[feature->values] = with_point(build->scope, entry->text);
      if (entry->is_above) bits_add(feature->above, feature->values);
      feature->numbers[feature->values++] = entry->number;
      if (seen && !fixed && entry->part) bits_add(feature->cuts, feature->values - 1);
    }
    seen |= entry->part != NULL;
    if (entry->is_cut) bits_add(feature->cuts, feature->values - 1);
    else feature->value_of[entry->index] = feature->values - 1;
  }
  if (fixed && fixed == build->settings->option[VALUES]) bits_drop(feature->cuts, 0);
}

static const char *const truth_words[][2] = {{"no", "yes"}, {"false", "true"}};

/* 0 for false, 1 for true, or NONE. */
static uint32_t truth_of(Slice text, size_t pair) {
  return slice_is(text, truth_words[pair][0]) ? 0 : slice_is(text, truth_words[pair][1]) ? 1 : NONE;
}

static uint32_t truth_in(Slice text) { return MIN(truth_of(text, 0), truth_of(text, 1)); }

static bool number_truths(Build *build) {
  Feature *feature = build->feature;
  size_t count = build->entries.count, pair = count && truth_of(build->entries.at[0].text, 1) != NONE;
  for (size_t i = 0; i < count; i++)
    if (truth_of(build->entries.at[i].text, pair) == NONE) return false;
  if (!count || build->listed || build->settings->option[EXACT]) return false;
  make_room(build, 2, false);
  feature->values = 2;
  feature->boolean = feature->folded = true;
  for (uint32_t truth = 0; truth < 2; truth++)
    names_add(&feature->lookup, feature->labels[truth] = slice_of(truth_words[pair][truth]));
  while (count--) {
    const Entry *entry = &build->entries.at[count];
    feature->labels[feature->value_of[entry->index] = truth_of(entry->text, pair)] = entry->text;
  }
  return true;
}

static Slice value_key(Scope *scope, const Feature *feature, Slice text) {
  return feature->folded ? slice_fold(scope, text) : slice_compose(scope, text);
}

static uint32_t add_value(Build *build, Slice text) {
  Feature *feature = build->feature;
  uint32_t value = names_add(&feature->lookup, value_key(build->temporary, feature, text));
  if (value == feature->values) feature->labels[feature->values++] = text;
  return value;
}

static void number_listed(Build *build) {
  Feature *feature = build->feature;
  bool truths = true;
  for (size_t i = 0; i < build->listed->count; i++) truths &= truth_in(build->listed->child[i]->bytes) != NONE;
  feature->folded |= truths && !build->settings->option[EXACT];
  make_room(build, build->listed->count, feature->ordered);
  for (size_t i = 0; i < build->listed->count; i++) add_value(build, build->listed->child[i]->bytes);
  feature->boolean = truths && feature->folded && feature->values == 2 && truth_in(feature->labels[0]) == 0 &&
                     truth_in(feature->labels[1]) == 1;
  for (uint32_t value = 1; feature->ordered && value < feature->values; value++)
    feature->numbers[value] = value, bits_add(feature->cuts, value);
  EACH(entry, build->entries) {
    feature->value_of[entry->index] = names_find(&feature->lookup, value_key(build->temporary, feature, entry->text));
    if (feature->value_of[entry->index] == NONE && entry->rows && !feature->ignored)
      fail_at(build->scope, entry_position(entry),
              "'%.*s' is not among the values listed for '%.*s'; correct it, or add it to the list", SHOWN(entry->text),
              SHOWN(feature->name));
  }
}

static void number_by_name(Build *build) {
  Feature *feature = build->feature;
  Names folded = {.scope = build->temporary};
  bool strict = !feature->folded && !feature->ignored && !build->settings->option[EXACT];
  if (build->entries.count) qsort(build->entries.at, build->entries.count, sizeof(Entry), compare_by_text);
  make_room(build, build->entries.count, false);
  EACH(entry, build->entries) {
    uint32_t value = feature->value_of[entry->index] = add_value(build, entry->text);
    uint32_t twin = strict ? names_add(&folded, slice_fold(build->temporary, entry->text)) : value;
    if (twin != value)
      fail_at(build->scope, entry_position(entry),
              "in column '%.*s', '%.*s' and '%.*s' differ only in letter case; "
              "say `feature NAME fold` if they are one "
              "value, or `feature NAME exact` if not",
              SHOWN(feature->name), SHOWN(feature->labels[twin]), SHOWN(entry->text));
  }
}

static void apply_order_options(Build *build) {
  Feature *feature = build->feature;
  const Statement *const *option = build->settings->option;
  for (FeatureOption o = INCREASING; o <= TOLERANCE; o++)
    if (option[o] && option[o]->body->child[0] && !feature->ordered && !feature->ignored)
      FAIL_IN(build->scope, option[o], NULL,
              "`%s` needs an ordered feature; say `feature NAME numeric` or `feature NAME ordinal ...` too",
              feature_words[o]);
  feature->rising = !option[DECREASING];
  feature->falling = !option[INCREASING];
  if (option[TOLERANCE] && feature->ordered)
    feature->tolerance = decimal_real(option[TOLERANCE]->body->child[1]->child[0]->bytes);
}

void feature_build(Scope *scope, Feature *feature, const Part *parts, size_t count, const Bits *used,
                   const Settings *settings) {
  const Statement *listing = settings->option[ORDINAL] ? settings->option[ORDINAL] : settings->option[VALUES];
  Build build = {scope, scope_child(scope), feature, settings, listing ? listing->body->child[1] : NULL, {0}};
  *feature = (Feature){.name = parts->column->name,
                       .folded = settings->option[FOLD],
                       .ignored = settings->option[IGNORE],
                       .missing.scope = scope,
                       .lookup.scope = scope};
  EACH(text, settings->missing) names_add(&feature->missing, *text);
  RESERVE(build.temporary, build.entries, 1);
  gather(&build, parts, count, used);
  keep_one_unit(&build);
  bool all_numbers = false;
  feature->numeric = decide_numeric(&build, parts, &all_numbers);
  feature->ordered = feature->numeric || settings->option[ORDINAL];
  /* Codes such as 1.1 and 1.10 stay apart in a column that is said to be nominal. */
  if (feature->numeric || (all_numbers && !listing && !settings->option[NOMINAL])) number_by_size(&build);
  else if (listing) number_listed(&build);
  else if (!number_truths(&build)) number_by_name(&build);
  apply_order_options(&build);
  scope_close(build.temporary);
  feature_group(scope, feature, settings);
}

uint32_t feature_rank(const Feature *feature, long double number, bool or_equal) {
  uint32_t low = 0, high = feature->values;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (feature->numbers[middle] < number || (or_equal && feature->numbers[middle] == number)) low = middle + 1;
    else high = middle;
  }
  return low;
}

uint32_t feature_value(Scope *scope, const Feature *feature, Slice text) {
  if (feature->boolean) return truth_in(text);
  if (feature->lookup.count || !feature->numbers) return names_find(&feature->lookup, value_key(scope, feature, text));
  Quantity quantity = quantity_of(text);
  uint32_t rank = feature_rank(feature, quantity.size, false);
  return quantity.unit && rank < feature->values && feature->numbers[rank] == quantity.size ? rank : NONE;
}

bool feature_misses(const Feature *feature, Slice text) {
  return is_missing(text) || names_find(&feature->missing, text) != NONE;
}
