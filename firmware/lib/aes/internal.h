/* Internal: what CTR and GCM share. */
#pragma once

#include <stdbool.h>

#include "lib/aes.h"
#include "support/hints.h"
#include "support/little_endian.h"

#define LGF_AES_EXTRA_ROUNDS 6 /* beyond the key's words */

static inline bool lgf_aes_is_key_size(size_t size) {
    return size == 16 || size == 24 || size == 32;
}

static inline size_t lgf_aes_key_size(const struct lgf_aes *aes) {
    return 4 * (aes->rounds - LGF_AES_EXTRA_ROUNDS);
}

/* At least one. */
INLINE void lgf_aes_load_words(uint32_t *words, const uint8_t *bytes, size_t count) {
    const uint32_t *end = words + count;
    do
        *words++ = RARELY((uintptr_t)bytes % 4) ? lgf_load_bytes(bytes) : lgf_load_aligned(bytes);
    while (bytes += 4, words != end);
}

/* Keeps the key's own words, which are all that `aesgcm` needs. */
static inline int lgf_aes_keep_key(struct lgf_aes *aes, const uint8_t *key, size_t size) {
    if (!lgf_aes_is_key_size(size))
        return LGF_ERROR_LENGTH;
    aes->rounds = size / 4 + LGF_AES_EXTRA_ROUNDS;
    lgf_aes_load_words(aes->key, key, size / 4);
    return LGF_OK;
}

/* The compiler's own is a call to a library. */
static inline uint32_t lgf_swap_bytes(uint32_t word) {
    word = (word & 0x00ff00ff) << 8 | (word >> 8 & 0x00ff00ff);
    return word << 16 | word >> 16;
}

INLINE void lgf_aes_copy_block(lgf_aliased_word to[4], const lgf_aliased_word from[4]) {
    to[0] = from[0], to[1] = from[1], to[2] = from[2], to[3] = from[3];
}

/* Moves the counter on, or back. */
void lgf_aes_count(struct lgf_aes_ctr *ctr, int32_t blocks);
