/* GCM's rules, which are the same on both cores. */

#include "lib/gcm.h"

#include <stdbool.h>
#include <string.h>

#include "lib/aes/backend.h"
#include "lib/aes/internal.h"
#include "support/secret.h"

#define BLOCK LGF_AES_BLOCK_SIZE
#define USUAL_IV_SIZE 12

/* A wiped stream is in none of them. */
enum phase { TAKING_AAD = 1, ENCRYPTING, AUTHENTICATING, DECRYPTING };

/* Ends the last string, and hashes both lengths. */
static int end_hash(struct lgf_gcm *gcm, bool masked) {
    LGF_AES_BACKEND(pad)(gcm);
    uint32_t lengths[4] = {gcm->aad_size >> 29, gcm->aad_size << 3, gcm->text_size >> 29,
                           gcm->text_size << 3};
    for (unsigned i = 0; i < 4; i++)
        lengths[i] = lgf_swap_bytes(lengths[i]);
    return LGF_AES_BACKEND(close)(gcm, lengths, masked);
}

int lgf_gcm_init(struct lgf_gcm_key *key, const uint8_t *bytes, size_t size) {
    return LGF_AES_BACKEND(init)(key, bytes, size);
}

int lgf_gcm_start(struct lgf_gcm *gcm, const struct lgf_gcm_key *key, const uint8_t *iv,
                  size_t iv_size) {
    int error = iv_size ? LGF_AES_BACKEND(claim)() : LGF_ERROR_LENGTH;
    if (error)
        return error;
    lgf_wipe(gcm, offsetof(struct lgf_gcm, ctr.keystream));
    gcm->key = key;
    gcm->ctr.aes = &key->aes;
    gcm->ctr.counter_words = 1;
    gcm->ctr.after_short = true;
    if (iv_size == USUAL_IV_SIZE) {
        lgf_aes_load_words(gcm->first, iv, USUAL_IV_SIZE / 4);
        gcm->first[3] = lgf_swap_bytes(1);
    } else {
        gcm->text_size = iv_size;
        if ((error = LGF_AES_BACKEND(hash)(gcm, iv, iv_size)) || (error = end_hash(gcm, false)))
            return error;
        gcm->text_size = 0;
        lgf_aes_copy_block(gcm->first, gcm->hash);
        lgf_wipe(gcm->hash, BLOCK);
    }
    lgf_aes_copy_block(gcm->ctr.counter, gcm->first);
    lgf_aes_count(&gcm->ctr, 1);
    gcm->phase = TAKING_AAD;
    return LGF_OK;
}

int lgf_gcm_aad(struct lgf_gcm *gcm, const uint8_t *aad, size_t size) {
    int error = gcm->phase == TAKING_AAD ? LGF_AES_BACKEND(claim)() : LGF_GCM_OUT_OF_ORDER;
    if (error)
        return error;
    gcm->aad_size += size;
    return LGF_AES_BACKEND(hash)(gcm, aad, size);
}

/* On `aesgcm` a short piece takes little more than its checks, so they mustn't cost a call. */
#ifndef __OPTIMIZE_SIZE__
#define CHECK INLINE
#else
#define CHECK static
#endif

/* Checks that `size` more bytes of text may come in this phase, enters it, and counts them. */
CHECK int take_text(struct lgf_gcm *gcm, enum phase phase, size_t size) {
    uint32_t before = gcm->phase;
    uint64_t total = gcm->text_size + size;
    if (RARELY(before != phase) && before != TAKING_AAD)
        return LGF_GCM_OUT_OF_ORDER;
    if (RARELY(total > LGF_GCM_MAX_TEXT_SIZE))
        return LGF_ERROR_LENGTH;
    int error = LGF_AES_BACKEND(claim)();
    if (RARELY(error))
        return error;
    gcm->text_size = total;
    if (RARELY(before != phase)) {
        gcm->phase = phase;
        LGF_AES_BACKEND(pad)(gcm);
    }
    return LGF_OK;
}

int lgf_gcm_encrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size) {
    int error = take_text(gcm, ENCRYPTING, size);
    return error ? error : LGF_AES_BACKEND(encrypt)(gcm, out, in, size);
}

int lgf_gcm_authenticate(struct lgf_gcm *gcm, const uint8_t *ciphertext, size_t size) {
    int error = take_text(gcm, AUTHENTICATING, size);
    return error ? error : LGF_AES_BACKEND(hash)(gcm, ciphertext, size);
}

/* Leaves the tag in `hash`. */
static int find_tag(struct lgf_gcm *gcm, enum phase phase, size_t tag_size) {
    int error = lgf_aesgcm_is_tag_size(tag_size) ? take_text(gcm, phase, 0) : LGF_ERROR_LENGTH;
    return error ? error : end_hash(gcm, true);
}

int lgf_gcm_finish(struct lgf_gcm *gcm, uint8_t *tag, size_t tag_size) {
    int error = find_tag(gcm, ENCRYPTING, tag_size);
    if (error)
        return error;
    memcpy(tag, gcm->hash, tag_size);
    lgf_wipe(gcm, sizeof *gcm);
    return LGF_OK;
}

int lgf_gcm_verify(struct lgf_gcm *gcm, const uint8_t *tag, size_t tag_size) {
    int error = find_tag(gcm, AUTHENTICATING, tag_size);
    if (error)
        return error;
    bool right = lgf_equal_mask(gcm->hash, tag, tag_size);
    gcm->phase = DECRYPTING;
    if (!right || !gcm->text_size)
        lgf_wipe(gcm, sizeof *gcm);
    return right ? LGF_OK : LGF_GCM_FORGED;
}

int lgf_gcm_decrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size) {
    /* An empty piece may follow the last byte, when the stream is already wiped. */
    if (!size)
        return LGF_OK;
    if (gcm->phase != DECRYPTING)
        return LGF_GCM_OUT_OF_ORDER;
    int error = size > gcm->text_size ? LGF_ERROR_LENGTH : LGF_AES_BACKEND(claim)();
    if (error)
        return error;
    error = LGF_AES_BACKEND(crypt)(&gcm->ctr, out, in, size);
    if (RARELY(error || !(gcm->text_size -= size)))
        lgf_wipe(gcm, sizeof *gcm);
    return error;
}

int lgf_gcm_seal(const struct lgf_gcm_key *key, uint8_t *ciphertext, uint8_t *tag, size_t tag_size,
                 const uint8_t *iv, size_t iv_size, const uint8_t *aad, size_t aad_size,
                 const uint8_t *plaintext, size_t size) {
    return LGF_AES_BACKEND(seal)(key, ciphertext, tag, tag_size, iv, iv_size, aad, aad_size,
                                 plaintext, size);
}

int lgf_gcm_open(const struct lgf_gcm_key *key, uint8_t *plaintext, const uint8_t *tag,
                 size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                 size_t aad_size, const uint8_t *ciphertext, size_t size) {
    return LGF_AES_BACKEND(open)(key, plaintext, tag, tag_size, iv, iv_size, aad, aad_size,
                                 ciphertext, size);
}
