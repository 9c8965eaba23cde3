/* The segments that are waiting, running or written, in the order of their solutions. Workers always take the
 * earliest, and stop running ahead of the output when too much is buffered. */
#include "search/engine.h"

enum { BUFFERED_LIMIT = 24 << 20, BUFFERED_PER_THREAD = 4 << 20 };
/* How long a reader that pulls is kept waiting for more, once there is something to give. */
static const double PULL_SECONDS = 0.01;

static void lock(Search *search) {
  contention.locks++;
  pthread_mutex_lock(&search->lock);
}

static void close_frontier(void *argument) {
  Search *search = argument;
  for (Segment *segment = search->made, *next = NULL; segment; segment = next) {
    next = segment->made_before;
    scope_close(&segment->scope);
    budget_free(search->scope->budget, segment, sizeof *segment);
  }
  pthread_mutex_destroy(&search->lock);
  pthread_cond_destroy(&search->change);
}

void frontier_open(Search *search) {
  search->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  search->change = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  search->ends.next = search->ends.previous = &search->ends;
  search->ends.stage = RUNNING;
  scope_defer(search->scope, close_frontier, search);
}

Segment *segment_new(Search *search, Scope *user) {
  lock(search);
  Segment *segment = search->spare;
  if (segment) search->spare = segment->next;
  pthread_mutex_unlock(&search->lock);
  if (!segment) {
    segment = budget_alloc(user, sizeof *segment);
    *segment = (Segment){.scope.budget = user->budget, .output.scope = &segment->scope};
    lock(search);
    segment->made_before = search->made;
    search->made = segment;
    pthread_mutex_unlock(&search->lock);
  }
  segment->scope.trap = user->trap;
  segment->stage = WAITING;
  segment->path.count = segment->output.size = segment->count = 0;
  return segment;
}

static void unlink_segment(Segment *segment) {
  segment->previous->next = segment->next;
  segment->next->previous = segment->previous;
}

void frontier_recycle(Search *search, Segment *segment) {
  segment->next = search->spare;
  search->spare = segment;
}

void frontier_insert(Search *search, Segment *after, Segment *segment) {
  lock(search);
  segment->previous = after;
  segment->next = after->next;
  after->next = after->next->previous = segment;
  pthread_cond_signal(&search->change);
  pthread_mutex_unlock(&search->lock);
}

Segment *frontier_restart(Search *search, uint32_t round) {
  while (search->ends.next != &search->ends) {
    Segment *left = search->ends.next;
    unlink_segment(left);
    frontier_recycle(search, left);
  }
  search->buffered = search->running = 0;
  search->alone_seconds = 0;
  Segment *segment = segment_new(search, search->scope);
  PUSH(&segment->scope, segment->path, {.next = round, .end = round + 1});
  frontier_insert(search, &search->ends, segment);
  return segment;
}

static Halt halt_of(Search *search) { return atomic_load_explicit(&search->halt, memory_order_relaxed); }

static void raise_halt(Search *search, Halt halt) {
  atomic_store_explicit(&search->halt, (int)MAX(halt, halt_of(search)), memory_order_relaxed);
  pthread_cond_broadcast(&search->change);
}

void search_halt(Search *search, Halt halt) {
  lock(search);
  raise_halt(search, halt);
  pthread_mutex_unlock(&search->lock);
}

static bool is_full(const Search *search) {
  return search->buffered >= MIN(BUFFERED_LIMIT, (size_t)search->threads * BUFFERED_PER_THREAD);
}

static Segment *first_in(Search *search, Stage stage) {
  Segment *segment = search->ends.next;
  while (segment != &search->ends && segment->stage != stage) segment = segment->next;
  return segment == &search->ends ? NULL : segment;
}

static Segment *next_written(Search *search) {
  return !search->ordered ? first_in(search, WRITTEN) : search->ends.next->stage == WRITTEN ? search->ends.next : NULL;
}

Segment *frontier_written(Search *search) {
  Segment *segment = next_written(search);
  if (!segment) return NULL;
  unlink_segment(segment);
  search->buffered -= segment->output.capacity;
  return segment;
}

Segment *frontier_take(Search *search, Worker *worker) {
  Segment *segment = NULL;
  lock(search);
  while (halt_of(search) == GO) {
    segment = first_in(search, WAITING);
    if (segment && (!is_full(search) || (search->ordered && segment == search->ends.next))) break;
    bool starved = !segment;
    segment = NULL;
    if (!search->running && !search->delivering) break;
    double since = seconds_now();
    atomic_fetch_add_explicit(&search->hungry, starved, memory_order_relaxed);
    pthread_cond_wait(&search->change, &search->lock);
    atomic_fetch_sub_explicit(&search->hungry, starved, memory_order_relaxed);
    worker->effort.waits++;
    worker->effort.idle_seconds += seconds_now() - since;
  }
  if (segment) {
    segment->stage = RUNNING;
    segment->scope.trap = worker->scope.trap;
    search->running++;
  } else {
    pthread_cond_broadcast(&search->change);
  }
  pthread_mutex_unlock(&search->lock);
  return segment;
}

static void deliver_written(Search *search, Trap *trap) {
  search->delivering = true;
  for (Segment *segment = NULL; halt_of(search) != STOP && (segment = frontier_written(search));) {
    pthread_cond_signal(&search->change);
    pthread_mutex_unlock(&search->lock);
    bool more = search->deliver(search->context, segment, trap);
    lock(search);
    frontier_recycle(search, segment);
    if (!more) raise_halt(search, STOP);
  }
  search->delivering = false;
}

void frontier_finish(Search *search, Segment *segment) {
  Trap *trap = segment->scope.trap;
  lock(search);
  search->running--;
  if (segment->count) {
    segment->stage = WRITTEN;
    search->buffered += segment->output.capacity;
  } else {
    unlink_segment(segment);
    frontier_recycle(search, segment);
  }
  if (search->deliver && !search->delivering) deliver_written(search, trap);
  const Segment *written = search->goal == LISTING && !search->deliver ? next_written(search) : NULL;
  if (written && (search->threads == 1 || is_full(search) || seconds_now() > search->run_started + PULL_SECONDS ||
                  written->count >= atomic_load_explicit(&search->wanted, memory_order_relaxed)))
    raise_halt(search, PAUSE);
  pthread_mutex_unlock(&search->lock);
}
