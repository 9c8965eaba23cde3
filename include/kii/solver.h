/* Solvers. A solver holds one problem's plan and answers questions about its solutions. It is used by one thread at a
 * time, which may differ from call to call; make several to ask at once. Text that a call returns belongs to the
 * solver, and lasts until its next call. After any status but KII_OK and KII_STOPPED, a listing is over, and was
 * incomplete. */
#ifndef KII_SOLVER_H
#define KII_SOLVER_H

#include <kii/problem.h>

typedef struct kii_solver kii_solver;

typedef enum kii_format {
  KII_TEXT,      /* a line each */
  KII_JSONL,     /* {"solution": "...", and each measure} */
  KII_CSV,       /* after a header: the solution, and each measure */
  KII_JSON_TEXT, /* {"solution": "..."} */
  KII_SYMBOLS,   /* uint32_t: the number of symbols, then the symbols. See kii_symbol_text */
} kii_format;

/* Lets several processes, each with an equal problem and options, share one kii_solve or kii_count. Each walks the top
 * of the tree, and searches the pieces below it that it is the first to claim. Their solutions are then disjoint and
 * complete. */
typedef struct kii_cluster {
  uint32_t index, size; /* from 0 */
  /* Nonzero if no other process has claimed this piece since the last `agree`. It is given this process's bound on the
   * optimum, and may lower that to the least it has heard of. It is called on any thread, by several at once. */
  int (*claim)(void *user, uint64_t piece, int64_t *bound);
  /* Ends the search for an optimum: waits for all processes, and gives each the least of their values. */
  void (*agree)(void *user, int64_t *value);
  void *user;
} kii_cluster;

/* Unused fields are zero. */
typedef struct kii_options {
  unsigned threads;        /* 0: the CPUs that the process may use */
  kii_limits limits;       /* time runs from kii_solver_new */
  const kii_problem *only; /* constraints that filter the solutions without changing them */
  kii_format format;
  int unordered;              /* batches may come in any order, which may differ between runs */
  int by_size;                /* smallest first */
  int convex;                 /* hold the constraints as boundary sets */
  uint32_t shard, shards;     /* from 1: which of so many disjoint parts to list or count */
  const kii_cluster *cluster; /* optional, instead of a shard; it must outlive the solver */
  /* Both are optional, and are called on the calling thread. */
  void (*note)(void *user, const char *note);
  void (*progress)(void *user, uint64_t subsets);
  void *user;
} kii_options;

/* Binds names and checks them. The search itself is planned when it is first needed. The solver keeps the problems
 * alive. `options` may be NULL. The caller frees `*solver`. */
KII_API kii_status kii_solver_new(const kii_problem *problem, const kii_options *options, kii_solver **solver,
                                  kii_error *error);
/* Accepts NULL. */
KII_API void kii_solver_free(kii_solver *solver);
/* Changes the threads and the limits for the calls that follow. `threads` is capped at what the solver began with. */
KII_API void kii_solver_allow(kii_solver *solver, unsigned threads, const kii_limits *limits);
/* The CPUs that the process may use. */
KII_API unsigned kii_default_threads(void);

/* Whole solutions, in the worker's own buffer. A CSV header is a batch with a count of 0. */
typedef struct kii_batch {
  const char *data;
  size_t size;
  uint64_t count;
} kii_batch;

/* Returns KII_OK to go on. Any other status ends the call with that status. It is called on any thread, one at a time.
 */
typedef kii_status (*kii_sink)(void *user, const kii_batch *batch);

#define KII_ALL UINT64_MAX

/* Lists the first `limit` solutions. With KII_ALL, an infinite set is an error. */
KII_API kii_status kii_solve(kii_solver *solver, uint64_t limit, kii_sink sink, void *user, kii_error *error);
/* Begins a listing for the caller to pull. `cursor` is NULL, or from kii_cursor for an equal problem and options. */
KII_API kii_status kii_begin(kii_solver *solver, uint64_t limit, const char *cursor, kii_error *error);
/* The batch has a size of 0 at the end. No thread runs between calls. */
KII_API kii_status kii_next(kii_solver *solver, kii_batch *batch, kii_error *error);
/* Where an ordered listing stands after its latest batch. It is valid in any process, on any number of threads. */
KII_API kii_status kii_cursor(kii_solver *solver, const char **cursor, kii_error *error);

/* Decimal digits, or "infinite". */
KII_API kii_status kii_count(kii_solver *solver, const char **count, kii_error *error);
/* Uniform draws that depend on the seed alone. Asking for more distinct ones than there are is an error. */
KII_API kii_status kii_sample(kii_solver *solver, uint64_t count, uint64_t seed, int distinct, kii_sink sink,
                              void *user, kii_error *error);

typedef enum kii_metric { KII_HAMMING, KII_EDIT, KII_ITEMS } kii_metric;

/* The solutions, in order, that are at least `distance` from every one that was picked before. It takes no shard. */
KII_API kii_status kii_pick(kii_solver *solver, kii_metric metric, uint32_t distance, uint64_t limit, kii_sink sink,
                            void *user, kii_error *error);

/* The four queries. Each stops at its first witness. A hypothesis is text as it prints. */
KII_API kii_status kii_is_empty(kii_solver *solver, int *answer, kii_error *error);
KII_API kii_status kii_is_unique(kii_solver *solver, int *answer, kii_error *error);
KII_API kii_status kii_is_member(kii_solver *solver, const char *hypothesis, int *answer, kii_error *error);
KII_API kii_status kii_is_subset(kii_solver *solver, const kii_problem *constraints, int *answer, kii_error *error);

typedef enum kii_class { KII_NEGATIVE, KII_POSITIVE, KII_UNDECIDED } kii_class;

/* `count` is how many solutions cover the row, in digits that last for the call. Returns as a sink does. */
typedef kii_status (*kii_row_sink)(void *user, kii_class verdict, const char *count);

/* Classifies each row of a table, which is the source's text or file. Columns are matched by name. */
KII_API kii_status kii_classify(kii_solver *solver, const kii_source *table, kii_row_sink sink, void *user,
                                kii_error *error);
/* With no hypothesis: an irreducible set of statements and rows that conflict. With one: what it breaks, or what beats
 * it. `*found` is 0 if there is nothing to explain, since there are solutions, or the hypothesis is one. */
KII_API kii_status kii_explain(kii_solver *solver, const char *hypothesis, int *found, const char **text,
                               kii_error *error);

typedef enum kii_description {
  KII_PLAN,          /* what the planner did, and the effort so far */
  KII_WHY_EMPTY,     /* one sentence, for a problem with no solutions */
  KII_TREE_DOT,      /* the expression tree, for Graphviz */
  KII_AUTOMATON_DOT, /* the minimal automaton of the solutions */
  KII_AUTOMATON_ATT, /* the same in AT&T text */
  KII_SPACE,         /* strings, sets, conjunctions or rules */
  KII_REPORT,        /* a self-contained page of HTML */
} kii_description;

KII_API kii_status kii_describe(kii_solver *solver, kii_description what, const char **text, kii_error *error);
/* A symbol of KII_SYMBOLS as it prints: a character, an item, a selector or a term. It leaves a listing undisturbed. */
KII_API kii_status kii_symbol_text(kii_solver *solver, uint32_t symbol, const char **text, kii_error *error);

#endif
