/* Dividing one search among processes. */
#include "search/share.h"

enum { PIECES_PER_SHARD = 256 };

static bool claim_piece(const Job *job, uint64_t piece) {
  int64_t bound = job->bound ? atomic_load_explicit(job->bound, memory_order_relaxed) : INT64_MAX;
  bool claimed = job->cluster->claim(job->cluster->user, piece, &bound);
  if (job->bound) bound_lower(job->bound, bound);
  return claimed;
}

/* Shards agree on a cut through the tree, where a subset's share falls below a piece's, and deal out the pieces and
 * the solutions above them by the hash of their paths. */
bool worker_take_share(Worker *worker, Subset *subset, bool again) {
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
