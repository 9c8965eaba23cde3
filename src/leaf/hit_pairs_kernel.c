/* Many rows of one or two symbols: the edges of a graph, held as each symbol's neighbours. A closed symbol forces its
 * neighbours, and gives those a critical row for good. The search branches on a neighbour of the chosen symbol that has
 * the fewest left to get one from (Tomita, Tanaka and Takahashi 2006). `n` is a constant where it is small. */
#include "leaf/hit.h"

/* A state is three sets. */
typedef struct {
  const Hit *hit;
  Step *step;
  Bits *undecided; /* neither chosen nor known to be closed */
  Bits *forced;
  Bits *at_risk; /* chosen, with no critical row for good */
} Cover;

INLINE const Bits *neighbours(const Cover *self, uint32_t symbol, const size_t n) {
  return self->hit->neighbours + symbol * n;
}

/* False if a closed symbol is forced. */
INLINE bool follow_closed(Cover *self, const size_t n) {
  const Step *step = self->step;
  Bits broken = 0;
  for (size_t w = 0; w < n; w++) {
    for (Bits left = self->undecided[w] & ~step->open[w] & ~step->chosen[w]; left; left &= left - 1)
      bits_or(self->forced, neighbours(self, (uint32_t)w * 64 + lowest(left), n), n);
    self->undecided[w] &= step->open[w];
  }
  for (size_t w = 0; w < n; w++) {
    broken |= self->forced[w] & ~step->open[w] & ~step->chosen[w];
    self->at_risk[w] &= ~self->forced[w];
  }
  return !broken;
}

/* Counts a symbol's neighbours that are open and not forced, and gives the first. */
INLINE uint32_t free_neighbours(const Cover *self, uint32_t symbol, uint32_t *first, const size_t n) {
  uint32_t count = 0;
  for (size_t w = n; w--;) {
    Bits free = neighbours(self, symbol, n)[w] & self->undecided[w] & ~self->forced[w];
    count += ones(free);
    if (free) *first = (uint32_t)w * 64 + lowest(free);
  }
  return count;
}

typedef enum { DEAD, AGAIN, SETTLED } Outcome;

/* Closes the last free neighbour of a symbol at risk. Otherwise proposes a symbol to branch on. */
INLINE Outcome guard_risks(Cover *self, uint32_t *branch, const size_t n) {
  uint32_t fewest = NONE, first = 0;
  EACH_BIT(symbol, self->at_risk, n) {
    uint32_t count = free_neighbours(self, symbol, &first, n);
    if (!count) return DEAD;
    if (count == 1) return bits_drop(self->step->open, first), AGAIN;
    if (count < fewest) fewest = count, *branch = first;
  }
  return SETTLED;
}

/* With nothing forced, finds an unhit row: at the proposed symbol, or else at one with most such rows. */
INLINE Outcome find_row(Cover *self, uint32_t row[2], const size_t n) {
  const Hit *hit = self->hit;
  uint32_t most = 0, other = 0;
  if (row[0] != NONE && free_neighbours(self, row[0], &row[1], n)) return SETTLED;
  Outcome outcome = SETTLED;
  row[0] = NONE;
  EACH_BIT(symbol, self->undecided, n) {
    uint32_t count = free_neighbours(self, symbol, &other, n);
    if (count > most) most = count, row[0] = symbol, row[1] = other;
    if (!count && hit->minimal && !hit->minimality.exempt) bits_drop(self->step->open, symbol), outcome = AGAIN;
  }
  return outcome;
}

INLINE bool hits_all_with(const Cover *self, uint32_t symbol, const size_t n) {
  for (size_t w = 0; w < n; w++)
    if (self->forced[w] & self->undecided[w] & ~(w == symbol / 64 ? bit_of(symbol) : 0)) return false;
  EACH_BIT(other, self->undecided, n)
    if (other != symbol &&
        bits_common(neighbours(self, other, n), self->undecided, n) > bits_has(neighbours(self, other, n), symbol))
      return false;
  return true;
}

