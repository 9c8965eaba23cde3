#include "knowledge/knowledge.h"

#include <stdarg.h>
#include <stdio.h>

Knowledge *knowledge_of(Scope *scope, const Node *problem, Notes notes) {
  Nodes nodes = nodes_below(scope, &problem, 1, STATEMENT);
  Knowledge *knowledge = NEW(scope, Knowledge, 1);
  *knowledge = (Knowledge){NEW(scope, Statement, nodes.count), 0, notes, SIZE_MAX};
  Names bodies = {.scope = scope};
  for (size_t i = 0; i < nodes.count; i++) {
    const Node *node = nodes.at[i];
    /* Knowing something twice adds nothing, but a table that is given twice adds its rows twice. */
    if (node->kind == STATEMENT && (names_add_new(&bodies, BYTES_OF(node->child[0])) || node->child[0]->kind == TABLE))
      knowledge->at[knowledge->count++] = (Statement){.source = node, .body = node->child[0]};
  }
  return knowledge;
}

Knowledge *knowledge_copy(Scope *scope, const Knowledge *knowledge) {
  Knowledge copy = {.at = scope_copy(scope, knowledge->at, knowledge->count * sizeof(Statement)),
                    .count = knowledge->count,
                    .stages = knowledge->stages};
  return scope_copy(scope, &copy, sizeof copy);
}

Nodes knowledge_nodes(Scope *scope, const Knowledge *knowledge) {
  Nodes bodies = {0};
  EACH_STATEMENT(statement, knowledge) PUSH(scope, bodies, statement->body);
  return nodes_below(scope, bodies.at, bodies.count, TEXT);
}

void knowledge_note(const Knowledge *knowledge, const char *format, ...) {
  if (!knowledge->notes.say) return;
  char note[1024];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(note, sizeof note, format, arguments);
  va_end(arguments);
  knowledge->notes.say(knowledge->notes.context, note);
}

const Node *statement_make(Maker *maker, const Node *body, const char *file, uint32_t line, Slice text,
                           const Marks *marks) {
  Slice offsets = {marks->offsets.count ? (const char *)marks->offsets.at : "",
                   marks->offsets.count * sizeof(uint32_t)};
  return NODE(maker, STATEMENT, BYTES_OF(line), body, node_leaf(maker, TEXT, slice_of(file)),
              node_leaf(maker, TEXT, text), node_leaf(maker, TEXT, offsets),
              node_make(maker, LIST, marks->parts.at, marks->parts.count, NO_BYTES));
}

size_t continuation_at(Slice text) {
  if (!text.size || text.at[0] != '\\') return 0;
  size_t size = 1;
  while (size < text.size && is_blank(text.at[size])) size++;
  return size < text.size && text.at[size] == '\n' ? size + 1 : 0;
}

Position text_position(Position start, Slice text, size_t offset) {
  Position at = start;
  for (size_t i = 0; i < text.size;) {
    size_t skipped = continuation_at((Slice){text.at + i, text.size - i});
    if (!skipped && !offset--) break;
    if (skipped || text.at[i] == '\n') at.line++, at.column = 1;
    else at.column += (text.at[i] & 0xc0) != 0x80;
    i += MAX(skipped, 1);
  }
  return at;
}

Position source_position(const Node *source, const Node *part) {
  const Node *parts = source->child[4];
  Slice text = source->child[2]->bytes;
  size_t offset = strspn(text.at, " \t");
  for (size_t i = parts->count; i--;)
    if (parts->child[i] == part) offset = (&NODE_VALUE(source->child[3], uint32_t))[i];
  return text_position((Position){source->child[1]->bytes.at, NODE_VALUE(source, uint32_t), 1}, text, offset);
}
