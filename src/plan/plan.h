/* Planning: from a problem's statements to one automaton that accepts exactly its solutions. */
#ifndef KII_PLAN_PLAN_H
#define KII_PLAN_PLAN_H

#include "translate/encoding.h"

typedef struct PlanOps PlanOps;
struct Preferences;

/* A value: narrowing a copy leaves the original as it was. */
typedef struct Plan {
  Scope *scope;
  Crew *crew;
  const Space *space;
  const Knowledge *knowledge;
  bool convex;         /* hold the constraints as boundary sets */
  const Family *terms; /* rules, optional: the only terms that are of interest */
  size_t longest;      /* strings, optional: only shorter ones are of interest */
  const PlanOps *ops;
  Text *log;            /* what the planner did, a line a step */
  Languages *languages; /* strings */
  State *state;
  Encoding *encoding; /* the other spaces */
  Product product;
} Plan;

typedef enum Purpose { FOR_COUNTING, FOR_LISTING, FOR_LISTING_BY_SIZE } Purpose;

struct PlanOps {
  void (*solve)(Plan *plan);
  /* Keeps the solutions that satisfy these constraints. */
  void (*filter)(Plan *plan, Scope *scope, const Knowledge *constraints);
  /* Whether some solution breaks this constraint. */
  bool (*exceeds)(const Plan *plan, Scope *scope, const Statement *constraint);
  /* The symbols of a hypothesis that `read_hypothesis` read. False if it has one that no solution has. */
  bool (*encode)(const Plan *plan, Scope *scope, const Node *hypothesis, Word *word);
  bool (*holds)(const Plan *plan, Scope *scope, Word word);
  bool (*infinite)(const Plan *plan);
  Machine *(*machine)(const Plan *plan, Scope *scope, Purpose purpose);
  Spelling (*spelling)(const Plan *plan);
  /* Keeps the solutions that beat `word` by one stage of preferences. */
  void (*beating)(Plan *plan, Scope *scope, const struct Preferences *stage, Word word);
};

extern const PlanOps string_plan, set_plan;

/* Fills in a plan whose fields up to `longest` are set. */
Plan *plan_solve(Plan settings);
bool plan_any(const Plan *plan, Scope *scope, Word *witness);
const Big *plan_count(const Plan *plan, Scope *scope);
/* Whether the hypothesis is a solution. It plans for itself, since a rule set needs only its own terms. */
bool plan_member(Plan settings, const Node *hypothesis);
static inline uint32_t plan_symbols(const Plan *plan) {
  return plan->encoding ? plan->encoding->symbols : plan->space->alphabet->size;
}
void plan_write(const Plan *plan, Word word, Text *out);

typedef struct Preference {
  const Statement *statement;
  const Node *node;
} Preference;

/* The parts that stand at one place in their `prefer` statements, and so are united. */
typedef struct Preferences {
  Preference *at;
  size_t count, capacity;
} Preferences;

/* Empty once `index` is past the last stage. */
Preferences preference_stage(Scope *scope, const Knowledge *knowledge, size_t index);
/* The knowledge with only its first `stages` stages of preferences. */
static inline Knowledge *knowledge_staged(Scope *scope, const Knowledge *knowledge, size_t stages) {
  Knowledge *copy = knowledge_copy(scope, knowledge);
  copy->stages = stages;
  return copy;
}

/* Between the files of the set planner. */

void solve_sets(Plan *plan);
/* The sum as the plan's product sees it. */
const Scale *scale_for(const Plan *plan, Scope *scope, const Sum *sum, const Bits *open);
/* The one order that the stage's orders come to. False if they oppose each other. */
bool united_order(const Plan *plan, const Preferences *stage, OrderKind *order);

/* Sums that a solution's standing depends on, beside the limits in its constraints. */
typedef ARRAY(const Sum *) Sums;

/* The solutions of the constraints that no other beats in this order. */
Product product_ordered(Scope *scope, Constraints *constraints, Product late, Sums watched, OrderKind order,
                        bool may_mirror);
/* A product with only some of the solutions, among which the sum is as low as among all. */
Product product_for_minimum(Scope *scope, const Constraints *constraints, const Sum *sum);
SetOrder set_order(const Encoding *encoding, OrderKind order);
/* The same constraints, said of what a set leaves of `whole`. */
Constraints *constraints_mirrored(Scope *scope, const Constraints *constraints, const Bits *whole);
Sum *sum_mirrored(Scope *scope, const Sum *sum, const Bits *whole);
/* Keeps the solutions that satisfy the constraints. */
Product product_filtered(Scope *scope, Product product, const Constraints *constraints);
Product product_only(Scope *scope, Product product, Word word);
/* The terms of a hypothesis, over the space's selectors. NULL if the space lacks one. */
Family *hypothesis_terms(Scope *scope, const Space *space, const Node *hypothesis);
Family *typed_terms(Scope *scope, const Space *space, const Node *source, const Node *typed);
bool encode_term_set(const Plan *plan, Scope *scope, const Family *terms, Word *word);
/* The hypothesis that AQ-11 reaches first among the solutions of `so_far`; or of the plan's constraints, if that is
 * NULL. Returns its terms, or NULL if it reaches none. */
const Family *first_by_lef(const Plan *plan, const Plan *so_far);

#endif
