/* Status codes and errors. The library reports through these and never prints, exits or aborts. */
#ifndef KII_STATUS_H
#define KII_STATUS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KII_API extern "C" __attribute__((visibility("default")))
#else
#define KII_API __attribute__((visibility("default")))
#endif

typedef enum kii_status {
  KII_OK = 0,
  KII_BAD_INPUT,       /* a mistake in a statement, a file or an argument */
  KII_TIME_LIMIT,      /* the time limit passed */
  KII_MEMORY_LIMIT,    /* the memory limit was reached, or an allocation failed */
  KII_WORK_LIMIT,      /* a closure, a front or a list of candidates outgrew its budget */
  KII_CANCELLED,       /* kii_cancel_request was called */
  KII_STOPPED,         /* a callback asked to stop */
  KII_CALLBACK_FAILED, /* a callback reported a failure of its own */
} kii_status;

/* Owned by the caller. Every call that takes one also accepts NULL. */
typedef struct kii_error {
  kii_status status;
  uint32_t line, column; /* from 1; both 0 when the error has no position */
  char file[1024];
  char message[1024]; /* what is wrong and what to do, without the position */
} kii_error;

/* The library's version, as "major.minor.patch". The text is static. */
KII_API const char *kii_version(void);

#endif
