/* Translates measures into sums over symbols and rows, and limits on them into constraints. */
#include "translate/encoding.h"

typedef struct {
  Scope *scope;
  Encoding *encoding;
  const Statement *statement;
  Sum *sum;
  int64_t unit;             /* the common denominator of the weights of items or rows */
  int64_t size;             /* of all parts together, to detect overflow */
  int64_t *coefficients[2]; /* for each row of the table: read exactly, and with tolerance */
} Build;

static void add(Build *build, int64_t *to, Wide amount) {
  sum_add(build->scope, build->statement, &build->size, amount < 0 ? -amount : amount);
  *to += (int64_t)amount;
}

static void add_row(Build *build, const Family *rows, size_t row, Wide amount) {
  int64_t weight = 0;
  add(build, &weight, amount);
  sum_add_row(build->sum, rows, row, weight);
}

static void measure_items(Build *build, const Node *measure, Wide factor) {
  const Items *items = build->encoding->space->items;
  Sum *sum = build->sum;
  MeasureKind kind = NODE_VALUE(measure, MeasureKind);
  Bits *counted =
      kind == M_SIZE ? bits_full(build->scope, sum->symbols) : bits_new(build->scope, words_for(sum->symbols));
  for (size_t i = 0; kind == M_COUNT && i < measure->count; i++)
    bits_add(counted, items_require(build->scope, items, build->statement, measure->child[i]));
  EACH_BIT(s, counted, words_for(sum->symbols)) add(build, &sum->weights[s], factor * build->unit);
  for (uint32_t s = 0; kind == M_WEIGHT && s < sum->symbols; s++)
    add(build, &sum->weights[s], factor * ratio_floor(items->weights[s], build->unit));
  const Family *rows = kind == M_MISSED ? lines_family(build->scope, build->encoding, measure->child[0]) : NULL;
  for (size_t r = 0; rows && r < rows->count; r++) {
    add(build, &sum->constant, factor * build->unit);
    add_row(build, rows, r, -factor * build->unit);
  }
}

/* The length of the longest term is the number of lengths that some term reaches. */
static void measure_syntax(Build *build, MeasureKind kind, Wide factor) {
  const Encoding *encoding = build->encoding;
  Sum *sum = build->sum;
  if (encoding->kind == CONJUNCTIONS && kind == M_TERMS) {
    add(build, &sum->constant, factor);
    return;
  }
  Family *reaching = family_new(build->scope, sum->symbols, true);
  for (uint32_t s = 0; s < sum->symbols; s++) {
    size_t length = encoding->kind == RULES && kind != M_TERMS ? family_list(encoding->terms, s).length : 1;
    bool longest = encoding->kind == RULES && kind == M_TERM_LENGTH;
    if (!longest) add(build, &sum->weights[s], factor * (Wide)length);
    while (longest && reaching->count < length) family_add(reaching, (Word){0});
    for (size_t k = 0; longest && k < length; k++) bits_add(reaching->bits.at + k * reaching->words, s);
  }
  for (size_t k = 0; k < reaching->count; k++) add_row(build, reaching, k, factor);
}

static void measure_rows(Build *build, const Node *measure, Wide factor) {
  const Examples *examples = build->encoding->space->examples;
  MeasureKind kind = NODE_VALUE(measure, MeasureKind);
  size_t words = words_for(examples->rows);
  bool support = kind == M_TERM_SUPPORT;
  if (support && build->encoding->kind == RULES)
    FAIL_IN(build->scope, build->statement, measure,
            "in `space rules`, `term_support` can only be given a lower limit: `require term_support >= N`");
  Bits *rows = bits_clone(build->scope, examples->used, words);
  for (size_t i = 0; i < measure->count; i++)
    bits_and(rows, selector_rows(build->scope, examples, build->statement->source, measure->child[i]), words);
  if (kind == M_FALSE_POSITIVES) bits_remove(rows, examples->positive, words);
  if (kind == M_FALSE_NEGATIVES || kind == M_COVERED) bits_and(rows, examples->positive, words);
  int64_t **coefficients = &build->coefficients[!support];
  if (!*coefficients) *coefficients = NEW(build->scope, int64_t, examples->rows);
  EACH_BIT(r, rows, words) {
    Wide weight = factor * (examples->weights && !support ? examples->weights[r] : build->unit);
    bool when_missed = kind != M_COVERED && !support && bits_has(examples->positive, r);
    if (when_missed) add(build, &build->sum->constant, weight);
    add(build, &(*coefficients)[r], when_missed ? -weight : weight);
  }
}

static int64_t unit_of(Scope *scope, const Encoding *encoding, const Statement *statement, const Node *addends) {
  if (encoding->kind != SETS) return encoding->space->examples->unit;
  const Items *items = encoding->space->items;
  int64_t unit = 1;
  for (size_t i = 0; i < addends->count; i++) {
    const Node *measure = addends->child[i]->child[0];
    if (!measure || NODE_VALUE(measure, MeasureKind) != M_WEIGHT) continue;
    if (!items->weights)
      FAIL_IN(scope, statement, measure,
              "there are no weights; add `weights \"FILE\"`, with the columns item and weight");
    for (size_t s = 0; s < items->names.count; s++) {
      if (!items->weights[s].bottom)
        FAIL_IN(scope, items->weighed_by, NULL, "the item '%.*s' has no weight; add a row for it",
                SHOWN(items->names.at[s]));
      unit = common_multiple(unit, items->weights[s].bottom);
    }
  }
  return unit;
}

