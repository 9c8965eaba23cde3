/* What the search needs of a planned automaton. A subset (thesis 4.2.2) is a path of choices from the root. */
#ifndef KII_SEARCH_MACHINE_H
#define KII_SEARCH_MACHINE_H

#include "base/family.h"
#include "base/hash.h"
#include "base/text.h"

/* How words are printed. */
typedef struct Spelling {
  Slice open, separator, close;
  Slice empty; /* stands between `open` and `close` for the word with no symbols */
  void (*symbol)(const void *context, uint32_t symbol, Text *out);
  const void *context;
  bool json; /* the symbols stand inside a JSON string */
} Spelling;

void spell_symbol(const Spelling *spelling, uint32_t symbol, Text *out);
void spell_word(const Spelling *spelling, Word word, Text *out);

typedef struct Subset {
  uint32_t ready;      /* solutions that are settled here, before those of any child */
  uint32_t choices;    /* children */
  uint32_t width;      /* subsets that this one stands for, whose last symbols are consecutive */
  uint32_t everything; /* if not NONE, the subset has 2 to this power solutions */
  uint32_t cost;       /* in steps of the cheapest kind */
} Subset;

/* One worker's states along its current path. */
typedef struct Walker Walker;
typedef struct Machine Machine;

typedef struct MachineOps {
  Walker *(*walker)(const Machine *machine, Scope *scope);
  /* Builds the state at `depth` from the one above it, and forgets those below. At depth 0 the choice is the round.
   * The result depends only on the path and on `bound`. False if the subset has no solutions. */
  bool (*enter)(Walker *walker, size_t depth, uint32_t choice, int64_t bound, Subset *subset);
  /* Equal for subsets with equally many solutions; or, if `exact`, for those whose children add the same symbols in the
   * same order. Adds its effort to `cost`. */
  Fingerprint (*residue)(Walker *walker, size_t depth, bool exact, uint32_t *cost);
  /* These two give the ready solutions of the subset that was entered last. A word lasts until the next call. */
  Word (*word)(Walker *walker, uint32_t index);
  void (*spell)(Walker *walker, const Spelling *spelling, Text *out);
  /* Moves to the next round that may have solutions, starting from NONE. */
  bool (*next_round)(Machine *machine, uint32_t *round);
  /* If there are `set_words`: writes the latest subset's own set; and, unless `ready` is NULL, its ready solutions. */
  void (*sets)(Walker *walker, Bits *own, Bits *ready);
} MachineOps;

enum { SET_WORD_LIMIT = 4 };

struct Machine {
  const MachineOps *ops;
  uint32_t symbols, set_words; /* both 0, unless solutions are bit sets within SET_WORD_LIMIT */
  bool interned;               /* residues cost nothing and nearly always repeat */
  bool partial;                /* set by a search that sees only part of a round */
};

struct Dfa;
struct State;
/* The words of a DFA. With `by_length` there is a round for each length, which gives shortest first. Without, the
 * language must be finite, and a choice stands for a whole range of symbols. */
Machine *word_machine(Scope *scope, struct Dfa *dfa, struct State *start, bool by_length);

#endif
