/* What statements say of each feature. */
#include "knowledge/examples.h"

static bool excludes(FeatureOption a, FeatureOption b) {
  static const unsigned rivals[] = {
      1U << NOMINAL | 1U << NUMERIC | 1U << ORDINAL, 1U << NOMINAL | 1U << CUTS | 1U << ORDINAL,
      1U << VALUES | 1U << CUTS | 1U << ORDINAL, 1U << INCREASING | 1U << DECREASING, 1U << FOLD | 1U << EXACT};
  bool found = a == b;
  for (size_t i = 0; i < LENGTH(rivals); i++) found |= (rivals[i] >> a & rivals[i] >> b & 1) != 0;
  return found;
}

/* What is said of a feature by name overrides what is said of all. Anything else that conflicts is an error. */
static void set_option(Scope *scope, Settings *settings, const Statement *statement) {
  FeatureOption option = NODE_VALUE(statement->body, FeatureOption);
  for (size_t i = 0; option == MISSING_TEXTS && i < statement->body->child[1]->count; i++)
    PUSH(scope, settings->missing, statement->body->child[1]->child[i]->bytes);
  if (option == MISSING_TEXTS) return;
  for (FeatureOption o = NOMINAL; o <= EXACT; o++) {
    const Statement *earlier = settings->option[o];
    if (!earlier || !excludes(o, option) || (o == option && earlier->body->child[1] == statement->body->child[1]))
      continue;
    if (!earlier->body->child[0] == !statement->body->child[0])
      FAIL_IN(scope, statement, NULL, "this conflicts with `%.*s`; keep one of the two",
              SHOWN(slice_trim(statement_text(earlier))));
    settings->option[o] = NULL;
  }
  if (statement->body->child[0] && option != IGNORE && settings->option[IGNORE] &&
      !settings->option[IGNORE]->body->child[0])
    settings->option[IGNORE] = NULL;
  settings->option[option] = statement;
}

void settings_add(Scope *scope, Settings *settings, const Statement *statement) {
  if (statement->body->kind == GROUP) PUSH(scope, settings->groups, statement);
  else set_option(scope, settings, statement);
}

static void add_theory_cuts(Scope *scope, const Statement *theory, const Names *columns, Settings *settings) {
  const Node *parts = theory->body->child[0]->child[4];
  for (size_t i = 0; i < parts->count; i++) {
    const Node *part = parts->child[i];
    if (part->kind != SELECTOR || !quantity_of(part->child[1]->bytes).unit) continue;
    Comparison comparison = NODE_VALUE(part, Comparison);
    uint32_t column = names_find(columns, slice_fold(scope, part->child[0]->bytes));
    if (column == NONE || comparison < AT_LEAST) continue;
    if (comparison <= BELOW) PUSH(scope, settings[column].cuts, part->child[1]->bytes);
    else PUSH(scope, settings[column].cuts_above, part->child[1]->bytes);
  }
}

Settings *settings_of(Scope *scope, const Knowledge *knowledge, const Names *columns, const Statement *table) {
  Settings *settings = NEW(scope, Settings, columns->count);
  EACH_STATEMENT(statement, knowledge)
    for (size_t c = 0; statement->body->kind == FEATURE && !statement->body->child[0] && c < columns->count; c++)
      set_option(scope, &settings[c], statement);
  EACH_STATEMENT(statement, knowledge) {
    Kind kind = statement->body->kind;
    if (kind == THEORY) add_theory_cuts(scope, statement, columns, settings);
    if ((kind != FEATURE && kind != GROUP) || !statement->body->child[0]) continue;
    const Node *name = statement->body->child[0];
    uint32_t column = names_find(columns, slice_fold(scope, name->bytes));
    if (column == NONE)
      sheet_require(scope, table->body->child[0], name->bytes, source_position(statement->source, name));
    else settings_add(scope, &settings[column], statement);
  }
  return settings;
}
