/* Random problems over conjunctions and rule sets, against the naive definition. */
#include "table_model.h"

#include <stdlib.h>

static unsigned file_number;

static const Term *term_of(size_t h, size_t i) { return &table.terms.at[table.hypotheses.at[h].at[i]]; }

static Amount measure(Model *model) {
  MeasureKind kind = (MeasureKind)(M_ERRORS + (chance(25) ? 0 : below(M_TERM_SUPPORT - M_ERRORS)));
  bool confined = kind <= M_COVERED && chance(20);
  Amount amount = {format("%s%s", measure_words[kind], confined ? "([mark = yes])" : ""),
                   NEW(scratch, int64_t, model->count)};
  for (size_t h = 0; h < model->count; h++) {
    int64_t *value = &amount.values[h];
    for (size_t r = 0; kind <= M_COVERED && r < table.rows; r++) {
      bool covered = covers_row(table.hypotheses.at[h], r), positive = table.positive[r];
      bool counts = kind == M_ERRORS            ? covered != positive
                    : kind == M_FALSE_POSITIVES ? covered && !positive
                                                : positive && covered == (kind == M_COVERED);
      if (counts && (!confined || table.marked[r])) *value += table.weights[r] * SIXTHS / 2;
    }
    for (size_t i = 0; kind > M_COVERED && i < table.hypotheses.at[h].length; i++) {
      int64_t length = (int64_t)ones(term_of(h, i)->selectors) * SIXTHS;
      *value = kind == M_TERM_LENGTH ? MAX(*value, length) : *value + (kind == M_TERMS ? SIXTHS : length);
    }
  }
  return amount;
}

static bool same_term(const Term *a, const Term *b) { return term_includes(a, b) && term_includes(b, a); }

/* Writes a random clause body, and marks the terms that are its conditions. A conjunction of conditions that no term
 * expresses is none. */
static const char *random_body(unsigned depth, bool *conditions) {
  size_t count = table.terms.count;
  if (!depth) {
    const Term *selector = NULL;
    do selector = &table.selectors.at[below((uint32_t)table.selectors.count)];
    while (strstr(selector->text, "= g") || strstr(selector->text, "!="));
    for (size_t t = 0; t < count; t++) conditions[t] = same_term(&table.terms.at[t], selector);
    const char *text = selector->text;
    return text[4] == '=' ? format("f%c(X, %c)", text[2], text[6])
                          : format("(f%c(X, V), V %.*s)", text[2], (int)strlen(text) - 5, text + 4);
  }
  bool both = chance(50), *left = NEW(scratch, bool, count), *right = NEW(scratch, bool, count);
  const char *a = random_body(below(depth), left), *b = random_body(below(depth), right);
  for (size_t t = 0; !both && t < count; t++) conditions[t] = left[t] || right[t];
  for (size_t pair = 0; both && pair / MAX(count, 1) < count; pair++) {
    if (!left[pair / count] || !right[pair % count]) continue;
    Term meet = table.terms.at[pair / count];
    for (size_t f = 0; f < MOST_FEATURES; f++) meet.admits[f] &= table.terms.at[pair % count].admits[f];
    for (size_t t = 0; t < count; t++) conditions[t] |= same_term(&table.terms.at[t], &meet);
  }
  return format("(%s%s %s)", a, both ? "," : " ;", b);
}

static bool fits_theory(size_t h, TheoryMode mode, const bool *conditions) {
  Word hypothesis = table.hypotheses.at[h];
  bool fits = mode != CHOICES || hypothesis.length;
  for (size_t i = 0; i < hypothesis.length; i++) {
    bool included = false;
    for (size_t c = 0; c < table.terms.count; c++)
      included |= conditions[c] && term_includes(&table.terms.at[c], term_of(h, i));
    fits &= mode == OVERSPECIAL || (mode == OVERGENERAL ? included : conditions[hypothesis.at[i]]);
  }
  for (uint32_t c = 0; c < table.terms.count && (mode == CORRECT || mode == OVERSPECIAL); c++) {
    bool needed = mode == CORRECT, included = false;
    for (size_t r = 0; r < table.rows; r++) needed |= table.positive[r] && covers_cells((Word){&c, 1}, table.cells[r]);
    for (size_t i = 0; i < hypothesis.length; i++) included |= term_includes(term_of(h, i), &table.terms.at[c]);
    fits &= included || !needed || !conditions[c];
  }
  return fits;
}

