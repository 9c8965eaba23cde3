/* The translator for `distinguish`. A key must hit, for every two rows, the columns in which they differ. Only a few of
 * those sets matter, so they are found lazily: each minimal set that hits the known ones is tried on the table, and
 * either is a key or shows two rows that give a new one (Birnick, Blaesius, Friedrich, Naumann, Papenbrock and
 * Schirneck 2020). When all of them are keys, the known sets say exactly what the table does. */
#include "translate/encoding.h"

#include <stdlib.h>

enum { PAIRS_PER_FAILURE = 8, CANDIDATES_PER_THREAD = 4, FIRST_BATCH = 16, LARGEST_BATCH = 1 << 16 };

/* Rows that agree on some columns, in clusters of two or more. */
typedef struct {
  Numbers rows, ends;
  uint32_t column; /* that made it from the one before */
} Partition;

typedef struct {
  Scope scope;
  ARRAY(Partition) stack;
  size_t depth; /* partitions up to this one are valid */
  uint32_t *counts, *touched;
  Family *found;
} Tester;

typedef struct {
  const Sheet *sheet;
  const Column **columns; /* those with more values first, since they split rows soonest */
  uint32_t *symbols, *rank_of, widest;
  const Encoding *encoding;
  Tester **testers;
  ARRAY(Word) candidates; /* as ranks of columns */
  bool *is_key;
  size_t part;
  _Atomic size_t taken;
} Keys;

static void split_cluster(Tester *tester, Word cluster, const Cells *cells, Partition *to) {
  size_t distinct = 0;
  for (size_t i = 0; i < cluster.length; i++) {
    uint32_t code = cell_at(cells, cluster.at[i]);
    if (!tester->counts[code]++) tester->touched[distinct++] = code;
  }
  for (size_t i = 0; i < distinct; i++) {
    uint32_t *count = &tester->counts[tester->touched[i]], size = *count;
    *count = size > 1 ? (uint32_t)to->rows.count : NONE;
    if (size > 1) to->ends.at[to->ends.count++] = (uint32_t)(to->rows.count += size);
  }
  for (size_t i = 0; distinct < cluster.length && i < cluster.length; i++) {
    uint32_t *next = &tester->counts[cell_at(cells, cluster.at[i])];
    if (*next != NONE) to->rows.at[(*next)++] = cluster.at[i];
  }
  for (size_t i = 0; i < distinct; i++) tester->counts[tester->touched[i]] = 0;
}

/* Candidates come sorted, so most of the partitions are those of the one before. */
static const Partition *partition_by(const Keys *keys, Tester *tester, Word ranks) {
  for (size_t d = 0; d < ranks.length; d++) {
    if (d < tester->depth && tester->stack.at[d + 1].column == ranks.at[d]) continue;
    if (tester->stack.count == d + 1) PUSH(&tester->scope, tester->stack, {0});
    const Partition *from = &tester->stack.at[d];
    Partition *to = &tester->stack.at[tester->depth = d + 1];
    RESERVE(&tester->scope, to->rows, from->rows.count);
    RESERVE(&tester->scope, to->ends, from->rows.count / 2);
    to->rows.count = to->ends.count = 0;
    to->column = ranks.at[d];
    for (size_t c = 0, start = 0; c < from->ends.count; start = from->ends.at[c++])
      split_cluster(tester, (Word){from->rows.at + start, from->ends.at[c] - start}, &keys->columns[to->column]->cells,
                    to);
  }
  return &tester->stack.at[ranks.length];
}

static void add_difference(const Keys *keys, Tester *tester, const uint32_t *pair) {
  size_t count = 0;
  for (size_t c = 0; c < keys->sheet->columns.count; c++)
    if (keys->symbols[c] != NONE &&
        cell_at(&keys->columns[c]->cells, pair[0]) != cell_at(&keys->columns[c]->cells, pair[1]))
      tester->touched[count++] = keys->symbols[c];
  family_add(tester->found, (Word){tester->touched, count});
}

static Tester *tester_of(Keys *keys, unsigned index, Trap *trap) {
  Tester *tester = keys->testers[index];
  tester->scope.trap = trap;
  if (tester->found) return tester;
  Partition all = {0};
  for (uint32_t r = 0; r < keys->sheet->lines.count; r++) PUSH(&tester->scope, all.rows, r);
  if (all.rows.count > 1) PUSH(&tester->scope, all.ends, (uint32_t)all.rows.count);
  PUSH(&tester->scope, tester->stack, all);
  tester->counts = NEW(&tester->scope, uint32_t, keys->widest);
  tester->touched = NEW(&tester->scope, uint32_t, MAX(keys->widest, keys->sheet->columns.count));
  tester->found = family_new(&tester->scope, keys->encoding->symbols, keys->encoding->dense);
  return tester;
}

static void test_candidates(void *context, unsigned index, Trap *trap) {
  Keys *keys = context;
  Tester *tester = tester_of(keys, index, trap);
  /* Relaxed: the counter only deals out disjoint parts. */
  for (size_t first = 0;
       (first = atomic_fetch_add_explicit(&keys->taken, keys->part, memory_order_relaxed)) < keys->candidates.count;)
    for (size_t i = first; i < MIN(first + keys->part, keys->candidates.count); i++) {
      scope_poll(&tester->scope);
      const Partition *left = partition_by(keys, tester, keys->candidates.at[i]);
      size_t clusters = left->ends.count, pairs = MIN(clusters, PAIRS_PER_FAILURE);
      keys->is_key[i] = !clusters;
      for (size_t p = 0; p < pairs; p++)
        add_difference(keys, tester, left->rows.at + left->ends.at[p * clusters / pairs] - 2);
    }
}

