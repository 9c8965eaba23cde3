/* Picking by Hamming distance. For each prefix of the latest word, a list has the picked words that are still too near
 * after it. Neighbours in a listing share most of their prefixes, and the lists of long prefixes are short. */
#include "plan/pick.h"

typedef struct {
  const uint32_t *rest; /* of the picked word, which ends with NONE */
  uint32_t differences, length;
} Rival;

typedef ARRAY(Rival) Rivals;

struct HammingPicker {
  Scope *scope;
  uint32_t distance;
  Numbers prefix;       /* that the lists stand for */
  ARRAY(Rivals) rivals; /* by the length of the prefix */
};

HammingPicker *hamming_picker_new(Scope *scope, uint32_t distance) {
  HammingPicker *self = scope_copy(scope, &(HammingPicker){.scope = scope, .distance = distance}, sizeof *self);
  PUSH(scope, self->rivals, {0});
  return self;
}

static void extend_prefix(HammingPicker *self, uint32_t symbol) {
  size_t depth = self->prefix.count, kept = 0;
  PUSH(self->scope, self->prefix, symbol);
  if (self->rivals.count == depth + 1) PUSH(self->scope, self->rivals, {0});
  Rivals *from = &self->rivals.at[depth], *to = from + 1;
  RESERVE(self->scope, *to, from->count);
  for (size_t i = 0; i < from->count; i++) {
    Rival rival = from->at[i];
    rival.differences += *rival.rest != symbol;
    rival.rest += *rival.rest != NONE;
    to->at[kept] = rival;
    kept += rival.differences < self->distance;
  }
  to->count = kept;
}

bool hamming_picker_offer(HammingPicker *self, Word word) {
  size_t shared = 0;
  while (shared < MIN(self->prefix.count, word.length) && self->prefix.at[shared] == word.at[shared]) shared++;
  for (self->prefix.count = shared; self->prefix.count < word.length;) extend_prefix(self, word.at[self->prefix.count]);
  EACH(rival, self->rivals.at[word.length])
    if (rival->differences + MAX(rival->length, word.length) - word.length < self->distance) return false;
  uint32_t *copy = NEW(self->scope, uint32_t, word.length + 1);
  for (size_t depth = 0; depth <= word.length; depth++) {
    copy[depth] = depth < word.length ? word.at[depth] : NONE;
    PUSH(self->scope, self->rivals.at[depth], {copy + depth, 0, (uint32_t)word.length});
  }
  return true;
}
