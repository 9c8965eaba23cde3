/* Splits a source into statements, and reads the other things that callers pass as text. */
#include "read/read.h"

#include "read/scanner.h"

static Input *open_source(Scope *scope, const kii_source *source) {
  const char *name = source->name ? source->name : "<text>";
  if (source->text)
    return input_from_memory(scope, name, (Slice){source->text, source->size ? source->size : strlen(source->text)},
                             NULL);
  if (!source->name) fail(scope, KII_BAD_INPUT, "the source has neither text nor the name of a file");
  kii_source own = *source;
  own.directory = NULL;
  return input_open(scope, &own, slice_of(name), (Position){0});
}

/* Takes lines from `rest` up to the first that is not continued. A comment line is never continued. */
static Scanner scanner_at(Maker *maker, Scope *scope, Position start, Slice rest) {
  Scanner scanner = {.scope = scope, .maker = maker, .start = start, .raw = {rest.at, 0}, .comment = '#'};
  Text text = {.scope = scope};
  bool comment = rest.at[strspn(rest.at, " \t")] == '#';
  for (bool continued = true; continued && scanner.raw.size < rest.size;) {
    Slice line = {rest.at + scanner.raw.size, strcspn(rest.at + scanner.raw.size, "\n")}, trimmed = slice_trim(line);
    continued = !comment && trimmed.size && trimmed.at[trimmed.size - 1] == '\\';
    scanner.raw.size += MIN(line.size + continued, rest.size - scanner.raw.size);
    text_add(&text, continued ? (Slice){line.at, (size_t)(trimmed.at - line.at) + trimmed.size - 1} : line);
  }
  scanner.text = text_slice(&text);
  return scanner;
}

/* Cuts the typed text where the scanner stopped, which leaves out a comment and the lines after it. */
static void trim_raw(Scanner *scanner) {
  size_t size = 0;
  for (size_t left = scanner->at; left && size < scanner->raw.size;) {
    size_t skipped = continuation_at((Slice){scanner->raw.at + size, scanner->raw.size - size});
    size += MAX(skipped, 1);
    left -= !skipped;
  }
  while (continuation_at((Slice){scanner->raw.at + size, scanner->raw.size - size}))
    size += continuation_at((Slice){scanner->raw.at + size, scanner->raw.size - size});
  scanner->raw.size = size;
}

static const Node *finish_statement(Scanner *scanner, const Node *body) {
  if (scan_peek(scanner)) scan_expected(scanner, "the end of the line");
  trim_raw(scanner);
  return statement_make(scanner->maker, body, scanner->start.file, scanner->start.line, scanner->raw, &scanner->marks);
}

static const Node *read_statements(Maker *maker, const kii_source *given,
                                   const Node *(*parse)(Scanner *, size_t index)) {
  Scope *scope = maker->scope, *temporary = scope_child(scope);
  kii_source source = *given;
  Input *input = open_source(scope, given);
  const char *slash = source.text || source.directory ? NULL : strrchr(source.name, '/');
  if (slash) source.directory = scope_copy(scope, source.name, (size_t)MAX(slash - source.name, 1));
  Position start = {input->name, 1, 1};
  Nodes statements = {0};
  for (Slice rest = input_rest(input, scope); rest.size; scope_close(temporary)) {
    Scanner scanner = scanner_at(maker, temporary, start, rest);
    scanner.source = &source;
    scope_poll(scope);
    if (scan_peek(&scanner)) PUSH(scope, statements, finish_statement(&scanner, parse(&scanner, statements.count)));
    else trim_raw(&scanner);
    size_t taken = MIN(scanner.raw.size + strcspn(rest.at + scanner.raw.size, "\n") + 1, rest.size);
    for (size_t i = 0; i < taken; i++) start.line += rest.at[i] == '\n';
    rest = (Slice){rest.at + taken, rest.size - taken};
  }
  return node_make(maker, JOIN, statements.at, statements.count, NO_BYTES);
}

