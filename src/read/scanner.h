/* Reading the problem language, one statement at a time. What a token is depends on where it stands, so the parsers
 * ask for the kind that they expect. */
#ifndef KII_READ_SCANNER_H
#define KII_READ_SCANNER_H

#include "knowledge/space.h"
#include "read/input.h"

enum { NESTING_LIMIT = 500, REPEAT_LIMIT = 1000000 };

typedef struct Scanner {
  Scope *scope;
  Maker *maker;
  const kii_source *source;
  Position start;
  Slice raw;  /* the text as it was typed */
  Slice text; /* without its continuations; a zero byte follows it */
  size_t at;
  char comment;
  unsigned depth;
  Marks marks;
} Scanner;

Position scan_position(const Scanner *scanner, size_t offset);
#define SCAN_FAIL(scanner, offset, ...) fail_at((scanner)->scope, scan_position(scanner, offset), __VA_ARGS__)
/* Fails with what was expected, and what stands there instead. */
_Noreturn void scan_expected(Scanner *scanner, const char *what);

/* Skips blanks, and returns where the next token begins. */
size_t scan_offset(Scanner *scanner);
/* The next token's first byte, or 0 at the end. */
char scan_peek(Scanner *scanner);
/* Each of these takes the token only if it is there. Keywords ignore letter case. */
bool scan_symbol(Scanner *scanner, const char *symbol);
bool scan_keyword(Scanner *scanner, const char *keyword);
/* The index of the keyword, or -1. */
int scan_one_of(Scanner *scanner, const char *const *keywords);
int scan_comparison(Scanner *scanner);
/* The letters, digits and underscores that come next, without taking them. */
Slice scan_look(Scanner *scanner);

/* Each of these fails if the token is not there. */
void scan_expect(Scanner *scanner, const char *token);
int scan_choice(Scanner *scanner, const char *const *keywords);
/* A quoted name, or a bare one up to a blank or one of `stops`. */
const Node *scan_name(Scanner *scanner, const char *what, const char *stops);
/* A decimal or a fraction, with an optional sign. */
Ratio scan_number(Scanner *scanner);
uint32_t scan_count(Scanner *scanner, uint32_t limit);
/* A quoted path. */
Input *scan_file(Scanner *scanner);

/* Notes where the node stands, for later messages, and returns it. */
const Node *scan_mark(Scanner *scanner, size_t offset, const Node *node);
/* Counts a level of nesting, which the caller undoes by lowering `depth`. */
void scan_nest(Scanner *scanner);

static inline Slice scan_rest(const Scanner *scanner) {
  return (Slice){scanner->text.at + scanner->at, scanner->text.size - scanner->at};
}
static inline void scan_resume(Scanner *scanner, Slice rest) { scanner->at = (size_t)(rest.at - scanner->text.at); }

/* One operand stands for itself. */
const Node *scan_combine(Scanner *scanner, Kind kind, Nodes operands);

const Node *parse_regex(Scanner *scanner, bool pairs);
/* One character or class of a regex. */
const Node *parse_characters(Scanner *scanner, bool any_case);
/* The alphabet of `space strings`, in its order. */
const Node *parse_alphabet(Scanner *scanner);
const Node *parse_language(Scanner *scanner);
const Node *parse_selector(Scanner *scanner);
/* The addends, each times `sign`. */
const Node *parse_sum(Scanner *scanner, int sign);
const Node *parse_preference(Scanner *scanner);
const Node *parse_statement(Scanner *scanner);
/* Whether the name is one of the language's own words. */
bool is_reserved(Slice name);

#endif
