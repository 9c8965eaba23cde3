/* Sets of exactly one size: a round of a listing by size, or the test of one hypothesis. */
#include "leaf/leaf.h"

typedef struct {
  Leaf leaf;
  uint32_t size;
  _Atomic bool *cut;
} Size;

static bool step_size(const Leaf *leaf, void *local, void **state, Step *step) {
  const Size *self = (const Size *)leaf;
  (void)local, (void)state;
  size_t wanted = self->size == NONE ? step->round : self->size, size = step->path.length, n = step->words;
  if (size + bits_count(step->open, n) < wanted) return false;
  /* Relaxed: the flag is read after the round's threads have joined. */
  if (self->cut && size + 1 >= wanted && !atomic_load_explicit(self->cut, memory_order_relaxed) &&
      (size > wanted || (size == wanted ? bits_any(step->open, n) : !bits_within(step->open, step->last, n))))
    atomic_store_explicit(self->cut, true, memory_order_relaxed);
  if (size > wanted) return false;
  if (size == wanted) bits_clear(step->open, n);
  if (size + 1 == wanted) bits_copy(step->last, step->open, n);
  else bits_clear(step->finish, n);
  step->accepts &= size == wanted;
  step->idle = false;
  return true;
}

static const LeafOps size_ops = {.step = step_size};

const Leaf *size_leaf(Scope *scope, uint32_t size, _Atomic bool *cut) {
  Size *self = NEW(scope, Size, 1);
  *self = (Size){leaf_make(scope, &size_ops, ORDER_LATE, "one size at a time"), size, cut};
  return &self->leaf;
}
