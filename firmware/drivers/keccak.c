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
static bool open_stream(unsigned sink, unsigned source, const void *ram, size_t words) {
    if (!lgf_dma_reserve_words(sink, source, ram, words))
        return false;
    if (source)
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

static bool moved_by_dma(unsigned sink, unsigned source, const void *ram, size_t words) {
    if (!open_stream(sink, source, ram, words))
        return false;
    close_stream(lgf_dma_run_words(sink, source, ram, words));
    return true;
}

/* The CPU takes about twice as long over a word that isn't aligned. */
static bool worth_dma(const void *data, size_t words, size_t least) {
    return words << ((uintptr_t)data % 4 != 0) >= least;
}

void lgf_keccak_absorb_run(const uint8_t *data, size_t words) {
    if (worth_dma(data, words, LGF_KECCAK_LEAST_DMA_WORDS_IN) &&
        moved_by_dma(LGF_KECCAK_STREAM_SINK, 0, data, words))
        return;
    unsigned skew = (uintptr_t)data % 4;
    const lgf_aliased_word *next = (const lgf_aliased_word *)(data - skew), *end = next + words;
    if (!skew || !words) {
        while (next != end)
            lgf_keccak_op_absorb(*next++);
        return;
    }
    /* Each word lies across two of the memory's. Loading its four bytes takes twice as long. */
    uint32_t low = *next >> 8 * skew;
    do {
        uint32_t high = *++next;
        lgf_keccak_op_absorb(low | high << (32 - 8 * skew));
        low = high >> 8 * skew;
    } while (next != end);
}

void lgf_keccak_squeeze_run(uint8_t *data, size_t words) {
    if (worth_dma(data, words, LGF_KECCAK_LEAST_DMA_WORDS_OUT) &&
        moved_by_dma(0, LGF_KECCAK_STREAM_SOURCE, data, words))
        return;
    for (; words--; data += 4)
        lgf_store_le32(data, lgf_keccak_op_squeeze());
}

static bool is_behind;

void lgf_keccak_absorb_behind(const uint8_t *data, size_t words) {
    is_behind = open_stream(LGF_KECCAK_STREAM_SINK, 0, data, words);
    if (is_behind)
        lgf_dma_start_words(LGF_KECCAK_STREAM_SINK, 0, data, words);
    else
        lgf_keccak_absorb_run(data, words);
}

int lgf_keccak_catch_up(void) {
    if (is_behind)
        close_stream(lgf_dma_wait_words());
    is_behind = false;
    return lgf_keccak_error;
}

bool lgf_keccak_relay(unsigned sink, size_t words) {
    return moved_by_dma(sink, LGF_KECCAK_STREAM_SOURCE, NULL, words);
}

int lgf_keccak_squeeze_to_polymul(enum lgf_polymul_memory target, size_t offset, size_t words) {
    enum { SINK = LGF_POLYMUL_STREAM_SINK, SOURCE = LGF_KECCAK_STREAM_SOURCE };
    if (words >= LGF_KECCAK_LEAST_DMA_WORDS_OUT && open_stream(SINK, SOURCE, NULL, words)) {
        close_stream(lgf_polymul_run_relay(SINK, SOURCE, target, offset, words));
        return lgf_keccak_error;
    }
    volatile uint32_t *to = lgf_polymul_words(target) + offset / 4;
    while (words--)
        *to++ = lgf_keccak_op_squeeze();
    return lgf_keccak_error;
}
