/* Uniform samples: ranks are drawn from the seed, and fetched in one more pass that skips, by their kept counts, the
 * subsets that hold none. */
#include "base/names.h"
#include "search/engine.h"

#include <stdlib.h>

enum { DRAWS_PER_THREAD = 16 };

typedef struct {
  Big *rank; /* within the subset that the pass has reached */
  size_t index;
  Numbers offsets; /* pairs: a place in the word, and how far into its range of symbols */
} Draw;

/* A subset on the pass's path. Its draws from `next` to `end` are sorted, and lie beyond its first `passed` solutions.
 */
typedef struct {
  size_t next, end;
  uint32_t choice, choices;
  Big passed;
} Visit;

typedef struct {
  Search *search;
  Draw *draws;
  Word *words;
  size_t count, part;
  _Atomic size_t taken;
} Pass;

static int compare_draws(const void *a, const void *b) {
  return big_compare(((const Draw *)a)->rank, ((const Draw *)b)->rank);
}

/* The solutions of one child, not times its width. */
static const Big *count_child(Worker *worker, size_t depth, uint32_t choice, Subset *subset) {
  worker->top = depth;
  bool alive = worker_enter(worker, choice, subset);
  Frame *frame = &worker->frames.at[depth];
  frame->small = frame->big.count = frame->branch.next = frame->branch.end = 0;
  if (!alive) *subset = (Subset){.width = 1};
  Subset single = *subset;
  single.width = 1;
  if (single.choices) count_enter(worker, &single);
  else frame->small = single.ready;
  worker_descend(worker, depth);
  return count_settle(worker, &worker->frames.at[depth]);
}

static void fetch(Worker *worker, Pass *pass, const Draw *draw) {
  Word word =
      worker->search->job.machine->ops->word(worker->walker, draw->rank->count ? (uint32_t)draw->rank->at[0] : 0);
  uint32_t *symbols = scope_copy(&worker->scope, word.at, word.length * sizeof *word.at);
  for (size_t i = 0; i < draw->offsets.count; i += 2) symbols[draw->offsets.at[i]] += draw->offsets.at[i + 1];
  pass->words[draw->index] = (Word){symbols, word.length};
}

/* Moves the draws that fall in the visit's next child into `child`, with ranks within it. */
static void enter_next(Worker *worker, Pass *pass, size_t depth, Visit *visit, Visit *child, Big *before) {
  Scope *scope = &worker->scope;
  Subset subset;
  uint32_t choice = visit->choice++;
  const Big *count = count_child(worker, depth, choice, &subset);
  big_set(scope, before, &visit->passed);
  big_add_times(scope, &visit->passed, count, subset.width);
  for (child->next = visit->next;
       visit->next < visit->end && big_compare(pass->draws[visit->next].rank, &visit->passed) < 0; visit->next++) {
    Draw *draw = &pass->draws[visit->next];
    big_subtract_times(draw->rank, before, 1);
    uint32_t offset = big_divide(scope, draw->rank, count, subset.width, &worker->scratch);
    if (!offset) continue;
    PUSH(scope, draw->offsets, (uint32_t)depth - 1);
    PUSH(scope, draw->offsets, offset);
  }
  child->end = visit->next;
  if (child->next == child->end) return;
  if (subset.width > 1) qsort(pass->draws + child->next, child->end - child->next, sizeof(Draw), compare_draws);
  worker_enter(worker, choice, &subset);
  child->choice = 0;
  child->choices = subset.choices;
  child->passed.count = 0;
  big_add_small(scope, &child->passed, subset.ready);
  while (child->next < child->end && big_compare(pass->draws[child->next].rank, &child->passed) < 0)
    fetch(worker, pass, &pass->draws[child->next++]);
}

static void fetch_parts(void *context, unsigned index, Trap *trap) {
  Pass *pass = context;
  Worker *worker = search_worker(pass->search, index, trap);
  ARRAY(Visit) visits = {0};
  Big before = {0};
  /* Relaxed: the counter only deals out disjoint parts. */
  for (size_t first = 0;
       (first = atomic_fetch_add_explicit(&pass->taken, pass->part, memory_order_relaxed)) < pass->count;) {
    if (!visits.count) PUSH(&worker->scope, visits, {0});
    visits.at[0].passed.count = 0;
    visits.at[0] = (Visit){first, MIN(first + pass->part, pass->count), 0, 1, visits.at[0].passed};
    for (size_t depth = 0; depth != SIZE_MAX;) {
      if (depth + 1 == visits.count) PUSH(&worker->scope, visits, {0});
      Visit *visit = &visits.at[depth];
      if (visit->next == visit->end) {
        depth--;
        continue;
      }
      if (visit->choice == visit->choices)
        fail(&worker->scope, KII_CALLBACK_FAILED, "an automaton gave different answers for the same state");
      enter_next(worker, pass, depth, visit, visit + 1, &before);
      depth++;
    }
  }
}

/* The solutions with these ranks, which it uses up. */
static Word *search_unrank(Search *search, Scope *scope, Big *ranks, size_t count) {
  unsigned threads = (unsigned)MIN(search->job.crew->threads, 1 + count / DRAWS_PER_THREAD);
  Pass pass = {
      search, NEW(scope, Draw, count), NEW(scope, Word, count), count, threads > 1 ? 1 + count / threads / 4 : count,
      0};
  for (size_t i = 0; i < count; i++) pass.draws[i] = (Draw){&ranks[i], i, {0}};
  qsort(pass.draws, count, sizeof(Draw), compare_draws);
  team_run(scope, search->job.crew, threads, fetch_parts, NULL, &pass);
  return pass.words;
}

Word *search_sample(Search *search, Scope *scope, size_t count, uint64_t seed, bool distinct) {
  Random random = {seed, 0};
  Names drawn = {.scope = scope};
  size_t limbs = search->total.count;
  Big *ranks = NEW(scope, Big, count), rank = {0};
  mp_limb_t *storage = scope_alloc(scope, count, limbs * sizeof *storage);
  for (size_t i = 0; i < count;) {
    if (random.drawn % 4096 == 0) scope_poll(scope);
    big_draw(scope, &rank, &search->total, &random);
    if (distinct && !names_add_new(&drawn, (Slice){(const char *)rank.at, rank.count * sizeof *rank.at})) continue;
    ranks[i] = (Big){memcpy(storage + i * limbs, rank.at, rank.count * sizeof *rank.at), rank.count, limbs};
    i++;
  }
  return search_unrank(search, scope, ranks, count);
}
