/* Preferences over sets, each turned into one more leaf of a product. */
#ifndef KII_SEARCH_PREFER_H
#define KII_SEARCH_PREFER_H

#include "leaf/sum.h"
#include "search/search.h"
#include "search/set_machine.h"

/* Whether the product has a solution. If `witness` is given, it receives one. */
bool product_any(Scope *scope, Crew *crew, Product product, Word *witness);
bool machine_any(Scope *scope, Job job, Word *witness);

/* Visits the chosen symbols of each solution, even where it prints as their mirror image. False if that was stopped. */
bool product_visit(Scope *scope, Job job, Product product, Visitor visitor);
/* Finds the least value of the sum. False if the product has no solutions. */
bool product_minimum(Scope *scope, Crew *crew, Product product, const Scale *scale, int64_t *minimum);
/* The best solution that is known. */
typedef struct Best {
  int64_t value;
  Word word;
  bool improved;
} Best;

/* Looks for solutions below `best->value`, within the job's patience and deadline. True if it saw them all. */
bool product_improve(Scope *scope, Job job, Product product, const Scale *scale, Best *best);
/* Keeps the solutions whose sums no solution improves on. */
Product product_pareto(Scope *scope, Crew *crew, Product product, const Scale *const *scales, size_t count);

/* An order of sets that follows from an order of symbols: x is below y if each of x's symbols is below one of y's.
 * The two relations include equality. Without them, symbols are only equal, and the order is inclusion. */
typedef struct SetOrder {
  Related below, above;
  bool upward; /* higher sets are better */
} SetOrder;

/* Keeps the solutions that no other solution beats, by a search for a challenger to each. */
Product product_unbeaten(Scope *scope, Product product, SetOrder order);

#endif
