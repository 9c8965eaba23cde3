/* One step of a limit on a sum. Two lower bounds refute symbols and subsets:
 * - the floor: losses already made, with every gain that is still within reach (Angelino et al. 2018);
 * - the profit: a symbol's gain only shrinks as others are chosen, so the present gains, less their symbols'
 *   weights, add up to more than any set of them can save.
 * Branching on the most profitable symbol first makes both tighten quickly along the order. */
#include "base/ratio.h"
#include "leaf/sweep.h"

/* A total of profits stops here, where it refutes nothing and cannot overflow. */
#define ENOUGH (6 * SUM_LIMIT)

INLINE int64_t weigh(const Strip *strips, size_t count, const Bits *rows) {
  int64_t weight = 0;
  for (size_t i = 0; i < count; i++) weight += strips[i].weight * ones(strips[i].rows & rows[strips[i].word]);
  return weight;
}

/* Whether the strips keep at least `need` once `rows` are taken. Usually the first strip tells. */
INLINE bool keeps(const Strip *strips, size_t count, const Bits *rows, int64_t need) {
  for (size_t i = 0; i < count && need > 0; i++)
    need -= strips[i].weight * ones(strips[i].rows & ~rows[strips[i].word]);
  return need <= 0;
}

/* Copies what is left of the strips without `rows`, and adds the weights taken and left to the two totals. */
INLINE size_t strike(Strip *to, const Strip *from, size_t count, const Bits *rows, int64_t *taken, int64_t *left) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    Strip strip = from[i];
    Bits struck = rows ? strip.rows & rows[strip.word] : 0;
    strip.rows ^= struck;
    *taken += strip.weight * ones(struck);
    *left += strip.weight * ones(strip.rows);
    to[kept] = strip;
    kept += strip.rows != 0;
  }
  return kept;
}

/* A stable merge sort, most profitable first. `spare` has room for as many again. */
static void sort_candidates(Candidate *at, size_t count, Candidate *spare) {
  if (count <= 16) {
    for (size_t i = 1; i < count; i++) {
      Candidate moved = at[i];
      size_t j = i;
      for (; j && at[j - 1].profit < moved.profit; j--) at[j] = at[j - 1];
      at[j] = moved;
    }
    return;
  }
  size_t half = count / 2;
  sort_candidates(at, half, spare);
  sort_candidates(at + half, count - half, spare);
  memcpy(spare, at, half * sizeof *at);
  for (size_t left = 0, right = half, to = 0; left < half;)
    at[to++] = right < count && at[right].profit > spare[left].profit ? at[right++] : spare[left++];
}

typedef struct {
  const Scale *scale;
  SumState *state;
  Step *step;
  SumScratch *scratch;
  bool greedy;
  int64_t slack;                 /* the limit less the present value */
  int64_t loss, gain;            /* of all rows that are not hit yet */
  int64_t rebate;                /* of all open symbols of negative weight */
  int64_t lax_floor, lax_profit; /* 0, or enough to make that bound useless */
  int64_t floor;                 /* the least that the value can still change by */
} Bounds;

/* No symbol can lower the sum, so each is judged alone. */
static bool narrow_rising(Bounds *bounds) {
  const Scale *scale = bounds->scale;
  Step *step = bounds->step;
  const int64_t *weights = scale->sum->weights;
  int64_t slack = bounds->slack, most = bounds->loss;
  if (scale->lightest > 0) step->room = (uint32_t)MIN(step->room, slack / scale->lightest);
  if (!bounds->loss && scale->lightest == scale->heaviest) {
    if (!step->room) bits_clear(step->open, step->words);
    most = scale->heaviest * bits_count(step->open, step->words);
  } else {
    const SumState *state = bounds->state;
    int64_t *losses = bounds->scratch->losses;
    if (scale->sweep) sweep_weigh(scale, state->strips, state->losses, losses), step->cost += scale->sum->symbols / 32;
    EACH_BIT(s, step->open, step->words) {
      if (weights[s] > slack || (scale->sweep ? weights[s] + losses[s] > slack
                                              : !keeps(state->strips, state->losses, family_bits(scale->covers, s),
                                                       bounds->loss + weights[s] - slack))) {
        bits_drop(step->open, s);
        continue;
      }
      most += weights[s];
      if (scale->sweep) losses[s] += weights[s];
      if (weights[s] + MAX(scale->lightest, 0) > slack) bits_add(step->last, s);
    }
  }
  if (step->room == 1) bits_or(step->last, step->open, step->words);
  bounds->state->idle = most <= slack;
  if (!bounds->state->idle && scale->heaviest > 0 && scale->lightest >= 0 && !(step->off & RULE_PACKING))
    step->price = weights, step->slack = slack;
  return true;
}

