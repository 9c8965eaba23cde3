/* Regular expressions, over characters or over pairs of them. A regex matches a whole string.
 *
 * An anchor is not a language: whether it matches depends on where it stands. So a piece is parsed into four
 * languages, by whether it begins at the start of the string and whether it stops at the end. */
#include "read/scanner.h"

enum { AT_START = 1, AT_END = 2, PLACES = 4 };

typedef struct {
  const Node *at[PLACES];
  bool empty[PLACES]; /* the language has the empty word */
  bool anchored;      /* the places differ */
} Piece;

typedef struct {
  Scanner *scanner;
  bool pairs, any_case;
  bool leading; /* the outermost alternatives come next, and may begin with look-aheads */
  const Node *nothing, *empty_word;
} Regex;

static Piece parse_alternatives(Regex *regex);

static char current(const Regex *regex) { return regex->scanner->text.at[regex->scanner->at]; }

static bool take(Regex *regex, const char *text) {
  return current(regex) == text[0] && scan_symbol(regex->scanner, text);
}

static Piece plain(const Node *node, bool empty) {
  return (Piece){{node, node, node, node}, {empty, empty, empty, empty}, false};
}

static const Node *both_of(Regex *regex, Kind kind, const Node *a, const Node *b) {
  if (kind == EITHER && (a == regex->nothing || b == regex->nothing || a == b)) return a == regex->nothing ? b : a;
  if (kind == SEQUENCE && (a == regex->empty_word || b == regex->empty_word)) return a == regex->empty_word ? b : a;
  if (a == regex->nothing || b == regex->nothing) return regex->nothing;
  return NODE(regex->scanner->maker, kind, NO_BYTES, a, b);
}

/* Either part may be empty, and then the other has both ends. */
static Piece follow(Regex *regex, Piece a, Piece b) {
  Piece result = {.anchored = a.anchored || b.anchored};
  for (int place = 0; place < PLACES; place++) {
    int start = place & AT_START, end = place & AT_END;
    const Node *node = both_of(regex, SEQUENCE, a.at[start], b.at[end]);
    if (a.empty[start] && b.at[place] != b.at[end]) node = both_of(regex, EITHER, node, b.at[place]);
    if (b.empty[end] && a.at[place] != a.at[start]) node = both_of(regex, EITHER, node, a.at[place]);
    result.empty[place] = a.empty[place] && b.empty[place];
    result.at[place] = result.empty[place] && result.anchored ? both_of(regex, EITHER, node, regex->empty_word) : node;
  }
  return result;
}

static const Node *repeat_node(Regex *regex, const Node *body, Range times) {
  return NODE(regex->scanner->maker, REPEAT, BYTES_OF(times), body);
}

/* Only the first and the last round that match characters can use an anchor. Empty rounds make up the count. */
static Piece repeat(Regex *regex, Piece body, Range times) {
  if (!body.anchored || !times.last) return plain(repeat_node(regex, body.at[0], times), body.empty[0] || !times.first);
  Piece result = {.anchored = true};
  for (int place = 0; place < PLACES; place++) {
    int start = place & AT_START, end = place & AT_END;
    uint32_t least = body.empty[start] || body.empty[end] ? 0 : times.first;
    result.empty[place] = !times.first || body.empty[place];
    const Node *node = both_of(regex, EITHER, result.empty[place] ? regex->empty_word : regex->nothing,
                               least <= 1 ? body.at[place] : regex->nothing);
    if (times.last >= 2) {
      const Node *middle = repeat_node(
          regex, body.at[0], (Range){MAX(least, 2) - 2, times.last == UNBOUNDED ? UNBOUNDED : times.last - 2});
      node = both_of(regex, EITHER, node,
                     both_of(regex, SEQUENCE, body.at[start], both_of(regex, SEQUENCE, middle, body.at[end])));
    }
    result.at[place] = node;
  }
  return result;
}

static Piece anchor(Regex *regex, int needed) {
  Piece piece = {.anchored = true};
  for (int place = 0; place < PLACES; place++)
    piece.at[place] = (piece.empty[place] = place & needed) ? regex->empty_word : regex->nothing;
  return piece;
}

