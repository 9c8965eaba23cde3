#include "base/big.h"

#include <inttypes.h>

_Static_assert(GMP_NUMB_BITS == 64, "limbs are 64 bits");

static void trim(Big *big) {
  while (big->count && !big->at[big->count - 1]) big->count--;
}

static void widen(Scope *scope, Big *big, size_t limbs) {
  RESERVE(scope, *big, limbs);
  while (big->count < limbs) big->at[big->count++] = 0;
}

void big_add_times(Scope *scope, Big *sum, const Big *addend, uint64_t factor) {
  size_t n = addend->count;
  if (!n) return;
  widen(scope, sum, MAX(sum->count, n + 1) + 1);
  mp_limb_t carry = mpn_addmul_1(sum->at, addend->at, (mp_size_t)n, factor);
  mpn_add_1(sum->at + n, sum->at + n, (mp_size_t)(sum->count - n), carry);
  trim(sum);
}

void big_add_small(Scope *scope, Big *sum, uint64_t addend) {
  mp_limb_t limb = addend;
  big_add_times(scope, sum, &(Big){&limb, addend != 0, 1}, 1);
}

void big_set_power_of_two(Scope *scope, Big *big, size_t exponent) {
  big->count = 0;
  widen(scope, big, exponent / 64 + 1);
  big->at[exponent / 64] = (mp_limb_t)1 << exponent % 64;
}

void big_set(Scope *scope, Big *big, const Big *value) {
  big->count = 0;
  big_add_times(scope, big, value, 1);
}

void big_subtract_times(Big *big, const Big *part, uint64_t factor) {
  size_t n = part->count;
  if (!n || !factor) return;
  mp_limb_t borrow = mpn_submul_1(big->at, part->at, (mp_size_t)n, factor);
  if (big->count > n) mpn_sub_1(big->at + n, big->at + n, (mp_size_t)(big->count - n), borrow);
  trim(big);
}

uint32_t big_divide(Scope *scope, Big *big, const Big *divisor, uint32_t bound, Big *scratch) {
  uint32_t least = 0;
  while (bound - least > 1) {
    uint32_t middle = least + (bound - least) / 2;
    scratch->count = 0;
    big_add_times(scope, scratch, divisor, middle);
    if (big_compare(scratch, big) <= 0) least = middle;
    else bound = middle;
  }
  big_subtract_times(big, divisor, least);
  return least;
}

int big_compare(const Big *a, const Big *b) {
  if (a->count != b->count) return a->count < b->count ? -1 : 1;
  return a->count ? mpn_cmp(a->at, b->at, (mp_size_t)a->count) : 0;
}

void big_draw(Scope *scope, Big *big, const Big *bound, Random *random) {
  size_t n = bound->count;
  do {
    widen(scope, big, n);
    for (size_t i = 0; i < n; i++) big->at[i] = random_next(random);
    big->at[n - 1] >>= __builtin_clzl(bound->at[n - 1]);
    trim(big);
  } while (big_compare(big, bound) >= 0);
}

void big_write(Text *out, const Big *big) {
  Scope *scope = scope_child(out->scope);
  Big left = {0}, groups = {0};
  big_set(scope, &left, big);
  do {
    PUSH(scope, groups,
         left.count ? mpn_divrem_1(left.at, 0, left.at, (mp_size_t)left.count, 10000000000000000000U) : 0);
    trim(&left);
  } while (left.count);
  for (size_t i = groups.count; i--;)
    text_format(out, "%0*" PRIu64, i + 1 == groups.count ? 1 : 19, (uint64_t)groups.at[i]);
  scope_close(scope);
}
