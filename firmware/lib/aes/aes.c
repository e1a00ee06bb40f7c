#include "lib/aes.h"

#include <stdbool.h>

#include "lib/aes/internal.h"
#include "lib/aes/round.h"
#include "support/little_endian.h"
#include "support/secret.h"

INLINE void aligned_blocks(bool decrypting, const struct lgf_aes *aes, lgf_aliased_word *out,
                           const lgf_aliased_word *in, const lgf_aliased_word *end) {
    set_up(decrypting);
    for (; in != end; in += 4, out += 4) {
        uint32_t s[4] = {in[0], in[1], in[2], in[3]};
        cipher(decrypting, aes, s);
        out[0] = s[0], out[1] = s[1], out[2] = s[2], out[3] = s[3];
    }
    lgf_simd_wipe();
}

typedef int block_function(const struct lgf_aes *, uint8_t *, const uint8_t *, size_t);

static __attribute__((noinline, noclone)) int unusual_blocks(const struct lgf_aes *aes,
                                                             uint8_t *out, const uint8_t *in,
                                                             size_t size, block_function *run) {
    if (size % LGF_AES_BLOCK_SIZE)
        return LGF_ERROR_LENGTH;
    uint32_t words[16];
    size_t most = size < sizeof words ? size : sizeof words;
    while (size) {
        size_t taken = size < most ? size : most;
        for (size_t i = 0; i < taken / 4; i++, in += 4)
            words[i] = lgf_load_le32(in);
        run(aes, (uint8_t *)words, (uint8_t *)words, taken);
        for (size_t i = 0; i < taken / 4; i++, out += 4)
            lgf_store_le32(out, words[i]);
        size -= taken;
    }
    lgf_wipe(words, most);
    return LGF_OK;
}

INLINE int blocks(bool decrypting, const struct lgf_aes *aes, uint8_t *out, const uint8_t *in,
                  size_t size) {
    if (((uintptr_t)out | (uintptr_t)in) % 4 | size % LGF_AES_BLOCK_SIZE)
        return unusual_blocks(aes, out, in, size, decrypting ? lgf_aes_decrypt : lgf_aes_encrypt);
    aligned_blocks(decrypting, aes, (void *)out, (const void *)in, (const void *)(in + size));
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
