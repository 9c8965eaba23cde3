/* Chooses how the rows are held, and does the parts of a dense step that are not worth a kernel. */
#include "leaf/hit.h"

#include "base/lanes.h"

static const Bits *row_of(const Hit *hit, const HitState *state, size_t at, Bits scratch[MOST_PLANES]) {
  if (hit->rows->words > MOST_PLANES) return family_bits(hit->rows, state->planes[at]);
  for (size_t w = 0; w < hit->rows->words; w++) scratch[w] = state->planes[w * state->stride + at];
  return scratch;
}

static int64_t quota_value(const Quota *quota, Word path) {
  int64_t value = 0;
  for (size_t i = 0; i < path.length; i++) value += quota->weights[path.at[i]];
  return value;
}

bool quotas_in_play(const Hit *hit, const Step *step) {
  for (const Quota *quota = hit->minimality.quotas; quota < hit->minimality.quotas + hit->minimality.quota_count;
       quota++)
    if (quota_value(quota, step->path) - quota->heaviest < quota->need) return true;
  return false;
}

/* A quota excuses a symbol while the other symbols weigh less than it needs. That only ever stops being so. */
bool quotas_spare(const Hit *hit, uint32_t symbol, const Bits *fatal, bool lost, Step *step) {
  size_t n = step->words;
  Bits *once = stack_room(step->stack, 2 * n * sizeof(Bits)), *twice = once + n;
  bool excused = false;
  bits_clear(once, 2 * n);
  for (const Quota *quota = hit->minimality.quotas; quota < hit->minimality.quotas + hit->minimality.quota_count;
       quota++) {
    int64_t gap = quota->need - quota_value(quota, step->path) + quota->weights[symbol];
    if (!quota->weights[symbol] || gap <= 0) continue;
    if (quota->heaviest + quota->lightest < gap) return true;
    excused = true;
    if (quota->heaviest < gap) bits_or(once, fatal, n);
    if (quota->lightest >= gap || quota->lightest == quota->heaviest) continue;
    for (size_t w = 0; w < n; w++)
      for (Bits left = fatal[w] & step->open[w]; left; left &= left - 1) {
        int64_t weight = quota->weights[w * 64 + lowest(left)];
        if (weight < gap) once[w] |= left & -left;
        if (weight + quota->lightest < gap) twice[w] |= left & -left;
      }
  }
  for (size_t w = 0; w < n; w++) {
    step->open[w] &= ~fatal[w] | once[w];
    step->last[w] |= fatal[w] & ~twice[w];
  }
  return excused || !lost;
}

Packing packing_start(Step *step) {
  Packing packing = {stack_push(step->stack, step->words * sizeof(Bits)), 0};
  bits_clear(packing.used, step->words);
  return packing;
}

bool packing_add(Packing *packing, Word row, const Step *step) {
  int64_t cheapest = step->slack + 1;
  for (size_t i = 0; i < row.length; i++) {
    if (bits_has(packing->used, row.at[i])) return true;
    if (bits_has(step->open, row.at[i])) cheapest = MIN(cheapest, step->price[row.at[i]]);
  }
  for (size_t i = 0; cheapest && i < row.length; i++)
    if (bits_has(step->open, row.at[i])) bits_add(packing->used, row.at[i]);
  packing->total += cheapest;
  return packing->total <= step->slack;
}

void packing_finish(const Packing *packing, Step *step) {
  for (size_t w = 0; w < step->words; w++)
    for (Bits left = step->open[w] & ~packing->used[w]; left; left &= left - 1)
      if (step->price[w * 64 + lowest(left)] > step->slack - packing->total) step->open[w] ^= left & -left;
}

/* The pivot, which is the shortest row, is packed first. */
bool dense_packing(const Hit *hit, const HitState *state, Step *step) {
  Packing packing = packing_start(step);
  uint32_t *members = stack_room(step->stack, hit->rows->symbols * sizeof *members);
  for (size_t i = 0; i <= state->unhit.count; i++) {
    Bits scratch[MOST_PLANES] = {0};
    const Bits *row = i ? row_of(hit, state, state->unhit.start + i - 1, scratch) : step->pivot;
    if (bits_meet(row, packing.used, hit->rows->words)) continue;
    if (!packing_add(&packing, (Word){members, bits_list(row, hit->rows->words, members)}, step)) return false;
  }
  packing_finish(&packing, step);
  return true;
}

/* Returns false, and names nothing, for a group with a row that no open symbol hits. */
static bool print_group(const Hit *hit, const HitState *state, Group group, Step *step, Residue *residue,
                        Fingerprint *print) {
  size_t n = step->words;
  Bits *masked = stack_room(step->stack, group.count * n * sizeof(Bits));
  for (size_t i = 0; i < group.count; i++) {
    Bits scratch[MOST_PLANES] = {0};
    const Bits *row = row_of(hit, state, group.start + i, scratch);
    Bits any = 0;
    for (size_t w = 0; w < hit->rows->words; w++) any |= masked[i * n + w] = row[w] & step->open[w];
    if (!any) return false;
  }
  for (size_t i = 0; i < group.count; i++) bits_or(residue->named, masked + i * n, n);
  *print = fingerprint_of(masked, group.count * n * sizeof(Bits));
  step->cost += (uint32_t)(group.count * n / 32);
  return true;
}

