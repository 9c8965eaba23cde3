/* Unfolds a theory's goal into EITHER and BOTH over selectors. Each call is unfolded once and shared, so the result is
 * as large as the clauses, however many conditions it has. Negation is pushed down to the selectors. */
#include "read/prolog.h"

typedef struct {
  Scanner scanner;
  Names predicates, calls; /* case folded; and a predicate with its constants and sign */
  ARRAY(Clause *) clauses;
  Nodes unfolded; /* by call; NULL while it is under way */
} Unfolding;

/* What a clause's variable stands for: a constant, or the value of a column. */
typedef struct Binding {
  Slice variable, text;
  bool column;
  const struct Binding *next;
} Binding;

static const Binding *binding_of(const Binding *binding, Token token) {
  while (binding && !(token.variable && slice_equal(binding->variable, token.text))) binding = binding->next;
  return binding;
}

static const Binding *bind(Unfolding *self, const Binding *next, Slice variable, Slice text, bool column) {
  return slice_is(variable, "_")
             ? next
             : scope_copy(self->scanner.scope, &(Binding){variable, text, column, next}, sizeof(Binding));
}

static Token resolve(const Binding *bindings, Token token) {
  const Binding *binding = binding_of(bindings, token);
  return binding && !binding->column ? (Token){binding->text, false} : token;
}

static const Node *truth(Unfolding *self, bool value) {
  return node_leaf(self->scanner.maker, value ? BOTH : EITHER, NO_BYTES);
}

static const Node *selector(Unfolding *self, size_t offset, Slice column, Comparison comparison, Slice value,
                            bool negated) {
  static const Comparison opposite[] = {IS_NOT, IS, BELOW, AT_LEAST, ABOVE, AT_MOST};
  Scanner *scanner = &self->scanner;
  const Node *name = scan_mark(scanner, offset, node_leaf(scanner->maker, TEXT, column));
  return scan_mark(scanner, offset,
                   NODE(scanner->maker, SELECTOR, VALUE_BYTES(Comparison, negated ? opposite[comparison] : comparison),
                        name, node_leaf(scanner->maker, TEXT, value)));
}

static bool same_constant(Slice a, Slice b) {
  return is_decimal(a, '.') && is_decimal(b, '.') ? decimal_real(a) == decimal_real(b) : slice_equal(a, b);
}

static const Node *unfold_comparison(Unfolding *self, const Goal *goal, const Binding *bindings, bool negated) {
  static const Comparison mirrored[] = {IS, IS_NOT, AT_MOST, ABOVE, AT_LEAST, BELOW};
  Token left = resolve(bindings, goal->arguments.at[0]), right = resolve(bindings, goal->arguments.at[1]);
  const Binding *column = binding_of(bindings, left.variable ? left : right);
  if (left.variable == right.variable || !column)
    SCAN_FAIL(&self->scanner, goal->offset,
              "a comparison is between a constant and a column's value, as in `weight(X, W), W < 5`");
  return selector(self, goal->offset, column->text, left.variable ? goal->comparison : mirrored[goal->comparison],
                  left.variable ? right.text : left.text, negated);
}

static uint32_t predicate_of(Unfolding *self, Slice name) {
  return names_find(&self->predicates, slice_fold(self->scanner.scope, name));
}

/* `column(X, V)` with a new variable only names the column's value. */
static bool names_value(Unfolding *self, const Goal *goal, const Binding *bindings) {
  return goal->kind == CALL && goal->arguments.count == 2 && predicate_of(self, goal->name) == NONE &&
         goal->arguments.at[1].variable && !binding_of(bindings, goal->arguments.at[1]);
}

static const Node *unfold_leaf(Unfolding *self, const Goal *goal, const Binding *bindings, bool negated) {
  size_t count = goal->arguments.count;
  if (!count && (slice_is(goal->name, "true") || slice_is(goal->name, "fail") || slice_is(goal->name, "false")))
    return truth(self, slice_is(goal->name, "true") != negated);
  if (count <= 1) return selector(self, goal->offset, goal->name, IS, slice_of(negated ? "false" : "true"), false);
  Token value = resolve(bindings, goal->arguments.at[1]);
  if (count > 2 || value.variable)
    SCAN_FAIL(
        &self->scanner, goal->offset,
        "the predicate '%.*s' is undefined; a column is used as name(X), name(X, value) or name(X, V) with a new V",
        SHOWN(goal->name));
  return selector(self, goal->offset, goal->name, IS, value.text, negated);
}

static const Node *unfold(Unfolding *self, const Goal *goal, const Binding *bindings, bool negated);

