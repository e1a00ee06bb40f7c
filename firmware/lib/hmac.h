/* HMAC (RFC 2104) and HKDF (RFC 5869) over SHA-2.
 *
 * Keys, messages and output may be secret, as in lib/sha2.h. A tag or a pseudorandom key has
 * `function` bytes. An input of no bytes may be NULL. */
#pragma once

#include "lib/sha2.h"

LGF_BEGIN_DECLS

/* To check a tag, compare it with lgf_equal_mask: memcmp's time shows where it differs. */
int lgf_hmac(enum lgf_sha2_function function, uint8_t *tag, const uint8_t *key, size_t key_size,
             const uint8_t *message, size_t size);

/* In pieces, with the rules of struct lgf_sha2. */
struct lgf_hmac {
    /* Internal. */
    struct lgf_sha2 hash;
    union lgf_sha2_state inner, outer; /* after the key's two blocks */
};

int lgf_hmac_start(struct lgf_hmac *hmac, enum lgf_sha2_function function, const uint8_t *key,
                   size_t key_size);
int lgf_hmac_update(struct lgf_hmac *hmac, const uint8_t *data, size_t size);
int lgf_hmac_finish(struct lgf_hmac *hmac, uint8_t *tag);

/* An output may be as long as this many tags. A longer one is LGF_ERROR_LENGTH. */
#define LGF_HKDF_MAX_BLOCKS 255

/* `output` must not overlap `info`. */
int lgf_hkdf(enum lgf_sha2_function function, uint8_t *output, size_t size, const uint8_t *key,
             size_t key_size, const uint8_t *salt, size_t salt_size, const uint8_t *info,
             size_t info_size);

/* Its two steps. Extraction is HMAC with the salt for a key, which takes its input in pieces. */
int lgf_hkdf_extract(enum lgf_sha2_function function, uint8_t *pseudorandom_key, const uint8_t *key,
                     size_t key_size, const uint8_t *salt, size_t salt_size);
int lgf_hkdf_expand(enum lgf_sha2_function function, uint8_t *output, size_t size,
                    const uint8_t *pseudorandom_key, const uint8_t *info, size_t info_size);

LGF_END_DECLS
