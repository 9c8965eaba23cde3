/* CS-KII (thesis 6.1): a convex set of terms, held as its most specific members S and its most general ones G. */
#ifndef KII_CONVEX_CONVEX_H
#define KII_CONVEX_CONVEX_H

#include "translate/encoding.h"

/* A term is held as the set of all selectors that it implies, so a more general term is a subset. */
typedef struct VersionSpace {
  Family *specific, *general;
} VersionSpace;

/* The terms that have only `allowed` selectors, which must include all that are wider than one of them. */
VersionSpace version_space_within(Scope *scope, const Vocabulary *vocabulary, const Bits *allowed);

/* Each of these replaces the boundaries with new ones in `scope`. */

/* Candidate elimination (Mitchell 1982). An example is the set of selectors that reject it. */
void eliminate_by_positive(Scope *scope, const Vocabulary *vocabulary, VersionSpace *space, const Bits *rejecting);
void eliminate_by_negative(Scope *scope, const Vocabulary *vocabulary, VersionSpace *space, const Bits *rejecting);
/* Version-space merging (Hirsh 1990): the intersection. */
void version_space_merge(Scope *scope, const Vocabulary *vocabulary, VersionSpace *space, VersionSpace other);
/* The terms between the boundaries, for the engine to list, count or sample. */
const Leaf *version_space_leaf(Scope *scope, const Vocabulary *vocabulary, VersionSpace space);

typedef enum Boundary { BETWEEN_BOUNDARIES, GENERAL_BOUNDARY, SPECIFIC_BOUNDARY } Boundary;

/* Knowledge that is not convex is refused by name. The encoding must have all selectors. */
void constrain_convex(Constraints *constraints, const Knowledge *knowledge, Boundary boundary, Text *log);

#endif
