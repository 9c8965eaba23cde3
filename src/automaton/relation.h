/* Relations between words, as automata that read both in step (thesis 4.1.2.4 to 4.1.2.6). The word that ends
 * first is padded. In a preference the first word of a pair beats the second. */
#ifndef KII_AUTOMATON_RELATION_H
#define KII_AUTOMATON_RELATION_H

#include "automaton/algebra.h"

/* The largest alphabet whose pairs can be numbered. The padding is the symbol `dfa->symbols`. */
enum { RELATION_SYMBOL_LIMIT = 65000 };

static inline uint32_t pair_symbol(const Dfa *dfa, uint32_t first, uint32_t second) {
  return first * (dfa->symbols + 1) + second;
}

/* Every word over pairs of symbols, also those in which a word goes on after its padding. */
static inline State *dfa_all_pairs(Dfa *dfa) { return dfa_universe(dfa, pair_symbol(dfa, dfa->symbols, dfa->symbols)); }

/* Calls `row` for each first symbol of each edge, with the range of second symbols that go with it. */
void relation_rows(Dfa *dfa, State *relation, void (*row)(Dfa *, State *, uint32_t, Edge), State *state);

/* The shuffle of two languages: every pair of a word of each. */
State *dfa_product(Dfa *dfa, State *first, State *second);
State *dfa_inverse(Dfa *dfa, State *relation);
/* The first words of the pairs whose second word is empty. */
State *dfa_overhang(Dfa *dfa, State *relation);
/* The second words of the pairs whose first word is in `language`. Projection is the image of everything. */
State *dfa_image(Dfa *dfa, State *relation, State *language);
State *dfa_compose(Dfa *dfa, State *first, State *second);
/* The pairs whose first word comes earlier in dictionary order. */
State *dfa_dictionary(Dfa *dfa);

/* The least language that holds `grow` of `seed` and of itself, or a part of it that holds `enough`. Fails if
 * that takes too many states, of which it allows more if it is known to be `finite`. */
State *dfa_fixpoint(Dfa *dfa, State *seed, State *universe, State *(*grow)(Dfa *, State *, void *), void *context,
                    State *enough, bool finite);
/* The transitive closure. It need not be regular, so this too can fail. */
State *dfa_closure(Dfa *dfa, State *relation);

#endif
