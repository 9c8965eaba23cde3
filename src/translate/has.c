/* The translator for `require [f = v]` and `forbid [f = v]`. On an ordered feature, = means the two selectors that
 * admit just that value, in one term. */
#include "translate/encoding.h"

bool names_a_selector(const Node *typed, const Family *meanings) {
  return !typed->child[0] || !typed->child[1] || (meanings->count == 1 && family_list(meanings, 0).length > 0);
}

/* False if one of the selectors is in no solution. */
static bool own_symbols(const Encoding *encoding, Word meaning, uint32_t *symbols) {
  for (size_t i = 0; i < meaning.length; i++)
    if ((symbols[i] = encoding->part_of[meaning.at[i]]) == NONE) return false;
  return true;
}

void translate_has(Constraints *constraints, const Statement *statement) {
  const Encoding *encoding = constraints->encoding;
  const Node *typed = statement->body->child[0];
  bool required = NODE_VALUE(statement->body, bool);
  if (required && constraints->of_one_term) return;
  Scope *scope = scope_child(constraints->scope);
  const Family *meanings = selector_meanings(scope, encoding->space->vocabulary, statement->source, typed);
  size_t words = words_for(encoding->symbols), count = names_a_selector(typed, meanings) ? meanings->count : 0;
  Bits *having = bits_new(scope, words);
  uint32_t *symbols = NEW(scope, uint32_t, encoding->space->vocabulary->count);
  for (size_t m = 0; m < count; m++) {
    Word own = {symbols, family_list(meanings, m).length};
    if (!own_symbols(encoding, family_list(meanings, m), symbols)) continue;
    for (size_t w = 0; encoding->kind == RULES && w < words; w++) {
      Bits all = ~(Bits)0;
      for (size_t i = 0; i < own.length; i++) all &= family_bits(encoding->having, symbols[i])[w];
      having[w] |= all;
    }
    if (encoding->kind == RULES) continue;
    if (required || own.length == 1) bits_add(having, symbols[0]);
    else family_add(constraints->avoid, own);
    for (size_t i = 1; required && i < own.length; i++) family_add(constraints->hit, (Word){symbols + i, 1});
  }
  if (required) family_add_bits(constraints->hit, having);
  else bits_remove(constraints->open, having, words);
  constraints->literal |= required;
  constraints->loose |= required && bits_count(having, words) > 1;
  scope_close(scope);
}
