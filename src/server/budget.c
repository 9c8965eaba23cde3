#include "server/server.h"

/* A ticket is served once fewer than `threads` earlier ones are unfinished. The lock is held. */
static void wait_for_turn(ThreadBudget *budget, Request *request) {
  for (uint64_t ticket = budget->tickets++; ticket >= budget->served + budget->threads;)
    pthread_cond_wait(&budget->change, &budget->lock);
  request->has_turn = true;
}

static void end_turn(ThreadBudget *budget, Request *request) {
  if (!request->has_turn) return;
  request->has_turn = false;
  budget->served++;
  pthread_cond_broadcast(&budget->change);
}

void budget_begin(Request *request, bool lasting) {
  ThreadBudget *budget = &request->server->budget;
  pthread_mutex_lock(&budget->lock);
  unsigned busy = ++budget->working;
  if (lasting) wait_for_turn(budget, request);
  unsigned taken = budget->working + budget->helpers, idle = taken < budget->threads ? budget->threads - taken : 0;
  request->helpers = idle < budget->threads / busy ? idle : budget->threads / busy - (budget->threads >= busy);
  budget->helpers += request->helpers;
  pthread_mutex_unlock(&budget->lock);
  kii_solver_allow(request->solver, 1 + request->helpers, NULL);
}

/* The solver calls this about every 20 ms. */
void budget_yield(void *argument, uint64_t subsets) {
  Request *request = argument;
  ThreadBudget *budget = &request->server->budget;
  (void)subsets;
  pthread_mutex_lock(&budget->lock);
  end_turn(budget, request);
  wait_for_turn(budget, request);
  pthread_mutex_unlock(&budget->lock);
}

void budget_end(Request *request) {
  ThreadBudget *budget = &request->server->budget;
  pthread_mutex_lock(&budget->lock);
  end_turn(budget, request);
  budget->working--;
  budget->helpers -= request->helpers;
  pthread_mutex_unlock(&budget->lock);
}
