/* `prefer lef`, against a plain recursive walk of AQ-11's order over the naive list of hypotheses. */
#include "table_model.h"

#include <math.h>

static double entropy(double p, double n) {
  return p > 0 && n > 0 ? -p * log2(p / (p + n)) - n * log2(n / (p + n)) : 0;
}

static unsigned rows_of(uint32_t term) {
  unsigned rows = 0;
  for (size_t r = 0; r < table.rows; r++) rows |= (unsigned)covers_row((Word){&term, 1}, r) << r;
  return rows;
}

static unsigned positive_rows(void) {
  unsigned rows = 0;
  for (size_t r = 0; r < table.rows; r++) rows |= (unsigned)table.positive[r] << r;
  return rows;
}

static double weight_of(unsigned rows) {
  double weight = 0;
  for (size_t r = 0; r < table.rows; r++) weight += rows >> r & 1 ? (double)table.weights[r] : 0;
  return weight;
}

static double disorder_left(unsigned covered, unsigned pot) {
  unsigned positive = positive_rows();
  return entropy(weight_of(pot & covered & positive), weight_of(pot & covered & ~positive)) +
         entropy(weight_of(pot & ~covered & positive), weight_of(pot & ~covered & ~positive));
}

static uint32_t narrowed(uint32_t term, const Term *selector) {
  Term meet = table.terms.at[term];
  for (size_t f = 0; f < MOST_FEATURES; f++) meet.admits[f] &= selector->admits[f];
  for (uint32_t t = 0; t < table.terms.count; t++)
    if (term_includes(&table.terms.at[t], &meet) && term_includes(&meet, &table.terms.at[t])) return t;
  return NONE;
}

static size_t alive_with(const Model *model, uint64_t terms) {
  for (size_t h = 0; h < model->count; h++) {
    uint64_t own = 0;
    for (size_t i = 0; i < table.hypotheses.at[h].length; i++) own |= 1ULL << table.hypotheses.at[h].at[i];
    if (own == terms && model->alive[h]) return h;
  }
  return SIZE_MAX;
}

/* Visits `term` as the next of `terms`, then all that come after, and returns the first hypothesis that is alive. */
static size_t walk(const Model *model, uint64_t terms, uint32_t term, unsigned pot) {
  unsigned covered = rows_of(term), wanted = pot & positive_rows(), seed = wanted & -wanted;
  size_t found = alive_with(model, terms | 1ULL << term);
  if (found == SIZE_MAX && table.rules && wanted & ~covered)
    found = walk(model, terms | 1ULL << term, 0, pot & ~(covered & wanted));
  bool idle = false;
  for (uint64_t tried = 0; found == SIZE_MAX;) {
    size_t best = SIZE_MAX;
    double least = 1e9;
    for (size_t s = 0; s < table.selectors.count; s++) {
      uint32_t longer = tried >> s & 1 ? NONE : narrowed(term, &table.selectors.at[s]);
      unsigned kept = longer == NONE ? 0 : rows_of(longer);
      if (kept & seed && longer != term && !(covered & ~kept & ~positive_rows()) == idle &&
          disorder_left(kept, pot) < least - 1e-9)
        least = disorder_left(kept, pot), best = s;
    }
    if (best == SIZE_MAX && (idle || table.rules)) break;
    if (best == SIZE_MAX) {
      idle = true;
      continue;
    }
    tried |= 1ULL << best;
    found = walk(model, terms, narrowed(term, &table.selectors.at[best]), pot);
  }
  return found;
}

static void lef_is_the_first_that_aq_reaches(void **state) {
  static const char *const constraints[] = {"consistent", "errors <= 1", "false_positives = 0", "selectors >= 2"};
  unsigned reached = 0;
  for (unsigned seed = 0; seed < cases(400); seed++, scratch_clear(state)) {
    Model model = {.statements.scope = scratch};
    seed_with(seed);
    table_model(&model, seed % 2);
    if (table.terms.count > 64 || strstr(model.statements.at, "tolerance") || strstr(model.statements.at, "group"))
      continue;
    model_state(&model, format("require %s", constraints[below(LENGTH(constraints))]));
    const char *allowed = format("\n%s", solutions(model.statements.at));
    for (size_t h = 0; h < model.count; h++)
      model.alive[h] = strstr(allowed, format("\n%s\n", model.names.at[h])) != NULL;
    size_t first = alive_with(&model, !table.rules);
    if (first == SIZE_MAX && positive_rows()) first = walk(&model, 0, 0, (1U << table.rows) - 1);
    reached += first != SIZE_MAX && first > 0;
    model_state(&model, chance(70) ? "prefer lef" : "prefer min 0*terms then lef");
    expect_text(solutions(model.statements.at), first == SIZE_MAX ? allowed + 1 : format("%s\n", model.names.at[first]),
                "lef");
  }
  assert_true(reached > cases(400) / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(lef_is_the_first_that_aq_reaches)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
