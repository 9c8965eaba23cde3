/* The language and the file formats: what they mean, and what is said when they are wrong. */
#include "support.h"

static const char *strings(const char *regex) {
  return solutions(format("space strings \"abAB1 .-\" matching /%s/", regex));
}

static void regex_syntax(void **state) {
  (void)state;
  static const char *const expected[][2] = {{"(?i)a", "A\na\n"},
                                            {"(?i:a)b", "Ab\nab\n"},
                                            {"\\d|\\s", " \n1\n"},
                                            {"\\W", " \n-\n.\n"},
                                            {"[[:upper:]-]", "-\nA\nB\n"},
                                            {"[^\\w .]", "-\n"},
                                            {"\\x61\\u{62}\\.", "ab.\n"},
                                            {"a{,2}?", "\na\naa\n"},
                                            {"(?=a)(?!.b)[ab]{2}", "aa\n"},
                                            {"^a$|b^|$b", "a\n"},
                                            {"a*(^b)", "b\n"},
                                            {"(^a|b){2}", "ab\nbb\n"},
                                            {"(a$|b){1,2}", "a\nb\nba\nbb\n"},
                                            {"(^|a){2}", "\na\naa\n"},
                                            {"$^", "\n"},
                                            {"[]a]", "a\n"},
                                            {"(|a)()", "\na\n"}};
  for (size_t i = 0; i < LENGTH(expected); i++) expect_text(strings(expected[i][0]), expected[i][1], expected[i][0]);
  static const char *const refused[][2] = {
      {"(a)\\1", "back-reference"}, {"a(?=b)", "look-ahead"}, {"(?<=a)", "look-behind"},      {"\\bx", "word boundary"},
      {"a++", "possessive"},        {"[[.a.]]", "collating"}, {"\\p{L}", "Unicode property"}, {"a{2,1}", "at most"},
      {"*a", "nothing before"},     {"[b-a]", "range"},       {"(a", "does not end"}};
  for (size_t i = 0; i < LENGTH(refused); i++)
    expect_error(format("space strings matching /%s/", refused[i][0]), "p:1:", refused[i][1]);
  assert_string_equal(solutions("space strings matching /水|\\t|\\\\|\\x01/"), "\\\\\n\\t\n\\x01\n水\n");
  assert_string_equal(solutions("space strings \"ACGU\" matching revcomp(/AAC/)"), "GUU\n");
}

static void mistakes_have_positions(void **state) {
  (void)state;
  put_file("t.csv", "a,n,c\nx,1,yes\ny,2,no\nx,3,no\n");
  put_file("loop.pl", "g(X) :- h(X).\nh(X) :- a(X, x), g(X).\n");
  put_file("gap.pl", "g(X) :-\n  a(X, x), shiny(X).\n");
  const char *table = "space conjunctions\ntable \"t.csv\" class c positive yes\n";
  expect_error("space sets\n  prefer minimul", "p:2:10:", "minimal");
  expect_error("space strings \"ab\"\nrequire /a/ | \\\n  /é|c/", "p:3:4:", "'é' is not in the alphabet");
  expect_error("space sets # no \\\nrequire item a", "p:2:14:", "no item 'a'");
  expect_error("space sets\nitems a\nprefer min size then dictionary", "p:3:22:", "is for strings");
  expect_error("space sets\nitems a\nprefer minimal\nprefer min size", "p:4:8:", "pareto");
  expect_error("space sets\nitems a\nprefer min size within -1", "p:3:24:", "negative");
  expect_error("space sets\nitems a b\nrequire 5e17*size + 5e17*count(a) <= 1", "p:3:1:", "overflow");
  expect_error("space strings\nlet a = b\nlet b = a", "p:", "in terms of itself");
  expect_error("space sets\nhit \"none.dat\"", "p:2:5:", "not sent");
  expect_error("space strings matching /(a{9999}){9999}/", "p:1:1:", "the limit");
  expect_error("\x1b[2J", "p:1:1:", "not '?'");
  expect_error("items a", "p:1:1:", "no space");
  expect_error(format("%sforbid [b = x]", table), "p:3:9:", "no column 'b'");
  expect_error(format("%sforbid [a = z]", table), "p:3:8:", "not a value");
  expect_error(format("%sgroup a g = h\ngroup a h = g", table), "p:3:9:", "contains itself");
  expect_error(format("%stheory \"loop.pl\" goal g correct", table), "loop.pl:2:18:", "'g' is recursive");
  expect_error(format("%stheory \"gap.pl\" goal g correct", table), "gap.pl:2:12:", "'shiny' is undefined");
  const char *count = NULL;
  assert_int_equal(
      kii_count(solver_for(problem_of(format("%srequire selectors = 1", table)), (kii_options){.convex = 1}), &count,
                &last_error),
      KII_BAD_INPUT);
  assert_non_null(strstr(last_error.message, "`require selectors = 1` is not convex"));
}

