/* Users' text, written so that it stays text. */
#ifndef KII_BASE_QUOTE_H
#define KII_BASE_QUOTE_H

#include "base/text.h"

/* A character of a printed string: itself, or an escape for `\` and for control characters. */
void quote_character(Text *out, uint32_t character);
/* A name as the problem language writes it: bare, or quoted if it has spaces or punctuation. */
void quote_name(Text *out, Slice name);
/* The inside of a JSON string. */
void quote_json(Text *out, Slice text);
/* A CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void quote_csv(Text *out, Slice text);

#endif
