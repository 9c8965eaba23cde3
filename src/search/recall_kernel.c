/* Unfolding and spelling recalled solutions. A tree is at most as deep as a set has symbols. */
#include "search/recall.h"

static Bits *unfold(const RecalledTree *tree, const Bits *set, size_t words, Bits *out);

INLINE Bits *unfold_parts(const RecalledTree *tree, const Bits *set, const size_t n, Bits *out) {
  Bits base[SET_WORD_LIMIT];
  for (size_t w = 0; w < n; w++) base[w] = set[w];
  for (const Bits *at = tree->parts, *end = at + tree->size; at < end; at += 1 + n) {
    const RecalledPart *part = (const RecalledPart *)at;
    for (size_t w = 0; w < n; w++) out[w] = base[w] ^ part->set[w];
    out = part->tree ? unfold(part->tree, out, n, out) : out + n;
  }
  return out;
}

static Bits *unfold(const RecalledTree *tree, const Bits *set, size_t words, Bits *out) {
  return words == 1   ? unfold_parts(tree, set, 1, out)
         : words == 2 ? unfold_parts(tree, set, 2, out)
                      : unfold_parts(tree, set, words, out);
}

static void spell(const ByteTexts *table, const Spelling *spelling, const Bits *sets, size_t count, Text *out) {
  const ByteTexts texts = *table;
  size_t open = spelling->open.size, close = spelling->close.size, separator = spelling->separator.size;
  size_t words = (texts.bytes + 7) / 8;
  char *to = text_room(out, count * texts.widest);
  for (const Bits *set = sets; set < sets + count * words; set += words) {
    if (open) to = copy_loosely(to, texts.ends, open);
    const char *first = to;
    const uint32_t *starts = texts.starts;
    for (size_t w = 0; w < words; w++) {
      Bits left = set[w];
      for (size_t b = MIN(texts.bytes - 8 * w, 8); b--; starts += 256, left >>= 8) {
        const uint32_t *start = starts + (left & 255);
        to = copy_loosely(to, texts.text + start[0], start[1] - start[0]);
      }
    }
    to = to > first ? to - separator : mempcpy(to, spelling->empty.at, spelling->empty.size);
    to = copy_loosely(to, texts.ends + open, close);
  }
  out->size = (size_t)(to - out->at);
}

const RecallKernels KERNEL(recall_kernels) = {unfold, spell};
