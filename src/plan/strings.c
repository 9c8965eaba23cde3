/* Planning over strings. Constraints are intersected, and each stage of preferences then takes away what it beats. */
#include "automaton/graph.h"
#include "automaton/relation.h"
#include "base/quote.h"
#include "plan/plan.h"

/* A larger subtree stays lazy: its table would forget which of its parts a limit on length rules out. */
enum { TABLE_STATES = 256, FEW_FACTORS = 4, FUSED_STATES = 2048, TRANSITIVE_STATES = 64, TRANSITIVE_SYMBOLS = 128 };

static State *compiled(const Plan *plan, State *state) {
  State *table = dfa_minimise(plan->languages->dfa, state, plan->crew->off & RULE_TABLES ? 0 : TABLE_STATES);
  text_put(plan->log, table == state ? "a lazy automaton\n" : "an automaton compiled into a minimal table\n");
  return table;
}

static State *limit_state(Languages *languages, const Statement *statement, Side side, bool *mixed) {
  const WordSum *sum = translate_word_sum(languages, statement, statement->body->child[0], side.sign);
  int64_t limit = side.limit - sum->constant, each = sum->tally.most;
  *mixed = sum->tally.least < 0 && sum->tally.most > 0;
  if (sum->tally.least != each || !each) return dfa_weighing(languages->dfa, &sum->tally, limit);
  int64_t length = each > 0 ? ratio_floor((Ratio){limit, each}, 1) : -ratio_floor((Ratio){limit, -each}, 1);
  if (each > 0)
    return length < 0 ? NULL : dfa_lengths(languages->dfa, (Range){0, (uint32_t)MIN(length, UNBOUNDED - 1)});
  return dfa_lengths(languages->dfa, (Range){(uint32_t)MAX(MIN(length, UNBOUNDED - 1), 0), UNBOUNDED});
}

/* A sum with weights of both signs is regular only on strings of bounded length. */
static State *bounded(const Plan *plan, State *within, const Statement *statement) {
  Dfa *dfa = plan->languages->dfa;
  uint32_t longest = dfa_longest(dfa, within);
  if (longest == UNBOUNDED)
    FAIL_IN(plan->scope, statement, NULL,
            "this sum can both rise and fall along strings of any length, so the condition is not regular; add "
            "`require length <= N`");
  return dfa_intersect(dfa, within, dfa_lengths(dfa, (Range){0, longest}));
}

/* A state of a product has a state of every factor, so many tables are multiplied out, two by two, while the result
 * stays small. Returns how many factors are left. */
static size_t fuse_tables(const Plan *plan, State **factors, size_t count) {
  Dfa *dfa = plan->languages->dfa;
  size_t open = count; /* those after it could not be fused */
  while (count > FEW_FACTORS && open > 1 && !(plan->crew->off & RULE_TABLES)) {
    for (size_t i = 0; i + 1 < open; i++) {
      State *lazy = dfa_intersect(dfa, factors[i], factors[open - 1]), *table = dfa_minimise(dfa, lazy, FUSED_STATES);
      open--;
      if (table == lazy) continue;
      factors[i] = table;
      factors[open] = factors[--count];
    }
  }
  return count;
}

static State *constrained(const Plan *plan, State *within, const Knowledge *knowledge) {
  Languages *languages = plan->languages;
  Dfa *dfa = languages->dfa;
  ARRAY(State *) parts[3] = {{0}}; /* languages, counters, and counters that need a bound on length */
  const Statement *unbounded = NULL;
  EACH_STATEMENT(statement, knowledge) {
    const Node *body = statement->body;
    Side sides[2];
    if (body->kind == LET) translate_language(languages, statement, body->child[1]);
    if (states(statement, REQUIRE))
      PUSH(plan->scope, parts[0], compiled(plan, translate_language(languages, statement, body->child[0])));
    for (size_t i = states(statement, LIMIT) ? limit_sides(body, sides) : 0; i--;) {
      bool mixed = false;
      State *state = limit_state(languages, statement, sides[i], &mixed);
      PUSH(plan->scope, parts[1 + mixed], state);
      if (mixed) unbounded = statement;
      text_put(plan->log, "a counter\n");
    }
  }
  parts[0].count = fuse_tables(plan, parts[0].at, parts[0].count);
  size_t mark = dfa->operands.count;
  dfa_operand(dfa, within);
  EACH(part, parts[0]) dfa_operand(dfa, *part);
  EACH(part, parts[1]) dfa_operand(dfa, *part);
  within = dfa_intersect_operands(dfa, mark);
  if (unbounded) within = bounded(plan, within, unbounded);
  EACH(part, parts[2]) within = dfa_intersect(dfa, within, *part);
  return within;
}

typedef struct {
  const Node *optimum;
  const WordSum *sum;
} Margin;

static int64_t margin_of(const void *context, int64_t weight) {
  const Margin *margin = context;
  return optimum_margin(margin->optimum, weight + margin->sum->constant, margin->sum->scale);
}