static const Node *unfold_clause(Unfolding *self, const Clause *clause, const Goal *call, const Binding *outer,
                                 bool negated) {
  const Binding *bindings = NULL;
  if (clause->head->arguments.count != call->arguments.count)
    SCAN_FAIL(&self->scanner, call->offset,
              "the predicate '%.*s' has a clause with %zu arguments, but is used with %zu", SHOWN(call->name),
              clause->head->arguments.count, call->arguments.count);
  for (size_t i = 0; i < call->arguments.count; i++) {
    Token actual = resolve(outer, call->arguments.at[i]), formal = resolve(bindings, clause->head->arguments.at[i]);
    if (actual.variable && (i || !formal.variable))
      SCAN_FAIL(&self->scanner, call->offset,
                "'%.*s' is used with a variable other than the instance, which is not supported; pass a constant",
                SHOWN(call->name));
    if (!formal.variable && !same_constant(formal.text, actual.text)) return truth(self, negated);
    if (formal.variable && !actual.variable) bindings = bind(self, bindings, formal.text, actual.text, false);
  }
  return clause->body ? unfold(self, clause->body, bindings, negated) : truth(self, !negated);
}

static const Node *unfold_call(Unfolding *self, const Goal *goal, const Binding *bindings, bool negated) {
  Scanner *scanner = &self->scanner;
  uint32_t predicate = predicate_of(self, goal->name);
  if (predicate == NONE) return unfold_leaf(self, goal, bindings, negated);
  Text key = {.scope = scanner->scope};
  text_format(&key, "%u %d", predicate, negated);
  for (size_t i = 0; i < goal->arguments.count; i++) {
    Token token = resolve(bindings, goal->arguments.at[i]);
    text_put(&key, token.variable ? "\n" : "\n=");
    if (!token.variable) text_add(&key, token.text);
  }
  uint32_t call = names_add(&self->calls, text_slice(&key));
  if (call < self->unfolded.count && !self->unfolded.at[call])
    SCAN_FAIL(scanner, goal->offset,
              "the predicate '%.*s' is recursive, so it has no finite set of conditions; unroll it", SHOWN(goal->name));
  if (call < self->unfolded.count) return self->unfolded.at[call];
  PUSH(scanner->scope, self->unfolded, NULL);
  scope_poll(scanner->scope);
  Nodes alternatives = {0};
  scan_nest(scanner);
  for (const Clause *clause = self->clauses.at[predicate]; clause; clause = clause->next)
    PUSH(scanner->scope, alternatives, unfold_clause(self, clause, goal, bindings, negated));
  scanner->depth--;
  const Node *node = scan_combine(scanner, negated ? BOTH : EITHER, alternatives);
  return self->unfolded.at[call] = node;
}

static const Node *unfold(Unfolding *self, const Goal *goal, const Binding *bindings, bool negated) {
  if (names_value(self, goal, bindings))
    SCAN_FAIL(&self->scanner, goal->offset, "the value of '%.*s' is never compared; add a test such as `V < 5`",
              SHOWN(goal->name));
  if (goal->kind == CALL) return unfold_call(self, goal, bindings, negated);
  if (goal->kind == COMPARE) return unfold_comparison(self, goal, bindings, negated);
  if (goal->kind == NEGATION) return unfold(self, goal->parts.at[0], bindings, !negated);
  Nodes parts = {0};
  for (size_t i = 0; i < goal->parts.count; i++) {
    const Goal *part = goal->parts.at[i];
    if (goal->kind == ALL_OF && i + 1 < goal->parts.count && names_value(self, part, bindings))
      bindings = bind(self, bindings, part->arguments.at[1].text, part->name, true);
    else PUSH(self->scanner.scope, parts, unfold(self, part, bindings, negated));
  }
  return scan_combine(&self->scanner, (goal->kind == ALL_OF) != negated ? BOTH : EITHER, parts);
}

const Node *read_theory(Maker *maker, Input *input, Slice goal, Position goal_at) {
  Scope *scope = input->scope;
  Slice text = input_rest(input, scope);
  Unfolding self = {
      .scanner = {.scope = scope, .maker = maker, .start = {input->name, 1, 1}, .raw = text, .text = text},
      .predicates.scope = scope,
      .calls.scope = scope};
  for (Clause *clause = NULL; (clause = parse_clause(&self.scanner));) {
    uint32_t predicate = names_add(&self.predicates, slice_fold(scope, clause->head->name));
    if (predicate == self.clauses.count) PUSH(scope, self.clauses, NULL);
    clause->next = self.clauses.at[predicate];
    self.clauses.at[predicate] = clause;
  }
  uint32_t predicate = predicate_of(&self, goal);
  if (predicate >= self.clauses.count)
    fail_at(scope, goal_at, "the predicate '%.*s' is undefined: %s has no clause for it", SHOWN(goal), input->name);
  const Node *conditions = unfold_call(&self, self.clauses.at[predicate]->head, NULL, false);
  const Node *theory = statement_make(maker, conditions, input->name, 1, text, &self.scanner.marks);
  scope_close(scope);
  return theory;
}
