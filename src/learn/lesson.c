/* From a problem to classes, and from classes to a theory. */
#include "learn/learn.h"

static void name_classes(Scope *scope, Lesson *lesson) {
  const Examples *examples = lesson->space->examples;
  Names all = {.scope = scope};
  size_t row = 0;
  for (size_t t = 0; t < examples->tables.count; t++) {
    const Feature *classes = &examples->classes[t];
    for (size_t r = 0; r < CONTENT(examples->tables.at[t]->body->child[0], Sheet)->lines.count; r++, row++) {
      uint32_t value = value_at(classes, r),
               known = value == NONE || !t ? NONE : feature_value(scope, examples->classes, classes->labels[value]);
      lesson->class_of[row] =
          value == NONE ? NONE
                        : names_add(&all, known == NONE ? classes->labels[value] : examples->classes->labels[known]);
    }
  }
  if (!all.count)
    FAIL_IN(scope, examples->tables.at[0], NULL,
            "the table has no row with a class, so there is nothing to learn from");
  lesson->classes = all;
  if (!lesson->one_concept) return;
  /* The rows outside the concept keep their name if they have only one. */
  Slice concept = examples->tables.at[0]->body->child[2]->bytes;
  Text other = {.scope = scope};
  EACH_BIT(r, examples->positive, words_for(examples->rows)) concept = all.at[lesson->class_of[r]];
  text_format(&other, "not %s", concept.at);
  Slice rest = text_slice(&other);
  EACH_BIT(r, examples->used, words_for(examples->rows)) {
    if (all.count == 2 && !bits_has(examples->positive, r) && !slice_equal(all.at[lesson->class_of[r]], concept))
      rest = all.at[lesson->class_of[r]];
    lesson->class_of[r] = !bits_has(examples->positive, r);
  }
  lesson->classes = (Names){.scope = scope};
  names_add(&lesson->classes, concept);
  names_add(&lesson->classes, rest);
}

static void check_statements(Scope *scope, const Knowledge *knowledge, kii_method method) {
  space_check(scope, RULES, knowledge);
  EACH_STATEMENT(statement, knowledge) {
    Kind kind = statement->body->kind;
    if (kind == SPACE && NODE_VALUE(statement->body, SpaceKind) != RULES)
      FAIL_IN(scope, statement, NULL,
              "models are rule sets; say `space rules`, with `require terms <= 1` for one term");
    if (method == KII_AQ && kind >= REQUIRE && kind != CONSISTENT &&
        (kind != HAS || NODE_VALUE(statement->body, bool) || statement->body->child[0]->child[0]))
      FAIL_IN(scope, statement, NULL,
              "the classic AQ-11 cannot use this knowledge; leave out `--method aq`, and add `prefer lef` to follow "
              "its order");
  }
}

const Lesson *lesson_new(Scope *scope, const Knowledge *knowledge, kii_learning options) {
  Lesson *lesson = NEW(scope, Lesson, 1);
  Space *space = NEW(scope, Space, 1);
  if (!knowledge->count) fail(scope, KII_BAD_INPUT, "there is nothing to learn from; name a table");
  if (options.method > KII_AQ || !(options.penalty >= 0 && options.penalty <= 1e9))
    fail(scope, KII_BAD_INPUT, "the method is unknown, or the penalty is not from 0 to 1e9");
  check_statements(scope, knowledge, options.method);
  *space = (Space){.kind = RULES, .knowledge = knowledge, .examples = examples_of(scope, knowledge)};
  space->vocabulary = vocabulary_of(scope, space->examples, true);
  *lesson = (Lesson){.space = space,
                     .options = options,
                     .class_of = NEW(scope, uint32_t, space->examples->rows),
                     .one_concept = space->examples->tables.at[0]->body->child[2]};
  for (size_t t = 1; t < space->examples->tables.count; t++)
    if (!space->examples->tables.at[t]->body->child[2] == lesson->one_concept)
      FAIL_IN(scope, space->examples->tables.at[t], NULL, "give every table a `positive` class, or none");
  name_classes(scope, lesson);
  if (lesson->classes.count > CLASS_LIMIT)
    FAIL_IN(scope, space->examples->tables.at[0], NULL,
            "the column of classes has more than %d values, which is the limit; to predict a number, put it into "
            "ranges first",
            CLASS_LIMIT);
  return lesson;
}

/* The space with only `rows` used, and those of one class positive. */
static const Space *space_for(Scope *scope, const Lesson *lesson, const Bits *rows, uint32_t class) {
  Space *space = scope_copy(scope, lesson->space, sizeof *space);
  Examples *examples = scope_copy(scope, space->examples, sizeof *examples);
  Vocabulary *vocabulary = scope_copy(scope, space->vocabulary, sizeof *vocabulary);
  size_t words = words_for(examples->rows);
  examples->used = bits_clone(scope, rows, words);
  examples->positive = bits_new(scope, words);
  EACH_BIT(r, rows, words)
    if (lesson->class_of[r] == class) bits_add(examples->positive, r);
  space->examples = vocabulary->examples = examples;
  space->vocabulary = vocabulary;
  return space;
}

bool term_covers(const Vocabulary *vocabulary, Word term, size_t row) {
  for (size_t i = 0; i < term.length; i++) {
    const Selector *selector = &vocabulary->at[term.at[i]];
    if (!selector_admits(selector, value_at(&vocabulary->examples->features.at[selector->feature], row))) return false;
  }
  return true;
}

static bool concept_covers(const Lesson *lesson, const Concept *concept, size_t row) {
  for (size_t t = 0; t < concept->terms->count; t++)
    if (term_covers(lesson->space->vocabulary, family_list(concept->terms, t), row)) return true;
  return false;
}

uint32_t theory_class(const Lesson *lesson, const Theory *theory, size_t row) {
  for (size_t c = 0; c < theory->concepts.count; c++)
    if (concept_covers(lesson, &theory->concepts.at[c], row)) return theory->concepts.at[c].class;
  return theory->otherwise;
}

/* Rows that a class's rules cover are decided, so later classes need not mind them. */
Theory theory_learn(Scope *scope, Crew *crew, const Lesson *lesson, const Bits *rows, double deadline) {
  const Examples *examples = lesson->space->examples;
  size_t words = words_for(examples->rows), count = lesson->classes.count;
  double *weights = NEW(scope, double, count);
  Bits *left = bits_clone(scope, rows, words), *done = bits_new(scope, words_for(count));
  Theory theory = {0};
  EACH_BIT(r, rows, words) weights[lesson->class_of[r]] += examples->weights ? (double)examples->weights[r] : 1;
  if (lesson->one_concept) weights[0] = -1;
  for (size_t remaining = count;; remaining--) {
    uint32_t rarest = NONE;
    for (uint32_t c = 0; c < count; c++)
      if (!bits_has(done, c) && (rarest == NONE || weights[c] < weights[rarest])) rarest = c;
    theory.otherwise = rarest;
    if (remaining == 1) return theory;
    bits_add(done, rarest);
    double now = seconds_now(), share = deadline > 0 ? now + (deadline - now) / (double)(remaining - 1) : 0;
    PUSH(scope, theory.concepts,
         concept_learn(scope, crew, lesson, space_for(scope, lesson, left, rarest), rarest, share));
    EACH_BIT(r, left, words)
      if (lesson->class_of[r] == rarest || concept_covers(lesson, &theory.concepts.at[theory.concepts.count - 1], r))
        bits_drop(left, r);
  }
}
