#include "base/scope.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct Block {
  _Alignas(16) struct Block *next;
  struct Block **link;
  size_t size;
} Block;

typedef struct Cleanup {
  struct Cleanup *next;
  void (*run)(void *);
  void *argument;
} Cleanup;

/* Small requests share a block, except where the address sanitizer should see each one's bounds. */
#ifdef KII_SEPARATE_ALLOCATIONS
enum { SMALL = 0, SHARED_BLOCK = 0 };
#else
enum { SMALL = 1024, SHARED_BLOCK = 8192 - sizeof(Block) };
#endif

kii_status attempt(Trap *trap, void (*work)(void *), void *argument) {
  jmp_buf escape;
  jmp_buf *outer = trap->escape;
  trap->escape = &escape;
  if (setjmp(escape)) {
    trap->escape = outer;
    return trap->error.status;
  }
  work(argument);
  trap->escape = outer;
  return KII_OK;
}

void fail_with(Scope *scope, const kii_error *error) {
  scope->trap->error = *error;
  longjmp(*scope->trap->escape, 1);
}

void fail(Scope *scope, kii_status status, const char *format, ...) {
  kii_error error = {.status = status};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  fail_with(scope, &error);
}

void fail_at(Scope *scope, Position at, const char *format, ...) {
  kii_error error = {.status = KII_BAD_INPUT, .line = at.line, .column = at.column};
  (void)snprintf(error.file, sizeof error.file, "%s", at.file ? at.file : "");
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  fail_with(scope, &error);
}

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void scope_poll(Scope *scope) {
  const Budget *budget = scope->budget;
  /* Relaxed: the flag publishes no data. */
  if (budget->cancel && atomic_load_explicit(budget->cancel, memory_order_relaxed))
    fail(scope, KII_CANCELLED, "interrupted");
  if (budget->deadline > 0 && seconds_now() > budget->deadline)
    fail(scope, KII_TIME_LIMIT, "the time limit was reached");
}

/* The counter orders nothing, so all its operations are relaxed. */
static void refund(Budget *budget, size_t size) {
  if (budget) atomic_fetch_sub_explicit(&budget->used, size, memory_order_relaxed);
}

static void *reallocate(Scope *scope, void *old, size_t old_size, size_t size, bool zeroed) {
  Budget *budget = scope->budget;
  size_t before = atomic_fetch_add_explicit(&budget->used, size - old_size, memory_order_relaxed);
  bool allowed = size <= budget->limit && before - old_size <= budget->limit - size;
  void *block = !allowed ? NULL : zeroed ? calloc(1, size) : realloc(old, size);
  if (block) return block;
  refund(budget, size - old_size);
  if (allowed) fail(scope, KII_MEMORY_LIMIT, "out of memory");
  fail(scope, KII_MEMORY_LIMIT, "the memory limit of %zu MB was reached; raise it or narrow the problem",
       budget->limit >> 20);
}

void *budget_alloc(Scope *scope, size_t size) { return reallocate(scope, NULL, 0, size, false); }

void budget_free(Budget *budget, void *block, size_t size) {
  refund(budget, size);
  free(block);
}

static size_t bytes_for(Scope *scope, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
    fail(scope, KII_MEMORY_LIMIT, "out of memory");
  return bytes;
}

static void *adopt(Scope *scope, Block *block, size_t size) {
  *block = (Block){.next = scope->blocks, .link = &scope->blocks, .size = size};
  if (block->next) block->next->link = &block->next;
  scope->blocks = block;
  return block + 1;
}

static void *zeroed_block(Scope *scope, size_t size) {
  size += sizeof(Block);
  return adopt(scope, reallocate(scope, NULL, 0, size, true), size);
}

void *scope_alloc(Scope *scope, size_t count, size_t size) {
  size_t bytes = bytes_for(scope, count, size);
  if (bytes >= SMALL) return zeroed_block(scope, bytes);
  bytes = (bytes + 15) & ~(size_t)15;
  if (!scope->free || bytes > (size_t)(scope->end - scope->free)) {
    scope->free = zeroed_block(scope, SHARED_BLOCK);
    scope->end = scope->free + SHARED_BLOCK;
  }
  scope->free += bytes;
  return scope->free - bytes;
}

/* One zero byte follows the copy, so a copy of text is a C string. */
void *scope_copy(Scope *scope, const void *data, size_t size) {
  void *copy = scope_alloc(scope, size + 1, 1);
  return size ? memcpy(copy, data, size) : copy;
}

void *scope_resize(Scope *scope, void *block, size_t count, size_t size) {
  size_t bytes = bytes_for(scope, count, size) + sizeof(Block);
  if (!block) return adopt(scope, budget_alloc(scope, bytes), bytes);
  Block *moved = (Block *)block - 1;
  moved = reallocate(scope, moved, moved->size, bytes, false);
  moved->size = bytes;
  *moved->link = moved;
  if (moved->next) moved->next->link = &moved->next;
  return moved + 1;
}

void scope_release(Scope *scope, void *block) {
  if (!block) return;
  Block *header = (Block *)block - 1;
  *header->link = header->next;
  if (header->next) header->next->link = header->link;
  budget_free(scope->budget, header, header->size);
}

void *array_grow(Scope *scope, void *at, size_t *capacity, size_t need, size_t size) {
  size_t grown = MAX(need + 8, *capacity + *capacity / 2);
  char *moved = scope_resize(scope, at, grown, size);
  *capacity = grown;
  return moved;
}

typedef struct {
  Scope *scope;
  Cleanup cleanup;
} Deferral;

static void record_cleanup(void *argument) {
  Deferral *deferral = argument;
  Cleanup *cleanup = NEW(deferral->scope, Cleanup, 1);
  *cleanup = deferral->cleanup;
  deferral->scope->cleanups = cleanup;
}

void scope_defer(Scope *scope, void (*cleanup)(void *), void *argument) {
  Deferral deferral = {scope, {scope->cleanups, cleanup, argument}};
  if (attempt(scope->trap, record_cleanup, &deferral) == KII_OK) return;
  cleanup(argument);
  fail_with(scope, &scope->trap->error);
}

static void close_child(void *child) { scope_close(child); }

Scope *scope_child(Scope *parent) {
  Scope *child = NEW(parent, Scope, 1);
  *child = (Scope){.trap = parent->trap, .budget = parent->budget};
  scope_defer(parent, close_child, child);
  return child;
}

void scope_close(Scope *scope) {
  for (Cleanup *cleanup = scope->cleanups; cleanup; cleanup = cleanup->next) cleanup->run(cleanup->argument);
  for (Block *block = scope->blocks, *next = NULL; block; block = next) {
    next = block->next;
    budget_free(scope->budget, block, block->size);
  }
  *scope = (Scope){.trap = scope->trap, .budget = scope->budget};
}
