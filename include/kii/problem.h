/* Problems: immutable knowledge (H, C, P). Any number of threads may use one problem, or one context, at once. */
#ifndef KII_PROBLEM_H
#define KII_PROBLEM_H

#include <kii/status.h>

/* Problems of one context store equal subtrees once, and only they can be integrated. */
typedef struct kii_context kii_context;
typedef struct kii_problem kii_problem;
typedef struct kii_cancel kii_cancel;

/* NULL if memory is short. The caller frees it, before or after its problems. */
KII_API kii_context *kii_context_new(void);
KII_API void kii_context_free(kii_context *context);

/* A flag that stops every call that was given it. NULL if memory is short. The caller frees it after those calls. */
KII_API kii_cancel *kii_cancel_new(void);
/* Safe on any thread, and in a signal handler. */
KII_API void kii_cancel_request(kii_cancel *cancel);
KII_API void kii_cancel_free(kii_cancel *cancel);

/* Zero means no limit on time, and half of the host's memory. */
typedef struct kii_limits {
  double seconds;
  size_t bytes;
  const kii_cancel *cancel;
} kii_limits;

/* A file that is passed from memory. */
typedef struct kii_file {
  const char *name;
  const char *data;
  size_t size;
} kii_file;

/* Statements, and where the files that they name are found. It is borrowed for the call. Unused fields are zero. */
typedef struct kii_source {
  const char *name; /* for messages; with no `text`, the path of the file to read */
  const char *text; /* with a `size` of 0, it ends at its first zero byte */
  size_t size;
  const char *directory; /* that paths are relative to; by default the file's, or the working one */
  const char *encoding;  /* of files, as iconv names it; UTF-8 by default */
  const kii_file *files; /* looked at before the disk */
  size_t file_count;
  int sealed; /* if nonzero, the disk is never read */
  kii_limits limits;
} kii_source;

/* Reads the statements and every file that they name. The caller releases `*problem`. */
KII_API kii_status kii_problem_read(kii_context *context, const kii_source *source, kii_problem **problem,
                                    kii_error *error);
/* Takes constant time, and leaves both operands as they were. The caller releases `*problem`. */
KII_API kii_status kii_problem_integrate(const kii_problem *a, const kii_problem *b, kii_problem **problem,
                                         kii_error *error);
/* Returns its argument, with one more reference for the caller to release. */
KII_API kii_problem *kii_problem_retain(const kii_problem *problem);
/* Accepts NULL. */
KII_API void kii_problem_release(kii_problem *problem);
/* A hash of the statements and of their files' content. It is the same in every process. */
KII_API uint64_t kii_problem_hash(const kii_problem *problem);

#endif