static const Node *parse_problem_line(Scanner *scanner, size_t index) {
  (void)index;
  return parse_statement(scanner);
}

const Node *read_problem(Maker *maker, const kii_source *source) {
  return read_statements(maker, source, parse_problem_line);
}

const Node *read_language(Maker *maker, const kii_source *source, bool pairs) {
  Input *input = open_source(maker->scope, source);
  Slice text = input_rest(input, maker->scope);
  Scanner scanner = scanner_at(maker, maker->scope, (Position){input->name, 1, 1}, text);
  scanner.source = source;
  if (scanner.raw.size + 1 < text.size)
    SCAN_FAIL(&scanner, scanner.text.size, "a language is one line; end a line with \\ to continue it");
  return finish_statement(&scanner, pairs ? parse_regex(&scanner, true) : parse_language(&scanner));
}

static const Node *parse_terms(Scanner *scanner) {
  Nodes terms = {0};
  if (scan_keyword(scanner, "false")) return scan_combine(scanner, LIST, terms);
  do {
    Nodes selectors = {0};
    bool empty = scan_keyword(scanner, "true");
    while (!empty && (!selectors.count || scan_peek(scanner) == '['))
      PUSH(scanner->scope, selectors, parse_selector(scanner));
    PUSH(scanner->scope, terms, scan_combine(scanner, LIST, selectors));
  } while (scan_keyword(scanner, "or"));
  return scan_combine(scanner, LIST, terms);
}

static const Node *parse_model_line(Scanner *scanner, size_t index) {
  static const char *const keywords[] = {"feature", "group", "rule", "otherwise", NULL};
  if (!index) {
    if (!scan_symbol(scanner, "kii-model"))
      SCAN_FAIL(scanner, 0, "this is not a model; `kii learn -o MODEL` writes one");
    size_t at = scan_offset(scanner);
    if (scan_count(scanner, UINT32_MAX) != MODEL_VERSION)
      SCAN_FAIL(scanner, at,
                "this model's format is not version %d; use the release of KII that wrote it, or a later one",
                MODEL_VERSION);
    scan_expect(scanner, "class");
    return NODE(scanner->maker, CLASS_COLUMN, NO_BYTES, scan_name(scanner, "the column of classes", ""));
  }
  int kind = scan_choice(scanner, keywords);
  if (kind < 2) return scanner->at = 0, parse_statement(scanner);
  const Node *class = scan_name(scanner, "a class", "");
  return NODE(scanner->maker, RULE, NO_BYTES, class, kind == 2 ? parse_terms(scanner) : NULL);
}

const Node *read_model(Maker *maker, const kii_source *source) {
  return read_statements(maker, source, parse_model_line);
}

const Node *read_hypothesis(Maker *maker, SpaceKind space, Slice text) {
  static const char *const name = "<hypothesis>";
  Scope *scope = maker->scope;
  input_rest(input_from_memory(scope, name, text, NULL), scope); /* only to check that it is UTF-8 */
  Scanner scanner = {.scope = scope,
                     .maker = maker,
                     .start = {name, 1, 1},
                     .raw = text,
                     .text = {scope_copy(scope, text.at, text.size), text.size}};
  Text string = {.scope = scope};
  Nodes items = {0};
  if (space >= CONJUNCTIONS) return finish_statement(&scanner, parse_terms(&scanner));
  if (space == SETS) {
    for (scan_symbol(&scanner, "{}"); scan_peek(&scanner); scan_symbol(&scanner, ","))
      PUSH(scope, items, scan_name(&scanner, "an item", ","));
    return finish_statement(&scanner, scan_combine(&scanner, LIST, items));
  }
  unescape_string(text, &string);
  scanner.at = text.size;
  return finish_statement(&scanner, node_leaf(maker, TEXT, text_slice(&string)));
}

const Node *read_table(Maker *maker, const kii_source *source, const Names *hints) {
  return read_sheet(maker, open_source(maker->scope, source), hints);
}
