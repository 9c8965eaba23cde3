/* Building relations: the shuffle product, the inverse, composition and dictionary order. */
#include "automaton/relation.h"

void relation_rows(Dfa *dfa, State *relation, void (*row)(Dfa *, State *, uint32_t, Edge), State *state) {
  const Edges *edges = dfa_edges(dfa, relation);
  uint32_t base = dfa->symbols + 1;
  EACH(edge, *edges)
    for (uint32_t first = edge->on.first / base; first <= edge->on.last / base; first++) {
      Range seconds = {MAX(edge->on.first, first * base), MIN(edge->on.last, first * base + base - 1)};
      row(dfa, state, first, (Edge){{seconds.first - first * base, seconds.last - first * base}, edge->to});
    }
}

static void pair_edge(Dfa *dfa, uint32_t first, Range seconds, State *to) {
  if (first == dfa->symbols) { /* both words cannot have ended */
    if (seconds.first == first) return;
    seconds.last = MIN(seconds.last, first - 1);
  }
  dfa_edge(dfa, (Range){pair_symbol(dfa, first, seconds.first), pair_symbol(dfa, first, seconds.last)}, to);
}

static Facts product_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  Facts a = arguments[0].state->facts, b = arguments[1].state->facts;
  return (Facts){MAX(a.shortest, b.shortest), MAX(a.longest, b.longest), (uint16_t)(MAX(a.depth, b.depth) + 1),
                 a.accepts && b.accepts};
}

/* The `i`th edge of a word's automaton, where the one after the last reads padding. */
static Edge padded_edge(Dfa *dfa, State *state, size_t i) {
  const Edges *edges = dfa_edges(dfa, state);
  return i < edges->count ? edges->at[i]
                          : (Edge){{dfa->symbols, dfa->symbols}, state->facts.accepts ? dfa->empty_word : NULL};
}

static void product_expand(Dfa *dfa, State *state) {
  State *a = state->arguments[0].state, *b = state->arguments[1].state;
  for (size_t i = 0; i <= dfa_edges(dfa, a)->count; i++)
    for (size_t j = 0; j <= dfa_edges(dfa, b)->count; j++) {
      Edge x = padded_edge(dfa, a, i), y = padded_edge(dfa, b, j);
      State *to = dfa_product(dfa, x.to, y.to);
      for (uint32_t first = x.on.first; to && first <= x.on.last; first++) pair_edge(dfa, first, y.on, to);
    }
}

static const Operator product = {.facts = product_facts, .expand = product_expand};

State *dfa_product(Dfa *dfa, State *first, State *second) {
  return first && second ? dfa_state(dfa, &product, (Argument[]){{.state = first}, {.state = second}}, 2) : NULL;
}

static Facts same_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  (void)dfa, (void)count;
  Facts facts = arguments[0].state->facts;
  facts.depth++;
  return facts;
}

static void inverse_row(Dfa *dfa, State *state, uint32_t first, Edge edge) {
  (void)state;
  State *to = dfa_inverse(dfa, edge.to);
  for (uint32_t second = edge.on.first; second <= edge.on.last; second++)
    pair_edge(dfa, second, (Range){first, first}, to);
}

static void inverse_expand(Dfa *dfa, State *state) {
  relation_rows(dfa, state->arguments[0].state, inverse_row, state);
}

static const Operator inverse = {.facts = same_facts, .expand = inverse_expand};

State *dfa_inverse(Dfa *dfa, State *relation) {
  return relation ? dfa_state(dfa, &inverse, &(Argument){.state = relation}, 1) : NULL;
}

static void overhang_row(Dfa *dfa, State *state, uint32_t first, Edge edge) {
  (void)state;
  if (first < dfa->symbols && edge.on.last == dfa->symbols)
    dfa_edge(dfa, (Range){first, first}, dfa_overhang(dfa, edge.to));
}

static void overhang_expand(Dfa *dfa, State *state) {
  relation_rows(dfa, state->arguments[0].state, overhang_row, state);
}

static const Operator overhang = {.facts = same_facts, .expand = overhang_expand};

State *dfa_overhang(Dfa *dfa, State *relation) {
  if (dfa_is_universe(relation)) return dfa->all;
  return relation ? dfa_state(dfa, &overhang, &(Argument){.state = relation}, 1) : NULL;
}

/* The middle word may outlast both of the others. */
static Facts composition_facts(Dfa *dfa, const Argument *arguments, size_t count) {
  Facts facts = product_facts(dfa, arguments, count);
  State *middle = dfa_intersect(dfa, dfa_overhang(dfa, dfa_inverse(dfa, arguments[0].state)),
                                dfa_overhang(dfa, arguments[1].state));
  return (Facts){0, UNBOUNDED, (uint16_t)(facts.depth + 4), dfa_alive(dfa, middle)};
}

/* The left relation has read `first` and each middle symbol of `edge`; the right one now reads its part. */
static void composition_row(Dfa *dfa, State *state, uint32_t first, Edge edge) {
  State *right = state->arguments[1].state;
  const Edges *edges = dfa_edges(dfa, right);
  uint32_t pad = dfa->symbols;
  for (uint32_t middle = edge.on.first; middle <= edge.on.last; middle++) {
    uint32_t low = pair_symbol(dfa, middle, 0), high = low + pad;
    for (const Edge *next = edges->at; next < edges->at + edges->count && next->on.first <= high; next++)
      if (next->on.last >= low)
        pair_edge(dfa, first, (Range){MAX(next->on.first, low) - low, MIN(next->on.last, high) - low},
                  dfa_compose(dfa, edge.to, next->to));
    if (middle == pad && right->facts.accepts)
      pair_edge(dfa, first, (Range){pad, pad}, dfa_compose(dfa, edge.to, dfa->empty_word));
  }
}

static void composition_expand(Dfa *dfa, State *state) {
  State *left = state->arguments[0].state;
  relation_rows(dfa, left, composition_row, state);
  if (left->facts.accepts)
    composition_row(dfa, state, dfa->symbols, (Edge){{dfa->symbols, dfa->symbols}, dfa->empty_word});
}

static const Operator composition = {.facts = composition_facts, .expand = composition_expand};

/* Both relations must hold only well-formed pairs. */
State *dfa_compose(Dfa *dfa, State *first, State *second) {
  return first && second ? dfa_state(dfa, &composition, (Argument[]){{.state = first}, {.state = second}}, 2) : NULL;
}

State *dfa_dictionary(Dfa *dfa) {
  uint32_t symbols = dfa->symbols;
  Range *equal = NEW(dfa->scope, Range, symbols), *earlier = NEW(dfa->scope, Range, symbols);
  for (uint32_t s = 0; s < symbols; s++) {
    equal[s] = (Range){pair_symbol(dfa, s, s), pair_symbol(dfa, s, s)};
    earlier[s] = (Range){s + 1 < symbols ? equal[s].first + 1 : pair_symbol(dfa, symbols, 0),
                         pair_symbol(dfa, s + 1 < symbols ? s : symbols, symbols - 1)};
  }
  State *decided = dfa_concatenate(dfa, dfa_symbols(dfa, earlier, symbols), dfa_all_pairs(dfa));
  return dfa_concatenate(dfa, dfa_repeat(dfa, dfa_symbols(dfa, equal, symbols), (Range){0, UNBOUNDED}), decided);
}