static void dense_residue(const Leaf *leaf, void *local, const void *argument, Step *step, Residue *residue) {
  const Hit *hit = (const Hit *)leaf;
  const HitState *state = argument;
  (void)local;
  Fingerprint all = {0}, one = {0};
  print_group(hit, state, state->unhit, step, residue, &all);
  fingerprint_mix(&all, state->lenient);
  for (uint32_t g = 0; g < state->groups; g++) {
    if (!print_group(hit, state, state->critical[g], step, residue, &one)) continue;
    if (state->lenient) fingerprint_mix(&one, state->critical[g].symbol);
    fingerprint_add(&all, one);
  }
  for (size_t q = 0; state->lenient && q < hit->minimality.quota_count; q++)
    fingerprint_mix(&all, (uint64_t)quota_value(&hit->minimality.quotas[q], step->path));
  /* The rows that a parent hits are part of the residue too, though it may be closed. */
  for (size_t i = 0; hit->minimality.parents && i < state->unhit.count; i++) {
    Bits scratch[MOST_PLANES] = {0};
    fingerprint_mix(&all, hash_bytes(row_of(hit, state, state->unhit.start + i, scratch), step->words * sizeof(Bits)));
  }
  if (state->lenient || hit->minimality.exempt) bits_or(residue->named, step->open, step->words);
  fingerprint_add(&residue->print, all);
}

void wide_root_run(const Hit *hit, Step *step) {
  size_t n = step->words;
  Bits *forced = memset(stack_push(step->stack, n * sizeof(Bits)), 0, n * sizeof(Bits));
  for (size_t r = 0; r < hit->rows->count; r++)
    if (bits_common(family_bits(hit->rows, r), step->open, n) == 1) family_mark(hit->rows, r, forced);
  bits_and(forced, step->open, n);
  uint32_t *run = stack_push(step->stack, bits_count(forced, n) * sizeof *run);
  step->run = (Word){run, bits_list(forced, n, run)};
}

const HitState *wide_after_run(const Hit *hit, Step *step) {
  HitState *state = memcpy(stack_push(step->stack, sizeof *state), hit->root, sizeof *state);
  state->planes = stack_push(step->stack, hit->rows->count * sizeof(Bits));
  state->total = 0;
  for (size_t r = 0; r < hit->rows->count; r++)
    if (!family_meets(hit->rows, r, step->chosen)) state->planes[state->total++] = r;
  state->unhit.count = state->total;
  return state;
}

static const HitState *dense_root(Scope *scope, const Hit *hit) {
  const Family *rows = hit->rows;
  size_t planes = rows->words > MOST_PLANES ? 1 : rows->words, stride = rows->count + MOST_LANES;
  HitState *root = NEW(scope, HitState, 1);
  *root = (HitState){.planes = bits_new(scope, planes * stride),
                     .stride = (uint32_t)stride,
                     .total = (uint32_t)rows->count,
                     .unhit = {0, (uint32_t)rows->count, NONE},
                     .lenient = hit->minimality.quota_count > 0};
  for (size_t w = 0; w < planes; w++)
    for (size_t r = 0; r < stride; r++)
      root->planes[w * stride + r] = r >= rows->count            ? ~(Bits)0
                                     : rows->words > MOST_PLANES ? r
                                                                 : family_bits(rows, r)[w];
  return root;
}

const Leaf *hit_leaf(Scope *scope, const Family *rows, const Bits *open, const Minimality *minimality) {
  Hit *hit = NEW(scope, Hit, 1);
  hit->minimal = minimality != NULL;
  if (minimality) hit->minimality = *minimality;
  const char *critical = minimality ? ", with critical rows" : "";
  const Family *parents = hit->minimality.parents;
  for (size_t s = 0; parents && s < parents->count; s++)
    hit->most_parents = MAX(hit->most_parents, (uint32_t)family_list(parents, s).length);
  if (!parents && !hit->minimality.quota_count && (hit->neighbours = pair_neighbours(scope, rows, open))) {
    hit->symbols = rows->symbols;
    hit->leaf = leaf_make(scope, PICK_KERNEL(pair_hit_ops), ORDER_ROWS, "hit: %zu rows fused into a graph%s",
                          rows->count, critical);
    return &hit->leaf;
  }
  size_t members = family_members(rows);
  bool dense = parents || hit->minimality.quota_count || family_suits_bits(rows->symbols, rows->count, members);
  hit->rows = family_distinct(scope, rows, open, dense, NULL);
  if (members <= 8 * rows->count) hit->rows = family_by_neighbourhood(scope, hit->rows);
  if (hit->rows->count > INT32_MAX / (2 + hit->most_parents))
    fail(scope, KII_MEMORY_LIMIT, "there are too many rows to hit");
  LeafOps *ops = NEW(scope, LeafOps, 1);
  if (dense) {
    hit->root = dense_root(scope, hit);
    *ops = (LeafOps){.step = PICK_KERNEL(hit_kernels)->by_words[rows->words > MOST_PLANES ? 0 : rows->words],
                     .residue = dense_residue,
                     .one_at_a_time = parents || rows->words <= MOST_PLANES};
  } else {
    hit->rows_of = family_transpose(scope, hit->rows, false);
    *ops = sparse_hit_ops;
  }
  hit->leaf = leaf_make(scope, ops, ORDER_ROWS, "hit: %zu rows fused into %zu %s%s", rows->count, hit->rows->count,
                        dense ? "bit masks" : "lists", critical);
  return &hit->leaf;
}
