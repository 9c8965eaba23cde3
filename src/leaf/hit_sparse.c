/* Short rows over many symbols. Copying the rows in play would cost more than the few that a symbol touches, so each
 * worker keeps counters, and brings them in line with the subset that it is asked about. */
#include "leaf/hit.h"

enum { PIVOT_CANDIDATES = 64, PACKED_ROWS = 4096, FEW_WORDS = 256 };

/* A row's tally has the number of its chosen symbols in the low half, and their sum in the high half. */
static uint64_t tally_of(uint32_t symbol) { return (uint64_t)symbol << 32 | 1; }
static uint32_t hits_in(uint64_t tally) { return (uint32_t)tally; }
static uint32_t only_hitter(uint64_t tally) { return (uint32_t)(tally >> 32); }

typedef struct {
  const Hit *hit;
  uint64_t *tallies;
  uint32_t *choices;  /* each row's open symbols; and its chosen ones, which spares an update when one is taken */
  uint32_t *critical; /* rows, for each chosen symbol */
  uint32_t *taken;    /* the symbols that the counters reflect */
  uint32_t *weak;     /* those that the fresh ones left with one critical row */
  size_t weakened, depth, unhit_count, row_words, work;
  Bits *open, *unhit, *running;
  Bits *tight, *tight_words; /* rows with at most one open symbol; and the words that may have an unhit one */
} Counters;

static void *make_counters(const Leaf *leaf, Scope *scope) {
  const Hit *hit = (const Hit *)leaf;
  size_t count = hit->rows->count, words = words_for(count);
  Counters *self = NEW(scope, Counters, 1);
  *self = (Counters){.hit = hit,
                     .tallies = NEW(scope, uint64_t, count),
                     .choices = NEW(scope, uint32_t, count),
                     .critical = NEW(scope, uint32_t, hit->rows->symbols),
                     .taken = NEW(scope, uint32_t, hit->rows->symbols),
                     .weak = NEW(scope, uint32_t, hit->rows->symbols),
                     .unhit_count = count,
                     .row_words = words,
                     .open = bits_new(scope, hit->rows->words),
                     .running = bits_new(scope, hit->rows->words),
                     .unhit = bits_full(scope, count),
                     .tight = bits_full(scope, count),
                     .tight_words = bits_full(scope, words)};
  return self;
}

/* Returns false if a chosen symbol that needs a critical row is left with none. */
static bool take(Counters *self, uint32_t symbol) {
  const Bits *exempt = self->hit->minimality.exempt;
  Word rows = family_list(self->hit->rows_of, symbol);
  bool needed = true;
  uint64_t *tallies = self->tallies;
  Bits *unhit = self->unhit;
  uint32_t own = 0, *critical = self->critical;
  for (const uint32_t *r = rows.at; r < rows.at + rows.length; r++) {
    uint32_t row = *r;
    uint64_t before = tallies[row];
    tallies[row] = before + tally_of(symbol);
    if (!before) {
      unhit[row / 64] ^= bit_of(row);
      own++;
    } else if (hits_in(before) == 1 && --critical[only_hitter(before)] <= 1) {
      if (critical[only_hitter(before)]) self->weak[self->weakened++] = only_hitter(before);
      else needed &= exempt && bits_has(exempt, only_hitter(before));
    }
  }
  self->unhit_count -= self->critical[symbol] = own;
  self->taken[self->depth++] = symbol;
  self->work += rows.length;
  return needed && (self->critical[symbol] || (exempt && bits_has(exempt, symbol)));
}

static void return_to(Counters *self, size_t depth) {
  uint64_t *tallies = self->tallies;
  Bits *unhit = self->unhit;
  uint32_t *critical = self->critical;
  while (self->depth > depth) {
    uint32_t symbol = self->taken[--self->depth];
    Word rows = family_list(self->hit->rows_of, symbol);
    self->unhit_count += critical[symbol];
    critical[symbol] = 0;
    for (const uint32_t *r = rows.at; r < rows.at + rows.length; r++) {
      uint32_t row = *r;
      uint64_t after = tallies[row] -= tally_of(symbol);
      if (!after) unhit[row / 64] |= bit_of(row);
      else if (hits_in(after) == 1) critical[only_hitter(after)]++;
    }
    for (size_t i = 0; self->row_words > FEW_WORDS && i < rows.length; i++)
      bits_add(self->tight_words, rows.at[i] / 64);
  }
}

