/* Optima of sums. Workers share the incumbent, or the archive of a Pareto front, without a lock. */
#include "base/ratio.h"
#include "search/prefer.h"

typedef struct {
  Word *witness;
  _Atomic bool taken;
} Witness;

static void *own_scope(void *context, Scope *scope) {
  (void)context;
  return scope;
}

static bool take_witness(void *context, void *local, Word word) {
  Witness *self = context;
  /* Relaxed: only the winner writes, and the word is read after the threads have joined. */
  if (self->witness && !atomic_exchange_explicit(&self->taken, true, memory_order_relaxed))
    *self->witness = (Word){scope_copy(local, word.at, word.length * sizeof *word.at), word.length};
  return false;
}

bool machine_any(Scope *scope, Job job, Word *witness) {
  Scope *temporary = scope_child(scope);
  bool found = !search_visit(
      search_for_visits(temporary, job, (Visitor){own_scope, take_witness, &(Witness){.witness = witness}}));
  if (found && witness) witness->at = scope_copy(scope, witness->at, witness->length * sizeof *witness->at);
  scope_close(temporary);
  return found;
}

bool product_any(Scope *scope, Crew *crew, Product product, Word *witness) {
  return machine_any(scope, (Job){.crew = crew, .machine = set_machine(scope, product, false)}, witness);
}

/* Sums are over the chosen symbols, even where solutions are printed as their mirror image. */
static bool visit_all(Scope *scope, Job job, Product product, Visitor visitor) {
  product.mirror = NULL;
  job.machine = set_machine(scope, product, false);
  return search_visit(search_for_visits(scope, job, visitor));
}

/* A solution that lowered the bound, in the memory of the worker that found it. */
typedef struct Find {
  struct Find *next;
  int64_t value;
  Word word;
} Find;

typedef struct {
  _Alignas(64) _Atomic int64_t bound;
  const Scale *scale;
  _Atomic(Find *) finds;
} Incumbent;

/* Relaxed: the finds are read after the threads have joined. */
static bool lower_bound(void *context, void *local, Word word) {
  Incumbent *incumbent = context;
  int64_t bound = scale_value(incumbent->scale, word) - 1;
  if (!bound_lower(&incumbent->bound, bound)) return true;
  Find *find = scope_copy(
      local, &(Find){NULL, bound + 1, {scope_copy(local, word.at, word.length * sizeof *word.at), word.length}},
      sizeof(Find));
  find->next = atomic_exchange_explicit(&incumbent->finds, find, memory_order_relaxed);
  return true;
}

static bool improve(Scope *scope, Job job, Product product, const Scale *scale, bool greedy, Best *best) {
  Incumbent incumbent = {best->value - 1, scale, NULL};
  Scope *temporary = scope_child(scope);
  job.bound = &incumbent.bound;
  bool complete = visit_all(temporary, job, product_with(temporary, product, incumbent_leaf(temporary, scale, greedy)),
                            (Visitor){own_scope, lower_bound, &incumbent});
  for (const Find *find = incumbent.finds; find; find = find->next)
    if (find->value < best->value)
      *best = (Best){find->value,
                     {scope_copy(scope, find->word.at, find->word.length * sizeof(uint32_t)), find->word.length},
                     true};
  scope_close(temporary);
  return complete;
}

bool product_improve(Scope *scope, Job job, Product product, const Scale *scale, Best *best) {
  return improve(scope, job, product, scale, false, best);
}

/* The root orders and prunes its children only once, so a greedy dive of a few dozen steps gives it a bound first. */
bool product_minimum(Scope *scope, Crew *crew, Product product, const Scale *scale, int64_t *minimum) {
  Best best = {.value = 2 * SUM_LIMIT};
  uint64_t dive = (uint64_t)product.symbols * (scale->sweep ? 32 : scale->losses + scale->gains + 8) / 8;
  if (scale->gains) improve(scope, (Job){.crew = crew, .patience = 1 + dive}, product, scale, true, &best);
  product_improve(scope, job_shared((Job){.crew = crew}), product, scale, &best);
  if (crew->cluster) crew->cluster->agree(crew->cluster->user, &best.value);
  *minimum = best.value;
  return best.value < 2 * SUM_LIMIT;
}

/* The archive only grows. Each worker keeps its own front of the points that it has read. */
typedef struct Point {
  const struct Point *next;
  int64_t costs[FRONT_WIDTH_LIMIT];
} Point;

