/* The parts of statements: languages, selectors, sums and preferences. */
#include "base/front.h"
#include "read/scanner.h"

enum { DISTANCE_LIMIT = 100 };

static const Node *parse_near(Scanner *scanner) {
  static const char *const metrics[] = {"hamming", "edit", NULL};
  scan_expect(scanner, "(");
  const Node *language = parse_language(scanner);
  scan_expect(scanner, ",");
  uint32_t edits = (uint32_t)scan_choice(scanner, metrics);
  scan_offset(scanner);
  Range distance = {scan_count(scanner, DISTANCE_LIMIT), edits};
  scan_expect(scanner, ")");
  return NODE(scanner->maker, NEAR, BYTES_OF(distance), language);
}

static const Node *parse_bracketed(Scanner *scanner) {
  scan_expect(scanner, "(");
  const Node *language = parse_language(scanner);
  scan_expect(scanner, ")");
  return language;
}

static const Node *parse_operand(Scanner *scanner) {
  Maker *maker = scanner->maker;
  size_t start = scan_offset(scanner);
  const Node *node = NULL;
  scan_nest(scanner);
  if (scan_symbol(scanner, "~")) node = NODE(maker, NOT, NO_BYTES, parse_operand(scanner));
  else if (scan_peek(scanner) == '(') node = parse_bracketed(scanner);
  else if (scan_peek(scanner) == '/') node = parse_regex(scanner, false);
  else if (scan_keyword(scanner, "words")) node = read_words(maker, scan_file(scanner));
  else if (scan_keyword(scanner, "automaton")) node = read_arcs(maker, scan_file(scanner));
  else if (scan_keyword(scanner, "near")) node = parse_near(scanner);
  else if (scan_keyword(scanner, "revcomp")) node = NODE(maker, REVCOMP, NO_BYTES, parse_bracketed(scanner));
  else if (scan_peek(scanner) == '"') node = node_leaf(maker, NAMED, scan_name(scanner, "a name", "")->bytes);
  else if (scan_look(scanner).size && !is_reserved(scan_look(scanner)))
    node = node_leaf(maker, NAMED, scan_name(scanner, "a name", "&|~(),/=<>")->bytes);
  else scan_expected(scanner, "a language: /regex/, words, automaton, near, revcomp or a name");
  scanner->depth--;
  return scan_mark(scanner, start, node);
}

static const Node *parse_operands(Scanner *scanner, Kind kind) {
  Nodes operands = {0};
  do PUSH(scanner->scope, operands, kind == EITHER ? parse_operands(scanner, BOTH) : parse_operand(scanner));
  while (scan_symbol(scanner, kind == EITHER ? "|" : "&"));
  return scan_combine(scanner, kind, operands);
}

const Node *parse_language(Scanner *scanner) { return parse_operands(scanner, EITHER); }

/* A bare name in a selector may have blanks inside. NULL stands for `*`. */
static const Node *parse_selector_name(Scanner *scanner, const char *what, const char *stops) {
  size_t start = scan_offset(scanner);
  if (scan_peek(scanner) == '"') return scan_name(scanner, what, "");
  Slice name = {scanner->text.at + start, strcspn(scanner->text.at + start, stops)};
  for (const char *sign = "≠≥≤"; *sign; sign += 3) {
    const char *found = memmem(name.at, name.size, sign, 3);
    if (found) name.size = (size_t)(found - name.at);
  }
  name = slice_trim(name);
  if (!name.size) scan_expected(scanner, what);
  scanner->at += name.size;
  return slice_is(name, "*") ? NULL : scan_mark(scanner, start, node_leaf(scanner->maker, TEXT, name));
}

const Node *parse_selector(Scanner *scanner) {
  size_t start = scan_offset(scanner);
  scan_expect(scanner, "[");
  const Node *feature = parse_selector_name(scanner, "a column", "=!<>[]\"");
  int comparison = scan_comparison(scanner);
  if (comparison < 0) scan_expected(scanner, "=, !=, <, <=, > or >=");
  const Node *value = parse_selector_name(scanner, "a value", "[]\"");
  scan_expect(scanner, "]");
  return scan_mark(scanner, start,
                   NODE(scanner->maker, SELECTOR, VALUE_BYTES(Comparison, (Comparison)comparison), feature, value));
}

static const Node *parse_measure(Scanner *scanner) {
  size_t start = scan_offset(scanner);
  MeasureKind kind = (MeasureKind)scan_choice(scanner, measure_words);
  Nodes arguments = {0};
  bool of_rows = kind >= M_ERRORS && kind <= M_COVERED;
  if (kind == M_COUNT || kind == M_MISSED || (of_rows && scan_peek(scanner) == '(')) {
    scan_expect(scanner, "(");
    if (kind == M_MISSED) PUSH(scanner->scope, arguments, read_lines(scanner->maker, scan_file(scanner)));
    while (kind != M_MISSED && (!arguments.count || (scan_peek(scanner) != ')' && scan_peek(scanner)))) {
      PUSH(scanner->scope, arguments, of_rows ? parse_selector(scanner) : scan_name(scanner, "what to count", "(),"));
      scan_symbol(scanner, ",");
    }
    scan_expect(scanner, ")");
  }
  return scan_mark(scanner, start, node_make(scanner->maker, MEASURE, arguments.at, arguments.count, BYTES_OF(kind)));
}

