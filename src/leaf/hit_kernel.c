/* One step over dense rows. Each state holds compact arrays of the rows still in play, so the work shrinks with
 * depth. `P` is the number of planes, a constant in each copy of the code; 0 stands for rows held by number. */
#include "base/lanes.h"
#include "leaf/hit.h"

#define EACH_PLANE _Pragma("GCC unroll 4") for (size_t p = 0; p < P; p++)

typedef struct {
  const Hit *hit;
  const Bits *from;
  Bits *to;
  size_t from_stride, to_stride, end; /* `end` is where the next group goes */
  Step *step;
  Bits *common; /* receives the symbols that are in every kept row */
  Bits *useful; /* and, for unhit rows, those that are in any */
} Sieve;

/* Keeps the rows that have `with`, unless that is NONE, and lack `without`, unless that is NONE. */
typedef struct {
  uint32_t with, without;
} Test;

INLINE Lanes lacks(const Sieve *sieve, size_t at, uint32_t symbol, const size_t P) {
  size_t plane = P == 1 ? 0 : symbol / 64;
  return lanes_zero(lanes_load(sieve->from + plane * sieve->from_stride + at) & bit_of(symbol));
}

INLINE Group close_group(Sieve *sieve, size_t count, uint32_t symbol, const size_t P) {
  Group group = {(uint32_t)sieve->end, (uint32_t)count, symbol};
  EACH_PLANE lanes_store(sieve->to + p * sieve->to_stride + sieve->end + count, lanes_all(~(Bits)0));
  sieve->end += (count + LANES - 1) / LANES * LANES;
  return group;
}

/* Copies the rows that pass the test. For critical rows, `*least` becomes 0 if one has no open symbol. For `unhit`
 * rows, it becomes the fewest open symbols in a row, above the place of the first such row in the source. */
INLINE size_t sift_planes(Sieve *sieve, Group group, Test test, const bool has_with, const bool unhit, uint64_t *least,
                          const size_t P) {
  Lanes open[MOST_PLANES], common[MOST_PLANES], useful[MOST_PLANES] = {0},
                                                best = lanes_all(LANES_ORDERED | (LANES_ORDERED - 1)), safe = {0};
  Lanes place = lanes_numbered() + (LANES_ORDERED + group.start);
  EACH_PLANE open[p] = lanes_all(sieve->step->open[p]), common[p] = lanes_all(~(Bits)0);
  const Bits *from = sieve->from;
  Bits *to = sieve->to + sieve->end;
  size_t count = 0, from_stride = sieve->from_stride, to_stride = sieve->to_stride;
  const Sieve source = *sieve;
  for (size_t at = group.start; at < group.start + group.count; at += LANES, place += LANES) {
    Lanes keep = test.without != NONE ? lacks(&source, at, test.without, P) : lanes_all(~(Bits)0), seen = {0};
    if (has_with) keep &= ~lacks(&source, at, test.with, P);
    unsigned mask = lanes_mask(keep);
    EACH_PLANE {
      Lanes rows = lanes_load(from + p * from_stride + at);
      lanes_store(to + p * to_stride + count, lanes_pack(rows, mask));
      common[p] &= rows | ~keep;
      if (unhit) seen += lanes_ones(rows & open[p]), useful[p] |= rows & keep;
      else seen |= rows & open[p];
    }
    count += ones(mask);
    if (unhit) best = lanes_min(best, (seen | (~keep & 0xffff)) << 32 | place);
    else safe |= lanes_zero(seen) & keep;
  }
  EACH_PLANE sieve->common[p] = lanes_and(common[p]);
  if (unhit) EACH_PLANE sieve->useful[p] = ~lanes_and(~useful[p]);
  *least = unhit ? lanes_least(best) - LANES_ORDERED : !lanes_mask(safe);
  /* Only a symbol that must be absent stops the padding. */
  return test.without != NONE ? count : count - (LANES - 1 - (group.count + LANES - 1) % LANES);
}

/* The same for wide rows. Reading stops once nothing is common, so a safe critical row may go unnoticed. */
INLINE size_t sift_numbers(Sieve *sieve, Group group, Test test, const bool unhit, uint64_t *least) {
  const Family *rows = sieve->hit->rows;
  const Bits *open = sieve->step->open;
  Bits *to = sieve->to + sieve->end, *common = sieve->common, any = 1;
  size_t count = 0, n = rows->words;
  *least = unhit ? UINT64_MAX : 1;
  memset(common, 0xff, n * sizeof *common);
  for (size_t at = group.start; at < group.start + group.count; at++) {
    const Bits *row = family_bits(rows, sieve->from[at]);
    if ((test.with != NONE && !bits_has(row, test.with)) || (test.without != NONE && bits_has(row, test.without)))
      continue;
    to[count++] = sieve->from[at];
    if (any || unhit) {
      Bits seen = any = 0;
      for (size_t w = 0; w < n; w++) common[w] &= row[w], any |= common[w] & open[w], seen |= row[w] & open[w];
      if (!unhit && !seen) return *least = 0;
    }
    if (unhit) *least = MIN(*least, (uint64_t)bits_common(row, open, n) << 32 | at);
  }
  return count;
}

INLINE size_t sift(Sieve *sieve, Group group, Test test, const bool has_with, const bool unhit, uint64_t *least,
                   const size_t P) {
  return P ? sift_planes(sieve, group, test, has_with, unhit, least, P)
           : sift_numbers(sieve, group, test, unhit, least);
}

