/* Automata over words whose symbols increase, which stand for families of sets. */
#ifndef KII_AUTOMATON_SORTED_H
#define KII_AUTOMATON_SORTED_H

#include "automaton/algebra.h"

/* The unions of a set of each family. */
State *dfa_merge(Dfa *dfa, State *a, State *b);
/* The sets that have one of these symbols. The ranges must be normalised. */
State *dfa_containing(Dfa *dfa, const Range *ranges, size_t count);
/* The same sets without the symbols that another implies. Row s of `implies` has the later symbols that s implies. */
State *dfa_absorbing(Dfa *dfa, State *state, const Family *implies);

#endif
