#include "knowledge/space.h"

enum { IN_STRINGS = 1 << STRINGS, IN_SETS = 1 << SETS, IN_TABLES = 1 << CONJUNCTIONS | 1 << RULES, ANYWHERE = 15 };

typedef struct {
  unsigned spaces;
  const char *name;
} Use;

static Use use_of(const Node *node) {
  static const Use by_kind[] = {[LET] = {IN_STRINGS, "let"},
                                [PAIRS] = {IN_STRINGS, "a preference over languages"},
                                [ITEMS] = {IN_SETS, "items"},
                                [WEIGHTS] = {IN_SETS, "weights"},
                                [HIT] = {IN_SETS, "hit"},
                                [AVOID] = {IN_SETS, "avoid"},
                                [DISTINGUISH] = {IN_SETS, "distinguish"},
                                [ITEM] = {IN_SETS, "item"},
                                [TABLE] = {IN_TABLES, "table"},
                                [FEATURE] = {IN_TABLES, "feature"},
                                [GROUP] = {IN_TABLES, "group"},
                                [HAS] = {IN_TABLES, "a selector"},
                                [CONSISTENT] = {IN_TABLES, "consistent"},
                                [THEORY] = {IN_TABLES, "theory"},
                                [PREFER] = {0}};
  if (node->kind == MEASURE) {
    MeasureKind kind = NODE_VALUE(node, MeasureKind);
    return (Use){kind == M_LENGTH   ? IN_STRINGS
                 : kind == M_COUNT  ? IN_STRINGS | IN_SETS
                 : kind <= M_WEIGHT ? IN_SETS
                                    : IN_TABLES,
                 measure_words[kind]};
  }
  if (node->kind == ORDER) {
    OrderKind kind = NODE_VALUE(node, OrderKind);
    return (Use){kind == DICTIONARY ? IN_STRINGS
                 : kind <= MAXIMAL  ? IN_SETS | IN_TABLES
                                    : IN_TABLES,
                 order_words[kind]};
  }
  if (node->kind == REQUIRE) return (Use){node->child[0]->kind == CUSTOM ? ANYWHERE : IN_STRINGS, "a language"};
  return by_kind[node->kind].spaces ? by_kind[node->kind] : (Use){ANYWHERE, ""};
}

void space_check(Scope *scope, SpaceKind kind, const Knowledge *knowledge) {
  EACH_STATEMENT(statement, knowledge) {
    const Node *parts = statement->source->child[4];
    for (size_t i = 0; i <= parts->count; i++) {
      const Node *part = i ? parts->child[i - 1] : statement->body;
      Use use = use_of(part);
      if (use.spaces >> kind & 1) continue;
      FAIL_IN(scope, statement, part, "`%s` means nothing in `space %s`; it is for %s", use.name, space_words[kind],
              use.spaces == IN_STRINGS  ? "strings"
              : use.spaces == IN_SETS   ? "sets"
              : use.spaces == IN_TABLES ? "conjunctions and rules"
              : use.spaces & IN_STRINGS ? "strings and sets"
                                        : "sets, conjunctions and rules");
    }
  }
}

SpaceKind space_kind(Scope *scope, const Knowledge *knowledge) {
  const Statement *first = NULL;
  EACH_STATEMENT(statement, knowledge) {
    if (statement->body->kind != SPACE) continue;
    if (first && !slice_equal(first->body->bytes, statement->body->bytes))
      FAIL_IN(scope, statement, NULL, "the problem already has `space %s`; keep one of the two",
              space_words[NODE_VALUE(first->body, SpaceKind)]);
    first = statement;
  }
  if (first) return NODE_VALUE(first->body, SpaceKind);
  fail_at(scope, knowledge->count ? source_position(knowledge->at->source, NULL) : (Position){0},
          "the problem has no space; add `space strings`, `space sets`, `space conjunctions` or `space rules`");
}

static const Alphabet *alphabet_of(Scope *scope, const Knowledge *knowledge) {
  const Node *declared = NULL;
  const Range *ranges = NULL;
  EACH_STATEMENT(statement, knowledge) {
    if (statement->body->kind != SPACE || !statement->body->child[0]) continue;
    if (declared && declared != statement->body->child[0])
      FAIL_IN(scope, statement, NULL, "the problem already has another alphabet; keep one of the two");
    declared = statement->body->child[0];
  }
  size_t count = ranges_in(declared, &ranges);
  if (declared) return alphabet_new(scope, ranges, count, true);
  Ranges all = {0};
  PUSH(scope, all, {' ', '~'});
  Nodes nodes = knowledge_nodes(scope, knowledge);
  for (size_t i = 0; i < nodes.count; i++) {
    const Node *node = nodes.at[i];
    const Ranges *file = node->kind == WORDS  ? &CONTENT(node, Words)->characters
                         : node->kind == ARCS ? &CONTENT(node, Arcs)->characters
                                              : NULL;
    count = node->kind == CHARACTERS ? ranges_in(node->child[0], &ranges) : 0;
    if (file) ranges = file->at, count = file->count;
    for (size_t r = 0; r < count; r++) PUSH(scope, all, ranges[r]);
  }
  ranges_normalise(&all);
  return alphabet_new(scope, all.at, all.count, false);
}

const Space *space_of(Scope *scope, const Knowledge *knowledge) {
  Space *space = NEW(scope, Space, 1);
  *space = (Space){.kind = space_kind(scope, knowledge), .knowledge = knowledge};
  space_check(scope, space->kind, knowledge);
  EACH_STATEMENT(statement, knowledge)
    if (statement->body->kind == TABLE && !statement->body->child[2])
      FAIL_IN(scope, statement, NULL, "say which class is the concept, with `positive VALUE` after the column");
  if (space->kind == STRINGS) {
    space->alphabet = alphabet_of(scope, knowledge);
  } else if (space->kind == SETS) {
    space->items = items_of(scope, knowledge);
  } else {
    space->examples = examples_of(scope, knowledge);
    space->vocabulary = vocabulary_of(scope, space->examples, space->kind == RULES);
  }
  return space;
}
