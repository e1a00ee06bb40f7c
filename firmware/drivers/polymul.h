/* Polynomials over GF(2) of up to LGF_POLYMUL_MAX_BITS coefficients.
 *
 * The coefficient of x^i is bit i % 32 of word i / 32, and so bit i % 8 of byte i / 8. Input bits
 * past a polynomial's length are ignored. Coefficients and bit positions may be secret; lengths,
 * offsets and exponents are public. Operands stay in the core until lgf_polymul_wipe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

#define LGF_POLYMUL_WORDS(bits) (((bits) + 31) / 32)

/* Whole products. `result` may be one of the operands. */

/* a * b mod x^p + 1. All three have LGF_POLYMUL_WORDS(p) words. */
int lgf_polymul_mul(uint32_t *result, const uint32_t *a, const uint32_t *b, uint32_t p);
/* The full product, in LGF_POLYMUL_WORDS(a_bits + b_bits) words. */
int lgf_polymul_clmul(uint32_t *result, const uint32_t *a, uint32_t a_bits, const uint32_t *b,
                      uint32_t b_bits);
/* The cycles that the core spent on its latest job. */
uint32_t lgf_polymul_cycles(void);
/* Zeroes the three memories and the core's data registers, once any job has ended. */
int lgf_polymul_wipe(void);
/* Internal: the same, to be followed by lgf_polymul_wait. */
int lgf_polymul_start_wipe(void);

/* Single steps, for work that keeps polynomials in the core. */

enum lgf_polymul_memory {
    LGF_POLYMUL_A = LGF_POLYMUL_MEMORY_A,
    LGF_POLYMUL_B = LGF_POLYMUL_MEMORY_B,
    LGF_POLYMUL_RESULT = LGF_POLYMUL_MEMORY_RESULT,
};

/* Waits for any job, forgets earlier errors, and sets the length p for the steps that follow. */
int lgf_polymul_begin(uint32_t p);

/* Move `size` bytes, from byte `offset` of a memory, at any alignment. The DMA engine moves long
 * runs if the SoC has one and it is free. The CPU is fastest when `bytes` and `offset` agree mod 4.
 * During a job they move nothing, and return LGF_ERROR_BUSY, as the next wait does. */
int lgf_polymul_load(enum lgf_polymul_memory target, size_t offset, const void *bytes, size_t size);
int lgf_polymul_store(void *bytes, enum lgf_polymul_memory source, size_t offset, size_t size);

/* The same between a memory and another core's stream, which drivers/dma.h numbers. `offset` and
 * `size` are multiples of 4. The errors are those of lgf_dma_run, and LGF_ERROR_BUSY during a job.
 */
int lgf_polymul_load_stream(enum lgf_polymul_memory target, size_t offset, unsigned source,
                            size_t size);
int lgf_polymul_store_stream(unsigned sink, enum lgf_polymul_memory source, size_t offset,
                             size_t size, size_t packet_bytes);

/* Internal: a memory has room for these bytes. */
static inline bool lgf_polymul_fits(enum lgf_polymul_memory memory, size_t offset, size_t size) {
    size_t capacity = LGF_POLYMUL_OPERAND_BYTES << (memory == LGF_POLYMUL_RESULT);
    return memory <= LGF_POLYMUL_RESULT && offset <= capacity && size <= capacity - offset;
}

/* Internal: for the other core's driver, which has reserved a relay that fits, and then opened its
 * own stream. */
int lgf_polymul_run_relay(unsigned sink, unsigned source, enum lgf_polymul_memory memory,
                          size_t offset, size_t words);

/* A memory itself, to stream words to or from it. Like load and store, use it between jobs. */
static inline volatile uint32_t *lgf_polymul_words(enum lgf_polymul_memory memory) {
    return LGF_POLYMUL_WINDOW + memory * (LGF_POLYMUL_OPERAND_BYTES / 4);
}

/* Each of these runs a job to its end. A job leaves zeros in its target from bit p to the end of
 * that byte, and changes no bit below p in any other memory. */
int lgf_polymul_clear(enum lgf_polymul_memory target);
int lgf_polymul_copy(enum lgf_polymul_memory target, enum lgf_polymul_memory source);
/* RESULT += source, which is A or B. */
int lgf_polymul_add(enum lgf_polymul_memory source);
/* target(x) = source(x^k) mod x^p + 1, in another memory. k is below p and coprime to it. */
int lgf_polymul_permute(enum lgf_polymul_memory target, enum lgf_polymul_memory source, uint32_t k);

/* Starts RESULT = A * B and returns at once. `mode` is LGF_POLYMUL_MODE_FULL or _CYCLIC (mod
 * x^p + 1), with _ACCUMULATE to add to RESULT instead. Call lgf_polymul_wait before another step.
 */
static inline void lgf_polymul_start(uint32_t mode) {
    lgf_polymul_op_multiply(mode);
}

/* The same, overlapped with B's loading. Between these two calls, load B, with any long run last:
 * the product begins with that run's first words, or else at the second call. */
void lgf_polymul_start_with_b(uint32_t mode);
void lgf_polymul_b_loaded(void);

/* Waits for the job, if any. Returns the error of any step since the last wait. */
int lgf_polymul_wait(void);

/* Each returns the bit's old value, in the same time for every position. A position from p up
 * changes nothing, and the next wait returns LGF_ERROR_RANGE. */
static inline uint32_t lgf_polymul_flip_bit(enum lgf_polymul_memory memory, uint32_t position) {
    return lgf_polymul_op_flip_bit(memory, position);
}

static inline uint32_t lgf_polymul_set_bit(enum lgf_polymul_memory memory, uint32_t position) {
    return lgf_polymul_op_set_bit(memory, position);
}

LGF_END_DECLS
