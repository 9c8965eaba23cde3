/* Orders of sets beside any constraint. A candidate stands if a second search, confined to the sets that would beat
 * it, finds none. That search stops at its first solution, and never sees the other candidates. */
#include "search/prefer.h"

typedef struct {
  Leaf leaf, confine;
  Product rivals;
  SetOrder order;
} Challenge;

/* What a challenger must be: within `allowed`, meeting each row of `needs`, and not the candidate itself. */
typedef struct {
  Word candidate;
  Bits *members, *allowed;
  ARRAY(Bits) needs;
} Confinement;

typedef struct {
  Scope *scope;
  Crew crew;
  Search *search;
  Confinement *confinement;
} Challenger;

static const Challenge *challenge_of(const Leaf *confine) { return (const Challenge *)(confine - 1); }

static void *new_confinement(const Leaf *leaf, Scope *scope) {
  size_t words = words_for(challenge_of(leaf)->rivals.symbols);
  return scope_copy(scope, &(Confinement){.members = bits_new(scope, words), .allowed = bits_new(scope, words)},
                    sizeof(Confinement));
}

static bool step_confined(const Leaf *leaf, void *local, void **state, Step *step) {
  const Confinement *self = local;
  size_t n = step->words;
  (void)leaf, (void)state;
  if (!step->path.length) bits_and(step->open, self->allowed, n);
  for (const Bits *row = self->needs.at; row < self->needs.at + self->needs.count; row += n) {
    if (bits_meet(row, step->chosen, n)) continue;
    uint32_t size = bits_common(row, step->open, n);
    if (!size) return false;
    step->accepts = false;
    bits_and(step->finish, row, n);
    if (size < step->pivot_size) bits_copy(step->pivot, row, n), step->pivot_size = size;
  }
  step->idle = false;
  return true;
}

static bool confirm_other(const Leaf *leaf, void *local, Word set, Step *step) {
  const Confinement *self = local;
  (void)leaf, (void)step;
  bool same = set.length == self->candidate.length;
  for (size_t i = 0; same && i < set.length; i++) same = bits_has(self->members, set.at[i]);
  return !same;
}

static bool stop_at_once(void *context, void *local, Word word) {
  (void)context, (void)local, (void)word;
  return false;
}

static void *new_challenger(const Leaf *leaf, Scope *scope) {
  const Challenge *challenge = (const Challenge *)leaf;
  Challenger *self = NEW(scope, Challenger, 1);
  *self = (Challenger){.scope = scope, .crew.threads = 1};
  self->search =
      search_for_visits(scope, (Job){.crew = &self->crew, .machine = set_machine(scope, challenge->rivals, false)},
                        (Visitor){.visit = stop_at_once});
  self->confinement = set_walker_local(search_walker(self->search), &challenge->confine);
  return self;
}

static void mark_related(Related related, uint32_t symbol, Bits *out) {
  bits_add(out, symbol);
  if (related.mark) related.mark(related.data, symbol, out);
}

static bool confirm_unbeaten(const Leaf *leaf, void *local, Word set, Step *step) {
  const Challenge *challenge = (const Challenge *)leaf;
  Challenger *self = local;
  Confinement *confinement = self->confinement;
  size_t n = step->words;
  bool upward = challenge->order.upward;
  confinement->candidate = set;
  confinement->needs.count = upward ? set.length * n : 0;
  RESERVE(self->scope, confinement->needs, confinement->needs.count);
  bits_clear(confinement->needs.at, confinement->needs.count);
  bits_clear(confinement->members, n);
  memset(confinement->allowed, upward ? 0xff : 0, n * sizeof(Bits));
  for (size_t i = 0; i < set.length; i++) {
    bits_add(confinement->members, set.at[i]);
    if (upward) mark_related(challenge->order.above, set.at[i], confinement->needs.at + i * n);
    else mark_related(challenge->order.below, set.at[i], confinement->allowed);
  }
  uint64_t before = search_work(self->search);
  bool unbeaten = search_visit(self->search);
  step->cost += (uint32_t)MIN(search_work(self->search) - before, 4096);
  return unbeaten;
}

static const LeafOps confine_ops = {.local = new_confinement, .step = step_confined, .confirm = confirm_other};
static const LeafOps challenge_ops = {.local = new_challenger, .step = step_undecided, .confirm = confirm_unbeaten};

Product product_unbeaten(Scope *scope, Product product, SetOrder order) {
  Challenge *self = NEW(scope, Challenge, 1);
  self->leaf =
      leaf_make(scope, &challenge_ops, ORDER_LATE + (int)product.count, "a search for a challenger to each candidate");
  self->confine = leaf_make(scope, &confine_ops, ORDER_CHEAP, "challengers");
  self->order = order;
  self->rivals = product_with(scope, product, &self->confine);
  self->rivals.mirror = NULL;
  return product_with(scope, product, &self->leaf);
}