/* Every symbol lowers the sum by the same amount, as in `size >= 3`. */
static bool narrow_counting(Bounds *bounds) {
  Step *step = bounds->step;
  int64_t weight = bounds->scale->lightest;
  bounds->floor = weight * MIN(step->room, bits_count(step->open, step->words));
  bounds->state->idle = bounds->slack >= 0;
  if (weight > bounds->slack) bits_clear(step->finish, step->words);
  return bounds->floor <= bounds->slack;
}

INLINE size_t gather(Bounds *bounds, Candidate *candidates, const bool swept) {
  const SumState *state = bounds->state;
  const int64_t *weights = bounds->scale->sum->weights;
  Step *step = bounds->step;
  int64_t affordable = bounds->slack + bounds->gain + bounds->rebate + bounds->lax_floor, most = bounds->loss;
  size_t count = 0;
  if (swept) sweep_weigh(bounds->scale, state->strips, state->losses, bounds->scratch->losses);
  if (swept) sweep_weigh(bounds->scale, state->strips + state->losses, state->gains, bounds->scratch->gains);
  EACH_BIT(s, step->open, step->words) {
    const Bits *rows = swept ? NULL : family_bits(bounds->scale->covers, s);
    int64_t loss = swept ? bounds->scratch->losses[s] : weigh(state->strips, state->losses, rows);
    if (MAX(weights[s], 0) + loss > affordable) {
      bits_drop(step->open, s);
      continue;
    }
    int64_t profit =
        (swept ? bounds->scratch->gains[s] : weigh(state->strips + state->losses, state->gains, rows)) - weights[s];
    candidates[count++] = (Candidate){profit, loss - profit, loss + MAX(weights[s], 0), s};
    most += MAX(weights[s], 0);
  }
  bounds->state->idle = most <= bounds->slack;
  step->cost += (uint32_t)(swept ? bounds->scale->sum->symbols / 16 : count * (state->losses + state->gains + 8) / 256);
  return count;
}

/* Closes the symbols that all the other profits cannot pay for. */
INLINE size_t drop_unprofitable(Bounds *bounds, Candidate *candidates, size_t count) {
  int64_t profit = bounds->lax_profit;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) profit = MIN(profit + MAX(candidates[i].profit, 0), ENOUGH);
  for (size_t i = 0; i < count; i++) {
    Candidate candidate = candidates[i];
    if (candidate.change > bounds->slack) bits_drop(bounds->step->finish, candidate.symbol);
    if (candidate.change - profit + MAX(candidate.profit, 0) > bounds->slack)
      bits_drop(bounds->step->open, candidate.symbol);
    else candidates[kept++] = candidate;
  }
  return kept;
}

