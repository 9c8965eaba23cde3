/* `prefer lef`. AQ-11 with a beam of one visits hypotheses in a total order: a rule set before its extensions, and
 * likewise a term, the better extension first (thesis 5.2.2). The one that nothing beats is thus the first in that
 * order that the other knowledge allows. The order is walked with an explicit stack, and the planned constraints
 * say which branches can be left out. */
#include "plan/plan.h"
#include "translate/aq.h"

enum { VISIT_LIMIT = 200000 };

/* A term on the walk. The first of a new term's visits has no selectors. */
typedef struct {
  Scope *scope;
  Word term;
  const Bits *pot; /* the negative rows, and the positive ones that no earlier term covers */
  size_t earlier;  /* the visit at which the term before this one was finished, or SIZE_MAX */
  Names *seen;     /* the terms that were reached for this seed */
  Extensions extensions;
  size_t next;
  bool offered;
  bool stranded; /* the term is not allowed as it is, and no extension has led anywhere */
} Visit;

typedef struct {
  const Plan *plan, *so_far;
  Scope *scope;
  const Aq *aq;
  Encoding *selectors;
  Product allowed; /* the terms that a solution may have */
  ARRAY(Visit) visits;
  ARRAY(Scope *) scopes;
} Walk;

/* Whether an allowed term that covers the seed is at least as narrow as this one. */
static bool can_complete(const Walk *walk, Scope *scope, Word term, uint32_t seed) {
  Constraints *narrowing = constraints_new(scope, walk->selectors);
  size_t words = words_for(walk->selectors->symbols);
  for (uint32_t s = 0; s < walk->selectors->symbols; s++)
    if (bits_has(family_bits(walk->aq->rejected, s), seed)) bits_drop(narrowing->open, s);
  for (size_t i = 0; i < term.length; i++) {
    Bits *row = bits_new(scope, words);
    mark_narrower(walk->selectors->vocabulary, term.at[i], row);
    family_add_bits(narrowing->hit, row);
  }
  return product_any(scope, walk->plan->crew, product_filtered(scope, walk->allowed, narrowing), NULL);
}

static void list_extensions(const Walk *walk, Visit *visit, bool idle) {
  const Bits *covered = aq_covered(visit->scope, walk->aq, visit->term, visit->pot);
  visit->extensions = aq_extensions(visit->scope, walk->aq, walk->allowed.open, visit->pot, covered,
                                    aq_seed(walk->aq, visit->pot), idle);
  visit->next = 0;
}

/* Returns false if the term was reached before, or leads nowhere. */
static bool begin_visit(Walk *walk, Word term, const Bits *pot, size_t earlier, Names *seen) {
  if (walk->visits.count == walk->scopes.count) PUSH(walk->scope, walk->scopes, scope_child(walk->scope));
  Scope *scope = walk->scopes.at[walk->visits.count];
  scope_close(scope);
  Numbers own = {0};
  for (size_t i = 0; i < term.length; i++) PUSH(scope, own, term.at[i]);
  if (!seen) seen = scope_copy(scope, &(Names){.scope = scope}, sizeof(Names));
  uint32_t seed = aq_seed(walk->aq, pot);
  if (!term_canonical(scope, walk->aq->vocabulary, &own)) return false;
  term = (Word){own.at, own.count};
  if (!names_add_new(seen, (Slice){own.count ? (const char *)own.at : "", own.count * sizeof *own.at}) ||
      !can_complete(walk, scope, term, seed))
    return false;
  PUSH(walk->scope, walk->visits, {.scope = scope, .term = term, .pot = pot, .earlier = earlier, .seen = seen});
  list_extensions(walk, &walk->visits.at[walk->visits.count - 1], false);
  return true;
}

static Family *terms_up_to(const Walk *walk, Scope *scope, size_t last) {
  Family *terms = family_new(scope, walk->aq->vocabulary->count, false);
  for (; last != SIZE_MAX; last = walk->visits.at[last].earlier) family_add(terms, walk->visits.at[last].term);
  return terms;
}

typedef enum { HOPELESS, UNFINISHED, SOLUTION } Verdict;

/* More terms cannot mend a clash, or a limit that only rises. */
static Verdict judge(const Walk *walk, Scope *scope, const Family *terms) {
  Plan own = *walk->plan;
  Word word = {0};
  if (walk->so_far && encode_term_set(walk->so_far, scope, terms, &word) &&
      walk->so_far->ops->holds(walk->so_far, scope, word))
    return SOLUTION;
  if (own.space->kind != RULES) return HOPELESS;
  own.encoding = encode_terms(scope, own.crew, own.space, terms);
  encode_term_set(&own, scope, terms, &word);
  Constraints *all = constraints_new(scope, own.encoding);
  constrain(all, own.knowledge);
  if (!walk->so_far &&
      product_any(scope, own.crew, product_only(scope, constraints_product(scope, all, (Product){0}, NULL), word),
                  NULL))
    return SOLUTION;
  Constraints *lasting = constraints_lasting(scope, all, family_new(scope, own.encoding->symbols, true));
  lasting->open = bits_full(scope, own.encoding->symbols); /* closed on the belief that there are no other terms */
  return product_any(scope, own.crew,
                     product_only(scope, constraints_product(scope, lasting, (Product){0}, NULL), word), NULL)
             ? UNFINISHED
             : HOPELESS;
}

