/* CTR and GCM on the `simd` core. A whole message is a stream of one piece.
 *
 * GCM numbers a byte's bits from the top. With each byte reversed by `simd`'s matrix, a block is a
 * polynomial in the usual order, ready for the carry-less multiplier. */

#include <string.h>

#include "lib/aes/backend.h"
#include "lib/aes/internal.h"
#include "lib/aes/round.h"
#include "support/little_endian.h"
#include "support/secret.h"

#define BLOCK LGF_AES_BLOCK_SIZE
#define X_128 0x87 /* x^128 mod the field's polynomial */

static void next_keystream(struct lgf_aes_ctr *ctr) {
    uint32_t s[4] = {ctr->counter[0], ctr->counter[1], ctr->counter[2], ctr->counter[3]};
    cipher(false, ctr->aes, s);
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++)
        ctr->keystream[c] = s[c];
    uint32_t carry = 1, *word = ctr->counter + 4;
    do {
        uint32_t sum = lgf_swap_bytes(*--word) + carry;
        *word = lgf_swap_bytes(sum);
        carry &= lgf_zero_mask(sum);
    } while (word != ctr->counter + 4 - ctr->counter_words);
}

int lgf_aes_on_simd_crypt(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size) {
    set_up(false);
    while (size) {
        if (!ctr->unused) {
            next_keystream(ctr);
            if (size >= BLOCK && ((uintptr_t)out | (uintptr_t)in) % 4 == 0) {
#pragma GCC unroll 4
                for (unsigned c = 0; c < 4; c++)
                    ((lgf_aliased_word *)out)[c] =
                        ((const lgf_aliased_word *)in)[c] ^ ctr->keystream[c];
                out += BLOCK, in += BLOCK, size -= BLOCK;
                continue;
            }
            ctr->unused = BLOCK;
        }
        size_t count = size < ctr->unused ? size : ctr->unused;
        const uint8_t *keystream = (const uint8_t *)(ctr->keystream + 4) - ctr->unused;
        ctr->unused -= count, size -= count;
        while (count--)
            *out++ = *in++ ^ *keystream++;
    }
    lgf_simd_wipe();
    return LGF_OK;
}

static void reverse_bits(uint32_t *block) {
    lgf_simd_op_matrix(0x10204080, 0x01020408);
    for (unsigned i = 0; i < 4; i++)
        block[i] = lgf_simd_op_affine(block[i], 0);
    lgf_simd_wipe();
}

static void hash_aligned(struct lgf_gcm *gcm, const lgf_aliased_word *in, size_t blocks) {
    const uint32_t *key = gcm->key->hash_key;
    uint32_t h[4] = {key[0], key[1], key[2], key[3]}, product[8];
    uint32_t y[4] = {gcm->hash[0], gcm->hash[1], gcm->hash[2], gcm->hash[3]};
    lgf_simd_op_matrix(0x10204080, 0x01020408);
    do {
        uint32_t block[4] = {in[0], in[1], in[2], in[3]};
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            y[i] = lgf_simd_op_affine(block[i], y[i]);
        lgf_simd_clmul_words(product, y, h, 4);
        /* The accumulator is empty now. The high half folds down, then what that spills. */
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            y[i] = product[i] ^ lgf_simd_op_clmul_next(product[4 + i], X_128);
        y[0] ^= lgf_simd_op_clmul(lgf_simd_op_clmul_next(0, 0), X_128);
        in += 4;
    } while (--blocks);
    gcm->hash[0] = y[0], gcm->hash[1] = y[1], gcm->hash[2] = y[2], gcm->hash[3] = y[3];
    lgf_simd_wipe();
}

int lgf_aes_on_simd_hash(struct lgf_gcm *gcm, const uint8_t *bytes, size_t size) {
    while (size) {
        size_t filled = gcm->pending_size, taken = size - size % BLOCK;
        if (taken && !filled && (uintptr_t)bytes % 4 == 0) {
            hash_aligned(gcm, (const lgf_aliased_word *)bytes, taken / BLOCK);
        } else {
            taken = size < BLOCK - filled ? size : BLOCK - filled;
            memcpy((uint8_t *)gcm->pending + filled, bytes, taken);
            if (!(gcm->pending_size = (filled + taken) % BLOCK))
                hash_aligned(gcm, gcm->pending, 1);
        }
        bytes += taken, size -= taken;
    }
    return LGF_OK;
}

void lgf_aes_on_simd_pad(struct lgf_gcm *gcm) {
    static const uint8_t zeros[BLOCK];
    lgf_aes_on_simd_hash(gcm, zeros, -gcm->pending_size % BLOCK);
}

int lgf_aes_on_simd_encrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size) {
    lgf_aes_on_simd_crypt(&gcm->ctr, out, in, size);
    return lgf_aes_on_simd_hash(gcm, out, size);
}

int lgf_aes_on_simd_close(struct lgf_gcm *gcm, const uint32_t lengths[4], bool masked) {
    hash_aligned(gcm, lengths, 1);
    reverse_bits(gcm->hash);
    if (!masked)
        return LGF_OK;
    lgf_aes_encrypt(gcm->ctr.aes, (uint8_t *)gcm->first, (uint8_t *)gcm->first, BLOCK);
    for (unsigned i = 0; i < 4; i++)
        gcm->hash[i] ^= gcm->first[i];
    return LGF_OK;
}

int lgf_aes_on_simd_init(struct lgf_gcm_key *key, const uint8_t *bytes, size_t size) {
    int error = lgf_aes_init(&key->aes, bytes, size);
    if (error)
        return error;
    lgf_wipe(key->hash_key, BLOCK);
    lgf_aes_encrypt(&key->aes, (uint8_t *)key->hash_key, (uint8_t *)key->hash_key, BLOCK);
    reverse_bits(key->hash_key);
    return LGF_OK;
}

/* What sealing and opening start with. After it, only a wrong tag can fail. */
static int begin(struct lgf_gcm *gcm, const struct lgf_gcm_key *key, size_t tag_size,
                 const uint8_t *iv, size_t iv_size, const uint8_t *aad, size_t aad_size,
                 uint64_t size) {
    if (!lgf_aesgcm_is_tag_size(tag_size) || size > LGF_GCM_MAX_TEXT_SIZE)
        return LGF_ERROR_LENGTH;
    int error = lgf_gcm_start(gcm, key, iv, iv_size);
    return error ? error : lgf_gcm_aad(gcm, aad, aad_size);
}

int lgf_aes_on_simd_seal(const struct lgf_gcm_key *key, uint8_t *ciphertext, uint8_t *tag,
                         size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                         size_t aad_size, const uint8_t *plaintext, size_t size) {
    struct lgf_gcm gcm;
    int error = begin(&gcm, key, tag_size, iv, iv_size, aad, aad_size, size);
    if (!error)
        error = lgf_gcm_encrypt(&gcm, ciphertext, plaintext, size);
    return error ? error : lgf_gcm_finish(&gcm, tag, tag_size);
}

int lgf_aes_on_simd_open(const struct lgf_gcm_key *key, uint8_t *plaintext, const uint8_t *tag,
                         size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                         size_t aad_size, const uint8_t *ciphertext, size_t size) {
    struct lgf_gcm gcm;
    int error = begin(&gcm, key, tag_size, iv, iv_size, aad, aad_size, size);
    if (!error)
        error = lgf_gcm_authenticate(&gcm, ciphertext, size);
    if (!error)
        error = lgf_gcm_verify(&gcm, tag, tag_size);
    return error ? error : lgf_gcm_decrypt(&gcm, plaintext, ciphertext, size);
}
