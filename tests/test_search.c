/* The engine at sizes that the naive definition cannot reach, against closed forms and against itself. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

static const char *random_hypergraph(unsigned items, unsigned rows, unsigned size) {
  Text text = {.scope = scratch};
  for (unsigned i = 0; i < rows * size; i++) text_format(&text, "%u%c", below(items), (i + 1) % size ? ' ' : '\n');
  return text_slice(&text).at;
}

static const char *power(unsigned base, unsigned exponent) {
  Big number = {0}, next = {0};
  Text text = {.scope = scratch};
  big_add_small(scratch, &number, 1);
  for (; exponent; exponent--, next.count = 0)
    big_add_times(scratch, &next, &number, base), big_set(scratch, &number, &next);
  big_write(&text, &number);
  return text_slice(&text).at;
}

static void counts_without_listing(void **state) {
  (void)state;
  Text pairs = {.scope = scratch}, path = {.scope = scratch};
  for (unsigned i = 0; i < 300; i++) text_format(&pairs, "%u %u\n", i * 7 % 300, 300 + i);
  for (unsigned i = 0; i < 89; i++) text_format(&path, "%u %u\n", i * 37 % 89, i * 37 % 89 + 1);
  put_file("pairs.dat", pairs.at);
  put_file("path.dat", path.at);
  assert_string_equal(counted(solver_of("space sets\nhit \"pairs.dat\"")), power(3, 300));
  assert_string_equal(counted(solver_of("space sets\nhit \"pairs.dat\"\nprefer minimal")), power(2, 300));
  assert_string_equal(counted(solver_of("space sets\nhit \"pairs.dat\"\nprefer min size")), power(2, 300));
  assert_string_equal(counted(solver_of("space sets\navoid \"pairs.dat\"\nprefer maximal")), power(2, 300));
  assert_string_equal(counted(solver_of("space sets\nhit \"path.dat\"")), "7540113804746346429"); /* Fibonacci's 92nd */
  assert_string_equal(counted(solver_of("space strings [\\x00-\\u{10FFFF}] matching /.{40}/")), power(1112064, 40));
  assert_string_equal(counted(solver_of("space strings \"ab\" matching /.{30}/ & /.*a.{24}/ & ~/.*a.{22}/")),
                      power(2, 28));
  assert_string_equal(counted(solver_of("space strings \"ab\" matching /.*a.{40}/")), "infinite");
}

static void threads_change_nothing(void **state) {
  (void)state;
  seed_with(1);
  put_file("dense.dat", random_hypergraph(28, 90, 9));
  put_file("sparse.dat", random_hypergraph(3000, 9, 3));
  const char *problems[] = {
      "space sets\nhit \"dense.dat\"\nprefer minimal", "space sets\nhit \"sparse.dat\"\nprefer minimal",
      "space sets\nhit \"dense.dat\"\nprefer min size within 1",
      "space strings \"ACGT\" matching /.{9,10}/\nrequire count(\"GC\") = 5\nforbid /.*(AA|CCC).*/"};
  for (size_t p = 0; p < LENGTH(problems); p++) {
    const char *wanted = listed(solver_for(problem_of(problems[p]), (kii_options){.threads = 1}), KII_ALL);
    assert_true(line_count(wanted) > 100);
    for (unsigned threads = 2; threads <= 8; threads *= 4) {
      kii_solver *solver = solver_for(problem_of(problems[p]), (kii_options){.threads = threads});
      Text pulled = {.scope = scratch};
      expect_text(listed(solver, KII_ALL), wanted, problems[p]);
      assert_string_equal(counted(solver), format("%zu", line_count(wanted)));
      OK(kii_begin(solver, KII_ALL, NULL, &last_error));
      for (kii_batch batch = {.size = 1}; batch.size; gather(&pulled, &batch))
        OK(kii_next(solver, &batch, &last_error));
      expect_text(text_slice(&pulled).at, wanted, "pulling");
    }
  }
}

/* Rows in a chain leave the same states by many paths. */
static const char *chained_rows(unsigned count, unsigned stride) {
  Text text = {.scope = scratch};
  for (unsigned row = 0, item = 0; row < count; row++, item += 1 + below(3))
    for (unsigned left = 2 + below(2); left--;)
      text_format(&text, "%u%c", (item + below(2) + 2 * left) * stride, left ? ' ' : '\n');
  return text_slice(&text).at;
}

