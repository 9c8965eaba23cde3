/* Orders of a family's rows. */
#include "base/family.h"

#include <stdlib.h>

/* Breadth first (Cuthill and McKee 1969). */
Family *family_by_neighbourhood(Scope *scope, const Family *family) {
  Family *result = family_new(scope, family->symbols, family->dense);
  Scope *temporary = scope_child(scope);
  const Family *rows_of = family_transpose(temporary, family, false);
  uint32_t *queue = NEW(temporary, uint32_t, family->count), *scratch = NEW(temporary, uint32_t, family->symbols);
  Bits *queued = bits_new(temporary, words_for(family->count)), *seen = bits_new(temporary, family->words);
  for (uint32_t start = 0, next = 0, end = 0; next < family->count; next++) {
    for (; next == end; start++)
      if (!bits_has(queued, start)) bits_add(queued, queue[end++] = start);
    family_add_row(result, family, queue[next]);
    if (end == family->count) continue;
    Word row = family_row(family, queue[next], scratch);
    for (size_t i = 0; i < row.length; i++) {
      if (bits_has(seen, row.at[i])) continue;
      bits_add(seen, row.at[i]);
      Word others = family_list(rows_of, row.at[i]);
      for (size_t j = 0; j < others.length; j++)
        if (!bits_has(queued, others.at[j])) bits_add(queued, queue[end++] = others.at[j]);
    }
  }
  scope_close(temporary);
  return result;
}

int compare_words(const void *a, const void *b) {
  const Word *x = a, *y = b;
  for (size_t i = 0; i < MIN(x->length, y->length); i++)
    if (x->at[i] != y->at[i]) return compare_numbers(&x->at[i], &y->at[i]);
  return (x->length > y->length) - (x->length < y->length);
}

Family *family_sorted(Scope *scope, const Family *family) {
  Family *result = family_new(scope, family->symbols, family->dense);
  Scope *temporary = scope_child(scope);
  const Family *lists = family_distinct(temporary, family, NULL, false, NULL);
  Word *rows = NEW(temporary, Word, lists->count);
  for (size_t r = 0; r < lists->count; r++) rows[r] = family_list(lists, r);
  qsort(rows, lists->count, sizeof *rows, compare_words);
  for (size_t r = 0; r < lists->count; r++) family_add(result, rows[r]);
  scope_close(temporary);
  return result;
}
