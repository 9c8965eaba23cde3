/* Why there are no solutions, or why a hypothesis is not one. Knowledge is switched off piece by piece, while the space
 * stays as it is, and the conflict is narrowed by halves (QuickXplain, Junker 2004). */
#include "base/quote.h"
#include "plan/tasks.h"

enum { ROWS_SHOWN = 20 };

/* A statement, or one row that it speaks of. */
typedef struct {
  uint32_t statement, row;
} Piece;

typedef struct {
  Plan settings;
  const Node *hypothesis;
  ARRAY(Piece) pieces;
  bool *on;
} Conflict;

static size_t rows_of(const Space *space, const Statement *statement) {
  Kind kind = statement->body->kind;
  return kind == CONSISTENT             ? space->examples->rows
         : kind == HIT || kind == AVOID ? CONTENT(statement->body->child[0], Lines)->ends.count
                                        : 0;
}

typedef struct {
  Plan settings;
  const Node *hypothesis;
  bool satisfiable;
} Trial;

static void run_trial(void *argument) {
  Trial *trial = argument;
  trial->satisfiable = trial->hypothesis ? plan_member(trial->settings, trial->hypothesis)
                                         : plan_any(plan_solve(trial->settings), trial->settings.scope, NULL);
}

/* The whole problem was planned before, so the only bad input here is a sum that is not regular without the limit on
 * length that was switched off. That limit then stays in the conflict. */
static bool satisfiable(Plan settings, const Knowledge *knowledge, const Node *hypothesis) {
  Trial trial = {settings, hypothesis, true};
  Scope *scope = trial.settings.scope = scope_child(settings.scope);
  trial.settings.knowledge = knowledge;
  trial.settings.convex = false;
  kii_status status = attempt(scope->trap, run_trial, &trial);
  if (status != KII_OK && (status != KII_BAD_INPUT || settings.space->kind != STRINGS))
    fail_with(scope, &scope->trap->error);
  scope_close(scope);
  return trial.satisfiable;
}

static bool conflicts(const Conflict *self) {
  Scope *scope = scope_child(self->settings.scope);
  Knowledge *knowledge = knowledge_staged(scope, self->settings.knowledge, 0);
  for (size_t s = 0; s < knowledge->count; s++) knowledge->at[s].muted = true;
  for (size_t p = 0; p < self->pieces.count; p++) {
    Statement *statement = &knowledge->at[self->pieces.at[p].statement];
    if (!self->on[p]) continue;
    if (statement->muted && self->pieces.at[p].row != NONE)
      statement->rows = bits_new(scope, words_for(rows_of(self->settings.space, statement)));
    if (statement->rows) bits_add((Bits *)statement->rows, self->pieces.at[p].row);
    statement->muted = false;
  }
  bool found = !satisfiable(self->settings, knowledge, self->hypothesis);
  scope_close(scope);
  return found;
}

/* The pieces that are on conflict. Switches off all of `from` to `to` that are not needed for that. */
static void narrow(Conflict *self, size_t from, size_t to) {
  memset(self->on + from, 0, to - from);
  if (from == to || conflicts(self)) return;
  memset(self->on + from, 1, to - from);
  if (to - from == 1) return;
  narrow(self, from + (to - from) / 2, to);
  narrow(self, from, from + (to - from) / 2);
}

static void write_statement(Text *out, const Statement *statement) {
  Position at = source_position(statement->source, NULL);
  Slice text = slice_trim(statement_text(statement));
  text_format(out, "%s:%u: %.*s\n", at.file, at.line, (int)MIN(strcspn(text.at, "\n"), text.size), text.at);
}

static void write_row(Text *out, const Space *space, const Statement *statement, size_t row) {
  if (statement->body->kind != CONSISTENT) {
    const Lines *lines = CONTENT(statement->body->child[0], Lines);
    text_format(out, "  %s:%u:", statement->body->child[0]->child[0]->bytes.at, lines->lines.at[row]);
    size_t from = row ? lines->ends.at[row - 1] : 0;
    for (size_t i = from; i < MIN(lines->ends.at[row], from + ROWS_SHOWN); i++)
      text_put(out, " "), quote_name(out, lines->items.at[lines->members.at[i]]);
    text_put(out, from == lines->ends.at[row] ? " {}\n" : from + ROWS_SHOWN < lines->ends.at[row] ? " ...\n" : "\n");
    return;
  }
  const Examples *examples = space->examples;
  Position at = example_position(examples, row);
  text_format(out, "  %s:%u: %s:", at.file, at.line, bits_has(examples->positive, row) ? "positive" : "negative");
  for (size_t f = 0; f < MIN(examples->features.count, ROWS_SHOWN); f++) {
    const Feature *feature = &examples->features.at[f];
    text_put(out, f ? ", " : " ");
    quote_name(out, feature->name);
    text_put(out, value_at(feature, row) == NONE ? " = ?" : " = ");
    if (value_at(feature, row) != NONE) quote_name(out, feature->labels[value_at(feature, row)]);
  }
  text_put(out, examples->features.count > ROWS_SHOWN ? ", ...\n" : "\n");
}

static Conflict conflict_new(Plan settings, const Node *hypothesis, size_t first, size_t end) {
  Conflict self = {.settings = settings, .hypothesis = hypothesis};
  for (uint32_t s = (uint32_t)first; s < end; s++) {
    const Statement *statement = &settings.knowledge->at[s];
    if (statement->body->kind < REQUIRE || statement->body->kind == PREFER) continue;
    size_t rows = rows_of(settings.space, statement);
    if (!rows) PUSH(settings.scope, self.pieces, {s, NONE});
    for (uint32_t r = 0; r < rows; r++) PUSH(settings.scope, self.pieces, {s, r});
  }
  self.on = memset(NEW(settings.scope, bool, self.pieces.count), 1, self.pieces.count);
  return self;
}

