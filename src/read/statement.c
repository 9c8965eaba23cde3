/* The statements of the problem language. To add one, write its parser and give it a line in `statements`. */
#include "read/scanner.h"

static const Node *parse_space(Scanner *scanner) {
  SpaceKind kind = (SpaceKind)scan_choice(scanner, space_words);
  const Node *alphabet =
      kind == STRINGS && (scan_peek(scanner) == '"' || scan_peek(scanner) == '[') ? parse_alphabet(scanner) : NULL;
  const Node *language = kind == STRINGS && scan_keyword(scanner, "matching") ? parse_language(scanner) : NULL;
  return NODE(scanner->maker, SPACE, BYTES_OF(kind), alphabet, language);
}

static const Node *parse_let(Scanner *scanner) {
  size_t start = scan_offset(scanner);
  bool bare = scan_peek(scanner) != '"';
  const Node *name = scan_name(scanner, "a name", "&|~(),/=<>");
  static const char *const operands[] = {"words", "automaton", "near", "revcomp"};
  bool taken = is_reserved(name->bytes);
  for (size_t i = 0; i < LENGTH(operands); i++) taken |= slice_is(name->bytes, operands[i]);
  if (bare && taken)
    SCAN_FAIL(scanner, start, "'%.*s' is a word of the language; choose another name, or quote it", SHOWN(name->bytes));
  scan_expect(scanner, "=");
  return NODE(scanner->maker, LET, NO_BYTES, name, parse_language(scanner));
}

/* Everything moves to the left of the comparison, so that `a <= b + 1` is `a - b - 1 <= 0`. */
static const Node *parse_limit(Scanner *scanner, bool required) {
  static const Comparison opposite[] = {IS_NOT, IS, BELOW, AT_LEAST, ABOVE, AT_MOST};
  const Node *left = parse_sum(scanner, 1);
  size_t at = scan_offset(scanner);
  int typed = scan_comparison(scanner);
  if (typed < 0) scan_expected(scanner, "<=, <, =, >= or >");
  Comparison comparison = required ? (Comparison)typed : opposite[typed];
  if (comparison == IS_NOT)
    SCAN_FAIL(scanner, at,
              "a sum can be kept below, at or above a value, but not away from one; use <=, <, =, >= or >");
  const Node *right = parse_sum(scanner, -1);
  if (scan_peek(scanner) && strchr("<>=", scan_peek(scanner)))
    SCAN_FAIL(scanner, scanner->at, "a statement has one comparison; give each bound a line of its own");
  if (scan_peek(scanner) == '%')
    SCAN_FAIL(scanner, scanner->at, "say what the share is of, as in `count(\"GC\") >= 0.4*length`");
  Nodes addends = {0};
  for (size_t i = 0; i < left->count + right->count; i++)
    PUSH(scanner->scope, addends, i < left->count ? left->child[i] : right->child[i - left->count]);
  return NODE(scanner->maker, LIMIT, BYTES_OF(comparison), scan_combine(scanner, LIST, addends));
}

static const Node *parse_constraint(Scanner *scanner, bool required) {
  Maker *maker = scanner->maker;
  size_t start = scan_offset(scanner);
  char first = scan_peek(scanner);
  if (scan_keyword(scanner, "item")) return NODE(maker, ITEM, BYTES_OF(required), scan_name(scanner, "an item", ""));
  if (required && scan_keyword(scanner, "consistent")) return node_leaf(maker, CONSISTENT, NO_BYTES);
  if (first == '[') return NODE(maker, HAS, BYTES_OF(required), parse_selector(scanner));
  bool sum = is_digit(first) || (first && strchr("+-.", first)) || scan_one_of(scanner, measure_words) >= 0;
  scanner->at = start;
  const Node *language = sum ? NULL : parse_language(scanner);
  if (language && (language->kind != NAMED || !scan_peek(scanner)))
    return NODE(maker, REQUIRE, NO_BYTES, required ? language : NODE(maker, NOT, NO_BYTES, language));
  scanner->at = start;
  return parse_limit(scanner, required);
}

static const Node *parse_require(Scanner *scanner) { return parse_constraint(scanner, true); }
static const Node *parse_forbid(Scanner *scanner) { return parse_constraint(scanner, false); }
static const Node *parse_hit(Scanner *scanner) {
  return NODE(scanner->maker, HIT, NO_BYTES, read_lines(scanner->maker, scan_file(scanner)));
}
static const Node *parse_avoid(Scanner *scanner) {
  return NODE(scanner->maker, AVOID, NO_BYTES, read_lines(scanner->maker, scan_file(scanner)));
}

