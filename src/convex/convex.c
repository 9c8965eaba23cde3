/* Translating knowledge into version spaces. Examples eliminate candidates one at a time, positive ones first. Any
 * other statement becomes a version space of its own, which is merged in. */
#include "convex/convex.h"

typedef struct {
  Constraints *constraints;
  const Vocabulary *vocabulary;
  VersionSpace space;
  Scope *holding, *spare; /* the boundaries move from one to the other at each step */
  size_t largest;
} Elimination;

static Scope *next_scope(Elimination *self) {
  Scope *next = self->spare;
  scope_close(next);
  self->spare = self->holding;
  if (self->space.specific)
    self->largest = MAX(self->largest, self->space.specific->count + self->space.general->count);
  return self->holding = next;
}

/* Until the first positive example, S is that of the whole space, which is built only if none comes. */
static void take_positive(Elimination *self, const Bits *rejecting) {
  Scope *scope = next_scope(self);
  if (self->space.specific) {
    eliminate_by_positive(scope, self->vocabulary, &self->space, rejecting);
    return;
  }
  Bits *allowed = bits_full(scope, self->vocabulary->count);
  bits_remove(allowed, rejecting, words_for(self->vocabulary->count));
  self->space = version_space_within(scope, self->vocabulary, allowed);
}

static void take_examples(Elimination *self, const Statement *statement, bool positive) {
  const Examples *examples = self->vocabulary->examples;
  const Coverage *coverage = encoding_coverage(self->constraints->encoding, true);
  Bits *rejecting = bits_new(self->constraints->scope, coverage->rows->words);
  EACH_BIT(r, examples->used, words_for(examples->rows)) {
    if (bits_has(examples->positive, r) != positive || (statement->rows && !bits_has(statement->rows, r))) continue;
    bits_clear(rejecting, coverage->rows->words);
    family_mark(coverage->rows, coverage->row_of[r], rejecting);
    if (positive) take_positive(self, rejecting);
    else eliminate_by_negative(next_scope(self), self->vocabulary, &self->space, rejecting);
  }
}

static _Noreturn void refuse(Scope *scope, const Statement *statement) {
  FAIL_IN(scope, statement, NULL, "`%.*s` is not convex, so boundary sets cannot hold it; use --representation regular",
          SHOWN(slice_trim(statement_text(statement))));
}

/* A limit is convex if it comes to rows that must be covered and rows that must not. */
static void take_statement(Elimination *self, const Statement *statement, bool positive) {
  Scope *scope = scope_child(self->constraints->scope);
  Constraints *own = constraints_new(scope, self->constraints->encoding);
  size_t words = words_for(self->vocabulary->count);
  constrain_by(own, statement);
  bool of_syntax = false;
  const Node *parts = statement->source->child[4];
  for (size_t i = 0; i < parts->count; i++)
    of_syntax |= parts->child[i]->kind == MEASURE && NODE_VALUE(parts->child[i], MeasureKind) >= M_SELECTORS &&
                 NODE_VALUE(parts->child[i], MeasureKind) <= M_TERM_LENGTH;
  if (of_syntax || own->limits.count || own->ranking || statement->body->kind == HAS) refuse(scope, statement);
  Bits *closed = bits_full(scope, self->vocabulary->count);
  bits_remove(closed, own->open, words);
  if (positive && bits_any(closed, words)) take_positive(self, closed);
  for (size_t r = 0; !positive && r < own->hit->count; r++)
    eliminate_by_negative(next_scope(self), self->vocabulary, &self->space, family_bits(own->hit, r));
  scope_close(scope);
}

/* The conditions of an overgeneral theory are the general boundary of what it allows. */
static void merge_theory(Elimination *self, const Statement *statement) {
  const Encoding *encoding = self->constraints->encoding;
  Scope *scope = next_scope(self);
  const Family *conditions = theory_conditions(scope, encoding->crew, encoding->space, statement);
  VersionSpace other = {self->space.specific, family_blank(scope, self->vocabulary->count, conditions->count)};
  for (size_t c = 0; c < conditions->count; c++)
    mark_implied(self->vocabulary, family_list(conditions, c), other.general->bits.at + c * other.general->words);
  version_space_merge(scope, self->vocabulary, &self->space, other);
}

void constrain_convex(Constraints *constraints, const Knowledge *knowledge, Boundary boundary, Text *log) {
  Scope *scope = constraints->scope;
  Elimination self = {constraints, constraints->encoding->vocabulary, {0}, scope_child(scope), scope_child(scope), 0};
  for (int positive = 1; positive >= 0; positive--) {
    if (!positive && !self.space.specific) take_positive(&self, bits_new(scope, words_for(self.vocabulary->count)));
    EACH_STATEMENT(statement, knowledge) {
      if (statement->muted || statement->body->kind < REQUIRE || statement->body->kind == PREFER) continue;
      if (statement->body->kind == CONSISTENT) take_examples(&self, statement, positive);
      else if (statement->body->kind != THEORY || NODE_VALUE(statement->body, TheoryMode) != OVERGENERAL)
        take_statement(&self, statement, positive);
      else if (!positive) merge_theory(&self, statement);
    }
  }
  size_t specific = self.space.specific->count, general = self.space.general->count;
  text_format(log, "boundary sets: %zu in S and %zu in G, and at most %zu together\n", specific, general,
              MAX(self.largest, specific + general));
  if (boundary == GENERAL_BOUNDARY) self.space.specific = self.space.general;
  if (boundary == SPECIFIC_BOUNDARY) self.space.general = self.space.specific;
  constraints->opaque = version_space_leaf(scope, self.vocabulary, self.space);
}