/* For one term of a rule set, a row that it pays to cover is taken to be covered by some other. */
static Sum *build_sum(Scope *scope, Encoding *encoding, const Statement *statement, const Node *addends, Side side,
                      bool of_one_term, int64_t *scale) {
  Build build = {scope_child(scope),
                 encoding,
                 statement,
                 sum_new(scope, encoding->symbols, encoding->dense),
                 unit_of(scope, encoding, statement, addends),
                 0,
                 {0}};
  int64_t factors = sum_scale(scope, statement, addends);
  *scale = 0;
  sum_add(scope, statement, scale, build.unit ? (Wide)factors * build.unit : INT64_MAX);
  for (size_t i = 0; i < addends->count; i++) {
    const Node *measure = addends->child[i]->child[0];
    MeasureKind kind = measure ? NODE_VALUE(measure, MeasureKind) : M_LENGTH;
    int64_t factor = 0;
    sum_add(scope, statement, &factor, (Wide)side.sign * ratio_floor(NODE_VALUE(addends->child[i], Ratio), factors));
    sum_add(scope, statement, &(int64_t){0},
            kind == M_WEIGHT || (kind >= M_ERRORS && kind <= M_COVERED) ? 0 : (Wide)factor * build.unit);
    if (!measure) add(&build, &build.sum->constant, (Wide)factor * build.unit);
    else if (kind <= M_WEIGHT) measure_items(&build, measure, factor);
    else if (kind >= M_SELECTORS && kind <= M_TERM_LENGTH) measure_syntax(&build, kind, (Wide)factor * build.unit);
    else measure_rows(&build, measure, factor);
  }
  for (size_t r = 0; of_one_term && build.coefficients[1] && r < encoding->space->examples->rows; r++)
    if (build.coefficients[1][r] < 0) build.sum->constant += build.coefficients[1][r], build.coefficients[1][r] = 0;
  for (int lenient = 0; lenient < 2; lenient++)
    if (build.coefficients[lenient]) sum_add_covered(build.sum, encoding, build.coefficients[lenient], lenient);
  scope_close(build.scope);
  return build.sum;
}

Sum *translate_sum(Scope *scope, Encoding *encoding, const Statement *statement, const Node *addends, int64_t *scale) {
  return build_sum(scope, encoding, statement, addends, (Side){1, 0}, false, scale);
}

/* Bit k is set if the limit's side has measure k with a factor of this sign. */
static unsigned measures_with(const Node *addends, int64_t sign) {
  unsigned kinds = 0;
  for (size_t i = 0; i < addends->count; i++)
    if (addends->child[i]->child[0] && NODE_VALUE(addends->child[i], Ratio).top * sign > 0)
      kinds |= 1U << NODE_VALUE(addends->child[i]->child[0], MeasureKind);
  return kinds;
}

/* Each term is held to the limit that a conjunction would be. */
static void limit_support(Constraints *constraints, const Statement *statement, Side side) {
  Encoding *encoding = constraints->encoding;
  Scope *scope = scope_child(constraints->scope);
  Bits *selectors = bits_new(scope, words_for(encoding->space->vocabulary->count));
  for (uint32_t s = 0; s < encoding->vocabulary->count; s++) bits_add(selectors, encoding->whole_of[s]);
  Encoding *single = encode_selectors(scope, encoding->crew, encoding->space, selectors);
  int64_t unit = 0;
  const Bits *all = bits_full(scope, single->symbols);
  const Scale *scale = scale_new(
      scope,
      sum_merged(scope, build_sum(scope, single, statement, statement->body->child[0], side, false, &unit), all, 1),
      all);
  for (uint32_t t = 0; t < encoding->symbols; t++)
    if (scale_value(scale, family_list(encoding->terms, t)) > side.limit) bits_drop(constraints->open, t);
  scope_close(scope);
}

void translate_limit(Constraints *constraints, const Statement *statement) {
  const unsigned syntax = 1U << M_SELECTORS | 1U << M_TERMS | 1U << M_TERM_LENGTH, support = 1U << M_TERM_SUPPORT;
  const Node *addends = statement->body->child[0];
  Encoding *encoding = constraints->encoding;
  Side sides[2];
  for (size_t i = limit_sides(statement->body, sides); i--;) {
    unsigned rising = measures_with(addends, sides[i].sign), falling = measures_with(addends, -sides[i].sign);
    bool per_term = falling == support && !rising;
    if (constraints->of_one_term && !per_term && (falling & syntax || (rising | falling) & support)) continue;
    if (encoding->kind == RULES && per_term) {
      limit_support(constraints, statement, sides[i]);
      continue;
    }
    Scope *scope = scope_child(constraints->scope);
    int64_t scale = 0;
    const Sum *sum = build_sum(scope, encoding, statement, addends, sides[i], constraints->of_one_term, &scale);
    constrain_sum(constraints, sum, sides[i].limit);
    constraints->literal |= encoding->kind == RULES && ((rising | falling) & syntax);
    if (!sum->blocks.count) scope_close(scope);
  }
}
