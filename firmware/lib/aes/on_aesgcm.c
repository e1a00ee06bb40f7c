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
};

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

static const uint32_t zeros[BUFFER / 4];

static inline uint8_t *buffer_end(struct lgf_aes_ctr *ctr) {
    return (uint8_t *)ctr->keystream + ctr->used;
}

/* The caller has claimed the core, so a key in it is this stream's. */
static struct lgf_aesgcm_packet begin(const struct lgf_aes_ctr *ctr, unsigned command,
                                      const uint32_t counter[4]) {
    struct lgf_aesgcm_packet packet = {.core = &core, .error = ctr->error};
    if (!packet.error && !lgf_aesgcm_op_has_key())
        packet.error = load(ctr->aes);
    if (!packet.error)
        packet = lgf_aesgcm_begin(&core, command);
    lgf_aesgcm_part(&packet, NULL, counter, BLOCK);
    return packet;
}

/* Takes `size` bytes of whole blocks, and then puts `ahead` bytes of keystream in the buffer. */
static __attribute__((noinline)) void run_counter(struct lgf_aes_ctr *ctr, uint8_t *out,
                                                  const uint8_t *in, size_t size, size_t ahead) {
    /* GCM's counter wraps within a word, as that of a piece does. Its hash isn't wanted. */
    bool piece = ctr->counter_words == 1;
    struct lgf_aesgcm_packet packet =
        begin(ctr, piece ? LGF_AESGCM_COMMAND_PIECE : LGF_AESGCM_COMMAND_CTR, ctr->counter);
    if (piece)
        lgf_aesgcm_size(&packet, 0);
    lgf_aesgcm_size(&packet, size + ahead);
    lgf_aesgcm_move(&packet, out, in, size);
    lgf_aesgcm_move(&packet, buffer_end(ctr), zeros, ahead);
    if (piece)
        lgf_aesgcm_tag(&packet, NULL, 4);
    ctr->error = lgf_aesgcm_end(&packet);
    lgf_aes_count(ctr, (size + ahead) / BLOCK);
    ctr->unused = ahead;
}

/* Hashes the buffer's used bytes, then `hashed`, and then what `in` becomes: all whole blocks. */
static __attribute__((noinline)) void run_piece(struct lgf_gcm *gcm, const uint32_t counter[4],
                                                const void *hashed, size_t hashed_size,
                                                uint8_t *out, const void *in, size_t size) {
    struct lgf_aes_ctr *ctr = &gcm->ctr;
    struct lgf_aesgcm_packet packet = begin(ctr, LGF_AESGCM_COMMAND_PIECE, counter);
    /* From a hash of 0, the first block becomes the hash. */
    lgf_aesgcm_size(&packet, BLOCK + ctr->used + hashed_size);
    lgf_aesgcm_move(&packet, NULL, gcm->hash, BLOCK);
    lgf_aesgcm_move(&packet, NULL, ctr->keystream, ctr->used);
    lgf_aesgcm_move(&packet, NULL, hashed, hashed_size);
    lgf_aesgcm_part(&packet, out, in, size);
    lgf_aesgcm_tag(&packet, gcm->hash, BLOCK);
    ctr->error = lgf_aesgcm_end(&packet);
    ctr->used = 0;
}

static inline void hash_blocks(struct lgf_gcm *gcm, const void *blocks, size_t size) {
    run_piece(gcm, gcm->ctr.counter, blocks, size, NULL, NULL, 0);
}

/* The next `size` bytes of keystream become the text that they make. */
static __attribute__((noinline)) void use_keystream(struct lgf_aes_ctr *ctr, uint8_t *out,
                                                    const uint8_t *in, size_t size) {
    uint8_t *next = buffer_end(ctr), *end = next + size;
    ctr->used += size, ctr->unused -= size;
    if (((uintptr_t)out | (uintptr_t)in | (uintptr_t)next) % 4 == 0) {
        for (; end - next >= 4; next += 4, in += 4, out += 4)
            *(lgf_aliased_word *)out = *(lgf_aliased_word *)next ^= *(const lgf_aliased_word *)in;
    }
    while (next != end)
        *out++ = *next++ ^= *in++;
}

