#include "base/stack.h"

typedef struct StackChunk {
  struct StackChunk *next;
  size_t size;
} StackChunk;

void stack_extend(Stack *stack, size_t size) {
  StackChunk *current = stack->top.chunk;
  StackChunk **link = current ? &current->next : &stack->first;
  if (!*link || (*link)->size <= size) {
    size_t grown = current ? MIN(2 * current->size, 4 << 20) : 16384;
    size_t bytes = MAX(grown, 2 * size + 8) & ~(size_t)7;
    StackChunk *rest = *link ? (*link)->next : NULL;
    *link = scope_resize(stack->scope, *link, bytes + sizeof(StackChunk), 1);
    **link = (StackChunk){rest, bytes};
  }
  char *start = (char *)(*link + 1);
  stack->top = (StackMark){*link, start, start + (*link)->size};
}
