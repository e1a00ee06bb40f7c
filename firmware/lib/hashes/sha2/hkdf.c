#include "lib/hashes/sha2/internal.h"
#include "support/secret.h"

int lgf_hkdf_extract(enum lgf_sha2_function function, uint8_t *pseudorandom_key, const uint8_t *key,
                     size_t key_size, const uint8_t *salt, size_t salt_size) {
    return lgf_hmac(function, pseudorandom_key, salt, salt_size, key, key_size);
}

int lgf_hkdf_expand(enum lgf_sha2_function function, uint8_t *output, size_t size,
                    const uint8_t *pseudorandom_key, const uint8_t *info, size_t info_size) {
    if (!lgf_sha2_exists(function))
        return LGF_ERROR_RANGE;
    if (size > LGF_HKDF_MAX_BLOCKS * function)
        return LGF_ERROR_LENGTH;
    struct lgf_hmac hmac;
    uint8_t tag[LGF_SHA2_MAX_BYTES];
    lgf_hmac_start(&hmac, function, pseudorandom_key, function);
    for (uint8_t counter = 1; size; counter++) {
        size_t part = size < function ? size : function;
        lgf_hmac_update(&hmac, tag, counter > 1 ? function : 0);
        lgf_hmac_update(&hmac, info, info_size);
        lgf_hmac_update(&hmac, &counter, 1);
        lgf_hmac_next(&hmac, tag);
        lgf_sha2_copy(output, tag, part);
        output += part, size -= part;
    }
    lgf_wipe(&hmac, sizeof hmac);
    lgf_wipe(tag, sizeof tag);
    return LGF_OK;
}

int lgf_hkdf(enum lgf_sha2_function function, uint8_t *output, size_t size, const uint8_t *key,
             size_t key_size, const uint8_t *salt, size_t salt_size, const uint8_t *info,
             size_t info_size) {
    uint8_t extracted[LGF_SHA2_MAX_BYTES];
    int error = lgf_hkdf_extract(function, extracted, key, key_size, salt, salt_size);
    if (!error)
        error = lgf_hkdf_expand(function, output, size, extracted, info, info_size);
    lgf_wipe(extracted, sizeof extracted);
    return error;
}
