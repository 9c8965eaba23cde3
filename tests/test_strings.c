/* Random problems over strings of up to three of the letters ACT, against the naive definition. Regexes, and regexes
 * of pairs, are also written for the C library's matcher, which is the reference. */
#include "oracle.h"

#include <regex.h>

enum { WORD_COUNT = 1 + 3 + 9 + 27 };
static const char letters[] = "TAC";
static char words[WORD_COUNT][4];
static size_t word_of[WORD_COUNT]; /* by hypothesis */
static unsigned file_number;

typedef struct {
  const char *text;
  bool has[WORD_COUNT];
} Language;

typedef struct {
  const char *ours, *posix;
} Pattern;

static void list_words(void) {
  for (size_t w = 1; w < WORD_COUNT; w++) {
    memcpy(words[w], words[(w - 1) / 3], sizeof words[w]);
    words[w][strlen(words[w])] = letters[(w - 1) % 3];
  }
}

/* A pair of letters, where 3 is the end of a string, is one of the letters a to p. */
static Pattern random_pair(void) {
  static const struct {
    const char *text;
    unsigned letters;
  } sides[] = {{"T", 1}, {"A", 2}, {"C", 4}, {".", 7}, {"[AC]", 6}, {"", 8}};
  if (chance(40)) return (Pattern){"<=>", "[afk]"};
  size_t y = below(6), x = below(y == 5 ? 5 : 6);
  const char *class = "";
  for (unsigned pair = 0; pair < 16; pair++)
    if (sides[y].letters >> pair / 4 & sides[x].letters >> pair % 4 & 1) class = format("%s%c", class, 'a' + pair);
  return (Pattern){format("<%s:%s>", sides[y].text, sides[x].text), format("[%s]", class)};
}

static Pattern random_pattern(unsigned depth, bool pairs) {
  static const char *const atoms[] = {"A", "C", "T", ".", ".", "[AT]", "[^C]"}, *const repeats[] = {
                                                                                    "*",   "*",     "+",   "?",
                                                                                    "{2}", "{1,2}", "{2,}"};
  uint32_t kind = depth ? 1 + below(5) : 0;
  const char *atom = atoms[below(LENGTH(atoms))], *repeat = repeats[below(LENGTH(repeats))];
  if (!kind) return pairs ? random_pair() : (Pattern){atom, atom};
  Pattern a = random_pattern(below(depth), pairs), b = random_pattern(below(depth), pairs);
  if (kind <= 2) return (Pattern){format("%s%s", a.ours, b.ours), format("%s%s", a.posix, b.posix)};
  if (kind == 3) return (Pattern){format("(?:%s|%s)", a.ours, b.ours), format("(%s|%s)", a.posix, b.posix)};
  return (Pattern){format("(%s)%s", a.ours, repeat), format("(%s)%s", a.posix, repeat)};
}

static void free_regex(void *regex) { regfree(regex); }

static regex_t *compiled(const char *pattern) {
  regex_t *regex = NEW(scratch, regex_t, 1);
  assert_int_equal(regcomp(regex, format("^(%s)$", pattern), REG_EXTENDED | REG_NOSUB), 0);
  scope_defer(scratch, free_regex, regex);
  return regex;
}

static size_t distance(const char *a, const char *b, bool edits) {
  if (!*a || !*b) return edits || *a == *b ? strlen(a) + strlen(b) : 99;
  size_t best = (*a != *b) + distance(a + 1, b + 1, edits);
  return edits ? MIN(best, 1 + MIN(distance(a + 1, b, true), distance(a, b + 1, true))) : best;
}

static bool is_reverse_complement(const char *a, const char *b) {
  size_t length = strlen(a), i = 0;
  while (length == strlen(b) && i < length && a[i] != 'C' && a[i] + b[length - 1 - i] == 'A' + 'T') i++;
  return length == strlen(b) && i == length;
}

static Language random_file(void) {
  Language language = {0};
  const char *name = format("%u.txt", file_number++), *text = "";
  if (chance(50)) {
    for (size_t w = WORD_COUNT - 1; w; w--)
      if ((language.has[w] = chance(35))) text = format("%s%s\n", text, words[w]);
    language.text = format("words \"%s\"", name);
  } else {
    unsigned reach[WORD_COUNT] = {0}, arcs[4][4] = {{0}}, final = below(15) + 1;
    for (unsigned count = 0; count < 9; count++) {
      unsigned from = count ? below(4) : 0, letter = below(7) / 2, to = below(4);
      arcs[from][letter] |= 1U << to;
      text = format("%s%u\t%u\t%s\n", text, from, to, letter == 3 ? "<eps>" : format("%c", letters[letter]));
    }
    for (unsigned s = 0; s < 4; s++) text = final >> s & 1 ? format("%s%u\n", text, s) : text;
    for (size_t w = 0; w < WORD_COUNT; w++) {
      for (unsigned s = 0; s < 4; s++) reach[w] |= !w ? 1 : reach[(w - 1) / 3] >> s & 1 ? arcs[s][(w - 1) % 3] : 0;
      for (unsigned s = 0; s < 16; s++) reach[w] |= reach[w] >> s % 4 & 1 ? arcs[s % 4][3] : 0;
      language.has[w] = reach[w] & final;
    }
    language.text = format("automaton \"%s\"", name);
  }
  put_file(name, text);
  return language;
}

