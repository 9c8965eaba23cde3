/* One worker's depth-first search of a segment. */
#include "base/bits.h"
#include "base/ratio.h"
#include "search/recall.h"
#include "search/share.h"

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
  /* What comes after a large tree is given away first, or the other threads would wait while it is spelled. */
  if (tree && worker->work + tree->solutions >= worker->next_poll) worker_poll(worker);
  if (tree) recall_write(worker, tree), segment->count += tree->solutions;
  else if (subset->choices) push_frame(worker, subset);
  worker->work += (segment->output.size - before) / STEP_BYTES;
  if (segment->output.size < worker->search->segment_bytes && segment->count < worker->limit) return true;
  worker_park(worker);
  worker_poll(worker); /* segments that a single step fills would never get to it */
  return false;
}

INLINE void descend(Worker *worker, size_t floor, const Goal goal) {
  const Job *job = &worker->search->job;
  bool sharded = job->shards > 1, recalling = job->machine->set_words && !(job->crew->off & RULE_RECALL);
  for (;;) {
    if (worker->work >= worker->next_poll) worker_poll(worker);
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
    if (!enter_child(worker, frame->branch.next++, &subset) || (sharded && !worker_take_share(worker, &subset, false)))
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
        (worker->search->job.shards > 1 && !worker_take_share(worker, &subset, true)))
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
