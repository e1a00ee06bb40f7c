/* Internal: hints to the compiler. */
#pragma once

#define INLINE static inline __attribute__((always_inline))
/* A forward branch that is taken costs the CPU three cycles, and one that isn't costs one. */
#define RARELY(condition) __builtin_expect(!!(condition), 0)
