/* Searching a product of leaves over sets. */
#ifndef KII_SEARCH_SET_MACHINE_H
#define KII_SEARCH_SET_MACHINE_H

#include "base/host.h"
#include "leaf/leaf.h"
#include "search/machine.h"

typedef struct Factor {
  const Leaf *leaf;
  bool filter; /* it removes solutions after minimality was judged, so what it rejects can still dominate */
} Factor;

/* A value. `product_with` returns a longer one and leaves its argument as it was. */
typedef struct Product {
  uint32_t symbols;
  const Bits *open;
  const Factor *factors;
  size_t count;
  unsigned off;           /* the rules not to use */
  bool minimal;           /* a set that every leaf but the filters accepts dominates its supersets */
  bool unprinted;         /* solutions are only counted or drawn, so a batch may have any size */
  const Ranking *ranking; /* the order that a leaf forces, if one does */
  const Bits *mirror;     /* if set, a solution is what the chosen set leaves of this one */
} Product;

/* A NULL leaf adds nothing. Once the product is `minimal`, the leaf is a filter. */
Product product_with(Scope *scope, Product product, const Leaf *leaf);
/* With `by_size`, there is a round for each size of solution, smallest first. */
Machine *set_machine(Scope *scope, Product product, bool by_size);
/* The data that a leaf's `local` made for this walker. */
void *set_walker_local(Walker *walker, const Leaf *leaf);

/* The rest is shared with the kernel. */

typedef struct SetMachine {
  Machine machine;
  MachineOps ops;
  Product product;
  bool by_size, confirms, filters, runs;
  _Atomic bool cut;
} SetMachine;

/* With more words than this, all levels share one set of open symbols, and each keeps only the words that it changed.
 */
enum { COPIED_WORDS = 8 };

typedef struct OldWord {
  size_t word;
  Bits was;
} OldWord;

typedef struct SetLevel {
  StackMark mark; /* after this level's states */
  Bits *open;     /* less the first `removed` symbols of the order */
  void **states;
  uint32_t *order, removed;
  uint32_t choices, run; /* each child takes `run` symbols of the order */
  uint32_t length;       /* of the path */
  uint32_t settled;      /* ready solutions that the open symbols no longer show */
  uint32_t changes;
  const OldWord *changed;
} SetLevel;

typedef struct SetWalker {
  const SetMachine *machine;
  Scope *scope;
  Stack stack;
  ARRAY(SetLevel) levels;
  void **locals;
  Step step;
  Bits *chosen, *finish, *filtered, *scratch;
  Bits *open, *before; /* if levels share their open symbols: those of level `deepest`, and room for a copy */
  size_t deepest;
  uint32_t *path, *word, *finishing;
  bool accepted; /* the chosen set is itself a solution */
  bool listed;   /* `finishing` is up to date */
  uint32_t finish_count;
  Fingerprint *tints;
  Text names, line; /* every symbol's text, each with the separator; and the chosen set's */
  Bits *spelled;    /* the set that the line begins with */
  size_t *name_starts, *line_starts, widest;
} SetWalker;

typedef struct SetKernels {
  bool (*enter[3])(Walker *, size_t, uint32_t, int64_t, Subset *); /* for any number of words, one and two */
} SetKernels;
DECLARE_KERNEL(const SetKernels, set_kernels);
typedef struct SetSpeller {
  void (*spell)(Walker *, const Spelling *, Text *);
} SetSpeller;
DECLARE_KERNEL(const SetSpeller, set_speller);

/* Drops the finishing symbols, and the chosen set, that a leaf's `confirm` rejects. */
void set_walker_confirm(SetWalker *walker);
Word set_walker_word(Walker *walker, uint32_t index);

/* Brings a level's open symbols to the point where the first `removed` of its order are closed. */
INLINE void level_seek(SetLevel *level, uint32_t removed) {
  for (; level->removed < removed; level->removed++)
    bits_drop(level->open, level->order[level->removed] & ORDER_SYMBOL);
  for (; level->removed > removed; level->removed--)
    bits_add(level->open, level->order[level->removed - 1] & ORDER_SYMBOL);
}

/* Returns to a level, and forgets those below it. */
INLINE void climb(SetWalker *walker, size_t depth, size_t words) {
  for (; words > COPIED_WORDS && walker->deepest > depth; walker->deepest--) {
    SetLevel *level = &walker->levels.at[walker->deepest];
    level_seek(level, 0);
    for (size_t i = 0; i < level->changes; i++) walker->open[level->changed[i].word] = level->changed[i].was;
  }
  for (size_t length = walker->levels.at[depth].length; walker->step.path.length > length;)
    bits_drop(walker->chosen, walker->path[--walker->step.path.length]);
}

#endif
