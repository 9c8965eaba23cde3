/* The files of `--data`. A record is whole and durable under its name, or it is not there. */
#include "server/server.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int disk_open(const char *path) {
  mkdir(path, 0700);
  int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory >= 0 && !flock(directory, LOCK_EX | LOCK_NB)) return directory;
  (void)fprintf(stderr, "kii: cannot use %s: %s\n", path,
                errno == EWOULDBLOCK ? "another server is using it" : strerror(errno));
  if (directory >= 0) close(directory);
  return -1;
}

json_t *disk_read(int directory, const char *name) {
  int descriptor = openat(directory, name, O_RDONLY | O_CLOEXEC);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
  json_t *record = file ? json_loadf(file, 0, NULL) : NULL;
  if (file) (void)fclose(file);
  return record;
}

/* One record is written at a time, so one temporary name serves all, and a crash leaves at most that file. */
bool disk_write(int directory, const char *name, const json_t *record) {
  static const char temporary[] = "incoming";
  int descriptor = openat(directory, temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  bool written = file && !json_dumpf(record, file, JSON_COMPACT) && !fflush(file) && !fsync(descriptor);
  if (file && fclose(file)) written = false;
  if (written && !renameat(directory, temporary, directory, name) && !fsync(directory)) return true;
  unlinkat(directory, temporary, 0);
  unlinkat(directory, name, 0);
  return false;
}
