#include "base/family.h"

#include "base/hash.h"

#include <stdlib.h>

enum { POLLED_WORDS = 1 << 20 };

int compare_numbers(const void *a, const void *b) {
  uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
  return (x > y) - (x < y);
}

Family *family_new(Scope *scope, uint32_t symbols, bool dense) {
  Family *family = NEW(scope, Family, 1);
  *family = (Family){.scope = scope, .symbols = symbols, .words = words_for(symbols), .dense = dense};
  if (dense) {
    RESERVE(scope, family->bits, 1);
    return family;
  }
  RESERVE(scope, family->members, 1);
  PUSH(scope, family->starts, 0);
  return family;
}

bool family_suits_bits(uint32_t symbols, size_t rows, size_t members) {
  return symbols <= 128 || rows * words_for(symbols) <= members;
}

static Bits *add_dense(Family *family, size_t rows) {
  family->bits.count = (family->count + rows) * family->words;
  RESERVE(family->scope, family->bits, family->bits.count);
  Bits *first = family->bits.at + family->count * family->words;
  for (size_t from = family->count * family->words, to = 0; from < family->bits.count; from = to) {
    to = MIN(family->bits.count, (from / POLLED_WORDS + 1) * POLLED_WORDS);
    bits_clear(family->bits.at + from, to - from);
    if (to % POLLED_WORDS == 0) scope_poll(family->scope);
  }
  family->count += rows;
  return first;
}

Family *family_blank(Scope *scope, uint32_t symbols, size_t rows) {
  Family *family = family_new(scope, symbols, true);
  add_dense(family, rows);
  return family;
}

static uint32_t *sparse_room(Family *family, size_t members) {
  RESERVE(family->scope, family->members, family->members.count + members);
  return family->members.at + family->members.count;
}

static void end_sparse(Family *family, size_t members) {
  family->members.count += members;
  PUSH(family->scope, family->starts, family->members.count);
  family->count++;
}

void family_add(Family *family, Word members) {
  if (family->dense) {
    Bits *row = add_dense(family, 1);
    for (size_t i = 0; i < members.length; i++) bits_add(row, members.at[i]);
    return;
  }
  uint32_t *row = sparse_room(family, members.length);
  bool sorted = true;
  for (size_t i = 0; i < members.length; i++) {
    row[i] = members.at[i];
    sorted &= !i || row[i - 1] <= row[i];
  }
  if (!sorted) qsort(row, members.length, sizeof *row, compare_numbers);
  size_t kept = 0;
  for (size_t i = 0; i < members.length; i++)
    if (!kept || row[kept - 1] != row[i]) row[kept++] = row[i];
  end_sparse(family, kept);
}

void family_add_bits(Family *family, const Bits *members) {
  size_t n = family->words;
  if (family->dense) bits_copy(add_dense(family, 1), members, n);
  else end_sparse(family, bits_list(members, n, sparse_room(family, bits_count(members, n))));
}

void family_add_row(Family *family, const Family *from, size_t row) {
  if (from->dense) family_add_bits(family, family_bits(from, row));
  else if (from->ranged && family->dense) family_mark(from, row, add_dense(family, 1));
  else family_add(family, family_list(from, row));
}

Word family_row(const Family *family, size_t row, uint32_t *scratch) {
  if (!family->dense) return family_list(family, row);
  return (Word){scratch, bits_list(family_bits(family, row), family->words, scratch)};
}

void family_mark(const Family *family, size_t row, Bits *set) {
  if (family->dense) {
    bits_or(set, family_bits(family, row), family->words);
    return;
  }
  Word list = family_list(family, row);
  if (family->ranged)
    for (size_t i = 0; i < list.length; i += 2) bits_add_range(set, list.at[i], range_end(family, list, i));
  else
    for (size_t i = 0; i < list.length; i++) bits_add(set, list.at[i]);
}

bool family_meets(const Family *family, size_t row, const Bits *set) {
  if (family->dense) return bits_meet(family_bits(family, row), set, family->words);
  Word list = family_list(family, row);
  for (size_t i = 0; i < list.length; i += 1U + family->ranged)
    for (uint32_t s = list.at[i]; s < (family->ranged ? range_end(family, list, i) : list.at[i] + 1); s++)
      if (bits_has(set, s)) return true;
  return false;
}

size_t family_members(const Family *family) {
  size_t members = family->members.count;
  for (size_t i = 0; i < family->bits.count; i++) members += ones(family->bits.at[i]);
  return members;
}

