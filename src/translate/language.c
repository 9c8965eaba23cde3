#include "translate/language.h"

#include "automaton/graph.h"
#include "automaton/relation.h"
#include "base/quote.h"

#include <kii/automaton.h>

enum { TRANSLATION_DEPTH_LIMIT = 3000, REPEATED_LENGTH_LIMIT = 10000000 };

typedef struct Translation {
  State *state;
  bool done;
} Translation;

/* How a node is read. A reverse complement is pushed down to the leaves, so it costs no determinisation. */
typedef struct {
  const Statement *statement;
  bool pairs, reversed;
} Manner;

static State *translate(Languages *self, const Node *node, Manner manner);

void languages_declare(Languages *self, const Knowledge *knowledge) {
  EACH_STATEMENT(statement, knowledge) {
    if (statement->body->kind != LET) continue;
    const Node *name = statement->body->child[0];
    if (names_add_new(&self->names, name->bytes)) PUSH(self->scope, self->lets, statement);
    else if (self->lets.at[names_find(&self->names, name->bytes)]->body != statement->body)
      FAIL_IN(self->scope, statement, name, "'%.*s' already names another language; rename one", SHOWN(name->bytes));
  }
}

Languages *languages_new(Scope *scope, const Space *space) {
  Languages *self = NEW(scope, Languages, 1);
  *self = (Languages){.scope = scope,
                      .dfa = dfa_new(scope, space->alphabet->size),
                      .alphabet = space->alphabet,
                      .knowledge = space->knowledge,
                      .names.scope = scope,
                      .keys.scope = scope};
  languages_declare(self, space->knowledge);
  return self;
}

/* A and T, and C and G, are each other's complements, as are the IUPAC codes for sets of them. In RNA, U stands for T.
 */
static uint32_t complement_of(const Languages *self, uint32_t character) {
  bool rna = alphabet_symbol(self->alphabet, 'T' | (character & 32)) == NONE &&
             alphabet_symbol(self->alphabet, 'U' | (character & 32)) != NONE;
  const char *pairs = rna ? "AUCGRYKMBVDH" : "ATCGRYKMBVDH";
  const char *found = character < 128 && is_letter((char)character) ? strchr(pairs, (int)(character & ~32U)) : NULL;
  return found ? (uint32_t)pairs[(found - pairs) ^ 1] | (character & 32) : character;
}

static Ranges symbols_of(Languages *self, const Node *node, Manner manner) {
  const Range *ranges = NULL;
  size_t count = ranges_in(node->child[1], &ranges);
  Ranges symbols = alphabet_symbols(self->scope, self->alphabet, ranges, count), turned = {0};
  if (count && !symbols.count && NODE_VALUE(node, bool) && self->alphabet->declared) {
    Text shown = {.scope = self->scope};
    quote_character(&shown, ranges[count - 1].first);
    FAIL_IN(self->scope, manner.statement, node,
            "'%s' is not in the alphabet; add it to `space strings`, or correct it", text_slice(&shown).at);
  }
  for (size_t i = 0; manner.reversed && i < count; i++) {
    for (uint32_t c = ranges[i].first; c <= MIN(ranges[i].last, 127); c++)
      PUSH(self->scope, turned, {complement_of(self, c), complement_of(self, c)});
    if (ranges[i].last > 127) PUSH(self->scope, turned, {MAX(ranges[i].first, 128), ranges[i].last});
  }
  if (!manner.reversed) return symbols;
  scope_release(self->scope, symbols.at);
  return alphabet_symbols(self->scope, self->alphabet, turned.at, turned.count);
}

static State *from_ranges(Languages *self, Ranges ranges) {
  ranges_normalise(&ranges);
  State *state = dfa_symbols(self->dfa, ranges.at, ranges.count);
  scope_release(self->scope, ranges.at);
  return state;
}

static State *translate_pair(Languages *self, const Node *node, Manner manner) {
  Dfa *dfa = self->dfa;
  Ranges sides[2] = {{0}}, pairs = {0};
  for (uint32_t s = 0; node->kind == EQUAL_PAIR && s < dfa->symbols; s++)
    PUSH(self->scope, pairs, {pair_symbol(dfa, s, s), pair_symbol(dfa, s, s)});
  for (size_t i = 0; i < MIN(node->count, 2); i++) {
    if (node->child[i]) sides[i] = symbols_of(self, node->child[i], manner);
    else PUSH(self->scope, sides[i], {dfa->symbols, dfa->symbols});
  }
  for (size_t i = 0; i < sides[0].count; i++)
    for (uint32_t first = sides[0].at[i].first; first <= sides[0].at[i].last; first++)
      for (size_t j = 0; j < sides[1].count; j++)
        PUSH(self->scope, pairs,
             {pair_symbol(dfa, first, sides[1].at[j].first), pair_symbol(dfa, first, sides[1].at[j].last)});
  return from_ranges(self, pairs);
}

