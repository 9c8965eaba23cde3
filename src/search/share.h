/* What a worker does between subsets: it shares work with other threads, and with other shards. */
#ifndef KII_SEARCH_SHARE_H
#define KII_SEARCH_SHARE_H

#include "search/engine.h"

/* Work is counted in steps of the cheapest kind, and so many bytes of output count as one. */
enum { POLL_WORK = 128, FIRST_POLL_WORK = 24, STEP_BYTES = 128 };

/* Looks at the limits, and at what other threads need. */
void worker_poll(Worker *worker);
/* Leaves all that is left to the frontier, so that the thread is free. */
void worker_park(Worker *worker);
/* For the subset that was just entered, perhaps `again`. Returns false if it is another shard's. */
bool worker_take_share(Worker *worker, Subset *subset, bool again);

#endif
