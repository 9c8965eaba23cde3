/* libFuzzer targets for every parser. KII_FUZZ names one; scripts/fuzz builds and runs them. What parses is also
 * planned and searched a little, under tight limits. */
#include <kii/kii.h>
#include <stdlib.h>
#include <string.h>

static const char table[] = "a,n,b,c\nx,1,yes,p\ny,2.5,no,q\nz,3,?,q\n";
static const kii_limits limits = {.seconds = 0.03, .bytes = 64 << 20};

/* The input is the file `f`, or else the text itself. */
static const char *const targets[][2] = {
    {"problem", NULL},
    {"regex", NULL},
    {"rows", "space sets\nhit f\nprefer minimal"},
    {"words", "space strings matching revcomp(words f)"},
    {"att", "space strings matching revcomp(automaton f)"},
    {"table", "space conjunctions\ntable f class c positive p\nprefer min errors"},
    {"weights", "space sets\nweights f\nprefer max weight"},
    {"theory", "space rules\ntable t class c positive p\ntheory f goal g choices"},
    {"hypothesis", "space rules\ntable t class c positive p\nrequire terms <= 1"},
    {"cursor", "space sets\nitems a b c d"},
    {"model", NULL},
};

static kii_status ignore(void *user, const kii_batch *batch) {
  (void)user, (void)batch;
  return KII_OK;
}

static void use_model(kii_context *context, const kii_source *source) {
  kii_model *model = NULL;
  if (!kii_model_read(context, source, &model, NULL))
    kii_predict(model, &(kii_source){.text = table}, ignore, NULL, NULL, NULL);
  kii_model_free(model);
}

static void use_problem(kii_context *context, const kii_source *source, const char *target, const char *text) {
  kii_problem *problem = NULL;
  kii_solver *solver = NULL;
  const char *answer = NULL;
  int found = 0;
  if (!kii_problem_read(context, source, &problem, NULL) &&
      !kii_solver_new(problem, &(kii_options){.threads = 1, .limits = limits, .format = KII_JSONL}, &solver, NULL)) {
    if (!strcmp(target, "cursor")) kii_begin(solver, 9, text, NULL);
    kii_solve(solver, 9, ignore, NULL, NULL);
    kii_count(solver, &answer, NULL);
    kii_solver_allow(solver, 1, &limits);
    kii_explain(solver, strcmp(target, "hypothesis") != 0 ? NULL : text, &found, &answer, NULL);
  }
  kii_solver_free(solver);
  kii_problem_release(problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *target = getenv("KII_FUZZ");
  size_t t = 0;
  while (target && t + 1 < sizeof targets / sizeof *targets && strcmp(targets[t][0], target) != 0) t++;
  static const char before[] = "space strings matching ";
  char *whole = calloc(sizeof before + size, 1), *text = memcpy(stpcpy(whole, before), data, size);
  kii_file files[] = {{"f", text, size}, {"t", table, sizeof table - 1}, {"e", "a b\nb c\n", 8}};
  kii_source source = {.text = targets[t][1] ? targets[t][1]
                               : t == 1      ? whole
                                             : text,
                       .files = files,
                       .file_count = 3,
                       .sealed = 1,
                       .limits = limits};
  kii_context *context = kii_context_new();
  if (!strcmp(targets[t][0], "model")) use_model(context, &source);
  else use_problem(context, &source, targets[t][0], text);
  kii_context_free(context);
  free(whole);
  return 0;
}
