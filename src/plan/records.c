/* Solutions with their measures, as JSON lines or CSV. */
#include "base/quote.h"
#include "plan/tasks.h"

typedef struct {
  Spelling spelling;
  Gauges gauges;
  Slice *labels; /* what goes before each gauge's value */
  bool json;
  uint32_t symbols;
} Records;

/* One worker's line, and the symbols that it has spelled. */
typedef struct {
  Text line, names;
  Range *spelled; /* where each symbol's text begins and ends in `names` */
} Scratch;

static void *new_scratch(const void *context, Scope *scope) {
  Scratch scratch = {{.scope = scope}, {.scope = scope}, NEW(scope, Range, ((const Records *)context)->symbols)};
  return scope_copy(scope, &scratch, sizeof scratch);
}

static Slice spell_cached(const Records *self, Scratch *scratch, Word word) {
  scratch->line.size = 0;
  if (!word.length) text_add(&scratch->line, self->spelling.empty);
  for (size_t i = 0; i < word.length; i++) {
    Range *spelled = &scratch->spelled[word.at[i]];
    if (!spelled->last) {
      spelled->first = (uint32_t)scratch->names.size;
      spell_symbol(&self->spelling, word.at[i], &scratch->names);
      text_add(&scratch->names, self->spelling.separator);
      spelled->last = (uint32_t)scratch->names.size;
    }
    size_t size = spelled->last - spelled->first;
    copy_loosely(text_room(&scratch->line, size), scratch->names.at + spelled->first, size);
    scratch->line.size += size - (i + 1 == word.length ? self->spelling.separator.size : 0);
  }
  return text_slice(&scratch->line);
}

/* A fraction that no decimal gives exactly is a string in JSON. */
static void write_measured(const void *context, void *local, Word word, Text *out) {
  const Records *self = context;
  Scratch *scratch = local;
  Slice line = spell_cached(self, scratch, word);
  if (self->json) text_put(out, "{\"solution\":\""), text_add(out, line), text_put(out, "\"");
  else quote_csv(out, line);
  for (size_t g = 0; g < self->gauges.count; g++) {
    Ratio value = gauge_value(&self->gauges.at[g], word);
    scratch->line.size = 0;
    ratio_write(&scratch->line, value);
    bool quoted = value.bottom > 1 && self->json && memchr(scratch->line.at, '/', scratch->line.size);
    text_add(out, self->labels[g]);
    if (quoted) text_format(out, "\"%s\"", text_slice(&scratch->line).at);
    else text_add(out, (Slice){scratch->line.at, scratch->line.size});
  }
  text_put(out, self->json ? "}\n" : "\n");
}

Writer record_writer(Scope *scope, const Plan *plan, kii_format format, Text *header) {
  if (format == KII_SYMBOLS) return symbols_writer;
  Records *self = NEW(scope, Records, 1);
  *self = (Records){.spelling = plan->ops->spelling(plan),
                    .json = format != KII_TEXT && format != KII_CSV,
                    .symbols = plan_symbols(plan)};
  self->spelling.json = self->json;
  if (format == KII_JSON_TEXT)
    self->spelling.open = slice_of("{\"solution\":\""), self->spelling.close = slice_of("\"}\n");
  if (format == KII_TEXT || format == KII_JSON_TEXT) return (Writer){.spelling = &self->spelling};
  self->gauges = gauges_of(scope, plan);
  self->labels = NEW(scope, Slice, self->gauges.count);
  if (!self->json) text_put(header, "solution");
  for (size_t g = 0; g < self->gauges.count; g++) {
    Text label = {.scope = scope};
    text_put(&label, self->json ? ",\"" : ",");
    if (self->json) quote_json(&label, self->gauges.at[g].name), text_put(&label, "\":");
    else text_put(header, ","), quote_csv(header, self->gauges.at[g].name);
    self->labels[g] = text_slice(&label);
  }
  if (!self->json) text_put(header, "\n");
  return (Writer){.local = new_scratch, .write = write_measured, .context = self};
}

void write_record(const Writer *writer, void *local, Word word, Text *out) {
  if (writer->spelling) spell_word(writer->spelling, word, out);
  else writer->write(writer->context, local, word, out);
}