static uint32_t symbol_of(void *alphabet, uint32_t character) { return alphabet_symbol(alphabet, character); }

static Slice reversed_word(Languages *self, Slice word) {
  char *end = NEW(self->scope, char, word.size) + word.size;
  for (Slice rest = word; rest.size;) {
    const char *from = rest.at;
    uint32_t character = slice_take(&rest);
    end = memcpy(end - (rest.at - from), from, (size_t)(rest.at - from));
    if (character < 128) *end = (char)complement_of(self, character);
  }
  return (Slice){end, word.size};
}

static bool fits_alphabet(const Languages *self, Slice word) {
  while (word.size)
    if (alphabet_symbol(self->alphabet, slice_take(&word)) == NONE) return false;
  return true;
}

static State *translate_words(Languages *self, const Node *node, Manner manner) {
  const Words *words = CONTENT(node, Words);
  Slice *kept = scope_resize(self->scope, NULL, words->list.count, sizeof *kept);
  size_t count = 0;
  for (size_t i = 0; i < words->list.count; i++) {
    kept[count] = manner.reversed ? reversed_word(self, words->list.at[i]) : words->list.at[i];
    count += fits_alphabet(self, kept[count]);
  }
  if (count < words->list.count && self->alphabet->declared)
    knowledge_note(self->knowledge, "%s: left out %zu of %zu words, which have characters outside the alphabet",
                   node->child[0]->bytes.at, words->list.count - count, words->list.count);
  State *state = dfa_word_list(self->dfa, kept, count, symbol_of, (void *)self->alphabet);
  scope_release(self->scope, kept);
  return state;
}

static State *translate_arcs(Languages *self, const Node *node, Manner manner) {
  const Arcs *file = CONTENT(node, Arcs);
  Ranges named = {0}, others = {0};
  for (size_t i = 0; i < file->characters.count; i++)
    for (uint32_t c = file->characters.at[i].first; c <= file->characters.at[i].last; c++) {
      uint32_t symbol = alphabet_symbol(self->alphabet, manner.reversed ? complement_of(self, c) : c);
      if (symbol != NONE) PUSH(self->scope, named, {symbol, symbol});
    }
  PUSH(self->scope, named, {self->dfa->symbols, self->dfa->symbols});
  ranges_normalise(&named);
  for (size_t i = 0, next = 0; i < named.count; next = named.at[i++].last + 1)
    if (next < named.at[i].first) PUSH(self->scope, others, {(uint32_t)next, named.at[i].first - 1});
  ARRAY(Arc) arcs = {0};
  EACH(arc, file->list) {
    Arc turned = manner.reversed ? (Arc){arc->to, arc->from, arc->on} : *arc;
    uint32_t symbol =
        alphabet_symbol(self->alphabet, manner.reversed ? complement_of(self, arc->on.first) : arc->on.first);
    for (size_t i = 0; arc->on.first == ARC_OTHER.first && i < others.count; i++)
      PUSH(self->scope, arcs, {turned.from, turned.to, others.at[i]});
    if (symbol != NONE || arc->on.first == NONE) PUSH(self->scope, arcs, {turned.from, turned.to, {symbol, symbol}});
  }
  Bits *final = bits_new(self->scope, words_for((size_t)file->states + 1));
  for (size_t i = 0; i < file->finals.count; i++) {
    bits_add(final, manner.reversed ? 0 : file->finals.at[i]);
    if (manner.reversed) PUSH(self->scope, arcs, {file->states, file->finals.at[i], NFA_EPSILON});
  }
  return dfa_from_arcs(self->dfa, arcs.at, arcs.count, final, file->states + 1, manner.reversed ? file->states : 0);
}

static State *translate_operands(Languages *self, const Node *node, Manner manner) {
  Dfa *dfa = self->dfa;
  State *sequence = dfa->empty_word;
  size_t mark = dfa->operands.count;
  for (size_t i = 0; i < node->count; i++) dfa_operand(dfa, translate(self, node->child[i], manner));
  if (node->kind != SEQUENCE)
    return node->kind == EITHER ? dfa_unite_operands(dfa, mark) : dfa_intersect_operands(dfa, mark);
  for (size_t i = 0; i < node->count; i++)
    sequence =
        dfa_concatenate(dfa, dfa->operands.at[mark + (manner.reversed ? i : node->count - 1 - i)].state, sequence);
  dfa->operands.count = mark;
  return sequence;
}

