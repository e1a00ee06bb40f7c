#include "lib/sha2.h"

#include "drivers/sha2.h"
#include "lib/hashes/sha2/internal.h"
#include "support/big_endian.h"
#include "support/little_endian.h"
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
    while (next != end)
        *next++ = *bytes++;
}

void lgf_sha2_compress(struct lgf_sha2 *hash, const uint8_t *blocks, size_t count) {
    bool wide = hash->function != LGF_SHA256;
    if (lgf_sha2_on_core(hash->function))
        lgf_sha2_core_compress(wide, (uint32_t *)&hash->state, blocks, count);
    else if (wide)
        lgf_sha2_wide_blocks(hash->state.wide, blocks, count);
    else
        lgf_sha2_narrow_blocks(hash->state.narrow, blocks, count);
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

int lgf_sha2_update(struct lgf_sha2 *hash, const uint8_t *data, size_t size) {
    if (!lgf_sha2_exists(hash->function))
        return LGF_ERROR_RANGE;
    size_t block = lgf_sha2_block_size(hash->function), held = hash->size & (block - 1);
    hash->size += size;
    if (held && size >= block - held) {
        lgf_sha2_copy(hash->block + held, data, block - held);
        lgf_sha2_compress(hash, hash->block, 1);
        data += block - held, size -= block - held, held = 0;
    }
    size_t rest = size & (block - 1);
    if (size >= block)
        lgf_sha2_compress(hash, data, block == 64 ? size / 64 : size / 128);
    if (rest)
        lgf_sha2_copy(hash->block + held, data + size - rest, rest);
    return LGF_OK;
}

void lgf_sha2_digest(struct lgf_sha2 *hash, uint8_t *digest) {
    size_t block = lgf_sha2_block_size(hash->function), held = hash->size & (block - 1);
    hash->block[held++] = 0x80;
    lgf_wipe(hash->block + held, block - held);
    /* The last eighth of the last block holds the message's length in bits. */
    if (held > block - block / 8) {
        lgf_sha2_compress(hash, hash->block, 1);
        lgf_wipe(hash->block, block);
    }
    lgf_store_be32(hash->block + block - 8, hash->size >> 29);
    lgf_store_be32(hash->block + block - 4, hash->size << 3);
    lgf_sha2_compress(hash, hash->block, 1);

    const lgf_aliased_word *words = (const lgf_aliased_word *)&hash->state;
    if (lgf_sha2_on_core(hash->function))
        lgf_sha2_copy(digest, words, hash->function);
    else
        for (unsigned i = 0, wide = hash->function != LGF_SHA256; i < hash->function / 4; i++)
            lgf_store_be32(digest + 4 * i, words[i ^ wide]);
}

int lgf_sha2_finish(struct lgf_sha2 *hash, uint8_t *digest) {
    if (!lgf_sha2_exists(hash->function))
        return LGF_ERROR_RANGE;
    lgf_sha2_digest(hash, digest);
    lgf_wipe(hash, sizeof *hash);
    return LGF_OK;
}

int lgf_sha2(enum lgf_sha2_function function, uint8_t *digest, const uint8_t *message,
             size_t size) {
    struct lgf_sha2 hash;
    lgf_sha2_start(&hash, function);
    lgf_sha2_update(&hash, message, size);
    return lgf_sha2_finish(&hash, digest);
}
