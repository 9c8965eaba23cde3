/* Searching a DFA over words. Length by length, a state also knows how many symbols remain, and only states that can
 * finish in exactly that many are entered. The last few symbols are not searched at all: a state's endings are
 * spelled once, and each solution is then two copies. */
#include "automaton/algebra.h"
#include "search/machine.h"

enum { ENDING_LENGTH = 6, ENDING_COUNT = 512, CACHED_STATES = 1024, CACHED_BYTES = 2 << 20, LAYER_LIMIT = 1024 };

typedef struct {
  Machine machine;
  Dfa *dfa;
  State *start;
  bool by_length;
  State *layer; /* the union of the states after `layer_depth` symbols, while that stays small */
  uint32_t layer_depth;
} WordMachine;

typedef struct {
  State *state;
  size_t edge; /* a cursor over the live edges: this one's first choice is `choice` */
  uint32_t choice;
  size_t spelled; /* the size of the text up to here */
} Level;

/* A state's spelled endings: each is a byte that gives its size, then its text. */
typedef struct {
  State *state;
  size_t start, widest;
} Endings;

struct Walker {
  const WordMachine *machine;
  Scope *scope;
  Dfa *dfa;
  ARRAY(Level) levels;
  Numbers symbols;
  size_t depth, spelled_depth;
  uint32_t length, ready;
  Text prefix, ending, endings;
  Endings *cache;
};

static Walker *new_walker(const Machine *machine, Scope *scope) {
  Walker *walker = NEW(scope, Walker, 1);
  const WordMachine *self = (const WordMachine *)machine;
  *walker = (Walker){.machine = self,
                     .scope = scope,
                     .dfa = dfa_share(scope, self->dfa),
                     .prefix.scope = scope,
                     .ending.scope = scope,
                     .endings.scope = scope};
  return walker;
}

/* The number of words, or more than ENDING_COUNT. All of them are `left` symbols long. */
static uint32_t count_endings(Dfa *dfa, State *state, size_t left) {
  if (!left) return state->facts.accepts;
  uint64_t count = atomic_load_explicit(&state->few, memory_order_relaxed);
  if (count) return (uint32_t)count - 1;
  const Edges *edges = dfa_edges(dfa, state);
  for (size_t i = 0; i < edges->count && count <= ENDING_COUNT; i++)
    count += (uint64_t)range_size(edges->at[i].on) * count_endings(dfa, edges->at[i].to, left - 1);
  count = MIN(count, ENDING_COUNT + 1);
  atomic_store_explicit(&state->few, (uint16_t)(count + 1), memory_order_relaxed);
  return (uint32_t)count;
}

static uint32_t choices_on(Walker *walker, const Edge *edge) {
  return !dfa_alive(walker->dfa, edge->to) ? 0 : walker->machine->by_length ? range_size(edge->on) : 1;
}

static State *take_choice(Walker *walker, size_t depth, uint32_t choice, Subset *subset) {
  Level *level = &walker->levels.at[depth];
  const Edge *edges = dfa_edges(walker->dfa, level->state)->at;
  if (choice < level->choice) level->edge = level->choice = 0;
  for (uint32_t count = 0; choice >= level->choice + (count = choices_on(walker, edges + level->edge)); level->edge++)
    level->choice += count;
  walker->symbols.at[depth] = edges[level->edge].on.first + choice - level->choice;
  if (!walker->machine->by_length) subset->width = range_size(edges[level->edge].on);
  return edges[level->edge].to;
}

static bool enter(Walker *walker, size_t depth, uint32_t choice, int64_t bound, Subset *subset) {
  const WordMachine *machine = walker->machine;
  Dfa *dfa = walker->dfa;
  (void)bound;
  RESERVE(walker->scope, walker->levels, depth + 1);
  RESERVE(walker->scope, walker->symbols, depth + ENDING_LENGTH);
  *subset = (Subset){.width = 1, .everything = NONE, .cost = 1};
  if (!depth) walker->length = choice;
  State *state = depth                ? take_choice(walker, depth - 1, choice, subset)
                 : machine->by_length ? dfa_intersect(dfa, machine->start, dfa_lengths(dfa, (Range){choice, choice}))
                                      : machine->start;
  if (!dfa_alive(dfa, state)) return false;
  walker->levels.at[depth] = (Level){.state = state};
  walker->depth = depth;
  walker->spelled_depth = MIN(walker->spelled_depth, depth);
  size_t left = walker->length - depth;
  if (machine->by_length && left <= ENDING_LENGTH &&
      (walker->ready = count_endings(dfa, state, left)) <= ENDING_COUNT) {
    subset->ready = walker->ready;
    return true;
  }
  subset->ready = state->facts.accepts;
  const Edges *edges = dfa_edges(dfa, state);
  for (size_t i = 0; i < edges->count; i++) subset->choices += choices_on(walker, &edges->at[i]);
  return true;
}

static Fingerprint residue(Walker *walker, size_t depth, bool exact, uint32_t *cost) {
  (void)exact;
  *cost += 1;
  uintptr_t address = (uintptr_t)walker->levels.at[depth].state;
  return (Fingerprint){hash_bytes(&address, sizeof address), address};
}

static Word word(Walker *walker, uint32_t index) {
  size_t length = walker->machine->by_length ? walker->length : walker->depth;
  State *state = walker->levels.at[walker->depth].state;
  for (size_t at = walker->depth; at < length; at++)
    for (const Edge *edge = dfa_edges(walker->dfa, state)->at;; edge++) {
      uint32_t each = count_endings(walker->dfa, edge->to, length - at - 1);
      if (each && index / each < range_size(edge->on)) {
        walker->symbols.at[at] = edge->on.first + index / each;
        index %= each;
        state = edge->to;
        break;
      }
      index -= each * range_size(edge->on);
    }
  return (Word){walker->symbols.at, length};
}