static const Node *sheet_with(Scanner *scanner, Input *input, Slice hint) {
  Names hints = {.scope = scanner->scope};
  if (hint.size) names_add(&hints, slice_fold(scanner->scope, hint));
  return read_sheet(scanner->maker, input, &hints);
}

static const Node *parse_distinguish(Scanner *scanner) {
  return NODE(scanner->maker, DISTINGUISH, NO_BYTES, sheet_with(scanner, scan_file(scanner), NO_BYTES));
}
static const Node *parse_weights(Scanner *scanner) {
  return NODE(scanner->maker, WEIGHTS, NO_BYTES, sheet_with(scanner, scan_file(scanner), slice_of("weight")));
}

static Nodes parse_names(Scanner *scanner, const char *what) {
  Nodes names = {0};
  do PUSH(scanner->scope, names, scan_name(scanner, what, ","));
  while (scan_symbol(scanner, ","), scan_peek(scanner));
  return names;
}

static const Node *parse_items(Scanner *scanner) {
  Nodes names = parse_names(scanner, "an item");
  return node_make(scanner->maker, ITEMS, names.at, names.count, NO_BYTES);
}

static const Node *parse_table(Scanner *scanner) {
  Input *input = scan_file(scanner);
  scan_expect(scanner, "class");
  const Node *class = scan_name(scanner, "the column of classes", "");
  const Node *positive = scan_keyword(scanner, "positive") ? scan_name(scanner, "the positive class", "") : NULL;
  const Node *weight = scan_keyword(scanner, "weight") ? scan_name(scanner, "the column of weights", "") : NULL;
  return NODE(scanner->maker, TABLE, NO_BYTES, sheet_with(scanner, input, class->bytes), class, positive, weight);
}

static const Node *parse_feature(Scanner *scanner) {
  const Node *name = scan_symbol(scanner, "*") ? NULL : scan_name(scanner, "a column, or * for all", "");
  FeatureOption option = (FeatureOption)scan_choice(scanner, feature_words);
  size_t start = scan_offset(scanner);
  Nodes arguments = (option >= VALUES && option <= ORDINAL) || option == TOLERANCE || option == MISSING_TEXTS
                        ? parse_names(scanner, option != CUTS && option != TOLERANCE ? "a value" : "a number")
                        : (Nodes){0};
  if (option == TOLERANCE &&
      (arguments.count != 1 || !is_decimal(arguments.at[0]->bytes, '.') || decimal_real(arguments.at[0]->bytes) < 0))
    SCAN_FAIL(scanner, start, "a tolerance is one number, 0 or more, such as 0.5");
  return NODE(scanner->maker, FEATURE, BYTES_OF(option), name, scan_combine(scanner, LIST, arguments));
}

static const Node *parse_group(Scanner *scanner) {
  const Node *feature = scan_name(scanner, "a column", "="), *name = scan_name(scanner, "the group's name", "=");
  scan_expect(scanner, "=");
  return NODE(scanner->maker, GROUP, NO_BYTES, feature, name,
              scan_combine(scanner, LIST, parse_names(scanner, "a value or a group")));
}

static const Node *parse_theory(Scanner *scanner) {
  Input *input = scan_file(scanner);
  scan_expect(scanner, "goal");
  Position at = scan_position(scanner, scan_offset(scanner));
  const Node *goal = scan_name(scanner, "a predicate", "");
  TheoryMode mode = (TheoryMode)scan_choice(scanner, theory_words);
  return NODE(scanner->maker, THEORY, BYTES_OF(mode), read_theory(scanner->maker, input, goal->bytes, at));
}

static const struct {
  const char *keyword;
  const Node *(*parse)(Scanner *);
} statements[] = {
    {"space", parse_space}, {"require", parse_require}, {"forbid", parse_forbid}, {"prefer", parse_preference},
    {"let", parse_let},     {"hit", parse_hit},         {"avoid", parse_avoid},   {"distinguish", parse_distinguish},
    {"items", parse_items}, {"weights", parse_weights}, {"table", parse_table},   {"feature", parse_feature},
    {"group", parse_group}, {"theory", parse_theory},
};

const Node *parse_statement(Scanner *scanner) {
  const char *keywords[LENGTH(statements) + 1] = {0};
  for (size_t i = 0; i < LENGTH(statements); i++) keywords[i] = statements[i].keyword;
  return statements[scan_choice(scanner, keywords)].parse(scanner);
}
