/* CTR and GCM on the `aesgcm` core. A call that visits it loads the key, and ends by wiping it.
 *
 * A stream's short pieces need no visit. Its buffer holds `used` bytes that have yet to be hashed,
 * and then `unused` bytes of keystream, which text replaces as it comes. The counter is that of the
 * block after those. */

#include "lib/aes/backend.h"
#include "lib/aes/internal.h"
#include "support/secret.h"

enum {
    BLOCK = LGF_AES_BLOCK_SIZE,
    BUFFER = LGF_AES_KEYSTREAM_SIZE,
    /* From here on, a visit takes less time than the CPU's pass through the buffer. */
    LONG_PIECE = BUFFER / 2,
    LONG_UNALIGNED_PIECE = 160, /* if it is hashed too */
};

/* With one copy of each, a stream and its transfers fit the instruction cache. */
#define STEP static __attribute__((noinline, noclone))

static const struct lgf_aesgcm core = LGF_AESGCM_FIRST;

int lgf_aes_on_aesgcm_init(struct lgf_gcm_key *key, const uint8_t *bytes, size_t size) {
    return lgf_aes_keep_key(&key->aes, bytes, size);
}

static int load(const struct lgf_aes *aes) {
    return lgf_aesgcm_set_key(&core, (const uint8_t *)aes->key, lgf_aes_key_size(aes));
}

int lgf_aes_on_aesgcm_seal(const struct lgf_gcm_key *key, uint8_t *ciphertext, uint8_t *tag,
                           size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                           size_t aad_size, const uint8_t *plaintext, size_t size) {
    int error = lgf_aes_on_aesgcm_claim();
    if (error)
        return error;
    if (!(error = load(&key->aes)))
        error = lgf_aesgcm_seal(&core, ciphertext, tag, tag_size, iv, iv_size, aad, aad_size,
                                plaintext, size);
    lgf_aesgcm_wipe(&core);
    return error;
}

int lgf_aes_on_aesgcm_open(const struct lgf_gcm_key *key, uint8_t *plaintext, const uint8_t *tag,
                           size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                           size_t aad_size, const uint8_t *ciphertext, size_t size) {
    int error = lgf_aes_on_aesgcm_claim();
    if (error)
        return error;
    if (!(error = load(&key->aes)))
        error = lgf_aesgcm_open(&core, plaintext, tag, tag_size, iv, iv_size, aad, aad_size,
                                ciphertext, size);
    lgf_aesgcm_wipe(&core);
    return error == LGF_AESGCM_FORGED ? LGF_GCM_FORGED : error;
}

/* As a constant, it would take room in the image. */
static uint32_t zeros[BUFFER / 4] __attribute__((section(".bss.zeros")));

INLINE void put_block(const uint32_t block[4]) {
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        lgf_aesgcm_op_put(block[i]);
}

INLINE int move(void *out, const void *in, size_t size) {
    return size ? lgf_aesgcm_move(&core, out, in, size) : LGF_OK;
}

static inline uint8_t *buffer_end(struct lgf_aes_ctr *ctr) {
    return (uint8_t *)ctr->keystream + ctr->used;
}

/* Starts a packet. The caller has claimed the core, so a key in it is this stream's. */
STEP int begin(const struct lgf_aes_ctr *ctr, unsigned command, const uint32_t counter[4]) {
    int error = lgf_aesgcm_op_has_key() ? LGF_OK : load(ctr->aes);
    if (RARELY(error || (error = lgf_aesgcm_begin(&core, command))))
        return error;
    lgf_aesgcm_op_put(BLOCK);
    put_block(counter);
    return LGF_OK;
}

/* Takes `size` bytes of whole blocks, and then puts `ahead` bytes of keystream in the buffer. */
STEP int run_counter(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size,
                     size_t ahead) {
    /* GCM's counter wraps within a word, as that of a piece does. Its hash isn't wanted. */
    bool piece = ctr->counter_words == 1;
    int error = begin(ctr, piece ? LGF_AESGCM_COMMAND_PIECE : LGF_AESGCM_COMMAND_CTR, ctr->counter);
    if (RARELY(error))
        return error;
    lgf_aes_count(ctr, (size + ahead) / BLOCK);
    ctr->unused = ahead;
    if (piece)
        lgf_aesgcm_op_put(0);
    lgf_aesgcm_op_put(size + ahead);
    if (RARELY((error = move(out, in, size)) || (error = move(buffer_end(ctr), zeros, ahead))))
        return error;
    return piece ? lgf_aesgcm_end_with_tag(&core, NULL, 4) : lgf_aesgcm_end(&core);
}

