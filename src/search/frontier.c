/* The segments that are waiting, running or finished, as a lock-free list in the order of their solutions. Workers take
 * the earliest, and stop running ahead of the output when too much is buffered.
 *
 * - A worker links a segment only after the one that it is running.
 * - One worker at a time sweeps: it unlinks finished segments, and delivers them. Nobody waits for a turn to sweep.
 * - Segments are reused but never freed during a run, so a worker that strays onto an unlinked one comes to no harm. It
 *   may miss work, but the unlinking then keeps it from sleeping.
 *
 * Atomics without a stated order are sequentially consistent: a waker changes the list and then reads `sleepers`, and a
 * sleeper does the opposite, so one of them sees the other. */
#include "search/engine.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BUFFERED_LEAST = 24 << 20, BUFFERED_PER_THREAD = 4 << 20, SEGMENT_CHARGE = 16 << 10 };
/* How long a reader that pulls is kept waiting for more, once there is something to give. */
static const double PULL_SECONDS = 0.01;
/* About what it costs to sleep and be woken. */
static const double SPIN_SECONDS = 20e-6;

static void close_frontier(void *argument) {
  Search *search = argument;
  for (Segment *segment = search->frontier.made, *next = NULL; segment; segment = next) {
    next = segment->made_before;
    scope_close(&segment->scope);
    budget_free(search->scope->budget, segment, sizeof *segment);
  }
}

void frontier_open(Search *search) { scope_defer(search->scope, close_frontier, search); }

static void wake(Frontier *frontier, int workers) {
  if (!frontier->sleepers) return;
  SHARED(frontier->changes++);
  syscall(SYS_futex, &frontier->changes, FUTEX_WAKE_PRIVATE, workers);
}

/* The swap pairs with the store that set the stage, and so hands over all of the segment. */
static bool claim(Segment *segment, int stage) {
  if (segment->stage != stage) return false;
  bool won = SHARED(atomic_compare_exchange_strong(&segment->stage, &stage, OWNED));
  contention.lost_swaps += !won;
  return won;
}

Segment *segment_new(Search *search, Scope *user) {
  Frontier *frontier = &search->frontier;
  Segment *segment = frontier->made;
  while (segment && !claim(segment, SPARE)) segment = segment->made_before;
  if (!segment) {
    segment = budget_alloc(user, sizeof *segment);
    *segment = (Segment){.scope.budget = user->budget, .output.scope = &segment->scope};
    while (!SHARED(atomic_compare_exchange_strong(&frontier->made, &segment->made_before, segment))) {}
  }
  segment->scope.trap = user->trap;
  segment->path.count = segment->output.size = segment->count = 0;
  return segment;
}

void segment_recycle(Segment *segment) { SHARED(segment->stage = SPARE); }

static size_t charge_for(const Segment *segment) {
  return MAX(segment->output.capacity + segment->path.capacity * sizeof(Branch), SEGMENT_CHARGE);
}

/* The only rival for the link is a sweeper that unlinks the next segment. */
static void link_at(Frontier *frontier, _Atomic(Segment *) *link, Segment *segment) {
  SHARED(frontier->unfinished++);
  for (Segment *next = *link;; contention.lost_swaps++) {
    segment->next = next;
    if (SHARED(atomic_compare_exchange_strong(link, &next, segment))) break;
  }
  SHARED(segment->stage = WAITING);
  wake(frontier, 1);
}

void frontier_insert(Search *search, Segment *running, Segment *segment) {
  link_at(&search->frontier, &running->next, segment);
}

Segment *frontier_restart(Search *search, uint32_t round) {
  Frontier *frontier = &search->frontier;
  for (Segment *left = frontier->first; left; left = left->next) segment_recycle(left);
  frontier->first = NULL;
  frontier->buffered = 0;
  frontier->unfinished = 0;
  frontier->unswept = 0;
  search->alone_seconds = 0;
  Segment *segment = segment_new(search, search->scope);
  PUSH(&segment->scope, segment->path, {.next = round, .end = round + 1});
  link_at(frontier, &frontier->first, segment);
  return segment;
}

void search_halt(Search *search, Halt halt) {
  for (int seen = search->halt; seen < (int)halt && !SHARED(atomic_compare_exchange_weak(&search->halt, &seen, halt));)
    contention.lost_swaps++;
  wake(&search->frontier, INT_MAX);
}

static bool is_full(const Search *search) {
  size_t threads = search->threads;
  return search->frontier.buffered >= MIN(threads * BUFFERED_PER_THREAD, MAX(BUFFERED_LEAST, threads << 19));
}

