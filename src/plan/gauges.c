/* The measures that are shown beside solutions, and their names. */
#include "base/quote.h"
#include "plan/tasks.h"

static Slice measure_name(Scope *scope, const Node *measure) {
  Text name = {.scope = scope};
  text_put(&name, measure_words[NODE_VALUE(measure, MeasureKind)]);
  for (size_t i = 0; i < measure->count; i++) {
    const Node *argument = measure->child[i];
    text_put(&name, i ? " " : "(");
    if (argument->kind == SELECTOR) {
      text_format(&name, "[%s %s %s]", argument->child[0] ? argument->child[0]->bytes.at : "*",
                  comparison_words[NODE_VALUE(argument, Comparison)],
                  argument->child[1] ? argument->child[1]->bytes.at : "*");
    } else {
      const char *slash = argument->kind == LINES ? strrchr(argument->child[0]->bytes.at, '/') : NULL;
      quote_name(&name, slash                     ? slice_of(slash + 1)
                        : argument->kind == LINES ? argument->child[0]->bytes
                                                  : argument->bytes);
    }
  }
  if (measure->count) text_put(&name, ")");
  return text_slice(&name);
}

static Slice sum_name(Scope *scope, const Node *addends) {
  Text name = {.scope = scope};
  for (size_t i = 0; i < addends->count; i++) {
    Ratio factor = NODE_VALUE(addends->child[i], Ratio);
    const Node *measure = addends->child[i]->child[0];
    text_put(&name, factor.top < 0 ? (i ? " - " : "-") : i ? " + " : "");
    if (factor.top < 0) factor.top = -factor.top;
    if (!measure || factor.top != factor.bottom) ratio_write(&name, factor), text_put(&name, measure ? "*" : "");
    if (measure) text_add(&name, measure_name(scope, measure));
  }
  return text_slice(&name);
}

Gauge gauge_of_sum(Scope *scope, const Plan *plan, const Statement *statement, const Node *addends) {
  Gauge gauge = {.name = sum_name(scope, addends)};
  if (plan->space->kind == STRINGS) {
    gauge.sum = translate_word_sum(plan->languages, statement, addends, 1);
    gauge.unit = gauge.sum->scale;
  } else {
    const Bits *all = bits_full(scope, plan->encoding->symbols);
    gauge.scale = scale_new(
        scope, sum_merged(scope, translate_sum(scope, plan->encoding, statement, addends, &gauge.unit), all, 1), all);
  }
  return gauge;
}

static void add_gauge(Scope *scope, const Plan *plan, Gauges *gauges, Names *seen, Maker *maker,
                      const Statement *statement, const Node *measure) {
  if (!names_add_new(seen, measure_name(scope, measure)) ||
      (plan->space->kind == RULES && NODE_VALUE(measure, MeasureKind) == M_TERM_SUPPORT))
    return;
  PUSH(scope, *gauges,
       gauge_of_sum(scope, plan, statement,
                    NODE(maker, LIST, NO_BYTES, NODE(maker, ADDEND, VALUE_BYTES(Ratio, {1, 1}), measure))));
}

static bool all_weighed(const Items *items) {
  for (size_t s = 0; items->weights && s < items->names.count; s++)
    if (!items->weights[s].bottom) return false;
  return items->weights != NULL;
}

Gauges gauges_of(Scope *scope, const Plan *plan) {
  static const unsigned of_rows =
      1U << M_ERRORS | 1U << M_FALSE_POSITIVES | 1U << M_FALSE_NEGATIVES | 1U << M_COVERED | 1U << M_SELECTORS;
  SpaceKind kind = plan->space->kind;
  unsigned usual = kind == STRINGS ? 1U << M_LENGTH
                   : kind == SETS  ? 1U << M_SIZE | (unsigned)all_weighed(plan->space->items) << M_WEIGHT
                   : kind == RULES ? of_rows | 1U << M_TERMS | 1U << M_TERM_LENGTH
                                   : of_rows;
  Gauges gauges = {0};
  Names seen = {.scope = scope};
  Maker *maker = maker_new(scope, plan->knowledge->at->source->pool);
  for (MeasureKind measure = M_LENGTH; measure <= M_TERM_SUPPORT; measure++)
    if (usual >> measure & 1)
      add_gauge(scope, plan, &gauges, &seen, maker, plan->knowledge->at, node_leaf(maker, MEASURE, BYTES_OF(measure)));
  EACH_STATEMENT(statement, plan->knowledge) {
    const Node *parts = statement->source->child[4];
    for (size_t i = 0; i < parts->count; i++)
      if (parts->child[i]->kind == MEASURE) add_gauge(scope, plan, &gauges, &seen, maker, statement, parts->child[i]);
  }
  return gauges;
}

Ratio gauge_value(const Gauge *gauge, Word word) {
  return ratio_make(gauge->scale ? scale_value(gauge->scale, word)
                                 : word_weight(&gauge->sum->tally, word) + gauge->sum->constant,
                    gauge->unit);
}