static Language random_language(unsigned depth) {
  Language result = {0};
  uint32_t kind = depth ? below(9) : 0, radius = 1 + chance(20);
  if (kind <= 2) {
    Pattern pattern = random_pattern(3, false);
    bool anywhere = chance(40);
    const regex_t *regex = compiled(anywhere ? format(".*%s.*", pattern.posix) : pattern.posix);
    for (size_t w = 0; w < WORD_COUNT; w++) result.has[w] = !regexec(regex, words[w], 0, NULL, 0);
    result.text = format(anywhere ? "/.*%s.*/" : "/%s/", pattern.ours);
    return result;
  }
  if (kind == 3) return random_file();
  Language a = random_language(depth - 1), b = kind <= 5 ? random_language(depth - 1) : a;
  bool edits = chance(50);
  result.text = kind <= 5   ? format("(%s %c %s)", a.text, kind == 4 ? '&' : '|', b.text)
                : kind == 6 ? format("~%s", a.text)
                : kind == 7 ? format("near(%s & /.{0,3}/, %s %u)", a.text, edits ? "edit" : "hamming", radius)
                            : format("(revcomp(%s) & /[AT]*/)", a.text);
  if (kind == 8 && strstr(a.text, "near"))
    return a; /* near a string with a C may be what its complement, with a G, is not */
  for (size_t w = 0; w < WORD_COUNT; w++) {
    if (kind <= 6) result.has[w] = kind == 4 ? a.has[w] && b.has[w] : kind == 5 ? a.has[w] || b.has[w] : !a.has[w];
    for (size_t v = 0; kind > 6 && v < WORD_COUNT; v++)
      result.has[w] |= a.has[v] && (kind == 7 ? distance(words[v], words[w], edits) <= radius
                                              : is_reverse_complement(words[v], words[w]));
  }
  return result;
}

static Fact fact(Model *model) {
  if (chance(35)) return random_limit(model);
  Language language = random_language(2);
  bool required = chance(50);
  Fact fact = {format("%s %s", required ? "require" : "forbid", language.text), NEW(scratch, bool, model->count)};
  for (size_t h = 0; h < model->count; h++) fact.holds[h] = language.has[word_of[h]] == required;
  return fact;
}

static Amount measure(Model *model) {
  const char *counted_letters = (const char *[]){letters, "A", "TC", "T"}[below(4)];
  Amount amount = {counted_letters == letters ? "length" : format("count(\"%s\")", counted_letters),
                   NEW(scratch, int64_t, model->count)};
  for (size_t h = 0; h < model->count; h++)
    for (const char *c = words[word_of[h]]; *c; c++) amount.values[h] += strchr(counted_letters, *c) ? SIXTHS : 0;
  return amount;
}

static size_t letter_at(const char *word, size_t i) {
  return i < strlen(word) ? (size_t)(strchr(letters, word[i]) - letters) : 3;
}

static Relation relation(Model *model) {
  uint32_t kind = below(5);
  Language first = random_language(1), second = random_language(1);
  Pattern pattern = random_pattern(4, true);
  if (chance(50)) pattern = (Pattern){format("<=>*%s<=>*", pattern.ours), format("[afk]*%s[afk]*", pattern.posix)};
  const regex_t *regex = compiled(pattern.posix);
  Relation result = {!kind       ? "dictionary"
                     : kind == 1 ? format("%s over %s", first.text, second.text)
                                 : format("pairs /%s/", pattern.ours),
                     NEW(scratch, bool, model->count * model->count)};
  for (size_t pair = 0; pair < model->count * model->count; pair++) {
    size_t y = word_of[pair / model->count], x = word_of[pair % model->count], differ = 0;
    char read[4] = {0};
    for (size_t i = 0; i < MAX(strlen(words[y]), strlen(words[x])); i++)
      read[i] = (char)('a' + 4 * letter_at(words[y], i) + letter_at(words[x], i));
    while (differ < 3 && words[y][differ] == words[x][differ]) differ++;
    result.beats[pair] = !kind       ? (letter_at(words[y], differ) + 1) % 4 < (letter_at(words[x], differ) + 1) % 4
                         : kind == 1 ? first.has[y] && second.has[x]
                                     : !regexec(regex, read, 0, NULL, 0);
  }
  return result;
}

static void build(Model *model) {
  file_number = 0;
  model->fact = fact, model->measure = measure, model->relation = relation;
  Language excluded = chance(50) ? random_language(1) : (Language){.text = "~/.*/"};
  for (size_t w = 0; w < WORD_COUNT; w++)
    if (!excluded.has[w]) word_of[model->count] = w, model_add(model, words[w], strlen(words[w]));
  model_state(model,
              format("space strings \"%s\" matching /.{0,3}/ & ~excluded\nlet excluded = %s", letters, excluded.text));
  for (uint32_t facts = below(3); facts; facts--) model_require(model, fact(model));
  for (uint32_t many = chance(15) ? 9 : 0; many; many--) {
    Fact without = {NULL, memset(NEW(scratch, bool, model->count), 1, model->count)};
    size_t w = below(WORD_COUNT);
    for (size_t h = 0; h < model->count; h++) without.holds[h] = word_of[h] != w;
    without.text = format("forbid /%s/", words[w]);
    model_require(model, without);
  }
  model_prefer(model);
  model_check(model);
  Text in_order = {.scope = scratch};
  for (size_t h = 0; h < model->count; h++)
    if (model->alive[h]) text_format(&in_order, "%s\n", model->names.at[h]);
  expect_text(listed(solver_of(model->statements.at), KII_ALL), text_slice(&in_order).at, "the order");
}

static void strings_agree_with_the_definition(void **state) {
  (void)state;
  list_words();
  for_models(500, build);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(strings_agree_with_the_definition)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
