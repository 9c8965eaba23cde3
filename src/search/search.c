/* Starting and running searches. */
#include "search/engine.h"

/* A job that ends sooner than the first never starts a thread; one that ends sooner than the second wakes none. */
static const double STARTING_SECONDS = 0.003, WAKING_SECONDS = 0.0003;

static void close_workers(void *argument) {
  Search *search = argument;
  for (unsigned i = 0; i < search->capacity; i++) {
    if (!search->workers[i]) continue;
    scope_close(&search->workers[i]->scope);
    budget_free(search->scope->budget, search->workers[i], sizeof(Worker) + 128);
  }
}

Search *search_new(Scope *scope, Job job, Goal goal) {
  Search *search = NEW(scope, Search, 1);
  *search = (Search){.scope = scope,
                     .job = job,
                     .goal = goal,
                     .capacity = MAX(job.crew->threads, job.crew->most),
                     .wanted = UINT64_MAX};
  search->workers = scope_alloc(scope, search->capacity, sizeof(void *));
  job.machine->partial |= job.shards > 1;
  scope_defer(scope, close_workers, search);
  frontier_open(search);
  return search;
}

/* A worker is allocated by its own thread, with room to spare, so that it shares no cache line with another. */
Worker *search_worker(Search *search, unsigned index, Trap *trap) {
  Worker *worker = search->workers[index];
  if (!worker) {
    Scope own = {.trap = trap, .budget = search->scope->budget};
    worker = search->workers[index] = budget_alloc(&own, sizeof *worker + 128);
    *worker = (Worker){.scope = own, .search = search, .leader = !index, .reported = seconds_now()};
  }
  worker->scope.trap = trap;
  if (worker->walker) return worker;
  if (search->visitor.local) worker->local = search->visitor.local(search->visitor.context, &worker->scope);
  if (search->writer.local) worker->local = search->writer.local(search->writer.context, &worker->scope);
  worker->walker = search->job.machine->ops->walker(search->job.machine, &worker->scope);
  return worker;
}

static void serve(void *context, unsigned index, Trap *trap) {
  Search *search = context;
  Worker *worker = search_worker(search, index, trap);
  Contention outer = contention;
  contention = (Contention){0};
  for (Segment *segment = NULL; (segment = frontier_take(search, worker));) {
    worker_run(worker, segment);
    frontier_finish(search, segment);
  }
  worker->effort.contention = contention;
  contention = outer;
}

static void abandon(void *context) { search_halt(context, STOP); }

static void gather_effort(Search *search) {
  Effort *total = &search->job.crew->effort;
  for (unsigned i = 0; i < search->threads; i++) {
    if (!search->workers[i]) continue;
    Effort part = search->workers[i]->effort;
    total->subsets += part.subsets;
    total->steals += part.steals;
    total->waits += part.waits;
    total->contention.shared_writes += part.contention.shared_writes;
    total->contention.lost_swaps += part.contention.lost_swaps;
    total->idle_seconds += part.idle_seconds;
    search->workers[i]->effort = (Effort){0};
  }
}

static Halt run_on(Search *search, unsigned threads) {
  search->threads = threads;
  atomic_store_explicit(&search->halt, GO, memory_order_relaxed);
  if (threads == 1) serve(search, 0, search->scope->trap);
  else team_run(search->scope, search->job.crew, threads, serve, abandon, search);
  gather_effort(search);
  return atomic_load_explicit(&search->halt, memory_order_relaxed);
}

Halt search_run(Search *search) {
  unsigned threads = search->job.crew->threads;
  if (threads == 1) return run_on(search, 1);
  search->run_started = seconds_now();
  double patience = search->job.crew->eager ? 0 : search->job.crew->teamed ? WAKING_SECONDS : STARTING_SECONDS;
  if (search->alone_seconds >= patience) return run_on(search, threads);
  search->pause_at = search->run_started + patience - search->alone_seconds;
  Halt halt = run_on(search, 1);
  search->pause_at = 0;
  search->alone_seconds += seconds_now() - search->run_started;
  return halt == PAUSE && (search->goal != LISTING || search->deliver) ? run_on(search, threads) : halt;
}

bool search_rounds(Search *search) {
  Machine *machine = search->job.machine;
  for (uint32_t round = NONE; machine->ops->next_round(machine, &round);) {
    frontier_restart(search, round);
    if (search_run(search) == STOP) return false;
  }
  return true;
}

Search *search_for_visits(Scope *scope, Job job, Visitor visitor) {
  Search *search = search_new(scope, job, VISITING);
  search->visitor = visitor;
  return search;
}

/* What the leaves hold may have changed since the last call, so no state is used again. */
bool search_visit(Search *search) {
  for (unsigned i = 0; i < search->capacity; i++)
    if (search->workers[i]) search->workers[i]->built = 0;
  return search_rounds(search);
}

Walker *search_walker(Search *search) { return search_worker(search, 0, search->scope->trap)->walker; }

uint64_t search_work(const Search *search) { return search->workers[0] ? search->workers[0]->work : 0; }
