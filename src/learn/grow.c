/* Growing candidate terms. Terms are added greedily, from several starts that trade precision for coverage differently,
 * and each rule set is then improved one term at a time. The engine chooses among all that were met. */
#include "learn/learn.h"

#include <math.h>

enum { BEAM = 2, LONGEST = 12, PASSES = 3 };

typedef struct {
  uint32_t at[LONGEST], length;
  double p, n, score;
} Clause;

typedef ARRAY(Clause) Clauses;

typedef struct {
  Scope *scope;
  const Task *task;
  const Aq *aq;
  const AqKernels *kernels;
  double penalty;
  uint32_t longest;
  Bits *open[2], *rows[2]; /* positive and negative: those that no other term covers, and those of one term */
  double prior, caution;   /* of the m-estimate that scores terms; with no caution, a term scores what it saves */
  uint32_t *scratch;
  double *p, *n;
  Family *met;
} Grower;

static double saving(const Grower *self, const Clause *clause) {
  return clause->p - clause->n - self->penalty * MAX(clause->length, 1);
}

static double score_of(const Grower *self, const Clause *clause) {
  if (self->caution <= 0 || saving(self, clause) <= 0) return saving(self, clause);
  return (clause->p - self->penalty * clause->length / 2 + self->caution * self->prior) /
         (clause->p + clause->n + self->caution);
}

static void cover(Grower *self, const Clause *clause, Bits *const from[2]) {
  for (size_t side = 0; side < 2; side++) {
    bits_copy(self->rows[side], from[side], self->aq->words);
    for (size_t i = 0; i < clause->length; i++)
      bits_remove(self->rows[side], family_bits(self->aq->rejected, clause->at[i]), self->aq->words);
  }
}

static Clause weighed(Grower *self, Clause clause) {
  cover(self, &clause, self->open);
  clause.p = weight_of_rows(self->aq, self->rows[0]);
  clause.n = weight_of_rows(self->aq, self->rows[1]);
  clause.score = score_of(self, &clause);
  return clause;
}

/* The new selector replaces those that it makes needless. */
static Clause extended(const Grower *self, const Clause *clause, uint32_t selector) {
  const Selector *at = self->aq->vocabulary->at, *added = &at[selector];
  Clause longer = {.p = self->p[selector], .n = self->n[selector]};
  for (size_t i = 0; i < clause->length; i++) {
    const Selector *old = &at[clause->at[i]];
    if (old->feature != added->feature ||
        (added->comparison != IS && (old->comparison != added->comparison || old->comparison == IS_NOT)))
      longer.at[longer.length++] = clause->at[i];
  }
  if (longer.length < self->longest) longer.at[longer.length++] = selector;
  else longer.p = 0;
  return longer;
}

/* Keeps the best few, of which no two are alike in what they cover, or come from one run of thresholds. */
static void offer(const Grower *self, Clause beam[BEAM], Clause clause) {
  const Selector *at = self->aq->vocabulary->at, *added = &at[clause.at[clause.length - 1]];
  size_t slot = BEAM - 1;
  for (size_t i = 0; i < BEAM && beam[i].length; i++) {
    const Selector *other = &at[beam[i].at[beam[i].length - 1]];
    if ((beam[i].p == clause.p && beam[i].n == clause.n) ||
        (other->feature == added->feature && added->comparison >= AT_LEAST && other->comparison == added->comparison))
      slot = i;
  }
  if (beam[slot].length && clause.score <= beam[slot].score) return;
  for (; slot && (!beam[slot - 1].length || beam[slot - 1].score < clause.score); slot--) beam[slot] = beam[slot - 1];
  beam[slot] = clause;
}

/* Two beams: by the score, and by FOIL's gain (Quinlan 1990), which looks past terms that do not pay yet. */
static void extend(Grower *self, const Clause *clause, Clause beams[2][BEAM]) {
  cover(self, clause, self->open);
  self->kernels->weigh(self->aq, NULL, self->rows[0], self->rows[1], self->scratch, self->p, self->n);
  double before = log(clause->p / (clause->p + clause->n));
  for (uint32_t s = 0; s < self->aq->vocabulary->count; s++) {
    if (self->p[s] <= self->penalty * clause->length || self->p[s] <= 0 || self->n[s] >= clause->n ||
        self->p[s] * clause->n <= clause->p * self->n[s])
      continue;
    Clause longer = extended(self, clause, s);
    if (longer.p <= 0) continue;
    longer.score = score_of(self, &longer);
    offer(self, beams[0], longer);
    longer.score = longer.p * (log(longer.p / (longer.p + longer.n)) - before);
    offer(self, beams[1], longer);
  }
}

static Clause without(Clause clause, size_t index) {
  clause.at[index] = clause.at[--clause.length];
  return clause;
}

static Clause pruned(Grower *self, Clause clause) {
  for (size_t i = clause.length; i--;) {
    Clause shorter = weighed(self, without(clause, i));
    if (shorter.score >= clause.score) clause = shorter;
  }
  return clause;
}

