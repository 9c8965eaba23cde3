/* Joins a problem's tables into one set of examples. */
#include "knowledge/examples.h"

static const Node *file_of(const Statement *table) { return table->body->child[0]; }

static const Column *role_column(Scope *scope, const Statement *table, size_t role) {
  const Node *name = table->body->child[role];
  return name ? sheet_require(scope, file_of(table), name->bytes, source_position(table->source, name)) : NULL;
}

enum { CLASS_ROLE = 1, POSITIVE_ROLE, WEIGHT_ROLE };

static uint32_t positive_value(Scope *scope, const Knowledge *knowledge, const Statement *table,
                               const Feature *classes) {
  const Node *typed = table->body->child[POSITIVE_ROLE];
  if (!typed) return NONE;
  uint32_t value = feature_value(scope, classes, typed->bytes);
  Text list = {.scope = scope};
  for (uint32_t v = 0; value == NONE && v < classes->values; v++) {
    Slice label = classes->labels[v];
    if (slice_equal(slice_fold(scope, label), slice_fold(scope, typed->bytes))) value = v;
    if (is_decimal(label, '.') && is_decimal(typed->bytes, '.') && decimal_real(label) == decimal_real(typed->bytes))
      value = v;
    if (list.size < 300) text_format(&list, "%s'%.*s'", v ? ", " : "", SHOWN(label));
  }
  if (value != NONE || !classes->values) return value;
  if (classes->values > 1)
    FAIL_IN(scope, table, typed, "no row has the class '%.*s'; the classes are %s", SHOWN(typed->bytes),
            text_slice(&list).at);
  knowledge_note(knowledge, "no row of %s has the class '%.*s'", file_of(table)->child[0]->bytes.at,
                 SHOWN(typed->bytes));
  return NONE;
}

/* A column of classes: any texts, which no order or grouping applies to. */
static void classes_build(Scope *scope, Feature *classes, Part part, const Settings *given) {
  static const Statement nominal = {0};
  Settings settings = {.option = {[FOLD] = given->option[FOLD], [EXACT] = given->option[EXACT]}};
  EACH(text, given->missing) PUSH(scope, settings.missing, *text);
  if (given->option[VALUES] && given->option[VALUES]->body->child[0]) settings.option[VALUES] = given->option[VALUES];
  for (size_t code = 0; code < part.column->texts.count; code++)
    if (!is_decimal(part.column->texts.at[code], '.') && !is_missing(part.column->texts.at[code]))
      settings.option[NOMINAL] = &nominal;
  feature_build(scope, classes, &part, 1, NULL, &settings);
}

static void read_classes(Scope *scope, Examples *examples, const Knowledge *knowledge, const Statement *table,
                         const Settings *settings, size_t first, Feature *kept) {
  Feature classes;
  classes_build(scope, &classes, (Part){file_of(table), role_column(scope, table, CLASS_ROLE)}, settings);
  uint32_t positive = positive_value(scope, knowledge, table, &classes);
  size_t left_out = 0;
  *kept = classes;
  for (size_t r = 0; r < CONTENT(file_of(table), Sheet)->lines.count; r++) {
    uint32_t value = value_at(&classes, r);
    left_out += value == NONE;
    if (value != NONE) bits_add(examples->used, first + r);
    if (value != NONE && value == positive) bits_add(examples->positive, first + r);
  }
  if (left_out)
    knowledge_note(knowledge, "%s: left out %zu row%s with no class", file_of(table)->child[0]->bytes.at, left_out,
                   left_out > 1 ? "s" : "");
}

static void read_weights(Scope *scope, Examples *examples) {
  Ratio *weights = NULL;
  size_t row = 0;
  for (size_t t = 0; t < examples->tables.count; t++) {
    const Node *file = file_of(examples->tables.at[t]);
    const Column *column = role_column(scope, examples->tables.at[t], WEIGHT_ROLE);
    Ratio *by_code = NEW(scope, Ratio, column ? column->texts.count : 0);
    if (column && !weights) weights = NEW(scope, Ratio, examples->rows);
    for (size_t r = 0; r < CONTENT(file, Sheet)->lines.count; r++, row++) {
      if (!column || !bits_has(examples->used, row)) continue;
      uint32_t code = cell_at(&column->cells, r);
      if (!by_code[code].bottom) by_code[code] = cell_ratio(scope, file, column, code);
      weights[row] = by_code[code];
      examples->unit = common_multiple(examples->unit, weights[row].bottom);
      if (weights[row].top < 0 || !examples->unit)
        fail_at(scope, cell_position(file, column, code), "this weight %s",
                examples->unit ? "is negative; a row's weight must be 0 or more"
                               : "cannot be held exactly beside the others; use fewer digits");
    }
  }
  if (weights) examples->weights = NEW(scope, int64_t, examples->rows);
  for (row = 0; weights && row < examples->rows; row++)
    examples->weights[row] = weights[row].bottom ? ratio_floor(weights[row], examples->unit) : examples->unit;
}

