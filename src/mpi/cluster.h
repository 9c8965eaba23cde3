/* `kii-mpi`: one search over many processes. A thread of rank 0 is the hub: it grants pieces, relays the incumbent, and
 * writes all output. */
#ifndef KII_MPI_CLUSTER_H
#define KII_MPI_CLUSTER_H

#include "cli/cli.h"

#include <mpi.h>

typedef enum Tag {
  TAG_CLAIM,  /* a piece and a bound; the answer is whether it is granted, and the least bound */
  TAG_AGREE,  /* a value; the answer, once all have sent one, is the least */
  TAG_OUTPUT, /* solutions; the answer says that they were written */
  TAG_DONE,   /* the digits of a count, or nothing; the answer, once all have sent it, is the exit status */
  TAG_ANSWER,
} Tag;

/* Carries the hub's answers, so that the hub does not take those for rank 0 as questions. */
extern MPI_Comm answers;

/* MPI's own waits spin, and would take a CPU from the search. */
void await_message(MPI_Comm channel, MPI_Status *status);
/* Ends every rank. */
_Noreturn void abandon(int exit_status);

typedef struct Hub {
  Invocation *invocation;
  int size;
} Hub;

void *run_hub(void *hub);

#endif
