#include "report/report.h"

enum { SURVEYED = 10000, TABULATED = 1000 };
/* Leaving a statement out can make a count far harder, so those counts get only so long: each, and in all. */
static const double RECOUNT_SECONDS = 1, RECOUNTS_SECONDS = 8;

static const unsigned char style[] = {
#include "page.css.inc"
};
static const unsigned char script[] = {
#include "page.js.inc"
};

void write_html(Text *out, Slice text) {
  for (size_t i = 0; i < text.size; i++) {
    if (text.at[i] && strchr("<>&\"'", text.at[i])) text_format(out, "&#%d;", text.at[i]);
    else text_add(out, (Slice){text.at + i, 1});
  }
}

/* `digits` may be "infinite". */
static void write_solution_count(Text *out, const char *digits) {
  const char *noun = strcmp(digits, "1") != 0 ? " solutions" : " solution";
  if (!is_digit(*digits)) digits = "infinitely many";
  for (size_t left = strlen(digits); left; digits++)
    text_format(out, "%c%s", *digits, --left && left % 3 == 0 && is_digit(*digits) ? "," : "");
  text_put(out, noun);
}

static Survey survey_of(Scope *scope, const Plan *plan) {
  Survey survey = {
      .plan = plan, .count = "infinite", .basis = "the shortest solutions", .gauges = gauges_of(scope, plan)};
  Search *search = plan->ops->infinite(plan)
                       ? NULL
                       : search_for_counts(scope, (Job){.crew = plan->crew,
                                                        .machine = plan->ops->machine(plan, scope, FOR_COUNTING)});
  const Big *total = search ? search_count(search) : NULL;
  Text digits = {.scope = scope};
  if (total) big_write(&digits, total), survey.count = text_slice(&digits).at, survey.basis = "all solutions";
  if (total && (total->count > 1 || (total->count && total->at[0] > SURVEYED))) {
    survey.words.at = search_sample(search, scope, survey.words.count = SURVEYED, 0, true);
    survey.basis = "a uniform sample of 10,000 solutions";
  } else {
    Listing *listing =
        listing_new(scope, (Job){.crew = plan->crew, .machine = plan->ops->machine(plan, scope, FOR_LISTING)},
                    symbols_writer, true, total ? SURVEYED : TABULATED);
    for (Batch batch; listing_next(listing, &batch);)
      for (Slice bytes = {scope_copy(scope, batch.bytes.at, batch.bytes.size), batch.bytes.size}; bytes.size;)
        PUSH(scope, survey.words, take_symbols(&bytes));
  }
  survey.values = NEW(scope, double, survey.words.count *survey.gauges.count);
  for (size_t i = 0; i < survey.words.count * survey.gauges.count; i++) {
    Ratio value = gauge_value(&survey.gauges.at[i % survey.gauges.count], survey.words.at[i / survey.gauges.count]);
    survey.values[i] = (double)value.top / (double)value.bottom;
  }
  return survey;
}

typedef struct {
  Plan settings;
  Text *out;
} Recount;

static void recount(void *argument) {
  Recount *self = argument;
  const Plan *plan = plan_solve(self->settings);
  Text digits = {.scope = plan->scope};
  if (plan->ops->infinite(plan)) text_put(&digits, "infinite");
  else big_write(&digits, plan_count(plan, plan->scope));
  write_solution_count(self->out, text_slice(&digits).at);
}

static void write_without(Plan settings, size_t index, double until, Text *out) {
  Scope *scope = settings.scope = scope_child(settings.scope);
  Knowledge *knowledge = knowledge_copy(scope, settings.knowledge);
  double deadline = scope->budget->deadline;
  knowledge->at[index].muted = true;
  settings.knowledge = knowledge;
  settings.convex = false;
  text_put(out, "<small>without it: ");
  scope->budget->deadline = MIN(seconds_now() + RECOUNT_SECONDS, deadline > 0 ? MIN(deadline, until) : until);
  kii_status status = attempt(scope->trap, recount, &(Recount){settings, out});
  scope->budget->deadline = deadline;
  scope_close(scope);
  scope_poll(out->scope);
  text_put(out, status == KII_OK          ? "</small>"
                : status == KII_BAD_INPUT ? "the problem is not regular</small>"
                                          : "too hard to count quickly</small>");
}

