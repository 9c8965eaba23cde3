#include "base/host.h"

#include "base/scope.h"

#include <fcntl.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_small(const char *path, char *text, size_t size) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  ssize_t got = read(file, text, size - 1);
  close(file);
  text[MAX(got, 0)] = 0;
  return got > 0;
}

/* The first number of a file, over the second if it has one; 0 for "max", -1 or no file. */
static double read_limit(const char *path) {
  char text[64], *rest = NULL;
  if (!read_small(path, text, sizeof text)) return 0;
  double first = (double)strtoll(text, &rest, 10), second = (double)strtoll(rest, NULL, 10);
  return first <= 0 ? 0 : second > 0 ? first / second : first;
}

static double tighter(double least, double limit) { return limit > 0 && limit < least ? limit : least; }

/* Lowers `least` to the limits of the process's cgroup (version 2) and of its ancestors. */
static double cgroup_limit(const char *file, double least) {
  char groups[2048], path[2200];
  char *group = read_small("/proc/self/cgroup", groups, sizeof groups) ? strstr(groups, "0::/") : NULL;
  if (!group) return least;
  group += 3;
  group[strcspn(group, "\n")] = 0;
  for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
    *cut = 0;
    (void)snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, file);
    least = tighter(least, read_limit(path));
  }
  return least;
}

unsigned host_cpus(void) {
  double cpus = cgroup_limit("cpu.max", omp_get_num_procs());
  double quota = read_limit("/sys/fs/cgroup/cpu/cpu.cfs_quota_us");
  double period = quota > 0 ? read_limit("/sys/fs/cgroup/cpu/cpu.cfs_period_us") : 0;
  if (period > 0) cpus = tighter(cpus, quota / period);
  return (unsigned)(cpus + 0.999);
}

size_t host_memory(void) {
  double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  return (size_t)tighter(cgroup_limit("memory.max", bytes), read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
}

const char *instruction_set_name(InstructionSet set) { return (const char *[]){"plain", "avx2", "avx512"}[set]; }

InstructionSet host_instructions(void) {
  InstructionSet best = PLAIN;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) best = AVX2;
  if (best && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vpopcntdq")) best = AVX512;
#endif
  const char *asked = getenv("KII_KERNELS");
  for (InstructionSet set = PLAIN; asked && set < best; set++)
    if (!strcmp(asked, instruction_set_name(set))) return set;
  return best;
}
