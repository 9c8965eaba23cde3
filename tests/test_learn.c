/* Learning and predicting. */
#include "table_model.h"

#include <stdlib.h>

static void free_model(void *model) { kii_model_free(model); }

static kii_model *learnt(const char *text, kii_learning options) {
  kii_model *model = NULL;
  OK(kii_learn(problem_of(test_case = text), &options, &model, &last_error));
  scope_defer(scratch, free_model, model);
  return model;
}

static const char *predicted(const kii_model *model, const char *rows) {
  Text text = {.scope = scratch};
  OK(kii_predict(model, &(kii_source){.text = rows}, gather, NULL, &text, &last_error));
  return text_slice(&text).at;
}

static const char *rules_of(const kii_model *model) {
  Text terms = {.scope = scratch};
  for (const char *line = kii_model_text(model); (line = strstr(line, "\nrule yes ")); line++)
    text_format(&terms, "%s%.*s", terms.size ? " or " : "", (int)strcspn(line + 10, "\n"), line + 10);
  return terms.size ? terms.at : "false";
}

static void optimal_models_are_optimal(void **state) {
  for (unsigned seed = 0; seed < cases(200); seed++, scratch_clear(state)) {
    Model model = {.statements.scope = scratch};
    seed_with(seed);
    table_model(&model, true);
    double least = 1e9;
    for (size_t h = 0; h < model.count; h++) {
      Word terms = table.hypotheses.at[h];
      double cost = 0;
      for (size_t r = 0; r < table.rows; r++)
        cost += covers_row(terms, r) != table.positive[r] ? (double)table.weights[r] / 2 : 0;
      for (size_t i = 0; i < terms.length; i++) cost += 0.25 * MAX(ones(table.terms.at[terms.at[i]].selectors), 1);
      least = MIN(least, cost);
    }
    const char *summary =
        kii_model_summary(learnt(model.statements.at, (kii_learning){.method = KII_OPTIMAL, .penalty = 0.25}));
    const char *wanted = format("selectors = %g, proven optimal", least);
    if (!strstr(summary, wanted)) expect_text(summary, wanted, "the summary");
  }
}

static void aq_with_a_beam_of_one_follows_lef(void **state) {
  unsigned compared = 0;
  for (unsigned seed = 0; seed < cases(300); seed++, scratch_clear(state)) {
    Model model = {.statements.scope = scratch};
    int consistent = 0, same = 0;
    seed_with(seed);
    table_model(&model, true);
    const char *rules = rules_of(learnt(model.statements.at, (kii_learning){.method = KII_AQ}));
    OK(kii_is_member(solver_of(format("%srequire consistent", model.statements.at)), rules, &consistent, &last_error));
    if (!consistent || strstr(model.statements.at, "tolerance"))
      continue; /* then AQ-11's answer is no hypothesis, or not judged as it was grown */
    OK(kii_is_member(solver_of(format("%srequire consistent\nprefer lef", model.statements.at)), rules, &same,
                     &last_error));
    expect_text(same ? rules : solutions(test_case), rules, "lef");
    compared++;
  }
  assert_true(compared > cases(300) / 8);
}

static void noisy_classes_are_recovered(void **state) {
  (void)state;
  Text rows = {.scope = scratch};
  seed_with(3);
  text_put(&rows, "x,Colour,noise,kind\n");
  for (unsigned r = 0; r < 900; r++) {
    unsigned x = below(100), colour = below(3);
    const char *kind = chance(4) ? "=plain" : x >= 70 && !colour ? "hot red" : x < 20 ? "cold" : "=plain";
    text_format(&rows, "%u,%s,%s,%s\n", x, (const char *[]){"red", "green", "blue"}[colour],
                chance(10) ? "?" : format("%u", below(50)), kind);
  }
  put_file("t.csv", rows.at);
  const kii_model *model = learnt("table \"t.csv\" class kind", (kii_learning){.folds = 5, .threads = 1});
  const char *summary = kii_model_summary(model);
  assert_non_null(strstr(summary, "rules: 2, selectors: 3,"));
  assert_true(strtod(strstr(summary, "accuracy: ") + 10, NULL) > 95);
  assert_string_equal(
      summary, kii_model_summary(learnt("table \"t.csv\" class kind", (kii_learning){.folds = 5, .threads = 3})));
  assert_string_equal(predicted(model, "COLOUR;x\nred;1e6\nmauve;90\nblue;-3,5\nred;\n"),
                      "kind\nhot red\n\"'=plain\"\ncold\n\"'=plain\"\n");
  assert_null(strstr(
      kii_model_text(learnt("table \"t.csv\" class kind\nforbid [x < *]\nrequire term_length <= 1", (kii_learning){0})),
      "<"));
}

/* The first version of the format, which every later release must read. */
static void stored_models_open(void **state) {
  (void)state;
  const char *text = "kii-model 1 class \"the class\"\nfeature n cuts 2.5\nfeature s values a b c\ngroup s g = a "
                     "b\nfeature o ordinal low high\nfeature o fold\n"
                     "rule p [n >= 2.5][s = g]\nrule q [s != a][o < high]\notherwise r\n";
  kii_model *model = NULL;
  OK(kii_model_read(test_context(), &(kii_source){.text = text}, &model, &last_error));
  scope_defer(scratch, free_model, model);
  assert_string_equal(kii_model_text(model), text);
  assert_string_equal(predicted(model, "n,s,o\n3,b,high\n3,new,LOW\n1,a,low\n"), "the class\np\nq\nr\n");
  const char *damaged[] = {"", "kii-model 2 class c\notherwise r\n", format("%.*s", (int)strlen(text) - 12, text),
                           "kii-model 1 class c\nrule p [z = 1]\notherwise r\n"};
  for (size_t i = 0; i < LENGTH(damaged); i++)
    assert_int_equal(kii_model_read(test_context(), &(kii_source){.text = damaged[i]}, &model, NULL), KII_BAD_INPUT);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(optimal_models_are_optimal), TEST(aq_with_a_beam_of_one_follows_lef),
                                     TEST(noisy_classes_are_recovered), TEST(stored_models_open)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
