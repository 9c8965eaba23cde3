#include "read/input.h"

#include "knowledge/knowledge.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>
#include <unistr.h>

enum { CHUNK = 128 << 10 };

static void close_descriptor(void *argument) { close(((Input *)argument)->descriptor); }
static void close_converter(void *converter) { iconv_close(converter); }

/* Appends up to a chunk of raw bytes to `to`. */
static bool read_chunk(Input *input, Text *to) {
  size_t size = input->descriptor < 0 ? MIN(input->source.size, CHUNK) : CHUNK;
  char *room = text_room(to, size);
  scope_poll(input->scope);
  if (input->descriptor < 0) {
    memcpy(room, input->source.at, size);
    input->source = (Slice){input->source.at + size, input->source.size - size};
  } else {
    ssize_t got = 0;
    while ((got = read(input->descriptor, room, size)) < 0 && errno == EINTR) scope_poll(input->scope);
    if (got < 0)
      fail_at(input->scope, (Position){input->name, input->line + 1, 1}, "cannot read this file: %s",
              strerrordesc_np(errno));
    size = (size_t)got;
  }
  to->size += size;
  return size > 0;
}

static void convert(Input *input, const char *encoding) {
  Text raw = {.scope = input->scope}, converted = {.scope = input->scope};
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    fail(input->scope, KII_BAD_INPUT, "the encoding '%s' is not known; `iconv --list` shows those that are", encoding);
  scope_defer(input->scope, close_converter, converter);
  while (read_chunk(input, &raw)) {}
  size_t room = 4 * raw.size;
  char *from = raw.at, *to = text_room(&converted, room);
  bool valid = iconv(converter, &from, &raw.size, &to, &room) != (size_t)-1;
  input->descriptor = -1;
  input->source = (Slice){converted.at, (size_t)(to - converted.at)};
  if (!valid)
    fail_at(input->scope, text_position((Position){input->name, 1, 1}, input->source, SIZE_MAX),
            "this is not valid %s; name the file's real encoding with --encoding", encoding);
}

static Input *new_input(Scope *parent, const char *name, Slice bytes) {
  Scope *scope = scope_child(parent);
  Input *input = NEW(scope, Input, 1);
  *input = (Input){.scope = scope, .name = name, .descriptor = -1, .source = bytes, .buffer.scope = scope};
  return input;
}

Input *input_from_memory(Scope *scope, const char *name, Slice bytes, const char *encoding) {
  Input *input = new_input(scope, name, bytes);
  if (encoding) convert(input, encoding);
  return input;
}

Input *input_open(Scope *scope, const kii_source *source, Slice path, Position at) {
  for (const kii_file *file = source->files; file && file < source->files + source->file_count; file++)
    if (slice_equal(slice_of(file->name), path))
      return input_from_memory(scope, file->name, (Slice){file->size ? file->data : "", file->size}, source->encoding);
  if (source->sealed) fail_at(scope, at, "the file '%.*s' was not sent; add it to `files`", SHOWN(path));
  Text full = {.scope = scope};
  if (source->directory && *source->directory && (!path.size || path.at[0] != '/'))
    text_format(&full, "%s/", source->directory);
  text_add(&full, path);
  Input *input = new_input(scope, text_slice(&full).at, NO_BYTES);
  input->descriptor = open(input->name, O_RDONLY | O_CLOEXEC);
  if (input->descriptor < 0)
    fail_at(scope, at, "cannot open '%s': %s%s", input->name, strerrordesc_np(errno),
            at.line ? "; a path is relative to the file that names it" : "");
  scope_defer(input->scope, close_descriptor, scope_copy(scope, input, sizeof *input));
  if (source->encoding) convert(input, source->encoding);
  return input;
}

static void check_text(Input *input) {
  Slice text = {input->buffer.at, input->checked};
  unsigned char high = 0;
  for (size_t i = 0; i < text.size; i++) high |= (unsigned char)text.at[i];
  const char *bad = high < 128 ? NULL : (const char *)u8_check((const uint8_t *)text.at, text.size);
  const char *zero = memchr(text.at, 0, bad ? (size_t)(bad - text.at) : text.size);
  if (!bad && !zero) return;
  text.size = (size_t)((zero ? zero : bad) - text.at);
  fail_at(input->scope, text_position((Position){input->name, input->line + 1, 1}, text, SIZE_MAX),
          "this is not UTF-8 text; save the file as UTF-8, or name its encoding, as in --encoding latin1 or --encoding "
          "utf-16");
}

/* A carriage return with no line feed after it is a line end too. */
static void mend_returns(Text *buffer, size_t from) {
  for (char *at = buffer->at + from, *end = buffer->at + buffer->size;
       (at = memchr(at, '\r', (size_t)(end - at))) && at + 1 < end; at++)
    if (at[1] != '\n') *at = '\n';
}

static void refill(Input *input) {
  Text *buffer = &input->buffer;
  if (buffer->size) memmove(buffer->at, buffer->at + input->checked, buffer->size -= input->checked);
  const char *end = NULL;
  for (size_t from = 0; !end && !input->ended; from = buffer->size - (buffer->size > 0)) {
    if (buffer->size > LINE_LIMIT)
      fail_at(input->scope, (Position){input->name, input->line + 1, 1},
              "this line is longer than %d MB, which is the limit", LINE_LIMIT >> 20);
    input->ended = !read_chunk(input, buffer);
    if (input->ended && buffer->size) text_put(buffer, "\n");
    mend_returns(buffer, from);
    end = memrchr(buffer->at + from, '\n', buffer->size - from);
  }
  input->checked = end ? (size_t)(end - buffer->at) + 1 : 0;
  input->next = !input->line && input->checked >= 3 && !memcmp(buffer->at, "\xef\xbb\xbf", 3) ? 3 : 0;
  check_text(input);
}

Slice input_peek(Input *input) {
  if (input->next == input->checked) refill(input);
  return (Slice){input->buffer.at + input->next, input->checked - input->next};
}

/* The fingerprint goes line by line, so that it does not depend on how the bytes arrived. */
bool input_line(Input *input, Slice *line) {
  *line = input_peek(input);
  if (!line->size) return false;
  if (input->line == UINT32_MAX - 1)
    fail_at(input->scope, (Position){input->name, input->line, 1}, "the file has too many lines");
  char *start = input->buffer.at + input->next;
  line->size = (size_t)((char *)rawmemchr(start, '\n') - start);
  input->next += line->size + 1;
  input->line++;
  if (line->size && start[line->size - 1] == '\r') start[--line->size] = '\n';
  fingerprint_add(&input->print, fingerprint_of(start, line->size));
  fingerprint_mix(&input->print, 0);
  return true;
}

Slice input_rest(Input *input, Scope *scope) {
  Text all = {.scope = scope};
  for (Slice line; input_line(input, &line);) text_add(&all, (Slice){line.at, line.size + 1});
  return text_slice(&all);
}

Position input_position(const Input *input, Slice line, const char *at) {
  return text_position((Position){input->name, input->line, 1}, line, (size_t)(at - line.at));
}

const Node *input_finish(Input *input, Maker *maker, Kind kind, Payload *payload) {
  const Node *node =
      node_adopt(maker, kind, node_leaf(maker, TEXT, slice_of(input->name)), BYTES_OF(input->print), payload);
  scope_close(input->scope);
  return node;
}
