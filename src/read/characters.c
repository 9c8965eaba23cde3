/* The characters of regexes: literals, escapes and classes. The named classes are those of ASCII. */
#include "read/scanner.h"

#include <unicase.h>

typedef struct {
  Scanner *scanner;
  Ranges matched; /* in the order in which they were written */
  Ranges written; /* those that were spelled out, which join the default alphabet */
} Class;

/* Each is a list of first and last characters. */
static const char *const named_classes[][2] = {
    {"digit", "09"}, {"word", "09AZ__az"}, {"space", "\t\r  "},   {"alpha", "AZaz"},   {"alnum", "09AZaz"},
    {"upper", "AZ"}, {"lower", "az"},      {"punct", "!/:@[`{~"}, {"blank", "\t\t  "}, {"cntrl", "\x01\x1f\x7f\x7f"},
    {"graph", "!~"}, {"print", " ~"},      {"xdigit", "09AFaf"}};

static void add_complement(Scope *scope, Ranges *to, Ranges ranges) {
  uint32_t next = 0;
  ranges_normalise(&ranges);
  for (size_t i = 0; i < ranges.count; next = ranges.at[i++].last + 1)
    if (next < ranges.at[i].first) PUSH(scope, *to, {next, ranges.at[i].first - 1});
  if (next <= LAST_CHARACTER) PUSH(scope, *to, {next, LAST_CHARACTER});
}

static void add_named(Class *class, const char *ends, bool negated) {
  Scope *scope = class->scanner->scope;
  Ranges own = {0}, *ranges = negated ? &own : &class->matched;
  for (; *ends; ends += 2) PUSH(scope, *ranges, {ends[0] == 1 ? 0 : (uint32_t)ends[0], (uint32_t)ends[1]});
  if (negated) add_complement(scope, &class->matched, own);
}

static _Noreturn void refuse_escape(Scanner *scanner, size_t start, char letter) {
  const char *name = is_digit(letter) || letter == 'k' || letter == 'g' ? "a back-reference"
                     : strchr("bB", letter)                             ? "a word boundary"
                     : strchr("pP", letter)                             ? "a Unicode property"
                     : strchr("AzZG", letter)                           ? "an anchor other than ^ and $"
                                                                        : NULL;
  if (name) SCAN_FAIL(scanner, start, "\\%c is %s, which is not supported", letter, name);
  if (letter == 'x' || letter == 'u')
    SCAN_FAIL(scanner, start, "write a character's code as \\xHH or \\u{H...}, up to 10FFFF and no surrogate");
  SCAN_FAIL(scanner, start, "the escape \\%c is not supported; write \\\\ for a backslash", letter);
}

/* Returns a character, or NONE after adding a named class. */
static uint32_t take_member(Class *class) {
  Scanner *scanner = class->scanner;
  size_t start = scanner->at;
  Slice rest = scan_rest(scanner);
  uint32_t character = slice_take(&rest);
  if (character == '\\' && !rest.size) SCAN_FAIL(scanner, start, "the line ends in the middle of an escape");
  if (character == '\\' && (character = take_escape(&rest)) == NONE) {
    char letter = rest.at[0];
    const char *named = strchr("dwsDWS", letter);
    character = slice_take(&rest);
    if (named)
      add_named(class,
                named_classes[(letter | 32) == 'd'   ? 0
                              : (letter | 32) == 'w' ? 1
                                                     : 2][1],
                letter < 'a'),
          character = NONE;
    else if (letter == 'f' || letter == 'v') character = letter == 'f' ? '\f' : '\v';
    else if (is_letter(letter) || is_digit(letter)) refuse_escape(scanner, start, letter);
  }
  scan_resume(scanner, rest);
  return character;
}

static bool take_posix_class(Class *class) {
  Scanner *scanner = class->scanner;
  const char *at = scanner->text.at + scanner->at;
  if (at[0] != '[' || !at[1] || !strchr(":.=", at[1])) return false;
  size_t size = strcspn(at + 2, "]");
  if (!size || at[1 + size] != at[1] || !at[2 + size]) return false;
  if (at[1] != ':')
    SCAN_FAIL(scanner, scanner->at, "%s is not supported; list the characters",
              at[1] == '.' ? "a collating element" : "an equivalence class");
  for (size_t i = 0; i < LENGTH(named_classes); i++) {
    if (!slice_equal((Slice){at + 2, size - 1}, slice_of(named_classes[i][0]))) continue;
    add_named(class, named_classes[i][1], false);
    scanner->at += size + 3;
    return true;
  }
  SCAN_FAIL(scanner, scanner->at,
            "there is no class %.*s; try alpha, digit, alnum, upper, lower, space, punct or xdigit",
            SHOWN(((Slice){at, size + 3})));
}

