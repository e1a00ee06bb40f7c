/* AES-GCM (NIST SP 800-38D) on the `aesgcm` core, or else on `simd`. See docs/ciphers.md.
 *
 * The key and the text are secret, as for lib/aes.h, whose rules on overlap and on the driver's key
 * also hold. An IV has any length but 0, and must never repeat under a key. A tag has 12 to 16
 * bytes, or 4 or 8 under the limits of the standard's Appendix C: fix its size in the protocol, and
 * never take it from a message. Other sizes are LGF_ERROR_LENGTH, as is a text of more than
 * 2^36 - 32 bytes. */
#pragma once

#include "lib/aes.h"

LGF_BEGIN_DECLS

#define LGF_GCM_TAG_SIZE 16

/* Clear the key with lgf_wipe when done with it. */
struct lgf_gcm_key {
    /* Internal. */
    struct lgf_aes aes;
    uint32_t hash_key[4];
};

struct lgf_gcm {
    /* Internal. */
    const struct lgf_gcm_key *key;
    uint32_t hash[4], pending[4], pending_size;
    uint32_t first[4]; /* the counter block that masks the tag */
    uint64_t aad_size, text_size;
    uint32_t phase;
    struct lgf_aes_ctr ctr;
};

int lgf_gcm_init(struct lgf_gcm_key *key, const uint8_t *bytes, size_t size);

int lgf_gcm_seal(const struct lgf_gcm_key *key, uint8_t *ciphertext, uint8_t *tag, size_t tag_size,
                 const uint8_t *iv, size_t iv_size, const uint8_t *aad, size_t aad_size,
                 const uint8_t *plaintext, size_t size);

/* Checks the tag before it decrypts: after LGF_GCM_FORGED, `plaintext` is untouched. */
int lgf_gcm_open(const struct lgf_gcm_key *key, uint8_t *plaintext, const uint8_t *tag,
                 size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                 size_t aad_size, const uint8_t *ciphertext, size_t size);

/* Streaming, in pieces of any size:
 *
 *   to seal:  start, aad..., encrypt..., finish
 *   to open:  start, aad..., authenticate..., verify, decrypt...
 *
 * Opening takes two passes, so that no plaintext appears before the tag is known to be right. The
 * caller must give both passes the same ciphertext; `decrypt` takes no more than was authenticated.
 *
 * `key` must outlive the stream. The stream wipes itself at its end: after `finish`, a wrong tag,
 * or its last decrypted byte. So it does if `aesgcm` or the DMA fails. Any other error leaves it as
 * it was; lgf_wipe abandons it. */
int lgf_gcm_start(struct lgf_gcm *gcm, const struct lgf_gcm_key *key, const uint8_t *iv,
                  size_t iv_size);
int lgf_gcm_aad(struct lgf_gcm *gcm, const uint8_t *aad, size_t size);
int lgf_gcm_encrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size);
int lgf_gcm_finish(struct lgf_gcm *gcm, uint8_t *tag, size_t tag_size);
int lgf_gcm_authenticate(struct lgf_gcm *gcm, const uint8_t *ciphertext, size_t size);
int lgf_gcm_verify(struct lgf_gcm *gcm, const uint8_t *tag, size_t tag_size);
int lgf_gcm_decrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size);

LGF_END_DECLS
