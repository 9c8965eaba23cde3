/* Picking, in order, the solutions that are at least a distance from all that were picked before. */
#ifndef KII_PLAN_PICK_H
#define KII_PLAN_PICK_H

#include "plan/plan.h"

typedef struct Picking {
  kii_metric metric;
  uint32_t distance;
  bool (*take)(void *context, Word word); /* returns whether more are wanted */
  void (*pause)(void *context);           /* called now and then, so that what was taken can be shown */
  void *context;
} Picking;

/* By KII_HAMMING or KII_EDIT. */
void pick_strings(const Plan *plan, Scope *scope, const Picking *picking);
/* By KII_ITEMS, from a listing of `symbols_writer`. */
void pick_sets(Listing *listing, Scope *scope, const Picking *picking);

#endif
