/* Stratified cross-validation. */
#include "base/quote.h"
#include "learn/learn.h"

typedef struct {
  const Lesson *lesson;
  Budget *budget;
  uint32_t *fold_of, *predicted;
  unsigned threads;
  _Atomic uint32_t next;
} Validation;

typedef struct {
  Validation *validation;
  Scope scope;
  uint32_t fold;
} Fold;

static void test_fold(void *argument) {
  Fold *fold = argument;
  const Validation *self = fold->validation;
  const Lesson *lesson = self->lesson;
  size_t words = words_for(lesson->space->examples->rows);
  Bits *training = bits_clone(&fold->scope, lesson->space->examples->used, words);
  EACH_BIT(r, training, words)
    if (self->fold_of[r] == fold->fold) bits_drop(training, r);
  double now = seconds_now();
  unsigned turns = (lesson->options.folds - fold->fold + self->threads - 1) / self->threads;
  Theory theory = theory_learn(&fold->scope, &(Crew){.threads = 1}, lesson, training,
                               lesson->deadline > 0 ? now + (lesson->deadline - now) / turns : 0);
  EACH_BIT(r, lesson->space->examples->used, words)
    if (self->fold_of[r] == fold->fold) self->predicted[r] = theory_class(lesson, &theory, r);
}

static void test_folds(void *context, unsigned index, Trap *trap) {
  Validation *self = context;
  Fold fold = {self, {.trap = trap, .budget = self->budget}, index};
  /* Relaxed: the counter only deals out the folds. */
  while ((fold.fold = atomic_fetch_add_explicit(&self->next, 1, memory_order_relaxed)) < self->lesson->options.folds) {
    kii_status status = attempt(trap, test_fold, &fold);
    scope_close(&fold.scope);
    if (status != KII_OK) fail_with(&fold.scope, &trap->error);
  }
}

/* Rows are shuffled, grouped by class, and dealt round, so that every fold has its share of every class. */
static uint32_t *deal_folds(Scope *scope, const Lesson *lesson) {
  const Examples *examples = lesson->space->examples;
  uint32_t *rows = NEW(scope, uint32_t, examples->rows), *fold_of = NEW(scope, uint32_t, examples->rows), dealt = 0;
  uint32_t count = bits_list(examples->used, words_for(examples->rows), rows);
  Random random = {lesson->options.seed, 0};
  if (lesson->options.folds < 2 || lesson->options.folds > count)
    fail(scope, KII_BAD_INPUT, "the number of folds must be from 2 to the number of rows, %u", count);
  for (uint32_t i = 1; i < count; i++) {
    uint32_t j = (uint32_t)(random_next(&random) % (i + 1)), row = rows[i];
    rows[i] = rows[j], rows[j] = row;
  }
  for (uint32_t class = 0; class < lesson->classes.count; class ++)
    for (uint32_t i = 0; i < count; i++)
      if (lesson->class_of[rows[i]] == class) fold_of[rows[i]] = dealt++ % lesson->options.folds;
  return fold_of;
}

void write_validation(const Lesson *lesson, Crew *crew, Text *out) {
  Scope *scope = out->scope;
  const Examples *examples = lesson->space->examples;
  size_t count = lesson->classes.count, *matrix = NEW(scope, size_t, count * count), right = 0, rows = 0;
  Validation self = {lesson,
                     scope->budget,
                     deal_folds(scope, lesson),
                     NEW(scope, uint32_t, examples->rows),
                     MIN(crew->threads, lesson->options.folds),
                     0};
  team_run(scope, crew, self.threads, test_folds, NULL, &self);
  EACH_BIT(r, examples->used, words_for(examples->rows))
    matrix[lesson->class_of[r] * count + self.predicted[r]]++, right += lesson->class_of[r] == self.predicted[r],
        rows++;
  text_format(out,
              "\n%u-fold accuracy: %.1f%% (%zu of %zu rows)\nA line is a true class, and a column a predicted one, in "
              "the same order:\n",
              lesson->options.folds, 100.0 * (double)right / (double)rows, right, rows);
  for (size_t truth = 0; truth < count; truth++) {
    for (size_t guess = 0; guess < count; guess++) text_format(out, "%7zu ", matrix[truth * count + guess]);
    text_put(out, " ");
    quote_name(out, lesson->classes.at[truth]);
    text_put(out, "\n");
  }
}
