/* Spelling the ready solutions of a subset of sets. */
#include "search/set_machine.h"

static void spell_names(SetWalker *walker, const Spelling *spelling) {
  uint32_t symbols = walker->machine->product.symbols;
  walker->name_starts = NEW(walker->scope, size_t, (size_t)symbols + 1);
  walker->line_starts = NEW(walker->scope, size_t, (size_t)symbols + 1);
  for (uint32_t s = 0; s < symbols; s++) {
    spell_symbol(spelling, s, &walker->names);
    text_add(&walker->names, spelling->separator);
    walker->name_starts[s + 1] = walker->names.size;
    walker->widest = MAX(walker->widest, walker->names.size - walker->name_starts[s]);
  }
  text_add(&walker->names, spelling->close);
  walker->spelled = bits_new(walker->scope, walker->step.words);
  walker->line_starts[0] = spelling->open.size;
  text_add(&walker->line, spelling->open);
  text_room(&walker->line, walker->names.size);
}

INLINE char *copy_name(const SetWalker *walker, char *to, uint32_t symbol) {
  const size_t *start = walker->name_starts + symbol;
  return copy_loosely(to, walker->names.at + start[0], start[1] - start[0]);
}

/* Spells a word into the line, of which the first `kept` symbols stand already, and notes where each symbol begins. */
INLINE size_t spell_line(SetWalker *walker, Word word, size_t kept) {
  char *line = walker->line.at, *to = line + walker->line_starts[kept];
  for (size_t i = kept; i < word.length; i++) {
    walker->line_starts[i] = (size_t)(to - line);
    to = copy_name(walker, to, word.at[i]);
  }
  return walker->line_starts[word.length] = (size_t)(to - line);
}

static void spell_whole(SetWalker *walker, const Spelling *spelling, Word word, Text *out) {
  if (!word.length) {
    spell_word(spelling, word, out);
    return;
  }
  size_t size = spell_line(walker, word, 0) - spelling->separator.size;
  bits_clear(walker->spelled, walker->step.words);
  text_add(out, (Slice){walker->line.at, size});
  text_add(out, spelling->close);
}

/* Only the symbols from the first change on are spelled again. */
INLINE size_t spell_chosen(SetWalker *walker, size_t n) {
  size_t w = 0, kept = 0;
  for (; w < n && walker->chosen[w] == walker->spelled[w]; w++) kept += ones(walker->chosen[w]);
  size_t length = kept;
  for (size_t first = w; w < n; w++) {
    Bits left = walker->chosen[w], changed = left ^ walker->spelled[w];
    walker->spelled[w] = left;
    if (w == first) length = kept += ones(left & ~changed & (changed - 1)), left &= changed | -changed;
    for (; left; left &= left - 1) walker->word[length++] = (uint32_t)w * 64 + lowest(left);
  }
  return spell_line(walker, (Word){walker->word, length}, kept);
}

/* The chosen set is spelled once. Each finishing symbol is spliced into a copy of it. */
static void spell(Walker *handle, const Spelling *spelling, Text *out) {
  SetWalker *walker = (SetWalker *)handle;
  if (!walker->name_starts) spell_names(walker, spelling);
  uint32_t whole = walker->accepted + (walker->machine->product.mirror ? walker->finish_count : 0);
  for (uint32_t i = 0; i < whole; i++) spell_whole(walker, spelling, set_walker_word(handle, i), out);
  if (walker->machine->product.mirror || !walker->finish_count) return;
  size_t n = walker->step.words, separator = spelling->separator.size, closing = spelling->close.size;
  size_t size = spell_chosen(walker, n);
  const char *line = walker->line.at, *close = walker->names.at + walker->names.size - closing;
  char *to = text_room(out, walker->finish_count * (size + walker->widest + closing));
  for (size_t w = 0, before = 0; w < n; before += ones(walker->chosen[w++]))
    for (Bits left = walker->finish[w]; left; left &= left - 1) {
      size_t split = walker->line_starts[before + ones(walker->chosen[w] & ~left & (left - 1))];
      to = copy_name(walker, copy_loosely(to, line, split), (uint32_t)w * 64 + lowest(left));
      to = copy_loosely(copy_loosely(to, line + split, size - split) - separator, close, closing);
    }
  out->size = (size_t)(to - out->at);
}

const SetSpeller KERNEL(set_speller) = {spell};
