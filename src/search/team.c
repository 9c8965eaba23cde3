/* The only OpenMP region. Work is shared through the frontier, never through OpenMP's tasks, so any number of
 * threads will do, down to the one that a caller's own region leaves. */
#include "search/search.h"

#include <omp.h>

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

void team_run(Scope *scope, Crew *crew, unsigned threads, void (*work)(void *, unsigned, Trap *),
              void (*abandon)(void *), void *context) {
  kii_error first = {0};
  _Atomic bool failed = false;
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