/* A symbol with one critical row left would lose it to any other symbol of that row. */
static void guard_last_row(const Counters *self, uint32_t symbol, Step *step) {
  const Bits *exempt = self->hit->minimality.exempt;
  if (self->critical[symbol] != 1 || (exempt && bits_has(exempt, symbol))) return;
  const uint32_t *r = family_list(self->hit->rows_of, symbol).at;
  while (hits_in(self->tallies[*r]) != 1) r++;
  Word row = family_list(self->hit->rows, *r);
  for (size_t i = 0; i < row.length; i++) bits_drop(step->open, row.at[i]);
}

static void follow_open(Counters *self, const Step *step) {
  size_t words = step->words;
  Bits *restrict now = stack_room(step->stack, words * sizeof *now);
  for (size_t w = 0; w < words; w++) now[w] = step->open[w] | step->chosen[w];
  for (size_t w = 0; (w = bits_next_difference(now, self->open, w, words)) < words; w++) {
    Bits open = now[w];
    for (Bits changed = open ^ self->open[w]; changed; changed &= changed - 1) {
      Word rows = family_list(self->hit->rows_of, w * 64 + lowest(changed));
      uint32_t change = open & changed & -changed ? 1 : NONE;
      for (size_t i = 0; i < rows.length; i++) {
        uint32_t r = rows.at[i];
        if ((self->choices[r] += change) > 1) bits_drop(self->tight, r);
        else bits_add(self->tight, r), bits_add(self->tight_words, r / 64);
      }
      self->work += rows.length;
    }
    self->open[w] = open;
  }
}

/* The first tight row if there is one; else the shortest of the first few, which neighbour those already hit. */
static uint32_t choose_row(Counters *self, size_t first_word) {
  EACH_BIT(w, self->tight_words, words_for(self->row_words)) {
    if (self->tight[w] & self->unhit[w]) return w * 64 + lowest(self->tight[w] & self->unhit[w]);
    if (self->row_words > FEW_WORDS) bits_drop(self->tight_words, w);
  }
  uint32_t best = NONE, seen = 0;
  EACH_BIT(offset, self->unhit + first_word, self->row_words - first_word) {
    uint32_t r = (uint32_t)first_word * 64 + offset;
    if (best == NONE || self->choices[r] < self->choices[best]) best = r;
    if (self->choices[best] == 2 || ++seen == MIN(self->unhit_count, PIVOT_CANDIDATES)) break;
  }
  return best;
}

/* A symbol that finishes is in every unhit row, so in the pivot. */
static void offer_finish(Counters *self, Word pivot, Step *step) {
  const Hit *hit = self->hit;
  uint32_t *finishing = stack_room(step->stack, pivot.length * sizeof *finishing), count = 0;
  for (size_t i = 0; i < pivot.length; i++) {
    uint32_t symbol = pivot.at[i];
    if (!bits_has(step->open, symbol) || family_list(hit->rows_of, symbol).length < self->unhit_count) continue;
    self->weakened = 0;
    bool needed = take(self, symbol), finishes = !self->unhit_count;
    return_to(self, self->depth - 1);
    if (hit->minimal && !needed) bits_drop(step->open, symbol);
    if (finishes && hit->minimal && !hit->minimality.exempt) bits_add(step->last, symbol);
    if (finishes && bits_has(step->finish, symbol)) finishing[count++] = symbol;
  }
  bits_clear(step->finish, step->words);
  while (count) bits_add(step->finish, finishing[--count]);
}

/* The symbols that are the only open ones of unhit rows. False if such a row has none. */
static bool gather_run(Counters *self, Step *step) {
  uint32_t *run = stack_room(step->stack, MIN(self->unhit_count, self->hit->rows->symbols) * sizeof *run), count = 0;
  bool alive = true;
  EACH_BIT(w, self->tight_words, words_for(self->row_words))
    for (Bits left = self->tight[w] & self->unhit[w]; alive && left; left &= left - 1, self->work++) {
      Word row = family_list(self->hit->rows, w * 64 + lowest(left));
      size_t i = 0;
      while (i < row.length && !bits_has(self->open, row.at[i])) i++;
      if ((alive = i < row.length) && !bits_has(self->running, row.at[i]))
        bits_add(self->running, run[count++] = row.at[i]);
    }
  for (size_t i = 0; i < count; i++) bits_drop(self->running, run[i]);
  stack_keep(step->stack, count * sizeof *run);
  step->run = (Word){run, count};
  return alive;
}

