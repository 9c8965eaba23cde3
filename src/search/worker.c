/* One worker's depth-first search of a segment, and how it shares what is left. */
#include "base/bits.h"
#include "base/ratio.h"
#include "search/recall.h"

/* Work is counted in steps of the cheapest kind, and 64 bytes of output count as one. */
enum { POLL_WORK = 128, FIRST_POLL_WORK = 24, GRAIN = 4096, STEAL_WORK = 256, PIECES_PER_SHARD = 256 };
static const double FLUSH_SECONDS = 0.02, PROGRESS_SECONDS = 0.02;

static void grow_frames(Worker *worker, size_t need) {
  RESERVE(&worker->scope, worker->frames, need);
  while (worker->frames.count < worker->frames.capacity) worker->frames.at[worker->frames.count++] = (Frame){0};
}

INLINE bool enter_bounded(Worker *worker, uint32_t choice, int64_t bound, Subset *subset) {
  size_t top = worker->top;
  if (top + 2 > worker->frames.count) grow_frames(worker, top + 2);
  worker->frames.at[top].branch.taken = choice;
  worker->frames.at[top].branch.bound = bound;
  worker->built = top;
  subset->cost = 1;
  bool alive = worker->search->job.machine->ops->enter(worker->walker, top, choice, bound, subset);
  worker->work += subset->cost;
  worker->effort.subsets++;
  return alive;
}

INLINE bool enter_child(Worker *worker, uint32_t choice, Subset *subset) {
  const _Atomic int64_t *bound = worker->search->job.bound;
  if (!bound) return enter_bounded(worker, choice, 0, subset);
  /* Shards must see the same top of the tree, whatever they know of the optimum. Relaxed: a stale bound only prunes
   * less. */
  bool top = worker->top < worker->frames.count && worker->frames.at[worker->top].share > 0;
  return enter_bounded(worker, choice, top ? 2 * SUM_LIMIT : atomic_load_explicit(bound, memory_order_relaxed), subset);
}

bool worker_enter(Worker *worker, uint32_t choice, Subset *subset) { return enter_child(worker, choice, subset); }

static void begin_frame(Worker *worker, Frame *frame, uint32_t next, uint32_t end) {
  frame->branch.next = frame->first = next;
  frame->branch.end = end;
  frame->entered = worker->work;
}

INLINE void push_frame(Worker *worker, const Subset *subset) {
  Frame *frame = &worker->frames.at[worker->built = ++worker->top];
  frame->choices = subset->choices;
  frame->width = subset->width;
  begin_frame(worker, frame, 0, subset->choices);
}

void worker_push(Worker *worker, const Subset *subset) { push_frame(worker, subset); }

static bool claim_piece(const Job *job, uint64_t piece) {
  int64_t bound = job->bound ? atomic_load_explicit(job->bound, memory_order_relaxed) : INT64_MAX;
  bool claimed = job->cluster->claim(job->cluster->user, piece, &bound);
  if (job->bound) bound_lower(job->bound, bound);
  return claimed;
}

/* Shards agree on a cut through the tree, where a subset's share falls below a piece's, and deal out the pieces and
 * the solutions above them by the hash of their paths. Returns false for another shard's piece. */
static bool take_share(Worker *worker, Subset *subset, bool again) {
  const Job *job = &worker->search->job;
  Frame *parent = &worker->frames.at[worker->top], *frame = parent + 1;
  frame->share = 0;
  if (parent->share == 0) return true;
  frame->path_hash = hash_bytes((uint64_t[]){parent->path_hash, parent->branch.taken}, 2 * sizeof(uint64_t));
  bool own = frame->path_hash % job->shards == job->shard;
  if (parent->share * job->shards * PIECES_PER_SHARD < parent->choices)
    return job->cluster && subset->choices ? again || claim_piece(job, frame->path_hash) : own;
  frame->share = parent->share / parent->choices;
  if (!own) subset->ready = 0;
  return true;
}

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

