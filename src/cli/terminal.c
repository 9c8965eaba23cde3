/* Output, messages, progress and signals. */
#include "cli/cli.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include <unistd.h>

static kii_cancel *interruption;
/* Relaxed throughout: it only decides whether a line needs clearing. */
static _Atomic bool progress_shown;

/* A blocked read or write does not see the cancellation, so a timer ends the process soon after. */
static void on_signal(int number) {
  static const char message[] = "kii: interrupted; the output is incomplete\n";
  if (number == SIGALRM) _exit(write(STDERR_FILENO, message, sizeof message - 1) ? EXIT_LIMIT : EXIT_BAD);
  kii_cancel_request(interruption); // NOLINT(bugprone-signal-handler): it stores one atomic flag
  alarm(1);
}

const kii_cancel *catch_signals(void) {
  interruption = kii_cancel_new();
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  for (const int *number = (const int[]){SIGINT, SIGTERM, SIGALRM, 0}; interruption && *number; number++) {
    struct sigaction before;
    if (!sigaction(*number, NULL, &before) && before.sa_handler != SIG_IGN)
      sigaction(*number, &(struct sigaction){.sa_handler = on_signal}, NULL);
  }
  return interruption;
}

static void clear_progress(void) {
  if (atomic_exchange_explicit(&progress_shown, false, memory_order_relaxed)) (void)fputs("\r\033[K", stderr);
}

void show_progress(void *context, uint64_t subsets) {
  Invocation *invocation = context;
  double seconds = clock_seconds() - invocation->started;
  uint64_t printed = atomic_load_explicit(&invocation->printed, memory_order_relaxed);
  if (seconds < invocation->progress_at + 0.3 || (printed && isatty(STDOUT_FILENO))) return;
  invocation->progress_at = seconds;
  atomic_store_explicit(&progress_shown, true, memory_order_relaxed);
  (void)fprintf(stderr, "\r%.0f s, about %llu subsets searched", seconds, (unsigned long long)subsets);
  if (printed) (void)fprintf(stderr, ", %llu solutions printed", (unsigned long long)printed);
  (void)fputs("\033[K", stderr);
}

void show_note(void *context, const char *note) {
  (void)context;
  clear_progress();
  (void)fprintf(stderr, "kii: note: %s\n", note);
}

kii_status write_batch(void *context, const kii_batch *batch) {
  Invocation *invocation = context;
  if (atomic_load_explicit(&progress_shown, memory_order_relaxed) && isatty(STDOUT_FILENO)) clear_progress();
  for (size_t done = 0; done < batch->size;) {
    ssize_t written = write(STDOUT_FILENO, batch->data + done, batch->size - done);
    if (written < 0 && errno == EAGAIN) poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, -1);
    else if (written < 0 && errno != EINTR) return invocation->write_error = errno, KII_CALLBACK_FAILED;
    done += written > 0 ? (size_t)written : 0;
  }
  atomic_fetch_add_explicit(&invocation->printed, batch->count, memory_order_relaxed);
  return KII_OK;
}

void print_error(const Invocation *invocation) {
  const kii_error *error = &invocation->error;
  bool lists = invocation->command == SOLVE || invocation->command == SAMPLE || invocation->command == PICK ||
               invocation->command == CLASSIFY;
  if (error->line) (void)fprintf(stderr, "%s:%u:%u: %s\n", error->file, error->line, error->column, error->message);
  else if (error->status == KII_BAD_INPUT) (void)fprintf(stderr, "kii: %s\n", error->message);
  else
    (void)fprintf(stderr, "kii: %s; %s\n", error->message,
                  lists ? "the list is incomplete" : "the work is incomplete, so there is no answer");
}

static void print_statistics(Invocation *invocation) {
  const char *text = NULL;
  if (kii_describe(invocation->solver, KII_PLAN, &text, NULL) == KII_OK)
    (void)fprintf(stderr, "%sseconds: %.3f\n", text, clock_seconds() - invocation->started);
}

int conclude(Invocation *invocation, kii_status status, int done) {
  clear_progress();
  if ((fflush(stdout) || ferror(stdout)) && !invocation->write_error) invocation->write_error = errno;
  if (invocation->write_error == EPIPE) return status == KII_OK ? done : EXIT_DONE;
  if (invocation->write_error) {
    (void)fprintf(stderr, "kii: cannot write the output: %s; it is incomplete\n", strerror(invocation->write_error));
    return EXIT_BAD;
  }
  if (status != KII_OK) print_error(invocation);
  else if (invocation->value[O_STATS] && invocation->solver) print_statistics(invocation);
  return status == KII_OK ? done : status == KII_BAD_INPUT ? EXIT_BAD : EXIT_LIMIT;
}
