#include "base/quote.h"

#include "base/ratio.h"

void quote_character(Text *out, uint32_t character) {
  static const char plain[] = "\\\n\r\t", escaped[] = "\\nrt";
  if (character >= ' ' && character < 127 && character != '\\') {
    *text_room(out, 1) = (char)character;
    out->size++;
    return;
  }
  const char *known = character && character < 128 ? strchr(plain, (int)character) : NULL;
  if (known) text_add(out, (Slice){(char[]){'\\', escaped[known - plain]}, 2});
  else if (character < 0xa0) text_format(out, "\\x%02X", character);
  else text_add_character(out, character);
}

static bool is_bare(Slice name) {
  for (Slice left = name; left.size;) {
    uint32_t c = slice_take(&left);
    bool plain = c < 128 && (is_letter((char)c) || is_digit((char)c) || c == '_' || c == '-' || c == '.');
    if (!plain && c <= 0xa0) return false;
  }
  return name.size > 0;
}

void quote_name(Text *out, Slice name) {
  if (is_bare(name)) {
    text_add(out, name);
    return;
  }
  text_put(out, "\"");
  while (name.size) {
    uint32_t character = slice_take(&name);
    if (character == '"') text_put(out, "\\\"");
    else quote_character(out, character);
  }
  text_put(out, "\"");
}

void quote_json(Text *out, Slice text) {
  char *to = text_room(out, 6 * text.size);
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.at[i];
    if (c < ' ') {
      const char escape[] = {'\\', 'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]};
      to = mempcpy(to, escape, sizeof escape);
      continue;
    }
    if (c == '"' || c == '\\') *to++ = '\\';
    *to++ = (char)c;
  }
  out->size = (size_t)(to - out->at);
}

void quote_csv(Text *out, Slice text) {
  bool formula = text.size && text.at[0] && strchr("=+-@\t\r", text.at[0]) && !is_decimal(text, '.');
  bool quoted = formula || slice_trim(text).size != text.size;
  for (size_t i = 0; i < text.size && !quoted; i++) quoted = strchr(",;\"\n\r\t", text.at[i]) != NULL;
  if (!quoted) {
    text_add(out, text);
    return;
  }
  text_put(out, formula ? "\"'" : "\"");
  for (size_t i = 0; i < text.size; i++) text_add(out, text.at[i] == '"' ? slice_of("\"\"") : (Slice){text.at + i, 1});
  text_put(out, "\"");
}