/* Only a symbol of the unhit row can finish. */
INLINE void offer_finish(const Cover *self, const uint32_t row[2], const size_t n) {
  Step *step = self->step;
  bool finishes[2];
  for (size_t i = 0; i < 2; i++) finishes[i] = bits_has(step->finish, row[i]) && hits_all_with(self, row[i], n);
  bits_clear(step->finish, n);
  for (size_t i = 0; i < 2; i++) {
    if (finishes[i]) bits_add(step->finish, row[i]);
    if (finishes[i] && self->hit->minimal && !self->hit->minimality.exempt) bits_add(step->last, row[i]);
  }
}

/* The forced symbols, and then a greedy matching. */
static bool pack(const Cover *self, size_t n) {
  Step *step = self->step;
  Packing packing = packing_start(step);
  EACH_BIT(symbol, self->undecided, n)
    if (bits_has(self->forced, symbol) && !packing_add(&packing, (Word){&symbol, 1}, step)) return false;
  EACH_BIT(symbol, self->undecided, n)
    for (size_t w = 0; w < n && !bits_has(packing.used, symbol); w++) {
      Bits left = neighbours(self, symbol, n)[w] & self->undecided[w] & ~packing.used[w];
      if (left && !packing_add(&packing, (Word){(uint32_t[]){symbol, (uint32_t)w * 64 + lowest(left)}, 2}, step))
        return false;
      if (left) break;
    }
  packing_finish(&packing, step);
  return true;
}

INLINE bool step_pairs(const Leaf *leaf, void **state, Step *step, const size_t n) {
  const Hit *hit = (const Hit *)leaf;
  Bits *sets = stack_push(step->stack, 3 * n * sizeof *sets);
  bits_copy(sets, *state ? *state : hit->neighbours + hit->symbols * n, 3 * n);
  Cover self = {hit, step, *state = sets, sets + n, sets + 2 * n};
  for (size_t w = 0; hit->minimal && w < n; w++)
    self.at_risk[w] |= step->chosen[w] & ~(hit->minimality.exempt ? hit->minimality.exempt[w] : 0);
  uint32_t row[2] = {NONE, NONE};
  for (Outcome outcome = AGAIN; outcome == AGAIN; step->cost += (uint32_t)n / 4) {
    row[0] = NONE;
    outcome = follow_closed(&self, n) ? guard_risks(&self, row, n) : DEAD;
    if (outcome == SETTLED && !bits_meet(self.forced, self.undecided, n)) outcome = find_row(&self, row, n);
    if (outcome == DEAD) return false;
  }
  uint32_t forced = bits_common(self.forced, self.undecided, n);
  step->idle &= !forced && row[0] == NONE && !hit->minimal;
  if (!forced && row[0] == NONE) return true;
  uint32_t *symbols = stack_push(step->stack, MAX(forced, 2) * sizeof *symbols);
  if (forced) bits_list_common(self.forced, self.undecided, n, symbols), row[0] = row[1] = symbols[0];
  else memcpy(symbols, row, sizeof row);
  if (step->may_run) step->run = (Word){symbols, forced};
  if (!step->forced) step->order = (Word){symbols, forced ? 1 : 2}, step->forced = true;
  step->accepts = false;
  offer_finish(&self, row, n);
  return !step->price || pack(&self, n);
}

static bool step_graph(const Leaf *leaf, void *local, void **state, Step *step) {
  (void)local;
  return step->words == 1   ? step_pairs(leaf, state, step, 1)
         : step->words == 2 ? step_pairs(leaf, state, step, 2)
                            : step_pairs(leaf, state, step, step->words);
}

static void graph_residue(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue) {
  const Hit *hit = (const Hit *)leaf;
  size_t n = step->words, size = 2 * n;
  const Bits *undecided = state, *forced = undecided + n, *at_risk = forced + n;
  Bits *sets = stack_room(step->stack, (2 + bits_count(at_risk, n)) * n * sizeof *sets);
  (void)local;
  for (size_t w = 0; w < n; w++) sets[w] = undecided[w], sets[n + w] = forced[w] & undecided[w];
  EACH_BIT(symbol, at_risk, n)
    for (size_t w = 0; w < n; w++) sets[size++] = hit->neighbours[symbol * n + w] & undecided[w];
  fingerprint_add(&residue->print, fingerprint_of(sets, size * sizeof *sets));
  bits_or(residue->named, hit->minimality.exempt ? step->open : undecided, n);
}

const LeafOps KERNEL(pair_hit_ops) = {.step = step_graph, .residue = graph_residue};