static bool has_role(Scope *scope, const Examples *examples, Slice name) {
  for (size_t t = 0; t < examples->tables.count; t++) {
    const Statement *table = examples->tables.at[t];
    const Column *column = sheet_column(scope, CONTENT(file_of(table), Sheet), name);
    for (size_t role = CLASS_ROLE; column && role <= WEIGHT_ROLE; role += WEIGHT_ROLE - CLASS_ROLE)
      if (table->body->child[role] &&
          sheet_column(scope, CONTENT(file_of(table), Sheet), table->body->child[role]->bytes) == column)
        return true;
  }
  return false;
}

static void add_feature(Scope *scope, Examples *examples, Slice name, const Settings *settings) {
  Part *parts = NEW(scope, Part, examples->tables.count);
  for (size_t t = 0; t < examples->tables.count; t++) {
    const Statement *table = examples->tables.at[t];
    parts[t] = (Part){file_of(table), sheet_column(scope, CONTENT(file_of(table), Sheet), name)};
    if (!parts[t].column && settings->option[IGNORE]) return;
    if (!parts[t].column) sheet_require(scope, file_of(table), name, source_position(table->source, NULL));
  }
  Feature feature;
  scope_poll(scope);
  feature_build(scope, &feature, parts, examples->tables.count, examples->used, settings);
  PUSH(scope, examples->features, feature);
  names_add(&examples->folded, name);
  examples->tolerant |= feature.tolerance > 0 && !feature.ignored;
  examples->grouped |= feature.groups.count > 0;
}

const Examples *examples_of(Scope *scope, const Knowledge *knowledge) {
  Examples *examples = NEW(scope, Examples, 1);
  *examples = (Examples){.folded.scope = scope, .unit = 1};
  Names columns = {.scope = scope};
  const Statement *space = knowledge->at;
  EACH_STATEMENT(statement, knowledge) {
    if (statement->body->kind == SPACE) space = statement;
    if (statement->body->kind != TABLE) continue;
    const Sheet *sheet = CONTENT(file_of(statement), Sheet);
    PUSH(scope, examples->tables, statement);
    examples->rows += sheet->lines.count;
    for (size_t c = 0; c < sheet->folded.count; c++) names_add(&columns, sheet->folded.at[c]);
  }
  if (!examples->tables.count)
    FAIL_IN(scope, space, NULL,
            "this space takes its features from a table; add `table \"FILE\" class COLUMN positive VALUE`");
  const Settings *settings = settings_of(scope, knowledge, &columns, examples->tables.at[0]);
  examples->classes = NEW(scope, Feature, examples->tables.count);
  examples->used = bits_new(scope, words_for(examples->rows));
  examples->positive = bits_new(scope, words_for(examples->rows));
  for (size_t t = 0, first = 0; t < examples->tables.count;
       first += CONTENT(file_of(examples->tables.at[t++]), Sheet)->lines.count) {
    const Statement *table = examples->tables.at[t];
    uint32_t column = names_find(&columns, slice_fold(scope, role_column(scope, table, CLASS_ROLE)->name));
    read_classes(scope, examples, knowledge, table, &settings[column], first, &examples->classes[t]);
  }
  read_weights(scope, examples);
  RESERVE(scope, examples->features, columns.count);
  for (size_t c = 0; c < columns.count; c++)
    if (!has_role(scope, examples, columns.at[c])) add_feature(scope, examples, columns.at[c], &settings[c]);
  return examples;
}

Position example_position(const Examples *examples, size_t row) {
  const Statement *const *table = examples->tables.at;
  for (; row >= CONTENT(file_of(*table), Sheet)->lines.count; table++)
    row -= CONTENT(file_of(*table), Sheet)->lines.count;
  return file_position(file_of(*table), CONTENT(file_of(*table), Sheet)->lines.at[row]);
}

const Feature *examples_feature(Scope *scope, const Examples *examples, const Node *source, const Node *name) {
  uint32_t index = names_find(&examples->folded, slice_fold(scope, name->bytes));
  if (index != NONE) return &examples->features.at[index];
  if (examples->tables.count)
    sheet_require(scope, file_of(examples->tables.at[0]), name->bytes, source_position(source, name));
  fail_at(scope, source_position(source, name), "'%.*s' is not a feature; a class or a weight is none",
          SHOWN(name->bytes));
}
