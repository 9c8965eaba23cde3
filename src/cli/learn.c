/* The commands that learn and use models. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

static void put_quoted(FILE *out, const char *name) {
  (void)fputc('"', out);
  for (const char *c = name; *c; c++)
    (void)fprintf(out, (unsigned char)*c < ' ' || *c == '"' || *c == '\\' ? "\\x%02x" : "%c", *c);
  (void)fputc('"', out);
}

/* `TABLE --class COLUMN` is the statement `table "TABLE" class "COLUMN"`. */
static kii_status read_table_operand(Invocation *invocation) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) usage_error("out of memory");
  (void)fputs("table ", out);
  put_quoted(out, file_source(invocation, take_operand(invocation, "a table")).name);
  (void)fputs(" class ", out);
  put_quoted(out, invocation->value[O_CLASS]);
  if (fclose(out)) usage_error("out of memory");
  kii_status status = add_source(invocation, (kii_source){.name = "<--class>", .text = text}, &invocation->problem);
  free(text);
  return status;
}

static double penalty_of(const Invocation *invocation) {
  const char *text = invocation->value[O_PENALTY];
  char *end = NULL;
  double penalty = text ? strtod(text, &end) : 0;
  if (text && (*end || !(penalty > 0))) usage_error("--penalty takes a positive number, not '%s'", text);
  return penalty;
}

static void refuse_bare_table(const Invocation *invocation) {
  for (size_t i = 0; i < invocation->count; i++) {
    const char *ending =
        invocation->arguments[i].option == OPTION_COUNT ? strrchr(invocation->arguments[i].text, '.') : NULL;
    if (ending && (!strcasecmp(ending, ".csv") || !strcasecmp(ending, ".tsv") || !strcasecmp(ending, ".arff")))
      usage_error("say which column of %s holds the classes, with --class COLUMN; give further tables with -e 'table "
                  "\"FILE\" class COLUMN'",
                  invocation->arguments[i].text);
  }
}

int run_learn(Invocation *invocation) {
  kii_learning options = {.method = (kii_method)option_choice(invocation, O_METHOD, KII_GROWN),
                          .penalty = penalty_of(invocation),
                          .beam = (unsigned)option_number(invocation, O_BEAM, 1, 1, 10000),
                          .folds = (unsigned)option_number(invocation, O_FOLDS, 0, 2, 1000000),
                          .seed = option_number(invocation, O_SEED, 0, 0, UINT64_MAX),
                          .threads = (unsigned)option_number(invocation, O_THREADS, 0, 1, 1024),
                          .note = show_note};
  kii_model *model = NULL;
  kii_status status = invocation->value[O_CLASS] ? read_table_operand(invocation) : KII_OK;
  if (status == KII_OK) refuse_bare_table(invocation), status = read_knowledge(invocation);
  if (status == KII_OK && !invocation->problem)
    usage_error("`kii learn` needs a table, as in `kii learn data.csv --class COLUMN`");
  options.limits = limits_now(invocation);
  if (status == KII_OK) status = kii_learn(invocation->problem, &options, &model, &invocation->error);
  bool saved = !model || !invocation->value[O_OUTPUT] || save_file(invocation->value[O_OUTPUT], kii_model_text(model));
  if (model) (void)fputs(kii_model_summary(model), stdout);
  kii_model_free(model);
  return conclude(invocation, status, saved ? EXIT_DONE : EXIT_BAD);
}

int run_predict(Invocation *invocation) {
  kii_source file = file_source(invocation, take_operand(invocation, "a model and a table")),
             table = file_source(invocation, take_operand(invocation, "a table after the model"));
  kii_model *model = NULL;
  if (invocation->count)
    usage_error("`kii predict` takes one model and one table, and not also '%s'", invocation->arguments->text);
  file.encoding = NULL;
  kii_status status = kii_model_read(invocation->context, &file, &model, &invocation->error);
  if (status == KII_OK) status = kii_predict(model, &table, write_batch, show_note, invocation, &invocation->error);
  kii_model_free(model);
  return conclude(invocation, status, EXIT_DONE);
}
