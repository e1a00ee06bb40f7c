#include "drivers/keccak.h"

#include "drivers/dma.h"

int lgf_keccak_error;

static void note(int error) {
    if (!lgf_keccak_error)
        lgf_keccak_error = error;
}

/* Reading the status clears its flags. */
static uint32_t poll(void) {
    uint32_t status = lgf_keccak_op_status();
    note(lgf_status_error(status));
    return status;
}

/* Reserves the engine and opens the core's stream. Otherwise the CPU must move the words: the
 * engine may be in use, or the buffer out of its reach. */
static bool open_stream(const struct lgf_dma_transfer *transfer, size_t words) {
    if (!LGF_HAS_DMA || lgf_dma_reserve(transfer))
        return false;
    if (transfer->source)
        lgf_keccak_op_give(words);
    else
        lgf_keccak_op_take(words);
    if (poll() == LGF_STATUS_BUSY)
        return true;
    lgf_dma_release();
    return false;
}

static void close_stream(int error) {
    if (error) {
        note(error);
        lgf_keccak_op_start(1);
    }
    /* The last words may still be crossing to the core's clock. */
    while (poll() & LGF_STATUS_BUSY) {
    }
    if (error)
        lgf_dma_drain(LGF_KECCAK_STREAM_SOURCE);
}

static bool moved_by_dma(const struct lgf_dma_transfer *transfer, size_t words) {
    if (!open_stream(transfer, words))
        return false;
    close_stream(lgf_dma_run_reserved(transfer));
    return true;
}

/* The CPU takes about twice as long over a word that isn't aligned. */
static bool worth_dma(const void *data, size_t words, size_t least) {
    return words << ((uintptr_t)data % 4 != 0) >= least;
}

void lgf_keccak_absorb_run(const uint8_t *data, size_t words) {
    if (worth_dma(data, words, LGF_KECCAK_LEAST_DMA_WORDS_IN)) {
        const struct lgf_dma_transfer transfer = {
            .sink = LGF_KECCAK_STREAM_SINK, .in = data, .in_bytes = 4 * words};
        if (moved_by_dma(&transfer, words))
            return;
    }
    for (; words--; data += 4)
        lgf_keccak_op_absorb(lgf_load_le32(data));
}

void lgf_keccak_squeeze_run(uint8_t *data, size_t words) {
    if (worth_dma(data, words, LGF_KECCAK_LEAST_DMA_WORDS_OUT)) {
        const struct lgf_dma_transfer transfer = {
            .source = LGF_KECCAK_STREAM_SOURCE, .out = data, .out_bytes = 4 * words};
        if (moved_by_dma(&transfer, words))
            return;
    }
    for (; words--; data += 4)
        lgf_store_le32(data, lgf_keccak_op_squeeze());
}

bool lgf_keccak_relay(unsigned sink, size_t words) {
    const struct lgf_dma_transfer relay = {
        .sink = sink, .source = LGF_KECCAK_STREAM_SOURCE, .relay_bytes = 4 * words};
    return moved_by_dma(&relay, words);
}

int lgf_keccak_squeeze_to_polymul(enum lgf_polymul_memory target, size_t offset, size_t words) {
    const struct lgf_dma_transfer relay = {.sink = LGF_POLYMUL_STREAM_SINK,
                                           .source = LGF_KECCAK_STREAM_SOURCE,
                                           .relay_bytes = 4 * words};
    if (words >= LGF_KECCAK_LEAST_DMA_WORDS_OUT && open_stream(&relay, words)) {
        close_stream(lgf_polymul_run_relay(&relay, target, offset));
        return lgf_keccak_error;
    }
    volatile uint32_t *to = lgf_polymul_words(target) + offset / 4;
    while (words--)
        *to++ = lgf_keccak_op_squeeze();
    return lgf_keccak_error;
}
