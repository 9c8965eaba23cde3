/* A caller's automaton as an operator like any other. Each state asks the callbacks once for all its edges. */
#include "automaton/relation.h"
#include "search/machine.h"
#include "translate/language.h"

#include <kii/automaton.h>

typedef struct {
  kii_callbacks callbacks;
  kii_letter *letters; /* by symbol, and then the end of a string */
} Custom;

static Facts custom_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  const kii_callbacks *callbacks = &((const Custom *)arguments[0].data)->callbacks;
  return (Facts){.longest = UNBOUNDED,
                 .accepts = callbacks->accepts(callbacks->user, (uint64_t)arguments[1].number) != 0};
}

static void custom_expand(Dfa *dfa, State *state) {
  const Custom *custom = state->arguments[0].data;
  bool pairs = custom->callbacks.is_relation;
  uint32_t base = dfa->symbols + 1, end = pairs ? pair_symbol(dfa, dfa->symbols, dfa->symbols) : dfa->symbols;
  for (uint32_t symbol = 0; symbol < end; symbol++) {
    kii_letter letter = custom->letters[pairs ? symbol / base : symbol];
    if (pairs) letter.other = custom->letters[symbol % base].code;
    uint64_t next = 0;
    kii_verdict verdict =
        custom->callbacks.step(custom->callbacks.user, (uint64_t)state->arguments[1].number, &letter, &next);
    if (verdict == KII_UNKNOWN)
      dfa_edge(dfa, (Range){symbol, symbol},
               dfa_state(dfa, state->op, (Argument[]){{.data = custom}, {.number = (int64_t)next}}, 2));
    else if (verdict == KII_ACCEPT_ALL) dfa_edge(dfa, (Range){symbol, symbol}, pairs ? dfa_all_pairs(dfa) : dfa->all);
    else if (verdict != KII_DEAD) fail(dfa->scope, KII_CALLBACK_FAILED, "an automaton's callback failed");
  }
}

static const Operator custom_operator = {.facts = custom_facts, .expand = custom_expand};

State *translate_custom(Dfa *dfa, const kii_callbacks *callbacks, const Alphabet *alphabet, const Spelling *spelling) {
  Custom *custom = NEW(dfa->scope, Custom, 1);
  *custom = (Custom){*callbacks, NEW(dfa->scope, kii_letter, (size_t)dfa->symbols + 1)};
  Text text = {.scope = dfa->scope};
  for (uint32_t symbol = 0; symbol < dfa->symbols; symbol++) {
    text.size = 0;
    if (!alphabet) spell_symbol(spelling, symbol, &text);
    custom->letters[symbol] = (kii_letter){alphabet ? alphabet_character(alphabet, symbol) : symbol, KII_END,
                                           alphabet ? NULL : scope_copy(dfa->scope, text.at, text.size)};
  }
  custom->letters[dfa->symbols].code = KII_END;
  return dfa_state(dfa, &custom_operator, (Argument[]){{.data = custom}, {.number = (int64_t)callbacks->start}}, 2);
}