typedef struct {
  Leaf leaf;
  const Scale *const *scales;
  size_t width;
  _Atomic(const Point *) archive;
  Front front; /* once it is complete */
} Pareto;

typedef struct {
  Scope *scope;
  const Point *read;
  Front front;
} Reader;

static void *new_reader(const Leaf *leaf, Scope *scope) {
  (void)leaf;
  return scope_copy(scope, &(Reader){.scope = scope}, sizeof(Reader));
}

static void *new_visitor(void *context, Scope *scope) { return new_reader(context, scope); }

static const Front *catch_up(const Pareto *pareto, Reader *reader) {
  /* Pairs with the release in `archive_point`. */
  const Point *newest = atomic_load_explicit(&((Pareto *)pareto)->archive, memory_order_acquire);
  for (const Point *point = newest; point != reader->read; point = point->next)
    front_offer(reader->scope, &reader->front, point->costs, pareto->width);
  reader->read = newest;
  return &reader->front;
}

static Point costs_of(const Pareto *pareto, Word word) {
  Point point = {0};
  for (size_t d = 0; d < pareto->width; d++) point.costs[d] = scale_value(pareto->scales[d], word);
  return point;
}

static bool archive_point(void *context, void *local, Word word) {
  Pareto *pareto = context;
  Reader *reader = local;
  Point costs = costs_of(pareto, word);
  if (front_reaches(catch_up(pareto, reader), costs.costs, pareto->width)) return true;
  Point *point = scope_copy(reader->scope, &costs, sizeof costs);
  point->next = reader->read;
  while (!SHARED(atomic_compare_exchange_weak_explicit(&pareto->archive, &point->next, point, memory_order_release,
                                                       memory_order_relaxed)))
    contention.lost_swaps++;
  return true;
}

/* It only refutes, and never changes a subset's children, so paths mean the same to every worker. */
static bool step_seeking(const Leaf *leaf, void *local, void **state, Step *step) {
  (void)state;
  step->idle = false;
  return !front_reaches(catch_up((const Pareto *)leaf, local), step->floors, ((const Pareto *)leaf)->width);
}

static bool on_or_before(const Pareto *pareto, const int64_t *costs) {
  for (size_t p = 0; p < pareto->front.count; p += pareto->width)
    if (no_worse(costs, pareto->front.at + p, pareto->width)) return true;
  return false;
}

static bool step_listing(const Leaf *leaf, void *local, void **state, Step *step) {
  (void)local, (void)state;
  step->idle = false;
  return on_or_before((const Pareto *)leaf, step->floors);
}

static bool confirm_listing(const Leaf *leaf, void *local, Word set, Step *step) {
  (void)local, (void)step;
  return on_or_before((const Pareto *)leaf, costs_of((const Pareto *)leaf, set).costs);
}

/* The leaves that give the floors carry the residue. */
static void no_residue(const Leaf *leaf, void *local, const void *state, Step *step, Residue *residue) {
  (void)leaf, (void)local, (void)state, (void)step, (void)residue;
}

static const LeafOps seeking_ops = {.local = new_reader, .step = step_seeking};
static const LeafOps listing_ops = {.step = step_listing, .confirm = confirm_listing, .residue = no_residue};

Product product_pareto(Scope *scope, Crew *crew, Product product, const Scale *const *scales, size_t count) {
  Pareto *pareto = NEW(scope, Pareto, 1);
  /* Each stage's floors are read before the next stage's are written. */
  int order = ORDER_LATE + (int)product.count;
  for (size_t d = 0; d < count; d++) product = product_with(scope, product, floor_leaf(scope, scales[d], d, order));
  *pareto = (Pareto){.leaf = leaf_make(scope, &seeking_ops, order, "Pareto archive"), .scales = scales, .width = count};
  Scope *temporary = scope_child(scope);
  visit_all(temporary, (Job){.crew = crew}, product_with(scope, product, &pareto->leaf),
            (Visitor){new_visitor, archive_point, pareto});
  pareto->front = *catch_up(pareto, &(Reader){.scope = scope});
  scope_close(temporary);
  pareto->leaf =
      leaf_make(scope, &listing_ops, order, "Pareto front of %zu points", pareto->front.count / MAX(count, 1));
  return product_with(scope, product, &pareto->leaf);
}
