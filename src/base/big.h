/* Counts of any size. Only the GMP calls that allocate nothing are used, because GMP aborts on failure. */
#ifndef KII_BASE_BIG_H
#define KII_BASE_BIG_H

#include "base/hash.h"
#include "base/text.h"

#include <gmp.h>

/* Zeroed, it is 0. The last limb is never 0. */
typedef ARRAY(mp_limb_t) Big;

/* sum += addend * factor */
void big_add_times(Scope *scope, Big *sum, const Big *addend, uint64_t factor);
void big_add_small(Scope *scope, Big *sum, uint64_t addend);
void big_set_power_of_two(Scope *scope, Big *big, size_t exponent);
void big_set(Scope *scope, Big *big, const Big *value);
/* big -= part * factor, which must not exceed it. */
void big_subtract_times(Big *big, const Big *part, uint64_t factor);
/* Leaves the remainder in `big` and returns the quotient, which must be less than `bound`. */
uint32_t big_divide(Scope *scope, Big *big, const Big *divisor, uint32_t bound, Big *scratch);
int big_compare(const Big *a, const Big *b);
/* Exactly uniform below `bound`, which must be positive. */
void big_draw(Scope *scope, Big *big, const Big *bound, Random *random);
void big_write(Text *out, const Big *big);

#endif
