#include "table_model.h"

#include <stdlib.h>

TableModel table;

static Piece new_selector(size_t f, const char *relation, const char *value, unsigned admits) {
  Term term = {format("[f%zu %s %s]", f, relation, value), {FREE, FREE, FREE}, 1ULL << table.selectors.count};
  term.admits[f] = admits;
  PUSH(scratch, table.selectors, term);
  return (Piece){term.text, admits, term.selectors};
}

static Piece together(Piece a, Piece b) {
  return (Piece){format("%s%s", a.text, b.text), a.admits & b.admits, a.selectors | b.selectors};
}

static void ordered_trait(Model *model, size_t f, Trait *trait) {
  uint32_t sides = chance(75) ? 3 : 1 + below(2);
  unsigned all = (1U << trait->values) - 1;
  model_state(model, format("feature f%zu cuts %s", f, trait->values == 3 ? "1 2" : "1 2 3"));
  if (sides < 3) model_state(model, format("feature f%zu %s", f, sides == 1 ? "increasing" : "decreasing"));
  if ((trait->tolerance = chance(30))) model_state(model, format("feature f%zu tolerance 1", f));
  for (unsigned v = 1; sides & 1 && v < trait->values; v++)
    PUSH(scratch, trait->pieces, new_selector(f, ">=", format("%u", v), all >> v << v));
  for (size_t v = 1, lower = trait->pieces.count; sides & 2 && v < trait->values; v++) {
    Piece upper = new_selector(f, "<", format("%zu", v), (1U << v) - 1);
    for (size_t p = 0; p < lower; p++)
      if (trait->pieces.at[p].admits & upper.admits) PUSH(scratch, trait->pieces, together(trait->pieces.at[p], upper));
  }
}

static bool has_piece(const Trait *trait, unsigned admits) {
  for (size_t p = 0; p < trait->pieces.count; p++)
    if (trait->pieces.at[p].admits == admits) return true;
  return false;
}

static void nominal_trait(Model *model, size_t f, Trait *trait) {
  unsigned all = (1U << trait->values) - 1;
  model_state(model, format("feature f%zu values %.*s", f, 2 * (int)trait->values - 1, "a b c d"));
  for (unsigned v = 0; v < trait->values; v++)
    PUSH(scratch, trait->pieces, new_selector(f, "=", format("%c", 'a' + v), 1U << v));
  for (unsigned g = 0, groups = trait->values > 2 && chance(45) ? 1 + below(3) : 0; g < groups; g++) {
    unsigned members = 1 + below(all);
    const char *list = "";
    if (has_piece(trait, members)) continue;
    for (unsigned v = 0; v < trait->values; v++) list = members >> v & 1 ? format("%s %c", list, 'a' + v) : list;
    model_state(model, format("group f%zu g%u =%s", f, g, list));
    PUSH(scratch, trait->pieces, new_selector(f, "=", format("g%u", g), members));
  }
  Piece excluding[4];
  for (unsigned v = 0; table.rules && trait->values > 2 && v < trait->values; v++)
    excluding[v] = new_selector(f, "!=", format("%c", 'a' + v), all ^ 1U << v);
  for (unsigned out = 1; table.rules && out < all; out++) {
    Piece piece = trait->pieces.at[0];
    if (ones(out) + 2 > trait->values || has_piece(trait, all ^ out)) continue;
    for (unsigned v = 0; v < trait->values; v++) piece = out >> v & 1 ? together(piece, excluding[v]) : piece;
    PUSH(scratch, trait->pieces, piece);
  }
}

static void list_terms(Term term, size_t f) {
  if (f == table.features || f == MOST_FEATURES) {
    PUSH(scratch, table.terms,
         {*term.text ? term.text : "true", {term.admits[0], term.admits[1], term.admits[2]}, term.selectors});
    return;
  }
  EACH(piece, table.traits[f].pieces) {
    Term longer = term;
    longer.text = format("%s%s", term.text, piece->text);
    longer.admits[f] = piece->admits;
    longer.selectors |= piece->selectors;
    list_terms(longer, f + 1);
  }
}

/* The order in which terms print: by their selectors, as words in a dictionary. */
static int compare_terms(const void *a, const void *b) {
  uint64_t x = ((const Term *)a)->selectors, y = ((const Term *)b)->selectors;
  while (x && (x & -x) == (y & -y)) x &= x - 1, y &= y - 1;
  return (x & -x) < (y & -y) ? -1 : x != y;
}

bool term_includes(const Term *wide, const Term *narrow) {
  bool includes = true;
  for (size_t f = 0; f < MOST_FEATURES; f++) includes &= !(narrow->admits[f] & ~wide->admits[f]);
  return includes;
}

