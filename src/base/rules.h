/* The rewrites and pruning rules that can be switched off, so that tests can show that none changes a result. */
#ifndef KII_BASE_RULES_H
#define KII_BASE_RULES_H

typedef enum Rule {
  RULE_CRITICAL_ROWS = 1 << 0,
  RULE_MIRROR = 1 << 1,
  RULE_HARMLESS_SYMBOLS = 1 << 2,
  RULE_HEAVY_PARTS = 1 << 3,
  RULE_PACKING = 1 << 4,
  RULE_FLOOR = 1 << 5,
  RULE_PROFIT = 1 << 6,
  RULE_BATCHES = 1 << 7,
  RULE_KEPT_COUNTS = 1 << 8,
  RULE_TABLES = 1 << 9,
  RULE_TRANSITIVE = 1 << 10,
  RULE_TERM_LIMITS = 1 << 11,
  RULE_SHORT_ROWS = 1 << 12, /* that short rows are not worth thinning */
  RULE_RECALL = 1 << 13,
  RULE_RUNS = 1 << 14,
  RULE_USELESS_SYMBOLS = 1 << 15,
} Rule;

enum { RULE_COUNT = 16 };

#endif
