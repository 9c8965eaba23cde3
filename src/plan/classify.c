/* Classifying rows against all solutions at once (thesis figure 6.1). The solutions that cover a row, or for rule sets
 * those that do not, are the ones without certain symbols, and so can be counted like any others. */
#include "plan/tasks.h"

/* A value that no selector names satisfies only `!=`. */
static Span *spans_of_column(Scope *scope, const Feature *feature, const Node *sheet, const Column *column,
                             const Knowledge *knowledge) {
  Span *spans = NEW(scope, Span, column->texts.count);
  size_t unknown = 0;
  uint32_t unit = feature->numeric && feature->values ? quantity_of(feature->labels[feature->values - 1]).unit : 0;
  for (uint32_t code = 0; code < column->texts.count; code++) {
    Slice text = column->texts.at[code];
    int64_t value = feature_value(scope, feature, text);
    Quantity quantity = quantity_of(text);
    bool number = quantity.unit && (quantity.unit == unit || (unit != '%' && unit != UNIT_DATE)) &&
                  !is_ambiguous_number(CONTENT(sheet, Sheet), quantity.digits) && !feature_misses(feature, text);
    if (feature->numeric && !number) value = NONE;
    if (feature->numeric && !feature_misses(feature, text) && !number)
      fail_at(scope, cell_position(sheet, column, code),
              "'%.*s' is not clearly a number of the kind that '%.*s' has; correct it, or leave it empty", SHOWN(text),
              SHOWN(feature->name));
    if (feature->numeric && number) value = (int64_t)feature_rank(feature, quantity.size, true) - 1;
    if (value == NONE && !feature_misses(feature, text)) {
      if (!unknown++)
        knowledge_note(knowledge, "%s:%u: '%.*s' is a new value of '%.*s'; %s", sheet->child[0]->bytes.at,
                       cell_position(sheet, column, code).line, SHOWN(text), SHOWN(feature->name),
                       feature->ordered ? "such values satisfy no selector" : "such values satisfy only != selectors");
      value = feature->ordered ? NONE : feature->values;
    }
    spans[code] = (Span){value, value};
  }
  return spans;
}

Family *rejecting_new_rows(Scope *scope, const Vocabulary *vocabulary, const Node *file, const Knowledge *knowledge) {
  size_t count = CONTENT(file, Sheet)->lines.count;
  Family *rows = family_blank(scope, vocabulary->count, count);
  for (uint32_t f = 0; f < vocabulary->examples->features.count; f++) {
    const Feature *feature = &vocabulary->examples->features.at[f];
    if (vocabulary->first[f] == vocabulary->first[f + 1]) continue;
    const Column *column =
        sheet_require(scope, file, feature->name, file_position(file, CONTENT(file, Sheet)->header_line));
    const Span *spans = spans_of_column(scope, feature, file, column, knowledge);
    for (size_t r = 0; r < count; r++)
      mark_rejecting(vocabulary, f, spans[cell_at(&column->cells, r)], rows->bits.at + r * rows->words);
  }
  return rows;
}

typedef struct {
  kii_class verdict;
  const char *count;
} Answer;

static Answer answer_for(const Plan *plan, Scope *outer, const Big *total, const Bits *rejecting) {
  Scope *scope = scope_child(outer);
  Plan part = *plan;
  size_t words = words_for(plan->encoding->symbols);
  Bits *open = bits_clone(scope, plan->product.open, words), *covering = bits_new(scope, words);
  if (plan->space->kind == RULES) terms_without(plan->encoding, rejecting, covering);
  bits_remove(open, plan->space->kind == RULES ? covering : rejecting, words);
  part.product.open = open;
  Big count = {0};
  big_set(scope, &count, plan->space->kind == RULES ? total : plan_count(&part, scope));
  if (plan->space->kind == RULES) big_subtract_times(&count, plan_count(&part, scope), 1);
  Text digits = {.scope = outer};
  big_write(&digits, &count);
  Answer answer = {!count.count                 ? KII_NEGATIVE
                   : big_compare(&count, total) ? KII_UNDECIDED
                                                : KII_POSITIVE,
                   text_slice(&digits).at};
  scope_close(scope);
  return answer;
}

void classify_rows(const Plan *plan, Scope *scope, const Node *sheet, Classified report, void *context) {
  if (plan->space->kind < CONJUNCTIONS)
    fail(scope, KII_BAD_INPUT, "only conjunctions and rules classify rows; this problem has `space %s`",
         space_words[plan->space->kind]);
  const Family *rows = rejecting_new_rows(scope, plan->encoding->vocabulary, sheet, plan->knowledge);
  uint32_t *row_of = NEW(scope, uint32_t, rows->count);
  const Family *distinct =
      family_distinct(scope, rows, plan->space->kind == RULES ? NULL : plan->product.open, true, row_of);
  Answer *answers = NEW(scope, Answer, distinct->count);
  const Big *total = plan_count(plan, scope);
  for (size_t r = 0; total->count && r < rows->count; r++) {
    Answer *answer = &answers[row_of[r]];
    if (!answer->count) *answer = answer_for(plan, scope, total, family_bits(distinct, row_of[r]));
    report(context, answer->verdict, answer->count);
  }
}
