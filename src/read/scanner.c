#include "read/scanner.h"

Position scan_position(const Scanner *scanner, size_t offset) {
  return text_position(scanner->start, scanner->raw, offset);
}

/* The bytes of a blank. Text that is pasted from a web page has no-break spaces. */
static size_t blank_at(const char *at) { return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : is_blank(at[0]); }

size_t scan_offset(Scanner *scanner) {
  for (size_t size = 0; (size = blank_at(scanner->text.at + scanner->at));) scanner->at += size;
  return scanner->at;
}

char scan_peek(Scanner *scanner) {
  char c = scanner->text.at[scan_offset(scanner)];
  if (c == scanner->comment) return 0;
  return c;
}

void scan_expected(Scanner *scanner, const char *what) {
  if (!scan_peek(scanner)) SCAN_FAIL(scanner, scanner->at, "expected %s, but the line ends", what);
  Slice found = scan_look(scanner), rest = scan_rest(scanner);
  if (!found.size) slice_take(&rest), found.size = (size_t)(rest.at - found.at);
  SCAN_FAIL(scanner, scanner->at, "expected %s, not '%.*s'", what, SHOWN(found));
}

bool scan_symbol(Scanner *scanner, const char *symbol) {
  bool found = !strncmp(scanner->text.at + scan_offset(scanner), symbol, strlen(symbol));
  if (found) scanner->at += strlen(symbol);
  return found;
}

Slice scan_look(Scanner *scanner) {
  Slice word = {scanner->text.at + scan_offset(scanner), 0};
  for (char c = 0;
       is_letter(c = word.at[word.size]) || is_digit(c) || c == '_' || (c & 0x80 && !blank_at(word.at + word.size));)
    word.size++;
  return word;
}

bool scan_keyword(Scanner *scanner, const char *keyword) {
  return slice_is(scan_look(scanner), keyword) && (scanner->at += strlen(keyword));
}

int scan_one_of(Scanner *scanner, const char *const *keywords) {
  for (int i = 0; keywords[i]; i++)
    if (scan_keyword(scanner, keywords[i])) return i;
  return -1;
}

int scan_comparison(Scanner *scanner) {
  static const struct {
    const char *symbol;
    Comparison comparison;
  } symbols[] = {{"!=", IS_NOT}, {"<>", IS_NOT}, {"≠", IS_NOT}, {">=", AT_LEAST}, {"≥", AT_LEAST}, {"<=", AT_MOST},
                 {"≤", AT_MOST}, {"==", IS},     {"=", IS},     {"<", BELOW},     {">", ABOVE}};
  for (size_t i = 0; i < LENGTH(symbols); i++)
    if (scan_symbol(scanner, symbols[i].symbol)) return (int)symbols[i].comparison;
  return -1;
}

void scan_expect(Scanner *scanner, const char *token) {
  if (is_letter(token[0]) ? scan_keyword(scanner, token) : scan_symbol(scanner, token)) return;
  Text what = {.scope = scanner->scope};
  text_format(&what, "`%s`", token);
  scan_expected(scanner, what.at);
}

int scan_choice(Scanner *scanner, const char *const *keywords) {
  int choice = scan_one_of(scanner, keywords);
  if (choice >= 0) return choice;
  Text what = {.scope = scanner->scope};
  for (size_t i = 0; keywords[i]; i++)
    text_format(&what, "%s%s", !i ? "" : keywords[i + 1] ? ", " : " or ", keywords[i]);
  scan_expected(scanner, what.at);
}

const Node *scan_mark(Scanner *scanner, size_t offset, const Node *node) {
  PUSH(scanner->scope, scanner->marks.parts, node);
  PUSH(scanner->scope, scanner->marks.offsets, (uint32_t)offset);
  return node;
}

const Node *scan_name(Scanner *scanner, const char *what, const char *stops) {
  size_t start = scan_offset(scanner);
  Slice rest = scan_rest(scanner), name = {rest.at, 0};
  if (scan_peek(scanner) == '"') {
    Text quoted = {.scope = scanner->scope};
    if (!take_quoted(&rest, &quoted)) SCAN_FAIL(scanner, start, "this quoted text does not end; close it with \"");
    scan_resume(scanner, rest);
    name = text_slice(&quoted);
  } else {
    for (char c = 0; (c = name.at[name.size]) && !blank_at(name.at + name.size) && c != scanner->comment && c != '"' &&
                     !strchr(stops, c);)
      name.size++;
    if (!name.size) scan_expected(scanner, what);
    scanner->at += name.size;
  }
  return scan_mark(scanner, start, node_leaf(scanner->maker, TEXT, name));
}

static Ratio scan_decimal(Scanner *scanner) {
  Slice number = {scanner->text.at + scan_offset(scanner), 0};
  number.size = strspn(number.at, "0123456789.");
  const char *after = number.at + number.size;
  size_t sign = (after[0] | 32) == 'e' && (after[1] == '-' || after[1] == '+');
  if ((after[0] | 32) == 'e' && is_digit(after[1 + sign]))
    number.size += 1 + sign + strspn(after + 1 + sign, "0123456789");
  if (!is_decimal(number, '.')) scan_expected(scanner, "a number");
  scanner->at += number.size;
  return decimal_ratio(number);
}

Ratio scan_number(Scanner *scanner) {
  size_t start = scan_offset(scanner);
  int sign = scan_symbol(scanner, "-") ? -1 : 1;
  if (sign > 0) scan_symbol(scanner, "+");
  Ratio top = scan_decimal(scanner), bottom = scan_symbol(scanner, "/") ? scan_decimal(scanner) : (Ratio){1, 1};
  if (bottom.bottom && !bottom.top) SCAN_FAIL(scanner, start, "this divides by zero");
  Ratio number = ratio_times(top, (Ratio){sign * bottom.bottom, bottom.top});
  if (!number.bottom) SCAN_FAIL(scanner, start, "this number would overflow; use at most 17 digits");
  return number;
}

uint32_t scan_count(Scanner *scanner, uint32_t limit) {
  size_t start = scanner->at;
  uint64_t count = 0;
  if (!is_digit(scanner->text.at[start])) scan_expected(scanner, "a whole number");
  for (; is_digit(scanner->text.at[scanner->at]) && count <= limit; scanner->at++)
    count = count * 10 + (uint64_t)(scanner->text.at[scanner->at] - '0');
  if (count > limit) SCAN_FAIL(scanner, start, "this number is more than %u, which is the limit", limit);
  return (uint32_t)count;
}

Input *scan_file(Scanner *scanner) {
  size_t start = scan_offset(scanner);
  const Node *path = scan_name(scanner, "a file name in double quotes", "()");
  if (strlen(path->bytes.at) != path->bytes.size) SCAN_FAIL(scanner, start, "a file name cannot hold a zero byte");
  return input_open(scanner->scope, scanner->source, path->bytes, scan_position(scanner, start));
}

void scan_nest(Scanner *scanner) {
  if (++scanner->depth > NESTING_LIMIT)
    SCAN_FAIL(scanner, scanner->at, "this nests more than %d deep, which is the limit", NESTING_LIMIT);
}

const Node *scan_combine(Scanner *scanner, Kind kind, Nodes operands) {
  const Node *node = operands.count == 1 && kind != LIST
                         ? operands.at[0]
                         : node_make(scanner->maker, kind, operands.at, operands.count, NO_BYTES);
  scope_release(scanner->scope, (void *)operands.at);
  return node;
}