static const char *band_graph(unsigned items, unsigned stride) {
  Text text = {.scope = scratch};
  for (unsigned i = 0; i < 3 * items; i++)
    if (chance(85)) text_format(&text, "%u %u\n", i / 3 * stride, (i / 3 + 1 + i % 3) * stride);
  return text_slice(&text).at;
}

static void recalling_changes_nothing(void **state) {
  static const char *const knowledge[] = {"hit e\nprefer minimal",
                                          "avoid e\nprefer maximal",
                                          "hit e\nprefer min size within 1",
                                          "hit e\navoid f\nprefer minimal",
                                          "hit e\nrequire size >= 11\nprefer minimal",
                                          "hit e\nprefer pareto(min size, min missed(f))",
                                          "hit e\nrequire missed(f) <= 3\nprefer minimal"};
  (void)state;
  unsigned count = cases(120), recalled = 0;
  for (unsigned seed = 0; seed < count; seed++, scratch_clear(NULL)) {
    seed_with(seed);
    unsigned stride = 1 + below(4);
    const char *unused = "";
    for (unsigned item = 0; item < 60 * stride; item++) unused = format(item % stride ? "%s%u\n" : "%s", unused, item);
    put_file("unused", unused);
    put_file("e", chance(30) ? band_graph(30, stride) : chained_rows(16 + below(5), stride));
    put_file("f", chained_rows(6, stride));
    test_case = format("# seed %u\nspace sets\navoid unused\n%s", seed, knowledge[seed % LENGTH(knowledge)]);
    kii_options options = {.threads = 1, .format = (kii_format)below(KII_SYMBOLS), .by_size = chance(20)};
    kii_solver *plain = solver_for(problem_of(test_case), options);
    plain->crew.off = RULE_RECALL;
    options.threads += below(2);
    kii_solver *solver = solver_for(problem_of(test_case), options);
    expect_text(listed(solver, 30000), listed(plain, 30000), "the listing");
    recalled += solver->crew.effort.subsets < plain->crew.effort.subsets;
  }
  assert_true(recalled > count / 3);
}

/* A row that every other one implies changes no solution, but keeps the rows from being held as a graph. */
static void graphs_agree_with_other_rows(void **state) {
  static const char *const knowledge[] = {"prefer minimal", "prefer min size within 1",
                                          "require size <= 21\nprefer minimal",
                                          "require missed(f) >= 1\nprefer minimal"};
  (void)state;
  for (unsigned seed = 0; seed < cases(40); seed++, scratch_clear(NULL)) {
    seed_with(seed);
    put_file("e", format("0 1\n%s", random_hypergraph(26, 90 + below(60), 2)));
    put_file("f", random_hypergraph(26, 5, 2));
    put_file("implied", "0 1 2\n");
    test_case = format("# seed %u\nspace sets\nitems 2\nhit e\n%s", seed, knowledge[seed % LENGTH(knowledge)]);
    const char *wanted = solutions(format("%s\nhit implied", test_case));
    expect_text(solutions(test_case), wanted, "the listing");
    expect_text(counted(solver_of(test_case)), format("%zu", line_count(wanted)), "the count");
  }
}

/* A change of order that breaks one of these must raise ORDER_VERSION, so that old cursors are never misread. Each
 * has the hash of the solution that comes next. */
