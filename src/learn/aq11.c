/* The classic AQ-11: for each seed, a beam search for a star of terms that cover it and no negative row. */
#include "learn/learn.h"

#include <stdlib.h>

typedef struct {
  Word term;
  int64_t gain;
  size_t order;
} Member;

static int compare_members(const void *a, const void *b) {
  const Member *x = a, *y = b;
  return x->gain != y->gain ? (x->gain < y->gain ? 1 : -1) : (x->order > y->order) - (x->order < y->order);
}

/* A term that no selector can narrow stays in the beam, even if a negative row equal to the seed remains. */
static Word best_of_star(Scope *scope, const Aq *aq, const Bits *pot, uint32_t seed, unsigned width) {
  const Bits *all = bits_full(scope, aq->vocabulary->count);
  ARRAY(Member) beam = {0}, next = {0};
  PUSH(scope, beam, {0});
  for (bool grew = true; grew;) {
    grew = false;
    next.count = 0;
    scope_poll(scope);
    EACH(member, beam) {
      Extensions extensions = aq_extensions(scope, aq, all, pot, aq_covered(scope, aq, member->term, pot), seed, false);
      size_t before = next.count;
      for (size_t e = 0; e < extensions.count && next.count < before + width; e++) {
        Numbers longer = {0};
        for (size_t i = 0; i <= member->term.length; i++)
          PUSH(scope, longer, i ? member->term.at[i - 1] : extensions.at[e].selector);
        if (term_canonical(scope, aq->vocabulary, &longer))
          PUSH(scope, next, {{longer.at, longer.count}, extensions.at[e].gain, next.count});
      }
      grew |= next.count > before;
      if (next.count == before) PUSH(scope, next, {member->term, member->gain, next.count});
    }
    if (next.count) qsort(next.at, next.count, sizeof *next.at, compare_members);
    beam.count = 0;
    for (size_t i = 0; i < next.count && beam.count < width; i++) {
      size_t twin = 0;
      while (twin < beam.count && compare_words(&beam.at[twin].term, &next.at[i].term)) twin++;
      if (twin == beam.count) PUSH(scope, beam, next.at[i]);
    }
  }
  return beam.at[0].term;
}

Family *aq_cover(Scope *scope, const Task *task, unsigned beam) {
  const Aq *aq = task->aq;
  Family *terms = family_new(scope, aq->vocabulary->count, false);
  Bits *pot = bits_clone(scope, task->space->examples->used, aq->words);
  Scope *temporary = scope_child(scope);
  for (uint32_t seed = 0; (seed = aq_seed(aq, pot)) != NONE; scope_close(temporary)) {
    Word term = best_of_star(temporary, aq, pot, seed, beam);
    family_add(terms, term);
    bits_remove(pot, aq_covered(temporary, aq, term, aq->positive), aq->words);
  }
  return terms;
}
