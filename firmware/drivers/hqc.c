#include "drivers/hqc.h"

#include "drivers/dma.h"
#include "drivers/keccak.h"
#include "support/little_endian.h"

static uint32_t length;
static int failure;

static int await_job(void) {
    uint32_t status;
    do
        status = lgf_hqc_op_status();
    while (status == LGF_STATUS_BUSY);
    return lgf_status_error(status);
}

/* After an error a job may wait for input that will never come, so nothing waits for that. */
static bool ready(void) {
    if (!failure)
        failure = await_job();
    return !failure;
}

void lgf_hqc_vector_start(uint32_t n) {
    lgf_hqc_op_status(); /* flags that are already up aren't about this vector */
    lgf_hqc_op_start(n);
    length = n;
    failure = LGF_OK;
}

void lgf_hqc_vector_clear(void) {
    if (ready())
        lgf_hqc_op_clear();
}

/* Opens the job that takes or gives the words. Returns true if the engine is reserved for them,
 * and false if the CPU must move them. */
static bool open_stream(const struct lgf_dma_transfer *transfer, bool adds, size_t words) {
    bool reserved = LGF_HAS_DMA && !lgf_dma_reserve(transfer);
    if (adds)
        lgf_hqc_op_add(words);
    else if (reserved)
        lgf_hqc_op_give(words);
    return reserved;
}

static void close_stream(int error) {
    if (!error)
        return;
    failure = error;
    lgf_hqc_op_start(length);
    await_job();
    lgf_dma_drain(LGF_HQC_STREAM_SOURCE);
}

void lgf_hqc_vector_add(const uint8_t *bytes, size_t words) {
    const struct lgf_dma_transfer transfer = {
        .sink = LGF_HQC_STREAM_SINK, .in = bytes, .in_bytes = 4 * words};
    if (!ready())
        return;
    if (open_stream(&transfer, true, words))
        close_stream(lgf_dma_run_reserved(&transfer));
    else
        for (size_t i = 0; i < words; i++)
            lgf_hqc_op_put(lgf_load_le32(bytes + 4 * i));
}

void lgf_hqc_vector_store(uint8_t *bytes, size_t words) {
    const struct lgf_dma_transfer transfer = {
        .source = LGF_HQC_STREAM_SOURCE, .out = bytes, .out_bytes = 4 * words};
    if (!ready())
        return;
    if (open_stream(&transfer, false, words))
        close_stream(lgf_dma_run_reserved(&transfer));
    else
        for (size_t i = 0; i < words; i++)
            lgf_store_le32(bytes + 4 * i, lgf_hqc_op_get(i));
}

void lgf_hqc_vector_add_polymul(enum lgf_polymul_memory source, size_t words) {
    const struct lgf_dma_transfer relay = {
        .sink = LGF_HQC_STREAM_SINK, .source = LGF_POLYMUL_STREAM_SOURCE, .relay_bytes = 4 * words};
    if (!ready())
        return;
    if (open_stream(&relay, true, words))
        close_stream(lgf_polymul_run_relay(&relay, source, 0));
    else
        for (size_t i = 0; i < words; i++)
            lgf_hqc_op_put(lgf_polymul_words(source)[i]);
}

void lgf_hqc_vector_to_polymul(enum lgf_polymul_memory target, size_t words) {
    const struct lgf_dma_transfer relay = {
        .sink = LGF_POLYMUL_STREAM_SINK, .source = LGF_HQC_STREAM_SOURCE, .relay_bytes = 4 * words};
    if (!ready())
        return;
    if (open_stream(&relay, false, words))
        close_stream(lgf_polymul_run_relay(&relay, target, 0));
    else
        for (size_t i = 0; i < words; i++)
            lgf_polymul_words(target)[i] = lgf_hqc_op_get(i);
}

uint32_t lgf_hqc_vector_word(size_t index) {
    return ready() ? lgf_hqc_op_get(index) : 0;
}

void lgf_hqc_vector_draw_noise(unsigned weight) {
    if (ready())
        lgf_hqc_op_draw_in_order(weight);
}

void lgf_hqc_vector_draw_key(unsigned count, unsigned weight) {
    if (ready())
        lgf_hqc_op_draw_key(weight, count);
}

void lgf_hqc_vector_put(uint32_t word) {
    if (!failure)
        lgf_hqc_op_put(word);
}

void lgf_hqc_vector_put_keccak(size_t words) {
    if (failure)
        return;
    if (lgf_keccak_relay(LGF_HQC_STREAM_SINK, words))
        close_stream(lgf_keccak_error);
    else
        while (words--)
            lgf_hqc_op_put(lgf_keccak_op_squeeze());
}

void lgf_hqc_vector_encode(const uint8_t *symbols, unsigned count, unsigned copies) {
    if (!ready())
        return;
    lgf_hqc_op_encode(copies);
    while (count--)
        lgf_hqc_op_put(*symbols++);
}

void lgf_hqc_vector_decode(unsigned copies) {
    if (ready())
        lgf_hqc_op_decode(copies);
}

void lgf_hqc_vector_symbols(uint8_t *symbols, unsigned count) {
    ready();
    for (unsigned i = 0; i < count; i++)
        symbols[i] = lgf_hqc_op_get(i);
}

void lgf_hqc_vector_test(size_t words) {
    if (ready())
        lgf_hqc_op_test(words);
}

uint32_t lgf_hqc_vector_found(void) {
    return ready() ? lgf_hqc_op_verdict() & LGF_HQC_VERDICT_NONZERO : 1;
}

void lgf_hqc_vector_wipe(void) {
    if (ready() && lgf_hqc_op_verdict() & LGF_HQC_VERDICT_TOO_FEW)
        failure = LGF_ERROR_CORE;
    lgf_hqc_op_status(); /* only an error before this leaves a flag */
    lgf_hqc_op_start(length);
}

int lgf_hqc_vector_end(void) {
    int error = await_job();
    return failure ? failure : error;
}
