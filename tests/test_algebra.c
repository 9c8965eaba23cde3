/* The algebra of the C API, and callers' automata, against sets of short strings over "ab". */
#include "support.h"

enum { LONGEST = 3, COUNT = (2 << LONGEST) - 1 };
static const char *const space = "space strings \"ab\" matching /.{0,3}/";

/* String w is the binary digits of w + 1 after the first. A language is a relation's first row. */
typedef struct {
  kii_automaton *automaton;
  bool has[COUNT][COUNT];
} Value;

static size_t length_of(size_t w) { return (size_t)(63 - __builtin_clzll(w + 1)); }

static const char *text_of(size_t w) { return w ? format("%s%c", text_of((w - 1) / 2), 'a' + (int)((w - 1) % 2)) : ""; }

static size_t joined(size_t a, size_t b) {
  return ((a + 1) << length_of(b)) + (b + 1 - ((size_t)1 << length_of(b))) - 1;
}

static void release(void *automaton) { kii_automaton_release(automaton); }

static kii_automaton *owned(kii_automaton *automaton) {
  scope_defer(scratch, release, automaton);
  return automaton;
}

static kii_automaton *parsed(const char *text, bool pairs) {
  kii_automaton *automaton = NULL;
  OK(kii_automaton_read(test_context(), &(kii_source){.text = text}, pairs, &automaton, &last_error));
  return owned(automaton);
}

static kii_automaton *applied(kii_operation operation, const kii_automaton *a, const kii_automaton *b) {
  kii_automaton *automaton = NULL;
  OK(kii_automaton_apply(operation, a, b, &automaton, &last_error));
  return owned(automaton);
}

static kii_automaton *from_callbacks(kii_callbacks callbacks) {
  kii_automaton *automaton = NULL;
  OK(kii_automaton_from_callbacks(test_context(), &callbacks, &automaton, &last_error));
  return owned(automaton);
}

static kii_problem *with(const kii_problem *problem, const kii_automaton *automaton, bool preference) {
  kii_problem *knowledge = NULL, *both = NULL;
  OK((preference ? kii_automaton_prefer : kii_automaton_require)(automaton, &knowledge, &last_error));
  owned_problem(knowledge);
  if (!problem) return knowledge;
  OK(kii_problem_integrate(problem, knowledge, &both, &last_error));
  return owned_problem(both);
}

/* A state is the pair of strings that was read. */
static kii_verdict step_table(void *user, uint64_t state, const kii_letter *letter, uint64_t *next) {
  (void)user;
  uint64_t first = state / COUNT, second = state % COUNT;
  if (letter->code != KII_END) first = 2 * first + 1 + letter->code - 'a';
  if (letter->other != KII_END) second = 2 * second + 1 + letter->other - 'a';
  *next = first * COUNT + second;
  return first < COUNT && second < COUNT ? KII_UNKNOWN : KII_DEAD;
}

static int language_accepts(void *user, uint64_t state) { return ((Value *)user)->has[0][state / COUNT]; }
static int relation_accepts(void *user, uint64_t state) { return ((Value *)user)->has[state / COUNT][state % COUNT]; }

static Value *random_value(bool relation, unsigned depth) {
  static const kii_operation of_languages[] = {KII_UNION, KII_INTERSECTION, KII_CONCATENATION, KII_COMPLEMENT,
                                               KII_STAR,  KII_FIRST,        KII_SECOND,        KII_MINIMAL};
  static const kii_operation of_relations[] = {KII_UNION,      KII_INTERSECTION, KII_PRODUCT,
                                               KII_COMPLEMENT, KII_CLOSURE,      KII_MINIMAL};
  Value *value = NEW(scratch, Value, 1);
  size_t rows = relation ? COUNT : 1;
  if (!depth) {
    for (size_t i = 0; i < rows * COUNT; i++) value->has[i / COUNT][i % COUNT] = chance(relation ? 4 : 30);
    value->automaton =
        from_callbacks((kii_callbacks){value, 0, step_table, relation ? relation_accepts : language_accepts, relation});
    return value;
  }
  kii_operation operation =
      relation ? of_relations[below(LENGTH(of_relations))] : of_languages[below(LENGTH(of_languages))];
  bool inner = operation == KII_FIRST || operation == KII_SECOND || (relation && operation != KII_PRODUCT);
  Value *a = random_value(inner, below(depth)),
        *b = operation <= KII_PRODUCT ? random_value(inner, below(depth)) : NULL;
  value->has[0][0] = operation == KII_STAR;
  for (size_t i = 0; i < (size_t)COUNT * COUNT; i++) {
    size_t y = i / COUNT, x = i % COUNT;
    if (b && operation <= KII_INTERSECTION)
      value->has[y][x] = operation == KII_UNION ? a->has[y][x] || b->has[y][x] : a->has[y][x] && b->has[y][x];
    if (b && operation == KII_PRODUCT) value->has[y][x] = a->has[0][y] && b->has[0][x];
    if (b && operation == KII_CONCATENATION && joined(y, x) < COUNT)
      value->has[0][joined(y, x)] |= a->has[0][y] && b->has[0][x];
    if (operation == KII_STAR && joined(y, x) < COUNT) value->has[0][joined(y, x)] |= value->has[0][y] && a->has[0][x];
    if (operation == KII_COMPLEMENT || operation >= KII_CLOSURE)
      value->has[y][x] = a->has[y][x] != (operation == KII_COMPLEMENT);
    if (operation == KII_FIRST || operation == KII_SECOND)
      value->has[0][operation == KII_FIRST ? y : x] |= a->has[y][x];
  }
  for (size_t i = 0; operation == KII_CLOSURE && i < (size_t)COUNT * COUNT * COUNT; i++)
    value->has[i / COUNT % COUNT][i % COUNT] |=
        value->has[i / COUNT % COUNT][i / COUNT / COUNT] && value->has[i / COUNT / COUNT][i % COUNT];
  kii_automaton *brief = parsed("/.{0,3}/", false);
  value->automaton = applied(KII_INTERSECTION, applied(operation, a->automaton, b ? b->automaton : NULL),
                             relation ? applied(KII_PRODUCT, brief, brief) : brief);
  return value;
}

