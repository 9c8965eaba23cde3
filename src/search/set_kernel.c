/* Entering a subset of sets. The children of a subset follow an order of open symbols:
 * each takes one symbol and closes those before it. `n` is the number of words, a constant where it is small. */
#include "search/set_machine.h"

/* Symbols finish in a batch only while that prints no more than this many symbols. */
enum { BATCH_SYMBOLS = 1 << 16 };

INLINE bool step_leaves(SetWalker *walker, void **states, void *const *parents, const size_t n) {
  const Product *product = &walker->machine->product;
  Step *step = &walker->step;
  bool accepts[2] = {true, true};
  bits_copy(walker->finish, step->open, n);
  if (walker->machine->filters) bits_copy(walker->filtered, step->open, n);
  bits_clear(step->last, n);
  for (size_t i = 0; i < product->count; i++) {
    Factor factor = product->factors[i];
    states[i] = parents ? parents[i] : NULL;
    step->finish = factor.filter ? walker->filtered : walker->finish;
    step->accepts = true;
    step->may_run = walker->machine->runs && !factor.filter;
    if (!factor.leaf->ops->step(factor.leaf, walker->locals[i], &states[i], step)) return false;
    accepts[factor.filter] &= step->accepts;
  }
  walker->accepted = accepts[0] && accepts[1];
  if (product->minimal && accepts[0]) bits_clear(step->open, n);
  if (product->minimal) bits_or(step->last, walker->finish, n);
  if (walker->machine->filters) bits_and(walker->finish, walker->filtered, n);
  return true;
}

/* Keeps the proposed symbols that are open. One that nothing can follow joins those that finish at once. */
INLINE uint32_t follow_order(SetWalker *walker, uint32_t *order, const Bits *acceptable) {
  const Step *step = &walker->step;
  uint32_t count = 0, useful = 0;
  for (size_t i = 0; i < step->order.length; i++) {
    uint32_t entry = step->order.at[i], symbol = entry & ORDER_SYMBOL;
    if (!bits_has(step->open, symbol)) continue;
    if (entry & ORDER_TERMINAL && step->batch) {
      if (bits_has(acceptable, symbol)) bits_add(walker->finish, symbol);
      entry |= ORDER_BARREN;
    }
    order[count++] = entry;
    if (!(entry & ORDER_BARREN)) useful = count;
  }
  return useful;
}

/* The one child takes the whole run. If a symbol of it is closed, or can only come last, there is none. */
static uint32_t follow_run(const Step *step, SetLevel *level) {
  level->order = (uint32_t *)step->run.at;
  level->run = (uint32_t)step->run.length;
  for (size_t i = 0; i < step->run.length; i++)
    if (!bits_has(step->open, step->run.at[i])) return 0;
  return 1;
}

INLINE uint32_t choose_order(SetWalker *walker, SetLevel *level, const size_t n) {
  Step *step = &walker->step;
  bool pivoted = step->pivot_size != NONE && !step->forced;
  uint32_t most = pivoted ? step->pivot_size : bits_count(step->open, n), count = 0;
  Bits *restrict acceptable = walker->scratch, *restrict finish = walker->finish, *restrict open = step->open;
  if (step->path.length * most > BATCH_SYMBOLS && !step->changes && !walker->machine->product.unprinted)
    step->batch &= step->path.length * bits_common(finish, step->last, n) <= BATCH_SYMBOLS;
  if (!step->batch) bits_clear(step->last, n);
  if (!pivoted) bits_copy(acceptable, finish, n);
  for (size_t w = 0; w < n; w++) finish[w] &= step->last[w] & open[w], open[w] &= ~step->last[w];
  if (step->run.length > 1) return follow_run(step, level);
  level->run = 1;
  level->order = stack_room(&walker->stack, most * sizeof(uint32_t));
  if (pivoted) count = bits_list_common(step->pivot, open, n, level->order);
  else count = step->order.at ? follow_order(walker, level->order, acceptable) : bits_list(open, n, level->order);
  stack_keep(&walker->stack, count * sizeof(uint32_t));
  return count;
}

static void finish_best(SetWalker *walker) {
  const int64_t *changes = walker->step.changes;
  uint32_t best = NONE;
  EACH_BIT(symbol, walker->finish, walker->step.words)
    if (best == NONE || changes[symbol] < changes[best]) best = symbol;
  bits_clear(walker->finish, walker->step.words);
  if (best != NONE) bits_add(walker->finish, best);
}