static Clause best_from(Grower *self, Clause start, size_t steps) {
  Clause best = weighed(self, start), beams[2][BEAM] = {{best}};
  for (size_t step = 0; step < steps; step++) {
    Clause next[2][BEAM] = {0};
    scope_poll(self->scope);
    for (size_t i = 0; i < (size_t)2 * BEAM; i++) {
      const Clause *clause = &beams[i / BEAM][i % BEAM];
      bool repeated = false;
      for (size_t j = 0; j < i; j++)
        repeated |= beams[j / BEAM][j % BEAM].p == clause->p && beams[j / BEAM][j % BEAM].n == clause->n;
      if (!repeated && clause->p > 0 && clause->n > 0) extend(self, clause, next);
    }
    if (!next[0][0].length) break;
    memcpy(beams, next, sizeof beams);
    Clause found = pruned(self, weighed(self, next[0][0]));
    if (found.score > best.score) best = found;
  }
  if (saving(self, &best) > 0) family_add(self->met, (Word){best.at, best.length});
  return best;
}

/* Opens the rows that the terms, but for one, do not cover. Returns the cost of those terms. */
static double open_without(Grower *self, const Clauses *clauses, size_t left_out) {
  const Aq *aq = self->aq;
  double cost = weight_of_rows(aq, aq->negative);
  bits_copy(self->open[0], aq->positive, aq->words);
  bits_copy(self->open[1], aq->negative, aq->words);
  for (size_t c = 0; c < clauses->count; c++) {
    if (c == left_out) continue;
    cover(self, &clauses->at[c], self->open);
    for (size_t side = 0; side < 2; side++) bits_remove(self->open[side], self->rows[side], aq->words);
    cost += self->penalty * MAX(clauses->at[c].length, 1);
  }
  return cost + weight_of_rows(aq, self->open[0]) - weight_of_rows(aq, self->open[1]);
}

static bool has_time(const Grower *self) { return self->task->deadline <= 0 || seconds_now() < self->task->deadline; }

static void add_terms(Grower *self, Clauses *clauses) {
  do {
    open_without(self, clauses, SIZE_MAX);
    Clause clause = best_from(self, (Clause){0}, LONGEST);
    if (saving(self, &clause) <= 0) return;
    PUSH(self->scope, *clauses, clause);
  } while (has_time(self));
}

/* Each term is grown again beside the others: from nothing, and from itself with a selector less. */
static void revise_terms(Grower *self, Clauses *clauses) {
  for (size_t c = clauses->count; c-- && has_time(self);) {
    open_without(self, clauses, c);
    Clause old = weighed(self, clauses->at[c]), best = old;
    for (size_t i = 0; i < old.length + 2; i++) {
      Clause other = i < old.length
                         ? best_from(self, without(old, i), 1)
                         : best_from(self, i == old.length ? old : (Clause){0}, i == old.length ? 2 : old.length + 1);
      if (other.score > best.score) best = other;
    }
    clauses->at[c] = saving(self, &best) > 0 ? best : clauses->at[--clauses->count];
  }
}

/* The limits on single terms can be asked of the engine later; only the length is worth knowing now. */
static uint32_t longest_term(const Task *task) {
  uint32_t longest = LONGEST;
  EACH_STATEMENT(statement, task->space->knowledge) {
    const Node *addends = states(statement, LIMIT) ? statement->body->child[0] : NULL;
    Side sides[2];
    if (!addends || addends->count != 2 || !addends->child[0]->child[0] || addends->child[1]->child[0] ||
        !limit_sides(statement->body, sides) || sides[0].sign < 0)
      continue;
    MeasureKind kind = NODE_VALUE(addends->child[0]->child[0], MeasureKind);
    Ratio factor = NODE_VALUE(addends->child[0], Ratio), constant = NODE_VALUE(addends->child[1], Ratio);
    if ((kind == M_TERM_LENGTH || kind == M_SELECTORS) && factor.top == factor.bottom)
      longest = (uint32_t)MIN(longest, MAX(ratio_floor(constant, -1) + (constant.bottom == 1 ? sides[0].limit : 0), 0));
  }
  return longest;
}

Growth grow_rules(Scope *scope, const Task *task, double penalty) {
  static const double cautions[] = {2, 16, 0};
  const Aq *aq = task->aq;
  uint32_t count = aq->vocabulary->count;
  double positives = weight_of_rows(aq, aq->positive), unit = (double)task->space->examples->unit, least = INFINITY;
  Grower self = {scope,
                 task,
                 aq,
                 PICK_KERNEL(aq_kernels),
                 penalty,
                 longest_term(task),
                 {bits_new(scope, aq->words), bits_new(scope, aq->words)},
                 {bits_new(scope, aq->words), bits_new(scope, aq->words)},
                 positives / MAX(positives + weight_of_rows(aq, aq->negative), 1),
                 0,
                 NEW(scope, uint32_t, 2 * aq->words),
                 NEW(scope, double, count),
                 NEW(scope, double, count),
                 family_new(scope, count, false)};
  Clauses best = {0};
  for (size_t start = 0; start < LENGTH(cautions) && (!start || has_time(&self)); start++) {
    Clauses clauses = {0};
    self.caution = cautions[start] * unit;
    add_terms(&self, &clauses);
    self.caution = 0;
    double cost = open_without(&self, &clauses, SIZE_MAX), before = INFINITY;
    for (size_t pass = 0; pass < PASSES && cost < before; pass++) {
      revise_terms(&self, &clauses);
      add_terms(&self, &clauses);
      before = cost, cost = open_without(&self, &clauses, SIZE_MAX);
    }
    if (cost < least) least = cost, best = clauses;
  }
  Growth growth = {family_new(scope, count, false), self.met, least};
  for (size_t c = 0; c < best.count; c++) {
    family_add(growth.chosen, (Word){best.at[c].at, best.at[c].length});
    growth.errors -= penalty * MAX(best.at[c].length, 1);
  }
  return growth;
}
