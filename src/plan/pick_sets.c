/* Picking sets. The picked ones form a trie, which is searched for one too near, a branch being left once it has used
 * up the distance. Neighbours in a listing are mostly near the same set, so the latest that were too near are tried
 * first. */
#include "plan/pick.h"

enum { RECENT = 4 };

typedef struct {
  uint32_t symbol, child, sibling; /* 0 for none, as the root is no one's */
  uint32_t word;                   /* the number of the set that ends here, plus one */
} TrieNode;

/* A comparison of a set with the start of a picked one. */
typedef struct {
  uint32_t node, cost, passed;
} Compared;

typedef struct {
  Scope *scope;
  uint32_t distance, recent[RECENT];
  ARRAY(TrieNode) nodes;
  ARRAY(Word) words;
  ARRAY(Compared) pending;
} Picker;

static Compared compare_next(Compared so_far, Word word, uint32_t symbol) {
  for (; so_far.passed < word.length && word.at[so_far.passed] < symbol; so_far.passed++) so_far.cost++;
  bool same = so_far.passed < word.length && word.at[so_far.passed] == symbol;
  return (Compared){so_far.node, so_far.cost + !same, so_far.passed + same};
}

static bool ends_too_near(const Picker *picker, Compared all, Word word) {
  return all.cost + word.length - all.passed < picker->distance;
}

static bool is_near(const Picker *picker, Word word, Word picked) {
  Compared so_far = {0};
  for (size_t i = 0; i < picked.length && so_far.cost < picker->distance; i++)
    so_far = compare_next(so_far, word, picked.at[i]);
  return ends_too_near(picker, so_far, word);
}

/* Returns the number of a set that is too near, plus one. The branch that costs nothing is searched first. */
static uint32_t find_near(Picker *picker, Word word) {
  const TrieNode *nodes = picker->nodes.at;
  picker->pending.count = 0;
  for (Compared at = {0};; at = picker->pending.at[--picker->pending.count]) {
    if (nodes[at.node].word && ends_too_near(picker, at, word)) return nodes[at.node].word;
    Compared costless = {0};
    for (uint32_t child = nodes[at.node].child; child; child = nodes[child].sibling) {
      Compared next = compare_next((Compared){child, at.cost, at.passed}, word, nodes[child].symbol);
      if (next.cost == at.cost) costless = next;
      else if (next.cost < picker->distance) PUSH(picker->scope, picker->pending, next);
    }
    if (costless.node) PUSH(picker->scope, picker->pending, costless);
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

static bool offer(Picker *picker, Word word) {
  for (size_t i = 0; i < RECENT && picker->recent[i]; i++)
    if (is_near(picker, word, picker->words.at[picker->recent[i] - 1])) return false;
  uint32_t near = find_near(picker, word);
  memmove(picker->recent + 1, picker->recent, (RECENT - 1) * sizeof *picker->recent);
  picker->recent[0] = near ? near : keep(picker, word);
  return !near;
}

void pick_sets(Listing *listing, Scope *scope, const Picking *picking) {
  Picker picker = {.scope = scope, .distance = picking->distance};
  PUSH(scope, picker.nodes, {0});
  for (Batch batch; listing_next(listing, &batch);)
    for (size_t offered = 1; batch.bytes.size; offered++) {
      Word word = take_symbols(&batch.bytes);
      if ((picker.distance <= 1 || offer(&picker, word)) && !picking->take(picking->context, word)) return;
      if (offered % 1024 == 0 || !batch.bytes.size) picking->pause(picking->context);
    }
}
