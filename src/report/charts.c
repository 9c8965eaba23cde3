/* The report's charts. */
#include "report/report.h"

#include <stdlib.h>

enum { BINS = 24, MOST_USED = 60 };

typedef struct {
  double least, most;
} Extent;

static double value_of(const Survey *survey, size_t word, size_t gauge) {
  return survey->values[word * survey->gauges.count + gauge];
}

static Extent extent_of(const Survey *survey, size_t gauge) {
  Extent extent = {value_of(survey, 0, gauge), value_of(survey, 0, gauge)};
  for (size_t w = 0; w < survey->words.count; w++)
    extent = (Extent){MIN(extent.least, value_of(survey, w, gauge)), MAX(extent.most, value_of(survey, w, gauge))};
  return extent;
}

/* From 0 to `size`. Coordinates are whole, so that no locale's decimal point gets into them. */
static int place(Extent extent, double value, int size) {
  return extent.most > extent.least ? (int)((value - extent.least) / (extent.most - extent.least) * size + 0.5) : 0;
}

static void write_spread(const Survey *survey, size_t gauge, Text *out) {
  Extent extent = extent_of(survey, gauge);
  size_t counts[BINS] = {0}, tallest = 1;
  double width = extent.most - extent.least;
  bool whole = width < BINS;
  for (size_t w = 0; w < survey->words.count; w++)
    whole &= value_of(survey, w, gauge) == (double)(int64_t)value_of(survey, w, gauge);
  int bins = whole ? (int)width + 1 : BINS;
  for (size_t w = 0; w < survey->words.count; w++) {
    size_t count = ++counts[place(extent, value_of(survey, w, gauge), bins - 1)];
    tallest = MAX(tallest, count);
  }
  text_put(out, "<figure><svg width=\"264\" height=\"100\" role=\"img\"><path class=\"axis\" d=\"M0 83H264\"/>");
  for (int b = 0; b < bins; b++) {
    size_t height = counts[b] ? 1 + 79 * counts[b] / tallest : 0;
    text_format(out, "<rect class=\"mark\" x=\"%d\" y=\"%zu\" width=\"%d\" height=\"%zu\"><title>%zu</title></rect>",
                b * 264 / bins, 82 - height, 264 / bins - 1, height, counts[b]);
  }
  text_format(out, "<text y=\"96\">%g</text><text x=\"264\" y=\"96\" text-anchor=\"end\">%g</text></svg><figcaption>",
              extent.least, extent.most);
  write_html(out, survey->gauges.at[gauge].name);
  text_put(out, "</figcaption></figure>\n");
}

void write_spreads(const Survey *survey, Text *out) {
  text_format(out, "<h2>Measures</h2>\n<p>Over %s.", survey->basis);
  for (size_t g = 0; g < survey->gauges.count; g++) {
    Extent extent = extent_of(survey, g);
    if (extent.least < extent.most) continue;
    text_put(out, " <code>");
    write_html(out, survey->gauges.at[g].name);
    text_format(out, "</code> is always %g.", extent.least);
  }
  text_put(out, "</p>\n");
  for (size_t g = 0; g < survey->gauges.count; g++)
    if (extent_of(survey, g).least < extent_of(survey, g).most) write_spread(survey, g, out);
}

typedef struct {
  double cost[2];
} Point;

static int compare_points(const void *a, const void *b) {
  const Point *x = a, *y = b;
  size_t d = x->cost[0] == y->cost[0];
  return (x->cost[d] > y->cost[d]) - (x->cost[d] < y->cost[d]);
}

/* The first two sums of a `pareto`; else, for a table, errors against selectors. Lower is better. */
static bool axes_of(const Survey *survey, Scope *scope, Gauge axes[2]) {
  EACH_STATEMENT(statement, survey->plan->knowledge)
    for (size_t i = 0; statement->body->kind == PREFER && i < statement->body->count; i++) {
      const Node *stage = statement->body->child[i];
      if (stage->kind != PARETO || stage->count < 2) continue;
      for (size_t d = 0; d < 2; d++) axes[d] = gauge_of_sum(scope, survey->plan, statement, stage->child[d]);
      return true;
    }
  for (size_t g = 0; g < survey->gauges.count; g++)
    if (!g || slice_is(survey->gauges.at[g].name, "selectors")) axes[g > 0] = survey->gauges.at[g];
  return survey->plan->space->kind >= CONJUNCTIONS;
}