/* A symbol in all of a group's rows would leave it none, so it is closed. A row with no open symbol is critical for
 * good, and its group is forgotten. */
INLINE bool keep_critical(Sieve *sieve, HitState *state, Group group, Test test, const bool fresh, const size_t P) {
  uint64_t at_risk = 0;
  size_t count = sift(sieve, group, test, fresh, false, &at_risk, P);
  if (!at_risk) return true;
  state->critical[state->groups++] = close_group(sieve, count, group.symbol, P);
  state->total += (uint32_t)count;
  if (state->lenient) return quotas_spare(sieve->hit, group.symbol, sieve->common, !count, sieve->step);
  bits_remove(sieve->step->open, sieve->common, P ? P : sieve->step->words);
  return count > 0;
}

INLINE bool step_critical(Sieve *sieve, const HitState *parent, HitState *state, const size_t P) {
  const Minimality *minimality = &sieve->hit->minimality;
  uint32_t symbol = latest(sieve->step);
  if (symbol == NONE) __builtin_unreachable();
  for (uint32_t g = 0; g < parent->groups; g++)
    if (!keep_critical(sieve, state, parent->critical[g], (Test){NONE, symbol}, false, P)) return false;
  if (minimality->exempt && bits_has(minimality->exempt, symbol)) return true;
  Group taken = {parent->unhit.start, parent->unhit.count, symbol};
  Word parents = minimality->parents ? family_list(minimality->parents, symbol) : (Word){0};
  for (size_t i = 0; i < parents.length; i++)
    if (!keep_critical(sieve, state, taken, (Test){symbol, parents.at[i]}, true, P)) return false;
  return parents.length || keep_critical(sieve, state, taken, (Test){symbol, NONE}, true, P);
}

/* `common` holds the symbols that hit every unhit row. */
INLINE void offer_finish(const Hit *hit, const HitState *state, const Bits *common, Step *step, const size_t n) {
  const Minimality *minimality = &hit->minimality;
  bits_and(step->finish, common, n);
  if (hit->minimal && !state->lenient && !minimality->exempt) bits_or(step->last, common, n);
  for (size_t w = 0; minimality->parents && w < n; w++)
    for (Bits left = step->finish[w] & step->open[w]; left; left &= left - 1)
      if (family_meets(minimality->parents, w * 64 + lowest(left), common)) step->finish[w] ^= left & -left;
}

INLINE bool step_dense(const Leaf *leaf, void **slot, Step *step, const size_t P) {
  const Hit *hit = (const Hit *)leaf;
  bool single = P ? step->path.length : step->fresh == 1;
  const HitState *parent = single ? *slot : !P && step->fresh ? wide_after_run(hit, step) : hit->root;
  size_t n = P ? P : step->words, groups = parent->groups + MAX(hit->most_parents, 1);
  size_t stride = parent->total + (size_t)hit->most_parents * parent->unhit.count + (groups + 2) * LANES;
  size_t head = (sizeof(HitState) + groups * sizeof(Group) + 7) & ~(size_t)7;
  HitState *state = *slot = stack_push(step->stack, head + (MAX(P, 1) * stride + (P ? 0 : n)) * sizeof(Bits));
  Bits *planes = (Bits *)(void *)((char *)state + head), narrow[MOST_PLANES], useful[MOST_PLANES];
  *state =
      (HitState){.planes = planes, .stride = (uint32_t)stride, .lenient = parent->lenient && quotas_in_play(hit, step)};
  Sieve sieve = {hit, parent->planes, planes, parent->stride, stride, 0, step, P ? narrow : planes + stride, useful};
  step->cost += (uint32_t)(parent->total * n / 256);
  if (hit->minimal && single && !step_critical(&sieve, parent, state, P)) return false;
  uint64_t least = 0;
  size_t count = sift(&sieve, parent->unhit, (Test){NONE, single ? latest(step) : NONE}, false, true, &least, P);
  state->unhit = close_group(&sieve, count, NONE, P);
  state->total += (uint32_t)count;
  offer_finish(hit, state, sieve.common, step, n);
  step->idle &= !count && !hit->minimal;
  if (!count) return true;
  uint32_t size = (uint32_t)(least >> 32), at = (uint32_t)least;
  if (!size) return false;
  step->accepts = false;
  /* A symbol that hits no unhit row could never have a critical one. */
  if (hit->minimal && !state->lenient && !hit->minimality.exempt && !(step->off & RULE_USELESS_SYMBOLS))
    EACH_PLANE step->open[p] &= useful[p];
  if (!P && size == 1 && !step->fresh && step->may_run) wide_root_run(hit, step);
  if (size < step->pivot_size) {
    step->pivot_size = size;
    EACH_PLANE step->pivot[p] = parent->planes[p * parent->stride + at];
    if (!P) bits_copy(step->pivot, family_bits(hit->rows, parent->planes[at]), n);
  }
  return !step->price || dense_packing(hit, state, step);
}

#define STEP_WITH(P) \
  static bool step_##P(const Leaf *leaf, void *local, void **state, Step *step) { \
    (void)local; \
    return step_dense(leaf, state, step, P); \
  }
STEP_WITH(0)
STEP_WITH(1)
STEP_WITH(2)
STEP_WITH(3)
STEP_WITH(4)

const HitKernels KERNEL(hit_kernels) = {{step_0, step_1, step_2, step_3, step_4}};
