#include "read/prolog.h"

static char skip_layout(Scanner *scanner) {
  for (const char *text = scanner->text.at;; scanner->at++) {
    const char *at = text + scanner->at;
    if (at[0] == '%') {
      scanner->at += strcspn(at, "\n") - 1;
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      if (!end) SCAN_FAIL(scanner, scanner->at, "this comment does not end; close it with */");
      scanner->at = (size_t)(end - text) + 1;
    } else if (at[0] != '\n' && !is_blank(at[0])) {
      return at[0];
    }
  }
}

static bool take(Scanner *scanner, const char *symbol) { return skip_layout(scanner) && scan_symbol(scanner, symbol); }

static Token parse_token(Scanner *scanner) {
  char first = skip_layout(scanner);
  const char *at = scanner->text.at + scanner->at;
  Slice text = scan_look(scanner);
  if (first == '\'' || first == '"') {
    text = (Slice){at + 1, strcspn(at + 1, first == '"' ? "\"\n" : "'\n")};
    if (text.at[text.size] != first) SCAN_FAIL(scanner, scanner->at, "this quoted name does not end; close it");
    scanner->at += text.size + 2;
    return (Token){text, false};
  }
  if (is_digit(first) || (first == '-' && is_digit(at[1]))) {
    size_t run = strspn(at, "0123456789.eE+-");
    for (text.size = MIN(run, 100); !is_decimal(text, '.') || at[text.size - 1] == '.';) text.size--;
  }
  if (!text.size)
    scan_expected(scanner, first == '!' ? "a goal (a cut is not supported)" : "a name, a variable or a number");
  scanner->at += text.size;
  return (Token){text, first == '_' || (first >= 'A' && first <= 'Z')};
}

static Goal *new_goal(Scanner *scanner, GoalKind kind) {
  skip_layout(scanner);
  return scope_copy(scanner->scope, &(Goal){.kind = kind, .offset = scanner->at}, sizeof(Goal));
}

static const Goal *parse_simple(Scanner *scanner) {
  static const struct {
    const char *symbol;
    Comparison comparison;
  } comparisons[] = {{"=:=", IS},     {"=\\=", IS_NOT}, {"\\==", IS_NOT}, {"\\=", IS_NOT},
                     {"=<", AT_MOST}, {"<=", AT_MOST},  {">=", AT_LEAST}, {"==", IS},
                     {"=", IS},       {"<", BELOW},     {">", ABOVE}};
  Goal *goal = new_goal(scanner, CALL);
  Token first = parse_token(scanner);
  for (size_t i = 0; i < LENGTH(comparisons); i++) {
    if (!take(scanner, comparisons[i].symbol)) continue;
    goal->kind = COMPARE;
    goal->comparison = comparisons[i].comparison;
    PUSH(scanner->scope, goal->arguments, first);
    PUSH(scanner->scope, goal->arguments, parse_token(scanner));
    return goal;
  }
  if (first.variable && skip_layout(scanner) != '(')
    scan_expected(scanner, "a comparison (arithmetic is not supported)");
  goal->name = first.text;
  if (!take(scanner, "(")) return goal;
  do PUSH(scanner->scope, goal->arguments, parse_token(scanner));
  while (take(scanner, ","));
  if (!take(scanner, ")")) scan_expected(scanner, "`,` or `)` (an argument is a variable or a constant)");
  return goal;
}

static const Goal *parse_goals(Scanner *scanner, GoalKind kind);

static const Goal *parse_goal(Scanner *scanner) {
  Goal *negation = new_goal(scanner, NEGATION);
  const Goal *goal = negation;
  scan_nest(scanner);
  if (take(scanner, "\\+") || scan_keyword(scanner, "not")) {
    PUSH(scanner->scope, negation->parts, parse_goal(scanner));
  } else if (take(scanner, "(")) {
    goal = parse_goals(scanner, ANY_OF);
    if (!take(scanner, ")")) scan_expected(scanner, "`,`, `;` or `)`");
  } else {
    goal = parse_simple(scanner);
  }
  scanner->depth--;
  return goal;
}

static const Goal *parse_goals(Scanner *scanner, GoalKind kind) {
  Goal *goal = new_goal(scanner, kind);
  do PUSH(scanner->scope, goal->parts, kind == ANY_OF ? parse_goals(scanner, ALL_OF) : parse_goal(scanner));
  while (kind == ANY_OF ? take(scanner, ";") || take(scanner, "|") : take(scanner, ","));
  return goal;
}

Clause *parse_clause(Scanner *scanner) {
  if (!skip_layout(scanner)) return NULL;
  if (scan_peek(scanner) == ':') SCAN_FAIL(scanner, scanner->at, "a directive is not supported; remove it");
  Clause *clause = NEW(scanner->scope, Clause, 1);
  clause->head = parse_simple(scanner);
  if (clause->head->kind != CALL)
    SCAN_FAIL(scanner, clause->head->offset, "a clause begins with its predicate, such as cup(X)");
  if (take(scanner, ":-")) clause->body = parse_goals(scanner, ANY_OF);
  if (!take(scanner, "."))
    scan_expected(scanner, clause->body ? "`,`, `;` or the `.` that ends the clause" : "`:-` or `.`");
  return clause;
}
