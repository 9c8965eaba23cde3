/* Finding out whether rows are a graph that is worth holding as one. */
#include "leaf/hit.h"

/* The row's open symbols, which are the same if it has one. False if it has none, or more than two. */
static bool pair_in(Word row, const Bits *open, uint32_t pair[2]) {
  size_t size = 0;
  for (size_t i = 0; i < row.length && size <= 2; i++)
    if (bits_has(open, row.at[i])) pair[size++ ? 0 : 1] = row.at[i];
  if (size == 1) pair[0] = pair[1];
  return size == 1 || size == 2;
}

/* With no more rows than a grid has, states repeat in the order of the neighbourhoods, and that gains more. */
const Bits *pair_neighbours(Scope *scope, const Family *rows, const Bits *open) {
  size_t n = rows->words;
  if (2 * rows->count < rows->symbols * (n / 4)) return NULL;
  uint32_t *members = NEW(scope, uint32_t, rows->symbols), pair[2] = {0};
  Bits *involved = bits_new(scope, n);
  for (size_t r = 0; r < rows->count; r++) {
    if (!pair_in(family_row(rows, r, members), open, pair)) return NULL;
    bits_add(involved, pair[0]), bits_add(involved, pair[1]);
  }
  if (rows->count <= 2 * (size_t)bits_count(involved, n)) return NULL;
  Bits *neighbours = bits_new(scope, (rows->symbols + (size_t)3) * n), *root = neighbours + rows->symbols * n;
  bits_copy(root, involved, n);
  for (size_t r = 0; r < rows->count; r++) {
    pair_in(family_row(rows, r, members), open, pair);
    if (pair[0] == pair[1]) bits_add(root + n, pair[0]);
    else bits_add(neighbours + pair[0] * n, pair[1]), bits_add(neighbours + pair[1] * n, pair[0]);
  }
  return neighbours;
}
