#include "drivers/aesgcm.h"

#include "drivers/dma/engine.h"
#include "support/little_endian.h"

#define TELL(base, OPERATION, a) LGF_BUS_TELL(base, LGF_AESGCM_OP_##OPERATION, 1, a, 0)
#define ASK(base, OPERATION) LGF_BUS_ASK(base, LGF_AESGCM_OP_##OPERATION, 0, 0, 0)

/* With one copy of each, a message and its transfers fit the instruction cache. */
#define STEP __attribute__((noinline, noclone))

enum {
    COUNTER_SIZE = 16,
    SHORTEST_TAG = 4,
    /* Below these sizes the CPU is done before a transfer would be. */
    DMA_UNALIGNED = 80,
    DMA_BOTH_WAYS = 128,
    DMA_ONE_WAY = 192,
};

STEP int lgf_aesgcm_begin(const struct lgf_aesgcm *core, unsigned command) {
    uintptr_t base = core->base;
    /* Reading the status also drops flags that aren't about this packet. */
    if (RARELY(ASK(base, STATUS) & LGF_STATUS_BUSY))
        return LGF_ERROR_BUSY;
    if (command != LGF_AESGCM_COMMAND_KEY && RARELY(!ASK(base, HAS_KEY)))
        return LGF_AESGCM_NO_KEY;
    TELL(base, PUT, command);
    return LGF_OK;
}

INLINE uint32_t load_word(const uint8_t *in, bool aligned) {
    return aligned ? lgf_load_aligned(in) : lgf_load_bytes(in);
}

INLINE void store_word(uint8_t *out, uint32_t word, bool aligned) {
    if (aligned)
        *(lgf_aliased_word *)out = word;
    else
        lgf_store_bytes(out, word);
}

/* At least one word. The core works on each while the result of the one before is fetched. */
INLINE void words_by_port(uintptr_t base, uint8_t *out, const uint8_t *in, const uint8_t *end,
                          bool aligned) {
    if (!out) {
        do
            TELL(base, PUT, load_word(in, aligned));
        while ((in += 4) != end);
        return;
    }
    TELL(base, PUT, load_word(in, aligned));
    for (; (in += 4) != end; out += 4) {
        TELL(base, PUT, load_word(in, aligned));
        store_word(out, ASK(base, GET), aligned);
    }
    store_word(out, ASK(base, GET), aligned);
}

INLINE void store_some(uint8_t *out, uint32_t word, size_t count) {
    for (uint8_t *end = out + count; out != end; word >>= 8)
        *out++ = word;
}

static STEP int by_port(uintptr_t base, uint8_t *out, const uint8_t *in, size_t size) {
    size_t whole = size / 4 * 4;
    if (whole && !RARELY(((uintptr_t)in | (uintptr_t)out) % 4))
        words_by_port(base, out, in, in + whole, true);
    else if (whole)
        words_by_port(base, out, in, in + whole, false);
    if (RARELY(size != whole)) {
        uint32_t word = 0;
        for (size_t i = size; i != whole;)
            word = word << 8 | in[--i];
        TELL(base, PUT, word);
        if (out)
            store_some(out + whole, ASK(base, GET), size - whole);
    }
    return LGF_OK;
}

__attribute__((cold)) int lgf_aesgcm_abandon(const struct lgf_aesgcm *core, int error) {
    lgf_aesgcm_wipe(core);
    lgf_dma_drain(core->source);
    return error;
}

/* Or by the port, where the engine can't. */
static STEP int by_dma(const struct lgf_aesgcm *core, uint8_t *out, const uint8_t *in,
                       size_t size) {
    size_t whole = size / 4 * 4;
    uintptr_t base = core->base;
    const struct lgf_dma_transfer transfer = {.sink = core->sink,
                                              .in = in,
                                              .in_bytes = whole,
                                              .source = core->source,
                                              .out = out,
                                              .out_bytes = out ? whole : 0};
    if (RARELY(!core->sink || !core->source || lgf_dma_reserve_vouched(&transfer)))
        return by_port(base, out, in, size);
    int error = lgf_dma_run_vouched(&transfer, out);
    if (RARELY(error))
        return lgf_aesgcm_abandon(core, error);
    return size == whole ? LGF_OK : by_port(base, out ? out + whole : NULL, in + whole, size % 4);
}

