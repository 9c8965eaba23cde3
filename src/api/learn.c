#include "learn/learn.h"

#include "api/api.h"

#include <stdlib.h>

/* Past the time limit, the steps that cannot stop early get as long again, and at least this. */
enum { GRACE_SECONDS = 5 };

struct kii_model {
  Session session;
  Pool *pool;
  const Predictor *predictor;
  const char *text, *summary;
};

typedef struct {
  kii_model *model;
  const void *input, *options;
} Request;

/* A model that was learnt is read back from its own text, so it predicts as its file will. */
static void load(kii_model *model, const kii_source *source) {
  Scope *scope = &model->session.scope;
  const Node *lines = read_model(maker_new(scope, model->pool), source);
  Text text = {.scope = scope};
  model->predictor = predictor_new(scope, lines, source->name ? source->name : "<text>");
  for (size_t i = 0; i < lines->count; i++) text_add(&text, lines->child[i]->child[2]->bytes), text_put(&text, "\n");
  model->text = text_slice(&text).at;
}

/* The time limit ends the search for better rules, and is no failure. */
static void learn(void *argument) {
  Request *request = argument;
  kii_model *model = request->model;
  kii_learning options = request->options ? *(const kii_learning *)request->options : (kii_learning){0};
  Scope *scope = scope_child(&model->session.scope);
  Crew *crew = scope_copy(
      scope, &(Crew){.threads = options.threads ? MIN(options.threads, 1024) : kii_default_threads()}, sizeof(Crew));
  Lesson lesson = *lesson_new(scope, knowledge_of(scope, request->input, (Notes){options.note, options.user}), options);
  Text text = {.scope = scope}, summary = {.scope = scope}, validation = {.scope = scope};
  double now = seconds_now();
  lesson.deadline = model->session.budget.deadline;
  if (lesson.deadline > 0) model->session.budget.deadline += MAX(options.limits.seconds, GRACE_SECONDS);
  Theory theory = theory_learn(scope, crew, &lesson, lesson.space->examples->used,
                               lesson.deadline > 0 ? now + (lesson.deadline - now) / (options.folds + 1) : 0);
  if (options.folds) write_validation(&lesson, crew, &validation);
  crew_dismiss(crew);
  model->session.budget.deadline = 0; /* there is a model, however late */
  write_model(&lesson, &theory, &text);
  write_summary(&lesson, &theory, &summary);
  text_add(&summary, text_slice(&validation));
  model->summary = scope_copy(&model->session.scope, summary.at, summary.size);
  load(model, &(kii_source){.name = "<model>", .text = text_slice(&text).at});
  scope_close(scope);
}

static void read_file(void *argument) { load(((Request *)argument)->model, ((Request *)argument)->input); }

static kii_status make_model(void (*work)(void *), Pool *pool, Request request, const kii_limits *limits,
                             kii_model **result, kii_error *error) {
  kii_model *model = *result = request.model = calloc(1, sizeof *model);
  if (!model) return report(&(kii_error){.status = KII_MEMORY_LIMIT, .message = "out of memory"}, error);
  session_open(&model->session, limits);
  model->pool = pool;
  model->summary = "";
  if (attempt(&model->session.trap, work, &request) == KII_OK) return succeed(error);
  kii_status status = report(&model->session.trap.error, error);
  kii_model_free(model);
  *result = NULL;
  return status;
}

kii_status kii_learn(const kii_problem *problem, const kii_learning *options, kii_model **model, kii_error *error) {
  return make_model(learn, node_of(problem)->pool, (Request){NULL, problem, options}, options ? &options->limits : NULL,
                    model, error);
}

kii_status kii_model_read(kii_context *context, const kii_source *source, kii_model **model, kii_error *error) {
  return make_model(read_file, (Pool *)context, (Request){NULL, source, NULL}, &source->limits, model, error);
}

void kii_model_free(kii_model *model) {
  if (model) scope_close(&model->session.scope);
  free(model);
}

const char *kii_model_text(const kii_model *model) { return model->text; }
const char *kii_model_summary(const kii_model *model) { return model->summary; }

typedef struct {
  const kii_model *model;
  const kii_source *table;
  kii_sink sink;
  Notes notes;
} Prediction;

static void predict(Scope *scope, void *argument) {
  const Prediction *self = argument;
  const Predictor *predictor = self->model->predictor;
  const Node *sheet = read_table(maker_new(scope, self->model->pool), self->table, &predictor->space->examples->folded);
  Text out = {.scope = scope};
  predict_rows(predictor, sheet, self->notes, &out);
  kii_status status =
      self->sink(self->notes.context, &(kii_batch){out.at, out.size, CONTENT(sheet, Sheet)->lines.count});
  if (status != KII_OK) fail(scope, status, "the callback did not take the classes");
}

kii_status kii_predict(const kii_model *model, const kii_source *table, kii_sink sink,
                       void (*note)(void *, const char *), void *user, kii_error *error) {
  return with_session(&table->limits, predict, &(Prediction){model, table, sink, {note, user}}, error);
}
