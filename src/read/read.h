/* What the layers above ask of the readers. */
#ifndef KII_READ_READ_H
#define KII_READ_READ_H

#include "knowledge/knowledge.h"

#include <kii/problem.h>

/* A JOIN of the source's statements. */
const Node *read_problem(Maker *maker, const kii_source *source);
/* A JOIN of a model's lines. */
const Node *read_model(Maker *maker, const kii_source *source);
/* A hypothesis as it prints. The statement's body is TEXT for a string, a LIST of TEXT for a set, and a LIST of terms
 * for the other spaces, each a LIST of SELECTOR. */
const Node *read_hypothesis(Maker *maker, SpaceKind space, Slice text);
/* The statement `require LANGUAGE`'s language alone. */
const Node *read_language(Maker *maker, const kii_source *source, bool pairs);
/* The source's text, or else its file, as a table whose header has one of the `hints`. */
const Node *read_table(Maker *maker, const kii_source *source, const Names *hints);

#endif
