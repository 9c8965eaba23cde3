/* The encodings of sets and of conjunctions. */
#include "translate/encoding.h"

#include "base/quote.h"

#include <stdlib.h>

/* With more selectors than this to a feature, on average, rows are quicker to sweep as ranges than to hold as bits. */
enum { RANGED_SELECTORS = 1024 };

Encoding *encode_items(Scope *scope, Crew *crew, const Space *space) {
  Encoding *encoding = NEW(scope, Encoding, 1);
  *encoding = (Encoding){
      .scope = scope, .crew = crew, .space = space, .kind = SETS, .symbols = (uint32_t)space->items->names.count};
  encoding->dense = family_suits_bits(encoding->symbols, 1, 0);
  return encoding;
}

Encoding *encode_selectors(Scope *scope, Crew *crew, const Space *space, const Bits *kept) {
  const Vocabulary *vocabulary = vocabulary_part(scope, space->vocabulary, kept);
  Encoding *encoding = NEW(scope, Encoding, 1);
  *encoding = (Encoding){.scope = scope,
                         .crew = crew,
                         .space = space,
                         .kind = CONJUNCTIONS,
                         .symbols = vocabulary->count,
                         .dense = true,
                         .vocabulary = vocabulary,
                         .whole_of = NEW(scope, uint32_t, vocabulary->count),
                         .part_of = NEW(scope, uint32_t, space->vocabulary->count),
                         .clash = {mark_clashing, vocabulary},
                         .wider = {mark_wider, vocabulary},
                         .narrower = {mark_narrower, vocabulary}};
  memset(encoding->part_of, 0xff, space->vocabulary->count * sizeof(uint32_t));
  bits_list(kept, words_for(space->vocabulary->count), encoding->whole_of);
  for (uint32_t s = 0; s < vocabulary->count; s++) encoding->part_of[encoding->whole_of[s]] = s;
  return encoding;
}

const Coverage *encoding_coverage(Encoding *encoding, bool lenient) {
  const Examples *examples = encoding->space->examples;
  Coverage *coverage = &encoding->coverage[lenient && examples->tolerant];
  if (coverage->rows) return coverage;
  Scope *temporary = scope_child(encoding->scope);
  uint32_t *row_of = NEW(encoding->scope, uint32_t, examples->rows);
  bool ranged = encoding->kind == CONJUNCTIONS && (encoding->symbols > RANGED_SELECTORS * examples->features.count ||
                                                   encoding->crew->off & RULE_SHORT_ROWS);
  const Family *all = ranged ? rejecting_ranges(temporary, encoding->vocabulary, lenient, NULL)
                             : rejecting_selectors(temporary, encoding->vocabulary, lenient);
  const Family *rejecting =
      family_distinct(encoding->kind == RULES ? temporary : encoding->scope, all, NULL, !ranged, row_of);
  Family *covering =
      encoding->kind == RULES ? family_blank(encoding->scope, encoding->symbols, rejecting->count) : NULL;
  for (size_t r = 0; covering && r < rejecting->count; r++) {
    if (r % 256 == 0 || covering->words > 64) scope_poll(temporary);
    terms_without(encoding, family_bits(rejecting, r), covering->bits.at + r * covering->words);
  }
  *coverage = (Coverage){covering ? covering : rejecting, row_of};
  scope_close(temporary);
  return coverage;
}

typedef struct {
  uint32_t key[3], symbol;
} Ranked;

static int compare_ranked(const void *a, const void *b) {
  const Ranked *x = a, *y = b;
  for (size_t i = 0; i < LENGTH(x->key); i++)
    if (x->key[i] != y->key[i]) return compare_numbers(&x->key[i], &y->key[i]);
  return compare_numbers(&x->symbol, &y->symbol);
}

/* Features go in the order in which the theories use them, which keeps few states live however the columns are
 * shuffled. Within a feature, a selector comes before those that it implies. */
Dfa *encoding_dfa(Encoding *encoding) {
  if (encoding->dfa) return encoding->dfa;
  Scope *scope = encoding->scope;
  const uint32_t *features = encoding->kind == CONJUNCTIONS ? theory_feature_order(scope, encoding->space) : NULL;
  Ranked *order = NEW(scope, Ranked, encoding->symbols);
  for (uint32_t s = 0; s < encoding->symbols; s++) {
    order[s].symbol = s;
    if (!features) continue;
    const Selector *at = &encoding->vocabulary->at[s];
    uint32_t breadth = at->comparison == AT_LEAST ? ~at->value
                       : at->comparison == BELOW  ? at->value
                       : at->group                ? bits_count(at->group->values,
                                                               words_for(encoding->space->examples->features.at[at->feature].values))
                                                  : 1;
    order[s] = (Ranked){{features[at->feature], at->comparison, breadth}, s};
  }
  qsort(order, encoding->symbols, sizeof *order, compare_ranked);
  uint32_t *same = NEW(scope, uint32_t, encoding->symbols);
  Ranking ranking = {NEW(scope, uint32_t, encoding->symbols), NEW(scope, uint32_t, encoding->symbols)};
  for (uint32_t rank = 0; rank < encoding->symbols; rank++)
    same[rank] = ranking.rank_of[ranking.symbol_at[rank] = order[rank].symbol] = rank;
  encoding->printed = (Ranking){same, same};
  encoding->for_theories = ranking;
  return encoding->dfa = dfa_new(scope, encoding->symbols);
}

static void write_symbol(const void *context, uint32_t symbol, Text *out) {
  const Encoding *encoding = context;
  if (encoding->kind == SETS) {
    quote_name(out, encoding->space->items->names.at[symbol]);
    return;
  }
  Word term = encoding->kind == RULES ? family_list(encoding->terms, symbol) : (Word){&symbol, 1};
  if (!term.length) text_put(out, "true");
  for (size_t i = 0; i < term.length; i++) selector_write(encoding->vocabulary, term.at[i], out);
}

Spelling encoding_spelling(const Encoding *encoding) {
  static const char *const separators[] = {"", " ", "", " or "}, *const empties[] = {"", "", "true", "false"};
  return (Spelling){NO_BYTES,       slice_of(separators[encoding->kind]),
                    slice_of("\n"), slice_of(empties[encoding->kind]),
                    write_symbol,   encoding,
                    false};
}

Word whole_term(Scope *scope, const Encoding *encoding, Word term) {
  uint32_t *whole = NEW(scope, uint32_t, term.length);
  for (size_t i = 0; i < term.length; i++) whole[i] = encoding->whole_of[term.at[i]];
  return (Word){whole, term.length};
}