static void stored_cursors_resume(void **state) {
  static const char *const stored[][3] = {
      {"space strings \"ACGT\" matching /.{12}/\nforbid /.*AA.*/", "26288c4d30c054a5.74a.0.c.0.0.0.0.1.0.1",
       "f92be12c13e9d398"},
      {"space sets\nhit dense\nprefer minimal", "a2c16b58ce17084c.5ec.0.0.0.0.0.2.3.3.0.0.0.2", "1eed646e880c5612"},
      {"space sets\nhit sparse\nprefer minimal",
       ("bec2ce12053ea77a.5d.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0."
        "0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.1.2.1.1"),
       "31ba1467873af0f8"},
      {"space sets\nhit graph\nprefer minimal",
       "93bb3dba5c174279.2a2.0.0.0.0.0.0.0.0.0.0.1.0.0.0.1.0.0.0.0.1.0.0.0.0.0.0.0.0.0.0.1", "297339b42674bb26"},
      {"space sets\nhit dense\nprefer min size + missed(graph)/50 within 3",
       "4c3bd91957481238.44c.0.0.0.0.0.0.0.3.3.3.3", "4f1c1a99468b44d3"}};
  (void)state;
  seed_with(3);
  put_file("dense", random_hypergraph(34, 90, 9));
  put_file("sparse", random_hypergraph(3000, 60, 3));
  put_file("graph", random_hypergraph(70, 400, 2));
  for (size_t i = 0; i < LENGTH(stored); i++) {
    kii_solver *solver = solver_for(problem_of(stored[i][0]), (kii_options){.threads = 1});
    kii_batch batch = {0};
    OK(kii_begin(solver, 1, stored[i][1], &last_error));
    OK(kii_next(solver, &batch, &last_error));
    assert_string_equal(format("%016llx", (unsigned long long)hash_bytes(batch.data, batch.size)), stored[i][2]);
  }
}

static kii_status tally(void *total, const kii_batch *batch) {
  *(uint64_t *)total += batch->count;
  return KII_OK;
}

static void listing_takes_bounded_memory(void **state) {
  (void)state;
  uint64_t total = 0;
  kii_solver *solver = solver_for(problem_of("space strings \"abcd\" matching /.{12}/"),
                                  (kii_options){.threads = 4, .limits.bytes = 48 << 20});
  OK(kii_solve(solver, KII_ALL, tally, &total, &last_error));
  assert_int_equal(total, 1 << 24);
}

/* Wilson and Hilferty's approximation puts the bound at four standard deviations. */
static void expect_uniform(const char *problem) {
  kii_solver *solver = solver_of(problem);
  Names seen = {.scope = scratch};
  size_t cells = strtoul(counted(solver), NULL, 10), *counts = NEW(scratch, size_t, cells), each = 60;
  Text drawn = {.scope = scratch};
  OK(kii_sample(solver, cells * each, 11, 0, gather, &drawn, &last_error));
  for (const char *line = text_slice(&drawn).at; *line; line += strcspn(line, "\n") + 1) {
    uint32_t cell = names_add(&seen, (Slice){line, strcspn(line, "\n")});
    assert_true(cell < cells);
    counts[cell]++;
  }
  double chi = 0, degrees = (double)cells - 1, spread = 2 / (9 * degrees);
  for (size_t c = 0; c < cells; c++) chi += pow((double)counts[c] - (double)each, 2) / (double)each;
  assert_true(cells > 30 && fabs(cbrt(chi / degrees) - 1 + spread) < 4 * sqrt(spread));
}

static void samples_are_uniform(void **state) {
  (void)state;
  seed_with(2);
  put_file("e.dat", random_hypergraph(18, 14, 4));
  put_file("t.csv", "a,b,c\n1,x,yes\n2,y,no\n3,x,no\n4,y,yes\n");
  expect_uniform("space strings [a-f] matching /a|b.|[c-f].{0,2}/");
  expect_uniform("space sets\nhit \"e.dat\"\nprefer minimal");
  expect_uniform("space rules\ntable \"t.csv\" class c positive yes\nrequire terms <= 2\nprefer min errors within 1");
}

static size_t apart(kii_metric metric, const char *a, const char *b) {
  size_t n = strcspn(a, "\n"), m = strcspn(b, "\n"), differences = 0;
  for (int item = '1'; metric == KII_ITEMS && item <= '9'; item++)
    differences += !memchr(a, item, n) != !memchr(b, item, m);
  if (metric == KII_ITEMS || !n || !m) return metric == KII_ITEMS ? differences : n + m;
  differences = (*a != *b) + apart(metric, a + 1, b + 1);
  for (size_t side = 0; metric == KII_EDIT && side < 2; side++) {
    size_t other = 1 + apart(metric, a + side, b + !side);
    differences = MIN(differences, other);
  }
  return differences;
}