/* The shortest strings are found without building the whole automaton. */
static State *cheapest(const Plan *plan, Preference preference) {
  Dfa *dfa = plan->languages->dfa;
  const Node *node = preference.node;
  size_t count = node->kind == OPTIMUM ? 1 : node->count;
  Tally *tallies = NEW(plan->scope, Tally, count);
  Margin margin = {node, translate_word_sum(plan->languages, preference.statement, node->child[0], 1)};
  for (size_t d = 0; d < count; d++)
    tallies[d] = (d ? translate_word_sum(plan->languages, preference.statement, node->child[d], 1) : margin.sum)->tally;
  if (node->kind == PARETO) return dfa_cheapest(dfa, plan->state, tallies, count, NULL, NULL);
  int64_t each = tallies->least;
  if (each < 0 && each == tallies->most && dfa_infinite(dfa, plan->state)) return NULL;
  if (each <= 0 || each != tallies->most) return dfa_cheapest(dfa, plan->state, tallies, 1, margin_of, &margin);
  Word shortest = {0};
  if (!plan_any(plan, plan->scope, &shortest)) return NULL;
  int64_t weight = 0;
  sum_add(plan->scope, preference.statement, &weight, (Wide)each * (Wide)shortest.length);
  return dfa_intersect(
      dfa, plan->state,
      dfa_lengths(dfa, (Range){0, (uint32_t)MIN((weight + margin_of(&margin, weight)) / each, UNBOUNDED - 1)}));
}

typedef struct {
  const Plan *plan;
  const Preferences *stage;
  State *space;
  bool backwards; /* find what beats a language, not what it beats */
} Union;

static State *relation_of(const Plan *plan, Preference preference) {
  if (preference.node->kind == PAIRS)
    return translate_relation(plan->languages, preference.statement, preference.node->child[0]);
  if (plan->languages->dfa->symbols > RELATION_SYMBOL_LIMIT)
    FAIL_IN(plan->scope, preference.statement, preference.node,
            "`dictionary` needs an alphabet of at most %d characters; declare a smaller one", RELATION_SYMBOL_LIMIT);
  if (!plan->languages->dictionary) plan->languages->dictionary = dfa_dictionary(plan->languages->dfa);
  return plan->languages->dictionary;
}

static const Node *product_in(Preference preference) {
  return preference.node->kind == PAIRS && preference.node->child[0]->kind == PRODUCT ? preference.node->child[0]
                                                                                      : NULL;
}

/* The hypotheses that some member of `language` beats in one step. `A over B` needs no automaton of pairs. */
static State *beaten_by(Dfa *dfa, State *language, void *context) {
  const Union *self = context;
  State *beaten = NULL;
  EACH(preference, *self->stage) {
    const Node *product = product_in(*preference);
    State *part =
        product ? translate_language(self->plan->languages, preference->statement, product->child[!self->backwards])
                : relation_of(self->plan, *preference);
    if (!product) part = dfa_image(dfa, self->backwards ? dfa_inverse(dfa, part) : part, language);
    else if (!dfa_alive(dfa, dfa_intersect(dfa, language,
                                           translate_language(self->plan->languages, preference->statement,
                                                              product->child[self->backwards]))))
      part = NULL;
    beaten = dfa_unite(dfa, beaten, part);
  }
  return dfa_intersect(dfa, beaten, self->space);
}

/* A transitive relation is its own closure, so its challengers can stay lazy. */
static bool is_transitive(const Plan *plan, Preference preference) {
  Dfa *dfa = plan->languages->dfa;
  if (preference.node->kind == ORDER || product_in(preference) || preference.node->child[0]->kind == CLOSURE)
    return true;
  if (dfa->symbols > TRANSITIVE_SYMBOLS) return false;
  State *lazy = dfa_intersect(dfa, relation_of(plan, preference), dfa_product(dfa, dfa->all, dfa->all));
  State *relation = dfa_minimise(dfa, lazy, TRANSITIVE_STATES);
  return relation != lazy && !dfa_minimise(dfa,
                                           dfa_intersect(dfa, dfa_compose(dfa, relation, relation),
                                                         dfa_complement(dfa, relation, dfa_all_pairs(dfa))),
                                           (size_t)4 * TRANSITIVE_STATES);
}

static State *space_language(const Plan *plan) {
  State *space = plan->languages->dfa->all;
  EACH_STATEMENT(statement, plan->knowledge)
    if (statement->body->kind == SPACE && statement->body->child[1])
      space = dfa_intersect(plan->languages->dfa, space,
                            translate_language(plan->languages, statement, statement->body->child[1]));
  return space;
}

/* Everything that `from` reaches along the united relations, through all of the space. */
static State *reached(const Plan *plan, const Preferences *stage, State *from, bool backwards) {
  Dfa *dfa = plan->languages->dfa;
  Union united = {plan, stage, dfa->all, backwards};
  bool lazy = stage->count == 1 && !(plan->crew->off & RULE_TRANSITIVE) && is_transitive(plan, stage->at[0]);
  text_put(plan->log, lazy ? "a transitive relation: antichains of challengers\n" : "relations closed by iteration\n");
  if (lazy) return beaten_by(dfa, from, &united);
  united.space = space_language(plan);
  return dfa_fixpoint(dfa, from, dfa->all, beaten_by, &united, plan->state, !dfa_infinite(dfa, united.space));
}

