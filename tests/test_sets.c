/* Random problems over sets, against the naive definition. Hypothesis h has the items of h's bits. */
#include "oracle.h"

static unsigned items, stride, file_number;
static int weights[10];
static bool graph; /* rows are many, and have at most two items */

/* Items are spread out among others that are forbidden, so that rows need several words, or are held as lists. */
static unsigned item_name(unsigned item) { return 1 + item * stride; }

static const char *set_text(size_t set) {
  const char *text = "";
  for (unsigned i = 0; i < items; i++)
    if (set >> i & 1) text = format("%s%s%u", text, *text ? " " : "", item_name(i));
  return text;
}

static size_t random_set(void) {
  size_t set = 1U << below(items);
  for (uint32_t more = graph ? 1 : below(4); more; more--) set |= 1U << below(items);
  return set;
}

/* Writes a file of random rows, and counts for each hypothesis those that it misses and those that it holds. */
static const char *random_rows(Model *model, bool hitting, int64_t **missed, int64_t **held) {
  const char *name = format("%u.dat", file_number++), *text = "";
  bool padded = chance(50);
  *missed = NEW(scratch, int64_t, model->count), *held = NEW(scratch, int64_t, model->count);
  for (uint32_t rows = graph && hitting ? 2 * items + 1 + below(4) : 1 + below(chance(20) ? 14 : 5); rows; rows--) {
    size_t row = random_set();
    text = format("%s%s", text, set_text(row));
    for (unsigned other = 2; padded && stride > 1 && other < 12; other++) text = format("%s %u", text, other);
    text = format("%s\n", text);
    for (size_t h = 0; h < model->count; h++)
      (*missed)[h] += !(h & row), (*held)[h] += !(row & ~h) && !(padded && stride > 1);
  }
  put_file(name, text);
  return name;
}

static Amount measure(Model *model) {
  Amount amount = {"size", NEW(scratch, int64_t, model->count)};
  uint32_t kind = below(5);
  size_t among = kind == 1 ? random_set() : SIZE_MAX;
  int64_t *missed = NULL, *held = NULL;
  if (kind == 1) amount.text = format("count(%s)", set_text(among));
  if (kind == 2) amount.text = "weight";
  if (kind == 3) amount.text = format("missed(\"%s\")", random_rows(model, false, &missed, &held));
  for (size_t h = 0; h < model->count; h++) {
    for (unsigned i = 0; i < items; i++)
      amount.values[h] += (h & among) >> i & 1 ? (kind == 2 ? weights[i] * SIXTHS / 10 : SIXTHS) : 0;
    if (missed) amount.values[h] = missed[h] * SIXTHS;
  }
  return amount;
}

static Fact random_table(Model *model) {
  const char *name = format("%u.csv", file_number++), *text = "";
  uint32_t rows[5][10], count = 2 + below(4);
  Fact fact = {format("distinguish \"%s\"", name), memset(NEW(scratch, bool, model->count), 1, model->count)};
  for (unsigned i = 0; i < items; i++) text = format("%s%u%c", text, item_name(i), i + 1 < items ? ',' : '\n');
  for (size_t r = 0; r < count; r++) {
    for (unsigned i = 0; i < items; i++)
      text = format("%s%c%c", text, 'a' + (rows[r][i] = below(3)), i + 1 < items ? ',' : '\n');
    for (size_t q = 0; q < r; q++) {
      size_t differing = 0;
      for (unsigned i = 0; i < items; i++) differing |= (size_t)(rows[r][i] != rows[q][i]) << i;
      for (size_t h = 0; h < model->count; h++) fact.holds[h] &= (h & differing) != 0;
    }
  }
  put_file(name, text);
  return fact;
}

static Fact fact(Model *model) {
  uint32_t kind = below(12), item = below(items);
  if (kind >= 8) return random_limit(model);
  if (kind == 7) return random_table(model);
  Fact fact = {format("%s item %u", kind == 5 ? "require" : "forbid", item_name(item)),
               NEW(scratch, bool, model->count)};
  int64_t *missed = NULL, *held = NULL;
  if (kind < 5) fact.text = format("%s \"%s\"", kind < 3 ? "hit" : "avoid", random_rows(model, true, &missed, &held));
  for (size_t h = 0; h < model->count; h++)
    fact.holds[h] = kind < 3 ? !missed[h] : kind < 5 ? !held[h] : (h >> item & 1) == (kind == 5);
  return fact;
}

static Relation relation(Model *model) {
  bool minimal = chance(65);
  Relation order = {minimal ? "minimal" : "maximal", NEW(scratch, bool, model->count * model->count)};
  for (size_t y = 0; y < model->count; y++)
    for (size_t x = 0; x < model->count; x++)
      order.beats[y * model->count + x] = x != y && (minimal ? !(y & ~x) : !(x & ~y));
  return order;
}

static void state_space(Model *model) {
  Text table = {.scope = scratch}, unused = {.scope = scratch};
  bool negative = chance(30);
  text_put(&table, "item,weight\n");
  for (unsigned name = 1; name <= MAX(item_name(items - 1), stride > 1 ? 12 : 1); name++) {
    bool real = (name - 1) % stride == 0 && (name - 1) / stride < items;
    if (real) weights[(name - 1) / stride] = (int)below(30) - (negative ? 10 : 0);
    else text_format(&unused, "%u\n", name);
    text_format(&table, "%u,%d/10\n", name, real ? weights[(name - 1) / stride] : 0);
  }
  put_file("w.csv", text_slice(&table).at);
  put_file("unused.dat", text_slice(&unused).at);
  model_state(model, "space sets\nweights \"w.csv\"\navoid \"unused.dat\"");
}

static void build(Model *model) {
  static const unsigned strides[] = {1, 1, 1, 14, 25, 33, 60, 130};
  items = 2 + below(7);
  stride = strides[below(LENGTH(strides))];
  file_number = 0;
  graph = chance(25);
  model->fact = fact, model->measure = measure, model->relation = relation;
  for (size_t h = 0; h < 1U << items; h++) model_add(model, set_text(h), ones(h));
  state_space(model);
  for (uint32_t facts = below(4); facts; facts--) model_require(model, fact(model));
  model_prefer(model);
  model_check(model);
}

static void sets_agree_with_the_definition(void **state) {
  (void)state;
  for_models(600, build);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(sets_agree_with_the_definition)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
