/* The symbols of sets: every item that a statement or its file names, in natural order. */
#include "knowledge/space.h"

#include <stdlib.h>

static void add_all(Names *all, const Names *names) {
  for (size_t i = 0; i < names->count; i++) names_add(all, names->at[i]);
}

/* The columns named item and weight; failing that, the two that the file has. */
static const Column *weights_column(Scope *scope, const Statement *statement, bool weight) {
  const Node *file = statement->body->child[0];
  const Sheet *sheet = CONTENT(file, Sheet);
  const Column *own = sheet_column(scope, sheet, slice_of(weight ? "weight" : "item"));
  if (own || sheet->columns.count != 2)
    return sheet_require(scope, file, slice_of(weight ? "weight" : "item"), file_position(file, sheet->header_line));
  const Column *other = sheet_column(scope, sheet, slice_of(weight ? "item" : "weight"));
  if (is_decimal(sheet->columns.at[1].name, '.') || is_decimal(sheet->columns.at[1].name, ','))
    fail_at(scope, file_position(file, sheet->header_line), "the weights have no header; add the line `item,weight`");
  return &sheet->columns.at[other ? other == sheet->columns.at : weight];
}

static void read_weights(Scope *scope, Items *items, const Statement *statement) {
  const Node *file = statement->body->child[0];
  const Column *names = weights_column(scope, statement, false), *weights = weights_column(scope, statement, true);
  if (!items->weights) items->weights = NEW(scope, Ratio, items->names.count);
  items->weighed_by = statement;
  for (size_t row = 0; row < CONTENT(file, Sheet)->lines.count; row++) {
    Slice name = names->texts.at[cell_at(&names->cells, row)];
    Position at = file_position(file, CONTENT(file, Sheet)->lines.at[row]);
    if (!name.size) fail_at(scope, at, "this weight has no item; name one or remove the row");
    Ratio weight = cell_ratio(scope, file, weights, cell_at(&weights->cells, row)),
          *known = &items->weights[names_find(&items->names, name)];
    if (known->bottom && (known->top != weight.top || known->bottom != weight.bottom))
      fail_at(scope, at, "the item '%.*s' already has another weight; keep one of the two", SHOWN(name));
    *known = weight;
  }
}

static int compare_names(const void *a, const void *b) {
  return slice_compare_natural(*(const Slice *)a, *(const Slice *)b);
}

const Items *items_of(Scope *scope, const Knowledge *knowledge) {
  Names all = {.scope = scope_child(scope)};
  EACH_STATEMENT(statement, knowledge) {
    const Node *body = statement->body;
    if (body->kind == HIT || body->kind == AVOID) add_all(&all, &CONTENT(body->child[0], Lines)->items);
    if (body->kind == WEIGHTS) add_all(&all, &weights_column(scope, statement, false)->texts);
    for (size_t i = 0; body->kind == ITEMS && i < body->count; i++) names_add(&all, body->child[i]->bytes);
    for (size_t i = 0; body->kind == DISTINGUISH && i < CONTENT(body->child[0], Sheet)->columns.count; i++)
      names_add(&all, CONTENT(body->child[0], Sheet)->columns.at[i].name);
    if (all.count > ITEM_LIMIT)
      FAIL_IN(scope, statement, NULL, "the problem has more than %d items, which is the limit", ITEM_LIMIT);
  }
  Nodes nodes = knowledge_nodes(all.scope, knowledge);
  for (size_t i = 0; i < nodes.count; i++)
    if (nodes.at[i]->kind == MEASURE && NODE_VALUE(nodes.at[i], MeasureKind) == M_MISSED)
      add_all(&all, &CONTENT(nodes.at[i]->child[0], Lines)->items);
  if (all.count) qsort(all.at, all.count, sizeof *all.at, compare_names);
  Items *items = NEW(scope, Items, 1);
  items->names.scope = scope;
  add_all(&items->names, &all);
  scope_close(all.scope);
  EACH_STATEMENT(statement, knowledge)
    if (statement->body->kind == WEIGHTS) read_weights(scope, items, statement);
  return items;
}

uint32_t items_require(Scope *scope, const Items *items, const Statement *statement, const Node *name) {
  uint32_t item = names_find(&items->names, name->bytes);
  if (item == NONE)
    FAIL_IN(scope, statement, name, "there is no item '%.*s'; check its spelling, or declare it with `items`",
            SHOWN(name->bytes));
  return item;
}
