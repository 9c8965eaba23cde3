/* Sums over strings: a weight for each character. */
#include "base/quote.h"
#include "translate/language.h"

static void weigh_letters(Languages *self, const Statement *statement, const Node *measure, int64_t factor,
                          int64_t *weights) {
  Names counted = {.scope = self->scope};
  for (size_t i = 0; i < measure->count; i++)
    for (Slice letters = measure->child[i]->bytes; letters.size;) {
      uint32_t character = slice_take(&letters), symbol = alphabet_symbol(self->alphabet, character);
      if (symbol == NONE && self->alphabet->declared) {
        Text shown = {.scope = self->scope};
        quote_character(&shown, character);
        FAIL_IN(self->scope, statement, measure->child[i],
                "'%s' is not in the alphabet; add it to `space strings`, or correct it", text_slice(&shown).at);
      }
      if (symbol != NONE && names_add_new(&counted, BYTES_OF(symbol)))
        sum_add(self->scope, statement, &weights[symbol], factor);
    }
}

WordSum *translate_word_sum(Languages *self, const Statement *statement, const Node *addends, int64_t sign) {
  Scope *scope = self->scope, *temporary = scope_child(scope);
  WordSum *sum = NEW(scope, WordSum, 1);
  int64_t *weights = NEW(temporary, int64_t, self->dfa->symbols), each = 0;
  sum->scale = sum_scale(scope, statement, addends);
  for (size_t i = 0; i < addends->count; i++) {
    const Node *measure = addends->child[i]->child[0];
    int64_t factor = 0;
    sum_add(scope, statement, &factor, (Wide)sign * ratio_floor(NODE_VALUE(addends->child[i], Ratio), sum->scale));
    if (measure && NODE_VALUE(measure, MeasureKind) == M_COUNT)
      weigh_letters(self, statement, measure, factor, weights);
    else sum_add(scope, statement, measure ? &each : &sum->constant, factor);
  }
  Ranges ranges = {0};
  Integers distinct = {0};
  for (uint32_t s = 0; s < self->dfa->symbols; s++) {
    sum_add(scope, statement, &weights[s], each);
    if (s && weights[s] == weights[s - 1]) {
      ranges.at[ranges.count - 1].last = s;
      continue;
    }
    PUSH(scope, ranges, {s, s});
    PUSH(scope, distinct, weights[s]);
    sum->tally.least = s ? MIN(sum->tally.least, weights[s]) : weights[s];
    sum->tally.most = s ? MAX(sum->tally.most, weights[s]) : weights[s];
  }
  sum->tally = (Tally){ranges.count, ranges.at, distinct.at, sum->tally.least, sum->tally.most};
  scope_close(temporary);
  return sum;
}

int64_t word_weight(const Tally *tally, Word word) {
  Wide weight = 0;
  for (size_t i = 0; i < word.length; i++) {
    size_t range = 0;
    while (tally->ranges[range].last < word.at[i]) range++;
    weight += tally->weights[range];
  }
  return sum_clamp(weight);
}