static bool pack(Counters *self, size_t first_word, Step *step) {
  Packing packing = packing_start(step);
  size_t seen = 0;
  EACH_BIT(offset, self->unhit + first_word, self->row_words - first_word) {
    if (!packing_add(&packing, family_list(self->hit->rows, first_word * 64 + offset), step)) return false;
    if (++seen == PACKED_ROWS) break;
  }
  packing_finish(&packing, step);
  self->work += seen;
  return true;
}

/* The state is the first word of rows that has an unhit one. */
static bool step_sparse(const Leaf *leaf, void *local, void **state, Step *step) {
  const Hit *hit = (const Hit *)leaf;
  Counters *self = local;
  Word fresh = fresh_symbols(step);
  return_to(self, step->path.length - fresh.length);
  self->work = self->weakened = 0;
  for (size_t i = 0; i < fresh.length; i++)
    if (!take(self, fresh.at[i]) && hit->minimal) return false;
  /* The row that put a symbol in a run has no other open one. */
  if (hit->minimal && fresh.length == 1) guard_last_row(self, latest(step), step);
  for (size_t i = 0; hit->minimal && i < self->weakened; i++) guard_last_row(self, self->weak[i], step);
  size_t first_word = *state ? *(size_t *)*state : 0;
  while (first_word + 1 < self->row_words && !self->unhit[first_word]) first_word++;
  *(size_t *)(*state = stack_push(step->stack, sizeof first_word)) = first_word;
  step->idle &= !self->unhit_count && !hit->minimal;
  if (!self->unhit_count) return true;
  follow_open(self, step);
  uint32_t row = choose_row(self, first_word);
  if (!self->choices[row] || (step->price && !pack(self, first_word, step))) return false;
  if (self->choices[row] == 1 && step->may_run && !gather_run(self, step)) return false;
  step->accepts = false;
  if (self->choices[row] < step->pivot_size) {
    step->pivot_size = self->choices[row];
    bits_clear(step->pivot, step->words);
    family_mark(hit->rows, row, step->pivot);
  }
  offer_finish(self, family_list(hit->rows, row), step);
  step->cost += (uint32_t)(self->work / 64);
  return true;
}

/* Rows are named by number, and their open symbols are named too. */
static void sparse_residue(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue) {
  const Hit *hit = (const Hit *)leaf;
  Counters *self = local;
  (void)state;
  return_to(self, step->path.length);
  follow_open(self, step);
  Fingerprint all = fingerprint_of(self->unhit, self->row_words * sizeof(Bits));
  EACH_BIT(r, self->unhit, self->row_words) family_mark(hit->rows, r, residue->named);
  size_t work = self->unhit_count + self->row_words;
  for (size_t i = 0; hit->minimal && i < self->depth; i++) {
    Word rows = family_list(hit->rows_of, self->taken[i]);
    bool safe = hit->minimality.exempt && bits_has(hit->minimality.exempt, self->taken[i]);
    for (size_t j = 0; j < rows.length && !safe; j++, work++)
      safe = hits_in(self->tallies[rows.at[j]]) == 1 && self->choices[rows.at[j]] == 1;
    Fingerprint group = {0};
    for (size_t j = 0; j < rows.length && !safe; j++) {
      if (hits_in(self->tallies[rows.at[j]]) != 1) continue;
      fingerprint_mix(&group, rows.at[j]);
      family_mark(hit->rows, rows.at[j], residue->named);
    }
    fingerprint_add(&all, group);
  }
  if (hit->minimality.exempt) bits_or(residue->named, step->open, step->words);
  fingerprint_add(&residue->print, all);
  step->cost += (uint32_t)(work / 16);
}

const LeafOps sparse_hit_ops = {.local = make_counters, .step = step_sparse, .residue = sparse_residue};