static State *translate_repeat(Languages *self, const Node *node, Manner manner) {
  State *body = translate(self, node->child[0], manner);
  if (body && (uint64_t)body->facts.shortest * NODE_VALUE(node, Range).first > REPEATED_LENGTH_LIMIT)
    FAIL_IN(self->scope, manner.statement, NULL,
            "repeats inside repeats ask for more than %d characters here, which is the limit", REPEATED_LENGTH_LIMIT);
  bool any = !manner.pairs && body == dfa_lengths(self->dfa, (Range){1, 1});
  return any ? dfa_lengths(self->dfa, NODE_VALUE(node, Range)) : dfa_repeat(self->dfa, body, NODE_VALUE(node, Range));
}

static State *translate_named(Languages *self, const Node *node, Manner manner) {
  uint32_t index = names_find(&self->names, node->bytes);
  if (index == NONE)
    FAIL_IN(self->scope, manner.statement, node,
            "'%.*s' names no language; define it with `let`, or write a regex between slashes", SHOWN(node->bytes));
  manner.statement = self->lets.at[index];
  return translate(self, manner.statement->body->child[1], manner);
}

static State *translate_callbacks(Languages *self, const Node *node, Manner manner) {
  if (manner.reversed)
    FAIL_IN(self->scope, manner.statement, NULL, "an automaton given as callbacks cannot be reversed");
  return translate_custom(self->dfa, &NODE_VALUE(node, kii_callbacks), self->alphabet, NULL);
}

static State *translate_fresh(Languages *self, const Node *node, Manner manner) {
  Dfa *dfa = self->dfa;
  Manner words = {manner.statement, false, manner.reversed}, pairs = {manner.statement, true, false};
  switch (node->kind) {
  case CHARACTERS: return from_ranges(self, symbols_of(self, node, manner));
  case WORDS: return translate_words(self, node, manner);
  case ARCS: return translate_arcs(self, node, manner);
  case REPEAT: return translate_repeat(self, node, manner);
  case NAMED: return translate_named(self, node, manner);
  case CUSTOM: return translate_callbacks(self, node, manner);
  case NOT:
    return dfa_complement(dfa, translate(self, node->child[0], manner), manner.pairs ? dfa_all_pairs(dfa) : dfa->all);
  case NEAR:
    return dfa_near(dfa, translate(self, node->child[0], manner), NODE_VALUE(node, Range).first,
                    NODE_VALUE(node, Range).last);
  case REVCOMP: return translate(self, node->child[0], (Manner){manner.statement, false, !manner.reversed});
  case MINIMISED: return dfa_minimise(dfa, translate(self, node->child[0], manner), SIZE_MAX);
  case PAIR:
  case EQUAL_PAIR: return translate_pair(self, node, manner);
  case PRODUCT: return dfa_product(dfa, translate(self, node->child[0], words), translate(self, node->child[1], words));
  case CLOSURE: return dfa_closure(dfa, translate(self, node->child[0], pairs));
  case PROJECTION: {
    State *relation = translate(self, node->child[0], pairs);
    return dfa_image(dfa, NODE_VALUE(node, bool) ? relation : dfa_inverse(dfa, relation), dfa->all);
  }
  default: return translate_operands(self, node, manner);
  }
}

static State *translate(Languages *self, const Node *node, Manner manner) {
  uintptr_t key = (uintptr_t)node | (uintptr_t)manner.pairs << 1 | manner.reversed;
  uint32_t index = names_add(&self->keys, BYTES_OF(key));
  if (index == self->translations.count) PUSH(self->scope, self->translations, {0});
  if (self->translations.at[index].done) return self->translations.at[index].state;
  if (manner.pairs && self->dfa->symbols > RELATION_SYMBOL_LIMIT)
    FAIL_IN(self->scope, manner.statement, NULL,
            "a relation needs an alphabet of at most %d characters; declare a smaller one", RELATION_SYMBOL_LIMIT);
  if (++self->depth > TRANSLATION_DEPTH_LIMIT)
    FAIL_IN(self->scope, manner.statement, NULL,
            "this language is defined in terms of itself, or nests more than %d deep; use * for repetition",
            TRANSLATION_DEPTH_LIMIT);
  State *state = translate_fresh(self, node, manner);
  self->depth--;
  self->translations.at[index] = (Translation){state, true};
  return state;
}

State *translate_language(Languages *self, const Statement *statement, const Node *node) {
  self->depth = 0;
  return translate(self, node, (Manner){statement, false, false});
}

State *translate_relation(Languages *self, const Statement *statement, const Node *node) {
  self->depth = 0;
  return translate(self, node, (Manner){statement, true, false});
}
