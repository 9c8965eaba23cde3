/* What the process may really use of its host. */
#ifndef KII_BASE_HOST_H
#define KII_BASE_HOST_H

#include <stddef.h>

/* The CPUs in the affinity mask, or fewer under a cgroup quota. */
unsigned host_cpus(void);
/* Physical memory in bytes, or less under a cgroup limit. */
size_t host_memory(void);

typedef enum InstructionSet { PLAIN, AVX2, AVX512 } InstructionSet;

/* The widest that the CPU has, or a narrower one named by KII_KERNELS ("plain" or "avx2"). */
InstructionSet host_instructions(void);
const char *instruction_set_name(InstructionSet set);

/* A kernel source is compiled once for each instruction set, and KERNEL gives each copy its own names. */
#define KERNEL_PASTE(name, suffix) name##_##suffix
#define KERNEL_EXPAND(name, suffix) KERNEL_PASTE(name, suffix)
#ifndef KERNEL_SUFFIX
#define KERNEL_SUFFIX plain
#endif
#define KERNEL(name) KERNEL_EXPAND(name, KERNEL_SUFFIX)
#define DECLARE_KERNEL(type, name) extern type name##_plain, name##_avx2, name##_avx512
#ifdef __x86_64__
#define PICK_KERNEL(name) \
  (host_instructions() == AVX512 ? &name##_avx512 : host_instructions() == AVX2 ? &name##_avx2 : &name##_plain)
#else
#define PICK_KERNEL(name) (&name##_plain)
#endif

#endif