static const char *const general =
    "space conjunctions\ntable \"t\" class label positive yes\nrequire consistent\nprefer general";

static void tables_as_people_save_them(void **state) {
  (void)state;
  static const char *const same[] = {
      "size,kg,label\nbig,1.5,yes\nbig,2.5,no\ntiny,0.5,no\n",
      "\xef\xbb\xbfsize;kg;Label\r\nbig;1,5;YES\r\n;;\r\nbig;2,5;No\r\ntiny;0,5;no",
      "Survey, 2026\n\nsize\tkg\tlabel\t\nbig\t1.5\tyes\t\nbig\t2.5\tno\t\ntiny\t0.5\tno\t\nodd\t7\t?\t\n",
      "Label,,\rsize, \"kg\" ,label\r\"big\",\"1,5\",yes\rbig,\"2,5\",no\rtiny,\"0,5\",no\r",
      ("% a comment\n@RELATION r\n@attribute size {big, 'tiny'}\n@attribute 'kg' real\n@attribute label "
       "{yes,no}\n@data\nbig,1.5,yes % one\n'big',2.5,no\ntiny,0.5,no\n")};
  for (size_t i = 0; i < LENGTH(same); i++) {
    put_file("t", same[i]);
    expect_text(solutions(general), "[kg >= 1.5][kg < 2.5]\n[size = big][kg < 2.5]\n", same[i]);
  }
  static const char *const wrong[][3] = {{"a,label\nx,yes\ny\n", "t:3:", "has 1 cell"},
                                         {"a,label\nx,yes\ny,no\nz,no,1\n", "t:4:3:", "more cells"},
                                         {"@relation r\n@data\nx\n", "t:2:", "no @attribute"},
                                         {"a,A,label\n", "t:1:2:", "two columns"},

                                         {"a,label\n\"x,yes\ny,no\n", "t:2:", "never ends"},
                                         {"a,label\nRed,yes\nred,no\n", "t:3:1:", "fold"},
                                         {"a,label\n\xe9,yes\n", "t:2:1:", "--encoding"},
                                         {"a,label\n1,yes\n2,no\n3,no\n4,no\n5o,no\n", "t:6:1:", "'5o' on line 6"},
                                         {"a,label\n\"1,234\",yes\n2,no\n3,no\n", "t:2:1:", "thousands"},
                                         {"a,label\nx,p\ny,q\n", "p:2:32:", "'p', 'q'"},
                                         {"", "t:1:1:", "empty"}};
  for (size_t i = 0; i < LENGTH(wrong); i++)
    put_file("t", wrong[i][0]), expect_error(general, wrong[i][1], wrong[i][2]);
  put_file("t", "a,label\ne\u0301,yes\n\u00e9,yes\ne,no\n");
  assert_string_equal(counted(solver_of(format("%s\nrequire [a = \u00e9]", general))), "1");
}

static void features(void **state) {
  (void)state;
  put_file("t", "Grade,flag,label\nlow,TRUE,no\nHigh,TRUE,yes\nNA,TRUE,no\n");
  put_file("u", "label,flag,grade\nno,true,mid\n");
  const char *space = "space conjunctions\ntable \"t\" class label positive yes\n";
  assert_string_equal(solutions(format("%srequire selectors = 1", space)),
                      "[Grade = High]\n[Grade = low]\n[flag = TRUE]\n[flag = false]\n");
  assert_string_equal(solutions(format("%s\nfeature grade ordinal low mid high\nfeature * fold", general)),
                      "[Grade >= mid]\n");
  assert_string_equal(
      solutions(format("%s\nfeature grade ordinal low mid High\ntable \"u\" class label positive yes", general)),
      "[Grade >= High]\n");
  assert_string_equal(counted(solver_of(format(
                          "%sfeature flag ignore\nfeature grade values low High NA\ngroup grade one = low", space))),
                      "4");
  put_file("t", "x,label\n0.1,yes\n0.3,no\n0.4,no\n");
  assert_string_equal(solutions(format("%s\nfeature x tolerance 0.2\nfeature x increasing", general)), "[x >= 0.3]\n");
  int member = 0;
  OK(kii_is_member(solver_of(general), "[X <= 0.1]", &member, &last_error));
  assert_true(member);
}