static bool is_of_sums(const Preferences *stage) {
  return stage->at->node->kind == OPTIMUM || stage->at->node->kind == PARETO;
}

static void solve(Plan *plan) {
  plan->languages = languages_new(plan->scope, plan->space);
  Dfa *dfa = plan->languages->dfa;
  State *wanted = dfa_lengths(dfa, (Range){0, plan->longest ? (uint32_t)plan->longest : UNBOUNDED});
  plan->state = constrained(plan, dfa_intersect(dfa, wanted, compiled(plan, space_language(plan))), plan->knowledge);
  Preferences stage;
  for (size_t index = 0; (stage = preference_stage(plan->scope, plan->knowledge, index)).count; index++) {
    if (is_of_sums(&stage)) text_put(plan->log, "cheapest paths over the graph of states\n");
    plan->state = is_of_sums(&stage) ? cheapest(plan, stage.at[0])
                                     : dfa_subtract(dfa, plan->state, reached(plan, &stage, plan->state, false));
  }
}

static void filter(Plan *plan, Scope *scope, const Knowledge *constraints) {
  (void)scope;
  languages_declare(plan->languages, constraints);
  plan->state = constrained(plan, plan->state, constraints);
}

static bool exceeds(const Plan *plan, Scope *scope, const Statement *constraint) {
  Dfa *dfa = plan->languages->dfa;
  (void)scope;
  State *kept = constrained(plan, plan->state, &(Knowledge){.at = (Statement *)constraint, .count = 1});
  if (constraint->body->kind == REQUIRE)
    kept = translate_language(plan->languages, constraint, constraint->body->child[0]);
  return !dfa_includes(dfa, kept, plan->state, dfa->all);
}

static bool encode(const Plan *plan, Scope *scope, const Node *hypothesis, Word *word) {
  Slice text = hypothesis->child[0]->bytes;
  uint32_t *symbols = NEW(scope, uint32_t, text.size);
  for (*word = (Word){symbols, 0}; text.size;)
    if ((symbols[word->length++] = alphabet_symbol(plan->space->alphabet, slice_take(&text))) == NONE) return false;
  return true;
}

static bool holds(const Plan *plan, Scope *scope, Word word) {
  (void)scope;
  return dfa_accepts(plan->languages->dfa, plan->state, word);
}

static bool infinite(const Plan *plan) { return dfa_infinite(plan->languages->dfa, plan->state); }

static Machine *machine(const Plan *plan, Scope *scope, Purpose purpose) {
  return word_machine(scope, plan->languages->dfa, plan->state, purpose != FOR_COUNTING);
}

static void write_character(const void *alphabet, uint32_t symbol, Text *out) {
  quote_character(out, alphabet_character(alphabet, symbol));
}

static Spelling spelling(const Plan *plan) {
  return (Spelling){NO_BYTES, NO_BYTES, slice_of("\n"), NO_BYTES, write_character, plan->space->alphabet, false};
}

/* The strings that are no worse in any sum, and better in one. A word beyond the margin of an optimum is beaten by
 * the optimal strings, if there are any. */
static State *cheaper(const Plan *plan, Preference preference, Word word) {
  Dfa *dfa = plan->languages->dfa;
  State *no_worse = plan->state, *better = NULL;
  for (size_t d = 0; d < (preference.node->kind == OPTIMUM ? 1 : preference.node->count); d++) {
    const WordSum *sum = translate_word_sum(plan->languages, preference.statement, preference.node->child[d], 1);
    int64_t weight = word_weight(&sum->tally, word);
    int64_t margin = preference.node->kind == OPTIMUM && !NODE_VALUE(preference.node, bool)
                         ? optimum_margin(preference.node, 0, sum->scale)
                         : 0;
    no_worse = dfa_intersect(dfa, no_worse, dfa_weighing(dfa, &sum->tally, weight));
    better = dfa_unite(dfa, better, dfa_weighing(dfa, &sum->tally, weight - margin - 1));
  }
  State *best =
      preference.node->kind == OPTIMUM
          ? dfa_cheapest(
                dfa, plan->state,
                &translate_word_sum(plan->languages, preference.statement, preference.node->child[0], 1)->tally, 1,
                NULL, NULL)
          : NULL;
  return best ? best : dfa_intersect(dfa, no_worse, better);
}

static void beating(Plan *plan, Scope *scope, const Preferences *stage, Word word) {
  Dfa *dfa = plan->languages->dfa;
  (void)scope;
  plan->state = is_of_sums(stage) ? cheaper(plan, stage->at[0], word)
                                  : dfa_intersect(dfa, plan->state, reached(plan, stage, dfa_word(dfa, word), true));
}

const PlanOps string_plan = {solve, filter, exceeds, encode, holds, infinite, machine, spelling, beating};