/* Goes through the order backwards, so that each symbol is judged with just those that may follow it. */
INLINE void judge_order(Bounds *bounds, const Candidate *candidates, size_t count, uint32_t *order, const bool swept) {
  Bits *reach = bounds->scratch->rows;
  const SumState *state = bounds->state;
  const Family *covers = bounds->scale->covers;
  size_t first = state->gains ? state->strips[state->losses].word : covers->words, room = bounds->step->room;
  int64_t profit = bounds->lax_profit, rebate = bounds->lax_floor, slack = bounds->slack;
  if (swept)
    sweep_reach(bounds->scale, state->strips + state->losses, state->gains, candidates, count, bounds->step->stack,
                bounds->scratch->gains);
  else bits_clear(reach + first, covers->words - first);
  for (size_t i = count; i--;) {
    Candidate candidate = candidates[i];
    if (!swept) bits_or(reach + first, family_bits(covers, candidate.symbol) + first, covers->words - first);
    rebate += MAX(-bounds->scale->sum->weights[candidate.symbol], 0);
    int64_t least = candidate.change - profit, floor = least;
    if (least <= slack)
      floor = candidate.loss - rebate -
              (swept ? bounds->scratch->gains[i] : weigh(state->strips + state->losses, state->gains, reach));
    bounds->floor = MIN(bounds->floor, MAX(least, floor));
    order[i] = candidate.symbol;
    if (MAX(least, floor) > slack) order[i] |= ORDER_BARREN;
    else if (i + 1 == count || floor + bounds->scale->lightest > slack ||
             (!profit && candidate.change - candidates[i + 1].profit > slack))
      order[i] |= ORDER_TERMINAL;
    profit = MIN(profit + MAX(candidate.profit, 0), ENOUGH);
    if (i + room - 1 < count && profit < ENOUGH) profit -= MAX(candidates[i + room - 1].profit, 0);
  }
}

static bool follow_best(Step *step, const Candidate *candidates, size_t count) {
  const Candidate *best = candidates;
  for (size_t i = 1; i < count; i++)
    if (candidates[i].change < best->change) best = &candidates[i];
  step->order = (Word){memcpy(stack_push(step->stack, sizeof best->symbol), &best->symbol, sizeof best->symbol),
                       best->change < 0};
  return step->forced = true;
}

INLINE bool narrow_falling(Bounds *bounds, const bool swept) {
  Candidate *candidates = bounds->scratch->candidates;
  Step *step = bounds->step;
  uint32_t symbols = bounds->scale->sum->symbols;
  if (-bounds->gain - bounds->rebate > bounds->slack) return false;
  if (!step->room) bits_clear(step->open, step->words);
  size_t count = drop_unprofitable(bounds, candidates, gather(bounds, candidates, swept));
  for (size_t i = 0; swept && i < count; i++) bounds->scratch->losses[candidates[i].symbol] = candidates[i].change;
  if (step->room == 1 && !(step->off & RULE_PROFIT)) { /* no symbol has another after it, so no order matters */
    for (size_t i = 0; i < count; i++) bounds->floor = MIN(bounds->floor, candidates[i].change);
    return bounds->floor <= bounds->slack;
  }
  if (bounds->greedy && count && !step->order.at) return follow_best(step, candidates, count);
  sort_candidates(candidates, count, candidates + symbols);
  uint32_t *order = stack_push(step->stack, count * sizeof *order);
  judge_order(bounds, candidates, count, order, swept);
  if (!step->order.at && !bounds->state->idle) step->order = (Word){order, count};
  return bounds->floor <= bounds->slack;
}

/* The rows that the fresh symbols hit, or NULL at the root. */
INLINE const Bits *fresh_rows(const Scale *scale, Word fresh, SumScratch *scratch) {
  size_t words = scale->covers->words;
  if (!fresh.length) return NULL;
  if (fresh.length == 1 && !scale->sweep) return family_bits(scale->covers, fresh.at[0]);
  bits_clear(scratch->rows, words);
  for (size_t i = 0; i < fresh.length; i++) {
    if (scale->sweep) sweep_cover(scale, fresh.at[i], 0, words, scratch->cover);
    bits_or(scratch->rows, scale->sweep ? scratch->cover : family_bits(scale->covers, fresh.at[i]), words);
  }
  return scratch->rows;
}