static bool at_number(Scanner *scanner) { return is_digit(scan_peek(scanner)) || scan_peek(scanner) == '.'; }

/* Numbers and at most one measure, multiplied, or divided by a number. */
static const Node *parse_addend(Scanner *scanner, int sign) {
  size_t start = scan_offset(scanner);
  Ratio factor = {sign, 1};
  const Node *measure = NULL;
  do {
    if (measure || at_number(scanner) || scan_peek(scanner) == '-') factor = ratio_times(factor, scan_number(scanner));
    else measure = parse_measure(scanner);
    if (!scan_symbol(scanner, "/")) continue;
    if (is_letter(scan_peek(scanner)))
      SCAN_FAIL(scanner, scanner->at, "only a number can divide; multiply out, as in `count(\"GC\") >= 0.4*length`");
    Ratio divisor = scan_number(scanner);
    factor = ratio_times(factor, (Ratio){divisor.bottom, divisor.top});
  } while (scan_symbol(scanner, "*"));
  if (!factor.bottom) SCAN_FAIL(scanner, start, "this factor would overflow, or divides by zero");
  return NODE(scanner->maker, ADDEND, BYTES_OF(factor), measure);
}

const Node *parse_sum(Scanner *scanner, int sign) {
  Nodes addends = {0};
  do {
    bool minus = scan_symbol(scanner, "-");
    if (!minus) scan_symbol(scanner, "+");
    PUSH(scanner->scope, addends, parse_addend(scanner, minus ? -sign : sign));
  } while (scan_peek(scanner) == '+' || scan_peek(scanner) == '-');
  return scan_combine(scanner, LIST, addends);
}

static const char *const directions[] = {"min", "max", NULL};

static const Node *parse_optimum(Scanner *scanner, int direction) {
  const Node *sum = parse_sum(scanner, direction ? -1 : 1);
  bool within = scan_keyword(scanner, "within");
  size_t start = scan_offset(scanner);
  Ratio margin = within ? scan_number(scanner) : (Ratio){0, 1};
  bool percent = within && scan_symbol(scanner, "%");
  if (margin.top < 0)
    SCAN_FAIL(scanner, start, "a margin cannot be negative; it is how much worse than the optimum a solution may be");
  return NODE(scanner->maker, OPTIMUM, BYTES_OF(percent), sum, node_leaf(scanner->maker, NUMBER, BYTES_OF(margin)));
}

static const Node *parse_pareto(Scanner *scanner) {
  Nodes sums = {0};
  scan_expect(scanner, "(");
  do {
    if (sums.count == FRONT_WIDTH_LIMIT)
      SCAN_FAIL(scanner, scanner->at, "`pareto` takes at most %d sums", FRONT_WIDTH_LIMIT);
    PUSH(scanner->scope, sums, parse_sum(scanner, scan_choice(scanner, directions) ? -1 : 1));
  } while (scan_symbol(scanner, ","));
  scan_expect(scanner, ")");
  return node_make(scanner->maker, PARETO, sums.at, sums.count, NO_BYTES);
}

static const Node *parse_stage(Scanner *scanner) {
  static const char *const stages =
      "a preference: min, max, pareto, minimal, maximal, general, specific, dictionary, lef, pairs or `A over B`";
  size_t start = scan_offset(scanner);
  int choice = scan_one_of(scanner, directions);
  if (choice >= 0) return parse_optimum(scanner, choice);
  if (scan_keyword(scanner, "pareto")) return parse_pareto(scanner);
  if (scan_keyword(scanner, "pairs")) return NODE(scanner->maker, PAIRS, NO_BYTES, parse_regex(scanner, true));
  if ((choice = scan_one_of(scanner, order_words)) >= 0)
    return node_leaf(scanner->maker, ORDER, VALUE_BYTES(OrderKind, (OrderKind)choice));
  if (!scan_peek(scanner) || is_reserved(scan_look(scanner))) scan_expected(scanner, stages);
  const Node *first = parse_language(scanner);
  if (first->kind == NAMED && !slice_is(scan_look(scanner), "over"))
    scanner->at = start, scan_expected(scanner, stages);
  scan_expect(scanner, "over");
  return NODE(scanner->maker, PAIRS, NO_BYTES, NODE(scanner->maker, PRODUCT, NO_BYTES, first, parse_language(scanner)));
}

const Node *parse_preference(Scanner *scanner) {
  Nodes stages = {0};
  do {
    size_t start = scan_offset(scanner);
    scan_nest(scanner);
    PUSH(scanner->scope, stages, scan_mark(scanner, start, parse_stage(scanner)));
  } while (scan_keyword(scanner, "then"));
  return node_make(scanner->maker, PREFER, stages.at, stages.count, NO_BYTES);
}

bool is_reserved(Slice name) {
  static const char *const own[] = {"over", "then",   "item",  "consistent", "min",
                                    "max",  "pareto", "pairs", "within",     NULL};
  const char *const *lists[] = {own, order_words, measure_words};
  for (size_t l = 0; l < LENGTH(lists); l++)
    for (const char *const *word = lists[l]; *word; word++)
      if (slice_is(name, *word)) return true;
  return false;
}
