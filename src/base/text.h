/* Growable text, and views of text that something else owns. */
#ifndef KII_BASE_TEXT_H
#define KII_BASE_TEXT_H

#include "base/scope.h"

#include <string.h>

typedef struct Slice {
  const char *at;
  size_t size;
} Slice;

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SHOWN(slice) (int)MIN((slice).size, 200), (slice).at

static inline Slice slice_of(const char *text) { return (Slice){text, strlen(text)}; }

static inline bool slice_equal(Slice a, Slice b) {
  return a.size == b.size && (!a.size || !memcmp(a.at, b.at, a.size));
}

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
static inline bool is_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }

Slice slice_trim(Slice text);
/* Whether the text is the lower-case ASCII word, in any letter case. */
bool slice_is(Slice text, const char *word);
/* Unicode case folding. */
Slice slice_fold(Scope *scope, Slice text);
/* The same text, however its accents were stored (NFC). */
Slice slice_compose(Scope *scope, Slice text);
/* Runs of digits compare as numbers, so 2 comes before 10. */
int slice_compare_natural(Slice a, Slice b);
/* Removes the first character of valid UTF-8 and returns it. */
uint32_t slice_take(Slice *text);

/* Copies may overrun by up to TEXT_SLACK bytes, which `text_room` always provides. */
enum { TEXT_SLACK = 64 };

typedef struct Text {
  Scope *scope;
  char *at;
  size_t size, capacity;
} Text;

/* Makes room for `size` more bytes and returns where they go. */
static inline char *text_room(Text *text, size_t size) {
  size_t need = text->size + size + TEXT_SLACK;
  if (need > text->capacity) text->at = array_grow(text->scope, text->at, &text->capacity, need, 1);
  return text->at + text->size;
}

static inline void text_add(Text *text, Slice more) {
  char *to = text_room(text, more.size);
  if (more.size) memcpy(to, more.at, more.size);
  text->size += more.size;
}

static inline void text_put(Text *text, const char *more) { text_add(text, slice_of(more)); }

/* Both ends must have TEXT_SLACK bytes to spare. Returns the end of the copy. */
static inline char *copy_loosely(char *to, const char *from, size_t size) {
  memcpy(to, from, 32);
  for (size_t done = 32; done < size; done += 32) memcpy(to + done, from + done, 32);
  return to + size;
}

void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_character(Text *text, uint32_t character);
/* The text so far, followed by a zero byte. */
Slice text_slice(Text *text);

#endif
