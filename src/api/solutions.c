/* The calls that give solutions: listing, cursors, samples and picks. */
#include "api/api.h"
#include "plan/pick.h"

#include <inttypes.h>
#include <stdlib.h>

/* Raise this whenever a change to planning or branching changes what a path means. */
enum { ORDER_VERSION = 2, FLUSH_BYTES = 64 << 10 };

void solver_require_finite(kii_solver *solver, const char *advice) {
  if (!solver_plan(solver)->ops->infinite(solver->plan)) return;
  const Statement *space = solver->settings.knowledge->at;
  while (space->body->kind != SPACE) space++;
  FAIL_IN(&solver->call, space, NULL, "there are infinitely many solutions; %s", advice);
}

static const Writer *writer_of(kii_solver *solver) {
  if (solver->writer.spelling || solver->writer.write) return &solver->writer;
  solver->header.size = 0;
  solver->writer = record_writer(&solver->session.scope, solver_plan(solver), solver->options.format, &solver->header);
  return &solver->writer;
}

static void begin_listing(kii_solver *solver, uint64_t limit) {
  Scope *scope = solver_call(solver);
  if (limit == KII_ALL) solver_require_finite(solver, "ask for the first few with -n, or add `require length <= N`");
  solver->listing =
      listing_new(scope, solver_job(solver, FOR_LISTING), *writer_of(solver), !solver->options.unordered, limit);
  solver->header_due = solver->header.size > 0;
}

typedef struct {
  kii_solver *solver;
  kii_sink sink;
  void *user;
  kii_status status;
  void *local; /* of the writer, where solutions are written one by one */
  Batch batch;
  uint64_t wanted; /* by a pick */
} Outlet;

static bool pass_batch(void *context, Batch batch) {
  Outlet *outlet = context;
  outlet->status = outlet->sink(outlet->user, &(kii_batch){batch.bytes.at, batch.bytes.size, batch.count});
  return outlet->status == KII_OK;
}

static void pass_header(Outlet *outlet) {
  const Text *header = &outlet->solver->header;
  if (header->size) pass_batch(outlet, (Batch){{header->at, header->size}, 0});
  solver_obey(outlet->solver, outlet->status);
}

static void drain(Outlet *outlet) {
  pass_header(outlet);
  listing_drain(outlet->solver->listing, pass_batch, outlet);
  solver_obey(outlet->solver, outlet->status);
  solver_call(outlet->solver);
}

kii_status kii_solve(kii_solver *solver, uint64_t limit, kii_sink sink, void *user, kii_error *error) {
  SOLVER_TRY(solver, error);
  begin_listing(solver, limit);
  drain(&(Outlet){.solver = solver, .sink = sink, .user = user});
  return succeed(error);
}

/* A cursor is hexadecimal numbers joined by dots. The first is a hash of the others and of all that shapes the plan. */
static uint64_t cursor_check(const kii_solver *solver, Word path) {
  const kii_options *options = &solver->options;
  uint64_t parts[] = {ORDER_VERSION,
                      solver->problem->hash,
                      options->only ? node_of(options->only)->hash : 0,
                      options->by_size != 0,
                      options->convex != 0,
                      options->shard,
                      options->shards,
                      hash_bytes(path.length ? path.at : &options->shard, path.length * sizeof *path.at)};
  return hash_bytes(parts, sizeof parts);
}

static void resume(kii_solver *solver, const char *cursor) {
  Numbers path = {0};
  char *end = NULL;
  uint64_t check = strtoull(cursor, &end, 16);
  while (*end == '.') PUSH(&solver->call, path, (uint32_t)strtoul(end + 1, &end, 16));
  if (*end || solver->options.unordered || check != cursor_check(solver, (Word){path.at, path.count}))
    fail(&solver->call, KII_BAD_INPUT,
         "the cursor is damaged, or belongs to another problem, other options or another order of solutions; begin "
         "again without it");
  listing_resume(solver->listing, (Word){path.at, path.count});
}

kii_status kii_begin(kii_solver *solver, uint64_t limit, const char *cursor, kii_error *error) {
  SOLVER_TRY(solver, error);
  begin_listing(solver, limit);
  if (cursor) resume(solver, cursor);
  return succeed(error);
}

static Listing *listing_of(kii_solver *solver) {
  if (!solver->listing) fail(&solver->call, KII_BAD_INPUT, "no listing is under way; call kii_begin");
  return solver->listing;
}

static kii_batch pull(kii_solver *solver) {
  Listing *listing = listing_of(solver);
  Batch batch = {{solver->header.at, solver->header.size}, 0};
  if (!solver->header_due && !listing_next(listing, &batch)) batch = (Batch){NO_BYTES, 0};
  solver->header_due = false;
  return (kii_batch){batch.bytes.at, batch.bytes.size, batch.count};
}

