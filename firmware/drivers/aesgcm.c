#include "drivers/aesgcm.h"

#include "drivers/dma.h"
#include "support/little_endian.h"

#define TELL(base, OPERATION, a) LGF_BUS_TELL(base, LGF_AESGCM_OP_##OPERATION, 1, a, 0)
#define ASK(base, OPERATION) LGF_BUS_ASK(base, LGF_AESGCM_OP_##OPERATION, 0, 0, 0)

/* With one copy of each, a message and its transfers fit the instruction cache. */
#define STEP __attribute__((noinline, noclone))

enum {
    COUNTER_SIZE = 16,
    SHORTEST_TAG = 4,
    /* Below these sizes the CPU is done before a transfer would be. */
    DMA_UNALIGNED = 96,
    DMA_BOTH_WAYS = 256,
    DMA_ONE_WAY = 384,
};

STEP struct lgf_aesgcm_packet lgf_aesgcm_begin(const struct lgf_aesgcm *core, unsigned command) {
    /* Reading the status also drops flags that aren't about this packet. */
    if (ASK(core->base, STATUS) & LGF_STATUS_BUSY)
        return (struct lgf_aesgcm_packet){core, false, LGF_ERROR_BUSY};
    if (command != LGF_AESGCM_COMMAND_KEY && !ASK(core->base, HAS_KEY))
        return (struct lgf_aesgcm_packet){core, false, LGF_AESGCM_NO_KEY};
    TELL(core->base, PUT, command);
    return (struct lgf_aesgcm_packet){core, true, LGF_OK};
}

void lgf_aesgcm_size(struct lgf_aesgcm_packet *packet, size_t size) {
    if (!packet->error)
        TELL(packet->core->base, PUT, size);
}

static inline bool worth_dma(const void *out, const void *in, size_t size) {
    if (!LGF_HAS_DMA || size < DMA_UNALIGNED)
        return false;
    return ((uintptr_t)in | (uintptr_t)out) % 4 || size >= (out ? DMA_BOTH_WAYS : DMA_ONE_WAY);
}

STEP bool lgf_aesgcm_start_move(struct lgf_aesgcm_packet *packet, void *out, const void *in,
                                size_t size) {
    if (packet->error || !worth_dma(out, in, size))
        return false;
    const struct lgf_aesgcm *core = packet->core;
    const struct lgf_dma_transfer transfer = {.sink = core->sink,
                                              .in = in,
                                              .in_bytes = size,
                                              .source = core->source,
                                              .out = out,
                                              .out_bytes = out ? size : 0};
    if (lgf_dma_reserve(&transfer))
        return false;
    lgf_dma_start_reserved(&transfer);
    return true;
}

static inline void store_bytes(uint8_t *out, uint32_t word, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = word >> 8 * i;
}

/* The usual case, without a test of alignment for each word. */
static STEP void aligned_by_port(uintptr_t base, lgf_aliased_word *out, const lgf_aliased_word *in,
                                 size_t words) {
    const lgf_aliased_word *end = in + words;
    if (!out) {
        while (in != end)
            TELL(base, PUT, *in++);
    }
    while (in != end) {
        TELL(base, PUT, *in++);
        *out++ = ASK(base, GET);
    }
}

static STEP void by_port(uintptr_t base, uint8_t *out, const uint8_t *in, size_t size) {
    const uint8_t *end = in + size / 4 * 4;
    if (in != end && ((uintptr_t)in | (uintptr_t)out) % 4 == 0) {
        aligned_by_port(base, (lgf_aliased_word *)out, (const lgf_aliased_word *)in, size / 4);
        out = out ? out + (end - in) : NULL;
        in = end;
    }
    for (; in != end; in += 4) {
        TELL(base, PUT, lgf_load_le32(in));
        if (out) {
            lgf_store_le32(out, ASK(base, GET));
            out += 4;
        }
    }
    if (size %= 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < size; i++)
            word |= (uint32_t)in[i] << 8 * i;
        TELL(base, PUT, word);
        if (out)
            store_bytes(out, ASK(base, GET), size);
    }
}

static STEP void move_long(struct lgf_aesgcm_packet *packet, void *out, const void *in,
                           size_t size) {
    size_t whole = size / 4 * 4, moved = 0;
    if (lgf_aesgcm_start_move(packet, out, in, whole)) {
        packet->error = lgf_dma_wait();
        moved = whole;
    }
    if (!packet->error && moved != size)
        by_port(packet->core->base, out ? (uint8_t *)out + moved : NULL,
                (const uint8_t *)in + moved, size - moved);
}