static Piece parse_group(Regex *regex, size_t start) {
  static const char *const unsupported[][2] = {{"?<=", "a look-behind"},
                                               {"?<!", "a look-behind"},
                                               {"?=", "a look-ahead that does not lead the regex"},
                                               {"?!", "a look-ahead that does not lead the regex"},
                                               {"?>", "an atomic group"},
                                               {"?<", "a named group"},
                                               {"?P", "a named group"},
                                               {"?(", "a conditional"},
                                               {"?#", "a comment"},
                                               {"?", "this flag or kind of group"}};
  bool any_case = regex->any_case;
  if (take(regex, "?i:")) regex->any_case = true;
  else if (take(regex, "?-i:")) regex->any_case = false;
  else if (!take(regex, "?:"))
    for (size_t i = 0; i < LENGTH(unsupported); i++)
      if (take(regex, unsupported[i][0]))
        SCAN_FAIL(regex->scanner, start, "%s is not supported; combine regexes with & and ~ instead",
                  unsupported[i][1]);
  Piece piece = parse_alternatives(regex);
  if (!take(regex, ")")) SCAN_FAIL(regex->scanner, start, "this group does not end; close it with )");
  regex->any_case = any_case;
  return piece;
}

static const Node *parse_side(Regex *regex, const char *end) {
  const Node *side =
      current(regex) && current(regex) != end[0] ? parse_characters(regex->scanner, regex->any_case) : NULL;
  if (!take(regex, end))
    SCAN_FAIL(regex->scanner, regex->scanner->at,
              "expected `%s`; a pair is <a:b>, with one character, a class or nothing on each side", end);
  return side;
}

static const Node *parse_pair(Regex *regex) {
  Scanner *scanner = regex->scanner;
  size_t start = scanner->at;
  if (take(regex, "<=>")) return node_leaf(scanner->maker, EQUAL_PAIR, NO_BYTES);
  if (!take(regex, "<"))
    SCAN_FAIL(scanner, start,
              "this regex reads pairs; write <a:b> for a beside b, <=> for equal characters, or <.:.> for any two");
  const Node *first = parse_side(regex, ":"), *second = parse_side(regex, ">");
  if (!first && !second) SCAN_FAIL(scanner, start, "a pair needs a character on at least one side");
  return NODE(scanner->maker, PAIR, NO_BYTES, first, second);
}

static bool at_count(const Regex *regex) {
  const char *at = regex->scanner->text.at + regex->scanner->at;
  return at[0] == '{' && (is_digit(at[1]) || (at[1] == ',' && is_digit(at[2])));
}

static Piece parse_atom(Regex *regex) {
  size_t start = regex->scanner->at;
  if (take(regex, "^")) return anchor(regex, AT_START);
  if (take(regex, "$")) return anchor(regex, AT_END);
  if (take(regex, "(")) return parse_group(regex, start);
  if (strchr("*+?", current(regex)) || at_count(regex))
    SCAN_FAIL(regex->scanner, start, "there is nothing before this %c to repeat; write \\%c for the character",
              current(regex), current(regex));
  return plain(regex->pairs ? parse_pair(regex) : parse_characters(regex->scanner, regex->any_case), false);
}

static bool parse_quantifier(Regex *regex, Range *times) {
  Scanner *scanner = regex->scanner;
  size_t start = scanner->at;
  if (at_count(regex)) {
    scanner->at++;
    times->last = times->first = current(regex) == ',' ? 0 : scan_count(scanner, REPEAT_LIMIT);
    if (take(regex, ",")) times->last = is_digit(current(regex)) ? scan_count(scanner, REPEAT_LIMIT) : UNBOUNDED;
    if (!take(regex, "}") || times->first > times->last)
      SCAN_FAIL(scanner, start, "a count is {n}, {n,} or {n,m}, where n is at most m");
  } else if (current(regex) && strchr("*+?", current(regex))) {
    *times = (Range){current(regex) == '+', current(regex) == '?' ? 1 : UNBOUNDED};
    scanner->at++;
  } else {
    return false;
  }
  if (current(regex) == '+')
    SCAN_FAIL(scanner, start, "a possessive quantifier is not supported; to repeat a repeat, put it in parentheses");
  take(regex, "?"); /* a lazy quantifier matches the same whole strings */
  return true;
}