static void spell_endings(Walker *walker, const Spelling *spelling, State *state, size_t left, Endings *endings) {
  size_t size = walker->ending.size;
  if (!left) {
    text_add(&walker->ending, spelling->close);
    text_add(&walker->endings, (Slice){&(char){(char)walker->ending.size}, 1});
    text_add(&walker->endings, (Slice){walker->ending.at, walker->ending.size});
    endings->widest = MAX(endings->widest, walker->ending.size);
    return;
  }
  const Edges *edges = dfa_edges(walker->dfa, state);
  EACH(edge, *edges)
    for (uint32_t symbol = edge->on.first; symbol <= edge->on.last && count_endings(walker->dfa, edge->to, left - 1);
         symbol++) {
      walker->ending.size = size;
      spell_symbol(spelling, symbol, &walker->ending);
      spell_endings(walker, spelling, edge->to, left - 1, endings);
    }
}

static const Endings *endings_of(Walker *walker, const Spelling *spelling) {
  State *state = walker->levels.at[walker->depth].state;
  if (!walker->cache) walker->cache = NEW(walker->scope, Endings, CACHED_STATES);
  /* A state has two places, or two busy states that met would spell each other out again and again. */
  Endings *endings = &walker->cache[((uintptr_t)state * 0x9e3779b97f4a7c15U >> 32) % (CACHED_STATES - 1)];
  if (endings[0].state == state) return endings;
  if (endings[1].state == state) return endings + 1;
  endings[1] = endings[0];
  if (walker->endings.size > CACHED_BYTES) {
    memset(walker->cache, 0, CACHED_STATES * sizeof *walker->cache);
    walker->endings.size = 0;
  }
  *endings = (Endings){state, walker->endings.size, 0};
  walker->ending.size = 0;
  spell_endings(walker, spelling, state, walker->length - walker->depth, endings);
  return endings;
}

/* Only the part of the prefix that changed is spelled again. */
static Slice spell_prefix(Walker *walker, const Spelling *spelling) {
  for (size_t at = walker->spelled_depth; at <= walker->depth; at++) {
    walker->prefix.size = at ? walker->levels.at[at - 1].spelled : 0;
    if (at) spell_symbol(spelling, walker->symbols.at[at - 1], &walker->prefix);
    else text_add(&walker->prefix, spelling->open);
    walker->levels.at[at].spelled = walker->prefix.size;
  }
  walker->spelled_depth = walker->depth + 1;
  return (Slice){walker->prefix.at, walker->prefix.size};
}

static void spell(Walker *walker, const Spelling *spelling, Text *out) {
  Slice prefix = spell_prefix(walker, spelling);
  const Endings *endings = endings_of(walker, spelling);
  const char *ending = walker->endings.at + endings->start;
  char *to = text_room(out, walker->ready * (prefix.size + endings->widest));
  if (prefix.size <= 16 && endings->widest <= 16) {
    char head[16];
    memcpy(head, prefix.at, sizeof head);
    for (uint32_t left = walker->ready; left; left--) {
      size_t size = (unsigned char)*ending;
      memcpy(to, head, sizeof head);
      memcpy(to + prefix.size, ending + 1, 16);
      to += prefix.size + size, ending += size + 1;
    }
  } else {
    for (uint32_t left = walker->ready; left; left--) {
      size_t size = (unsigned char)*ending;
      to = copy_loosely(copy_loosely(to, prefix.at, prefix.size), ending + 1, size);
      ending += size + 1;
    }
  }
  out->size = (size_t)(to - out->at);
}

/* Skips the lengths at which no state of the layer accepts. False once the layer has died out. */
static bool skip_lengths(WordMachine *self, uint32_t *length) {
  Dfa *dfa = self->dfa;
  while (self->layer && self->layer->count <= LAYER_LIMIT &&
         (self->layer_depth < *length || !self->layer->facts.accepts)) {
    const Edges *edges = dfa_edges(dfa, self->layer);
    size_t mark = dfa->operands.count;
    for (size_t i = 0; i < edges->count; i++)
      if (dfa_alive(dfa, edges->at[i].to)) dfa_operand(dfa, edges->at[i].to);
    self->layer = dfa_unite_operands(dfa, mark);
    self->layer_depth++;
  }
  *length = MAX(*length, self->layer_depth);
  return self->layer != NULL;
}

static bool next_round(Machine *machine, uint32_t *round) {
  WordMachine *self = (WordMachine *)machine;
  Dfa *dfa = self->dfa;
  ++*round;
  if (!self->by_length || !self->start) return self->start && !*round;
  *round = MAX(*round, self->start->facts.shortest);
  if (*round >= self->start->facts.longest) return *round == self->start->facts.longest;
  if (*round > self->start->facts.shortest && !skip_lengths(self, round)) return false;
  return *round == self->layer_depth ||
         dfa_alive(dfa, dfa_intersect(dfa, self->start, dfa_lengths(dfa, (Range){*round, UNBOUNDED})));
}

static const MachineOps word_ops = {new_walker, enter, residue, word, spell, next_round, NULL};

Machine *word_machine(Scope *scope, Dfa *dfa, State *start, bool by_length) {
  WordMachine *self = NEW(scope, WordMachine, 1);
  *self = (WordMachine){{.ops = &word_ops, .interned = true}, dfa, start, by_length, start, 0};
  return &self->machine;
}