static void quantities(void **state) {
  static const char *const columns[][2] = {
      {"x,label\n-$20,no\n$9,no\n$10.50,yes\n", "[x >= $10.50]\n"},
      {"x;label\n8,9%;no\n8,10%;no\n10 %;yes\n", "[x >= 10 %]\n"},
      {"x,label\n9 \u20ac,no\n2 \u20ac,no\n10 \u20ac,yes\n", "[x >= 10 \u20ac]\n"},
      {"x,label\n2023-02-01,yes\n1969-12-31,no\n2023-01-31,no\n", "[x >= 2023-02-01]\n"},
      {"x,label\n$1,no\n2%,no\n3,yes\n", "[x = 3]\n"},
      {"x,label\n1,no\nN/A,no\n2,no\n3,yes\n", "[x >= 3]\n"}};
  (void)state;
  for (size_t i = 0; i < LENGTH(columns); i++) {
    put_file("t", columns[i][0]);
    expect_text(solutions(format("%s\nfeature * missing N/A", general)), columns[i][1], columns[i][0]);
  }
  const char *rows = "x,label\n";
  for (unsigned i = 0; i < 40; i++) rows = format(i % 3 ? "%s%u,no\n" : "%sN/A,yes\n", rows, i);
  put_file("t", rows);
  expect_error(general, "t:2:1:", "'N/A' on line 2 and 13 more");
}

static void rows_words_and_automata(void **state) {
  (void)state;
  put_file("e", "{a, b}\n[b c] \nd #1 # a comment\n");
  assert_string_equal(solutions("space sets\nhit e\nprefer min size"), "\"#1\" b\nb d\n");
  put_file("e", "# faults\n10, \"a b\";\r\n\n2\t2 007\n");
  assert_string_equal(solutions("space sets\nhit \"e\"\nprefer minimal"), "2 \"a b\"\n2 10\n007 \"a b\"\n007 10\n");
  assert_string_equal(solutions("space\u00a0strings\u00a0matching /a/"), "a\n");
  assert_string_equal(counted(solver_of("space sets\nitems a\u00a0b")), "4");
  put_file("e", "a\u00a0b\n");
  expect_error("space sets\nhit \"e\"", "e:1:2:", "no-break space");
  put_file("e", "a\n{}\n");
  assert_string_equal(solutions("space sets\nhit \"e\""), "");
  put_file("w", " ab \r\n\r\na\\tb\nab\n");
  assert_string_equal(solutions("space strings matching words \"w\""), "a\\tb\nab\n");
  put_file("f", "0\t1\tab\tab\n1\t2\t@_IDENTITY_SYMBOL_@\t@_IDENTITY_SYMBOL_@\n1\t2\t@0@\t@0@\n2\t0.5\n");
  assert_string_equal(solutions("space strings \"abc\" matching automaton \"f\""), "ab\nabc\n");
  const char *att = NULL, *problem = "space strings matching /(a \\\\|\\t水){1,2}/";
  OK(kii_describe(solver_of(problem), KII_AUTOMATON_ATT, &att, &last_error));
  put_file("f", att);
  assert_string_equal(solutions("space strings matching automaton \"f\""), solutions(problem));
  put_file("f", "0 1 a b\n");
  expect_error("space strings matching automaton \"f\"", "f:1:7:", "transducer");
}

static void formats(void **state) {
  (void)state;
  put_file("w", "Item;Weight\n=a;1/3\n\"b\"\"\";0,5\n");
  kii_problem *problem = problem_of("space sets\nweights \"w\"\nrequire size = 2");
  assert_string_equal(listed(solver_for(problem, (kii_options){.format = KII_JSONL}), KII_ALL),
                      "{\"solution\":\"\\\"=a\\\" \\\"b\\\\\\\"\\\"\",\"size\":2,\"weight\":\"5/6\"}\n");
  problem = problem_of("space strings matching /=1|-2/\nrequire count(\"=\") <= 1");
  assert_string_equal(listed(solver_for(problem, (kii_options){.format = KII_CSV}), KII_ALL),
                      "solution,length,\"count(\"\"=\"\")\"\n-2,2,0\n\"'=1\",2,1\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(regex_syntax),
                                     TEST(mistakes_have_positions),
                                     TEST(tables_as_people_save_them),
                                     TEST(features),
                                     TEST(quantities),
                                     TEST(rows_words_and_automata),
                                     TEST(formats)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