static void add_written(Class *class, Range range) {
  PUSH(class->scanner->scope, class->matched, range);
  PUSH(class->scanner->scope, class->written, range);
}

/* Returns whether the class is negated. */
static bool take_brackets(Class *class) {
  Scanner *scanner = class->scanner;
  const char *text = scanner->text.at;
  size_t start = scanner->at++;
  bool negated = text[scanner->at] == '^';
  for (size_t first = scanner->at += negated; text[scanner->at] != ']' || scanner->at == first;) {
    size_t from = scanner->at;
    if (!text[from]) SCAN_FAIL(scanner, start, "this class does not end; close it with ]");
    Range range = {take_posix_class(class) ? NONE : take_member(class), 0};
    if (range.first == NONE) continue;
    bool spans = text[scanner->at] == '-' && text[scanner->at + 1] && text[scanner->at + 1] != ']';
    scanner->at += spans;
    range.last = spans ? take_member(class) : range.first;
    if (range.last < range.first || range.last == NONE)
      SCAN_FAIL(scanner, from, "a range goes from one character up to another; put a plain - last");
    add_written(class, range);
  }
  scanner->at++;
  return negated;
}

static void add_other_cases(Class *class) {
  enum { LAST_CASED = 0x1e943 };
  for (size_t i = 0, count = class->matched.count; i < count; i++)
    for (uint32_t c = class->matched.at[i].first; c <= MIN(class->matched.at[i].last, LAST_CASED); c++) {
      uint32_t other = uc_tolower(c) != c ? uc_tolower(c) : uc_toupper(c);
      if (other != c && (c < 128) == (other < 128)) PUSH(class->scanner->scope, class->matched, {other, other});
    }
}

static const Node *ranges_node(Scanner *scanner, Ranges ranges) {
  const Node *node = node_leaf(
      scanner->maker, TEXT, ranges.count ? (Slice){(const char *)ranges.at, ranges.count * sizeof(Range)} : NO_BYTES);
  scope_release(scanner->scope, ranges.at);
  return node;
}

const Node *parse_characters(Scanner *scanner, bool any_case) {
  Class class = {.scanner = scanner};
  size_t start = scanner->at;
  char first = scanner->text.at[start];
  bool negated = first == '.', literal = false;
  scanner->at += negated;
  if (first == '[') {
    negated = take_brackets(&class);
  } else if (!negated) {
    uint32_t character = take_member(&class);
    literal = character != NONE;
    if (literal) add_written(&class, (Range){character, character});
  }
  size_t plain = class.matched.count;
  if (any_case) add_other_cases(&class);
  for (size_t i = plain; i < class.matched.count && plain == class.written.count - (i - plain); i++)
    PUSH(scanner->scope, class.written, class.matched.at[i]);
  Ranges matched = negated ? (Ranges){0} : class.matched;
  if (negated) add_complement(scanner->scope, &matched, class.matched);
  ranges_normalise(&matched);
  ranges_normalise(&class.written);
  const Node *node = NODE(scanner->maker, CHARACTERS, BYTES_OF(literal),
                          negated ? NULL : ranges_node(scanner, class.written), ranges_node(scanner, matched));
  return literal ? scan_mark(scanner, start, node) : node;
}

const Node *parse_alphabet(Scanner *scanner) {
  Class class = {.scanner = scanner};
  Ranges ranges = {0};
  if (scan_peek(scanner) == '"') {
    for (Slice text = scan_name(scanner, "an alphabet", "")->bytes; text.size;) {
      uint32_t character = slice_take(&text);
      PUSH(scanner->scope, ranges, {character, character});
    }
  } else if (take_brackets(&class)) {
    add_complement(scanner->scope, &ranges, class.matched);
  } else {
    ranges = class.matched;
  }
  size_t kept = 0;
  for (size_t i = 0; i < ranges.count; i++) {
    if (kept && ranges.at[kept - 1].last + 1 == ranges.at[i].first) ranges.at[kept - 1].last = ranges.at[i].last;
    else ranges.at[kept++] = ranges.at[i];
  }
  ranges.count = kept;
  return ranges_node(scanner, ranges);
}
