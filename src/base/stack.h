/* A worker's arena. States are built on descent, and dropped by returning to a mark. */
#ifndef KII_BASE_STACK_H
#define KII_BASE_STACK_H

#include "base/scope.h"

typedef struct StackMark {
  struct StackChunk *chunk;
  char *free, *end;
} StackMark;

/* Initialise `scope` and zero the rest. */
typedef struct Stack {
  Scope *scope;
  struct StackChunk *first;
  StackMark top;
} Stack;

void stack_extend(Stack *stack, size_t size);

/* Room for `size` bytes, not zeroed, that the next call overwrites unless `stack_keep` keeps them. */
static inline void *stack_room(Stack *stack, size_t size) {
  if (size >= (uintptr_t)stack->top.end - (uintptr_t)stack->top.free) stack_extend(stack, size);
  return stack->top.free;
}

static inline void stack_keep(Stack *stack, size_t size) { stack->top.free += (size + 7) & ~(size_t)7; }

static inline void *stack_push(Stack *stack, size_t size) {
  void *room = stack_room(stack, size);
  stack_keep(stack, size);
  return room;
}

#endif
