/* Escapes and quoted names, as every reader takes them. */
#include "base/bits.h"
#include "read/input.h"

static uint32_t hex_digit(char c) {
  return is_digit(c)                          ? (uint32_t)(c - '0')
         : (c | 32) >= 'a' && (c | 32) <= 'f' ? (uint32_t)((c | 32) - 'a' + 10)
                                              : NONE;
}

uint32_t take_escape(Slice *text) {
  static const char escaped[] = "nrt", plain[] = "\n\r\t";
  const char *at = text->at, *end = at + text->size, *simple = at < end && *at ? strchr(escaped, *at) : NULL;
  uint32_t character = 0;
  if (simple) {
    character = (uint32_t)plain[simple - escaped];
    at++;
  } else if (end - at >= 3 && (at[0] == 'u' || at[0] == 'x') && at[1] == '{') {
    for (at += 2; at < end && hex_digit(*at) != NONE && character <= 0x10ffff; at++)
      character = character * 16 + hex_digit(*at);
    if (at == end || at == text->at + 2 || *at++ != '}' || character > 0x10ffff ||
        (character >= 0xd800 && character <= 0xdfff))
      return NONE;
  } else if (end - at >= 3 && at[0] == 'x' && hex_digit(at[1]) != NONE && hex_digit(at[2]) != NONE) {
    character = hex_digit(at[1]) * 16 + hex_digit(at[2]);
    at += 3;
  } else {
    return NONE;
  }
  *text = (Slice){at, (size_t)(end - at)};
  return character;
}

/* A `\` that begins no escape stands for itself. A doubled quote, as spreadsheets write one, is a quote. */
bool take_quoted(Slice *text, Text *name) {
  slice_take(text);
  while (text->size) {
    uint32_t character = slice_take(text);
    bool doubled = text->size && (text->at[0] == '"' || (character == '\\' && text->at[0] == '\\'));
    if (character == '"' && !doubled) return true;
    if (character == '"' || character == '\\') character = doubled ? slice_take(text) : take_escape(text);
    text_add_character(name, character == NONE ? '\\' : character);
  }
  return false;
}

void characters_add(Bits *seen, Slice text) {
  while (text.size) {
    if ((unsigned char)text.at[0] < 128) bits_add(seen, (size_t)text.at++[0]), text.size--;
    else bits_add(seen, slice_take(&text));
  }
}

Ranges characters_ranges(Scope *scope, const Bits *seen) {
  Ranges ranges = {0};
  EACH_BIT(character, seen, CHARACTER_WORDS) PUSH(scope, ranges, {character, character});
  ranges_normalise(&ranges);
  return ranges;
}

void unescape_string(Slice text, Text *out) {
  for (const char *slash = NULL; (slash = memchr(text.at, '\\', text.size));) {
    size_t plain = (size_t)(slash - text.at);
    text_add(out, (Slice){text.at, plain});
    text = (Slice){slash + 1, text.size - plain - 1};
    uint32_t character = text.size && text.at[0] == '\\' ? slice_take(&text) : take_escape(&text);
    text_add_character(out, character == NONE ? '\\' : character);
  }
  text_add(out, text);
}
