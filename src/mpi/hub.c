#include "mpi/cluster.h"

#include <gmp.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
  Invocation *invocation;
  int size, agreed, done;
  int64_t bound, least;
  void *claimed;
  mpz_t total;
  bool infinite;
} Ledger;

MPI_Comm answers;

void await_message(MPI_Comm channel, MPI_Status *status) {
  int arrived = 0;
  for (long pause = 1000; MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, channel, &arrived, status), !arrived;
       pause += pause < 500000 ? pause / 8 : 0)
    nanosleep(&(struct timespec){0, pause}, NULL);
}

void abandon(int exit_status) {
  MPI_Abort(MPI_COMM_WORLD, exit_status);
  _Exit(exit_status);
}

static void answer(int rank, int64_t first, int64_t second) {
  MPI_Send((int64_t[]){first, second}, 2, MPI_INT64_T, rank, TAG_ANSWER, answers);
}

static void answer_all(const Ledger *ledger, int64_t value) {
  for (int rank = 0; rank < ledger->size; rank++) answer(rank, value, 0);
}

static int compare_pieces(const void *a, const void *b) { return memcmp(a, b, sizeof(uint64_t)); }

/* Each takes the message's bytes, and returns them unless it keeps them. */

static void *take_claim(Ledger *ledger, int rank, int64_t *message) {
  void *const *found = tsearch(message, &ledger->claimed, compare_pieces);
  if (!found) abandon(EXIT_LIMIT);
  if (message[1] < ledger->bound) ledger->bound = message[1];
  answer(rank, *found == message, ledger->bound);
  return *found == message ? NULL : message;
}

static void take_value(Ledger *ledger, int64_t value) {
  if (value < ledger->least) ledger->least = value;
  if (++ledger->agreed < ledger->size) return;
  answer_all(ledger, ledger->least);
  tdestroy(ledger->claimed, free);
  ledger->claimed = NULL;
  ledger->agreed = 0;
  ledger->bound = ledger->least = INT64_MAX;
}

static void take_count(Ledger *ledger, const char *digits) {
  mpz_t part;
  ledger->infinite |= !strcmp(digits, "infinite");
  if (!mpz_init_set_str(part, digits, 10)) mpz_add(ledger->total, ledger->total, part);
  mpz_clear(part);
  ledger->done++;
}

/* The run ends well only when every rank has said that it is done. */
static int conclude_all(Ledger *ledger) {
  Invocation *invocation = ledger->invocation;
  bool none = invocation->command == SOLVE && !mpz_sgn(ledger->total);
  if (invocation->command == COUNT) gmp_printf(ledger->infinite ? "infinite\n" : "%Zd\n", ledger->total);
  if (none) (void)fputs("kii: no solutions; `kii explain` shows why\n", stderr);
  return conclude(invocation, KII_OK, none ? EXIT_NONE : EXIT_DONE);
}

void *run_hub(void *argument) {
  const Hub *hub = argument;
  Ledger ledger = {.invocation = hub->invocation, .size = hub->size, .bound = INT64_MAX, .least = INT64_MAX};
  mpz_init(ledger.total);
  while (ledger.done < ledger.size) {
    MPI_Status status;
    int size = 0;
    await_message(MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &size);
    void *message = calloc((size_t)size + 1, 1);
    if (!message) abandon(EXIT_LIMIT);
    MPI_Recv(message, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (status.MPI_TAG == TAG_CLAIM) message = take_claim(&ledger, status.MPI_SOURCE, message);
    else if (status.MPI_TAG == TAG_AGREE) take_value(&ledger, *(int64_t *)message);
    else if (status.MPI_TAG == TAG_DONE) take_count(&ledger, message);
    else if (write_batch(ledger.invocation, &(kii_batch){message, (size_t)size, 0}) == KII_OK)
      answer(status.MPI_SOURCE, 0, 0);
    else abandon(conclude(ledger.invocation, KII_CALLBACK_FAILED, EXIT_DONE));
    free(message);
  }
  answer_all(&ledger, conclude_all(&ledger));
  tdestroy(ledger.claimed, free);
  mpz_clear(ledger.total);
  return NULL;
}
