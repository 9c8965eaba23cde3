#include "search/recall.h"

/* Each worker has its own trees, which stay in its cache, and forgets them all when they fill their room. */
enum { ROOM_WORDS = 1 << 18, SLOTS = 1 << 14, MOST_SOLUTIONS = 2048, LOOKUP_WORK = 2 };

typedef struct Recall {
  size_t words;
  const RecallKernels *kernels;
  ARRAY(Bits) pending; /* the parts so far of the frames that are being kept, outermost first */
  ARRAY(Bits) sets;
  Bits *room;
  size_t used;
  uint32_t slots[SLOTS]; /* where a tree begins in the room; 0 for none */
  Bits chosen[SET_WORD_LIMIT];
  ByteTexts texts;
} Recall;

static Recall *recall_of(Worker *worker) {
  if (worker->recall) return worker->recall;
  Recall *self = NEW(&worker->scope, Recall, 1);
  self->words = worker->search->job.machine->set_words;
  self->kernels = PICK_KERNEL(recall_kernels);
  self->room = scope_resize(&worker->scope, NULL, ROOM_WORDS, sizeof(Bits));
  self->used = 1;
  return worker->recall = self;
}

void recall_abandon(Worker *worker) {
  for (size_t d = worker->top; worker->keeping; d--) {
    worker->keeping -= worker->frames.at[d].keyed;
    worker->frames.at[d].keyed = false;
  }
}

static void add_part(Worker *worker, const RecalledTree *tree, const Bits *set) {
  Recall *self = worker->recall;
  RESERVE(&worker->scope, self->pending, self->pending.count + 1 + self->words);
  RecalledPart *part = (RecalledPart *)(self->pending.at + self->pending.count);
  part->tree = tree;
  for (size_t w = 0; w < self->words; w++) part->set[w] = set[w];
  self->pending.count += 1 + self->words;
}

void recall_record(Worker *worker, uint32_t ready) {
  Recall *self = worker->recall;
  if (self->pending.count > 2 * (size_t)MOST_SOLUTIONS * (1 + self->words)) {
    recall_abandon(worker);
    return;
  }
  RESERVE(&worker->scope, self->sets, ready * self->words);
  worker->search->job.machine->ops->sets(worker->walker, self->chosen, self->sets.at);
  for (size_t i = 0; i < ready; i++) add_part(worker, NULL, self->sets.at + i * self->words);
}

const RecalledTree *recall_enter(Worker *worker) {
  Recall *self = recall_of(worker);
  const MachineOps *ops = worker->search->job.machine->ops;
  Frame *frame = &worker->frames.at[worker->top + 1];
  uint32_t cost = LOOKUP_WORK;
  frame->key = ops->residue(worker->walker, worker->top, true, &cost);
  worker->spent_looking += cost;
  ops->sets(worker->walker, frame->chosen, NULL);
  uint32_t slot = self->slots[frame->key.low % SLOTS];
  const RecalledTree *tree = (const RecalledTree *)(self->room + slot);
  if (slot && tree->key.low == frame->key.low && tree->key.high == frame->key.high) return tree;
  if (!worker->keeping++) self->pending.count = 0;
  frame->keyed = frame->whole = true;
  frame->first_part = self->pending.count;
  frame->small = worker->segment->count;
  frame->saved = worker->effort.subsets + worker->saved;
  return NULL;
}

void recall_leave(Worker *worker) {
  Recall *self = worker->recall;
  Frame *frame = &worker->frames.at[worker->top];
  size_t size = self->pending.count - frame->first_part, need = size + sizeof(RecalledTree) / sizeof(Bits);
  uint64_t solutions = worker->segment->count - frame->small,
           work = worker->effort.subsets + worker->saved - frame->saved;
  bool full = self->used + need > ROOM_WORDS;
  if (full) self->used = 1, memset(self->slots, 0, sizeof self->slots);
  if (full || !frame->whole || solutions > MOST_SOLUTIONS) {
    recall_abandon(worker);
    return;
  }
  RecalledTree *tree = (RecalledTree *)(self->room + self->used);
  *tree = (RecalledTree){frame->key, (uint32_t)solutions, (uint32_t)MIN(work, 1 << 20), size};
  self->slots[frame->key.low % SLOTS] = (uint32_t)self->used;
  self->used += need;
  if (size) bits_copy(tree->parts, self->pending.at + frame->first_part, size);
  for (size_t at = 0; at < size; at += 1 + self->words)
    for (size_t w = 0; w < self->words; w++) tree->parts[at + 1 + w] ^= frame->chosen[w];
  self->pending.count = frame->first_part;
  frame->keyed = false;
  if (--worker->keeping && solutions) add_part(worker, tree, frame->chosen);
}

/* A value's text is that of its lowest symbol, and then that of the rest. */
static ByteTexts byte_texts(Scope *scope, const Spelling *spelling, uint32_t symbols) {
  size_t bytes = (symbols + 7) / 8, widest = spelling->open.size + spelling->close.size;
  uint32_t *starts = NEW(scope, uint32_t, bytes * 256 + 1);
  Text text = {.scope = scope}, ends = {.scope = scope};
  for (uint32_t entry = 0; entry < bytes * 256; starts[++entry] = (uint32_t)text.size) {
    uint32_t value = entry % 256, symbol = entry / 256 * 8 + lowest(value | 256);
    if (!value || symbol >= symbols) continue;
    if (value & (value - 1)) {
      for (const uint32_t *part = (const uint32_t[]){value & -value, value & (value - 1), 0}; *part; part++) {
        const uint32_t *start = starts + entry - value + *part;
        text_room(&text, start[1] - start[0]);
        text_add(&text, (Slice){text.at + start[0], start[1] - start[0]});
      }
    } else {
      spell_symbol(spelling, symbol, &text);
      text_add(&text, spelling->separator);
      widest += text.size - starts[entry];
    }
  }
  text_add(&ends, spelling->open);
  text_add(&ends, spelling->close);
  return (ByteTexts){text.at, starts, bytes, widest + spelling->empty.size, ends.at};
}

void recall_write(Worker *worker, const RecalledTree *tree) {
  Recall *self = worker->recall;
  const Writer *writer = &worker->search->writer;
  const Bits *chosen = worker->frames.at[worker->top + 1].chosen;
  Text *out = &worker->segment->output;
  worker->saved += tree->work;
  if (!tree->solutions) return;
  if (worker->keeping) add_part(worker, tree, chosen);
  RESERVE(&worker->scope, self->sets, tree->solutions * self->words);
  self->kernels->unfold(tree, chosen, self->words, self->sets.at);
  if (writer->spelling && !self->texts.text)
    self->texts = byte_texts(&worker->scope, writer->spelling, worker->search->job.machine->symbols);
  if (writer->spelling) self->kernels->spell(&self->texts, writer->spelling, self->sets.at, tree->solutions, out);
  uint32_t symbols[64 * SET_WORD_LIMIT];
  for (size_t i = 0; !writer->spelling && i < tree->solutions; i++)
    writer->write(writer->context, worker->local,
                  (Word){symbols, bits_list(self->sets.at + i * self->words, self->words, symbols)}, out);
}