/* A piece that is long, or that the keystream doesn't cover. `gcm` is NULL if none is hashed. */
static __attribute__((noinline)) void visit(struct lgf_aes_ctr *ctr, struct lgf_gcm *gcm,
                                            uint8_t *out, const uint8_t *in, size_t size) {
    /* A stream's first piece may well be its only one. */
    bool more_follow = ctr->begun && size < LONG_PIECE;
    ctr->begun = true;
    size_t head = more_follow ? ctr->unused : ctr->unused % BLOCK;
    use_keystream(ctr, out, in, head);
    out += head, in += head, size -= head;
    if (ctr->unused)
        lgf_aes_count(ctr, -(ctr->unused / BLOCK));
    ctr->unused = 0;
    size_t whole = more_follow ? 0 : size - size % BLOCK, tail = size - whole;
    if (!gcm) {
        ctr->used = 0;
    } else if (whole || ctr->used >= BUFFER / 2) {
        run_piece(gcm, ctr->counter, NULL, 0, out, in, whole);
        lgf_aes_count(ctr, whole / BLOCK);
        out += whole, in += whole, whole = 0;
    }
    if (whole | tail)
        run_counter(ctr, out, in, whole, more_follow ? BUFFER - ctr->used : tail ? BLOCK : 0);
    lgf_aesgcm_wipe(&core);
    if (ctr->error)
        lgf_wipe(out + whole, tail);
    else
        use_keystream(ctr, out + whole, in + whole, tail);
}

static inline void crypt(struct lgf_aes_ctr *ctr, struct lgf_gcm *gcm, uint8_t *out,
                         const uint8_t *in, size_t size) {
    if (size < LONG_PIECE && size <= ctr->unused)
        use_keystream(ctr, out, in, size);
    else
        visit(ctr, gcm, out, in, size);
}

void lgf_aes_on_aesgcm_crypt(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in,
                             size_t size) {
    if (!ctr->error)
        crypt(ctr, NULL, out, in, size);
}

void lgf_aes_on_aesgcm_encrypt(struct lgf_gcm *gcm, uint8_t *out, const uint8_t *in, size_t size) {
    crypt(&gcm->ctr, gcm, out, in, size);
}

static void keep(struct lgf_aes_ctr *ctr, const uint8_t *bytes, size_t size) {
    uint8_t *next = buffer_end(ctr), *end = next + size;
    ctr->used += size;
    if (((uintptr_t)bytes | (uintptr_t)next) % 4 == 0) {
        for (; end - next >= 4; next += 4, bytes += 4)
            *(lgf_aliased_word *)next = *(const lgf_aliased_word *)bytes;
    }
    while (next != end)
        *next++ = *bytes++;
}

void lgf_aes_on_aesgcm_hash(struct lgf_gcm *gcm, const uint8_t *bytes, size_t size) {
    struct lgf_aes_ctr *ctr = &gcm->ctr;
    if (size >= LONG_PIECE || ctr->used + size > BUFFER) {
        size_t head = -(size_t)ctr->used % BLOCK, whole = (size - head) / BLOCK * BLOCK;
        keep(ctr, bytes, head);
        hash_blocks(gcm, bytes + head, whole);
        lgf_aesgcm_wipe(&core);
        bytes += head + whole, size -= head + whole;
    }
    keep(ctr, bytes, size);
}

void lgf_aes_on_aesgcm_pad(struct lgf_gcm *gcm) {
    keep(&gcm->ctr, (const uint8_t *)zeros, -(size_t)gcm->ctr.used % BLOCK);
}

/* The core multiplies by H before it adds a block, not after, so the hash takes one block more:
 * zeros, or the mask, which is zeros encrypted. */
void lgf_aes_on_aesgcm_close(struct lgf_gcm *gcm, const uint32_t lengths[4], bool masked) {
    const uint32_t ending[8] = {lengths[0], lengths[1], lengths[2], lengths[3]};
    uint32_t mask[4];
    run_piece(gcm, gcm->first, ending, masked ? BLOCK : 2 * BLOCK, (uint8_t *)mask, zeros,
              masked ? BLOCK : 0);
    lgf_aesgcm_wipe(&core);
    lgf_wipe(mask, sizeof mask);
}
