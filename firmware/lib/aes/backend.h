/* Internal: what CTR and GCM ask of the core that they run on, and the choice of that core. */
#pragma once

#include "drivers/aesgcm.h"
#include "lib/gcm.h"

#if LGF_AESGCM_STREAM_SINK && LGF_AESGCM_STREAM_SOURCE
#define LGF_AES_MODE_CORES LGF_CORE_AESGCM
#define LGF_AES_BACKEND(step) lgf_aes_on_aesgcm_##step
#else
#define LGF_AES_MODE_CORES LGF_CORE_SIMD
#define LGF_AES_BACKEND(step) lgf_aes_on_simd_##step
#endif

#define LGF_GCM_MAX_TEXT_SIZE ((1ull << 36) - 32)

/* These three are lib/gcm.h's own calls. */
__typeof__(lgf_gcm_init) lgf_aes_on_aesgcm_init, lgf_aes_on_simd_init;
__typeof__(lgf_gcm_seal) lgf_aes_on_aesgcm_seal, lgf_aes_on_simd_seal;
__typeof__(lgf_gcm_open) lgf_aes_on_aesgcm_open, lgf_aes_on_simd_open;

/* LGF_OK if the core may be used. Ask before any call that uses it. */
static inline int lgf_aes_on_aesgcm_claim(void) {
    return lgf_aesgcm_op_has_key() ? LGF_AESGCM_KEY_IN_USE : LGF_OK;
}

static inline int lgf_aes_on_simd_claim(void) {
    return LGF_OK;
}

/* The steps of a stream. Its state is all in its structure, so streams may alternate. A step that
 * fails gives zeros, and wipes a GCM stream. In a CTR stream the error stays. */

typedef int lgf_aes_crypt_step(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in,
                               size_t size);
/* These two take the next bytes of the string that is hashed. */
typedef int lgf_aes_hash_step(struct lgf_gcm *gcm, const uint8_t *bytes, size_t size);
typedef int lgf_aes_encrypt_step(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size);
/* Ends that string with zeros, on a whole block. */
typedef void lgf_aes_pad_step(struct lgf_gcm *gcm);
/* Hashes the block of lengths, and if `masked` adds the cipher of `first`. That leaves the tag, or
 * a long IV's counter, in `hash`. */
typedef int lgf_aes_close_step(struct lgf_gcm *gcm, const uint32_t lengths[4], bool masked);

lgf_aes_crypt_step lgf_aes_on_aesgcm_crypt, lgf_aes_on_simd_crypt;
lgf_aes_hash_step lgf_aes_on_aesgcm_hash, lgf_aes_on_simd_hash;
lgf_aes_encrypt_step lgf_aes_on_aesgcm_encrypt, lgf_aes_on_simd_encrypt;
lgf_aes_pad_step lgf_aes_on_simd_pad;
lgf_aes_close_step lgf_aes_on_aesgcm_close, lgf_aes_on_simd_close;

/* Inline, so that a short piece needs no registers saved. */
static inline void lgf_aes_on_aesgcm_pad(struct lgf_gcm *gcm) {
    unsigned used = gcm->ctr.used;
    for (; used % LGF_AES_BLOCK_SIZE; used++)
        ((uint8_t *)gcm->ctr.keystream)[used] = 0;
    gcm->ctr.used = used;
}
