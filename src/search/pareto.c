/* Pareto fronts of sums. Workers share an archive without a lock. */
#include "search/prefer.h"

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
  product_visit(temporary, (Job){.crew = crew}, product_with(scope, product, &pareto->leaf),
                (Visitor){new_visitor, archive_point, pareto});
  pareto->front = *catch_up(pareto, &(Reader){.scope = scope});
  scope_close(temporary);
  pareto->leaf =
      leaf_make(scope, &listing_ops, order, "Pareto front of %zu points", pareto->front.count / MAX(count, 1));
  return product_with(scope, product, &pareto->leaf);
}
