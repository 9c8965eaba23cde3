/* Picking by edits or by items. The picked words form a trie, which is searched for one too near, a branch
 * being left once it has used up the distance. Neighbours in a listing are mostly near the same word, so the latest
 * words that were too near are tried first. */
#include "plan/pick.h"

#include <string.h>

enum { RECENT = 4 };

typedef struct {
  uint32_t symbol, child, sibling; /* 0 for none, as the root is no one's */
  uint32_t word;                   /* the number of the word that ends here, plus one */
} TrieNode;

typedef struct {
  uint32_t node, depth;
} Pending;

struct Picker {
  Scope *scope;
  kii_metric metric;
  HammingPicker *hamming;
  uint32_t distance;
  ARRAY(TrieNode) nodes;
  ARRAY(Word) words;
  uint32_t recent[RECENT];
  ARRAY(Pending) pending;
  Numbers rows; /* the state of the comparison at each depth */
};

Picker *picker_new(Scope *scope, kii_metric metric, uint32_t distance) {
  Picker *picker = NEW(scope, Picker, 1);
  *picker = (Picker){.scope = scope, .metric = metric, .distance = distance};
  if (metric == KII_HAMMING) picker->hamming = hamming_picker_new(scope, distance);
  PUSH(scope, picker->nodes, {0});
  return picker;
}

/* For edits, a row of the usual table. Otherwise the cost so far, and how much of the word has been passed. */
static size_t row_size(const Picker *picker, Word word) { return picker->metric == KII_EDIT ? word.length + 1 : 2; }

/* Reads one more symbol of a picked word, at `depth`. Returns the least distance that is still possible. */
static inline uint32_t advance(Picker *picker, Word word, size_t depth, uint32_t symbol) {
  size_t size = row_size(picker, word);
  RESERVE(picker->scope, picker->rows, (depth + 2) * size);
  uint32_t *from = picker->rows.at + depth * size, *to = from + size;
  if (picker->metric == KII_EDIT) {
    uint32_t least = to[0] = from[0] + 1;
    for (size_t i = 1; i < size; i++) {
      to[i] = MIN(MIN(from[i], to[i - 1]) + 1, from[i - 1] + (word.at[i - 1] != symbol));
      least = MIN(least, to[i]);
    }
    return least;
  }
  uint32_t cost = from[0], passed = from[1];
  for (; passed < word.length && word.at[passed] < symbol; passed++) cost++;
  bool same = passed < word.length && word.at[passed] == symbol;
  to[1] = passed + same;
  return to[0] = cost + !same;
}

/* What is left of the longer word counts in full. */
static bool ends_too_near(const Picker *picker, Word word, size_t depth) {
  const uint32_t *row = picker->rows.at + depth * row_size(picker, word);
  return (picker->metric == KII_EDIT ? row[word.length] : row[0] + word.length - row[1]) < picker->distance;
}

static bool is_near(Picker *picker, Word word, Word picked) {
  for (size_t depth = 0; depth < picked.length; depth++)
    if (advance(picker, word, depth, picked.at[depth]) >= picker->distance) return false;
  return ends_too_near(picker, word, picked.length);
}

/* Returns the number of a word that is too near, plus one. The branch that agrees with the word is searched first. */
static uint32_t find_near(Picker *picker, Word word) {
  picker->pending.count = 0;
  for (Pending at = {0, 0};; at = picker->pending.at[--picker->pending.count]) {
    const TrieNode *nodes = picker->nodes.at, *node = &nodes[at.node];
    uint32_t cost = at.node ? advance(picker, word, at.depth - 1, node->symbol) : 0, same = 0;
    if (cost < picker->distance && node->word && ends_too_near(picker, word, at.depth)) return node->word;
    for (uint32_t child = cost < picker->distance ? node->child : 0; child; child = nodes[child].sibling) {
      if (at.depth < word.length && nodes[child].symbol == word.at[at.depth]) same = child;
      else PUSH(picker->scope, picker->pending, {child, at.depth + 1});
    }
    if (same) PUSH(picker->scope, picker->pending, {same, at.depth + 1});
    if (!picker->pending.count) return 0;
  }
}

static uint32_t keep(Picker *picker, Word word) {
  uint32_t at = 0;
  for (size_t i = 0; i < word.length; i++) {
    uint32_t child = picker->nodes.at[at].child;
    while (child && picker->nodes.at[child].symbol != word.at[i]) child = picker->nodes.at[child].sibling;
    if (!child) {
      PUSH(picker->scope, picker->nodes, {word.at[i], 0, picker->nodes.at[at].child, 0});
      child = picker->nodes.at[at].child = (uint32_t)picker->nodes.count - 1;
    }
    at = child;
  }
  PUSH(picker->scope, picker->words, {scope_copy(picker->scope, word.at, word.length * sizeof *word.at), word.length});
  return picker->nodes.at[at].word = (uint32_t)picker->words.count;
}

bool picker_offer(Picker *picker, Word word) {
  if (picker->distance <= 1) return true;
  if (picker->hamming) return hamming_picker_offer(picker->hamming, word);
  RESERVE(picker->scope, picker->rows, row_size(picker, word));
  for (uint32_t i = 0; i < row_size(picker, word); i++) picker->rows.at[i] = picker->metric == KII_EDIT ? i : 0;
  for (size_t i = 0; i < RECENT && picker->recent[i]; i++)
    if (is_near(picker, word, picker->words.at[picker->recent[i] - 1])) return false;
  uint32_t near = find_near(picker, word);
  memmove(picker->recent + 1, picker->recent, (RECENT - 1) * sizeof *picker->recent);
  picker->recent[0] = near ? near : keep(picker, word);
  return !near;
}
