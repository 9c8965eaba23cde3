/* `kii bench`: a stress test that needs no data. Every job's solutions must be the same on any number of threads. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static unsigned below(uint64_t *state, unsigned bound) {
  uint64_t last = *state;
  return (unsigned)((*state = XXH64(&last, sizeof last, 1)) % bound);
}

/* Each writes a problem's statements, and the file `data` that they name. */

static void make_sets(FILE *text, FILE *data, uint64_t *state) {
  for (unsigned i = 0; i < 200 * 26; i++) (void)fprintf(data, "%u%c", below(state, 44), (i + 1) % 26 ? ' ' : '\n');
  (void)fputs("space sets\nhit data\nprefer minimal\n", text);
}

static void make_strings(FILE *text, FILE *data, uint64_t *state) {
  (void)data;
  (void)fputs("space strings \"ACGT\" matching /.{15}/\nrequire count(\"GC\") >= 7\nrequire count(\"GC\") <= 8\nforbid "
              "/.*(AAA|CCC|GGG|TTT).*/\nforbid /.*(",
              text);
  for (unsigned i = 0; i < 6; i++) (void)fputc("ACGT"[below(state, 4)], text);
  (void)fputs(").*/\n", text);
}

static void make_table(FILE *text, FILE *data, uint64_t *state, unsigned columns, unsigned rows, unsigned values) {
  for (unsigned c = 0; c < columns; c++) (void)fprintf(data, "f%u,", c);
  (void)fputs("class\n", data);
  for (unsigned r = 0; r < rows; r++) {
    unsigned signs = 0;
    for (unsigned c = 0; c < columns; c++) {
      unsigned value = below(state, values);
      signs += c < 4 && !value;
      (void)fprintf(data, "%c,", 'a' + value);
    }
    (void)fputs(below(state, 10) < 2 * signs + 1 ? "yes\n" : "no\n", data);
  }
  (void)fputs("table data class class positive yes\n", text);
}

static void make_conjunctions(FILE *text, FILE *data, uint64_t *state) {
  make_table(text, data, state, 24, 1500, 3);
  (void)fputs("space conjunctions\nrequire false_positives = 0\nrequire covered >= 2\nprefer general\n", text);
}

static void make_rules(FILE *text, FILE *data, uint64_t *state) {
  make_table(text, data, state, 9, 2000, 2);
  (void)fputs("space rules\nrequire term_length <= 2\nrequire terms <= 4\nprefer min errors + 10*terms within 200\n",
              text);
}

static const struct {
  const char *name;
  void (*make)(FILE *, FILE *, uint64_t *);
} jobs[] = {{"sets", make_sets}, {"strings", make_strings}, {"conjunctions", make_conjunctions}, {"rules", make_rules}};

typedef struct {
  XXH3_state_t hash;
  uint64_t count;
} Checksum;

static kii_status add_batch(void *argument, const kii_batch *batch) {
  Checksum *sum = argument;
  XXH3_64bits_update(&sum->hash, batch->data, batch->size);
  sum->count += batch->count;
  return KII_OK;
}

static kii_status generate(Invocation *invocation, size_t job, uint64_t seed) {
  char *text = NULL, *data = NULL;
  size_t sizes[2] = {0};
  FILE *files[] = {open_memstream(&text, &sizes[0]), open_memstream(&data, &sizes[1])};
  if (!files[0] || !files[1]) usage_error("out of memory");
  jobs[job].make(files[0], files[1], &seed);
  if (fclose(files[0]) || fclose(files[1])) usage_error("out of memory");
  kii_problem_release(invocation->problem);
  invocation->problem = NULL;
  kii_status status =
      add_source(invocation,
                 (kii_source){.text = text, .files = &(kii_file){"data", data, sizes[1]}, .file_count = 1, .sealed = 1},
                 &invocation->problem);
  free(text);
  free(data);
  return status;
}

/* Threads double up to `most`. */
static kii_status sweep(Invocation *invocation, size_t job, uint64_t seed, unsigned most, bool *agreed) {
  kii_status status = generate(invocation, job, seed);
  uint64_t first = 0;
  double alone = 0;
  for (unsigned threads = 1; status == KII_OK && threads <= most;
       threads = threads < most && 2 * threads > most ? most : 2 * threads) {
    Checksum sum = {0};
    const char *count = "";
    XXH3_64bits_reset(&sum.hash);
    double start = clock_seconds();
    kii_solver_free(invocation->solver);
    status = kii_solver_new(invocation->problem, &(kii_options){.threads = threads, .limits = limits_now(invocation)},
                            &invocation->solver, &invocation->error);
    if (status == KII_OK) status = kii_solve(invocation->solver, KII_ALL, add_batch, &sum, &invocation->error);
    double seconds = clock_seconds() - start;
    if (status == KII_OK) status = kii_count(invocation->solver, &count, &invocation->error);
    if (status != KII_OK) break;
    uint64_t digest = XXH3_64bits_digest(&sum.hash);
    if (threads == 1) first = digest, alone = seconds;
    bool same = digest == first && strtoull(count, NULL, 10) == sum.count;
    *agreed &= same;
    printf("%-13s %5llu %7u %11llu %8.3f %11.3g %7.2f  %016llx%s\n", jobs[job].name, (unsigned long long)seed, threads,
           (unsigned long long)sum.count, seconds, (double)sum.count / seconds, alone / seconds,
           (unsigned long long)digest, same ? "" : " DIFFERS");
    if (fflush(stdout)) status = KII_CALLBACK_FAILED;
  }
  return status;
}

int run_bench(Invocation *invocation) {
  uint64_t seed = option_number(invocation, O_SEED, 0, 0, UINT64_MAX);
  unsigned most = (unsigned)option_number(invocation, O_THREADS, kii_default_threads(), 1, 1024);
  double until = clock_seconds() + (double)option_number(invocation, O_SOAK, 0, 1, 100000000);
  kii_status status = KII_OK;
  bool agreed = true;
  if (invocation->count)
    usage_error("`kii bench` makes its own problems, and takes no '%s'", invocation->arguments->text);
  printf("space          seed threads   solutions  seconds  per second speedup  checksum\n");
  do {
    for (size_t job = 0; job < LENGTH(jobs) && status == KII_OK; job++)
      status = sweep(invocation, job, seed, most, &agreed);
    seed++;
  } while (status == KII_OK && agreed && clock_seconds() < until);
  if (!agreed) (void)fputs("kii: the solutions differ between runs; the machine or KII is at fault\n", stderr);
  return conclude(invocation, status, agreed ? EXIT_DONE : EXIT_NONE);
}