static int compare_columns(const void *a, const void *b) {
  const Column *x = *(const Column *const *)a, *y = *(const Column *const *)b;
  return x->texts.count != y->texts.count ? (x->texts.count < y->texts.count ? 1 : -1) : (x > y) - (x < y);
}

static void close_tester(void *tester) { scope_close(tester); }

static Keys *keys_new(Scope *scope, const Encoding *encoding, const Sheet *sheet) {
  size_t count = sheet->columns.count;
  Keys *keys = NEW(scope, Keys, 1);
  *keys = (Keys){.sheet = sheet,
                 .columns = scope_alloc(scope, count, sizeof(void *)),
                 .symbols = NEW(scope, uint32_t, count),
                 .rank_of = NEW(scope, uint32_t, encoding->symbols),
                 .encoding = encoding,
                 .testers = scope_alloc(scope, encoding->crew->threads, sizeof(void *))};
  for (size_t c = 0; c < count; c++) keys->columns[c] = &sheet->columns.at[c];
  qsort(keys->columns, count, sizeof(void *), compare_columns);
  keys->widest = (uint32_t)keys->columns[0]->texts.count;
  for (uint32_t c = 0; c < count; c++)
    if ((keys->symbols[c] = names_find(&encoding->space->items->names, keys->columns[c]->name)) != NONE)
      keys->rank_of[keys->symbols[c]] = c;
  for (unsigned t = 0; t < encoding->crew->threads; t++) {
    keys->testers[t] = scope_alloc(scope, 1, sizeof(Tester) + 128);
    keys->testers[t]->scope.budget = scope->budget;
    scope_defer(scope, close_tester, keys->testers[t]);
  }
  return keys;
}

/* The minimal sets that hit the known rows, within the limits that dropping a symbol cannot break. */
static Machine *candidates_machine(Scope *scope, const Constraints *given, Family *known) {
  Product product =
      constraints_product(scope, constraints_lasting(scope, given, known), (Product){0}, &(Minimality){0});
  product.minimal = true;
  return set_machine(scope, product, false);
}

static Slice bytes_of(Word word) { return (Slice){(const char *)word.at, word.length * sizeof *word.at}; }

/* Tests the waiting candidates. Returns whether all are keys. */
static bool test_batch(Scope *scope, Keys *keys, Names *proven, Family *known) {
  size_t count = keys->candidates.count, before = known->count;
  unsigned threads = (unsigned)MIN(keys->encoding->crew->threads,
                                   1 + count * keys->sheet->lines.count / CANDIDATES_PER_THREAD / 10000);
  if (!count) return true;
  qsort(keys->candidates.at, count, sizeof(Word), compare_words);
  keys->is_key = NEW(scope, bool, count);
  keys->part = 1 + count / threads / 8;
  keys->taken = 0;
  team_run(scope, keys->encoding->crew, threads, test_candidates, NULL, keys);
  for (size_t i = 0; i < count; i++)
    if (keys->is_key[i]) names_add(proven, bytes_of(keys->candidates.at[i]));
  for (unsigned t = 0; t < threads; t++) {
    Tester *tester = tester_of(keys, t, scope->trap);
    for (size_t r = 0; r < tester->found->count; r++) family_add_row(known, tester->found, r);
    tester->found = family_new(&tester->scope, known->symbols, known->dense);
  }
  keys->candidates.count = 0;
  return known->count == before;
}

/* The known rows are kept sorted, so that the order of solutions does not depend on the threads. */
void translate_distinguish(Constraints *constraints, const Statement *statement) {
  Scope *scope = scope_child(constraints->scope), *round = scope_child(scope);
  Crew alone = {.threads = 1};
  Keys *keys = keys_new(scope, constraints->encoding, CONTENT(statement->body->child[0], Sheet));
  Family *known = family_new(scope, constraints->encoding->symbols, constraints->encoding->dense);
  Names proven = {.scope = scope};
  for (size_t size = FIRST_BATCH, complete = false; !complete; size = MIN(2 * size, LARGEST_BATCH)) {
    Listing *listing =
        listing_new(round, (Job){.crew = &alone, .machine = candidates_machine(round, constraints, known)},
                    symbols_writer, true, UINT64_MAX);
    complete = true;
    for (Batch batch = {0}; complete && (batch.bytes.size || listing_next(listing, &batch));) {
      Word word = take_symbols(&batch.bytes);
      uint32_t *ranks = NEW(round, uint32_t, word.length);
      for (size_t i = 0; i < word.length; i++) ranks[i] = keys->rank_of[word.at[i]];
      qsort(ranks, word.length, sizeof *ranks, compare_numbers);
      if (names_find(&proven, bytes_of((Word){ranks, word.length})) == NONE)
        PUSH(scope, keys->candidates, {ranks, word.length});
      if (keys->candidates.count == size) complete = test_batch(round, keys, &proven, known);
    }
    complete = complete && test_batch(round, keys, &proven, known);
    known = family_sorted(scope, known);
    scope_close(round);
  }
  for (size_t r = 0; r < known->count; r++) family_add_row(constraints->hit, known, r);
  scope_close(scope);
}
