#include "base/names.h"

#include "base/hash.h"

static inline uint64_t key_of(Slice name) {
  uint64_t key = 0;
  if (name.size > 8) return hash_bytes(name.at, name.size);
  if (name.size == 8) memcpy(&key, name.at, 8);
  else
    for (size_t i = 0; i < name.size; i++) key = key << 8 | (unsigned char)name.at[i];
  return key;
}

static inline size_t home_of(const Names *names, uint64_t key) {
  return (key ^ key >> 29) * 0x9e3779b97f4a7c15U >> names->shift;
}

static inline NameSlot *probe(const Names *names, Slice name, uint64_t key) {
  for (size_t i = home_of(names, key);; i = (i + 1) & (SIZE_MAX >> names->shift)) {
    NameSlot *slot = &names->slots[i];
    if (!slot->number) return slot;
    if (slot->key == key && slot->size == (uint32_t)name.size &&
        (name.size <= 8 || slice_equal(names->at[slot->number - 1], name)))
      return slot;
  }
}

uint32_t names_find(const Names *names, Slice name) {
  return names->slots ? probe(names, name, key_of(name))->number - 1 : NONE;
}

/* Small tables stay sparse, since a collision costs a mispredicted branch for every cell of a file. */
static size_t load_limit(const Names *names) {
  size_t slots = (SIZE_MAX >> names->shift) + 1;
  return slots <= 4096 ? slots / 8 : slots / 2;
}

static void rehash(Names *names) {
  NameSlot *old = names->slots;
  size_t old_size = old ? (SIZE_MAX >> names->shift) + 1 : 0, size = old ? 2 * old_size : 64;
  if (size > UINT32_MAX) fail(names->scope, KII_MEMORY_LIMIT, "too many distinct values");
  names->slots = memset(scope_resize(names->scope, NULL, size, sizeof *old), 0, size * sizeof *old);
  names->shift = old ? names->shift - 1 : 58;
  for (size_t i = 0; i < old_size; i++) {
    if (!old[i].number) continue;
    size_t to = home_of(names, old[i].key);
    while (names->slots[to].number) to = (to + 1) & (size - 1);
    names->slots[to] = old[i];
  }
  scope_release(names->scope, old);
}

uint32_t names_add(Names *names, Slice name) {
  if (!names->slots) rehash(names);
  uint64_t key = key_of(name);
  NameSlot *slot = probe(names, name, key);
  if (slot->number) return slot->number - 1;
  PUSH(names->scope, *names, {scope_copy(names->scope, name.at, name.size), name.size});
  *slot = (NameSlot){key, (uint32_t)name.size, (uint32_t)names->count};
  if (names->count > load_limit(names)) rehash(names);
  return (uint32_t)names->count - 1;
}