enum { OF_SPACE, OF_CONSTRAINTS, OF_PREFERENCES, BRANCH_COUNT };

static void write_statement(Plan settings, const Statement *statement, double until, Text *out) {
  Position at = source_position(statement->source, NULL);
  text_put(out, "<li><code title=\"");
  write_html(out, slice_of(at.file));
  text_format(out, ":%u\">", at.line);
  write_html(out, slice_trim(statement_text(statement)));
  text_put(out, "</code>");
  if (statement->body->kind >= REQUIRE)
    write_without(settings, (size_t)(statement - settings.knowledge->at), until, out);
  text_put(out, "</li>\n");
}

static void write_knowledge(Plan settings, Text *out) {
  static const char *const names[BRANCH_COUNT] = {"Space", "Constraints", "Preferences"};
  double until = seconds_now() + RECOUNTS_SECONDS;
  text_put(out,
           "<h2>Knowledge</h2>\n<p>What each statement removes: how many solutions the rest would leave.</p>\n<ul>");
  for (int branch = 0; branch < BRANCH_COUNT; branch++) {
    size_t written = 0;
    EACH_STATEMENT(statement, settings.knowledge) {
      Kind kind = statement->body->kind;
      if (branch != (kind < REQUIRE ? OF_SPACE : kind < PREFER ? OF_CONSTRAINTS : OF_PREFERENCES)) continue;
      if (!written++) text_format(out, "<li>%s<ul>\n", names[branch]);
      write_statement(settings, statement, until, out);
    }
    if (written) text_put(out, "</ul></li>\n");
  }
  text_put(out, "</ul>\n");
}

static void write_table(const Survey *survey, Text *out) {
  size_t shown = MIN(survey->words.count, TABULATED);
  Text line = {.scope = out->scope};
  text_format(out,
              "<h2>Solutions</h2>\n<p>%s%s. Click a heading to sort.</p>\n<label>Filter<input id=\"filter\" "
              "type=\"search\"></label>\n"
              "<div class=\"scroll\"><table id=\"solutions\"><thead><tr><th><button>solution</button></th>",
              shown < survey->words.count ? "The first 1,000 of " : "These are ", survey->basis);
  for (size_t g = 0; g < survey->gauges.count; g++)
    text_put(out, "<th><button>"), write_html(out, survey->gauges.at[g].name), text_put(out, "</button></th>");
  text_put(out, "</tr></thead><tbody>\n");
  for (size_t w = 0; w < shown; w++) {
    line.size = 0;
    plan_write(survey->plan, survey->words.at[w], &line);
    text_put(out, "<tr><td>");
    write_html(out, text_slice(&line));
    for (size_t g = 0; g < survey->gauges.count; g++)
      text_put(out, "</td><td>"), ratio_write(out, gauge_value(&survey->gauges.at[g], survey->words.at[w]));
    text_put(out, "</td></tr>\n");
  }
  text_put(out, "</tbody></table></div>\n<script>\n");
  text_add(out, (Slice){(const char *)script, sizeof script});
  text_put(out, "</script>\n");
}

void write_report(Plan settings, const Plan *plan, Text *out) {
  Survey survey = survey_of(settings.scope, plan);
  text_put(out, "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
                "content=\"width=device-width\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
                "script-src 'unsafe-inline'\">\n<title>KII report</title><style>\n");
  text_add(out, (Slice){(const char *)style, sizeof style});
  text_put(out, "</style>\n<h1>");
  write_solution_count(out, survey.count);
  text_put(out, "</h1>\n");
  write_knowledge(settings, out);
  if (survey.words.count) {
    write_table(&survey, out);
    write_spreads(&survey, out);
    write_front(&survey, out);
    write_usage(&survey, out);
  } else {
    Text why = {.scope = out->scope};
    explain(settings, NULL, &why);
    text_put(out, "<h2>Why there are none</h2>\n<code>");
    write_html(out, text_slice(&why));
    text_put(out, "</code>\n");
  }
  text_put(out, "</html>\n");
}