STEP int lgf_aesgcm_move(const struct lgf_aesgcm *core, void *out, const void *in, size_t size) {
    if (LGF_HAS_DMA && RARELY(size >= DMA_UNALIGNED) &&
        (((uintptr_t)in | (uintptr_t)out) % 4 || size >= (out ? DMA_BOTH_WAYS : DMA_ONE_WAY)))
        return by_dma(core, out, in, size);
    return by_port(core->base, out, in, size);
}

STEP int lgf_aesgcm_end(const struct lgf_aesgcm *core) {
    uintptr_t base = core->base;
    uint32_t verdict = ASK(base, GET), status = ASK(base, STATUS);
    /* A core that is still busy has more to say, so that word was no verdict. */
    if (!RARELY(status || verdict != LGF_AESGCM_VERDICT_DONE))
        return LGF_OK;
    if (!status && verdict == LGF_AESGCM_VERDICT_FORGED)
        return LGF_AESGCM_FORGED;
    ASK(base, CLEAR);
    return LGF_ERROR_CORE;
}

STEP int lgf_aesgcm_end_with_tag(const struct lgf_aesgcm *core, void *tag, size_t size) {
    uintptr_t base = core->base;
    uint8_t *next = tag;
    TELL(base, PUT, size);
    if (next && (uintptr_t)next % 4 == 0) {
        for (; size >= 4; size -= 4, next += 4)
            store_word(next, ASK(base, GET), true);
    }
    for (size_t at = 0; RARELY(at < size); at += 4) {
        uint32_t word = ASK(base, GET);
        if (next && size - at >= 4)
            store_word(next + at, word, false);
        else if (next)
            store_some(next + at, word, size - at);
    }
    return lgf_aesgcm_end(core);
}

int lgf_aesgcm_set_key(const struct lgf_aesgcm *core, const uint8_t *key, size_t size) {
    if (RARELY(size != 16 && size != 24 && size != 32))
        return LGF_ERROR_LENGTH;
    int error = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_KEY);
    if (RARELY(error))
        return error;
    lgf_aesgcm_put(core, size);
    by_port(core->base, NULL, key, size);
    return lgf_aesgcm_end(core);
}

void lgf_aesgcm_wipe(const struct lgf_aesgcm *core) {
    /* Waiting for the response also leaves the bus adapter with zeros. */
    ASK(core->base, CLEAR);
}

int lgf_aesgcm_seal(const struct lgf_aesgcm *core, uint8_t *ciphertext, uint8_t *tag,
                    size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                    size_t aad_size, const uint8_t *plaintext, size_t size) {
    if (RARELY(!iv_size || !lgf_aesgcm_is_tag_size(tag_size)))
        return LGF_ERROR_LENGTH;
    int error;
    if (RARELY((error = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_SEAL)) ||
               (error = lgf_aesgcm_part(core, NULL, iv, iv_size)) ||
               (error = lgf_aesgcm_part(core, NULL, aad, aad_size)) ||
               (error = lgf_aesgcm_part(core, ciphertext, plaintext, size))))
        return error;
    return lgf_aesgcm_end_with_tag(core, tag, tag_size);
}

int lgf_aesgcm_open(const struct lgf_aesgcm *core, uint8_t *plaintext, const uint8_t *tag,
                    size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                    size_t aad_size, const uint8_t *ciphertext, size_t size) {
    if (RARELY(!iv_size || !lgf_aesgcm_is_tag_size(tag_size)))
        return LGF_ERROR_LENGTH;
    int error;
    if (RARELY((error = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_VERIFY)) ||
               (error = lgf_aesgcm_part(core, NULL, iv, iv_size)) ||
               (error = lgf_aesgcm_part(core, NULL, aad, aad_size)) ||
               (error = lgf_aesgcm_part(core, NULL, ciphertext, size)) ||
               (error = lgf_aesgcm_part(core, NULL, tag, tag_size)) ||
               (error = lgf_aesgcm_end(core)) || !size))
        return error;
    /* Sealing the ciphertext decrypts it, at any length and with no tag to check again. */
    return lgf_aesgcm_seal(core, plaintext, NULL, SHORTEST_TAG, iv, iv_size, NULL, 0, ciphertext,
                           size);
}

int lgf_aesgcm_ctr(const struct lgf_aesgcm *core, uint8_t *out, const uint8_t counter[16],
                   const uint8_t *in, size_t size) {
    int error;
    if (RARELY((error = lgf_aesgcm_begin(core, LGF_AESGCM_COMMAND_CTR)) ||
               (error = lgf_aesgcm_part(core, NULL, counter, COUNTER_SIZE)) ||
               (error = lgf_aesgcm_part(core, out, in, size))))
        return error;
    return lgf_aesgcm_end(core);
}