void lgf_aesgcm_move(struct lgf_aesgcm_packet *packet, void *out, const void *in, size_t size) {
    if (packet->error)
        return;
    if (worth_dma(out, in, size))
        move_long(packet, out, in, size);
    else if (((uintptr_t)in | (uintptr_t)out | size) % 4)
        by_port(packet->core->base, out, in, size);
    else
        aligned_by_port(packet->core->base, out, in, size / 4);
}

STEP void lgf_aesgcm_part(struct lgf_aesgcm_packet *packet, void *out, const void *in,
                          size_t size) {
    lgf_aesgcm_size(packet, size);
    if (size)
        lgf_aesgcm_move(packet, out, in, size);
}

STEP void lgf_aesgcm_tag(struct lgf_aesgcm_packet *packet, void *tag, size_t size) {
    if (packet->error)
        return;
    uintptr_t base = packet->core->base;
    TELL(base, PUT, size);
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word = ASK(base, GET);
        if (tag && size - i >= 4)
            lgf_store_le32((uint8_t *)tag + i, word);
        else if (tag)
            store_bytes((uint8_t *)tag + i, word, size - i);
    }
}

STEP int lgf_aesgcm_end(struct lgf_aesgcm_packet *packet) {
    const struct lgf_aesgcm *core = packet->core;
    if (!packet->begun)
        return packet->error;
    if (!packet->error) {
        uint32_t verdict = ASK(core->base, GET), status = ASK(core->base, STATUS);
        /* A core that is still busy has more to say, so that word was no verdict. */
        if (!status && verdict == LGF_AESGCM_VERDICT_DONE)
            return LGF_OK;
        if (!status && verdict == LGF_AESGCM_VERDICT_FORGED)
            return LGF_AESGCM_FORGED;
    }
    lgf_aesgcm_wipe(core);
    if (LGF_HAS_DMA && packet->error)
        lgf_dma_drain(core->source);
    return packet->error ? packet->error : LGF_ERROR_CORE;
}

int lgf_aesgcm_set_key(const struct lgf_aesgcm *core, const uint8_t *key, size_t size) {
    if (size != 16 && size != 24 && size != 32)
        return LGF_ERROR_LENGTH;
    struct lgf_aesgcm_packet packet = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_KEY);
    lgf_aesgcm_part(&packet, NULL, key, size);
    return lgf_aesgcm_end(&packet);
}

void lgf_aesgcm_wipe(const struct lgf_aesgcm *core) {
    /* Waiting for the response also leaves the bus adapter with zeros. */
    ASK(core->base, CLEAR);
}

int lgf_aesgcm_seal(const struct lgf_aesgcm *core, uint8_t *ciphertext, uint8_t *tag,
                    size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                    size_t aad_size, const uint8_t *plaintext, size_t size) {
    if (!iv_size || !lgf_aesgcm_is_tag_size(tag_size))
        return LGF_ERROR_LENGTH;
    struct lgf_aesgcm_packet packet = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_SEAL);
    lgf_aesgcm_part(&packet, NULL, iv, iv_size);
    lgf_aesgcm_part(&packet, NULL, aad, aad_size);
    lgf_aesgcm_part(&packet, ciphertext, plaintext, size);
    lgf_aesgcm_tag(&packet, tag, tag_size);
    return lgf_aesgcm_end(&packet);
}

int lgf_aesgcm_open(const struct lgf_aesgcm *core, uint8_t *plaintext, const uint8_t *tag,
                    size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                    size_t aad_size, const uint8_t *ciphertext, size_t size) {
    if (!iv_size || !lgf_aesgcm_is_tag_size(tag_size))
        return LGF_ERROR_LENGTH;
    struct lgf_aesgcm_packet packet = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_VERIFY);
    lgf_aesgcm_part(&packet, NULL, iv, iv_size);
    lgf_aesgcm_part(&packet, NULL, aad, aad_size);
    lgf_aesgcm_part(&packet, NULL, ciphertext, size);
    lgf_aesgcm_part(&packet, NULL, tag, tag_size);
    int error = lgf_aesgcm_end(&packet);
    if (error || !size)
        return error;
    /* Sealing the ciphertext decrypts it, at any length and with no tag to check again. */
    return lgf_aesgcm_seal(core, plaintext, NULL, SHORTEST_TAG, iv, iv_size, NULL, 0, ciphertext,
                           size);
}

int lgf_aesgcm_ctr(const struct lgf_aesgcm *core, uint8_t *out, const uint8_t counter[16],
                   const uint8_t *in, size_t size) {
    struct lgf_aesgcm_packet packet = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_CTR);
    lgf_aesgcm_part(&packet, NULL, counter, COUNTER_SIZE);
    lgf_aesgcm_part(&packet, out, in, size);
    return lgf_aesgcm_end(&packet);
}
