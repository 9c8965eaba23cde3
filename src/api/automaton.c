/* An automaton's handle is a LIST of its expression, and of the STATEMENT that says where its parts stand. Its bytes
 * say whether it is a relation. */
#include "api/api.h"
#include "automaton/relation.h"

typedef struct {
  Pool *pool;
  const void *input;
  const Node *a, *b;
  int option;
  const Node **result;
} Operation;

static bool is_relation(const Node *handle) { return NODE_VALUE(handle, bool); }

static const Node *unplaced(Maker *maker, const Node *body, const char *text) {
  return statement_make(maker, body, "<automaton>", 1, slice_of(text), &(Marks){0});
}

static void give(Operation *operation, Maker *maker, const Node *source, bool relation) {
  *operation->result = node_retain(NODE(maker, LIST, BYTES_OF(relation), source->child[0], source));
}

static void read_text(Scope *scope, void *argument) {
  Operation *operation = argument;
  Maker *maker = maker_new(scope, operation->pool);
  give(operation, maker, read_language(maker, operation->input, operation->option), operation->option);
}

static void wrap_callbacks(Scope *scope, void *argument) {
  Operation *operation = argument;
  const kii_callbacks *callbacks = operation->input;
  Maker *maker = maker_new(scope, operation->pool);
  if (!callbacks->step || !callbacks->accepts)
    fail(scope, KII_BAD_INPUT, "an automaton needs both `step` and `accepts`");
  give(operation, maker, unplaced(maker, node_leaf(maker, CUSTOM, BYTES_OF(*callbacks)), "callbacks"),
       callbacks->is_relation);
}

static void apply(Scope *scope, void *argument) {
  static const struct {
    Kind kind;
    int operands, takes, gives; /* 0 for languages, 1 for relations, -1 for either */
    const char *name;
  } table[] = {[KII_UNION] = {EITHER, 2, -1, -1, "union"},
               [KII_INTERSECTION] = {BOTH, 2, -1, -1, "intersection"},
               [KII_CONCATENATION] = {SEQUENCE, 2, -1, -1, "concatenation"},
               [KII_PRODUCT] = {PRODUCT, 2, 0, 1, "product"},
               [KII_COMPLEMENT] = {NOT, 1, -1, -1, "complement"},
               [KII_STAR] = {REPEAT, 1, -1, -1, "star"},
               [KII_FIRST] = {PROJECTION, 1, 1, 0, "projection"},
               [KII_SECOND] = {PROJECTION, 1, 1, 0, "projection"},
               [KII_CLOSURE] = {CLOSURE, 1, 1, 1, "closure"},
               [KII_MINIMAL] = {MINIMISED, 1, -1, -1, "minimal automaton"}};
  Operation *operation = argument;
  const Node *a = operation->a, *b = operation->b;
  if (operation->option < 0 || operation->option > KII_MINIMAL || !a)
    fail(scope, KII_BAD_INPUT, "the operation is unknown, or has no operand");
  __typeof__(*table) entry = table[operation->option];
  if (!b != (entry.operands == 1))
    fail(scope, KII_BAD_INPUT, "a %s takes %s", entry.name, b ? "one operand" : "two operands");
  if ((b && is_relation(a) != is_relation(b)) || entry.takes == !is_relation(a))
    fail(scope, KII_BAD_INPUT, "a %s takes %s", entry.name,
         entry.takes < 0 ? "two languages or two relations"
         : entry.takes   ? "a relation"
                         : "languages");
  Maker *maker = maker_new(scope, a->pool);
  Range any = {0, UNBOUNDED};
  bool second = operation->option == KII_SECOND;
  const Node *node =
      node_make(maker, entry.kind, (const Node *[]){a->child[0], b ? b->child[0] : NULL}, (size_t)entry.operands,
                entry.kind == REPEAT       ? BYTES_OF(any)
                : entry.kind == PROJECTION ? BYTES_OF(second)
                                           : NO_BYTES);
  give(operation, maker, unplaced(maker, node, entry.name), entry.gives < 0 ? is_relation(a) : entry.gives);
}

