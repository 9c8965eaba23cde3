/* Words as text, and as plain symbols. */
#include "base/quote.h"
#include "search/search.h"

void spell_symbol(const Spelling *spelling, uint32_t symbol, Text *out) {
  size_t start = out->size;
  spelling->symbol(spelling->context, symbol, out);
  if (!spelling->json) return;
  size_t size = out->size - start;
  text_room(out, 6 * size);
  quote_json(out, (Slice){out->at + start, size});
  out->size -= size;
  memmove(out->at + start, out->at + start + size, out->size - start);
}

void spell_word(const Spelling *spelling, Word word, Text *out) {
  text_add(out, spelling->open);
  if (!word.length) text_add(out, spelling->empty);
  for (size_t i = 0; i < word.length; i++) {
    if (i) text_add(out, spelling->separator);
    spell_symbol(spelling, word.at[i], out);
  }
  text_add(out, spelling->close);
}

static void write_symbols(const void *context, void *local, Word word, Text *out) {
  (void)context, (void)local;
  text_add(out, (Slice){(const char *)&(uint32_t){(uint32_t)word.length}, sizeof(uint32_t)});
  text_add(out, (Slice){(const char *)word.at, word.length * sizeof *word.at});
}

Word take_symbols(Slice *bytes) {
  const uint32_t *at = (const uint32_t *)(const void *)bytes->at;
  size_t size = ((size_t)at[0] + 1) * sizeof *at;
  *bytes = (Slice){bytes->at + size, bytes->size - size};
  return (Word){at + 1, at[0]};
}

static size_t skip_symbols(Slice bytes, uint64_t count) {
  Slice rest = bytes;
  for (; count; count--) take_symbols(&rest);
  return bytes.size - rest.size;
}

const Writer symbols_writer = {.write = write_symbols, .skip = skip_symbols};
