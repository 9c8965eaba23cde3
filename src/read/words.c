/* Word lists. */
#include "base/bits.h"
#include "read/input.h"

/* A word is written as `kii solve` prints it. Blank lines, and blanks around a word, are left out. */
const Node *read_words(Maker *maker, Input *input) {
  Payload *payload = payload_new(maker);
  Words *words = NEW(&payload->scope, Words, 1);
  Bits *seen = bits_new(input->scope, CHARACTER_WORDS);
  Text all = {.scope = &payload->scope};
  payload->content = words;
  for (Slice line; input_line(input, &line);) {
    size_t start = all.size;
    unescape_string(slice_trim(line), &all);
    characters_add(seen, (Slice){all.at + start, all.size - start});
    if (all.size > start) PUSH(all.scope, words->list, {NULL, all.size - start});
  }
  for (size_t i = 0, start = 0; i < words->list.count; start += words->list.at[i++].size)
    words->list.at[i].at = all.at + start;
  words->characters = characters_ranges(all.scope, seen);
  return input_finish(input, maker, WORDS, payload);
}
