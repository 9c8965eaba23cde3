/* The one place where bytes become text. Every reader gets valid UTF-8 with no byte-order mark, and lines that end
 * in a line feed. */
#ifndef KII_READ_INPUT_H
#define KII_READ_INPUT_H

#include "base/hash.h"
#include "knowledge/files.h"

#include <kii/problem.h>

enum { LINE_LIMIT = 64 << 20 };

typedef struct Input {
  Scope *scope; /* closed by `input_finish` */
  const char *name;
  uint32_t line; /* the number of the latest line */
  int descriptor;
  Slice source; /* what is left of a file in memory */
  Text buffer;
  size_t next, checked; /* in the buffer: the next line, and the end of the whole lines */
  bool ended;
  Fingerprint print;
} Input;

/* Opens a file that a statement at `at` names. */
Input *input_open(Scope *scope, const kii_source *source, Slice path, Position at);
Input *input_from_memory(Scope *scope, const char *name, Slice bytes, const char *encoding);
/* The next line, without its end, but followed in memory by a line feed. It lasts until the next call. */
bool input_line(Input *input, Slice *line);
/* The whole lines that are buffered, without taking them. */
Slice input_peek(Input *input);
/* All that is left, in memory of `scope`. */
Slice input_rest(Input *input, Scope *scope);
/* Closes the input, and makes the file's node from its payload. */
const Node *input_finish(Input *input, Maker *maker, Kind kind, Payload *payload);

/* The position of a byte of the latest line. */
Position input_position(const Input *input, Slice line, const char *at);

const Node *read_lines(Maker *maker, Input *input);
const Node *read_words(Maker *maker, Input *input);
const Node *read_arcs(Maker *maker, Input *input);
/* CSV, TSV or ARFF. The header is expected to have one of the `hints`, which are case folded. */
const Node *read_sheet(Maker *maker, Input *input, const Names *hints);
/* The conditions under which `goal` holds. */
const Node *read_theory(Maker *maker, Input *input, Slice goal, Position goal_at);

/* Shared by the readers of sheets. */
typedef struct SheetBuilder {
  Scope *scope;
  Sheet *sheet;
  Input *input;
} SheetBuilder;

Column *sheet_add_column(SheetBuilder *builder, Slice name);
bool is_arff(Slice start);
void read_arff(SheetBuilder *builder);

/* Reads the escape after a `\` of a quoted name, a printed string or a regex: n, r, t, xHH or u{H...}. NONE if it is
 * none of those. */
uint32_t take_escape(Slice *text);
/* Reads a name in double quotes. False if it does not end. */
bool take_quoted(Slice *text, Text *name);
/* Undoes the escapes of a printed string. */
void unescape_string(Slice text, Text *out);
/* Collects characters, and gives them as ranges. */
void characters_add(Bits *seen, Slice text);
Ranges characters_ranges(Scope *scope, const Bits *seen);
enum { CHARACTER_WORDS = 0x110000 / 64 };

#endif
