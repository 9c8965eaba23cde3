/* Exact arithmetic for sums, in any space. A sum is scaled to integers, and refused if it could overflow. */
#include "translate/language.h"

static _Noreturn void refuse(Scope *scope, const Statement *statement) {
  FAIL_IN(scope, statement, NULL, "this sum could overflow; use smaller factors, or weights with fewer digits");
}

int64_t sum_scale(Scope *scope, const Statement *statement, const Node *addends) {
  int64_t scale = 1;
  for (size_t i = 0; i < addends->count; i++)
    scale = common_multiple(scale, NODE_VALUE(addends->child[i], Ratio).bottom);
  if (!scale) refuse(scope, statement);
  return scale;
}

void sum_add(Scope *scope, const Statement *statement, int64_t *total, Wide amount) {
  amount += *total;
  if (amount > SUM_LIMIT || amount < -SUM_LIMIT) refuse(scope, statement);
  *total = (int64_t)amount;
}

size_t limit_sides(const Node *limit, Side sides[2]) {
  Comparison comparison = NODE_VALUE(limit, Comparison);
  sides[0] = (Side){comparison == AT_LEAST || comparison == ABOVE ? -1 : 1,
                    comparison == BELOW || comparison == ABOVE ? -1 : 0};
  sides[1] = (Side){-1, 0};
  return comparison == IS ? 2 : 1;
}

int64_t optimum_margin(const Node *optimum, int64_t value, int64_t scale) {
  Ratio margin = NODE_VALUE(optimum->child[1], Ratio);
  if (!NODE_VALUE(optimum, bool)) return ratio_floor(margin, scale);
  Wide share = (Wide)margin.top * (value < 0 ? -value : value) / margin.bottom / 100;
  return sum_clamp(share);
}
