/* A list of sets of symbols, called rows: held as bit sets when they are dense, else as sorted lists. */
#ifndef KII_BASE_FAMILY_H
#define KII_BASE_FAMILY_H

#include "base/bits.h"

typedef struct Family {
  Scope *scope;
  uint32_t symbols;
  size_t words, count;
  bool dense;
  bool ranged;          /* sparse, but a list has the bounds at which its row begins and ceases to have symbols */
  ARRAY(Bits) bits;     /* dense: `words` for each row */
  Numbers members;      /* sparse: all rows, one after another */
  ARRAY(size_t) starts; /* sparse: where each row begins, and where the last one ends */
} Family;

/* A row's members in increasing order, or the symbols of a hypothesis. */
typedef struct Word {
  const uint32_t *at;
  size_t length;
} Word;

Family *family_new(Scope *scope, uint32_t symbols, bool dense);
/* A dense family of empty rows, for the caller to fill. */
Family *family_blank(Scope *scope, uint32_t symbols, size_t rows);
/* Whether `rows` rows with `members` members in all are better held as bit sets. */
bool family_suits_bits(uint32_t symbols, size_t rows, size_t members);
/* The members may come in any order, and repeat. */
void family_add(Family *family, Word members);
void family_add_bits(Family *family, const Bits *members);
void family_add_row(Family *family, const Family *from, size_t row);

static inline const Bits *family_bits(const Family *dense, size_t row) { return dense->bits.at + row * dense->words; }

static inline Word family_list(const Family *sparse, size_t row) {
  const size_t *starts = sparse->starts.at;
  return (Word){sparse->members.at + starts[row], starts[row + 1] - starts[row]};
}

/* A row of a family that is not ranged. `scratch` has room for all symbols. */
Word family_row(const Family *family, size_t row, uint32_t *scratch);
/* Adds the row's members to `set`. */
void family_mark(const Family *family, size_t row, Bits *set);
bool family_meets(const Family *family, size_t row, const Bits *set);
size_t family_members(const Family *family);
/* Row s of the result lists the rows that have symbol s. */
Family *family_transpose(Scope *scope, const Family *family, bool dense);
/* The distinct rows, cut down to `kept`. If `merged` is given, it receives each row's new number. */
Family *family_distinct(Scope *scope, const Family *family, const Bits *kept, bool dense, uint32_t *merged);
/* The same rows, with those that share symbols close together. A search that takes rows in this order leaves few
 * symbols half decided, so its states repeat, and it finishes one independent part before it starts the next. */
Family *family_by_neighbourhood(Scope *scope, const Family *family);
/* The distinct rows, in dictionary order. */
Family *family_sorted(Scope *scope, const Family *family);

/* Ranged families take rows from their like, and give them to dense ones. They can be marked, met and made distinct. */
Family *family_of_ranges(Scope *scope, uint32_t symbols);
/* Adds a bound to the last row. Bounds come in increasing order, and two equal ones cancel. */
void family_add_bound(Family *ranged, uint32_t symbol);
/* The end of the range that begins at bound `i`. */
static inline uint32_t range_end(const Family *ranged, Word bounds, size_t i) {
  return i + 1 < bounds.length ? bounds.at[i + 1] : ranged->symbols;
}
/* Rows with the same `kept` symbols, and bounds only at those. */
Family *family_cut_ranges(Scope *scope, const Family *ranged, const Bits *kept);
/* Adds the rows to a dense family, but for most of those that include another. */
void family_add_least(Family *family, const Family *ranged);

/* For `qsort`: of uint32_t, and of Word in dictionary order. */
int compare_numbers(const void *a, const void *b);
int compare_words(const void *a, const void *b);

#endif
