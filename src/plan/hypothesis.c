/* Terms and rule sets as users type them, turned into symbols. */
#include "plan/plan.h"

Family *hypothesis_terms(Scope *scope, const Space *space, const Node *hypothesis) {
  return typed_terms(scope, space, hypothesis, hypothesis->child[0]);
}

Family *typed_terms(Scope *scope, const Space *space, const Node *hypothesis, const Node *typed) {
  Family *terms = family_new(scope, space->vocabulary->count, false);
  bool exists = space->kind == RULES || typed->count == 1;
  for (size_t t = 0; t < typed->count; t++) {
    Numbers selectors = {0};
    for (size_t i = 0; i < typed->child[t]->count; i++) {
      const Node *selector = typed->child[t]->child[i];
      if (!selector->child[0] || !selector->child[1])
        fail_at(scope, source_position(hypothesis, selector),
                "a hypothesis cannot have `*`; name a column and a value");
      const Family *meanings = selector_meanings(scope, space->vocabulary, hypothesis, selector);
      exists &= meanings->count == 1;
      for (size_t m = 0; m < meanings->members.count; m++) PUSH(scope, selectors, meanings->members.at[m]);
    }
    exists = exists && term_canonical(scope, space->vocabulary, &selectors);
    family_add(terms, (Word){selectors.at, selectors.count});
  }
  return exists ? terms : NULL;
}

bool encode_term_set(const Plan *plan, Scope *scope, const Family *terms, Word *word) {
  const Encoding *encoding = plan->encoding;
  size_t count = encoding->kind == RULES ? terms->count : terms->members.count;
  uint32_t *symbols = NEW(scope, uint32_t, count);
  for (size_t i = 0; i < count; i++) {
    symbols[i] = encoding->kind == RULES ? encoding_find_term(encoding, family_list(terms, i))
                                         : encoding->part_of[terms->members.at[i]];
    if (symbols[i] == NONE) return false;
  }
  Family *set = family_new(scope, encoding->symbols, false);
  family_add(set, (Word){symbols, count});
  *word = family_list(set, 0);
  return true;
}
