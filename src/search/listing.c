/* Listing: hands out the frontier's written segments as batches, up to a limit, and remembers the place. */
#include "search/engine.h"

enum { ALONE_BYTES = 128 << 10, TEAM_BYTES = 512 << 10, SEGMENT_BYTES_IN_ALL = 8 << 20 };

struct Listing {
  Search *search;
  uint32_t round;
  bool ended;
  uint64_t skip;  /* solutions before the cursor that the listing resumed from */
  Segment *held;  /* whose bytes the reader has */
  Numbers cursor; /* how many solutions to skip, as two halves; then the path from which to count them */
  bool (*sink)(void *, Batch);
  void *context;
  bool refused;
  Scope scope; /* for the cursor, which any worker may write */
};

static void close_listing(void *listing) { scope_close(&((Listing *)listing)->scope); }

Listing *listing_new(Scope *scope, Job job, Writer writer, bool ordered, uint64_t limit) {
  Listing *listing = NEW(scope, Listing, 1);
  Search *search = search_new(scope, job, LISTING);
  unsigned threads = search->capacity;
  search->writer = writer;
  search->ordered = ordered;
  search->wanted = limit;
  search->segment_bytes =
      threads == 1 ? ALONE_BYTES : MAX(MIN(TEAM_BYTES, SEGMENT_BYTES_IN_ALL / threads), ALONE_BYTES / 4);
  *listing = (Listing){.search = search, .round = NONE, .ended = !limit, .scope.budget = scope->budget};
  scope_defer(scope, close_listing, listing);
  return listing;
}

static size_t size_of_first(const Writer *writer, Slice bytes, uint64_t count) {
  if (writer->skip) return writer->skip(bytes, count);
  const char *at = bytes.at;
  for (; count; count--) at = (const char *)rawmemchr(at, '\n') + 1;
  return (size_t)(at - bytes.at);
}

static void note_cursor(Listing *listing, const Segment *segment, uint64_t taken) {
  listing->cursor.count = 2 + segment->path.count;
  RESERVE(&listing->scope, listing->cursor, listing->cursor.count);
  listing->cursor.at[0] = (uint32_t)taken;
  listing->cursor.at[1] = (uint32_t)(taken >> 32);
  for (size_t d = 0; d < segment->path.count; d++)
    listing->cursor.at[2 + d] = d + 1 < segment->path.count ? segment->path.at[d].taken : segment->path.at[d].next;
}

/* The part of a segment that lies after the cursor and within the limit. */
static Batch batch_of(Listing *listing, const Segment *segment) {
  Search *search = listing->search;
  uint64_t wanted = atomic_load_explicit(&search->wanted, memory_order_relaxed),
           skipped = MIN(listing->skip, segment->count);
  Batch batch = {{segment->output.at, segment->output.size}, MIN(segment->count - skipped, wanted)};
  size_t from = size_of_first(&search->writer, batch.bytes, skipped);
  batch.bytes = (Slice){batch.bytes.at + from, batch.bytes.size - from};
  if (skipped + batch.count < segment->count)
    batch.bytes.size = size_of_first(&search->writer, batch.bytes, batch.count);
  listing->skip -= skipped;
  listing->ended = batch.count == wanted;
  atomic_store_explicit(&search->wanted, wanted - batch.count, memory_order_relaxed);
  if (batch.count) note_cursor(listing, segment, skipped + batch.count);
  return batch;
}

/* Makes sure that the frontier has work. False when there is no more. */
static bool has_work(Listing *listing) {
  Search *search = listing->search;
  if (listing->ended || search->frontier.first) return !listing->ended;
  listing->ended = !search->job.machine->ops->next_round(search->job.machine, &listing->round);
  if (!listing->ended) frontier_restart(search, listing->round);
  return !listing->ended;
}

bool listing_next(Listing *listing, Batch *batch) {
  Search *search = listing->search;
  listing->scope.trap = search->scope->trap;
  for (;;) {
    if (listing->held) segment_recycle(listing->held);
    listing->held = NULL;
    if (!has_work(listing)) return false;
    scope_poll(search->scope);
    listing->held = frontier_written(search);
    if (!listing->held) search_run(search);
    else if ((*batch = batch_of(listing, listing->held)).count) return true;
  }
}

static bool deliver(void *context, Segment *segment, Trap *trap) {
  Listing *listing = context;
  listing->scope.trap = trap;
  Batch batch = batch_of(listing, segment);
  listing->refused = batch.count && !listing->sink(listing->context, batch);
  return !listing->refused && !listing->ended;
}

bool listing_drain(Listing *listing, bool (*sink)(void *, Batch), void *context) {
  Search *search = listing->search;
  listing->sink = sink;
  listing->context = context;
  search->deliver = deliver;
  search->context = listing;
  while (!listing->refused && has_work(listing)) {
    scope_poll(search->scope);
    search_run(search);
  }
  return !listing->refused;
}

Word listing_cursor(Listing *listing) { return (Word){listing->cursor.at, listing->cursor.count}; }

void listing_resume(Listing *listing, Word cursor) {
  Search *search = listing->search;
  if (!cursor.length) return;
  if (cursor.length < 3 || cursor.at[2] == NONE) fail(search->scope, KII_BAD_INPUT, "the cursor is damaged");
  search->job.machine->partial = true;
  listing->round = cursor.at[2];
  listing->skip = cursor.at[0] | (uint64_t)cursor.at[1] << 32;
  Segment *segment = frontier_restart(search, listing->round);
  segment->path.count = 0;
  for (size_t d = 2; d < cursor.length; d++)
    PUSH(&segment->scope, segment->path,
         {cursor.at[d], cursor.at[d] + (d + 1 < cursor.length), d > 2 ? NONE : listing->round + 1, 0});
  listing->scope.trap = search->scope->trap;
  note_cursor(listing, segment, listing->skip);
}
