/* The inside of a search: segments of the tree that wait in the frontier, and the workers that walk them. */
#ifndef KII_SEARCH_ENGINE_H
#define KII_SEARCH_ENGINE_H

#include "base/trie.h"
#include "search/search.h"

/* One subset on a path: the child that the path takes, and those from `next` to `end` that are still to do. */
typedef struct Branch {
  uint32_t taken, next, end;
  int64_t bound; /* that `taken` was entered with, so that any worker can build the same child */
} Branch;

typedef enum Stage { OWNED, WAITING, FINISHED, SPARE } Stage;

/* A stretch of the tree, from a path onward. The frontier lists them in the order of their solutions. The first
 * branch stands above the root, and its children are the rounds. */
typedef struct Segment {
  _Atomic(struct Segment *) next;
  _Atomic int stage;
  struct Segment *made_before;
  char apart[CACHE_LINE]; /* others read the fields above while the owner writes those below */
  Scope scope;
  ARRAY(Branch) path;
  Text output;
  uint64_t count;
} Segment;

typedef struct Frontier {
  _Atomic(Segment *) first, made;
  _Atomic size_t buffered;
  _Atomic unsigned unfinished, unswept;
  char apart[CACHE_LINE]; /* busy workers read `sleepers` often */
  _Atomic unsigned sleepers;
  _Atomic uint32_t changes; /* the futex that they sleep on */
} Frontier;

typedef struct Frame {
  Branch branch;
  uint32_t choices, first; /* `first` is where this worker began among them */
  uint64_t entered;        /* the worker's work at that time */
  double child_cost;       /* a running mean over the subsets that were at this depth */
  double share;            /* of the tree, if siblings were equal; 0 once the subset belongs to one shard */
  uint64_t path_hash;
  /* For counting, and in part for recalling: */
  uint64_t small, saved; /* solutions not yet in `big`; the worker's saved work on entry */
  Big big;
  uint32_t width;
  bool whole, keyed; /* this worker counts all of the subset; `key` is known */
  bool promising;    /* a child was large, so the others are worth looking up */
  Fingerprint key;
  size_t first_part;
  Bits chosen[SET_WORD_LIMIT];
} Frame;

typedef struct Worker {
  Scope scope;
  Search *search;
  Walker *walker;
  void *local;
  Segment *segment;
  ARRAY(Frame) frames; /* frame d + 1 is the walker's depth d */
  size_t top, built;   /* the walker holds the states of frames 1 to `built` */
  uint64_t work, next_poll, next_cut, limit;
  double started, reported;
  Effort effort;
  bool leader;
  struct Recall *recall;
  size_t keeping; /* frames that are `keyed`, in a listing */
  /* For counting, and in part for recalling: */
  uint64_t saved, spent_looking, spent_keeping, popped;
  Big total, scratch;
  TrieRegion region;
} Worker;

typedef enum Goal { COUNTING, VISITING, LISTING } Goal;
typedef enum Halt { GO, PAUSE, STOP } Halt;

struct Search {
  Scope *scope;
  Job job;
  Goal goal;
  Visitor visitor;
  Writer writer;
  bool ordered;
  Worker **workers;
  unsigned capacity;
  unsigned threads;     /* of the present run */
  double pause_at;      /* when a run on one thread gives way to the team; 0 for never */
  double alone_seconds; /* that this round has run on one thread */
  Trie *memo;
  Big total;
  /* Called, one thread at a time, for each written segment whose turn has come. */
  bool (*deliver)(void *context, Segment *segment, Trap *trap);
  void *context;
  size_t segment_bytes;
  double run_started;
  _Atomic int halt;
  char apart[CACHE_LINE]; /* the fields above rarely change during a run */
  _Atomic uint64_t
      wanted; /* solutions that a listing can still use; to workers it is a hint, so all access is relaxed */
  Frontier frontier;
};

Search *search_new(Scope *scope, Job job, Goal goal);
/* Makes worker `index` if need be, and binds it to the thread that has this trap. */
Worker *search_worker(Search *search, unsigned index, Trap *trap);
/* Works on the frontier until it is empty or halts. */
Halt search_run(Search *search);
/* Runs every round. False if one was stopped. */
bool search_rounds(Search *search);
void search_halt(Search *search, Halt halt);

void frontier_open(Search *search);
/* Empties the frontier, and returns its one new segment: all of a round. */
Segment *frontier_restart(Search *search, uint32_t round);
Segment *segment_new(Search *search, Scope *user);
void segment_recycle(Segment *segment);
/* Puts a segment after the one that this worker is running. */
void frontier_insert(Search *search, Segment *running, Segment *segment);
/* Whether a worker sleeps for want of work. */
bool frontier_hungry(const Search *search);
/* The earliest segment that may run. Waits for one while others run; NULL when the run is over. */
Segment *frontier_take(Search *search, Worker *worker);
void frontier_finish(Search *search, Segment *segment);
/* Between runs: unlinks a written segment whose turn has come, if there is one. */
Segment *frontier_written(Search *search);

void worker_run(Worker *worker, Segment *segment);
/* Searches what is left of frame `floor` and below. */
void worker_descend(Worker *worker, size_t floor);
/* Enters a child of frame `top`, and makes room for both frames. */
bool worker_enter(Worker *worker, uint32_t choice, Subset *subset);
void worker_push(Worker *worker, const Subset *subset);

/* Counts a subset that was just entered, or pushes its frame. */
void count_enter(Worker *worker, const Subset *subset);
/* Adds the top frame to its parent. */
void count_leave(Worker *worker);
/* Moves a frame's small count into its big one. */
Big *count_settle(Worker *worker, Frame *frame);

static inline void count_add(Worker *worker, Frame *frame, uint64_t count) {
  if (frame->small + count < count) count_settle(worker, frame);
  frame->small += count;
}

#endif
