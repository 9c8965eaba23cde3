/* What `learn` tells people: the rules with their records, and what was proven. */
#include "base/quote.h"
#include "learn/learn.h"

static void write_rows(Text *out, size_t covered, size_t wrong) {
  text_format(out, "  (%zu row%s, %zu error%s)\n", covered, covered == 1 ? "" : "s", wrong, wrong == 1 ? "" : "s");
}

/* Takes the rows that the term covers out of `left`. Returns how many of them are of another class. */
static size_t write_rule(const Lesson *lesson, uint32_t class, const Word *term, Bits *left, Text *out) {
  size_t covered = 0, wrong = 0;
  EACH_BIT(r, left, words_for(lesson->space->examples->rows)) {
    if (term && !term_covers(lesson->space->vocabulary, *term, r)) continue;
    bits_drop(left, r);
    covered++, wrong += lesson->class_of[r] != class;
  }
  text_put(out, term ? "if " : "otherwise ");
  if (term) write_term(lesson->space->vocabulary, *term, out), text_put(out, " then ");
  quote_name(out, lesson->classes.at[class]);
  write_rows(out, covered, wrong);
  return wrong;
}

static void write_proof(const Lesson *lesson, const Concept *concept, Text *out) {
  double unit = (double)PARTS * (double)lesson->space->examples->unit;
  bool bounded = lesson->options.method == KII_OPTIMAL || lesson->deadline > 0;
  if (concept->cost < 0) return;
  quote_name(out, lesson->classes.at[concept->class]);
  text_format(out, ": errors + %.10g*selectors = %.10g", (double)concept->penalty / unit, (double)concept->cost / unit);
  if (concept->bound >= concept->cost) text_put(out, ", proven optimal\n");
  else if (bounded)
    text_format(out, ", not proven optimal: the proven bound is %.10g, a gap of %.10g\n", (double)concept->bound / unit,
                (double)(concept->cost - concept->bound) / unit);
  else text_put(out, ", the best that was found\n");
}

void write_summary(const Lesson *lesson, const Theory *theory, Text *out) {
  const Examples *examples = lesson->space->examples;
  Bits *left = bits_clone(out->scope, examples->used, words_for(examples->rows));
  size_t wrong = 0, terms = 0, selectors = 0, rows = bits_count(left, words_for(examples->rows));
  EACH(concept, theory->concepts)
    for (size_t t = 0; t < concept->terms->count; t++, terms++) {
      Word term = family_list(concept->terms, t);
      wrong += write_rule(lesson, concept->class, &term, left, out);
      selectors += term.length;
    }
  wrong += write_rule(lesson, theory->otherwise, NULL, left, out);
  text_format(out, "\nrules: %zu, selectors: %zu, errors: %zu of %zu rows. The first rule that covers a row decides.\n",
              terms, selectors, wrong, rows);
  for (size_t c = 0; c < theory->concepts.count; c++) write_proof(lesson, &theory->concepts.at[c], out);
}
