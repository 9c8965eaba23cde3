/* Writing a model's file. It describes the features that its rules use in the words of the
 * problem language, so it is read, and new rows are matched, by the code that reads problems. */
#include "base/quote.h"
#include "learn/learn.h"

void write_term(const Vocabulary *vocabulary, Word term, Text *out) {
  if (!term.length) text_put(out, "true");
  for (size_t i = 0; i < term.length; i++) selector_write(vocabulary, term.at[i], out);
}

static void write_line(Text *out, const char *keyword, Slice name, const char *more) {
  text_format(out, "%s ", keyword);
  quote_name(out, name);
  text_put(out, more);
}

static void write_values(Text *out, const Feature *feature, const Bits *values) {
  EACH_BIT(v, values, words_for(feature->values)) {
    Text label = {.scope = out->scope};
    text_format(&label, "%s", bits_has(feature->above, v) ? ">" : "");
    text_add(&label, feature->labels[v]);
    text_put(out, " "), quote_name(out, text_slice(&label));
  }
  text_put(out, "\n");
}

static void write_feature(Text *out, const Feature *feature, const Bits *cuts) {
  write_line(out, "feature", feature->name, feature->numeric ? " cuts" : feature->ordered ? " ordinal" : " values");
  write_values(out, feature, feature->numeric ? cuts : bits_full(out->scope, feature->values));
  EACH(text, feature->missing)
    write_line(out, "feature", feature->name, " missing "), quote_name(out, *text), text_put(out, "\n");
  if (feature->folded) write_line(out, "feature", feature->name, " fold\n");
  for (size_t g = 0; g < feature->groups.count; g++) {
    write_line(out, "group", feature->name, "");
    write_line(out, "", feature->groups.at[g].name, " =");
    write_values(out, feature, feature->groups.at[g].values);
  }
}

void write_model(const Lesson *lesson, const Theory *theory, Text *out) {
  const Vocabulary *vocabulary = lesson->space->vocabulary;
  const Examples *examples = vocabulary->examples;
  Bits *used = bits_new(out->scope, words_for(vocabulary->count));
  Text rules = {.scope = out->scope};
  EACH(concept, theory->concepts)
    for (size_t t = 0; t < concept->terms->count; t++) {
      family_mark(concept->terms, t, used);
      write_line(&rules, "rule", lesson->classes.at[concept->class], " ");
      write_term(vocabulary, family_list(concept->terms, t), &rules);
      text_put(&rules, "\n");
    }
  text_format(out, "kii-model %d ", MODEL_VERSION);
  write_line(out, "class", examples->classes->name, "\n");
  for (size_t f = 0; f < examples->features.count; f++) {
    Bits *cuts = NULL;
    for (uint32_t s = vocabulary->first[f]; s < vocabulary->first[f + 1]; s++) {
      if (!bits_has(used, s)) continue;
      if (!cuts) cuts = bits_new(out->scope, words_for(examples->features.at[f].values));
      if (examples->features.at[f].numeric) bits_add(cuts, vocabulary->at[s].value);
    }
    if (cuts) write_feature(out, &examples->features.at[f], cuts);
  }
  text_add(out, text_slice(&rules));
  write_line(out, "otherwise", lesson->classes.at[theory->otherwise], "\n");
}
