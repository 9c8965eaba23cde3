/* Rows that the set must not hold whole. When all but one of a row's symbols are chosen, the last is closed. */
#include "leaf/leaf.h"

typedef struct {
  Leaf leaf;
  const Family *rows, *rows_of; /* both sparse */
} Avoid;

/* Counts the row's open symbols up to `enough`. NONE if one is closed, so that the row can never be whole. */
static uint32_t lacking(Word row, const Step *step, uint32_t enough, uint32_t *one) {
  uint32_t count = 0;
  for (size_t i = 0; i < row.length && count < enough; i++) {
    if (bits_has(step->chosen, row.at[i])) continue;
    if (!bits_has(step->open, row.at[i])) return NONE;
    *one = row.at[i];
    count++;
  }
  return count;
}

/* With no `at`, these are the first so many rows. False if one is whole. */
static bool close_last_symbols(const Avoid *self, Word rows, Step *step) {
  for (size_t i = 0; i < rows.length; i++) {
    uint32_t one = 0, count = lacking(family_list(self->rows, rows.at ? rows.at[i] : i), step, 2, &one);
    if (!count) return false;
    if (count == 1) bits_drop(step->open, one);
  }
  step->cost += (uint32_t)(rows.length / 16);
  return true;
}

/* The state is the first row that can still become whole. */
static bool step_avoid(const Leaf *leaf, void *local, void **state, Step *step) {
  const Avoid *self = (const Avoid *)leaf;
  (void)local;
  Word fresh = fresh_symbols(step);
  if (!fresh.length && !close_last_symbols(self, (Word){NULL, self->rows->count}, step)) return false;
  for (size_t i = 0; i < fresh.length; i++)
    if (!close_last_symbols(self, family_list(self->rows_of, fresh.at[i]), step)) return false;
  uint32_t one = 0;
  size_t first = *state ? *(size_t *)*state : 0;
  while (first < self->rows->count && lacking(family_list(self->rows, first), step, NONE, &one) == NONE) first++;
  *(size_t *)(*state = stack_push(step->stack, sizeof first)) = first;
  step->idle &= first == self->rows->count;
  return true;
}

static void avoid_residue(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue) {
  const Avoid *self = (const Avoid *)leaf;
  (void)local;
  uint32_t one = 0;
  for (size_t r = *(const size_t *)state; r < self->rows->count; r++) {
    if (lacking(family_list(self->rows, r), step, NONE, &one) == NONE) continue;
    fingerprint_mix(&residue->print, r);
    family_mark(self->rows, r, residue->named);
  }
  step->cost += (uint32_t)((self->rows->count - *(const size_t *)state) / 16);
}

static const LeafOps avoid_ops = {.step = step_avoid, .residue = avoid_residue};

const Leaf *avoid_leaf(Scope *scope, const Family *rows) {
  Avoid *self = NEW(scope, Avoid, 1);
  self->rows = family_by_neighbourhood(scope, family_distinct(scope, rows, NULL, false, NULL));
  self->rows_of = family_transpose(scope, self->rows, false);
  self->leaf = leaf_make(scope, &avoid_ops, ORDER_CHEAP, "avoid: %zu rows fused", self->rows->count);
  return &self->leaf;
}
