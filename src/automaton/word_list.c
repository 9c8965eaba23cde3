/* The minimal automaton of a sorted list, built in one pass (Daciuk, Mihov, Watson and Watson 2000). A state's
 * arguments are its edges, so the shared table is the register of equal states. */
#include "automaton/algebra.h"

#include <stdlib.h>

/* The arguments are whether the state accepts, then a symbol and a target for each edge. */
static Facts branch_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa;
  Facts facts = {.shortest = arguments[0].number ? 0 : UNBOUNDED, .accepts = arguments[0].number};
  for (size_t i = 2; i < count; i += 2) {
    facts.shortest = MIN(facts.shortest, arguments[i].state->facts.shortest + 1);
    facts.longest = MAX(facts.longest, arguments[i].state->facts.longest + 1);
  }
  return facts;
}

static void branch_expand(Dfa *dfa, State *state) {
  for (size_t i = 1; i < state->count; i += 2) dfa_edge(dfa, state->arguments[i].range, state->arguments[i + 1].state);
}

static const Operator branch = {.facts = branch_facts, .expand = branch_expand};

static int compare_texts(const void *a, const void *b) {
  const Slice *x = a, *y = b;
  int order = memcmp(x->at, y->at, MIN(x->size, y->size));
  return order ? order : (x->size > y->size) - (x->size < y->size);
}

/* A state on the path of the latest word. Its arguments so far are the operands from `mark` on. */
typedef struct {
  size_t mark;
  uint32_t character, symbol;
} Unfinished;

static State *finish(Dfa *dfa, Unfinished state) {
  size_t count = dfa->operands.count - state.mark;
  dfa->operands.count = state.mark;
  if (count == 1) return dfa->operands.at[state.mark].number ? dfa->empty_word : NULL;
  State *result = dfa_state(dfa, &branch, dfa->operands.at + state.mark, count);
  atomic_store_explicit(&result->life, LIFE_ALIVE, memory_order_relaxed);
  return result;
}

State *dfa_word_list(Dfa *dfa, Slice *words, size_t count, uint32_t (*symbol_of)(void *, uint32_t), void *context) {
  Scope *scope = scope_child(dfa->scope);
  ARRAY(Unfinished) path = {0};
  qsort(words, count, sizeof *words, compare_texts);
  PUSH(scope, path, {.mark = dfa->operands.count});
  PUSH(dfa->scope, dfa->operands, {0});
  for (size_t i = 0; i <= count; i++) {
    Slice word = i < count ? words[i] : slice_of("");
    size_t shared = 1;
    for (Slice rest = word; rest.size && shared < path.count && slice_take(&rest) == path.at[shared].character;
         shared++)
      word = rest;
    while (path.count > shared) {
      Unfinished last = path.at[--path.count];
      State *state = finish(dfa, last);
      PUSH(dfa->scope, dfa->operands, {.range = {last.symbol, last.symbol}});
      dfa_operand(dfa, state);
    }
    while (word.size) {
      uint32_t character = slice_take(&word);
      PUSH(scope, path, {dfa->operands.count, character, symbol_of(context, character)});
      PUSH(dfa->scope, dfa->operands, {0});
    }
    if (i < count) dfa->operands.at[path.at[path.count - 1].mark].number = 1;
  }
  State *start = finish(dfa, path.at[0]);
  scope_close(scope);
  return start;
}
