/* The parallel branch-and-bound, and the things that can be asked of it. It knows machines and nothing else. */
#ifndef KII_SEARCH_SEARCH_H
#define KII_SEARCH_SEARCH_H

#include "base/big.h"
#include "base/contention.h"
#include "base/rules.h"
#include "search/machine.h"

#include <kii/solver.h>

typedef struct Effort {
  uint64_t subsets, steals, waits;
  Contention contention;
  double idle_seconds;
} Effort;

/* What all searches for one caller have in common. */
typedef struct Crew {
  unsigned threads, most; /* `threads` may change between runs, but never rises above `most`, if that is set */
  void (*progress)(void *context, uint64_t subsets); /* optional; called now and then by the calling thread */
  void *context;
  const kii_cluster *cluster; /* optional */
  Effort effort;              /* of the searches so far */
  unsigned off;               /* for tests: the rules not to use */
  bool eager;                 /* for tests: share work at every chance, however small the job */
  bool teamed;                /* threads were started */
  bool refused;               /* the system gives no more threads than were `tried` */
  unsigned tried;
} Crew;

typedef struct Job {
  Crew *crew;
  Machine *machine;
  uint32_t shard, shards;     /* from 0; no shards if 0 */
  uint64_t patience;          /* optional: a worker stops a visit after so much work */
  double deadline;            /* optional: or at this time */
  const kii_cluster *cluster; /* optional: deals out the pieces of the shards */
  _Atomic int64_t *bound;     /* optional: the incumbent less one */
} Job;

/* The job as this process's part of the crew's cluster, if there is one. */
static inline Job job_shared(Job job) {
  job.cluster = job.crew->cluster;
  if (job.cluster) job.shard = job.cluster->index, job.shards = job.cluster->size;
  return job;
}

/* Relaxed: the bound stands alone, and only ever falls. Returns whether it fell. */
static inline bool bound_lower(_Atomic int64_t *bound, int64_t to) {
  int64_t seen = atomic_load_explicit(bound, memory_order_relaxed);
  while (to < seen &&
         !SHARED(atomic_compare_exchange_weak_explicit(bound, &seen, to, memory_order_relaxed, memory_order_relaxed)))
    contention.lost_swaps++;
  return to < seen;
}

typedef struct Search Search;

/* Runs `work` on up to `threads` threads, each with its own trap, and fails as the first of them did. */
void team_run(Scope *scope, Crew *crew, unsigned threads, void (*work)(void *context, unsigned index, Trap *trap),
              void (*abandon)(void *context), void *context);
/* Ends the idle threads, so that the process can fork. */
void crew_dismiss(Crew *crew);

typedef struct Visitor {
  void *(*local)(void *context, Scope *scope);          /* optional; called once by each worker */
  bool (*visit)(void *context, void *local, Word word); /* on any thread; false ends the search */
  void *context;
} Visitor;

Search *search_for_visits(Scope *scope, Job job, Visitor visitor);
/* Visits the solutions in no order. False if the visitor ended it. Can be called again. */
bool search_visit(Search *search);
/* The walker of the calling thread's worker. */
Walker *search_walker(Search *search);
/* The steps that it has taken so far. */
uint64_t search_work(const Search *search);

Search *search_for_counts(Scope *scope, Job job);
const Big *search_count(Search *search);
/* After `search_count`: uniform draws, which depend on the seed alone. The machine must have one round. */
Word *search_sample(Search *search, Scope *scope, size_t count, uint64_t seed, bool distinct);

/* Turns solutions into bytes. */
typedef struct Writer {
  const Spelling *spelling; /* if set, solutions are spelled a line each, and the rest is not used */
  void *(*local)(const void *context, Scope *scope);
  void (*write)(const void *context, void *local, Word word, Text *out);
  size_t (*skip)(Slice bytes, uint64_t count); /* the size of the first `count` solutions; lines if NULL */
  const void *context;
} Writer;

/* Writes a word as its length and then its symbols. */
extern const Writer symbols_writer;
/* Takes one such word from the front of the bytes. */
Word take_symbols(Slice *bytes);

typedef struct Batch {
  Slice bytes;
  uint64_t count;
} Batch;

typedef struct Listing Listing;

/* Memory does not grow with the number of solutions. */
Listing *listing_new(Scope *scope, Job job, Writer writer, bool ordered, uint64_t limit);
/* The next batch, which lasts until the next call. False at the end. No thread runs between calls. */
bool listing_next(Listing *listing, Batch *batch);
/* Passes every batch to `sink`, on any thread but one at a time. False if the sink returned false. */
bool listing_drain(Listing *listing, bool (*sink)(void *context, Batch batch), void *context);
/* Where an ordered listing stands after its latest batch, as numbers that `listing_resume` takes. */
Word listing_cursor(Listing *listing);
void listing_resume(Listing *listing, Word cursor);

#endif