static Fact random_theory(Model *model) {
  TheoryMode mode = (TheoryMode)below(4);
  bool *conditions = NEW(scratch, bool, table.terms.count);
  const char *name = format("%u.pl", file_number++);
  put_file(name, format("goal(X) :- part(X).\npart(X) :- %s.\n", random_body(3, conditions)));
  Fact fact = {format("theory \"%s\" goal goal %s", name, theory_words[mode]), NEW(scratch, bool, model->count)};
  for (size_t h = 0; h < model->count; h++) fact.holds[h] = fits_theory(h, mode, conditions);
  model->convex &= mode >= OVERGENERAL;
  return fact;
}

static bool has_support(size_t h, uint32_t least) {
  bool holds = true;
  for (size_t i = 0; i < table.hypotheses.at[h].length; i++) {
    uint32_t support = 0;
    for (size_t r = 0; r < table.rows; r++)
      support += covers_cells((Word){table.hypotheses.at[h].at + i, 1}, table.cells[r]);
    holds &= support >= least;
  }
  return holds;
}

static Fact fact(Model *model) {
  uint32_t kind = below(10), least = 1 + below(2);
  if (kind >= 8) return random_theory(model);
  model->convex &= kind < 2;
  if (kind >= 5) return random_limit(model);
  const Term *selector = &table.selectors.at[below((uint32_t)table.selectors.count)];
  if (strstr(selector->text, "!=") && strstr(text_slice(&model->statements).at, "group")) kind %= 3;
  bool anywhere = chance(30);
  uint64_t meant = selector->selectors;
  for (size_t s = 0; anywhere && s < table.selectors.count; s++)
    meant |= strcmp(table.selectors.at[s].text + 3, selector->text + 3) ? 0 : 1ULL << s;
  Fact fact = {kind < 2    ? "require consistent"
               : kind == 2 ? format("require term_support >= %u", least)
                           : format("%s [%s%s", kind == 3 ? "require" : "forbid", anywhere ? "*" : "",
                                    selector->text + (anywhere ? 3 : 1)),
               NEW(scratch, bool, model->count)};
  for (size_t h = 0; h < model->count; h++) {
    bool consistent = true, has = false;
    for (size_t r = 0; r < table.rows; r++) consistent &= covers_row(table.hypotheses.at[h], r) == table.positive[r];
    for (size_t i = 0; i < table.hypotheses.at[h].length; i++) has |= (term_of(h, i)->selectors & meant) != 0;
    fact.holds[h] = kind < 2 ? consistent : kind == 2 ? has_support(h, least) : has == (kind == 3);
  }
  return fact;
}

/* Whether x lies within y: by its parts, or by what it admits. */
static bool lies_within(size_t x, size_t y, bool by_parts) {
  if (by_parts && !table.rules) return !(term_of(x, 0)->selectors & ~term_of(y, 0)->selectors);
  for (size_t i = 0; i < table.hypotheses.at[x].length; i++) {
    bool found = false;
    for (size_t j = 0; j < table.hypotheses.at[y].length; j++)
      found |= by_parts ? term_of(x, i) == term_of(y, j) : term_includes(term_of(y, j), term_of(x, i));
    if (!found) return false;
  }
  return true;
}

