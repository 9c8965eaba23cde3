/* The expression tree and the automaton, for Graphviz; and the automaton in AT&T text. */
#include "automaton/graph.h"
#include "base/quote.h"
#include "plan/tasks.h"

enum { LABEL_BYTES = 60, DRAWN_STATES = 100000 };

/* In a Graphviz string, `\` begins an escape and `&` an entity. */
static void quote_label(Text *out, Slice text) {
  text_put(out, "\"");
  for (size_t start = text.size; text.size && start - text.size < LABEL_BYTES;) {
    uint32_t character = slice_take(&text);
    if (character == '"' || character == '\\') text_put(out, "\\");
    if (character == '&') text_put(out, "&amp;");
    else text_add_character(out, character < ' ' ? ' ' : character);
  }
  text_put(out, text.size ? "...\"" : "\"");
}

static void write_ranges(Text *out, const Range *ranges, size_t count) {
  if (count == 1 && !ranges->first && ranges->last == LAST_CHARACTER) count = 0, text_put(out, "any");
  for (size_t i = 0; i < count && out->size < LABEL_BYTES; i++) {
    quote_character(out, ranges[i].first);
    if (range_size(ranges[i]) > 2) text_put(out, "-");
    if (range_size(ranges[i]) > 1) quote_character(out, ranges[i].last);
  }
}

/* Returns whether the node's children are drawn too. */
static bool write_node_label(Text *label, const Node *node) {
  static const char *const names[PREFER + 1] = {
      [JOIN] = "integrate", [SEQUENCE] = "concatenation", [EITHER] = "union",      [BOTH] = "intersection",
      [NOT] = "complement", [REVCOMP] = "revcomp",        [MINIMISED] = "minimal", [CUSTOM] = "callbacks",
      [PAIR] = "pair",      [EQUAL_PAIR] = "<=>",         [PRODUCT] = "product",   [PROJECTION] = "projection",
      [CLOSURE] = "closure"};
  const Range *ranges = NULL;
  Range times = node->kind == REPEAT || node->kind == NEAR ? NODE_VALUE(node, Range) : (Range){0};
  if (node->kind == STATEMENT) text_add(label, slice_trim(node->child[2]->bytes));
  else if (node->kind == NAMED) text_add(label, node->bytes);
  else if (node->kind >= LINES && node->kind <= ARCS) text_add(label, node->child[0]->bytes);
  else if (node->kind == NEAR) text_format(label, "near, %s %u", times.last ? "edit" : "hamming", times.first);
  else if (node->kind == REPEAT)
    text_format(label, times.last == UNBOUNDED ? "{%u,}" : "{%u,%u}", times.first, times.last);
  else if (node->kind == CHARACTERS) {
    size_t count = ranges_in(node->child[1], &ranges);
    write_ranges(label, ranges, count);
  } else if (names[node->kind]) text_put(label, names[node->kind]);
  return node->kind != CHARACTERS && (node->kind < LINES || node->kind > ARCS);
}

static bool is_drawn(const Node *node) { return node->kind >= JOIN && node->kind <= CLOSURE; }

/* A subtree that is shared is drawn once. Nodes that are only syntax are looked through. */
void draw_knowledge(Scope *scope, const Node *problem, Text *out) {
  Names numbers = {.scope = scope};
  Nodes nodes = {0}, below = {0};
  Text label = {.scope = scope};
  PUSH(scope, nodes, problem);
  names_add(&numbers, BYTES_OF(problem));
  text_put(out, "digraph knowledge {\n  node [shape=box];\n");
  for (size_t n = 0; n < nodes.count; n++) {
    const Node *node = nodes.at[n];
    label.size = 0;
    size_t children = !write_node_label(&label, node) ? 0 : node->kind == STATEMENT ? 1 : node->count;
    text_format(out, "  n%zu [label=", n);
    quote_label(out, text_slice(&label));
    text_put(out, node->kind == STATEMENT ? "];\n" : ", style=rounded];\n");
    while (children) PUSH(scope, below, node->child[--children]);
    while (below.count) {
      const Node *child = below.at[--below.count];
      for (size_t i = child && !is_drawn(child) && child->kind != THEORY ? child->count : 0; i--;)
        PUSH(scope, below, child->child[i]);
      if (!child || !is_drawn(child)) continue;
      if (names_add_new(&numbers, BYTES_OF(child))) PUSH(scope, nodes, child);
      text_format(out, "  n%zu -> n%u;\n", n, names_find(&numbers, BYTES_OF(child)));
    }
  }
  text_put(out, "}\n");
}

