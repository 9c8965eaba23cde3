/* Optima of sums. Workers share the incumbent without a lock. */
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

bool product_visit(Scope *scope, Job job, Product product, Visitor visitor) {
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
  bool complete =
      product_visit(temporary, job, product_with(temporary, product, incumbent_leaf(temporary, scale, greedy)),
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

/* Along a numeric feature, each next threshold gains only a little, at the cost of a whole sweep. Halving the gap to a
 * proven floor gets there sooner, for as long as short searches decide. */
static void bisect(Scope *scope, Job job, Product product, const Scale *scale, Best *best) {
  int64_t floor = 0, most = 0;
  sum_range(scale->sum, &floor, &most);
  while (best->improved && floor < best->value) {
    Best trial = {.value = floor + (best->value - floor + 1) / 2};
    bool complete = improve(scope, job, product, scale, false, &trial);
    if (trial.improved) *best = trial;
    if (complete) floor = trial.value;
    else if (!trial.improved) return;
  }
}

/* The root orders and prunes its children only once, so a greedy dive of a few dozen steps gives it a bound first. */
bool product_minimum(Scope *scope, Crew *crew, Product product, const Scale *scale, int64_t *minimum) {
  Best best = {.value = 2 * SUM_LIMIT};
  uint64_t dive = (uint64_t)product.symbols * (scale->sweep ? 32 : scale->losses + scale->gains + 8) / 8;
  if (scale->gains) improve(scope, (Job){.crew = crew, .patience = 1 + dive}, product, scale, true, &best);
  if (scale->sweep) bisect(scope, (Job){.crew = crew, .patience = 1 + dive / 8}, product, scale, &best);
  product_improve(scope, job_shared((Job){.crew = crew}), product, scale, &best);
  if (crew->cluster) crew->cluster->agree(crew->cluster->user, &best.value);
  *minimum = best.value;
  return best.value < 2 * SUM_LIMIT;
}
