#include "lib/aes.h"

#include <stdbool.h>

#include "lib/aes/internal.h"
#include "lib/aes/round.h"
#include "support/little_endian.h"

INLINE int blocks(bool decrypting, const struct lgf_aes *aes, uint8_t *out, const uint8_t *in,
                  size_t size) {
    if (RARELY(size % LGF_AES_BLOCK_SIZE))
        return LGF_ERROR_LENGTH;
    bool unaligned = ((uintptr_t)out | (uintptr_t)in) % 4;
    set_up(decrypting);
    for (const uint8_t *end = in + size; in != end;
         in += LGF_AES_BLOCK_SIZE, out += LGF_AES_BLOCK_SIZE) {
        uint32_t s[4] = {0};
        /* The words shift through the state, which keeps it in registers and these loops short. */
        if (RARELY(unaligned)) {
#pragma GCC unroll 1
            for (const uint8_t *next = in; next != in + LGF_AES_BLOCK_SIZE; next += 4)
                s[0] = s[1], s[1] = s[2], s[2] = s[3], s[3] = lgf_load_bytes(next);
        } else {
#pragma GCC unroll 4
            for (unsigned i = 0; i < 4; i++)
                s[i] = lgf_load_aligned(in + 4 * i);
        }
        cipher(decrypting, aes, s);
        if (RARELY(unaligned)) {
#pragma GCC unroll 1
            for (uint8_t *next = out; next != out + LGF_AES_BLOCK_SIZE; next += 4)
                lgf_store_bytes(next, s[0]), s[0] = s[1], s[1] = s[2], s[2] = s[3];
        } else {
            lgf_aes_copy_block((lgf_aliased_word *)out, s);
        }
    }
    lgf_simd_wipe();
    return LGF_OK;
}

int lgf_aes_encrypt(const struct lgf_aes *aes, uint8_t *out, const uint8_t *in, size_t size) {
    return blocks(false, aes, out, in, size);
}

int lgf_aes_decrypt(const struct lgf_aes *aes, uint8_t *out, const uint8_t *in, size_t size) {
    return blocks(true, aes, out, in, size);
}

int lgf_aes_init(struct lgf_aes *aes, const uint8_t *key, size_t key_size) {
    if (LGF_HAS_AESGCM && !LGF_HAS_SIMD)
        return lgf_aes_keep_key(aes, key, key_size);
    if (!lgf_aes_is_key_size(key_size))
        return LGF_ERROR_LENGTH;
    unsigned key_words = key_size / 4, rounds = aes->rounds = key_words + LGF_AES_EXTRA_ROUNDS;
    set_up(false);
    uint32_t *w = (uint32_t *)aes->encryption, word = 0, round_constant = 1;
    unsigned loaded = 0;
    /* The usual case, without a test of alignment for each word. */
    if ((uintptr_t)key % 4 == 0) {
        for (; loaded < key_words; loaded++)
            w[loaded] = aes->key[loaded] = word = ((const lgf_aliased_word *)key)[loaded];
    }
    for (; loaded < key_words; loaded++)
        w[loaded] = aes->key[loaded] = word = lgf_load_le32(key + 4 * loaded);
    for (unsigned i = key_words, phase = 0; i < 4 * (rounds + 1); i++) {
        if (phase == 0) {
            word = substitute_word(lgf_simd_op_cyclic(word, ROTATE_DOWN)) ^ round_constant;
            round_constant = lgf_simd_op_mul(round_constant, 2);
        } else if (phase == 4 && key_words == 8) {
            word = substitute_word(word);
        }
        w[i] = word ^= w[i - key_words];
        phase = phase + 1 == key_words ? 0 : phase + 1;
    }
    /* Mixing leaves a column of equal bytes as it is, so the constant passes through. */
    for (unsigned round = 0; round <= rounds; round++) {
        bool mixed = round > 0 && round < rounds;
#pragma GCC unroll 4
        for (unsigned c = 0; c < 4; c++) {
            word = aes->encryption[round][c] ^ (round ? SBOX_CONSTANT : 0);
            aes->decryption[rounds - round][c] = word;
            aes->encryption[round][c] = lgf_simd_op_cyclic(word, mixed ? UNMIX : 1);
        }
    }
    lgf_simd_wipe();
    return LGF_OK;
}