static void state_knowledge(Scope *scope, void *argument) {
  Operation *operation = argument;
  const Node *handle = operation->a;
  if (!handle || is_relation(handle) != operation->option)
    fail(scope, KII_BAD_INPUT, operation->option ? "a preference is a relation" : "a constraint is a language");
  Maker *maker = maker_new(scope, handle->pool);
  const Node *source = handle->child[1],
             *stage = NODE(maker, operation->option ? PAIRS : REQUIRE, NO_BYTES, handle->child[0]);
  Marks marks = {0};
  for (size_t i = 0; i <= source->child[4]->count; i++) {
    PUSH(scope, marks.parts, i ? source->child[4]->child[i - 1] : stage);
    PUSH(scope, marks.offsets, i ? (&NODE_VALUE(source->child[3], uint32_t))[i - 1] : 0);
  }
  const Node *body = operation->option ? NODE(maker, PREFER, NO_BYTES, stage) : stage;
  *operation->result =
      node_retain(statement_make(maker, body, source->child[1]->bytes.at, 1, source->child[2]->bytes, &marks));
}

static kii_status run(void (*work)(Scope *, void *), Operation operation, const kii_limits *limits, void *result,
                      kii_error *error) {
  const Node *made = NULL;
  operation.result = &made;
  kii_status status = with_session(limits ? limits : &(kii_limits){.bytes = SIZE_MAX}, work, &operation, error);
  memcpy(result, &made, sizeof(void *));
  return status;
}

kii_status kii_automaton_read(kii_context *context, const kii_source *source, int pairs, kii_automaton **automaton,
                              kii_error *error) {
  return run(read_text, (Operation){.pool = (Pool *)context, .input = source, .option = pairs != 0}, &source->limits,
             automaton, error);
}

kii_status kii_automaton_from_callbacks(kii_context *context, const kii_callbacks *callbacks, kii_automaton **automaton,
                                        kii_error *error) {
  return run(wrap_callbacks, (Operation){.pool = (Pool *)context, .input = callbacks}, NULL, automaton, error);
}

kii_status kii_automaton_apply(kii_operation operation, const kii_automaton *a, const kii_automaton *b,
                               kii_automaton **automaton, kii_error *error) {
  return run(apply, (Operation){.a = node_of(a), .b = node_of(b), .option = (int)operation}, NULL, automaton, error);
}

kii_status kii_automaton_require(const kii_automaton *automaton, kii_problem **problem, kii_error *error) {
  return run(state_knowledge, (Operation){.a = node_of(automaton)}, NULL, problem, error);
}

kii_status kii_automaton_prefer(const kii_automaton *automaton, kii_problem **problem, kii_error *error) {
  return run(state_knowledge, (Operation){.a = node_of(automaton), .option = 1}, NULL, problem, error);
}

void kii_automaton_release(kii_automaton *automaton) { node_release(node_of(automaton)); }

typedef struct {
  const Node *space, *operands[2];
  int *equivalent;
} Equivalence;

static void compare(Scope *scope, void *argument) {
  const Equivalence *self = argument;
  const Node *a = self->operands[0], *b = self->operands[1];
  if (!self->space || !a || !b || is_relation(a) != is_relation(b))
    fail(scope, KII_BAD_INPUT, "equivalence takes a space, and two languages or two relations");
  const Knowledge *declared = knowledge_of(scope, self->space, (Notes){0});
  Knowledge *knowledge = knowledge_of(
      scope, NODE(maker_new(scope, a->pool), JOIN, NO_BYTES, self->space, a->child[1], b->child[1]), (Notes){0});
  if (space_kind(scope, declared) != STRINGS) fail(scope, KII_BAD_INPUT, "equivalence needs `space strings`");
  Languages *languages = languages_new(scope, space_of(scope, knowledge));
  Dfa *dfa = languages->dfa;
  State *states[2];
  for (size_t i = 0; i < 2; i++) {
    const Statement statement = {.source = self->operands[i]->child[1], .body = self->operands[i]->child[0]};
    states[i] = (is_relation(a) ? translate_relation : translate_language)(languages, &statement, statement.body);
    if (is_relation(a)) states[i] = dfa_intersect(dfa, states[i], dfa_product(dfa, dfa->all, dfa->all));
  }
  State *universe = is_relation(a) ? dfa_all_pairs(dfa) : dfa->all;
  *self->equivalent =
      dfa_includes(dfa, states[0], states[1], universe) && dfa_includes(dfa, states[1], states[0], universe);
}

kii_status kii_automaton_equivalent(const kii_problem *space, const kii_automaton *a, const kii_automaton *b,
                                    const kii_limits *limits, int *equivalent, kii_error *error) {
  return with_session(limits, compare, &(Equivalence){node_of(space), {node_of(a), node_of(b)}, equivalent}, error);
}