static void note_changes(SetWalker *walker, SetLevel *level, size_t depth) {
  size_t n = walker->step.words, count = 0;
  OldWord *changed = stack_room(&walker->stack, n * sizeof *changed);
  for (size_t w = 0; (w = bits_next_difference(walker->open, walker->before, w, n)) < n; w++)
    changed[count++] = (OldWord){w, walker->before[w]};
  stack_keep(&walker->stack, count * sizeof *changed);
  level->changed = changed;
  level->changes = (uint32_t)count;
  walker->deepest = depth;
}

/* Extends the path, and gives the level its parent's open symbols. */
INLINE void begin_level(SetWalker *walker, SetLevel *level, size_t depth, uint32_t choice, const size_t n) {
  const Product *product = &walker->machine->product;
  Step *step = &walker->step;
  SetLevel *parent = depth ? level - 1 : NULL;
  if (parent) {
    climb(walker, depth - 1, n);
    step->fresh = parent->run;
    level_seek(parent, choice + parent->run);
    for (const uint32_t *taken = parent->order + choice; taken < parent->order + choice + parent->run; taken++)
      bits_add(walker->chosen, walker->path[step->path.length++] = *taken & ORDER_SYMBOL);
  } else {
    bits_clear(walker->chosen, n);
    step->path.length = step->fresh = 0;
    step->round = choice;
  }
  walker->stack.top = parent ? parent->mark : (StackMark){0};
  size_t own = n > COPIED_WORDS ? 0 : n;
  Bits *room = stack_push(&walker->stack, own * sizeof(Bits) + product->count * sizeof(void *));
  level->open = step->open = own ? room : walker->open;
  level->states = (void **)(void *)(room + own);
  level->removed = 0;
  level->length = (uint32_t)step->path.length;
  if (own || !parent) bits_copy(step->open, parent ? parent->open : product->open, n);
  if (!own) bits_copy(walker->before, step->open, n);
}

INLINE bool enter(SetWalker *walker, size_t depth, uint32_t choice, int64_t bound, Subset *subset, const size_t n) {
  const SetMachine *machine = walker->machine;
  Step *step = &walker->step;
  RESERVE(walker->scope, walker->levels, depth + 1);
  SetLevel *level = &walker->levels.at[depth];
  subset->cost = 1;
  if (depth && level[-1].order[choice] & ORDER_BARREN) return false;
  begin_level(walker, level, depth, choice, n);
  step->bound = bound;
  step->idle = true;
  step->batch = !(step->off & RULE_BATCHES);
  step->forced = false;
  step->pivot_size = step->room = NONE;
  step->order.at = NULL;
  step->run.length = 0;
  step->price = step->changes = NULL;
  step->cost = 1 + (uint32_t)(n / 32);
  bool alive = step_leaves(walker, level->states, depth ? level[-1].states : NULL, n);
  if (alive) {
    bool everything = step->idle && walker->accepted && !machine->confirms && !machine->product.minimal;
    subset->everything = everything ? bits_count(step->open, n) : NONE;
    subset->choices = level->choices = choose_order(walker, level, n);
  }
  if (n > COPIED_WORDS) note_changes(walker, level, depth);
  if (alive) {
    level->mark = walker->stack.top;
    if (machine->confirms) set_walker_confirm(walker);
    if (step->changes) finish_best(walker);
    walker->finish_count = n > COPIED_WORDS && !bits_union(walker->finish, n) ? 0 : bits_count(walker->finish, n);
    walker->listed = false;
    subset->ready = walker->accepted + walker->finish_count;
    level->settled =
        subset->ready - (n > COPIED_WORDS && !walker->finish_count ? 0 : bits_common(walker->finish, step->open, n));
    subset->width = 1;
  }
  subset->cost = step->cost;
  return alive;
}

static bool enter_any(Walker *walker, size_t depth, uint32_t choice, int64_t bound, Subset *subset) {
  return enter((SetWalker *)walker, depth, choice, bound, subset, ((SetWalker *)walker)->step.words);
}

static bool enter_one(Walker *walker, size_t depth, uint32_t choice, int64_t bound, Subset *subset) {
  return enter((SetWalker *)walker, depth, choice, bound, subset, 1);
}

static bool enter_two(Walker *walker, size_t depth, uint32_t choice, int64_t bound, Subset *subset) {
  return enter((SetWalker *)walker, depth, choice, bound, subset, 2);
}

const SetKernels KERNEL(set_kernels) = {{enter_any, enter_one, enter_two}};
