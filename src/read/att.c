/* Automata in AT&T text, as OpenFST and foma write it: `source target input [output] [weight]` for an arc, and
 * `state [weight]` for a final state. The first line begins with the start state. Weights are ignored. */
#include "base/bits.h"
#include "read/input.h"

enum { MOST_FIELDS = 5 };

typedef struct {
  Input *input;
  Scope *scope;
  Arcs *arcs;
  Names states;
  Bits *seen;
  Slice line;
} AttReader;

/* Tabs separate fields. A line with none is split at spaces. */
static size_t split_fields(Slice line, Slice fields[MOST_FIELDS + 1]) {
  char separator = memchr(line.at, '\t', line.size) ? '\t' : ' ';
  size_t count = 0;
  for (const char *at = line.at, *end = at + line.size; at < end && count <= MOST_FIELDS;) {
    const char *stop = memchr(at, separator, (size_t)(end - at));
    Slice field = {at, (size_t)((stop ? stop : end) - at)};
    at += field.size + 1;
    if (slice_trim(field).size) fields[count++] = slice_trim(field);
    else if (field.size && (count == 2 || count == 3)) fields[count++] = (Slice){field.at, 1};
  }
  return count;
}

static uint32_t state_named(AttReader *reader, Slice field) {
  for (size_t i = 0; i < field.size; i++)
    if (!is_digit(field.at[i]))
      fail_at(reader->scope, input_position(reader->input, reader->line, field.at),
              "'%.*s' is not the number of a state; a line is `source target symbol`, or a final state", SHOWN(field));
  return names_add(&reader->states, field);
}

static Slice label_text(AttReader *reader, Slice label) {
  static const char *const names[][2] = {{"@_space_@", " "}, {"<space>", " "}, {"@_tab_@", "\t"},
                                         {"@_colon_@", ":"}, {"@0@", ""},      {"@_epsilon_symbol_@", ""},
                                         {"<eps>", ""},      {"<epsilon>", ""}};
  for (size_t i = 0; i < LENGTH(names); i++)
    if (slice_is(label, names[i][0])) return slice_of(names[i][1]);
  Position at = input_position(reader->input, reader->line, label.at);
  if (label.size > 1 && is_decimal(label, '.'))
    fail_at(reader->scope, at,
            "the label '%.*s' is a number, not a character; print the automaton with its symbol table (fstprint "
            "--isymbols)",
            SHOWN(label));
  if (label.size > 2 && label.at[0] == '@' && label.at[label.size - 1] == '@')
    fail_at(reader->scope, at,
            "the special symbol '%.*s' is not supported; in foma, use `eliminate flags` and `upper-side net`",
            SHOWN(label));
  Text text = {.scope = reader->input->scope};
  if (!memchr(label.at, '\\', label.size)) return label;
  unescape_string(label, &text);
  return text_slice(&text);
}

/* A symbol of several characters is a chain of arcs. */
static void add_arc(AttReader *reader, uint32_t from, uint32_t to, Slice label) {
  bool other = slice_is(label, "@_identity_symbol_@");
  Slice text = other ? NO_BYTES : label_text(reader, label);
  characters_add(reader->seen, text);
  if (!text.size) PUSH(reader->scope, reader->arcs->list, {from, to, other ? ARC_OTHER : NFA_EPSILON});
  while (text.size) {
    uint32_t character = slice_take(&text), next = to;
    if (text.size) next = names_add(&reader->states, VALUE_BYTES(int64_t, -(int64_t)reader->states.count));
    PUSH(reader->scope, reader->arcs->list, {from, next, {character, character}});
    from = next;
  }
}

static void read_line(AttReader *reader) {
  Slice fields[MOST_FIELDS + 1];
  size_t count = split_fields(reader->line, fields);
  if (!count) return;
  uint32_t from = state_named(reader, fields[0]);
  if (count <= 2) {
    if (count == 2 && slice_is(fields[1], "infinity")) return;
    if (count == 2 && !is_decimal(fields[1], '.'))
      fail_at(reader->scope, input_position(reader->input, reader->line, fields[1].at),
              "a final state may only be followed by its weight");
    PUSH(reader->scope, reader->arcs->finals, from);
    return;
  }
  bool weighted = count == 4 && is_decimal(fields[3], '.');
  if (count > MOST_FIELDS || (count > 3 && !weighted && !slice_equal(fields[2], fields[3])))
    fail_at(reader->scope, input_position(reader->input, reader->line, fields[3].at),
            "this arc has an output that differs from its input; project the transducer on one side first");
  add_arc(reader, from, state_named(reader, fields[1]), fields[2]);
}

const Node *read_arcs(Maker *maker, Input *input) {
  Payload *payload = payload_new(maker);
  AttReader reader = {input,
                      &payload->scope,
                      NEW(&payload->scope, Arcs, 1),
                      {.scope = input->scope},
                      bits_new(input->scope, CHARACTER_WORDS),
                      {0}};
  payload->content = reader.arcs;
  while (input_line(input, &reader.line)) read_line(&reader);
  reader.arcs->states = (uint32_t)MAX(reader.states.count, 1);
  reader.arcs->characters = characters_ranges(reader.scope, reader.seen);
  return input_finish(input, maker, ARCS, payload);
}
