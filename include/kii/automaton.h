/* The algebra of automata. Every operation takes constant time and builds no states: a search builds those that it
 * visits. An automaton is immutable, and is either a language or a relation between two strings. */
#ifndef KII_AUTOMATON_H
#define KII_AUTOMATON_H

#include <kii/problem.h>

typedef struct kii_automaton kii_automaton;

/* Stands for a string that has ended, in a pair. */
#define KII_END UINT32_MAX

/* What a caller's automaton reads. Strings are read a character at a time. Sets, terms and rule sets are read an item,
 * a selector or a term at a time, in the order in which they print. */
typedef struct kii_letter {
  uint32_t code;    /* a character; else the symbol's number. In a relation, of the string that is preferred */
  uint32_t other;   /* in a relation, the other string's character */
  const char *text; /* as the symbol prints; NULL for strings. It lasts for the call */
} kii_letter;

typedef enum kii_verdict {
  KII_DEAD,       /* nothing is accepted from here on */
  KII_UNKNOWN,    /* `*next` is the new state */
  KII_ACCEPT_ALL, /* everything is */
  KII_FAILED,     /* the call that is searching returns KII_CALLBACK_FAILED */
} kii_verdict;

/* A caller's DFA. States are any numbers. The functions are called from many threads at once, and must always give the
 * same answer for the same arguments, because answers are kept. */
typedef struct kii_callbacks {
  void *user; /* must outlive every problem and solver that uses the automaton */
  uint64_t start;
  kii_verdict (*step)(void *user, uint64_t state, const kii_letter *letter, uint64_t *next);
  int (*accepts)(void *user, uint64_t state);
  uint64_t is_relation; /* nonzero if it reads pairs */
} kii_callbacks;

typedef enum kii_operation {
  /* Of two operands: */
  KII_UNION,
  KII_INTERSECTION,
  KII_CONCATENATION,
  KII_PRODUCT, /* of languages: the relation with every pair of a string of each */
  /* Of one: */
  KII_COMPLEMENT,
  KII_STAR,
  KII_FIRST, /* of a relation: the strings that stand first in some pair */
  KII_SECOND,
  KII_CLOSURE, /* of a relation: transitive. Its use returns KII_WORK_LIMIT if that is not found to be regular */
  KII_MINIMAL, /* the same language, determinised in full and minimised when it is used */
} kii_operation;

/* The caller releases the automaton, or the problem, that each of these makes. */

/* Reads a LANGUAGE of the problem language; or, with `pairs`, a regex of pairs such as /<=>*<a:b>/. */
KII_API kii_status kii_automaton_read(kii_context *context, const kii_source *source, int pairs,
                                      kii_automaton **automaton, kii_error *error);
KII_API kii_status kii_automaton_from_callbacks(kii_context *context, const kii_callbacks *callbacks,
                                                kii_automaton **automaton, kii_error *error);
/* `b` is NULL for an operation of one operand. */
KII_API kii_status kii_automaton_apply(kii_operation operation, const kii_automaton *a, const kii_automaton *b,
                                       kii_automaton **automaton, kii_error *error);
/* Accepts NULL. */
KII_API void kii_automaton_release(kii_automaton *automaton);

/* The knowledge `require AUTOMATON`, for a language. Outside strings, it must come straight from callbacks. */
KII_API kii_status kii_automaton_require(const kii_automaton *automaton, kii_problem **problem, kii_error *error);
/* The knowledge that the first string of each pair of a relation beats the second. */
KII_API kii_status kii_automaton_prefer(const kii_automaton *automaton, kii_problem **problem, kii_error *error);

/* Whether two automata accept the same, over the alphabet of `space`: a problem with `space strings`, whose `let`
 * names they may use. `limits` may be NULL. */
KII_API kii_status kii_automaton_equivalent(const kii_problem *space, const kii_automaton *a, const kii_automaton *b,
                                            const kii_limits *limits, int *equivalent, kii_error *error);

#endif
