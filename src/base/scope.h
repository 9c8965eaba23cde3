/* Ownership and failure. A scope owns memory and clean-ups. A failure unwinds to the nearest `attempt`,
 * whose caller closes the scope, so no path can leak and no caller checks for NULL. */
#ifndef KII_BASE_SCOPE_H
#define KII_BASE_SCOPE_H

#include <kii/status.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define NONE UINT32_MAX

/* The limits that all threads of one job share. */
typedef struct Budget {
  _Atomic size_t used;
  size_t limit;
  double deadline; /* on the clock of `seconds_now`; 0 for none */
  const _Atomic bool *cancel;
} Budget;

/* Where one thread's failures land. */
typedef struct Trap {
  jmp_buf *escape;
  kii_error error;
} Trap;

/* Used by one thread at a time. Initialise the first two fields and zero the rest. */
typedef struct Scope {
  Trap *trap;
  Budget *budget; /* NULL once the memory has outlived its job */
  struct Block *blocks;
  struct Cleanup *cleanups;
  char *free, *end;
} Scope;

typedef struct Position {
  const char *file;
  uint32_t line, column;
} Position;

/* Runs `work`. Returns KII_OK, or the status of the failure, which is then in `trap->error`. */
kii_status attempt(Trap *trap, void (*work)(void *), void *argument);
_Noreturn void fail(Scope *scope, kii_status status, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void fail_at(Scope *scope, Position at, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void fail_with(Scope *scope, const kii_error *error);
/* Fails if the job was cancelled or is out of time. Every long loop calls this. */
void scope_poll(Scope *scope);
/* The same, in a loop whose turns are too short to read the clock in each. */
static inline void scope_poll_turn(Scope *scope, size_t turn) {
  if (turn % 4096 == 4095) scope_poll(scope);
}
double seconds_now(void);

/* Zeroed, aligned to 16 bytes, and freed when the scope closes. */
void *scope_alloc(Scope *scope, size_t count, size_t size) __attribute__((returns_nonnull));
void *scope_copy(Scope *scope, const void *data, size_t size) __attribute__((returns_nonnull));
/* Resizes a block that this function returned (NULL makes one). New bytes are not zeroed. */
void *scope_resize(Scope *scope, void *block, size_t count, size_t size) __attribute__((returns_nonnull));
/* Frees a block of `scope_resize` early. */
void scope_release(Scope *scope, void *block);
/* Calls `cleanup` when the scope closes, latest first; or at once, if that cannot be recorded. */
void scope_defer(Scope *scope, void (*cleanup)(void *), void *argument);
/* A scope that closes with its parent, unless it is closed first. */
Scope *scope_child(Scope *parent);
/* Frees everything. The scope is then empty and can be used again. */
void scope_close(Scope *scope);
/* Memory that no scope owns, for blocks that threads share. `size` is charged to the budget. */
void *budget_alloc(Scope *scope, size_t size) __attribute__((returns_nonnull));
void budget_free(Budget *budget, void *block, size_t size);

#define NEW(scope, type, count) ((type *)scope_alloc(scope, count, sizeof(type)))

/* Growable arrays. Their memory belongs to the scope that is passed, which must always be the same. */
#define ARRAY(type) \
  struct { \
    type *at; \
    size_t count, capacity; \
  }
void *array_grow(Scope *scope, void *at, size_t *capacity, size_t need, size_t size) __attribute__((returns_nonnull));
#define RESERVE(scope, array, need) \
  ((need) > (array).capacity || !(array).at \
       ? (void)((array).at = array_grow(scope, (array).at, &(array).capacity, need, sizeof(__typeof__(*(array).at)))) \
       : (void)0)
/* The value is evaluated first, so it may use the same array. */
#define PUSH(scope, array, ...) \
  do { \
    __typeof__(*(array).at) pushed_ = __VA_ARGS__; \
    RESERVE(scope, array, (array).count + 1); \
    (array).at[(array).count++] = pushed_; \
  } while (0)

/* Visits anything that has `at` and `count`, by pointer. */
#define EACH(item, array) \
  for (const __typeof__(*(array).at) *item = (array).at; item && item < (array).at + (array).count; item++)

typedef ARRAY(uint32_t) Numbers;
typedef ARRAY(int64_t) Integers;

#endif
