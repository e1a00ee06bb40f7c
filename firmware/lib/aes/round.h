/* Internal: a block's rounds, and their steps.
 *
 * A column is a word. In a round, the core inverts its 16 state bytes and applies the linear part
 * of the S-box; `shuffle` shifts the rows and adds a key; and `cyclic` mixes a column. The round
 * keys are adjusted for that order, and carry the S-box's constant. */
#pragma once

#include <stdbool.h>

#include "lib/aes.h"
#include "support/hints.h"

#define POLYNOMIAL 0x11b
#define SBOX_CONSTANT 0x63636363
#define MIX 0x03010102
#define UNMIX 0x0b0d090e
#define ROTATE_DOWN 0x01000000 /* as a cyclic factor */

INLINE void set_up(bool decrypting) {
    if (decrypting)
        lgf_simd_op_matrix(0x5229944a, 0x259249a4);
    else
        lgf_simd_op_matrix(0xf87c3e1f, 0x8fc7e3f1);
    lgf_simd_use_field(POLYNOMIAL);
}

/* The core inverts in the background, which hides the loads of the next round key. */
INLINE void substitute(bool decrypting, const uint32_t s[4]) {
    lgf_simd_op_put_low(s[0], s[1]);
    if (decrypting)
        lgf_simd_op_put_map_inv(s[2], s[3]);
    else
        lgf_simd_op_put_inv_map(s[2], s[3]);
}

INLINE void shift_rows(bool decrypting, uint32_t s[4], const uint32_t key[4]) {
    uint32_t k[4] = {key[0], key[1], key[2], key[3]};
    __asm__ volatile("" : "+r"(k[0]), "+r"(k[1]), "+r"(k[2]), "+r"(k[3]));
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++)
        s[c] =
            lgf_simd_op_shuffle((decrypting ? 0x01020300 : 0x03020100) + lgf_simd_splat(c), k[c]);
}

static inline uint32_t substitute_word(uint32_t word) {
    return lgf_simd_op_affine(lgf_simd_op_inv(word), SBOX_CONSTANT);
}

INLINE void cipher(bool decrypting, const struct lgf_aes *aes, uint32_t s[4]) {
    const uint32_t (*key)[4] = decrypting ? aes->decryption : aes->encryption;
    const uint32_t (*last)[4] = key + aes->rounds;
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++)
        s[c] ^= (*key)[c];
    substitute(decrypting, s);
    key++;
    do {
        shift_rows(decrypting, s, *key);
#pragma GCC unroll 4
        for (unsigned c = 0; c < 4; c++)
            s[c] = lgf_simd_op_cyclic(s[c], decrypting ? UNMIX : MIX);
        substitute(decrypting, s);
    } while (++key != last);
    shift_rows(decrypting, s, *key);
}