/* When the buffers are full, only the segment that all others wait for may run. */
static Segment *take_earliest(Search *search) {
  bool full = is_full(search);
  for (Segment *segment = search->frontier.first; segment; segment = full ? NULL : segment->next)
    if ((!full || search->ordered) && claim(segment, WAITING)) return segment;
  return NULL;
}

static bool goes_on(const Search *search) { return search->halt == GO && search->frontier.unfinished; }

/* Looks once more after it has said that it will sleep. */
static Segment *take_or_sleep(Search *search, Effort *effort) {
  Frontier *frontier = &search->frontier;
  SHARED(frontier->sleepers++);
  uint32_t changes = frontier->changes;
  Segment *segment = take_earliest(search);
  if (!segment && goes_on(search)) {
    double since = seconds_now();
    syscall(SYS_futex, &frontier->changes, FUTEX_WAIT_PRIVATE, changes, NULL);
    effort->waits++;
    effort->idle_seconds += seconds_now() - since;
  }
  SHARED(frontier->sleepers--);
  return segment;
}

/* In order, work is given away unasked, and most often within moments, unless others lack it too. */
static Segment *take_soon(Search *search) {
  Segment *segment = take_earliest(search);
  if (segment || !search->ordered || search->frontier.sleepers) return segment;
  for (double until = seconds_now() + SPIN_SECONDS; !segment && seconds_now() < until;) segment = take_earliest(search);
  return segment;
}

Segment *frontier_take(Search *search, Worker *worker) {
  while (goes_on(search)) {
    Segment *segment = take_soon(search);
    if (!segment && !(segment = take_or_sleep(search, &worker->effort))) continue;
    segment->scope.trap = worker->scope.trap;
    return segment;
  }
  return NULL;
}

/* A worker that has been woken counts as asleep until it gets a core, and needs no second segment. */
bool frontier_hungry(const Search *search) {
  return search->frontier.sleepers && search->frontier.unfinished < search->threads && !is_full(search);
}

/* Fails if a worker has just linked another segment in front of it. */
static bool unlink_at(Frontier *frontier, _Atomic(Segment *) *link, Segment *segment) {
  bool done = SHARED(atomic_compare_exchange_strong(link, &segment, segment->next));
  contention.lost_swaps += !done;
  if (!done) return false;
  SHARED(frontier->buffered -= charge_for(segment));
  wake(frontier, 1);
  return true;
}

/* Drops the segments that finished empty, up to the first written one whose turn has come. Returns that one. */
static Segment *sweep(Search *search, bool unlinking) {
  Frontier *frontier = &search->frontier;
  _Atomic(Segment *) *link = &frontier->first;
  for (Segment *segment = NULL; (segment = *link);) {
    if (segment->stage != FINISHED || (segment->count && search->ordered && link != &frontier->first))
      link = &segment->next;
    else if (segment->count && (!unlinking || unlink_at(frontier, link, segment))) return segment;
    else if (!segment->count && unlink_at(frontier, link, segment)) segment_recycle(segment);
  }
  return NULL;
}

Segment *frontier_written(Search *search) { return sweep(search, true); }

static void deliver_written(Search *search, Trap *trap) {
  for (Segment *segment = NULL; search->halt != STOP && (segment = sweep(search, true)); segment_recycle(segment))
    if (!search->deliver(search->context, segment, trap)) search_halt(search, STOP);
}

static void pause_for_reader(Search *search) {
  const Segment *written = sweep(search, false);
  if (written && (search->threads == 1 || is_full(search) || seconds_now() > search->run_started + PULL_SECONDS ||
                  written->count >= atomic_load_explicit(&search->wanted, memory_order_relaxed)))
    search_halt(search, PAUSE);
}

/* Whoever raises `unswept` from zero sweeps, for itself and for those who come meanwhile. */
void frontier_finish(Search *search, Segment *segment) {
  Frontier *frontier = &search->frontier;
  Trap *trap = segment->scope.trap;
  SHARED(frontier->buffered += charge_for(segment));
  SHARED(segment->stage = FINISHED);
  if (!SHARED(--frontier->unfinished)) wake(frontier, INT_MAX);
  for (unsigned due = !SHARED(frontier->unswept++); due;
       due = SHARED(atomic_fetch_sub(&frontier->unswept, due)) - due) {
    if (search->deliver) deliver_written(search, trap);
    else pause_for_reader(search);
  }
}
