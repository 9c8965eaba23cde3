/* The symbols of strings: characters in their declared order. */
#include "knowledge/space.h"

#include <stdlib.h>

static int compare_runs(const void *a, const void *b) { return compare_numbers(a, b); }

const Alphabet *alphabet_new(Scope *scope, const Range *characters, size_t count, bool declared) {
  uint32_t last = 0;
  for (size_t i = 0; i < count; i++) last = MAX(last, characters[i].last);
  Bits *seen = bits_new(scope, words_for((size_t)last + 1));
  ARRAY(Run) runs = {0};
  RESERVE(scope, runs, 1);
  Alphabet *alphabet = NEW(scope, Alphabet, 1);
  for (size_t i = 0; i < count; i++)
    for (uint32_t c = characters[i].first; c <= characters[i].last; c++) {
      if (!~seen[c / 64]) c |= 63;
      if (bits_has(seen, c) || (c >= 0xd800 && c <= 0xdfff)) continue;
      bits_add(seen, c);
      if (runs.count && runs.at[runs.count - 1].characters.last + 1 == c) runs.at[runs.count - 1].characters.last = c;
      else PUSH(scope, runs, {{c, c}, alphabet->size});
      alphabet->size++;
    }
  *alphabet =
      (Alphabet){alphabet->size, runs.count, runs.at, scope_copy(scope, runs.at, runs.count * sizeof(Run)), declared};
  qsort(alphabet->by_character, runs.count, sizeof(Run), compare_runs);
  return alphabet;
}

/* The first run that does not end before the character. */
static const Run *run_from(const Alphabet *alphabet, uint32_t character) {
  size_t low = 0, high = alphabet->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (alphabet->by_character[middle].characters.last < character) low = middle + 1;
    else high = middle;
  }
  return alphabet->by_character + low;
}

uint32_t alphabet_symbol(const Alphabet *alphabet, uint32_t character) {
  const Run *run = run_from(alphabet, character);
  bool inside = run < alphabet->by_character + alphabet->count && run->characters.first <= character;
  return inside ? run->symbol + character - run->characters.first : NONE;
}

uint32_t alphabet_character(const Alphabet *alphabet, uint32_t symbol) {
  const Run *run = alphabet->by_symbol;
  for (size_t left = alphabet->count; left > 1; left -= left / 2)
    if (run[left / 2].symbol <= symbol) run += left / 2;
  return run->characters.first + symbol - run->symbol;
}

Ranges alphabet_symbols(Scope *scope, const Alphabet *alphabet, const Range *characters, size_t count) {
  Ranges symbols = {0};
  for (const Range *range = characters; range < characters + count; range++)
    for (const Run *run = run_from(alphabet, range->first);
         run < alphabet->by_character + alphabet->count && run->characters.first <= range->last; run++) {
      uint32_t shift = run->symbol - run->characters.first;
      PUSH(scope, symbols,
           {MAX(range->first, run->characters.first) + shift, MIN(range->last, run->characters.last) + shift});
    }
  ranges_normalise(&symbols);
  return symbols;
}