/* Leaves all that is left to the frontier, so that the thread is free. */
static void park(Worker *worker) {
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

/* In order, the shallowest subset prints last and would stall its thief. So the worker keeps about a grain of the
 * work that comes first, and gives away all the rest, which begins right after. */
static void keep_a_grain(Worker *worker) {
  double kept = 0, grain = (double)grain_of(worker);
  for (size_t d = worker->top + 1; d--;) {
    const Frame *frame = &worker->frames.at[d];
    if (frame->branch.next >= frame->branch.end) continue;
    double seen = ((double)(worker->work - frame->entered) + kept) / MAX(frame->branch.next - frame->first, 1);
    double each = MAX(MAX(frame->child_cost, seen), 1), all = each * (frame->branch.end - frame->branch.next);
    if (kept + all > grain) {
      cut(worker, d, MIN(frame->branch.next + (uint32_t)((grain - kept) / each), frame->branch.end - 1));
      worker->effort.steals++;
      return;
    }
    kept += all;
  }
}

/* A count only gives work away once it has finished some subsets. Otherwise thieves could split every subset before
 * its count was kept, and repeat each other's work without end. */
static void share_work(Worker *worker) {
  Search *search = worker->search;
  if (search->ordered && worker->work >= worker->next_cut) {
    keep_a_grain(worker);
    worker->next_cut = worker->work + 2 * grain_of(worker);
  } else if (!search->ordered && frontier_hungry(search) &&
             (search->goal != COUNTING || worker->popped >= STEAL_WORK ||
              worker->work >= worker->next_cut + 64 * (uint64_t)GRAIN)) {
    give_shallowest(worker);
    worker->popped = 0;
    worker->next_cut = worker->work;
  }
}

static void poll_search(Worker *worker) {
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
    park(worker);
  else if (crew->eager && worker->effort.subsets % 4 == 0)
    (search->ordered || worker->work % 2 ? park : give_shallowest)(worker);
  else if (search->threads > 1) share_work(worker);
}

/* Each of these returns false if the worker must not go on with this segment. */
INLINE bool visit_subset(Worker *worker, const Subset *subset) {
  Search *search = worker->search;
  if (subset->choices) push_frame(worker, subset);
  for (uint32_t i = 0; i < subset->ready; i++, worker->work++) {
    if (search->visitor.visit(search->visitor.context, worker->local,
                              search->job.machine->ops->word(worker->walker, i)))
      continue;
    search_halt(search, STOP);
    return false;
  }
  return true;
}

INLINE void write_ready(Worker *worker, uint32_t ready) {
  const MachineOps *ops = worker->search->job.machine->ops;
  const Writer *writer = &worker->search->writer;
  Segment *segment = worker->segment;
  if (writer->spelling) ops->spell(worker->walker, writer->spelling, &segment->output);
  else
    for (uint32_t i = 0; i < ready; i++)
      writer->write(writer->context, worker->local, ops->word(worker->walker, i), &segment->output);
  segment->count += ready;
  if (worker->keeping) recall_record(worker, ready);
}

INLINE bool list_subset(Worker *worker, const Subset *subset, bool recalling) {
  Segment *segment = worker->segment;
  size_t before = segment->output.size;
  if (subset->ready) write_ready(worker, subset->ready);
  const RecalledTree *tree = recalling && subset->choices && recall_looks(worker) ? recall_enter(worker) : NULL;
  if (tree) recall_write(worker, tree), segment->count += tree->solutions;
  else if (subset->choices) push_frame(worker, subset);
  worker->work += (segment->output.size - before) / 64;
  if (segment->output.size < worker->search->segment_bytes && segment->count < worker->limit) return true;
  park(worker);
  return false;
}

INLINE void descend(Worker *worker, size_t floor, const Goal goal) {
  const Job *job = &worker->search->job;
  bool sharded = job->shards > 1, recalling = job->machine->set_words && !(job->crew->off & RULE_RECALL);
  for (;;) {
    if (worker->work >= worker->next_poll) poll_search(worker);
    Frame *frame = &worker->frames.at[worker->top];
    if (frame->branch.next >= frame->branch.end) {
      if (worker->top == floor) return;
      if (goal == COUNTING) count_leave(worker);
      if (goal == LISTING && frame->keyed) recall_leave(worker);
      if (goal == LISTING && frame->branch.next > frame->first)
        frame->child_cost +=
            ((double)(worker->work - frame->entered) / (frame->branch.next - frame->first) - frame->child_cost) / 4;
      worker->top--;
      continue;
    }
    Subset subset;
    if (!enter_child(worker, frame->branch.next++, &subset) || (sharded && !take_share(worker, &subset, false)))
      continue;
    if (goal == COUNTING) {
      if (subset.choices) count_enter(worker, &subset);
      else count_add(worker, &worker->frames.at[worker->top], (uint64_t)subset.ready * subset.width);
      continue;
    }
    if (!(goal == LISTING ? list_subset(worker, &subset, recalling) : visit_subset(worker, &subset))) return;
  }
}

void worker_descend(Worker *worker, size_t floor) {
  if (worker->search->goal == COUNTING) descend(worker, floor, COUNTING);
  else if (worker->search->goal == VISITING) descend(worker, floor, VISITING);
  else descend(worker, floor, LISTING);
}

/* Builds the states along the segment's path, from where it leaves the worker's last one. */
static void follow_path(Worker *worker, const Segment *segment) {
  size_t shared = worker->built;
  for (size_t d = 0;; d++) {
    Frame *frame = &worker->frames.at[worker->top = d];
    Branch branch = segment->path.at[d];
    begin_frame(worker, frame, branch.next, d ? MIN(branch.end, frame->choices) : branch.end);
    frame->small = frame->big.count = 0;
    frame->whole = false;
    if (d + 1 == segment->path.count) return;
    if (d < shared && frame->branch.taken == branch.taken && frame->branch.bound == branch.bound) continue;
    shared = 0;
    Subset subset;
    if (d && branch.taken >= frame->choices)
      fail(&worker->scope, KII_BAD_INPUT, "the cursor does not belong to this problem");
    if (!enter_bounded(worker, branch.taken, branch.bound, &subset) ||
        (worker->search->job.shards > 1 && !take_share(worker, &subset, true)))
      return;
    push_frame(worker, &subset);
  }
}

void worker_run(Worker *worker, Segment *segment) {
  Search *search = worker->search;
  if (!worker->frames.count) grow_frames(worker, 2);
  worker->frames.at[0].share = search->job.shards > 1;
  worker->frames.at[0].choices = 1;
  worker->segment = segment;
  follow_path(worker, segment);
  if (search->goal == LISTING) worker->started = seconds_now();
  worker->limit = atomic_load_explicit(&search->wanted, memory_order_relaxed);
  worker->next_poll = worker->work + (search->job.crew->eager ? 2 : search->threads > 1 ? FIRST_POLL_WORK : POLL_WORK);
  worker->next_cut = worker->work;
  worker->popped = 0;
  worker_descend(worker, 0);
  if (search->goal == COUNTING)
    big_add_times(&worker->scope, &worker->total, count_settle(worker, worker->frames.at), 1);
  recall_abandon(worker);
  worker->segment = NULL;
}