static void expect_strings(const kii_problem *problem, const bool *has) {
  Text wanted = {.scope = scratch};
  for (size_t w = 0; w < COUNT; w++)
    if (has[w]) text_format(&wanted, "%s\n", text_of(w));
  kii_solver *solver = solver_for(problem, (kii_options){.threads = 2});
  solver->crew.eager = chance(20);
  expect_text(listed(solver, KII_ALL), text_slice(&wanted).at, "the listing");
}

static void operations_agree_with_sets(void **state) {
  for (unsigned seed = 0; seed < cases(300); seed++, scratch_clear(state)) {
    seed_with(seed);
    test_case = format("seed %u", seed);
    Value *language = random_value(false, 3), *relation = random_value(true, 3), *other = random_value(false, 1);
    kii_problem *problem = with(problem_of(space), language->automaton, false);
    expect_strings(problem, language->has[0]);
    bool beaten[COUNT] = {0}, left[COUNT];
    for (size_t i = 0; i < (size_t)COUNT * COUNT * COUNT; i++)
      beaten[i % COUNT] |= (language->has[0][i / COUNT % COUNT] || beaten[i / COUNT % COUNT]) &&
                           relation->has[i / COUNT % COUNT][i % COUNT];
    for (size_t w = 0; w < COUNT; w++) left[w] = language->has[0][w] && !beaten[w];
    expect_strings(with(problem, relation->automaton, true), left);
    int same = 0;
    OK(kii_automaton_equivalent(problem_of(space), language->automaton, other->automaton, NULL, &same, &last_error));
    assert_int_equal(same, !memcmp(language->has[0], other->has[0], COUNT));
    OK(kii_automaton_equivalent(problem_of(space), relation->automaton, applied(KII_MINIMAL, relation->automaton, NULL),
                                NULL, &same, &last_error));
    assert_true(same);
  }
}

static void closures_over_infinite_languages(void **state) {
  (void)state;
  int same = 0;
  kii_automaton *step = parsed("/<=>*<a:b><=>*/", true), *many = parsed("/<=>*<a:b>(<=>|<a:b>)*/", true);
  OK(kii_automaton_equivalent(problem_of(space), applied(KII_CLOSURE, many, NULL), many, NULL, &same, &last_error));
  assert_true(same);
  OK(kii_automaton_equivalent(problem_of(space), applied(KII_SECOND, step, NULL), parsed("/.*b.*/", false), NULL, &same,
                              &last_error));
  assert_true(same);
  const char *count = NULL;
  assert_int_equal(kii_count(solver_of("space strings \"ab\"\nrequire /(ab)*/\nprefer pairs /<=>*<a:b><b:a><=>*/"),
                             &count, &last_error),
                   KII_WORK_LIMIT);
  assert_non_null(strstr(last_error.message, "closure"));
}

/* Items whose numbers add up to a multiple of three. */
static kii_verdict step_items(void *user, uint64_t state, const kii_letter *letter, uint64_t *next) {
  *next = (state + (uint64_t)(letter->text[0] - '0')) % 3;
  return user ? KII_FAILED : KII_UNKNOWN;
}

static int is_zero(void *user, uint64_t state) { return !user && !state; }

static void own_automaton_over_sets(void **state) {
  put_file("e.dat", "1 2\n4 5\n");
  kii_automaton *thirds = from_callbacks((kii_callbacks){.step = step_items, .accepts = is_zero});
  kii_solver *solver = solver_for(with(problem_of("space sets\nhit \"e.dat\"\nprefer minimal"), thirds, false),
                                  (kii_options){.threads = 8});
  solver->crew.eager = true;
  assert_string_equal(sorted_lines(listed(solver, KII_ALL)), "1 5\n2 4\n");
  solver = solver_for(problem_of("space sets\navoid \"e.dat\"\nprefer maximal"),
                      (kii_options){.only = with(NULL, thirds, false)});
  assert_string_equal(sorted_lines(listed(solver, KII_ALL)), "1 5\n2 4\n");
  const char *count = NULL;
  solver = solver_for(
      with(problem_of("space sets\nitems 1"), from_callbacks((kii_callbacks){state, 0, step_items, is_zero, 0}), false),
      (kii_options){0});
  assert_int_equal(kii_count(solver, &count, NULL), KII_CALLBACK_FAILED);
  kii_automaton *wrong = NULL;
  assert_int_equal(kii_automaton_apply(KII_CLOSURE, thirds, NULL, &wrong, NULL), KII_BAD_INPUT);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(operations_agree_with_sets), TEST(closures_over_infinite_languages),
                                     TEST(own_automaton_over_sets)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