static void list_rule_sets(Model *model, uint32_t *terms, size_t count, const char *text) {
  PUSH(scratch, table.hypotheses, {scope_copy(scratch, terms, count * sizeof *terms), count});
  model_add(model, count ? text : "false", count);
  for (uint32_t t = count ? terms[count - 1] + 1 : 0; t < table.terms.count; t++) {
    const Term *term = &table.terms.at[t];
    bool apart = true;
    for (size_t i = 0; i < count; i++)
      apart &= !term_includes(term, &table.terms.at[terms[i]]) && !term_includes(&table.terms.at[terms[i]], term);
    terms[count] = t;
    if (apart) list_rule_sets(model, terms, count + 1, count ? format("%s or %s", text, term->text) : term->text);
  }
}

const char *table_row(const unsigned *cells) {
  const char *text = "";
  for (size_t f = 0; f < table.features; f++)
    text = format("%s%c,", text, cells[f] == MISSING ? '?' : (table.traits[f].ordered ? '0' : 'a') + (int)cells[f]);
  return text;
}

/* The first rows show the least value, so that no threshold lies below every value. */
static void random_rows(Model *model) {
  const char *text = format("%.*smark,w,label\n", 3 * (int)table.features, "f0,f1,f2,");
  bool weighted = chance(30);
  table.rows = 2 + below(MOST_ROWS - 1);
  for (size_t r = 0; r < table.rows; r++) {
    for (size_t f = 0; f < table.features; f++)
      table.cells[r][f] = table.traits[f].ordered && r == f % 2 ? 0U
                          : chance(6)                           ? (uint32_t)MISSING
                                                                : below(table.traits[f].values);
    table.positive[r] = chance(45);
    table.marked[r] = chance(50);
    table.weights[r] = weighted ? below(5) : 2;
    text = format("%s%s%s,%d/2,%s\n", text, table_row(table.cells[r]), table.marked[r] ? "yes" : "no",
                  (int)table.weights[r], table.positive[r] ? "yes" : "no");
  }
  put_file("t.csv", text);
  model_state(model, "table \"t.csv\" class label positive yes weight w\nfeature mark ignore");
}

void table_model(Model *model, bool rules) {
  table = (TableModel){.rules = rules, .features = rules ? 1U + chance(60) : 1 + below(3)};
  model_state(model, rules ? "space rules" : "space conjunctions");
  for (size_t f = 0; f < table.features; f++) {
    Trait *trait = &table.traits[f];
    bool small = rules && table.features > 1;
    trait->ordered = chance(45) && !(small && f);
    trait->values = trait->ordered ? 3U + (!small && chance(50)) : 2 + (small ? 0 : below(3));
    PUSH(scratch, trait->pieces, {"", FREE, 0});
    (trait->ordered ? ordered_trait : nominal_trait)(model, f, trait);
  }
  random_rows(model);
  list_terms((Term){"", {FREE, FREE, FREE}, 0}, 0);
  qsort(table.terms.at, table.terms.count, sizeof(Term), compare_terms);
  if (rules) list_rule_sets(model, NEW(scratch, uint32_t, table.terms.count + 1), 0, "");
  for (uint32_t t = 0; !rules && t < table.terms.count; t++) {
    PUSH(scratch, table.hypotheses, {scope_copy(scratch, &t, sizeof t), 1});
    model_add(model, table.terms.at[t].text, ones(table.terms.at[t].selectors));
  }
}

bool covers_cells(Word hypothesis, const unsigned *cells) {
  Term instance = {"", {FREE, FREE, FREE}, 0};
  for (size_t f = 0; f < table.features; f++) instance.admits[f] = 1U << cells[f];
  for (size_t i = 0; i < hypothesis.length; i++)
    if (term_includes(&table.terms.at[hypothesis.at[i]], &instance)) return true;
  return false;
}

static bool some_instance_is(Word hypothesis, unsigned *cells, size_t f, bool covered) {
  if (f == table.features || f == MOST_FEATURES) return covers_cells(hypothesis, cells) == covered;
  unsigned seen = cells[f], reach = seen == MISSING ? 0 : table.traits[f].tolerance;
  bool found = false;
  for (cells[f] = seen - MIN(seen, reach); cells[f] <= seen + reach; cells[f]++)
    found |=
        (cells[f] == seen || cells[f] < table.traits[f].values) && some_instance_is(hypothesis, cells, f + 1, covered);
  cells[f] = seen;
  return found;
}

bool covers_row(Word hypothesis, size_t row) {
  return some_instance_is(hypothesis, table.cells[row], 0, table.positive[row]) == table.positive[row];
}
