#include "lib/hmac.h"

#include "lib/hashes/sha2/internal.h"
#include "support/little_endian.h"
#include "support/secret.h"

enum { INNER_PAD = 0x36363636, OUTER_PAD = 0x5c5c5c5c };

/* The state after the block that the hash holds, once `pad` has been added to it. */
static void pad_key(struct lgf_sha2 *hash, union lgf_sha2_state *state, uint32_t pad) {
    lgf_aliased_word *words = (lgf_aliased_word *)hash->block;
    for (lgf_aliased_word *end = words + lgf_sha2_block_size(hash->function) / 4; words != end;
         words += 2) {
        uint32_t first = words[0], second = words[1];
        words[0] = first ^ pad, words[1] = second ^ pad;
    }
    lgf_sha2_start(hash, hash->function);
    lgf_sha2_compress(hash, hash->block, 1);
    lgf_sha2_copy_state(state, &hash->state, hash->function);
}

static void resume(struct lgf_sha2 *hash, const union lgf_sha2_state *state) {
    lgf_sha2_copy_state(&hash->state, state, hash->function);
    hash->size = lgf_sha2_block_size(hash->function);
}

int lgf_hmac_start(struct lgf_hmac *hmac, enum lgf_sha2_function function, const uint8_t *key,
                   size_t key_size) {
    struct lgf_sha2 *hash = &hmac->hash;
    int error = lgf_sha2_start(hash, function);
    if (error)
        return error;
    size_t block = lgf_sha2_block_size(function);
    if (key_size > block) {
        lgf_sha2_update(hash, key, key_size);
        lgf_sha2_digest(hash, hash->block);
        key_size = function;
    } else {
        lgf_sha2_copy(hash->block, key, key_size);
    }
    lgf_wipe(hash->block + key_size, block - key_size);
    pad_key(hash, &hmac->outer, OUTER_PAD);
    pad_key(hash, &hmac->inner, OUTER_PAD ^ INNER_PAD);
    resume(hash, &hmac->inner);
    return LGF_OK;
}

int lgf_hmac_update(struct lgf_hmac *hmac, const uint8_t *data, size_t size) {
    return lgf_sha2_update(&hmac->hash, data, size);
}

void lgf_hmac_next(struct lgf_hmac *hmac, uint8_t *tag) {
    struct lgf_sha2 *hash = &hmac->hash;
    /* The inner digest lands where the outer hash needs it. */
    lgf_sha2_digest(hash, hash->block);
    resume(hash, &hmac->outer);
    hash->size += hash->function;
    lgf_sha2_digest(hash, tag);
    resume(hash, &hmac->inner);
}

int lgf_hmac_finish(struct lgf_hmac *hmac, uint8_t *tag) {
    if (!lgf_sha2_exists(hmac->hash.function))
        return LGF_ERROR_RANGE;
    lgf_hmac_next(hmac, tag);
    lgf_wipe(hmac, sizeof *hmac);
    return LGF_OK;
}

int lgf_hmac(enum lgf_sha2_function function, uint8_t *tag, const uint8_t *key, size_t key_size,
             const uint8_t *message, size_t size) {
    struct lgf_hmac hmac;
    lgf_hmac_start(&hmac, function, key, key_size);
    lgf_hmac_update(&hmac, message, size);
    return lgf_hmac_finish(&hmac, tag);
}
