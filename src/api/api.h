/* What the files of the public API share. A problem or an automaton is its root node. */
#ifndef KII_API_API_H
#define KII_API_API_H

#include "plan/tasks.h"
#include "read/read.h"

#include <kii/kii.h>

struct kii_cancel {
  _Atomic bool requested;
};

/* Everything that one call, or one solver, allocates and fails with. */
typedef struct Session {
  Trap trap;
  Budget budget;
  Scope scope;
} Session;

void session_open(Session *session, const kii_limits *limits);
void budget_set(Budget *budget, const kii_limits *limits);
/* Copies the outcome to `error`, which may be NULL, and returns its status. */
kii_status report(const kii_error *outcome, kii_error *error);
/* Runs `work` in a session of its own, and closes that. */
kii_status with_session(const kii_limits *limits, void (*work)(Scope *scope, void *arguments), void *arguments,
                        kii_error *error);

static inline const Node *node_of(const void *handle) { return handle; }

struct kii_solver {
  Session session;
  Scope call; /* closed when the next call begins */
  kii_options options;
  Crew crew;
  const Node *problem;
  Plan settings;
  const Knowledge *only;
  Plan *whole, *plan; /* without and with `only` */
  Writer writer;
  Text header, text;
  Listing *listing;
  bool header_due;
};

/* Begins a call on a solver. A failure from here on returns from the calling function. */
#define SOLVER_TRY(solver, error) \
  jmp_buf escape; \
  (solver)->session.trap.escape = &escape; \
  if (setjmp(escape)) return solver_failed(solver, error)

kii_status solver_failed(kii_solver *solver, kii_error *error);
/* Ends the previous call's listing and frees its memory. Returns the scope of this one. */
Scope *solver_call(kii_solver *solver);
const Plan *solver_plan(kii_solver *solver);
Job solver_job(kii_solver *solver, Purpose purpose);
/* Fails unless the solutions are finitely many. */
void solver_require_finite(kii_solver *solver, const char *advice);
/* Fails with the status that a callback returned, unless that is KII_OK. */
void solver_obey(kii_solver *solver, kii_status status);
kii_status succeed(kii_error *error);

#endif
