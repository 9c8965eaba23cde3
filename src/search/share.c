/* Dividing one search among threads. */
#include "search/share.h"

enum { GRAIN = 4096, STEAL_WORK = 256 };
static const double FLUSH_SECONDS = 0.02, PROGRESS_SECONDS = 0.02;

/* Gives away the children of frame `depth` from `from` on, with all that is left of the frames above. */
static void cut(Worker *worker, size_t depth, uint32_t from) {
  Search *search = worker->search;
  Segment *segment = segment_new(search, &worker->scope);
  RESERVE(&segment->scope, segment->path, depth + 1);
  for (size_t d = 0; d <= depth; d++) {
    Frame *frame = &worker->frames.at[d];
    segment->path.at[d] = frame->branch;
    frame->branch.end = d < depth ? frame->branch.next : from;
    frame->whole = false;
  }
  segment->path.at[depth].next = from;
  segment->path.count = depth + 1;
  frontier_insert(search, worker->segment, segment);
}

void worker_park(Worker *worker) {
  for (size_t d = worker->top + 1; d--;) {
    Branch branch = worker->frames.at[d].branch;
    if (branch.next >= branch.end) continue;
    cut(worker, d, branch.next);
    return;
  }
}

static void give_shallowest(Worker *worker) {
  for (size_t d = 0; d <= worker->top; d++) {
    Branch branch = worker->frames.at[d].branch;
    if (branch.next >= branch.end) continue;
    cut(worker, d, branch.next + (branch.end - branch.next) / 2);
    worker->effort.steals++;
    return;
  }
}

/* A thief may have to build the whole path again. */
static uint64_t grain_of(const Worker *worker) { return GRAIN + worker->top * MIN(worker->top / 64, 64); }

typedef struct {
  size_t depth;
  uint32_t child;
} Place;

/* Guesses where the worker will be after `work` more. The child is NONE if it will have finished. */
static Place place_after(const Worker *worker, double work) {
  double kept = 0;
  for (size_t d = worker->top + 1; d--;) {
    const Frame *frame = &worker->frames.at[d];
    if (frame->branch.next >= frame->branch.end) continue;
    double seen = ((double)(worker->work - frame->entered) + kept) / MAX(frame->branch.next - frame->first, 1);
    double each = MAX(MAX(frame->child_cost, seen), 1), all = each * (frame->branch.end - frame->branch.next);
    if (kept + all > work)
      return (Place){d, MIN(frame->branch.next + (uint32_t)((work - kept) / each), frame->branch.end - 1)};
    kept += all;
  }
  return (Place){0, NONE};
}

/* In order, the shallowest subset prints last and would stall its thief. So the worker keeps about a grain of the
 * work that comes first, and gives away all the rest, which begins right after. */
static void share_in_order(Worker *worker) {
  if (worker->work < worker->next_cut) return;
  worker->next_cut = worker->work + 2 * grain_of(worker);
  Place place = place_after(worker, (double)grain_of(worker));
  if (place.child == NONE) return;
  cut(worker, place.depth, place.child);
  worker->effort.steals++;
}

/* Less than two grains is not worth a thief's waking. A count only gives work away once it has finished some subsets.
 * Otherwise thieves could split every subset before its count was kept, and repeat each other's work without end. */
static void share_on_demand(Worker *worker) {
  bool too_soon = worker->search->goal == COUNTING && worker->popped < STEAL_WORK &&
                  worker->work < worker->next_cut + 64 * (uint64_t)GRAIN;
  if (too_soon || !frontier_hungry(worker->search) || place_after(worker, 2 * GRAIN).child == NONE) return;
  give_shallowest(worker);
  worker->popped = 0;
  worker->next_cut = worker->work;
}

void worker_poll(Worker *worker) {
  Search *search = worker->search;
  const Crew *crew = search->job.crew;
  worker->next_poll = worker->work + (crew->eager ? 2 : POLL_WORK);
  scope_poll(&worker->scope);
  if (!worker->segment) return;
  bool timed = search->goal == LISTING || search->pause_at > 0 || crew->progress || search->job.deadline > 0;
  double now = timed ? seconds_now() : 0;
  if (crew->progress && worker->leader && now > worker->reported + PROGRESS_SECONDS) {
    crew->progress(crew->context, crew->effort.subsets + worker->effort.subsets * search->threads);
    worker->reported = now;
  }
  if ((search->job.patience && worker->work > search->job.patience) ||
      (search->job.deadline > 0 && now > search->job.deadline))
    search_halt(search, STOP);
  if (search->pause_at > 0 && now > search->pause_at) search_halt(search, PAUSE);
  if (atomic_load_explicit(&search->halt, memory_order_relaxed) != GO ||
      (search->goal == LISTING && now > worker->started + FLUSH_SECONDS))
    worker_park(worker);
  else if (crew->eager && worker->effort.subsets % 4 == 0)
    (search->ordered || worker->work % 2 ? worker_park : give_shallowest)(worker);
  else if (search->threads > 1) (search->ordered ? share_in_order : share_on_demand)(worker);
}
