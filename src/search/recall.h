/* Listing on the graph of distinct states, for sets of a few words. What a small subset adds to its chosen set is kept
 * under its residue, and spelled again from there when the residue repeats. */
#ifndef KII_SEARCH_RECALL_H
#define KII_SEARCH_RECALL_H

#include "base/host.h"
#include "search/engine.h"

/* A solution, or if it has a `tree`, all that tree's solutions; with `set` added to each. */
typedef struct RecalledPart {
  const struct RecalledTree *tree;
  Bits set[];
} RecalledPart;

typedef struct RecalledTree {
  Fingerprint key;
  uint32_t solutions, work;
  size_t size;  /* of its parts, in words */
  Bits parts[]; /* RecalledPart, in the order of the listing */
} RecalledTree;

/* The text of each value of each byte of a set. Every symbol has the separator after it. */
typedef struct ByteTexts {
  const char *text;
  const uint32_t *starts;
  size_t bytes, widest;
  const char *ends; /* the spelling's `open` and `close`, with room to copy them loosely */
} ByteTexts;

typedef struct RecallKernels {
  /* Writes the tree's solutions, with `set` added to each. Returns their end. */
  Bits *(*unfold)(const RecalledTree *tree, const Bits *set, size_t words, Bits *out);
  void (*spell)(const ByteTexts *texts, const Spelling *spelling, const Bits *sets, size_t count, Text *out);
} RecallKernels;
DECLARE_KERNEL(const RecallKernels, recall_kernels);

/* Whether the subset that was just entered is worth a call of `recall_enter`. Lookups are paid for as they are when
 * counting, and only subsets of a middling size are looked up. */
static inline bool recall_looks(const Worker *worker) {
  enum { FREE_LOOKING = 512, LOOKING_SHARE = 64, LEAST_WORK = 6, MOST_WORK = 4096 };
  const Frame *parent = &worker->frames.at[worker->top];
  return parent->child_cost >= LEAST_WORK && parent->child_cost <= MOST_WORK && parent[1].share == 0 &&
         worker->spent_looking <= FREE_LOOKING + worker->saved + worker->work / LOOKING_SHARE;
}

/* Records the ready solutions of the subset that was just entered, if a frame above it is being kept. */
void recall_record(Worker *worker, uint32_t ready);
/* Returns the solutions of the subset's children, if they are known. If not, begins to keep them. */
const RecalledTree *recall_enter(Worker *worker);
/* Adds a tree that `recall_enter` just gave to the worker's segment. */
void recall_write(Worker *worker, const RecalledTree *tree);
/* Ends the top frame, which is being kept. */
void recall_leave(Worker *worker);
/* Gives up on the frames that are being kept. */
void recall_abandon(Worker *worker);

#endif
