/* What the readers make of files. Each is the payload of a node. */
#ifndef KII_KNOWLEDGE_FILES_H
#define KII_KNOWLEDGE_FILES_H

#include "automaton/algebra.h"
#include "base/ratio.h"
#include "knowledge/node.h"

#define CONTENT(node, type) ((const type *)(node)->payload->content)

static inline Position file_position(const Node *file, uint32_t line) {
  return (Position){file->child[0]->bytes.at, line, 1};
}

enum { ITEM_LIMIT = 2000000 };

/* A hypergraph. The rows are as the file has them: in any order, with repeats. */
typedef struct Lines {
  Names items;
  Numbers members, lines;
  ARRAY(size_t) ends;
} Lines;

/* A code for each row, in as few bytes as the codes need. */
typedef struct Cells {
  void *at;
  size_t capacity;
  unsigned width;
} Cells;

static inline uint32_t cell_at(const Cells *cells, size_t row) {
  return cells->width == 1   ? ((const uint8_t *)cells->at)[row]
         : cells->width == 2 ? ((const uint16_t *)cells->at)[row]
                             : ((const uint32_t *)cells->at)[row];
}

/* Widens and lengthens the cells so that `row`, the first that is not set, can hold `code`. */
void cells_grow(Scope *scope, Cells *cells, size_t row, uint32_t code);

static inline void cells_append(Scope *scope, Cells *cells, size_t row, uint32_t code) {
  if (row >= cells->capacity || (uint64_t)code >> 8 * cells->width) cells_grow(scope, cells, row, code);
  if (cells->width == 1) ((uint8_t *)cells->at)[row] = (uint8_t)code;
  else if (cells->width == 2) ((uint16_t *)cells->at)[row] = (uint16_t)code;
  else ((uint32_t *)cells->at)[row] = code;
}

typedef struct Column {
  Slice name;
  Names texts; /* by code */
  Cells cells;
  bool numeric;    /* an ARFF file says so */
  size_t declared; /* an ARFF file lists the first so many texts as the values */
} Column;

typedef struct Sheet {
  ARRAY(Column) columns;
  Names folded;  /* the columns' names, case folded, by column */
  Numbers lines; /* of each row */
  uint32_t header_line;
  char separator;
} Sheet;

/* The column with this name in any letter case, or NULL. */
const Column *sheet_column(Scope *scope, const Sheet *sheet, Slice name);
/* The same, but its absence is an error at `at` that lists the columns. */
const Column *sheet_require(Scope *scope, const Node *file, Slice name, Position at);
/* The position of the first cell with this code. */
Position cell_position(const Node *file, const Column *column, uint32_t code);
bool is_missing(Slice text);
enum { UNIT_PLAIN = 1, UNIT_DATE };
typedef struct Quantity {
  uint32_t unit; /* one of those, a currency's sign or %; 0 if the text is no quantity */
  Slice digits;
  long double size;
} Quantity;
/* A number may have either decimal mark. */
Quantity quantity_of(Slice text);
/* The cell as an exact number; anything else is an error. */
Ratio cell_ratio(Scope *scope, const Node *file, const Column *column, uint32_t code);
/* Whether a comma in this number may as well separate thousands. */
bool is_ambiguous_number(const Sheet *sheet, Slice text);

typedef struct Words {
  ARRAY(Slice) list;
  Ranges characters;
} Words;

/* An automaton whose arcs read characters. An arc on ARC_OTHER reads any that the file does not name. */
#define ARC_OTHER ((Range){NONE - 1, NONE - 1})
typedef struct Arcs {
  ARRAY(Arc) list;
  Numbers finals;
  uint32_t states; /* the start is 0 */
  Ranges characters;
} Arcs;

#endif