static Walk walk_new(Scope *scope, const Plan *plan, const Plan *so_far) {
  const Space *space = plan->space;
  Walk walk = {.plan = plan,
               .so_far = so_far,
               .scope = scope,
               .aq = aq_new(scope, space->vocabulary),
               .selectors = encode_selectors(scope, plan->crew, space, bits_full(scope, space->vocabulary->count))};
  Constraints *constraints = constraints_new(scope, walk.selectors);
  constraints->of_one_term = space->kind == RULES;
  constrain(constraints, plan->knowledge);
  walk.allowed = constraints_product(scope, constraints, (Product){0}, NULL);
  return walk;
}

/* With `require consistent`, a positive row that no allowed term covers leaves nothing, however the walk goes. */
static bool is_hopeless(Walk *walk, const Bits *pot) {
  bool consistent = false;
  EACH_STATEMENT(statement, walk->plan->knowledge) consistent |= states(statement, CONSISTENT) && !statement->rows;
  return consistent && !can_complete(walk, walk->scope, (Word){0}, aq_seed(walk->aq, pot));
}

/* Offers the top visit's term as the last of a hypothesis. Returns true if the walk is over. */
static bool offer_term(Walk *walk, const Family **found) {
  size_t top = walk->visits.count - 1;
  Visit visit = walk->visits.at[top];
  if (!product_any(visit.scope, walk->plan->crew, product_only(visit.scope, walk->allowed, visit.term), NULL)) {
    walk->visits.at[top].stranded = true;
    return false;
  }
  Scope *temporary = scope_child(visit.scope);
  Verdict verdict = judge(walk, temporary, terms_up_to(walk, temporary, top));
  scope_close(temporary);
  if (verdict == SOLUTION) *found = terms_up_to(walk, walk->plan->scope, top);
  if (verdict != UNFINISHED) return verdict == SOLUTION;
  Bits *pot = bits_clone(visit.scope, visit.pot, walk->aq->words);
  bits_remove(pot, aq_covered(visit.scope, walk->aq, visit.term, walk->aq->positive), walk->aq->words);
  if (aq_seed(walk->aq, pot) == NONE || begin_visit(walk, (Word){0}, pot, top, NULL) || !is_hopeless(walk, pot))
    return false;
  *found = terms_up_to(walk, walk->plan->scope, SIZE_MAX); /* no solution either, but one that is quick to plan */
  return true;
}

const Family *first_by_lef(const Plan *plan, const Plan *so_far) {
  Scope *scope = scope_child(plan->scope);
  Walk walk = walk_new(scope, plan, so_far);
  const Bits *used = plan->space->examples->used;
  Family *empty = terms_up_to(&walk, plan->scope, SIZE_MAX);
  if (plan->space->kind == CONJUNCTIONS) family_add(empty, (Word){0});
  bool seeded = aq_seed(walk.aq, used) != NONE;
  const Family *found = judge(&walk, scope, empty) == SOLUTION || (seeded && is_hopeless(&walk, used)) ? empty : NULL;
  if (!found && seeded) begin_visit(&walk, (Word){0}, used, SIZE_MAX, NULL);
  for (size_t steps = 0; walk.visits.count; steps++) {
    if (steps == VISIT_LIMIT)
      fail(scope, KII_WORK_LIMIT,
           "AQ-11's search met no solution in %d steps; loosen the constraints, or prefer by a sum", VISIT_LIMIT);
    scope_poll(scope);
    Visit *visit = &walk.visits.at[walk.visits.count - 1];
    if (!visit->offered) {
      visit->offered = true;
      if (offer_term(&walk, &found)) break;
    } else if (visit->next < visit->extensions.count) {
      uint32_t *longer = NEW(visit->scope, uint32_t, visit->term.length + 1);
      for (size_t i = 0; i < visit->term.length; i++) longer[i] = visit->term.at[i];
      longer[visit->term.length] = visit->extensions.at[visit->next++].selector;
      if (begin_visit(&walk, (Word){longer, visit->term.length + 1}, visit->pot, visit->earlier, visit->seen))
        walk.visits.at[walk.visits.count - 2].stranded = false;
    } else if (visit->stranded) { /* other knowledge, such as a theory, asks for a selector that the rows do not */
      visit->stranded = false;
      list_extensions(&walk, visit, true);
    } else {
      walk.visits.count--;
    }
  }
  scope_close(scope);
  return found;
}
