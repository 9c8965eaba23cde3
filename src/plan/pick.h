/* Picking words that are at least a distance from all that were picked before. */
#ifndef KII_PLAN_PICK_H
#define KII_PLAN_PICK_H

#include "base/family.h"

#include <kii/solver.h>

typedef struct Picker Picker;
Picker *picker_new(Scope *scope, kii_metric metric, uint32_t distance);
/* Returns whether the word is picked. */
bool picker_offer(Picker *picker, Word word);

/* The part of a picker for KII_HAMMING. */
typedef struct HammingPicker HammingPicker;
HammingPicker *hamming_picker_new(Scope *scope, uint32_t distance);
bool hamming_picker_offer(HammingPicker *picker, Word word);

#endif
