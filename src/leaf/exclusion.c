/* The encoding of terms and rule sets: some pairs of symbols cannot stand together. */
#include "leaf/leaf.h"

enum { TABULATED_SYMBOLS = 4096 };

typedef struct {
  Leaf leaf;
  Related clash;
  const Bits *table;    /* each symbol's clashes, if there are few symbols */
  const Bits *involved; /* the symbols that may clash */
  size_t words;
} Exclusion;

static void *make_scratch(const Leaf *leaf, Scope *scope) { return bits_new(scope, ((const Exclusion *)leaf)->words); }

static bool step_exclusion(const Leaf *leaf, void *local, void **state, Step *step) {
  const Exclusion *self = (const Exclusion *)leaf;
  (void)state;
  if (step->path.length && self->table) {
    bits_remove(step->open, self->table + latest(step) * self->words, self->words);
  } else if (step->path.length) {
    bits_clear(local, self->words);
    self->clash.mark(self->clash.data, latest(step), local);
    bits_remove(step->open, local, self->words);
    step->cost += (uint32_t)self->words / 16;
  }
  step->idle = step->idle && !bits_meet(step->open, self->involved, self->words);
  return true;
}

static void exclusion_residue(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue) {
  (void)local, (void)state;
  bits_or(residue->named, ((const Exclusion *)leaf)->involved, step->words);
}

static const LeafOps exclusion_ops = {
    .local = make_scratch, .step = step_exclusion, .residue = exclusion_residue, .one_at_a_time = true};

const Leaf *exclusion_leaf(Scope *scope, Related clash, uint32_t symbols, const Bits *open) {
  size_t words = words_for(symbols);
  Bits *table = NULL, *involved = bits_clone(scope, open, words);
  if (symbols <= TABULATED_SYMBOLS) {
    table = bits_new(scope, symbols * words);
    EACH_BIT(symbol, open, words) {
      Bits *row = table + symbol * words;
      clash.mark(clash.data, symbol, row);
      bits_drop(row, symbol);
      if (!bits_meet(row, open, words)) bits_drop(involved, symbol);
    }
  }
  if (!bits_any(involved, words)) return NULL;
  Exclusion *self = NEW(scope, Exclusion, 1);
  *self = (Exclusion){
      leaf_make(scope, &exclusion_ops, ORDER_CHEAP, "exclusion among %u symbols", bits_count(involved, words)), clash,
      table, involved, words};
  return &self->leaf;
}
