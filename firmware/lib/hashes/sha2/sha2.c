#include "lib/sha2.h"

#include "lib/hashes/sha2/internal.h"
#include "support/big_endian.h"
#include "support/secret.h"

static const _Alignas(4) uint8_t initial_256[] = LGF_SHA2_INITIAL_256,
                                 initial_384[] = LGF_SHA2_INITIAL_384,
                                 initial_512[] = LGF_SHA2_INITIAL_512;

void lgf_sha2_copy(void *to, const void *from, size_t size) {
    uint8_t *next = to, *end = next + size;
    const uint8_t *bytes = from;
    if (((uintptr_t)next | (uintptr_t)bytes) % 4 == 0)
        for (; end - next >= 16; next += 16, bytes += 16) {
            const lgf_aliased_word *in = (const lgf_aliased_word *)bytes;
            lgf_aliased_word *out = (lgf_aliased_word *)next, a = in[0], b = in[1], c = in[2];
            out[3] = in[3], out[0] = a, out[1] = b, out[2] = c;
        }
    for (; end - next >= 4; next += 4, bytes += 4) {
        uint8_t a = bytes[0], b = bytes[1], c = bytes[2];
        next[3] = bytes[3], next[0] = a, next[1] = b, next[2] = c;
    }
    while (next != end)
        *next++ = *bytes++;
}

int lgf_sha2_start(struct lgf_sha2 *hash, enum lgf_sha2_function function) {
    bool wide = function != LGF_SHA256;
    const uint8_t *initial = !wide                    ? initial_256
                             : function == LGF_SHA384 ? initial_384
                                                      : initial_512;
    hash->function = function;
    hash->size = 0;
    if (lgf_sha2_on_core(function))
        lgf_sha2_copy(&hash->state, initial, 32 << wide);
    else
        lgf_sha2_load_words(&hash->state, initial, 8 << wide, wide);
    return lgf_sha2_exists(function) ? LGF_OK : LGF_ERROR_RANGE;
}

/* For data that fill the block, which already has `held` bytes. */
static __attribute__((noinline)) int overflow(struct lgf_sha2 *hash, const uint8_t *data,
                                              size_t size, size_t held) {
    bool wide = hash->function != LGF_SHA256;
    union lgf_sha2_state *state = &hash->state;
    if (held) {
        size_t room = (64 << wide) - held;
        lgf_sha2_copy(hash->block + held, data, room);
        data += room, size -= room;
    }
    size_t count = size / 64 >> wide, whole = count * 64 << wide;
    if (count && lgf_sha2_on_core(hash->function)) {
        (wide ? lgf_sha2_core_wide : lgf_sha2_core_narrow)(state->narrow, state->narrow, data,
                                                           count, held ? hash->block : NULL);
    } else {
        if (held)
            lgf_sha2_compress(hash, state, state);
        if (count)
            lgf_sha2_on_cpu(state, state, data, count, wide);
    }
    if (size != whole)
        lgf_sha2_copy(hash->block, data + whole, size - whole);
    return LGF_OK;
}

int lgf_sha2_update(struct lgf_sha2 *hash, const uint8_t *data, size_t size) {
    if (!lgf_sha2_exists(hash->function))
        return LGF_ERROR_RANGE;
    size_t block = lgf_sha2_block_size(hash->function), held = hash->size & (block - 1);
    hash->size += size;
    if (size >= block - held)
        return overflow(hash, data, size, held);
    if (size)
        lgf_sha2_copy(hash->block + held, data, size);
    return LGF_OK;
}

void lgf_sha2_digest(struct lgf_sha2 *hash, const union lgf_sha2_state *from, uint8_t *digest) {
    enum lgf_sha2_function function = hash->function;
    size_t block = lgf_sha2_block_size(function), held = hash->size & (block - 1);
    hash->block[held++] = 0x80;
    /* The last eighth of the last block holds the message's length in bits. */
    if (__builtin_expect(held > block - block / 8, false)) {
        lgf_wipe(hash->block + held, block - held);
        lgf_sha2_compress(hash, &hash->state, from);
        from = &hash->state, held = 0;
    }
    lgf_sha2_zero(hash, held, block - 4);
    if (__builtin_expect(hash->size >> 29 != 0, false))
        lgf_store_be32(hash->block + block - 8, hash->size >> 29);
    lgf_store_be32(hash->block + block - 4, hash->size << 3);
    if (__builtin_expect(lgf_sha2_is_direct(function, digest), true)) {
        lgf_sha2_core_block((lgf_aliased_word *)digest, from->narrow, hash->block);
        return;
    }
    lgf_sha2_compress(hash, &hash->state, from);
    const lgf_aliased_word *words = (const lgf_aliased_word *)&hash->state;
    if (lgf_sha2_on_core(function))
        lgf_sha2_copy(digest, words, function);
    else
        for (unsigned i = 0, wide = function != LGF_SHA256; i < function / 4; i++)
            lgf_store_be32(digest + 4 * i, words[i ^ wide]);
}

int lgf_sha2_finish(struct lgf_sha2 *hash, uint8_t *digest) {
    if (!lgf_sha2_exists(hash->function))
        return LGF_ERROR_RANGE;
    lgf_sha2_digest(hash, &hash->state, digest);
    lgf_wipe(hash, sizeof *hash);
    return LGF_OK;
}

static __attribute__((noinline)) int in_steps(enum lgf_sha2_function function, uint8_t *digest,
                                              const uint8_t *message, size_t size) {
    struct lgf_sha2 hash;
    lgf_sha2_start(&hash, function);
    lgf_sha2_update(&hash, message, size);
    return lgf_sha2_finish(&hash, digest);
}

int lgf_sha2(enum lgf_sha2_function function, uint8_t *digest, const uint8_t *message,
             size_t size) {
    if (!lgf_sha2_is_direct(function, initial_256) || size < 64)
        return in_steps(function, digest, message, size);
    /* From an empty cache, fetching those steps takes as long as a dozen of the core's blocks. */
    struct lgf_sha2 hash;
    size_t rest = size % 64;
    lgf_sha2_core_narrow(hash.state.narrow, (const void *)initial_256, message, size / 64, NULL);
    if (rest || size >> 29 || !lgf_sha2_is_direct(function, digest)) {
        hash.function = function, hash.size = size;
        lgf_sha2_copy(hash.block, message + size - rest, rest);
        lgf_sha2_digest(&hash, &hash.state, digest);
        lgf_wipe(hash.block, 64);
    } else {
        static const uint32_t padding[8] = {0x80};
        uint32_t length;
        lgf_store_be32((uint8_t *)&length, size << 3);
        lgf_sha2_core_half((void *)digest, hash.state.narrow, padding, 0, 0, length);
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++)
        ((volatile uint32_t *)hash.state.narrow)[i] = 0;
    return LGF_OK;
}
