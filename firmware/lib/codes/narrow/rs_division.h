/* Internal: long division by a Reed-Solomon generator.
 *
 * rs.c has the form for plain words and up to 16 parity symbols, with which its decoder just fits
 * the instruction cache. rs_division.c and rs_long_division.c have the others. */
#pragma once

#include "lib/codes/division.h"
#include "lib/codes/narrow/kernels.h"

#define LANES LGF_SIMD_LANES
/* The longest remainder that stays in registers, and while symbols are gathered. */
#define MOST_HELD_WORDS 12
#define MOST_GATHERING_WORDS 8

static inline unsigned parity_of(const struct lgf_rs *code) {
    return code->n - code->k;
}

static inline void set_matrix(uint64_t images) {
    lgf_simd_op_matrix(images, images >> 32);
}

/* There is at least one step, and the word at `end` is read too. */
static inline __attribute__((always_inline)) void
divide_in_registers(const struct lgf_rs *code, uint32_t *rest, unsigned words,
                    const lgf_aliased_word *data, const lgf_aliased_word *end) {
    uint32_t remainder[MOST_HELD_WORDS] = {0}, generator[MOST_HELD_WORDS + 1];
    uint32_t reciprocal = code->reciprocal, next = *data;
    lgf_copy_words(generator, code->generator, words + 1);
#define STEP()                                                                                     \
    (lgf_divide_held(false, remainder, words, next ^ remainder[0], generator, reciprocal),         \
     next = *++data)
    if (words <= 8) {
#pragma GCC unroll 2
        do
            STEP();
        while (data != end);
    } else {
        do
            STEP();
        while (data != end);
    }
#undef STEP
    lgf_copy_words(rest, remainder, words);
}

void lgf_rs_divide_8_words(const struct lgf_rs *code, uint32_t *rest, const lgf_aliased_word *data,
                           const lgf_aliased_word *end);

/* The same for a remainder of any length. */
void lgf_rs_divide_long(const struct lgf_rs *code, uint32_t *rest, const lgf_aliased_word *data,
                        const lgf_aliased_word *end);

/* Returns the bytes of `copy`, which get `count` symbols and then zeros to the end of a word. */
const uint8_t *lgf_rs_align(union lgf_symbols *copy, const uint8_t *symbols, unsigned count);

/* The rest take symbols that are `stride` bytes apart, in the code's own basis. */

/* The parity of k of them, in the conventional basis. It has up to MOST_GATHERING_WORDS. */
void lgf_rs_gather_parity(const struct lgf_rs *code, uint32_t *parity, const uint8_t *symbols,
                          size_t stride);

/* Adds `count` of them to `sums`, in the conventional basis. Returns whether any sum isn't 0. */
bool lgf_rs_gather_sums(const struct lgf_rs *code, uint32_t *sums, const uint8_t *symbols,
                        unsigned count, size_t stride);
