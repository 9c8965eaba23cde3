#include "api/api.h"

#include <stdlib.h>

const char *kii_version(void) { return PACKAGE_VERSION; }

void budget_set(Budget *budget, const kii_limits *given) {
  kii_limits limits = given ? *given : (kii_limits){0};
  budget->limit = limits.bytes ? limits.bytes : host_memory() / 2;
  budget->deadline = limits.seconds > 0 ? seconds_now() + limits.seconds : 0;
  budget->cancel = limits.cancel ? &limits.cancel->requested : NULL;
}

void session_open(Session *session, const kii_limits *limits) {
  atomic_init(&session->budget.used, 0);
  budget_set(&session->budget, limits);
  session->trap.escape = NULL;
  session->scope = (Scope){.trap = &session->trap, .budget = &session->budget};
}

kii_status succeed(kii_error *error) {
  if (error) error->status = KII_OK, error->line = error->column = 0, error->file[0] = error->message[0] = 0;
  return KII_OK;
}

/* A message may have been cut in the middle of a character. */
static void trim_partial_character(char *text) {
  size_t size = strlen(text), start = size;
  while (start && (text[start - 1] & 0xc0) == 0x80) start--;
  if (start && text[start - 1] & 0x80 && size - start + 1 < (size_t)__builtin_clz(~((unsigned)text[start - 1] << 24)))
    text[start - 1] = 0;
}

kii_status report(const kii_error *outcome, kii_error *error) {
  if (!error) return outcome->status;
  *error = *outcome;
  for (char *c = error->message; *c; c++) /* what a file holds must not steer a terminal */
    if ((unsigned char)*c < ' ' && *c != '\t' && *c != '\n') *c = '?';
  trim_partial_character(error->message);
  trim_partial_character(error->file);
  return outcome->status;
}

typedef struct {
  void (*work)(Scope *, void *);
  Scope *scope;
  void *arguments;
} Call;

static void run_call(void *argument) {
  Call *call = argument;
  call->work(call->scope, call->arguments);
}

kii_status with_session(const kii_limits *limits, void (*work)(Scope *, void *), void *arguments, kii_error *error) {
  Session session;
  session_open(&session, limits);
  kii_status status = attempt(&session.trap, run_call, &(Call){work, &session.scope, arguments});
  scope_close(&session.scope);
  return status == KII_OK ? succeed(error) : report(&session.trap.error, error);
}

kii_context *kii_context_new(void) { return (kii_context *)pool_new(); }

void kii_context_free(kii_context *context) {
  if (context) pool_release((Pool *)context);
}

kii_cancel *kii_cancel_new(void) { return calloc(1, sizeof(kii_cancel)); }
/* Pairs with nothing: the flag publishes no data. */
void kii_cancel_request(kii_cancel *cancel) { atomic_store_explicit(&cancel->requested, true, memory_order_relaxed); }
void kii_cancel_free(kii_cancel *cancel) { free(cancel); }

typedef struct {
  const void *first, *second;
  kii_problem **problem;
} Operands;

static void read_source(Scope *scope, void *argument) {
  Operands *operands = argument;
  if (!operands->first || !operands->second) fail(scope, KII_BAD_INPUT, "the context or the source is NULL");
  *operands->problem =
      (kii_problem *)node_retain(read_problem(maker_new(scope, (Pool *)operands->first), operands->second));
}

kii_status kii_problem_read(kii_context *context, const kii_source *source, kii_problem **problem, kii_error *error) {
  *problem = NULL;
  return with_session(source ? &source->limits : NULL, read_source, &(Operands){context, source, problem}, error);
}

static void integrate(Scope *scope, void *argument) {
  Operands *operands = argument;
  if (!operands->first || !operands->second) fail(scope, KII_BAD_INPUT, "a problem is NULL");
  const Node *a = node_of(operands->first), *b = node_of(operands->second);
  *operands->problem = (kii_problem *)node_retain(a == b ? a : NODE(maker_new(scope, a->pool), JOIN, NO_BYTES, a, b));
}

kii_status kii_problem_integrate(const kii_problem *a, const kii_problem *b, kii_problem **problem, kii_error *error) {
  *problem = NULL;
  return with_session(&(kii_limits){.bytes = SIZE_MAX}, integrate, &(Operands){a, b, problem}, error);
}

kii_problem *kii_problem_retain(const kii_problem *problem) { return (kii_problem *)node_retain(node_of(problem)); }
void kii_problem_release(kii_problem *problem) { node_release(node_of(problem)); }
uint64_t kii_problem_hash(const kii_problem *problem) { return node_of(problem)->hash; }
