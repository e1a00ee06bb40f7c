#include "drivers/hqc.h"

#include "drivers/dma.h"
#include "drivers/keccak.h"
#include "support/little_endian.h"

enum { SINK = LGF_HQC_STREAM_SINK, SOURCE = LGF_HQC_STREAM_SOURCE };

static uint32_t length;
static int failure;

static int await_job(void) {
    uint32_t status;
    do
        status = lgf_hqc_op_status();
    while (status == LGF_STATUS_BUSY);
    return lgf_status_error(status);
}

static __attribute__((cold)) void abandon_stream(int error) {
    failure = error;
    lgf_hqc_op_start(length);
    await_job();
    lgf_dma_drain(SOURCE);
}

static inline void close_stream(int error) {
    if (error)
        abandon_stream(error);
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

void lgf_hqc_vector_add(const uint8_t *bytes, size_t words) {
    if (!ready())
        return;
    lgf_hqc_op_add(words);
    if (lgf_dma_reserve_words(SINK, 0, bytes, words))
        close_stream(lgf_dma_run_words(SINK, 0, bytes, words));
    else
        for (size_t i = 0; i < words; i++)
            lgf_hqc_op_put(lgf_load_le32(bytes + 4 * i));
}

void lgf_hqc_vector_store(uint8_t *bytes, size_t words) {
    if (!ready())
        return;
    if (lgf_dma_reserve_words(0, SOURCE, bytes, words)) {
        lgf_hqc_op_give(words);
        close_stream(lgf_dma_run_words(0, SOURCE, bytes, words));
    } else {
        for (size_t i = 0; i < words; i++)
            lgf_store_le32(bytes + 4 * i, lgf_hqc_op_get(i));
    }
}

void lgf_hqc_vector_add_polymul(enum lgf_polymul_memory source, size_t words) {
    if (!ready())
        return;
    lgf_hqc_op_add(words);
    if (lgf_dma_reserve_words(SINK, LGF_POLYMUL_STREAM_SOURCE, NULL, words))
        close_stream(lgf_polymul_run_relay(SINK, LGF_POLYMUL_STREAM_SOURCE, source, 0, words));
    else
        for (size_t i = 0; i < words; i++)
            lgf_hqc_op_put(lgf_polymul_words(source)[i]);
}

void lgf_hqc_vector_to_polymul(enum lgf_polymul_memory target, size_t words) {
    if (!ready())
        return;
    if (lgf_dma_reserve_words(LGF_POLYMUL_STREAM_SINK, SOURCE, NULL, words)) {
        lgf_hqc_op_give(words);
        close_stream(lgf_polymul_run_relay(LGF_POLYMUL_STREAM_SINK, SOURCE, target, 0, words));
    } else {
        for (size_t i = 0; i < words; i++)
            lgf_polymul_words(target)[i] = lgf_hqc_op_get(i);
    }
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
    if (lgf_keccak_relay(SINK, words))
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
    /* Each symbol is stored while the core fetches the next. */
    lgf_bus_issue(LGF_HQC_BASE, LGF_HQC_OP_GET, 1, 0, 0);
    for (unsigned i = 1; i <= count; i++) {
        uint32_t symbol = LGF_BUS_REGISTER(LGF_HQC_BASE, LGF_BUS_RESULT);
        lgf_bus_issue(LGF_HQC_BASE, LGF_HQC_OP_GET, 1, i, 0);
        *symbols++ = symbol;
    }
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