/* Starts a packet that hashes the buffer's used bytes, and then `more` that the caller gives. */
STEP int begin_hash(struct lgf_gcm *gcm, const uint32_t counter[4], size_t more) {
    size_t used = gcm->ctr.used;
    gcm->ctr.used = 0;
    int error = begin(&gcm->ctr, LGF_AESGCM_COMMAND_PIECE, counter);
    if (RARELY(error))
        return error;
    /* From a hash of 0, the first block becomes the hash. */
    lgf_aesgcm_op_put(BLOCK + used + more);
    put_block(gcm->hash);
    return move(NULL, gcm->ctr.keystream, used);
}

/* Ends that packet, and hashes what `in` becomes too. */
STEP int end_hash(struct lgf_gcm *gcm, void *out, const void *in, size_t size) {
    int error = lgf_aesgcm_part(&core, out, in, size);
    return RARELY(error) ? error : lgf_aesgcm_end_with_tag(&core, gcm->hash, BLOCK);
}

/* Ends a visit. `gcm` may be NULL. */
STEP int leave(struct lgf_gcm *gcm, int error) {
    lgf_aesgcm_wipe(&core);
    if (RARELY(error) && gcm)
        lgf_wipe(gcm, sizeof *gcm);
    return error;
}

/* The next `size` bytes of keystream become the text that they make. */
STEP int use_keystream(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size) {
    uint8_t *next = buffer_end(ctr), *end = next + size;
    ctr->used += size, ctr->unused -= size;
    while (RARELY((uintptr_t)next % 4) && next != end)
        *out++ = *next++ ^= *in++;
    if (!RARELY(((uintptr_t)out | (uintptr_t)in) % 4)) {
        for (; end - next >= BLOCK; next += BLOCK, in += BLOCK, out += BLOCK) {
            uint32_t text[4];
#pragma GCC unroll 4
            for (unsigned i = 0; i < 4; i++)
                text[i] = ((lgf_aliased_word *)next)[i] ^ lgf_load_aligned(in + 4 * i);
#pragma GCC unroll 4
            for (unsigned i = 0; i < 4; i++)
                ((lgf_aliased_word *)out)[i] = ((lgf_aliased_word *)next)[i] = text[i];
        }
        if (!RARELY(next != end))
            return LGF_OK;
        for (; end - next >= 4; next += 4, in += 4, out += 4)
            *(lgf_aliased_word *)out = *(lgf_aliased_word *)next ^= lgf_load_aligned(in);
    }
    for (; end - next >= 4; next += 4, in += 4, out += 4)
        lgf_store_bytes(out, *(lgf_aliased_word *)next ^= lgf_load_bytes(in));
    while (next != end)
        *out++ = *next++ ^= *in++;
    return LGF_OK;
}

