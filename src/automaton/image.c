/* The words that some word of a language beats. A state is one challenger: where the challenging word stands in
 * its language, and where the pair stands in the relation. Overlapping edges unite challengers into a set, which
 * is reduced to an antichain and stored once, so no two words are ever compared. */
#include "automaton/relation.h"

static Facts image_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)count;
  State *language = arguments[0].state, *relation = arguments[1].state;
  return (Facts){0, relation->facts.longest, (uint16_t)(MAX(language->facts.depth, relation->facts.depth) + 4),
                 dfa_alive(dfa, dfa_intersect(dfa, language, dfa_overhang(dfa, relation)))};
}

static void image_row(Dfa *dfa, State *state, uint32_t first, Edge edge) {
  if (edge.on.first == dfa->symbols) return;
  State *language = state->arguments[0].state;
  State *rest = first < dfa->symbols      ? dfa_step(dfa, language, first)
                : language->facts.accepts ? dfa->empty_word
                                          : NULL;
  dfa_edge(dfa, (Range){edge.on.first, MIN(edge.on.last, dfa->symbols - 1)}, dfa_image(dfa, edge.to, rest));
}

static void image_expand(Dfa *dfa, State *state) { relation_rows(dfa, state->arguments[1].state, image_row, state); }

/* Of two challengers with the same rest of a word, the one that wins in more ways is enough. */
static bool image_covers(Dfa *dfa, State *a, State *b) {
  return dfa_includes(dfa, a->arguments[1].state, b->arguments[1].state, dfa_all_pairs(dfa));
}

static const Operator image = {.facts = image_facts, .expand = image_expand, .covers = image_covers};

/* A challenger that has already won refutes every continuation, provided that it can finish its own word. */
State *dfa_image(Dfa *dfa, State *relation, State *language) {
  if (!relation || !language) return NULL;
  if (dfa_is_universe(relation)) return dfa_alive(dfa, language) ? dfa->all : NULL;
  return dfa_state(dfa, &image, (Argument[]){{.state = language}, {.state = relation}}, 2);
}
