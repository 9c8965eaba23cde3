/* Picking strings by a walk of the automaton. For each prefix on the walk, a list has the rivals: the picked strings
 * that its completions could be too near. A prefix is given up once some rival is sure to be. */
#include "plan/pick.h"

typedef struct {
  const uint32_t *at; /* NONE follows the last symbol */
  uint32_t length;
  uint32_t cost; /* Hamming: the differences so far. Edit: where the rival's band of the table begins in `bands` */
} Rival;

typedef struct {
  const Edge *edge, *end;
  uint32_t symbol; /* the next to try */
  ARRAY(Rival) rivals;
  Numbers bands;
} Prefix;

typedef struct {
  Scope *scope;
  uint32_t distance, length;
  bool edits;
  ARRAY(Prefix) prefixes; /* by length */
  Numbers word;
  size_t work;
} Walk;

/* Of the row for a prefix in the table of edit distances, only these columns can be below the distance. */
static Range band_at(const Walk *walk, uint32_t depth, uint32_t rival_length) {
  return (Range){depth >= walk->distance ? depth - walk->distance + 1 : 0,
                 MIN(rival_length, depth + walk->distance - 1)};
}

/* These two fill in the list after one more symbol, and return false if the prefix is to be given up. */
static bool extend_hamming(const Walk *walk, Prefix *from, uint32_t depth, uint32_t symbol) {
  Prefix *to = from + 1;
  uint32_t distance = walk->distance, least = distance;
  size_t kept = 0;
  EACH(rival, from->rivals) {
    uint32_t cost = rival->cost + (rival->at[MIN(depth, rival->length)] != symbol);
    to->rivals.at[kept] = (Rival){rival->at, rival->length, cost};
    kept += cost < distance;
    least = MIN(least, cost);
  }
  to->rivals.count = kept;
  return least + (walk->length - depth - 1) >= distance;
}

static bool extend_edits(const Walk *walk, Prefix *from, uint32_t depth, uint32_t symbol) {
  Prefix *to = from + 1;
  uint32_t far = walk->distance, left = walk->length - depth - 1;
  to->rivals.count = to->bands.count = 0;
  RESERVE(walk->scope, to->bands, from->bands.count + from->rivals.count);
  EACH(rival, from->rivals) {
    Range old = band_at(walk, depth, rival->length), band = band_at(walk, depth + 1, rival->length);
    const uint32_t *above = from->bands.at + rival->cost;
    uint32_t *cells = to->bands.at + to->bands.count, least = far, cell = far;
    for (uint32_t j = band.first; j <= band.last; j++) {
      cell = MIN(cell, j <= old.last ? above[j - old.first] : far) + 1;
      if (j > old.first) cell = MIN(cell, above[j - 1 - old.first] + (rival->at[j - 1] != symbol));
      if (cell + MAX(left, rival->length - j) < far) return false;
      least = MIN(least, cells[j - band.first] = cell);
    }
    if (least == far) continue;
    to->rivals.at[to->rivals.count++] = (Rival){rival->at, rival->length, (uint32_t)to->bands.count};
    to->bands.count += range_size(band);
  }
  return true;
}

/* The word becomes a rival of each of its own prefixes. */
static void add_rival(Walk *walk) {
  walk->word.at[walk->length] = NONE;
  const uint32_t *copy = scope_copy(walk->scope, walk->word.at, (walk->length + (size_t)1) * sizeof *copy);
  for (uint32_t depth = 0; depth <= walk->length; depth++) {
    Prefix *prefix = &walk->prefixes.at[depth];
    PUSH(walk->scope, prefix->rivals, {copy, walk->length, (uint32_t)prefix->bands.count});
    Range band = band_at(walk, depth, walk->length);
    for (uint32_t j = band.first; walk->edits && j <= band.last; j++)
      PUSH(walk->scope, prefix->bands, MAX(j, depth) - MIN(j, depth));
  }
}

static void begin_prefix(Prefix *prefix, const Edges *edges) {
  prefix->edge = edges->at;
  prefix->end = edges->at + edges->count;
  prefix->symbol = 0;
}

/* Walks the strings of one length, which is more than 0. Returns false once no more are wanted. */
static bool walk_strings(Walk *walk, Dfa *dfa, State *start, const Picking *picking) {
  begin_prefix(walk->prefixes.at, dfa_edges(dfa, start));
  for (uint32_t depth = 0; depth != NONE;) {
    Prefix *prefix = &walk->prefixes.at[depth];
    if (prefix->edge == prefix->end) {
      depth--;
      continue;
    }
    const Edge *edge = prefix->edge;
    uint32_t symbol = walk->word.at[depth] = MAX(prefix->symbol, edge->on.first);
    bool alive = dfa_alive(dfa, edge->to);
    prefix->symbol = symbol + 1;
    prefix->edge += !alive || symbol == edge->on.last;
    if ((walk->work += 1 + prefix->rivals.count) >> 18) walk->work = 0, picking->pause(picking->context);
    RESERVE(walk->scope, prefix[1].rivals, prefix->rivals.count);
    if (!alive || !(walk->edits ? extend_edits : extend_hamming)(walk, prefix, depth, symbol)) continue;
    if (depth + 1 < walk->length) {
      begin_prefix(&walk->prefixes.at[++depth], dfa_edges(dfa, edge->to));
      continue;
    }
    if (!picking->take(picking->context, (Word){walk->word.at, walk->length})) return false;
    if (walk->distance > 1) add_rival(walk);
  }
  return true;
}

void pick_strings(const Plan *plan, Scope *scope, const Picking *picking) {
  Walk walk = {
      .scope = scope, .distance = MAX(MIN(picking->distance, INT32_MAX), 1), .edits = picking->metric == KII_EDIT};
  Dfa *dfa = plan->languages->dfa;
  Machine *machine = plan->ops->machine(plan, scope, FOR_LISTING);
  for (uint32_t length = NONE; machine->ops->next_round(machine, &length);) {
    State *start = dfa_intersect(dfa, plan->state, dfa_lengths(dfa, (Range){length, length}));
    picking->pause(picking->context);
    if (!dfa_alive(dfa, start)) continue;
    while (walk.prefixes.count <= length) PUSH(scope, walk.prefixes, {0});
    RESERVE(scope, walk.word, length + (size_t)1);
    walk.length = length;
    if (!(length ? walk_strings(&walk, dfa, start, picking) : picking->take(picking->context, (Word){walk.word.at, 0})))
      return;
    if (!length) add_rival(&walk);
  }
}
