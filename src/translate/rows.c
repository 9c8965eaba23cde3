/* Translators for `hit`, `avoid` and `item`. */
#include "translate/encoding.h"

/* An item that the space lacks, as a filter may name, is never chosen. A row to hold whole is then left out. */
static void add_lines(Family *to, const Encoding *encoding, const Node *file, const Bits *rows, bool whole) {
  const Lines *lines = CONTENT(file, Lines);
  Scope *scope = scope_child(to->scope);
  uint32_t *symbol_of = NEW(scope, uint32_t, lines->items.count);
  for (size_t i = 0; i < lines->items.count; i++)
    symbol_of[i] = names_find(&encoding->space->items->names, lines->items.at[i]);
  Numbers row = {0};
  for (size_t r = 0, from = 0; r < lines->ends.count; from = lines->ends.at[r++]) {
    if (rows && !bits_has(rows, r)) continue;
    size_t length = lines->ends.at[r] - from, kept = 0;
    RESERVE(scope, row, length);
    for (size_t i = 0; i < length; i++) kept += (row.at[kept] = symbol_of[lines->members.at[from + i]]) != NONE;
    if (!whole || kept == length) family_add(to, (Word){row.at, kept});
  }
  scope_close(scope);
}

Family *lines_family(Scope *scope, const Encoding *encoding, const Node *file) {
  Family *family = family_new(scope, encoding->symbols, encoding->dense);
  add_lines(family, encoding, file, NULL, false);
  return family;
}

void translate_hit(Constraints *constraints, const Statement *statement) {
  add_lines(constraints->hit, constraints->encoding, statement->body->child[0], statement->rows, false);
}

void translate_avoid(Constraints *constraints, const Statement *statement) {
  add_lines(constraints->avoid, constraints->encoding, statement->body->child[0], statement->rows, true);
}

void translate_item(Constraints *constraints, const Statement *statement) {
  uint32_t item =
      items_require(constraints->scope, constraints->encoding->space->items, statement, statement->body->child[0]);
  if (NODE_VALUE(statement->body, bool)) family_add(constraints->hit, (Word){&item, 1});
  else bits_drop(constraints->open, item);
}
