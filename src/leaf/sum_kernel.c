/* One step of a limit on a sum. Two lower bounds refute symbols and subsets:
 * - the floor: losses already made, with every gain that is still within reach (Angelino et al. 2018);
 * - the profit: a symbol's gain only shrinks as others are chosen, so the present gains, less their symbols'
 *   weights, add up to more than any set of them can save.
 * Branching on the most profitable symbol first makes both tighten quickly along the order. */
#include "base/ratio.h"
#include "leaf/sum.h"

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
    EACH_BIT(s, step->open, step->words) {
      if (weights[s] > slack || !keeps(bounds->state->strips, bounds->state->losses, family_bits(scale->covers, s),
                                       bounds->loss + weights[s] - slack)) {
        bits_drop(step->open, s);
        continue;
      }
      most += weights[s];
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

INLINE size_t gather(Bounds *bounds, Candidate *candidates) {
  const SumState *state = bounds->state;
  const int64_t *weights = bounds->scale->sum->weights;
  Step *step = bounds->step;
  int64_t affordable = bounds->slack + bounds->gain + bounds->rebate + bounds->lax_floor, most = bounds->loss;
  size_t count = 0;
  EACH_BIT(s, step->open, step->words) {
    const Bits *rows = family_bits(bounds->scale->covers, s);
    int64_t loss = weigh(state->strips, state->losses, rows);
    if (MAX(weights[s], 0) + loss > affordable) {
      bits_drop(step->open, s);
      continue;
    }
    int64_t profit = weigh(state->strips + state->losses, state->gains, rows) - weights[s];
    candidates[count++] = (Candidate){profit, loss - profit, loss + MAX(weights[s], 0), s};
    most += MAX(weights[s], 0);
  }
  bounds->state->idle = most <= bounds->slack;
  step->cost += (uint32_t)(count * (state->losses + state->gains + 8) / 256);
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
INLINE void judge_order(Bounds *bounds, const Candidate *candidates, size_t count, Bits *reach, uint32_t *order) {
  const SumState *state = bounds->state;
  const Family *covers = bounds->scale->covers;
  size_t first = state->gains ? state->strips[state->losses].word : covers->words, room = bounds->step->room;
  int64_t profit = bounds->lax_profit, rebate = bounds->lax_floor, slack = bounds->slack;
  bits_clear(reach + first, covers->words - first);
  for (size_t i = count; i--;) {
    Candidate candidate = candidates[i];
    bits_or(reach + first, family_bits(covers, candidate.symbol) + first, covers->words - first);
    rebate += MAX(-bounds->scale->sum->weights[candidate.symbol], 0);
    int64_t least = candidate.change - profit, floor = least;
    if (least <= slack) floor = candidate.loss - rebate - weigh(state->strips + state->losses, state->gains, reach);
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

static bool narrow_falling(Bounds *bounds, Candidate *candidates) {
  Step *step = bounds->step;
  uint32_t symbols = bounds->scale->sum->symbols;
  if (-bounds->gain - bounds->rebate > bounds->slack) return false;
  if (!step->room) bits_clear(step->open, step->words);
  size_t count = drop_unprofitable(bounds, candidates, gather(bounds, candidates));
  sort_candidates(candidates, count, candidates + symbols);
  uint32_t *order = stack_push(step->stack, count * sizeof *order);
  judge_order(bounds, candidates, count, (Bits *)(candidates + 2 * (size_t)symbols), order);
  if (!step->order.at && !bounds->state->idle) step->order = (Word){order, count};
  return bounds->floor <= bounds->slack;
}

/* The rows that a run hits. Adds the weights of all its symbols but the latest. */
static const Bits *take_run(const Scale *scale, Step *step, int64_t *value) {
  Word run = fresh_symbols(step);
  Bits *rows = stack_room(step->stack, scale->covers->words * sizeof *rows);
  bits_clear(rows, scale->covers->words);
  for (size_t i = 0; i < run.length; i++) family_mark(scale->covers, run.at[i], rows);
  for (size_t i = 0; i + 1 < run.length; i++) *value += scale->sum->weights[run.at[i]];
  return rows;
}

static bool step_sum(const Leaf *leaf, void *local, void **slot, Step *step) {
  const SumLeaf *self = (const SumLeaf *)leaf;
  const Scale *scale = self->scale;
  const SumState *parent = *slot;
  if (parent && parent->idle && !self->moving && self->index == NONE) return true;
  const Strip *strips = parent ? parent->strips : scale->strips;
  size_t losses = parent ? parent->losses : scale->losses, gains = parent ? parent->gains : scale->gains;
  SumState *state = *slot = stack_push(step->stack, sizeof *state + (losses + gains) * sizeof(Strip));
  const Bits *rows = parent ? family_bits(scale->covers, latest(step)) : NULL;
  int64_t value = parent ? parent->value + scale->sum->weights[latest(step)] : scale->sum->constant;
  if (step->fresh > 1) rows = take_run(scale, step, &value);
  Bounds bounds = {.scale = scale,
                   .state = state,
                   .step = step,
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
  bool alive = counting                       ? narrow_counting(&bounds)
               : bounds.gain || bounds.rebate ? narrow_falling(&bounds, local)
                                              : bounds.slack >= 0 && narrow_rising(&bounds);
  if (self->index != NONE) step->floors[self->index] = state->value + blocks + bounds.floor;
  if (self->index != NONE || scale->sum->blocks.count) state->idle = false;
  step->idle &= alive && state->idle;
  return alive;
}

static int64_t value_of(const Scale *scale, Word set) {
  int64_t value = scale->sum->constant;
  for (size_t i = 0; i < set.length; i++) value += scale->sum->weights[set.at[i]];
  Bits hit = 0;
  for (size_t k = 0; k < scale->losses + scale->gains; k++) {
    Strip strip = scale->strips[k];
    if (!k || strip.word != scale->strips[k - 1].word) {
      hit = 0;
      for (size_t i = 0; i < set.length; i++) hit |= family_bits(scale->covers, set.at[i])[strip.word];
    }
    value += (k < scale->losses ? strip.weight : -strip.weight) * ones(strip.rows & hit);
  }
  return value;
}

const SumKernels KERNEL(sum_kernels) = {step_sum, value_of};
