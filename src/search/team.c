/* The only OpenMP region. Work is shared through the frontier, never through OpenMP's tasks, so any number of
 * threads will do, down to the one that a caller's own region leaves. */
#include "search/search.h"

#include <omp.h>
#include <pthread.h>

typedef struct {
  void (*work)(void *, unsigned, Trap *);
  void *context;
  unsigned index;
  Trap trap;
} Member;

static void run_member(void *argument) {
  Member *member = argument;
  member->work(member->context, member->index, &member->trap);
}

static void *wait_at(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

/* libgomp ends the process if the system refuses it a thread, so the threads are tried first. Where some are refused,
 * half of the room is left for the work itself. */
static unsigned threads_to_be_had(Scope *scope, Crew *crew, unsigned wanted) {
  if (crew->refused || wanted <= MAX(crew->tried, 1)) return MIN(wanted, MAX(crew->tried, 1));
  pthread_t *threads = scope_resize(scope, NULL, wanted, sizeof *threads);
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  unsigned started = 0;
  pthread_mutex_lock(&gate);
  while (started + 1 < wanted && !pthread_create(&threads[started], NULL, wait_at, &gate)) started++;
  pthread_mutex_unlock(&gate);
  for (unsigned i = 0; i < started; i++) pthread_join(threads[i], NULL);
  pthread_mutex_destroy(&gate);
  scope_release(scope, threads);
  crew->refused = started + 1 < wanted;
  return crew->tried = crew->refused ? 1 + started / 2 : wanted;
}

void team_run(Scope *scope, Crew *crew, unsigned threads, void (*work)(void *, unsigned, Trap *),
              void (*abandon)(void *), void *context) {
  kii_error first = {0};
  _Atomic bool failed = false;
  threads = threads_to_be_had(scope, crew, threads);
  crew->teamed |= threads > 1;
#pragma omp parallel num_threads(threads) if (threads > 1)
  {
    Member member = {.work = work, .context = context, .index = (unsigned)omp_get_thread_num()};
    if (attempt(&member.trap, run_member, &member) != KII_OK) {
      /* Relaxed: only the winner writes the error, and it is read after the region's barrier. */
      if (!atomic_exchange_explicit(&failed, true, memory_order_relaxed)) first = member.trap.error;
      if (abandon) abandon(context);
    }
  }
  if (first.status != KII_OK) fail_with(scope, &first);
}

void crew_dismiss(Crew *crew) {
  if (crew->teamed && !omp_get_level()) omp_pause_resource_all(omp_pause_soft);
  crew->teamed = false;
}
