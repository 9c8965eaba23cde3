#include "leaf/leaf.h"

#include <stdarg.h>
#include <stdio.h>

Leaf leaf_make(Scope *scope, const LeafOps *ops, int order, const char *format, ...) {
  enum { DESCRIPTION_SIZE = 120 };
  char *description = NEW(scope, char, DESCRIPTION_SIZE);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(description, DESCRIPTION_SIZE, format, arguments);
  va_end(arguments);
  return (Leaf){.ops = ops, .description = description, .order = order};
}

bool step_undecided(const Leaf *leaf, void *local, void **state, Step *step) {
  (void)leaf, (void)local, (void)state;
  step->idle = false;
  return true;
}
