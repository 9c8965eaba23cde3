/* Predicting from a model's file. */
#include "base/quote.h"
#include "learn/learn.h"

static const Space *described_space(Scope *scope, const Knowledge *knowledge) {
  Examples *examples = NEW(scope, Examples, 1);
  Settings *settings = NEW(scope, Settings, knowledge->count);
  Column *columns = NEW(scope, Column, knowledge->count);
  examples->folded.scope = scope;
  EACH_STATEMENT(statement, knowledge) {
    const Node *name =
        statement->body->kind == FEATURE || statement->body->kind == GROUP ? statement->body->child[0] : NULL;
    if (!name) continue;
    uint32_t f = names_add(&examples->folded, slice_fold(scope, name->bytes));
    columns[f].name = name->bytes;
    settings_add(scope, &settings[f], statement);
  }
  RESERVE(scope, examples->features, examples->folded.count);
  for (size_t f = 0; f < examples->folded.count; f++)
    feature_build(scope, &examples->features.at[examples->features.count++], &(Part){NULL, &columns[f]}, 0, NULL,
                  &settings[f]);
  return scope_copy(scope,
                    &(Space){.kind = RULES,
                             .knowledge = knowledge,
                             .examples = examples,
                             .vocabulary = vocabulary_of(scope, examples, true)},
                    sizeof(Space));
}

const Predictor *predictor_new(Scope *scope, const Node *model, const char *name) {
  const Knowledge *knowledge = knowledge_of(scope, model, (Notes){0});
  const Node *last = model->count ? model->child[model->count - 1]->child[0] : NULL;
  if (!last || last->kind != RULE || last->child[1])
    fail_at(scope, (Position){name, (uint32_t)MAX(model->count, 1), 1},
            "the model is cut short: its last line must be `otherwise CLASS`; learn it again");
  Predictor *self = NEW(scope, Predictor, 1);
  *self = (Predictor){.column = knowledge->at->body->child[0]->bytes, .space = described_space(scope, knowledge)};
  self->terms = family_new(scope, self->space->vocabulary->count, true);
  EACH_STATEMENT(statement, knowledge) {
    if (statement->body->kind != RULE || statement->body == last) continue;
    const Family *terms = statement->body->child[1]
                              ? typed_terms(scope, self->space, statement->source, statement->body->child[1])
                              : NULL;
    if (!terms)
      FAIL_IN(scope, statement, NULL,
              "this line does not fit the model's features, or is out of place; learn the model again");
    for (size_t t = 0; t < terms->count; t++) {
      family_add_row(self->terms, terms, t);
      PUSH(scope, self->classes, statement->body->child[0]->bytes);
    }
  }
  PUSH(scope, self->classes, last->child[0]->bytes);
  return self;
}

void predict_rows(const Predictor *self, const Node *sheet, Notes notes, Text *out) {
  const Family *rejecting =
      rejecting_new_rows(out->scope, self->space->vocabulary, sheet, &(Knowledge){.notes = notes});
  quote_csv(out, self->column);
  text_put(out, "\n");
  for (size_t r = 0; r < rejecting->count; r++) {
    size_t rule = 0;
    while (rule < self->terms->count && family_meets(self->terms, rule, family_bits(rejecting, r))) rule++;
    quote_csv(out, self->classes.at[rule]);
    text_put(out, "\n");
  }
}