static bool step_sum(const Leaf *leaf, void *local, void **slot, Step *step) {
  const SumLeaf *self = (const SumLeaf *)leaf;
  const Scale *scale = self->scale;
  const SumState *parent = *slot;
  if (parent && parent->idle && !self->moving && self->index == NONE) return true;
  const Strip *strips = parent ? parent->strips : scale->strips;
  size_t losses = parent ? parent->losses : scale->losses, gains = parent ? parent->gains : scale->gains;
  SumState *state = *slot = stack_push(step->stack, sizeof *state + (losses + gains) * sizeof(Strip));
  Word fresh = fresh_symbols(step);
  const Bits *rows = fresh_rows(scale, fresh, local);
  int64_t value = parent ? parent->value : scale->sum->constant;
  for (size_t i = 0; i < fresh.length; i++) value += scale->sum->weights[fresh.at[i]];
  Bounds bounds = {.scale = scale,
                   .state = state,
                   .step = step,
                   .scratch = local,
                   .greedy = self->greedy,
                   .lax_floor = step->off & RULE_FLOOR ? ENOUGH : 0,
                   .lax_profit = step->off & RULE_PROFIT ? ENOUGH : 0};
  int64_t lost = 0, gained = 0, limit = self->moving ? step->bound : self->limit, blocks = 0, blocks_now = 0;
  state->losses = strike(state->strips, strips, losses, rows, &lost, &bounds.loss);
  state->gains = strike(state->strips + state->losses, strips + losses, gains, rows, &gained, &bounds.gain);
  state->value = value + lost - gained;
  step->cost += (uint32_t)((losses + gains) / 64);
  if (scale->sum->blocks.count) blocks = blocks_floor(scale->sum, step, &blocks_now), step->batch = false;
  bounds.slack = limit - blocks - state->value;
  step->accepts &= state->value + blocks_now <= limit;
  bool counting = !state->losses && !state->gains && scale->lightest == scale->heaviest && scale->lightest < 0;
  if (scale->lightest < 0 && !counting)
    EACH_BIT(s, step->open, step->words) bounds.rebate += MAX(-scale->sum->weights[s], 0);
  bool alive = counting ? narrow_counting(&bounds)
               : bounds.gain || bounds.rebate
                   ? (scale->sweep ? narrow_falling(&bounds, true) : narrow_falling(&bounds, false))
                   : bounds.slack >= 0 && narrow_rising(&bounds);
  if (self->moving && scale->sweep && state->losses + state->gains) step->changes = bounds.scratch->losses;
  if (self->index != NONE) step->floors[self->index] = state->value + blocks + bounds.floor;
  if (self->index != NONE || scale->sum->blocks.count) state->idle = false;
  step->idle &= alive && state->idle;
  return alive;
}

/* The rows are weighed a block of words at a time, so that no memory is needed. */
static int64_t value_of(const Scale *scale, Word set) {
  enum { BLOCK_WORDS = 1024 };
  Bits hit[BLOCK_WORDS], cover[BLOCK_WORDS];
  int64_t value = scale->sum->constant;
  for (size_t i = 0; i < set.length; i++) value += scale->sum->weights[set.at[i]];
  for (size_t from = 0, k = 0, strips = scale->losses + scale->gains; k < strips; from += BLOCK_WORDS) {
    size_t words = MIN(BLOCK_WORDS, scale->covers->words - from);
    bits_clear(hit, words);
    for (size_t i = 0; i < set.length; i++) {
      if (scale->sweep) sweep_cover(scale, set.at[i], from, from + words, cover);
      bits_or(hit, scale->sweep ? cover : family_bits(scale->covers, set.at[i]) + from, words);
    }
    for (; k < strips && scale->strips[k].word < from + words; k++) {
      Strip strip = scale->strips[k];
      value += (k < scale->losses ? strip.weight : -strip.weight) * ones(strip.rows & hit[strip.word - from]);
    }
  }
  return value;
}

const SumKernels KERNEL(sum_kernels) = {step_sum, value_of};
