#include "leaf/sweep.h"

/* A checkpoint follows as many toggles as it has words, so it costs the memory that they do. */
void sweep_prepare(Scope *scope, Scale *scale) {
  const Family *rows = scale->sum->rows;
  Sweep *sweep = NEW(scope, Sweep, 1);
  *sweep = (Sweep){family_transpose(scope, rows, false), NEW(scope, uint32_t, rows->symbols), {0}};
  Family *covers = family_new(scope, (uint32_t)rows->count, true);
  Bits *cover = bits_new(scope, covers->words);
  for (size_t s = 0, since = covers->words; s < rows->symbols; s++) {
    Word toggles = family_list(sweep->toggles, s);
    for (size_t i = 0; i < toggles.length; i++) cover[toggles.at[i] / 64] ^= bit_of(toggles.at[i]);
    if ((since += toggles.length) >= covers->words) {
      family_add_bits(covers, cover);
      PUSH(scope, sweep->symbol_at, (uint32_t)s);
      since = 0;
    }
    sweep->checkpoint[s] = (uint32_t)covers->count - 1;
  }
  scale->covers = covers;
  scale->sweep = sweep;
}

void sweep_cover(const Scale *scale, uint32_t symbol, size_t from, size_t to, Bits *rows) {
  const Sweep *sweep = scale->sweep;
  const size_t *starts = sweep->toggles->starts.at;
  uint32_t checkpoint = sweep->checkpoint[symbol];
  bits_copy(rows, family_bits(scale->covers, checkpoint) + from, to - from);
  for (size_t i = starts[sweep->symbol_at.at[checkpoint] + 1]; i < starts[symbol + 1]; i++) {
    uint32_t row = sweep->toggles->members.at[i];
    if (row / 64 >= from && row / 64 < to) rows[row / 64 - from] ^= bit_of(row);
  }
}

void sweep_weigh(const Scale *scale, const Strip *strips, size_t count, int64_t *weights) {
  const Family *rows = scale->sum->rows;
  memset(weights, 0, rows->symbols * sizeof *weights);
  for (const Strip *strip = strips; strip < strips + count; strip++)
    for (Bits left = strip->rows; left; left &= left - 1) {
      Word bounds = family_list(rows, strip->word * 64 + lowest(left));
      for (size_t i = 0; i < bounds.length; i++) weights[bounds.at[i]] += i % 2 ? -strip->weight : strip->weight;
    }
  for (size_t s = 1; s < rows->symbols; s++) weights[s] += weights[s - 1];
}

/* A row counts from the last candidate that hits it. A tree of maxima over the symbols finds that one, plus 1. */
void sweep_reach(const Scale *scale, const Strip *strips, size_t count, const Candidate *candidates, size_t length,
                 Stack *stack, int64_t *weights) {
  const Family *rows = scale->sum->rows;
  size_t symbols = rows->symbols;
  if (!length) return;
  uint32_t *tree = memset(stack_room(stack, 2 * symbols * sizeof *tree), 0, 2 * symbols * sizeof *tree);
  for (size_t i = 0; i < length; i++) tree[symbols + candidates[i].symbol] = (uint32_t)i + 1;
  for (size_t node = symbols; --node;) tree[node] = MAX(tree[2 * node], tree[2 * node + 1]);
  memset(weights, 0, length * sizeof *weights);
  for (const Strip *strip = strips; strip < strips + count; strip++)
    for (Bits left = strip->rows; left; left &= left - 1) {
      Word bounds = family_list(rows, strip->word * 64 + lowest(left));
      uint32_t last = 0;
      for (size_t i = 0; i < bounds.length; i += 2)
        for (size_t low = symbols + bounds.at[i], high = symbols + range_end(rows, bounds, i); low < high;
             low = (low + 1) / 2, high /= 2)
          last = MAX(last, MAX(tree[low] & -(uint32_t)(low & 1), tree[high - 1] & -(uint32_t)(high & 1)));
      if (last) weights[last - 1] += strip->weight;
    }
  for (size_t i = length; --i;) weights[i - 1] += weights[i];
}
