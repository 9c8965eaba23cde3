/* Groups of a feature's values: trees and lattices. A group may be stated before its members. */
#include "knowledge/examples.h"

#include <stdlib.h>

static int compare_groups(const void *a, const void *b) {
  return slice_compare_natural(((const ValueGroup *)a)->name, ((const ValueGroup *)b)->name);
}

/* Adds the statement's members to its group. False if one is a group that is not finished. */
static bool add_members(Scope *scope, Feature *feature, const Names *names, const size_t *unfinished,
                        const Statement *statement) {
  Bits *values = feature->groups.at[names_find(names, statement->body->child[1]->bytes)].values;
  const Node *members = statement->body->child[2];
  for (size_t i = 0; i < members->count; i++) {
    const Node *member = members->child[i];
    uint32_t value = feature_value(scope, feature, member->bytes), group = names_find(names, member->bytes);
    if (value != NONE) bits_add(values, value);
    else if (group == NONE)
      FAIL_IN(scope, statement, member,
              "'%.*s' is neither a value nor a group of '%.*s'; list values that no row shows with `feature NAME "
              "values ...`",
              SHOWN(member->bytes), SHOWN(feature->name));
    else if (unfinished[group]) return false;
    else bits_or(values, feature->groups.at[group].values, words_for(feature->values));
  }
  return true;
}

void feature_group(Scope *scope, Feature *feature, const Settings *settings) {
  size_t count = settings->groups.count;
  if (!count) return;
  const Statement **waiting = scope_copy(scope, settings->groups.at, count * sizeof(void *));
  size_t *unfinished = NEW(scope, size_t, count);
  Names names = {.scope = scope};
  if (feature->ordered)
    FAIL_IN(scope, waiting[0], NULL, "'%.*s' is ordered, and only nominal features have groups; use `cuts`",
            SHOWN(feature->name));
  for (size_t i = 0; i < count; i++) {
    const Node *name = waiting[i]->body->child[1];
    if (feature_value(scope, feature, name->bytes) != NONE)
      FAIL_IN(scope, waiting[i], name, "'%.*s' is already a value; give the group another name", SHOWN(name->bytes));
    if (names_add_new(&names, name->bytes))
      PUSH(scope, feature->groups, {name->bytes, bits_new(scope, words_for((size_t)feature->values + 1))});
    unfinished[names_find(&names, name->bytes)]++;
  }
  while (count) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
      if (add_members(scope, feature, &names, unfinished, waiting[i]))
        unfinished[names_find(&names, waiting[i]->body->child[1]->bytes)]--;
      else waiting[left++] = waiting[i];
    }
    if (left == count)
      FAIL_IN(scope, waiting[0], waiting[0]->body->child[1],
              "the group '%.*s' depends on a group that contains itself; break the cycle",
              SHOWN(waiting[0]->body->child[1]->bytes));
    count = left;
    scope_poll(scope);
  }
  qsort(feature->groups.at, feature->groups.count, sizeof(ValueGroup), compare_groups);
}
