/* A problem's tree, flattened into its distinct statements. */
#ifndef KII_KNOWLEDGE_KNOWLEDGE_H
#define KII_KNOWLEDGE_KNOWLEDGE_H

#include "base/bits.h"
#include "knowledge/node.h"

typedef struct Statement {
  const Node *source; /* of kind STATEMENT */
  const Node *body;
  bool muted;       /* it still shapes the space, but constrains and prefers nothing */
  const Bits *rows; /* optional: the rows of its files that count */
} Statement;

/* Receives remarks that are not errors. */
typedef struct Notes {
  void (*say)(void *context, const char *note);
  void *context;
} Notes;

typedef struct Knowledge {
  Statement *at;
  size_t count;
  Notes notes;
  size_t stages; /* of its preferences, only so many count */
} Knowledge;

#define EACH_STATEMENT(statement, knowledge) EACH(statement, *(knowledge))

/* Whether the statement is of this kind, and not muted. */
static inline bool states(const Statement *statement, Kind kind) {
  return statement->body->kind == kind && !statement->muted;
}

Knowledge *knowledge_of(Scope *scope, const Node *problem, Notes notes);
/* A copy whose statements can be changed, and which says nothing. */
Knowledge *knowledge_copy(Scope *scope, const Knowledge *knowledge);
/* Every distinct node of the statements' bodies. */
Nodes knowledge_nodes(Scope *scope, const Knowledge *knowledge);
void knowledge_note(const Knowledge *knowledge, const char *format, ...) PRINTF_LIKE(2);

/* Where the parts of a statement stand in its text. */
typedef struct Marks {
  Nodes parts;
  Numbers offsets;
} Marks;

const Node *statement_make(Maker *maker, const Node *body, const char *file, uint32_t line, Slice text,
                           const Marks *marks);
/* The position of a part, or of the statement if that is NULL or has no mark. */
Position source_position(const Node *source, const Node *part);
/* `offset` counts the bytes of the text without its continuations. */
Position text_position(Position start, Slice text, size_t offset);
/* The length of the `\` and line end at the start of the text, or 0. */
size_t continuation_at(Slice text);

static inline Slice statement_text(const Statement *statement) { return statement->source->child[2]->bytes; }

#define FAIL_IN(scope, statement, part, ...) fail_at(scope, source_position((statement)->source, part), __VA_ARGS__)

#endif
