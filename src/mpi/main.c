#include "mpi/cluster.h"

#include <pthread.h>
#include <string.h>

typedef struct {
  Invocation invocation; /* first, so that a runner can find the rest */
  kii_cluster cluster;
  pthread_mutex_t lock; /* one question at a time, so that an answer needs no name */
  uint64_t solutions;
} Rank;

static int64_t ask_hub(Rank *rank, Tag tag, const void *message, size_t size, int64_t *second) {
  int64_t answer[2];
  MPI_Status status;
  pthread_mutex_lock(&rank->lock);
  MPI_Send(message, (int)size, MPI_BYTE, 0, (int)tag, MPI_COMM_WORLD);
  await_message(answers, &status);
  MPI_Recv(answer, 2, MPI_INT64_T, 0, TAG_ANSWER, answers, MPI_STATUS_IGNORE);
  pthread_mutex_unlock(&rank->lock);
  if (second) *second = answer[1];
  return answer[0];
}

static int claim(void *rank, uint64_t piece, int64_t *bound) {
  return (int)ask_hub(rank, TAG_CLAIM, (int64_t[]){(int64_t)piece, *bound}, 2 * sizeof(int64_t), bound);
}
static void agree(void *rank, int64_t *value) { *value = ask_hub(rank, TAG_AGREE, value, sizeof *value, NULL); }

static kii_status send_batch(void *argument, const kii_batch *batch) {
  Rank *rank = argument;
  rank->solutions += batch->count;
  if (batch->count || !rank->cluster.index) ask_hub(rank, TAG_OUTPUT, batch->data, batch->size, NULL);
  /* No solution may reach the hub before rank 0's header. */
  if (!batch->count) MPI_Barrier(answers);
  return KII_OK;
}

static int run_rank(Invocation *invocation) {
  Rank *rank = (Rank *)invocation;
  Hub hub = {invocation, (int)rank->cluster.size};
  pthread_t thread = {0};
  char listed[24];
  const char *count = listed;
  if (invocation->value[O_COUNT] || invocation->value[O_SHARD] || invocation->value[O_ORDER] ||
      invocation->value[O_STATS])
    usage_error("kii-mpi lists every solution, in no order, so it takes no -n, --shard, --order or --stats");
  if (!rank->cluster.index && pthread_create(&thread, NULL, run_hub, &hub)) abandon(EXIT_LIMIT);
  invocation->value[O_UNORDERED] = "";
  kii_status status = open_solver(invocation);
  /* Ranks that read different files would claim pieces of different trees. */
  int64_t hash = status == KII_OK ? (int64_t)(kii_problem_hash(invocation->problem) >> 1) : 0, least = hash;
  if (status == KII_OK) agree(rank, &least);
  if (least != hash)
    (void)fputs("kii: the ranks did not all read the same problem and files\n", stderr), abandon(EXIT_BAD);
  if (status == KII_OK)
    status = invocation->command == COUNT
                 ? kii_count(invocation->solver, &count, &invocation->error)
                 : kii_solve(invocation->solver, KII_ALL, send_batch, rank, &invocation->error);
  if (status != KII_OK) print_error(invocation), abandon(status == KII_BAD_INPUT ? EXIT_BAD : EXIT_LIMIT);
  (void)snprintf(listed, sizeof listed, "%llu", (unsigned long long)rank->solutions);
  int exit_status = (int)ask_hub(rank, TAG_DONE, count, strlen(count), NULL);
  if (!rank->cluster.index) pthread_join(thread, NULL);
  return exit_status;
}

int main(int argc, char **argv) {
  static Rank rank = {.lock = PTHREAD_MUTEX_INITIALIZER};
  int provided = 0, index = 0, size = 0;
  rank.invocation = (Invocation){.command = argc > 1 ? command_named(argv[1]) : COMMAND_COUNT,
                                 .started = clock_seconds(),
                                 .cluster = &rank.cluster};
  if (rank.invocation.command != SOLVE && rank.invocation.command != COUNT)
    usage_error("usage: mpiexec -n RANKS kii-mpi solve|count [FILE...] [OPTION]...");
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  if (provided < MPI_THREAD_MULTIPLE) usage_error("this MPI library does not support threads");
  MPI_Comm_rank(MPI_COMM_WORLD, &index);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_dup(MPI_COMM_WORLD, &answers);
  rank.cluster = (kii_cluster){(uint32_t)index, (uint32_t)size, claim, agree, &rank};
  int status = run_command(&rank.invocation, run_rank, argc, argv);
  MPI_Finalize();
  return status;
}
