/* Internal: what the hashes, HMAC, the generator and ECDSA's nonces share. */
#pragma once

#include <stdbool.h>

#include "drivers/sha2.h"
#include "lib/drbg.h"

static inline bool lgf_sha2_exists(size_t function) {
    return function == LGF_SHA256 || function == LGF_SHA384 || function == LGF_SHA512;
}

static inline size_t lgf_sha2_block_size(enum lgf_sha2_function function) {
    return function == LGF_SHA256 ? 64 : 128;
}

/* On the core a state has a digest's bytes, and on the CPU it has numbers. */
static inline bool lgf_sha2_on_core(enum lgf_sha2_function function) {
    return LGF_HAS_SHA2 && (LGF_SHA2_SHA512 || function == LGF_SHA256);
}

/* Takes `count` whole blocks from one state to another, or the same, and wipes what it used. */
void lgf_sha2_on_cpu(union lgf_sha2_state *to, const union lgf_sha2_state *from,
                     const uint8_t *blocks, size_t count, bool wide);

/* The same for the block that `hash` holds, wherever it runs. */
static inline void lgf_sha2_compress(const struct lgf_sha2 *hash, union lgf_sha2_state *to,
                                     const union lgf_sha2_state *from) {
    bool wide = hash->function != LGF_SHA256;
    if (!lgf_sha2_on_core(hash->function))
        lgf_sha2_on_cpu(to, from, hash->block, 1, wide);
    else if (wide)
        lgf_sha2_core_wide(to->narrow, from->narrow, hash->block, 1, NULL);
    else
        lgf_sha2_core_block(to->narrow, from->narrow, hash->block);
}

/* Makes numbers of `count` big-endian words, or of their pairs. The CPU is little-endian, so a wide
 * number's high half is its second. */
void lgf_sha2_load_words(void *words, const uint8_t *bytes, unsigned count, bool wide);

/* The C library's memcpy moves single bytes, which takes longer than the core's whole block. */
void lgf_sha2_copy(void *to, const void *from, size_t size);

/* Zeroes the block from the byte `start` to the byte `end`, which is a multiple of four. */
static inline void lgf_sha2_zero(struct lgf_sha2 *hash, size_t start, size_t end) {
    uint8_t *next = hash->block + start;
    for (; (uintptr_t)next % 4; next++)
        *next = 0;
    for (; next != hash->block + end; next += 4)
        *(lgf_aliased_word *)next = 0;
}

/* lgf_sha2_finish without the wipe, for a hash in progress whose state is `from`. */
void lgf_sha2_digest(struct lgf_sha2 *hash, const union lgf_sha2_state *from, uint8_t *digest);

/* Whether 32 bytes at this address can go straight into the core, or come out of it. */
static inline bool lgf_sha2_is_direct(enum lgf_sha2_function function, const void *bytes) {
    return LGF_HAS_SHA2 && function == LGF_SHA256 && (uintptr_t)bytes % 4 == 0;
}

/* Then this ends either of HMAC's hashes, whose key's block led to `keyed`, with those 32 bytes. */
static inline void lgf_hmac_direct(void *digest, const union lgf_sha2_state *keyed,
                                   const void *bytes) {
    lgf_sha2_core_half(digest, keyed->narrow, bytes, 0, 0x80, __builtin_bswap32(8 * (64 + 32)));
}

/* Gives the tag, and starts the next message under the same key. */
void lgf_hmac_next(struct lgf_hmac *hmac, uint8_t *tag);

/* The two halves of a request: the output, and the step that makes it unrecoverable. */
void lgf_drbg_output(struct lgf_drbg *drbg, uint8_t *output, size_t size);
void lgf_drbg_update(struct lgf_drbg *drbg, const uint8_t *first, size_t first_size,
                     const uint8_t *second, size_t second_size);