/* Transposes 64 by 64 bits by swapping ever smaller blocks across the diagonal. */
static void transpose_block(Bits block[64]) {
  Bits mask = UINT32_MAX;
  for (unsigned half = 32; half; half /= 2, mask ^= mask << half)
    for (unsigned base = 0; base < 64; base += 2 * half)
      for (unsigned i = base; i < base + half; i++) {
        Bits moved = (block[i] >> half ^ block[i + half]) & mask;
        block[i] ^= moved << half;
        block[i + half] ^= moved;
      }
}

static void transpose_dense(const Family *from, Family *to) {
  for (size_t first = 0; first < from->count; first += 64)
    for (size_t word = 0; word * 64 < from->symbols; word++) {
      if (word % 1024 == 0 && from->bits.count > POLLED_WORDS) scope_poll(to->scope);
      Bits block[64] = {0};
      for (size_t i = 0; i < 64 && first + i < from->count; i++) block[i] = family_bits(from, first + i)[word];
      transpose_block(block);
      for (size_t i = 0; i < 64 && word * 64 + i < from->symbols; i++)
        to->bits.at[(word * 64 + i) * to->words + first / 64] = block[i];
    }
}

Family *family_transpose(Scope *scope, const Family *family, bool dense) {
  Family *result = family_new(scope, (uint32_t)family->count, dense);
  if (dense) add_dense(result, family->symbols);
  if (dense && family->dense) {
    transpose_dense(family, result);
    return result;
  }
  Scope *temporary = scope_child(scope);
  uint32_t *scratch = NEW(temporary, uint32_t, family->symbols);
  size_t *next = NEW(temporary, size_t, family->symbols);
  for (size_t row = 0; row < family->count; row++) {
    scope_poll_turn(scope, row);
    Word list = family_row(family, row, scratch);
    for (size_t i = 0; i < list.length; i++) {
      if (dense) bits_add(result->bits.at + list.at[i] * result->words, row);
      else next[list.at[i]]++;
    }
  }
  for (uint32_t symbol = 0; !dense && symbol < family->symbols; symbol++) {
    end_sparse(result, next[symbol]);
    next[symbol] = result->starts.at[symbol];
  }
  if (!dense) sparse_room(result, 0);
  for (size_t row = 0; !dense && row < family->count; row++) {
    Word list = family_row(family, row, scratch);
    for (size_t i = 0; i < list.length; i++) result->members.at[next[list.at[i]]++] = (uint32_t)row;
  }
  scope_close(temporary);
  return result;
}

static size_t row_bytes(const Family *family, size_t row, const void **bytes) {
  if (family->dense) {
    *bytes = family_bits(family, row);
    return family->words * sizeof(Bits);
  }
  Word list = family_list(family, row);
  *bytes = list.at;
  return list.length * sizeof *list.at;
}

static void cut_last(Family *family, const Bits *kept) {
  if (family->dense) {
    bits_and(family->bits.at + (family->count - 1) * family->words, kept, family->words);
    return;
  }
  size_t end = family->starts.at[family->count - 1];
  for (size_t i = end; i < family->members.count; i++)
    if (bits_has(kept, family->members.at[i])) family->members.at[end++] = family->members.at[i];
  family->starts.at[family->count] = family->members.count = end;
}

static void drop_last(Family *family) {
  family->count--;
  if (family->dense) family->bits.count -= family->words;
  else family->members.count = family->starts.at[--family->starts.count - 1];
}

Family *family_distinct(Scope *scope, const Family *family, const Bits *kept, bool dense, uint32_t *merged) {
  Family *result = family_new(scope, family->symbols, dense);
  result->ranged = family->ranged;
  if (family->ranged && kept) family = family_cut_ranges(scope, family, kept), kept = NULL;
  size_t size = 4;
  while (size < 2 * family->count) size *= 2;
  uint32_t *slots = memset(scope_resize(scope, NULL, size, sizeof *slots), 0xff, size * sizeof *slots);
  for (size_t row = 0; row < family->count; row++) {
    scope_poll_turn(scope, row);
    family_add_row(result, family, row);
    if (kept) cut_last(result, kept);
    const void *bytes = NULL, *other = NULL;
    size_t length = row_bytes(result, result->count - 1, &bytes), slot = hash_bytes(bytes, length) & (size - 1);
    while (slots[slot] != NONE &&
           (row_bytes(result, slots[slot], &other) != length || memcmp(bytes, other, length) != 0))
      slot = (slot + 1) & (size - 1);
    if (slots[slot] == NONE) slots[slot] = (uint32_t)result->count - 1;
    else drop_last(result);
    if (merged) merged[row] = slots[slot];
  }
  scope_release(scope, slots);
  return result;
}