void write_front(const Survey *survey, Text *out) {
  Gauge axes[2] = {0};
  if (!axes_of(survey, out->scope, axes)) return;
  size_t count = survey->words.count;
  Point *points = NEW(out->scope, Point, count);
  for (size_t i = 0; i < 2 * count; i++) {
    Ratio value = gauge_value(&axes[i % 2], survey->words.at[i / 2]);
    points[i / 2].cost[i % 2] = (double)value.top / (double)value.bottom;
  }
  qsort(points, count, sizeof *points, compare_points);
  Extent across = {points->cost[0], points[count - 1].cost[0]}, up = {points->cost[1], points->cost[1]};
  for (size_t p = 0; p < count; p++) up = (Extent){MIN(up.least, points[p].cost[1]), MAX(up.most, points[p].cost[1])};
  text_format(out,
              "<h2>Pareto front</h2>\n<p>Over %s. Lower is better on both axes. Large points are those that none "
              "improves on.</p>\n<figure><svg width=\"560\" height=\"290\" role=\"img\"><path class=\"axis\" d=\"M72 "
              "2V259H558\"/>",
              survey->basis);
  double lowest_so_far = up.most + 1;
  for (const Point *point = points; point < points + count; point++) {
    if (point > points && !compare_points(point, point - 1)) continue;
    bool best = point->cost[1] < lowest_so_far;
    if (best) lowest_so_far = point->cost[1];
    text_format(out, "<circle cx=\"%d\" cy=\"%d\" %s><title>%g, %g</title></circle>",
                80 + place(across, point->cost[0], 470), 250 - place(up, point->cost[1], 240),
                best ? "r=\"5\" class=\"mark\"" : "r=\"2\"", point->cost[0], point->cost[1]);
  }
  text_format(out,
              "<g text-anchor=\"end\"><text x=\"68\" y=\"14\">%g</text><text x=\"68\" y=\"254\">%g</text><text "
              "x=\"556\" y=\"276\">%g</text></g>"
              "<text x=\"76\" y=\"276\">%g</text></svg><figcaption>Across: <code>",
              up.most, up.least, across.most, across.least);
  write_html(out, axes[0].name);
  text_put(out, "</code>. Up: <code>");
  write_html(out, axes[1].name);
  text_put(out, "</code>.</figcaption></figure>\n");
}

typedef struct {
  uint32_t symbol, count;
  size_t latest; /* word that was counted, plus one */
} Use;

static int compare_uses(const void *a, const void *b) {
  const Use *x = a, *y = b;
  return x->count != y->count ? compare_numbers(&y->count, &x->count) : compare_numbers(&x->symbol, &y->symbol);
}

void write_usage(const Survey *survey, Text *out) {
  const Plan *plan = survey->plan;
  bool rules = plan->space->kind == RULES;
  uint32_t count = rules ? plan->encoding->vocabulary->count : plan_symbols(plan), used = 0;
  Use *uses = NEW(out->scope, Use, count);
  for (size_t w = 0; w < survey->words.count; w++)
    for (size_t i = 0; i < survey->words.at[w].length; i++) {
      Word parts =
          rules ? family_list(plan->encoding->terms, survey->words.at[w].at[i]) : (Word){survey->words.at[w].at + i, 1};
      for (const uint32_t *s = parts.at; s < parts.at + parts.length; s++) {
        used += !uses[*s].count;
        uses[*s] = (Use){*s, uses[*s].count + (uses[*s].latest != w + 1), w + 1};
      }
    }
  qsort(uses, count, sizeof *uses, compare_uses);
  text_format(out, "<h2>Use</h2>\n<p>The share of %s that have each %s", survey->basis,
              (const char *[]){"character", "item", "selector", "selector"}[plan->space->kind]);
  text_format(out, used > MOST_USED ? "; the %d most used of %u.</p>\n<table>" : ".</p>\n<table>", MOST_USED, used);
  Text name = {.scope = out->scope};
  for (const Use *use = uses; use < uses + MIN(used, MOST_USED); use++) {
    name.size = 0;
    if (rules) selector_write(plan->encoding->vocabulary, use->symbol, &name);
    else plan_write(plan, (Word){&use->symbol, 1}, &name);
    text_put(out, "<tr><td>");
    write_html(out, text_slice(&name));
    text_format(out, "</td><td><progress value=\"%u\" max=\"%zu\"></progress></td><td>%.1f%%</td></tr>\n", use->count,
                survey->words.count, 100.0 * use->count / (double)survey->words.count);
  }
  text_put(out, "</table>\n");
}
