/* Translators for domain theories (thesis 5.2.3 and 6.2.3.3). The theory stays a shared graph of EITHER and BOTH, and
 * is folded into automata or bit sets, so its conditions are listed only where a rule set is made of them. */
#include "translate/theory.h"

static const Family *meanings_of(Scope *scope, const Space *space, const Node *theory, const Node *selector) {
  const Node *name = selector->child[0];
  if (names_find(&space->examples->folded, slice_fold(scope, name->bytes)) == NONE)
    fail_at(scope, source_position(theory, selector),
            "the predicate '%.*s' is undefined: it has no clause, and is not a feature of the table",
            SHOWN(name->bytes));
  return selector_meanings(scope, space->vocabulary, theory, selector);
}

static void *fold_node(Fold *fold, const Node *node) {
  uint32_t index = names_add(&fold->seen, BYTES_OF(node));
  if (index < fold->results.count) return fold->results.at[index];
  PUSH(fold->scope, fold->results, NULL);
  const Family *meanings =
      node->kind == SELECTOR ? meanings_of(fold->scope, fold->encoding->space, fold->theory, node) : NULL;
  void *result = fold->unit(fold, node->kind == BOTH);
  for (size_t i = meanings ? meanings->count : node->count; i--;) {
    void *part = meanings ? fold->unit(fold, true) : fold_node(fold, node->child[i]);
    for (size_t j = 0; meanings && j < family_list(meanings, i).length; j++)
      part = fold->combine(fold, true, part, fold->selector(fold, family_list(meanings, i).at[j]));
    result = fold->combine(fold, node->kind == BOTH, result, part);
  }
  return fold->results.at[index] = result;
}

void *fold_theory(Fold fold, const Statement *statement) {
  fold.theory = statement->body->child[0];
  fold.seen.scope = fold.scope;
  return fold_node(&fold, fold.theory->child[0]);
}

uint32_t *theory_feature_order(Scope *scope, const Space *space) {
  const Examples *examples = space->examples;
  uint32_t *order =
               memset(NEW(scope, uint32_t, examples->features.count), 0xff, examples->features.count * sizeof *order),
           next = 0;
  EACH_STATEMENT(statement, space->knowledge) {
    if (statement->body->kind != THEORY) continue;
    Nodes nodes = nodes_below(scope, statement->body->child[0]->child, 1, SELECTOR);
    for (size_t i = 0; i < nodes.count; i++) {
      uint32_t f = nodes.at[i]->kind == SELECTOR
                       ? names_find(&examples->folded, slice_fold(scope, nodes.at[i]->child[0]->bytes))
                       : NONE;
      if (f != NONE && order[f] == NONE) order[f] = next++;
    }
  }
  for (size_t f = 0; f < examples->features.count; f++)
    if (order[f] == NONE) order[f] = next++;
  return order;
}

Bits *theory_selectors(Scope *scope, const Space *space, const Statement *statement) {
  Bits *used = bits_new(scope, words_for(space->vocabulary->count));
  const Node *theory = statement->body->child[0], *parts = theory->child[4];
  for (size_t i = 0; i < parts->count; i++) {
    const Family *meanings =
        parts->child[i]->kind == SELECTOR ? meanings_of(scope, space, theory, parts->child[i]) : NULL;
    for (size_t m = 0; meanings && m < meanings->count; m++) family_mark(meanings, m, used);
  }
  return used;
}

Bits *narrower_than(Scope *scope, const Vocabulary *vocabulary, uint32_t selector) {
  Bits *narrower = bits_new(scope, words_for(vocabulary->count));
  mark_narrower(vocabulary, selector, narrower);
  return narrower;
}

void *bits_unit(Fold *fold, bool both) {
  return both ? bits_full(fold->scope, fold->size) : bits_new(fold->scope, words_for(fold->size));
}

void *bits_combine(Fold *fold, bool both, void *so_far, void *next) {
  if (both) bits_and(so_far, next, words_for(fold->size));
  else bits_or(so_far, next, words_for(fold->size));
  return so_far;
}

void translate_theory(Constraints *constraints, const Statement *statement) {
  (constraints->encoding->kind == RULES ? theory_constrain_rules : theory_constrain_term)(
      constraints, statement, NODE_VALUE(statement->body, TheoryMode));
}
