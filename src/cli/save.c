/* Writing a file so that no half of it ever replaces a good one. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_whole(int descriptor, const char *text, bool durable) {
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  bool written = file && fputs(text, file) >= 0 && !fflush(file) && (!durable || !fsync(descriptor));
  int reason = errno;
  if (file && fclose(file)) return false;
  errno = reason;
  return written;
}

/* A link is followed, and a file keeps its permissions. A device or a pipe is written to, not replaced. */
static bool replace(const char *given, const char *text) {
  char real[PATH_MAX], temporary[PATH_MAX + 8];
  struct stat old;
  bool exists = !stat(given, &old);
  if (exists && !S_ISREG(old.st_mode)) return write_whole(open(given, O_WRONLY), text, false);
  const char *path = exists && realpath(given, real) ? real : given;
  mode_t mask = umask(0);
  umask(mask);
  (void)snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
  int descriptor = mkstemp(temporary);
  if (descriptor < 0) return false;
  fchmod(descriptor, exists ? old.st_mode & 07777 : 0666 & ~mask);
  if (write_whole(descriptor, text, true) && !rename(temporary, path)) return true;
  int reason = errno;
  unlink(temporary);
  errno = reason;
  return false;
}

bool save_file(const char *path, const char *text) {
  if (replace(path, text)) return true;
  (void)fprintf(stderr, "kii: cannot write %s: %s; it was left as it was\n", path, strerror(errno));
  return false;
}
