#include "lib/hmac.h"

#include "lib/hashes/sha2/internal.h"
#include "support/secret.h"

enum { INNER_PAD = 0x36363636, OUTER_PAD = 0x5c5c5c5c };

/* The state after the block that a new hash holds, once `pad` has been added to it. */
static void pad_key(struct lgf_sha2 *hash, union lgf_sha2_state *state, uint32_t pad) {
    lgf_aliased_word *word = (lgf_aliased_word *)hash->block;
    for (void *end = hash->block + lgf_sha2_block_size(hash->function); word != end; word += 4) {
        uint32_t a = word[0], b = word[1], c = word[2], d = word[3];
        word[0] = a ^ pad, word[1] = b ^ pad, word[2] = c ^ pad, word[3] = d ^ pad;
    }
    lgf_sha2_compress(hash, state, &hash->state);
}

static void begin_message(struct lgf_hmac *hmac) {
    size_t block = lgf_sha2_block_size(hmac->hash.function);
    hmac->hash.size = block;
    lgf_sha2_copy(&hmac->hash.state, &hmac->inner, block / 2);
}

static __attribute__((noinline)) void take_key(struct lgf_hmac *hmac, const uint8_t *key,
                                               size_t size) {
    struct lgf_sha2 *hash = &hmac->hash;
    size_t block = lgf_sha2_block_size(hash->function);
    if (size > block) {
        lgf_sha2_update(hash, key, size);
        lgf_sha2_digest(hash, &hash->state, hash->block);
        lgf_sha2_start(hash, size = hash->function);
    } else {
        lgf_sha2_copy(hash->block, key, size);
    }
    lgf_sha2_zero(hash, size, block);
    pad_key(hash, &hmac->outer, OUTER_PAD);
    pad_key(hash, &hmac->inner, OUTER_PAD ^ INNER_PAD);
}

int lgf_hmac_start(struct lgf_hmac *hmac, enum lgf_sha2_function function, const uint8_t *key,
                   size_t key_size) {
    int error = lgf_sha2_start(&hmac->hash, function);
    if (error)
        return error;
    if (key_size == LGF_SHA256 && lgf_sha2_is_direct(function, key)) {
        const lgf_aliased_word *initial = hmac->hash.state.narrow, *half = (const void *)key;
        lgf_sha2_core_half(hmac->outer.narrow, initial, half, OUTER_PAD, 0, 0);
        lgf_sha2_core_half(hmac->inner.narrow, initial, half, INNER_PAD, 0, 0);
    } else {
        take_key(hmac, key, key_size);
    }
    begin_message(hmac);
    return LGF_OK;
}

int lgf_hmac_update(struct lgf_hmac *hmac, const uint8_t *data, size_t size) {
    return lgf_sha2_update(&hmac->hash, data, size);
}

void lgf_hmac_next(struct lgf_hmac *hmac, uint8_t *tag) {
    struct lgf_sha2 *hash = &hmac->hash;
    /* The inner digest lands where the outer hash needs it. */
    lgf_sha2_digest(hash, &hash->state, hash->block);
    if (lgf_sha2_is_direct(hash->function, tag)) {
        lgf_hmac_direct(tag, &hmac->outer, hash->block);
    } else {
        hash->size = lgf_sha2_block_size(hash->function) + hash->function;
        lgf_sha2_digest(hash, &hmac->outer, tag);
    }
    begin_message(hmac);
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
