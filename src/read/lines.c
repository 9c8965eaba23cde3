/* Hypergraphs: a row of items on each line. */
#include "read/input.h"

enum { SMALL_NUMBERS = 1000 };

typedef struct {
  Input *input;
  Scope *scope;
  Lines *lines;
  uint32_t small[SMALL_NUMBERS]; /* items plus one, by the number that names them */
} LinesReader;

static bool is_separator(char c) { return c == ' ' || c == ',' || c == '\t' || c == ';' || c == '\n'; }

static const char *read_name(LinesReader *reader, Slice line, const char *at, uint32_t *item) {
  Slice name = {at, 0};
  if (*at == '"') {
    Text quoted = {.scope = reader->input->scope};
    Slice rest = {at, (size_t)(line.at + line.size - at)};
    if (!take_quoted(&rest, &quoted) || !is_separator(*rest.at))
      fail_at(reader->scope, input_position(reader->input, line, at),
              "this quoted item does not end before a blank or a comma; close it with \"");
    *item = quoted.size ? names_add(&reader->lines->items, text_slice(&quoted)) : NONE;
    scope_release(quoted.scope, quoted.at);
    return rest.at;
  }
  for (; !is_separator(at[name.size]); name.size++)
    if (at[name.size] == '\xc2' && at[name.size + 1] == '\xa0')
      fail_at(reader->scope, input_position(reader->input, line, at + name.size),
              "this is a no-break space; use a plain one between items, or quote an item that contains it");
  *item = names_add(&reader->lines->items, name);
  return at + name.size;
}

/* Most items are small numbers, which are found without hashing. */
static void read_row(LinesReader *reader, Slice line) {
  Numbers *members = &reader->lines->members;
  RESERVE(reader->scope, *members, members->count + line.size / 2 + 1);
  uint32_t *to = members->at + members->count;
  for (const char *at = line.at, *end = at + line.size; at < end;) {
    if (is_separator(*at)) {
      at++;
      continue;
    }
    size_t two = is_digit(at[1]), three = two & is_digit(at[2]), size = 1 + two + three;
    uint32_t number = (uint32_t)(at[0] - '0');
    number = two ? number * 10 + (uint32_t)(at[1] - '0') : number;
    number = three ? number * 10 + (uint32_t)(at[2] - '0') : number;
    bool small = is_digit(at[0]) && is_separator(at[size]) && (at[0] != '0' || !two);
    if (small && reader->small[number]) {
      *to++ = reader->small[number] - 1;
      at += size + 1;
      continue;
    }
    if (at[0] == '#' && is_separator(at[1])) break;
    at = read_name(reader, line, at, to);
    if (reader->lines->items.count > ITEM_LIMIT)
      fail_at(reader->scope, input_position(reader->input, line, at),
              "the file has more than %d items, which is the limit", ITEM_LIMIT);
    if (small) reader->small[number] = *to + 1;
    to += *to != NONE;
  }
  members->count = (size_t)(to - members->at);
}

const Node *read_lines(Maker *maker, Input *input) {
  Payload *payload = payload_new(maker);
  Lines *lines = NEW(&payload->scope, Lines, 1);
  LinesReader reader = {input, &payload->scope, lines, {0}};
  payload->content = lines;
  lines->items.scope = reader.scope;
  RESERVE(reader.scope, lines->members, 1);
  for (Slice line; input_line(input, &line);) {
    Slice row = slice_trim(line);
    size_t before = lines->members.count;
    bool enclosed = row.size >= 2 && (row.at[0] == '{' || row.at[0] == '[') && row.at[row.size - 1] == row.at[0] + 2 &&
                    !memchr(row.at, row.at[0] + 2, row.size - 1);
    if (enclosed) ((char *)row.at)[0] = ((char *)row.at)[row.size - 1] = ' '; /* in the input's own buffer */
    read_row(&reader, line);
    if (lines->members.count == before && !enclosed) continue;
    PUSH(reader.scope, lines->ends, lines->members.count);
    PUSH(reader.scope, lines->lines, input->line);
  }
  return input_finish(input, maker, LINES, payload);
}