kii_status kii_next(kii_solver *solver, kii_batch *batch, kii_error *error) {
  SOLVER_TRY(solver, error);
  *batch = pull(solver);
  return succeed(error);
}

static const char *write_cursor(kii_solver *solver) {
  Word path = listing_cursor(listing_of(solver));
  if (solver->options.unordered) fail(&solver->call, KII_BAD_INPUT, "an unordered listing has no cursor");
  solver->text.size = 0;
  text_format(&solver->text, "%016" PRIx64, cursor_check(solver, path));
  for (size_t i = 0; i < path.length; i++) text_format(&solver->text, ".%x", path.at[i]);
  return text_slice(&solver->text).at;
}

kii_status kii_cursor(kii_solver *solver, const char **cursor, kii_error *error) {
  SOLVER_TRY(solver, error);
  *cursor = write_cursor(solver);
  return succeed(error);
}

static void open_outlet(Outlet *outlet) {
  const Writer *writer = writer_of(outlet->solver);
  outlet->local = writer->local ? writer->local(writer->context, &outlet->solver->call) : NULL;
  pass_header(outlet);
}

static void flush_outlet(Outlet *outlet) {
  Text *text = &outlet->solver->text;
  if (outlet->batch.count) pass_batch(outlet, (Batch){{text->at, text->size}, outlet->batch.count});
  outlet->batch.count = text->size = 0;
  solver_obey(outlet->solver, outlet->status);
  scope_poll(&outlet->solver->call);
}

static void put_word(Outlet *outlet, Word word) {
  write_record(&outlet->solver->writer, outlet->local, word, &outlet->solver->text);
  outlet->batch.count++;
  if (outlet->solver->text.size >= FLUSH_BYTES) flush_outlet(outlet);
}

static void sample(Outlet *outlet, uint64_t count, uint64_t seed, bool distinct) {
  kii_solver *solver = outlet->solver;
  Scope *scope = solver_call(solver);
  if (solver->options.shards > 1 || solver->options.cluster)
    fail(scope, KII_BAD_INPUT, "a sample cannot be sharded; give each job its own seed");
  solver_require_finite(solver, "no draw from them is uniform, so add `require length <= N`");
  Search *search = search_for_counts(scope, solver_job(solver, FOR_COUNTING));
  const Big *total = search_count(search);
  if (distinct && total->count == 1 && total->at[0] < count)
    fail(scope, KII_BAD_INPUT,
         "there are only %" PRIu64 " solutions, so %" PRIu64 " distinct ones cannot be drawn; ask for fewer",
         (uint64_t)total->at[0], count);
  const Word *words = total->count && count ? search_sample(search, scope, count, seed, distinct) : NULL;
  open_outlet(outlet);
  for (uint64_t i = 0; words && i < count; i++) put_word(outlet, words[i]);
  flush_outlet(outlet);
}

kii_status kii_sample(kii_solver *solver, uint64_t count, uint64_t seed, int distinct, kii_sink sink, void *user,
                      kii_error *error) {
  SOLVER_TRY(solver, error);
  sample(&(Outlet){.solver = solver, .sink = sink, .user = user}, count, seed, distinct);
  return succeed(error);
}

static bool take_picked(void *context, Word word) {
  Outlet *outlet = context;
  put_word(outlet, word);
  return --outlet->wanted;
}

static void show_picked(void *outlet) { flush_outlet(outlet); }

static void pick(Outlet *outlet, kii_metric metric, uint32_t distance) {
  kii_solver *solver = outlet->solver;
  Scope *scope = solver_call(solver);
  if (metric > KII_ITEMS || (metric == KII_ITEMS) == (solver->settings.space->kind == STRINGS))
    fail(scope, KII_BAD_INPUT, "strings are apart by `hamming` or `edit`, and the other spaces by `items`");
  if (solver->options.shards > 1 || solver->options.cluster) fail(scope, KII_BAD_INPUT, "a pick cannot be sharded");
  if (outlet->wanted == KII_ALL)
    solver_require_finite(solver, "ask for the first few with -n, or add `require length <= N`");
  Picking picking = {metric, distance, take_picked, show_picked, outlet};
  open_outlet(outlet);
  if (!outlet->wanted) return;
  if (metric != KII_ITEMS) pick_strings(solver->plan, scope, &picking);
  else
    pick_sets(
        listing_new(scope, solver_job(solver, FOR_LISTING), symbols_writer, !solver->options.unordered, UINT64_MAX),
        scope, &picking);
  flush_outlet(outlet);
}

kii_status kii_pick(kii_solver *solver, kii_metric metric, uint32_t distance, uint64_t limit, kii_sink sink, void *user,
                    kii_error *error) {
  SOLVER_TRY(solver, error);
  pick(&(Outlet){.solver = solver, .sink = sink, .user = user, .wanted = limit}, metric, distance);
  return succeed(error);
}
