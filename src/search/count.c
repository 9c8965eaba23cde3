/* Counting on the graph of distinct states. A finished subset's count is kept under its residue, in a table that all
 * workers share. Where states do not repeat, a residue costs more than it saves, so lookups are paid for out of the
 * work that earlier ones saved, plus a small share of all work. Large subsets are kept in any case, for sampling. */
#include "search/engine.h"

enum { FREE_LOOKING = 2048, LOOKING_SHARE = 128, KEEPING_SHARE = 32, KEPT_WORK = 512, SAVING_LIMIT = 1 << 30 };

typedef struct {
  TrieEntry entry;
  uint64_t check; /* the rest of the fingerprint */
  uint32_t work, limbs;
  mp_limb_t count[];
} Memo;

static bool same_residue(const TrieEntry *entry, const void *key) {
  return ((const Memo *)entry)->check == ((const Fingerprint *)key)->high;
}

Big *count_settle(Worker *worker, Frame *frame) {
  big_add_small(&worker->scope, &frame->big, frame->small);
  frame->small = 0;
  return &frame->big;
}

static void add_count(Worker *worker, Frame *frame, const Big *count, uint32_t width) {
  if (count->count == 1 && count->at[0] <= UINT32_MAX) count_add(worker, frame, count->at[0] * width);
  else big_add_times(&worker->scope, &frame->big, count, width);
}

static Fingerprint residue_at(Worker *worker, size_t depth, uint64_t *spent) {
  uint32_t cost = 2;
  Fingerprint key = worker->search->job.machine->ops->residue(worker->walker, depth, false, &cost);
  *spent += cost;
  worker->work += cost;
  worker->built = MIN(worker->built, depth + 1);
  return key;
}

static bool can_keep(const Worker *worker) {
  return worker->spent_keeping <= FREE_LOOKING + worker->saved + worker->work / KEEPING_SHARE;
}

void count_enter(Worker *worker, const Subset *subset) {
  Search *search = worker->search;
  Frame *parent = &worker->frames.at[worker->top], *frame = parent + 1;
  frame->whole = frame->share == 0;
  if (frame->whole && subset->everything != NONE) {
    big_set_power_of_two(&worker->scope, &worker->scratch, subset->everything);
    add_count(worker, parent, &worker->scratch, subset->width);
    return;
  }
  bool affordable = worker->spent_looking <= FREE_LOOKING + worker->saved + worker->work / LOOKING_SHARE;
  bool promising = parent->promising && can_keep(worker);
  frame->promising = false;
  frame->keyed = frame->whole && (affordable || promising || search->job.machine->interned || !worker->segment);
  if (frame->keyed) {
    frame->key = residue_at(worker, worker->top, promising ? &worker->spent_keeping : &worker->spent_looking);
    Memo *memo = (Memo *)trie_intern(search->memo, frame->key.low, same_residue, &frame->key, NULL);
    if (memo) {
      add_count(worker, parent, &(Big){memo->count, memo->limbs, memo->limbs}, subset->width);
      worker->saved += memo->work;
      parent->promising |= memo->work >= KEPT_WORK;
      return;
    }
  }
  worker_push(worker, subset);
  frame->small = subset->ready;
  frame->big.count = 0;
  frame->saved = worker->saved;
}

/* As the table fills, only ever larger subsets earn a place. */
static void keep_count(Worker *worker, Frame *frame) {
  Search *search = worker->search;
  uint64_t work = worker->work - frame->entered + worker->saved - frame->saved;
  if (!frame->keyed && work < KEPT_WORK) return;
  size_t bytes = atomic_load_explicit(&search->memo->bytes, memory_order_relaxed), fill = 1 + (bytes >> 22);
  bool large = work >= KEPT_WORK * fill * fill;
  bool paying = search->job.machine->interned || (frame->keyed && (fill == 1 || worker->saved > worker->work) &&
                                                  bytes < worker->scope.budget->limit / 4);
  if (!paying && !large) return;
  frame[-1].promising |= large;
  if (!frame->keyed) {
    if (!can_keep(worker)) return;
    frame->key = residue_at(worker, worker->top - 1, &worker->spent_keeping);
  }
  const Big *count = count_settle(worker, frame);
  Memo *memo =
      trie_alloc(&worker->scope, search->memo, &worker->region, sizeof *memo + count->count * sizeof(mp_limb_t));
  memo->entry.hash = frame->key.low;
  memo->check = frame->key.high;
  memo->work = (uint32_t)MIN(work, SAVING_LIMIT);
  memo->limbs = (uint32_t)count->count;
  if (count->count) memcpy(memo->count, count->at, count->count * sizeof(mp_limb_t));
  trie_intern(search->memo, frame->key.low, same_residue, &frame->key, &memo->entry);
}

void count_leave(Worker *worker) {
  Frame *frame = &worker->frames.at[worker->top];
  worker->popped += frame->whole;
  if (frame->whole && !(worker->search->job.crew->off & RULE_KEPT_COUNTS)) keep_count(worker, frame);
  if (frame->big.count || (frame->width > 1 && frame->small > UINT32_MAX))
    add_count(worker, frame - 1, count_settle(worker, frame), frame->width);
  else count_add(worker, frame - 1, frame->small * frame->width);
}

Search *search_for_counts(Scope *scope, Job job) {
  Trie *memo = trie_new(scope);
  Search *search = search_new(scope, job, COUNTING);
  search->memo = memo;
  return search;
}

const Big *search_count(Search *search) {
  search_rounds(search);
  for (unsigned i = 0; i < search->capacity; i++)
    if (search->workers[i]) big_add_times(search->scope, &search->total, &search->workers[i]->total, 1);
  return &search->total;
}