static Relation relation(Model *model) {
  OrderKind order = (OrderKind)below(4);
  Relation result = {order_words[order], NEW(scratch, bool, model->count * model->count)};
  bool larger = order == MAXIMAL || order == GENERAL;
  for (size_t y = 0; y < model->count; y++)
    for (size_t x = 0; x < model->count; x++)
      result.beats[y * model->count + x] = x != y && lies_within(larger ? x : y, larger ? y : x, order <= MAXIMAL);
  return result;
}

static kii_status gather_class(void *text, kii_class verdict, const char *count) {
  text_format(text, "%d %s\n", verdict, count);
  return KII_OK;
}

static void check_classes(const Model *model) {
  Text rows = {.scope = scratch}, got = {.scope = scratch}, wanted = {.scope = scratch};
  size_t total = line_count(model_solutions(model, NULL));
  text_format(&rows, "%.*sother\n", 3 * (int)table.features, "f0,f1,f2,");
  for (size_t r = 0; r < 4; r++) {
    unsigned cells[MOST_FEATURES] = {0};
    size_t covering = 0;
    for (size_t f = 0; f < table.features; f++) cells[f] = chance(10) ? MISSING : below(table.traits[f].values);
    for (size_t h = 0; h < model->count; h++)
      covering += model->alive[h] && covers_cells(table.hypotheses.at[h], cells);
    text_format(&rows, "%sx\n", table_row(cells));
    if (total)
      gather_class(&wanted,
                   !covering           ? KII_NEGATIVE
                   : covering == total ? KII_POSITIVE
                                       : KII_UNDECIDED,
                   format("%zu", covering));
  }
  OK(kii_classify(solver_of(model->statements.at), &(kii_source){.text = rows.at}, gather_class, &got, &last_error));
  expect_text(text_slice(&got).at, text_slice(&wanted).at, format("classifying\n%s", rows.at));
}

static void build(Model *model, bool rules) {
  file_number = 0;
  model->fact = fact, model->measure = measure, model->relation = relation;
  model->convex = !rules;
  table_model(model, rules);
  for (uint32_t facts = below(4); facts; facts--) model_require(model, fact(model));
  model_prefer(model);
  check_classes(model);
  model_check(model);
}

static void build_conjunctions(Model *model) { build(model, false); }
static void build_rules(Model *model) { build(model, true); }

static bool some_fits(unsigned rows) {
  for (size_t h = 0; h < table.hypotheses.count; h++) {
    size_t r = 0;
    while (r < table.rows && (!(rows >> r & 1) || covers_row(table.hypotheses.at[h], r) == table.positive[r])) r++;
    if (r == table.rows) return true;
  }
  return false;
}

static void conflicts_are_irreducible(void **state) {
  unsigned conflicts = 0;
  for (unsigned seed = 0; seed < 300; seed++, scratch_clear(state)) {
    Model model = {.statements.scope = scratch};
    const char *why = NULL;
    int found = 0;
    unsigned rows = 0;
    seed_with(seed);
    table_model(&model, seed % 4 == 0);
    model_state(&model, "require consistent");
    OK(kii_explain(solver_of(model.statements.at), NULL, &found, &why, &last_error));
    assert_int_equal(found, !some_fits(~0U));
    for (; (why = strstr(why, "t.csv:")); why++) rows |= 1U << (strtoul(why + 6, NULL, 10) - 2);
    assert_int_equal(some_fits(rows), !found);
    for (unsigned left = rows; left; left &= left - 1) assert_true(some_fits(rows ^ (left & -left)));
    conflicts += (unsigned)found;
  }
  assert_true(conflicts > 50);
}

static void conjunctions_agree_with_the_definition(void **state) {
  (void)state;
  for_models(600, build_conjunctions);
}

static void rule_sets_agree_with_the_definition(void **state) {
  (void)state;
  for_models(300, build_rules);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(conjunctions_agree_with_the_definition),
                                     TEST(rule_sets_agree_with_the_definition), TEST(conflicts_are_irreducible)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