static Piece parse_repeated(Regex *regex) {
  unsigned depth = regex->scanner->depth;
  Piece piece = parse_atom(regex);
  for (Range times; parse_quantifier(regex, &times); scan_nest(regex->scanner)) piece = repeat(regex, piece, times);
  regex->scanner->depth = depth;
  return piece;
}

static bool ends_sequence(const Regex *regex) { return !current(regex) || strchr("|)/", current(regex)); }

/* A look-ahead at the start is a second language that the whole string must begin with. */
static const Node *parse_look_ahead(Regex *regex, bool negated, size_t start) {
  Maker *maker = regex->scanner->maker;
  Piece ahead = parse_alternatives(regex);
  if (!take(regex, ")")) SCAN_FAIL(regex->scanner, start, "this group does not end; close it with )");
  const Node *node =
      follow(regex, ahead, plain(NODE(maker, NOT, NO_BYTES, regex->nothing), true)).at[AT_START | AT_END];
  return negated ? NODE(maker, NOT, NO_BYTES, node) : node;
}

/* Runs of pieces without anchors become one node, so that a long regex does not nest. */
static Piece parse_sequence(Regex *regex, bool top) {
  Scanner *scanner = regex->scanner;
  Nodes run = {0}, aheads = {0};
  Piece done = plain(regex->empty_word, true);
  bool empty = true, leading = top;
  while (!ends_sequence(regex)) {
    size_t start = scanner->at;
    if (take(regex, "(?i)") || take(regex, "(?-i)")) {
      regex->any_case = scanner->at == start + 4;
    } else if (leading && (take(regex, "(?=") || take(regex, "(?!"))) {
      PUSH(scanner->scope, aheads, parse_look_ahead(regex, scanner->text.at[start + 2] == '!', start));
    } else {
      Piece piece = parse_repeated(regex);
      leading &= scanner->text.at[start] == '^';
      if (!piece.anchored) {
        PUSH(scanner->scope, run, piece.at[0]);
        empty &= piece.empty[0];
        continue;
      }
      done = follow(regex, follow(regex, done, plain(scan_combine(scanner, SEQUENCE, run), empty)), piece);
      run = (Nodes){0}, empty = true;
    }
  }
  Piece last = plain(scan_combine(scanner, SEQUENCE, run), empty);
  done = done.anchored ? follow(regex, done, last) : last;
  if (!aheads.count) return done;
  PUSH(scanner->scope, aheads, done.at[AT_START | AT_END]);
  return plain(scan_combine(scanner, BOTH, aheads), false);
}

static Piece parse_alternatives(Regex *regex) {
  Scanner *scanner = regex->scanner;
  bool top = regex->leading;
  ARRAY(Piece) pieces = {0};
  Piece result = {0};
  regex->leading = false;
  scan_nest(scanner);
  do PUSH(scanner->scope, pieces, parse_sequence(regex, top));
  while (take(regex, "|"));
  scanner->depth--;
  for (size_t i = 0; i < pieces.count; i++) result.anchored |= pieces.at[i].anchored;
  for (int place = 0; place < (result.anchored ? PLACES : 1); place++) {
    Nodes nodes = {0};
    for (size_t i = 0; i < pieces.count; i++) {
      PUSH(scanner->scope, nodes, pieces.at[i].at[place]);
      result.empty[place] |= pieces.at[i].empty[place];
    }
    result.at[place] = scan_combine(scanner, EITHER, nodes);
  }
  scope_release(scanner->scope, pieces.at);
  return result.anchored ? result : plain(result.at[0], result.empty[0]);
}

const Node *parse_regex(Scanner *scanner, bool pairs) {
  Regex regex = {scanner,
                 pairs,
                 false,
                 true,
                 node_leaf(scanner->maker, EITHER, NO_BYTES),
                 node_leaf(scanner->maker, SEQUENCE, NO_BYTES)};
  size_t start = scan_offset(scanner);
  if (!scan_symbol(scanner, "/")) scan_expected(scanner, "a regex between slashes");
  Piece piece = parse_alternatives(&regex);
  if (current(&regex) == ')') SCAN_FAIL(scanner, scanner->at, "this ) closes no group; write \\) for the character");
  if (!take(&regex, "/")) SCAN_FAIL(scanner, start, "this regex does not end; close it with /");
  return piece.at[AT_START | AT_END];
}