static void picks_are_greedy(void **state) {
  (void)state;
  for (uint32_t round = 0; round < 18; round++) {
    kii_metric metric = (kii_metric)(round % 3);
    kii_solver *solver =
        solver_of(metric == KII_ITEMS ? "space sets\nitems 1 2 3 4 5 6 7"
                                      : "space strings \"abc\" matching /.{0,4}|.{6}/ & ~/.*(aa|bc).*/");
    Text wanted = {.scope = scratch}, got = {.scope = scratch};
    for (const char *line = listed(solver, KII_ALL); *line; line += strcspn(line, "\n") + 1) {
      const char *picked = text_slice(&wanted).at;
      while (*picked && apart(metric, picked, line) > round / 3) picked += strcspn(picked, "\n") + 1;
      if (!*picked) text_add(&wanted, (Slice){line, strcspn(line, "\n") + 1});
    }
    OK(kii_pick(solver, metric, round / 3 + 1, KII_ALL, gather, &got, &last_error));
    assert_string_equal(text_slice(&got).at, text_slice(&wanted).at);
  }
}

static void infinite_sets_end(void **state) {
  (void)state;
  assert_string_equal(listed(solver_of("space strings \"ab\" matching /(aaa)*|b{4}/"), 4), "\naaa\nbbbb\naaaaaa\n");
  assert_int_equal(strlen(listed(solver_of("space strings \"ab\" matching /.*a.{40}/"), 2)), 84);
  assert_string_equal(solutions("space strings \"ab\" matching /a*b/\nprefer max length"), "");
  assert_string_equal(solutions("space strings \"ab\" matching /(ab)*b/\nprefer max count(\"a\")"), "");
  assert_string_equal(
      solutions("space strings \"ab\" matching /(ab)*b/\nprefer min 3*count(\"a\") - count(\"b\") within 2"),
      "abb\nb\n");
  assert_string_equal(counted(solver_of("space strings \"ab\" matching /a*b+/\nprefer min count(\"b\")")), "infinite");
  assert_string_equal(solutions("space strings \"ab\" matching /b*a/\nprefer dictionary"), "a\n");
  assert_string_equal(solutions("space strings \"ab\"\nrequire length <= 4\nrequire count(\"a\") - count(\"b\") = 3"),
                      "aaa\n");
  expect_error("space strings \"ab\"\nrequire count(\"a\") - count(\"b\") = 0", "p:2:1:", "not regular");
}

/* Each of 40 parts is met in two ways, whose columns lie far apart. */
static void a_theory_costs_its_clauses(void **state) {
  (void)state;
  Text theory = {.scope = scratch}, header = {.scope = scratch}, row = {.scope = scratch};
  for (unsigned i = 0; i < 40; i++) text_format(&theory, "p%u(X) :- a%u(X) ; b%u(X).\n", i, i, i);
  for (unsigned i = 0; i < 40; i++)
    text_format(&theory, "%s p%u(X)%s", i ? "," : "goal(X) :-", i, i == 39 ? ".\n" : "");
  for (unsigned i = 0; i < 80; i++) text_format(&header, "%c%u,", 'a' + i / 40, i * 7 % 40), text_put(&row, "yes,");
  put_file("t.pl", theory.at);
  put_file("t.csv", format("%sc\n%syes\n", header.at, text_slice(&row).at));
  const char *start = "space conjunctions\ntable \"t.csv\" class c positive yes\ntheory \"t.pl\" goal goal";
  assert_string_equal(counted(solver_of(format("%s choices", start))), power(2, 40));
  assert_string_equal(counted(solver_of(format("%s overgeneral", start))), power(5, 40));
  assert_string_equal(counted(solver_of(format("%s overspecial", start))), "1");
  assert_string_equal(counted(solver_of(format("%s correct", start))), "0");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(counts_without_listing),      TEST(threads_change_nothing),    TEST(listing_takes_bounded_memory),
      TEST(samples_are_uniform),         TEST(picks_are_greedy),          TEST(infinite_sets_end),
      TEST(a_theory_costs_its_clauses),  TEST(recalling_changes_nothing), TEST(stored_cursors_resume),
      TEST(graphs_agree_with_other_rows)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