/* The automaton of sets reads their symbols in the order in which they print. */
static State *listed_automaton(const Plan *plan, Scope *scope, Dfa *dfa) {
  Listing *listing =
      listing_new(scope, (Job){.crew = plan->crew, .machine = plan->ops->machine(plan, scope, FOR_LISTING)},
                  symbols_writer, false, DRAWN_STATES + 1);
  size_t mark = dfa->operands.count;
  for (Batch batch; listing_next(listing, &batch);)
    while (batch.bytes.size) dfa_operand(dfa, dfa_word(dfa, take_symbols(&batch.bytes)));
  if (dfa->operands.count - mark > DRAWN_STATES)
    fail(scope, KII_WORK_LIMIT, "there are more than %d solutions, too many to draw; narrow the problem", DRAWN_STATES);
  return dfa_unite_operands(dfa, mark);
}

static void write_att_arcs(const Plan *plan, const Spelling *spelling, Arc arc, Text *label, Text *out) {
  for (uint32_t symbol = arc.on.first; symbol <= arc.on.last; symbol++) {
    uint32_t character = plan->languages ? alphabet_character(plan->space->alphabet, symbol) : 0;
    label->size = 0;
    if (character == '\\') text_put(label, "\\");
    else spell_symbol(spelling, symbol, label);
    text_format(out, "%u\t%u\t%s\t%s\n", arc.from, arc.to, text_slice(label).at, label->at);
  }
}

void draw_automaton(const Plan *plan, Scope *scope, bool att, Text *out) {
  Dfa *dfa = plan->languages ? plan->languages->dfa : dfa_new(scope, plan_symbols(plan));
  State *lazy = plan->languages ? plan->state : listed_automaton(plan, scope, dfa);
  const Graph *graph = graph_of(scope, dfa, dfa_minimise(dfa, lazy, SIZE_MAX), att ? SIZE_MAX : DRAWN_STATES);
  if (!graph)
    fail(scope, KII_WORK_LIMIT, "the automaton has more than %d states, too many to draw; narrow the problem",
         DRAWN_STATES);
  Spelling spelling = plan->ops->spelling(plan);
  Text label = {.scope = scope};
  if (!att)
    text_format(out, "digraph automaton {\n  rankdir=LR;\n  node [shape=circle];\n%s",
                graph->count ? "  start [shape=point];\n  start -> 0;\n" : "");
  for (const Arc *arc = graph->arcs; arc < graph->arcs + graph->first[graph->count]; arc++) {
    if (att) {
      write_att_arcs(plan, &spelling, *arc, &label, out);
      continue;
    }
    label.size = 0;
    spell_symbol(&spelling, arc->on.first, &label);
    if (range_size(arc->on) > 1)
      text_put(&label, range_size(arc->on) > 2 ? " ... " : ", "), spell_symbol(&spelling, arc->on.last, &label);
    text_format(out, "  %u -> %u [label=", arc->from, arc->to);
    quote_label(out, text_slice(&label));
    text_put(out, "];\n");
  }
  for (uint32_t s = 0; s < graph->count; s++)
    if (!graph->distance[s]) text_format(out, att ? "%u\n" : "  %u [shape=doublecircle];\n", s);
  if (!att) text_put(out, "}\n");
}
