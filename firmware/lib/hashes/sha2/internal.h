/* Internal: what the hashes, HMAC, the generator and ECDSA's nonces share. */
#pragma once

#include <stdbool.h>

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

/* Takes in `count` whole blocks, and wipes the core or the stack that it used. */
void lgf_sha2_compress(struct lgf_sha2 *hash, const uint8_t *blocks, size_t count);
void lgf_sha2_narrow_blocks(uint32_t state[8], const uint8_t *blocks, size_t count);
void lgf_sha2_wide_blocks(uint64_t state[8], const uint8_t *blocks, size_t count);

/* Makes numbers of `count` big-endian words, or of their pairs. The CPU is little-endian, so a wide
 * number's high half is its second. */
void lgf_sha2_load_words(void *words, const uint8_t *bytes, unsigned count, bool wide);

/* The C library's memcpy moves single bytes, which takes longer than the core's whole block. */
void lgf_sha2_copy(void *to, const void *from, size_t size);

static inline void lgf_sha2_copy_state(union lgf_sha2_state *to, const union lgf_sha2_state *from,
                                       enum lgf_sha2_function function) {
    lgf_sha2_copy(to, from, lgf_sha2_block_size(function) / 2);
}

/* lgf_sha2_finish, for a hash that is in progress, and without the wipe. */
void lgf_sha2_digest(struct lgf_sha2 *hash, uint8_t *digest);

/* Gives the tag, and starts the next message under the same key. */
void lgf_hmac_next(struct lgf_hmac *hmac, uint8_t *tag);

/* The two halves of a request: the output, and the step that makes it unrecoverable. */
void lgf_drbg_output(struct lgf_drbg *drbg, uint8_t *output, size_t size);
void lgf_drbg_update(struct lgf_drbg *drbg, const uint8_t *first, size_t first_size,
                     const uint8_t *second, size_t second_size);
