/* Knowledge as a tree of immutable, counted nodes. Equal subtrees are stored once, so nodes are equal if their
 * addresses are. Nodes hold names, never symbols: those are bound when a problem is planned. */
#ifndef KII_KNOWLEDGE_NODE_H
#define KII_KNOWLEDGE_NODE_H

#include "base/names.h"

/* Each kind lists its children, then after a semicolon its bytes. A child marked ? may be NULL. */
typedef enum Kind {
  TEXT,      /* ; the text */
  NUMBER,    /* ; Ratio */
  LIST,      /* anything */
  JOIN,      /* problems: their integration */
  STATEMENT, /* body, file name, source text, marks, what the marks point to; uint32_t line */
  /* Files: the file's name; its fingerprint. The content is the payload. */
  LINES,
  SHEET,
  WORDS,
  ARCS,
  /* Languages, and relations between words. */
  CHARACTERS, /* those that join the default alphabet (TEXT of Range)?, those that match (TEXT of Range); bool literal
               */
  SEQUENCE,
  EITHER,
  BOTH,
  NOT,    /* operands */
  REPEAT, /* body; Range */
  NAMED,  /* ; the name of a LET */
  NEAR,   /* language; Range of distance and whether edits count */
  REVCOMP,
  MINIMISED, /* operand */
  CUSTOM,    /* ; kii_automaton */
  PAIR,      /* first CHARACTERS?, second CHARACTERS? */
  EQUAL_PAIR,
  PRODUCT,    /* language, language */
  PROJECTION, /* relation; bool second */
  CLOSURE,    /* relation */
  /* Parts of statements. */
  SELECTOR, /* feature?, value?; Comparison */
  MEASURE,  /* arguments; MeasureKind */
  ADDEND,   /* MEASURE?; Ratio */
  OPTIMUM,  /* LIST of ADDEND to minimise, margin NUMBER; bool percent */
  PARETO,   /* LISTs of ADDEND to minimise */
  ORDER,    /* ; OrderKind */
  PAIRS,    /* relation */
  /* Statements that shape the space. */
  SPACE,   /* alphabet (TEXT of Range)?, language?; SpaceKind */
  LET,     /* name, language */
  ITEMS,   /* names */
  WEIGHTS, /* SHEET */
  TABLE,   /* SHEET, class, positive?, weight? */
  FEATURE, /* name?, LIST of arguments; FeatureOption */
  GROUP,   /* feature, name, LIST of members */
  /* Statements that constrain it. */
  REQUIRE, /* language */
  HIT,
  AVOID,       /* LINES */
  DISTINGUISH, /* SHEET */
  ITEM,        /* name; bool required */
  HAS,         /* SELECTOR; bool required */
  CONSISTENT,
  LIMIT,  /* LIST of ADDEND; its Comparison with 0 */
  THEORY, /* STATEMENT whose body is EITHER and BOTH over SELECTORs; TheoryMode */
  PREFER, /* stages */
  /* Lines of a model. */
  CLASS_COLUMN, /* name */
  RULE,         /* class, LIST of terms as in a hypothesis?; the one with none takes all other rows */
} Kind;

enum { MODEL_VERSION = 1 };

typedef enum SpaceKind { STRINGS, SETS, CONJUNCTIONS, RULES } SpaceKind;
typedef enum Comparison { IS, IS_NOT, AT_LEAST, BELOW, AT_MOST, ABOVE } Comparison;
typedef enum OrderKind { MINIMAL, MAXIMAL, GENERAL, SPECIFIC, DICTIONARY, LEF } OrderKind;
typedef enum TheoryMode { CORRECT, CHOICES, OVERGENERAL, OVERSPECIAL } TheoryMode;
typedef enum FeatureOption {
  NOMINAL,
  NUMERIC,
  IGNORE,
  VALUES,
  CUTS,
  ORDINAL,
  INCREASING,
  DECREASING,
  TOLERANCE,
  FOLD,
  EXACT,
  MISSING_TEXTS
} FeatureOption;
typedef enum MeasureKind {
  M_LENGTH,
  M_COUNT,
  M_SIZE,
  M_MISSED,
  M_WEIGHT,
  M_ERRORS,
  M_FALSE_POSITIVES,
  M_FALSE_NEGATIVES,
  M_COVERED,
  M_SELECTORS,
  M_TERMS,
  M_TERM_LENGTH,
  M_TERM_SUPPORT
} MeasureKind;

/* The language's words for the enumerations above, each ending with NULL. */
extern const char *const space_words[], *const comparison_words[], *const order_words[], *const theory_words[],
                                                                                             *const feature_words[],
                                                                                                 *const measure_words[];

typedef struct Pool Pool;

/* The parsed content of a file. Its scope is closed with the node. */
typedef struct Payload {
  Scope scope;
  const void *content;
  bool adopted;
} Payload;

typedef struct Node {
  Pool *pool;
  struct Node *next; /* guarded by the pool's lock, as the references are */
  size_t references;
  uint64_t hash;
  Kind kind;
  size_t count;
  Slice bytes;
  Payload *payload;
  const struct Node *child[];
} Node;

#define NODE_VALUE(node, type) (*(const type *)(const void *)(node)->bytes.at)

/* NULL if memory is short. The pool lasts until it and all its nodes are released. */
Pool *pool_new(void);
void pool_release(Pool *pool);

/* Holds a reference to every node that it makes, until its scope closes. */
typedef struct Maker {
  Scope *scope;
  Pool *pool;
  ARRAY(const Node *) made;
} Maker;

typedef ARRAY(const Node *) Nodes;

Maker *maker_new(Scope *scope, Pool *pool);
const Node *node_make(Maker *maker, Kind kind, const Node *const *children, size_t count, Slice bytes);
/* A payload that is freed with the maker, unless `node_adopt` gives it to a new node. */
Payload *payload_new(Maker *maker);
const Node *node_adopt(Maker *maker, Kind kind, const Node *name, Slice fingerprint, Payload *payload);
const Node *node_retain(const Node *node);
void node_release(const Node *node);

#define NO_BYTES ((Slice){"", 0})
#define VALUE_BYTES(type, ...) ((Slice){(const char *)(const type[]){__VA_ARGS__}, sizeof(type)})
#define NODE(maker, kind, bytes, ...) \
  node_make(maker, kind, (const Node *const[]){__VA_ARGS__}, \
            sizeof((const Node *const[]){__VA_ARGS__}) / sizeof(void *), bytes)

static inline const Node *node_leaf(Maker *maker, Kind kind, Slice bytes) {
  return node_make(maker, kind, NULL, 0, bytes);
}

/* Every distinct node below the roots, once each, parents before children and left to right. It does not look
 * inside nodes of kind `stop`. */
Nodes nodes_below(Scope *scope, const Node *const *roots, size_t count, Kind stop);

#endif
