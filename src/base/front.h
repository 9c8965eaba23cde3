/* Pareto fronts of points of `width` costs, where lower is better. */
#ifndef KII_BASE_FRONT_H
#define KII_BASE_FRONT_H

#include "base/scope.h"

#include <string.h>

enum { FRONT_WIDTH_LIMIT = 16 };

/* The points' costs, one point after another. */
typedef Integers Front;

static inline bool no_worse(const int64_t *a, const int64_t *b, size_t width) {
  for (size_t d = 0; d < width; d++)
    if (a[d] > b[d]) return false;
  return true;
}

/* Whether some point of the front is no worse than this one. */
static inline bool front_reaches(const Front *front, const int64_t *point, size_t width) {
  for (size_t p = 0; p < front->count; p += width)
    if (no_worse(front->at + p, point, width)) return true;
  return false;
}

/* Adds the point, unless the front reaches it, and drops the points that it beats. */
static inline bool front_offer(Scope *scope, Front *front, const int64_t *point, size_t width) {
  if (front_reaches(front, point, width)) return false;
  RESERVE(scope, *front, front->count + width);
  size_t kept = 0;
  for (size_t p = 0; p < front->count; p += width) {
    if (no_worse(point, front->at + p, width)) continue;
    memmove(front->at + kept, front->at + p, width * sizeof *point);
    kept += width;
  }
  memcpy(front->at + kept, point, width * sizeof *point);
  front->count = kept + width;
  return true;
}

#endif