/* A piece that is long, or that the keystream doesn't cover. `gcm` is NULL if none is hashed. */
STEP int visit(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size,
               struct lgf_gcm *gcm) {
    /* A ragged size leaves the next piece unaligned, and mixing both methods is slowest of all. */
    bool aligned = ((uintptr_t)out | (uintptr_t)in | size) % 4 == 0;
    bool is_short = size < (aligned || !gcm ? LONG_PIECE : LONG_UNALIGNED_PIECE);
    /* A short piece that is the first, or follows a long one, may well be the last. */
    bool more_follow = is_short && ctr->after_short;
    ctr->after_short = is_short;
    size_t done = more_follow ? ctr->unused : ctr->unused % BLOCK;
    if (done)
        use_keystream(ctr, out, in, done);
    if (RARELY(ctr->unused))
        lgf_aes_count(ctr, -(ctr->unused / BLOCK));
    ctr->unused = 0;
    size_t whole = more_follow ? 0 : (size - done) / BLOCK * BLOCK, tail = size - done - whole;
    int error = LGF_OK;
    if (!gcm) {
        /* The keystream is aligned as the text is, for which the buffer has a spare word. */
        ctr->used = more_follow ? (uintptr_t)(out + done) % 4 : 0;
    } else if (whole || ctr->used >= BUFFER / 2) {
        if (!(error = begin_hash(gcm, ctr->counter, 0))) {
            lgf_aes_count(ctr, whole / BLOCK);
            error = end_hash(gcm, out + done, in + done, whole);
        }
        done += whole, whole = 0;
    }
    size_t ahead = more_follow ? BUFFER - ctr->used / BLOCK * BLOCK : tail ? BLOCK : 0;
    if (!error && whole | tail)
        error = run_counter(ctr, out + done, in + done, whole, ahead);
    if (RARELY(ctr->error = error)) {
        /* In place, plaintext would pass for ciphertext. */
        lgf_wipe(out, size);
        ctr->unused = 0;
    } else if (tail) {
        use_keystream(ctr, out + size - tail, in + size - tail, tail);
    }
    return leave(gcm, error);
}

INLINE bool is_covered(const struct lgf_aes_ctr *ctr, size_t size) {
    return !RARELY(size > ctr->unused || size >= LONG_PIECE);
}

static __attribute__((noinline, cold)) int give_zeros(uint8_t *out, size_t size, int error) {
    lgf_wipe(out, size);
    return error;
}

int lgf_aes_on_aesgcm_crypt(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size) {
    if (RARELY(ctr->error))
        return give_zeros(out, size, ctr->error);
    return is_covered(ctr, size) ? use_keystream(ctr, out, in, size)
                                 : visit(ctr, out, in, size, NULL);
}

int lgf_aes_on_aesgcm_encrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size) {
    struct lgf_aes_ctr *ctr = &gcm->ctr;
    return is_covered(ctr, size) ? use_keystream(ctr, out, in, size)
                                 : visit(ctr, out, in, size, gcm);
}

STEP int keep(struct lgf_aes_ctr *ctr, const uint8_t *bytes, size_t size) {
    uint8_t *next = buffer_end(ctr), *end = next + size;
    ctr->used += size;
    while (RARELY((uintptr_t)next % 4) && next != end)
        *next++ = *bytes++;
    size_t words = (size_t)(end - next) / 4;
    if (words)
        lgf_aes_load_words((uint32_t *)next, bytes, words);
    for (next += 4 * words, bytes += 4 * words; RARELY(next != end);)
        *next++ = *bytes++;
    return LGF_OK;
}

STEP int hash_in_core(struct lgf_gcm *gcm, const uint8_t *bytes, size_t size) {
    struct lgf_aes_ctr *ctr = &gcm->ctr;
    size_t head = -(size_t)ctr->used % BLOCK, whole = (size - head) / BLOCK * BLOCK;
    keep(ctr, bytes, head);
    int error = begin_hash(gcm, ctr->counter, whole);
    if (!error && !(error = move(NULL, bytes + head, whole)))
        error = end_hash(gcm, NULL, NULL, 0);
    keep(ctr, bytes + head + whole, size - head - whole);
    return leave(gcm, error);
}

int lgf_aes_on_aesgcm_hash(struct lgf_gcm *gcm, const uint8_t *bytes, size_t size) {
    if (RARELY(size >= LONG_PIECE || gcm->ctr.used + size > BUFFER))
        return hash_in_core(gcm, bytes, size);
    return keep(&gcm->ctr, bytes, size);
}

/* The core multiplies by H before it adds a block, not after, so the hash takes one block more:
 * zeros, or the mask, which is zeros encrypted. */
int lgf_aes_on_aesgcm_close(struct lgf_gcm *gcm, const uint32_t lengths[4], bool masked) {
    int error = begin_hash(gcm, gcm->first, masked ? BLOCK : 2 * BLOCK);
    if (!RARELY(error)) {
        put_block(lengths);
        if (RARELY(!masked))
            put_block(zeros);
        /* The mask goes where the result will replace it. */
        error = end_hash(gcm, gcm->hash, zeros, masked ? BLOCK : 0);
    }
    return leave(gcm, error);
}