static size_t write_conflict(Conflict *self, Text *out) {
  size_t written = 0;
  narrow(self, 0, self->pieces.count);
  for (size_t p = 0, latest = SIZE_MAX; p < self->pieces.count; p++) {
    Piece piece = self->pieces.at[p];
    if (!self->on[p]) continue;
    if (piece.statement != latest) write_statement(out, &self->settings.knowledge->at[latest = piece.statement]);
    if (piece.row != NONE) write_row(out, self->settings.space, &self->settings.knowledge->at[latest], piece.row);
    written++;
  }
  return written;
}

static void write_stage(Text *out, const Preferences *stage) {
  for (size_t i = 0; i < stage->count; i++) write_statement(out, stage->at[i].statement);
}

/* The first stage of preferences after which the hypothesis, or every one, is gone. SIZE_MAX if there is none. */
static size_t fatal_stage(Plan settings, const Node *hypothesis) {
  for (size_t index = 0; preference_stage(settings.scope, settings.knowledge, index).count; index++)
    if (!satisfiable(settings, knowledge_staged(settings.scope, settings.knowledge, index + 1), hypothesis))
      return index;
  return SIZE_MAX;
}

/* Of the united preferences, those that can be dropped and still leave nothing are dropped. */
static void explain_preferences(Plan settings, size_t index, Text *out) {
  Knowledge *knowledge = knowledge_staged(settings.scope, settings.knowledge, index + 1);
  for (size_t s = 0; s < knowledge->count; s++) {
    if (knowledge->at[s].body->kind != PREFER) continue;
    knowledge->at[s].muted = true;
    knowledge->at[s].muted = !satisfiable(settings, knowledge, NULL);
  }
  text_put(
      out,
      "Hypotheses satisfy the constraints, but each is beaten, on a cycle or an endless chain of these preferences:\n");
  EACH_STATEMENT(statement, knowledge)
    if (states(statement, PREFER)) write_statement(out, statement);
}

static bool explain_emptiness(Plan settings, Text *out) {
  Conflict conflict = conflict_new(settings, NULL, 0, settings.knowledge->count);
  if (conflicts(&conflict)) {
    size_t start = out->size;
    text_put(out, "These cannot hold together, and without any one of them the rest can:\n");
    if (write_conflict(&conflict, out)) return true;
    out->size = start;
    text_put(out, "The space itself is empty:\n");
    EACH_STATEMENT(statement, settings.knowledge)
      if (statement->body->kind == SPACE) write_statement(out, statement);
    return true;
  }
  size_t index = fatal_stage(settings, NULL);
  if (index == SIZE_MAX) text_put(out, "Nothing conflicts: the problem has solutions.\n");
  else explain_preferences(settings, index, out);
  return index != SIZE_MAX;
}

/* A beater that the stage itself leaves is the most telling. On a cycle or an endless chain there may be none. */
static void explain_defeat(Plan settings, const Node *hypothesis, size_t index, Text *out) {
  Scope *scope = settings.scope;
  const Knowledge *whole = settings.knowledge;
  Preferences stage = preference_stage(scope, whole, index);
  Word word = {0}, better = {0};
  bool found = false;
  for (size_t stages = index + 2; !found && stages-- > index;) {
    settings.knowledge = knowledge_staged(scope, whole, stages);
    Plan *plan = plan_solve(settings);
    if (plan->ops->encode(plan, scope, hypothesis, &word)) plan->ops->beating(plan, scope, &stage, word);
    if (!(found = plan_any(plan, scope, &better))) continue;
    text_put(out, "It satisfies the constraints, but this beats it:\n  ");
    plan_write(plan, better, out);
    text_put(out, "\nby:\n");
  }
  write_stage(out, &stage);
}

bool explain(Plan settings, const Node *hypothesis, Text *out) {
  if (!hypothesis) return explain_emptiness(settings, out);
  Conflict nothing = conflict_new(settings, hypothesis, 0, 0);
  if (conflicts(&nothing)) {
    text_put(out, "It is not a hypothesis of the space:\n");
    EACH_STATEMENT(statement, settings.knowledge)
      if (statement->body->kind == SPACE) write_statement(out, statement);
    return true;
  }
  size_t start = out->size;
  for (size_t s = 0; s < settings.knowledge->count; s++) {
    Conflict conflict = conflict_new(settings, hypothesis, s, s + 1);
    if (!conflict.pieces.count || !conflicts(&conflict)) continue;
    if (out->size == start) text_put(out, "It breaks:\n");
    write_conflict(&conflict, out);
  }
  if (out->size > start) return true;
  size_t index = fatal_stage(settings, hypothesis);
  if (index == SIZE_MAX) text_put(out, "It is a solution.\n");
  else explain_defeat(settings, hypothesis, index, out);
  return index != SIZE_MAX;
}

bool preferences_leave_nothing(Plan settings) {
  bool may = settings.space->kind == STRINGS && preference_stage(settings.scope, settings.knowledge, 0).count;
  Preferences stage;
  for (size_t index = 0; (stage = preference_stage(settings.scope, settings.knowledge, index)).count; index++)
    may |= stage.count > 1;
  return may && satisfiable(settings, knowledge_staged(settings.scope, settings.knowledge, 0), NULL);
}
