/* Learning one model from a table, and using it. A model is a rule set for each class but one, tried in order, and that
 * last class for the rows that no rule covers. It is immutable, and any number of threads may use it. */
#ifndef KII_LEARN_H
#define KII_LEARN_H

#include <kii/solver.h>

typedef struct kii_model kii_model;

typedef enum kii_method {
  KII_GROWN,   /* the best rule set among terms that are grown greedily */
  KII_OPTIMAL, /* the best among all terms, with a proof */
  KII_AQ,      /* the classic AQ-11, which fits every row */
} kii_method;

/* Unused fields are zero. */
typedef struct kii_learning {
  kii_method method;
  double penalty; /* the errors that a selector must save; 0 to have it chosen. It is rounded to sixteenths */
  unsigned beam;  /* for KII_AQ; 1 by default */
  unsigned folds; /* of a stratified cross-validation; none by default */
  uint64_t seed;  /* that deals rows into folds */
  unsigned threads;
  kii_limits limits; /* when the time is up, the best model so far is returned */
  void (*note)(void *user, const char *note);
  void *user;
} kii_learning;

/* The problem has a `table`, in which `positive VALUE` may be left out to learn every class. Its other statements hold
 * for each class's rule set. `options` may be NULL. The caller frees `*model`. */
KII_API kii_status kii_learn(const kii_problem *problem, const kii_learning *options, kii_model **model,
                             kii_error *error);
/* Reads what kii_model_text gave, from the source's text or file. The caller frees `*model`. */
KII_API kii_status kii_model_read(kii_context *context, const kii_source *source, kii_model **model, kii_error *error);
/* Accepts NULL. */
KII_API void kii_model_free(kii_model *model);

/* Both texts belong to the model. The first is its versioned file. The second is for people: the rules with their
 * coverage and errors, what was proven, and the cross-validation. It is empty for a model that was read. */
KII_API const char *kii_model_text(const kii_model *model);
KII_API const char *kii_model_summary(const kii_model *model);

/* Writes CSV: a header, then the class of each row of the table, which is the source's text or file. Columns are
 * matched by name. `note`, which may be NULL, is told of values that the model has not seen. Both callbacks get `user`.
 */
KII_API kii_status kii_predict(const kii_model *model, const kii_source *table, kii_sink sink,
                               void (*note)(void *user, const char *note), void *user, kii_error *error);

#endif
