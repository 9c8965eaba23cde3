#include "search/set_machine.h"

Product product_with(Scope *scope, Product product, const Leaf *leaf) {
  if (!leaf) return product;
  Factor *factors = NEW(scope, Factor, product.count + 1);
  size_t at = product.count++;
  for (size_t i = 0; i < at; i++) factors[i] = product.factors[i];
  for (; at && factors[at - 1].leaf->order > leaf->order; at--) factors[at] = factors[at - 1];
  factors[at] = (Factor){leaf, product.minimal};
  product.factors = factors;
  return product;
}

static Walker *new_walker(const Machine *machine, Scope *scope) {
  const SetMachine *self = (const SetMachine *)machine;
  size_t words = words_for(self->product.symbols), symbols = (size_t)self->product.symbols + 2;
  SetWalker *walker = NEW(scope, SetWalker, 1);
  *walker = (SetWalker){.machine = self,
                        .scope = scope,
                        .stack.scope = scope,
                        .locals = NEW(scope, void *, self->product.count),
                        .chosen = bits_new(scope, words),
                        .finish = bits_new(scope, words),
                        .filtered = bits_new(scope, words),
                        .scratch = bits_new(scope, words),
                        .open = bits_new(scope, words),
                        .before = bits_new(scope, words),
                        .path = NEW(scope, uint32_t, symbols),
                        .word = NEW(scope, uint32_t, symbols),

                        .finishing = NEW(scope, uint32_t, symbols),
                        .names.scope = scope,
                        .line.scope = scope};
  walker->step = (Step){.stack = &walker->stack,
                        .words = words,
                        .off = self->product.off,
                        .chosen = walker->chosen,
                        .path = {walker->path, 0},
                        .last = bits_new(scope, words),
                        .pivot = bits_new(scope, words)};
  for (size_t i = 0; i < self->product.count; i++) {
    const Leaf *leaf = self->product.factors[i].leaf;
    if (leaf->ops->local) walker->locals[i] = leaf->ops->local(leaf, scope);
  }
  return (Walker *)walker;
}

void *set_walker_local(Walker *handle, const Leaf *leaf) {
  SetWalker *walker = (SetWalker *)handle;
  size_t i = 0;
  while (walker->machine->product.factors[i].leaf != leaf) i++;
  return walker->locals[i];
}

static bool confirmed(SetWalker *walker, size_t length) {
  const Product *product = &walker->machine->product;
  for (size_t i = 0; i < product->count; i++) {
    const Leaf *leaf = product->factors[i].leaf;
    if (leaf->ops->confirm && !leaf->ops->confirm(leaf, walker->locals[i], (Word){walker->path, length}, &walker->step))
      return false;
  }
  return true;
}

void set_walker_confirm(SetWalker *walker) {
  size_t length = walker->step.path.length;
  walker->accepted = walker->accepted && confirmed(walker, length);
  EACH_BIT(symbol, walker->finish, walker->step.words) {
    walker->path[length] = symbol;
    if (!confirmed(walker, length + 1)) bits_drop(walker->finish, symbol);
  }
}

Word set_walker_word(Walker *handle, uint32_t index) {
  SetWalker *walker = (SetWalker *)handle;
  size_t words = walker->step.words;
  if (!walker->listed) bits_list(walker->finish, words, walker->finishing);
  walker->listed = true;
  bits_copy(walker->scratch, walker->chosen, words);
  if (index >= walker->accepted) bits_add(walker->scratch, walker->finishing[index - walker->accepted]);
  const Bits *mirror = walker->machine->product.mirror;
  for (size_t w = 0; mirror && w < words; w++) walker->scratch[w] ^= mirror[w];
  return (Word){walker->word, bits_list(walker->scratch, words, walker->word)};
}

static void write_sets(Walker *handle, Bits *own, Bits *ready) {
  const SetWalker *walker = (SetWalker *)handle;
  const Bits *mirror = walker->machine->product.mirror;
  size_t words = walker->step.words;
  for (size_t w = 0; w < words; w++) own[w] = walker->chosen[w] ^ (mirror ? mirror[w] : 0);
  if (!ready) return;
  if (walker->accepted) ready = mempcpy(ready, own, words * sizeof *own);
  EACH_BIT(symbol, walker->finish, words) {
    for (size_t w = 0; w < words; w++) *ready++ = own[w] ^ (w == symbol / 64 ? bit_of(symbol) : 0);
  }
}

