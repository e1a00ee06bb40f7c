/* Internal: the steps of long division, a word of quotient each. A word is 32 bits of a `binary`
 * polynomial, or else four symbols, with the highest power lowest. The generator has a word more
 * than the remainder, and `reciprocal` is the inverse of its first. */
#pragma once

#include "lib/codes.h"
#include "support/little_endian.h"

#define LGF_STEP static inline __attribute__((always_inline))

/* Keeps a load where it is written. The compiler would move it down to the custom instruction that
 * uses it, and the CPU holds one back for two cycles after a load, so loads are best in groups. */
LGF_STEP uint32_t lgf_loaded(uint32_t value) {
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* With -msave-restore, a function shares the code that saves registers only if it saves `ra`. */
LGF_STEP void lgf_share_prologue(void) {
#ifdef __riscv
    __asm__ volatile("" : : : "ra");
#endif
}

LGF_STEP uint32_t lgf_product(bool binary, uint32_t a, uint32_t b) {
    return binary ? lgf_simd_op_clmul(a, b) : lgf_simd_op_conv(a, b);
}

LGF_STEP uint32_t lgf_product_add(bool binary, uint32_t a, uint32_t b) {
    return binary ? lgf_simd_op_clmul_add(a, b) : lgf_simd_op_conv_add(a, b);
}

LGF_STEP uint32_t lgf_product_next(bool binary, uint32_t a, uint32_t b) {
    return binary ? lgf_simd_op_clmul_next(a, b) : lgf_simd_op_conv_next(a, b);
}

LGF_STEP void lgf_copy_words(uint32_t *to, const uint32_t *from, unsigned count) {
#pragma GCC unroll 13
    for (unsigned w = 0; w < count; w++)
        to[w] = from[w];
}

/* `top` is the remainder's first word plus the next of the data. The remainder has `words` words, a
 * constant, so that it and the generator stay in registers. Returns the quotient. */
LGF_STEP uint32_t lgf_divide_held(bool binary, uint32_t *remainder, unsigned words, uint32_t top,
                                  const uint32_t *generator, uint32_t reciprocal) {
    uint32_t quotient = lgf_product(binary, top, reciprocal);
    (void)lgf_product(binary, quotient, generator[0]);
    /* Each product is added while the next is on its way. */
    uint32_t product = lgf_product_next(binary, quotient, generator[1]);
#pragma GCC unroll 12
    for (unsigned w = 1; w < words; w++) {
        uint32_t following = lgf_product_next(binary, quotient, generator[w + 1]);
        remainder[w - 1] = remainder[w] ^ product;
        product = following;
    }
    remainder[words - 1] = product;
    return quotient;
}

/* Four words of the product of four quotients with seven words of the generator, plus `old`. */
LGF_STEP void lgf_add_columns(bool binary, uint32_t *sums, const uint32_t old[4],
                              const uint32_t quotients[4], const uint32_t generator[7]) {
    uint32_t columns[4];
#pragma GCC unroll 4
    for (unsigned w = 0; w < 4; w++) {
        (void)lgf_product_next(binary, quotients[3], generator[w]);
#pragma GCC unroll 3
        for (unsigned i = 1; i < 4; i++)
            columns[w] = lgf_product_add(binary, quotients[3 - i], generator[w + i]);
    }
#pragma GCC unroll 4
    for (unsigned w = 0; w < 4; w++)
        sums[w] = old[w] ^ columns[w];
}

/* One step on a remainder of `words` words in memory. */
LGF_STEP void lgf_divide_once(bool binary, uint32_t *remainder, unsigned words, uint32_t top,
                              const uint32_t *generator, uint32_t reciprocal) {
    uint32_t quotient = lgf_product(binary, top, reciprocal);
    (void)lgf_product(binary, quotient, *generator);
    for (const uint32_t *last = remainder + words - 1; remainder != last; remainder++) {
        uint32_t term = lgf_loaded(*++generator), old = lgf_loaded(remainder[1]);
        *remainder = old ^ lgf_product_next(binary, quotient, term);
    }
    *remainder = lgf_product_next(binary, quotient, generator[1]);
}

/* For a remainder too long for registers, of `groups` times four words. Its first four words give
 * four quotients, and one pass through memory then serves them all. Binary data are XORed with
 * `complement`, and go through the core's matrix. */
LGF_STEP void lgf_divide_stored(bool binary, uint32_t *remainder, unsigned groups,
                                const uint32_t *generator, uint32_t reciprocal,
                                const lgf_aliased_word *data, const lgf_aliased_word *end,
                                uint32_t complement) {
#define TOP(word, first)                                                                           \
    (binary ? lgf_simd_op_affine((word) ^ complement, first) : (word) ^ (first))
    for (; (end - data) % 4; data++)
        lgf_divide_once(binary, remainder, 4 * groups, TOP(*data, *remainder), generator,
                        reciprocal);
    for (uint32_t *last = remainder + 4 * (groups - 1); data != end; data += 4) {
        uint32_t quotients[4], old[4], terms[7];
#pragma GCC unroll 4
        for (unsigned w = 0; w < 4; w++)
            old[w] = lgf_loaded(remainder[w]), terms[w] = lgf_loaded(generator[w]);
#pragma GCC unroll 4
        for (unsigned w = 0; w < 4; w++)
            old[w] = TOP(data[w], old[w]);
        /* Each quotient makes its column 0. */
#pragma GCC unroll 4
        for (unsigned w = 0; w < 4; w++) {
            uint32_t top = old[w];
#pragma GCC unroll 3
            for (unsigned i = 0; i < w; i++)
                top = old[w] ^ (i ? lgf_product_add(binary, quotients[i], terms[w - i])
                                  : lgf_product_next(binary, quotients[i], terms[w]));
            quotients[w] = lgf_product(binary, top, reciprocal);
            /* That cost the sum of this column, whose high word carries into the next. */
            (void)lgf_product(binary, quotients[w], terms[0]);
#pragma GCC unroll 3
            for (unsigned i = 0; i < w; i++)
                (void)lgf_product_add(binary, quotients[i], terms[w - i]);
        }
        const uint32_t *next = generator + 1;
        for (uint32_t *group = remainder; group != last; group += 4, next += 4) {
#pragma GCC unroll 7
            for (unsigned w = 0; w < 7; w++)
                terms[w] = lgf_loaded(next[w]);
#pragma GCC unroll 4
            for (unsigned w = 0; w < 4; w++)
                old[w] = lgf_loaded(group[4 + w]);
            lgf_add_columns(binary, group, old, quotients, terms);
        }
#pragma GCC unroll 7
        for (unsigned w = 0; w < 7; w++)
            terms[w] = w < 4 ? lgf_loaded(next[w]) : 0;
        lgf_add_columns(binary, last, (const uint32_t[4]){0}, quotients, terms);
    }
#undef TOP
}
