#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <unicase.h>
#include <unistr.h>

Slice slice_trim(Slice text) {
  while (text.size && is_blank(text.at[0])) text.at++, text.size--;
  while (text.size && is_blank(text.at[text.size - 1])) text.size--;
  return text;
}

bool slice_is(Slice text, const char *word) {
  if (text.size != strlen(word)) return false;
  for (size_t i = 0; i < text.size; i++)
    if ((is_letter(text.at[i]) ? text.at[i] | 32 : text.at[i]) != word[i]) return false;
  return true;
}

Slice slice_fold(Scope *scope, Slice text) {
  size_t size = 9 * text.size + 8; /* folding and composing each at most triple it, so the library allocates nothing */
  uint8_t *folded = NEW(scope, uint8_t, size + 1);
  if (!u8_casefold((const uint8_t *)text.at, text.size, NULL, UNINORM_NFC, folded, &size))
    fail(scope, KII_MEMORY_LIMIT, "out of memory");
  return (Slice){(const char *)folded, size};
}

Slice slice_compose(Scope *scope, Slice text) {
  size_t plain = 0, size = 3 * text.size + 8; /* composing at most triples it, so the library allocates nothing */
  while (plain < text.size && (unsigned char)text.at[plain] < 128) plain++;
  if (plain == text.size) return text;
  uint8_t *composed = NEW(scope, uint8_t, size + 1);
  if (!u8_normalize(UNINORM_NFC, (const uint8_t *)text.at, text.size, composed, &size))
    fail(scope, KII_MEMORY_LIMIT, "out of memory");
  return (Slice){(const char *)composed, size};
}

/* Removes a run of digits and returns it without its leading zeros. */
static Slice take_number(Slice *text) {
  while (text->size && text->at[0] == '0') text->at++, text->size--;
  Slice number = {text->at, 0};
  while (text->size && is_digit(text->at[0])) text->at++, text->size--, number.size++;
  return number;
}

int slice_compare_natural(Slice a, Slice b) {
  Slice x = a, y = b;
  while (x.size && y.size) {
    int order = (unsigned char)x.at[0] - (unsigned char)y.at[0];
    if (is_digit(x.at[0]) && is_digit(y.at[0])) {
      Slice p = take_number(&x), q = take_number(&y);
      order = p.size != q.size ? (p.size < q.size ? -1 : 1) : memcmp(p.at, q.at, p.size);
    } else {
      x.at++, x.size--, y.at++, y.size--;
    }
    if (order) return order;
  }
  if (x.size || y.size) return x.size ? 1 : -1;
  int order = memcmp(a.at, b.at, MIN(a.size, b.size));
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

uint32_t slice_take(Slice *text) {
  ucs4_t character = 0;
  size_t size = (size_t)u8_mbtouc(&character, (const uint8_t *)text->at, text->size);
  text->at += size;
  text->size -= size;
  return character;
}

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *to = text_room(text, size);
  va_start(arguments, format);
  (void)vsnprintf(to, size + 1, format, arguments);
  va_end(arguments);
  text->size += size;
}

void text_add_character(Text *text, uint32_t character) {
  int size = u8_uctomb((uint8_t *)text_room(text, 6), character, 6);
  text->size += (size_t)MAX(size, 0);
}

Slice text_slice(Text *text) {
  *text_room(text, 1) = 0;
  return (Slice){text->at, text->size};
}