static const Fingerprint *tints_of(SetWalker *walker) {
  const Product *product = &walker->machine->product;
  if (walker->tints) return walker->tints;
  walker->tints = NEW(walker->scope, Fingerprint, product->symbols);
  for (size_t s = 0; s < product->symbols; s++) {
    fingerprint_mix(&walker->tints[s], 0);
    for (size_t i = 0; i < product->count; i++)
      if (product->factors[i].leaf->tints)
        fingerprint_mix(&walker->tints[s], (uint64_t)product->factors[i].leaf->tints[s]);
  }
  return walker->tints;
}

/* Open symbols that no leaf names are interchangeable if their tints are equal, so only their number counts. */
static Fingerprint residue_of(Walker *handle, size_t depth, bool exact, uint32_t *cost) {
  SetWalker *walker = (SetWalker *)handle;
  const Product *product = &walker->machine->product;
  SetLevel *level = &walker->levels.at[depth];
  Step *step = &walker->step;
  size_t words = step->words;
  climb(walker, depth, words);
  level_seek(level, 0);
  walker->stack.top = level->mark;
  step->open = level->open;
  step->cost = 2 + (uint32_t)(words / 8);
  Residue residue = {.named = walker->scratch};
  bits_clear(residue.named, words);
  for (size_t i = 0; i < product->count; i++) {
    const Leaf *leaf = product->factors[i].leaf;
    if (leaf->ops->residue) leaf->ops->residue(leaf, walker->locals[i], level->states[i], step, &residue);
    else
      fingerprint_add(&residue.print, fingerprint_of(walker->chosen, words * sizeof(Bits))),
          bits_or(residue.named, level->open, words);
    fingerprint_mix(&residue.print, i);
  }
  *cost += step->cost;
  if (exact) {
    fingerprint_add(&residue.print, fingerprint_of(level->open, words * sizeof(Bits)));
    fingerprint_mix(&residue.print,
                    hash_bytes(level->order, (size_t)level->choices * level->run * sizeof *level->order) + step->round);
    return residue.print;
  }
  bits_and(residue.named, level->open, words);
  fingerprint_add(&residue.print, fingerprint_of(residue.named, words * sizeof(Bits)));
  fingerprint_mix(&residue.print, level->settled);
  const Fingerprint *tints = tints_of(walker);
  size_t unnamed = 0;
  for (size_t w = 0; w < words; w++)
    for (Bits left = level->open[w] & ~residue.named[w]; left; left &= left - 1, unnamed++)
      fingerprint_add(&residue.print, tints[w * 64 + lowest(left)]);
  *cost += (uint32_t)(unnamed / 64);
  return residue.print;
}

/* A mirrored search has its smallest solutions last. Another round is needed only if this one cut a set short. */
static bool next_round(Machine *machine, uint32_t *round) {
  SetMachine *self = (SetMachine *)machine;
  if (!self->by_size) return !++*round;
  uint32_t open = bits_count(self->product.open, words_for(self->product.symbols));
  if (self->product.mirror) {
    *round = *round == NONE ? open : *round - 1;
    return *round != NONE;
  }
  bool cut = atomic_exchange_explicit(&self->cut, false, memory_order_relaxed);
  return !++*round || (*round <= open && (cut || machine->partial));
}

Machine *set_machine(Scope *scope, Product product, bool by_size) {
  SetMachine *self = NEW(scope, SetMachine, 1);
  const SetKernels *kernels = PICK_KERNEL(set_kernels);
  size_t words = words_for(product.symbols);
  self->ops = (MachineOps){new_walker,      kernels->enter[words <= 2 ? words : 0], residue_of,
                           set_walker_word, PICK_KERNEL(set_speller)->spell,        next_round,
                           write_sets};
  if (words <= SET_WORD_LIMIT) self->machine = (Machine){.symbols = product.symbols, .set_words = (uint32_t)words};
  self->machine.ops = &self->ops;
  self->product = by_size ? product_with(scope, product, size_leaf(scope, NONE, &self->cut)) : product;
  self->by_size = by_size;
  product = self->product;
  self->runs = !(product.off & RULE_RUNS);
  for (size_t i = 0; i < product.count; i++) {
    self->confirms |= product.factors[i].leaf->ops->confirm != NULL;
    self->filters |= product.factors[i].filter;
    self->runs &= !product.factors[i].leaf->ops->one_at_a_time;
  }
  return &self->machine;
}
