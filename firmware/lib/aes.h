/* AES-128, -192 and -256 (FIPS 197) and CTR mode. See docs/ciphers.md.
 *
 * Raw blocks run on the `simd` core. So do CTR and GCM, unless the SoC has an `aesgcm` core whose
 * streams are attached to the DMA. While that holds a key of drivers/aesgcm.h's, they change
 * nothing, and return LGF_AESGCM_KEY_IN_USE.
 *
 * Keys, counters and data are secret: time and addresses depend on sizes and alignment alone. Each
 * call selects its own field, and leaves nothing in the core. `out` may be `in`, but must not
 * otherwise overlap it. Clear the structures with lgf_wipe when done with them. */
#pragma once

#include <stdbool.h>

#include "drivers/simd.h"

LGF_BEGIN_DECLS

#define LGF_AES_BLOCK_SIZE 16

/* Internal. A visit to `aesgcm` takes as long as hundreds of bytes, so short pieces share one. */
#define LGF_AES_MAX_ROUNDS 14
#define LGF_AES_KEYSTREAM_SIZE (LGF_HAS_AESGCM ? 512 : LGF_AES_BLOCK_SIZE)

struct lgf_aes {
    /* Internal. */
    uint32_t rounds;
    uint32_t encryption[LGF_AES_MAX_ROUNDS + 1][4], decryption[LGF_AES_MAX_ROUNDS + 1][4];
    uint32_t key[8];
};

struct lgf_aes_ctr {
    /* Internal. */
    const struct lgf_aes *aes;
    int error;
    uint32_t used, unused; /* bytes of `keystream` */
    uint8_t counter_words;
    bool after_short;
    uint32_t counter[4], keystream[LGF_AES_KEYSTREAM_SIZE / 4 + LGF_HAS_AESGCM];
};

/* LGF_ERROR_LENGTH unless `key_size` is 16, 24 or 32. */
int lgf_aes_init(struct lgf_aes *aes, const uint8_t *key, size_t key_size);

/* Raw blocks, each on its own. LGF_ERROR_LENGTH unless `size` is a multiple of 16. */
int lgf_aes_encrypt(const struct lgf_aes *aes, uint8_t *out, const uint8_t *in, size_t size);
int lgf_aes_decrypt(const struct lgf_aes *aes, uint8_t *out, const uint8_t *in, size_t size);

/* `counter` is the first block, which counts up as one big-endian number. No block may ever be
 * used twice under a key. `aes` must outlive `ctr`. */
void lgf_aes_ctr_start(struct lgf_aes_ctr *ctr, const struct lgf_aes *aes,
                       const uint8_t counter[LGF_AES_BLOCK_SIZE]);

/* Encrypts or decrypts the stream's next `size` bytes. Should `aesgcm` or the DMA fail, this call
 * and all later ones return the error, and give zeros. */
int lgf_aes_ctr_crypt(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size);

LGF_END_DECLS
