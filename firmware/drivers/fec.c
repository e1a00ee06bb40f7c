#include "drivers/fec.h"

#include "drivers/dma/engine.h"

/* A job of one word is short enough for calls to show, so they go, unless memory is short. */
#ifdef __OPTIMIZE_SIZE__
#define STEP static
#else
#define STEP INLINE
#endif

#define ASK(base, OPERATION) LGF_BUS_ASK(base, LGF_FEC_OP_##OPERATION, 0, 0, 0)

/* The bytes of one symbol from each codeword of a block. */
STEP size_t row_bytes(const struct lgf_fec *fec) {
    return fec->depth * (fec->symbol_bits > 8 ? 2 : 1);
}

static size_t data_bytes(const struct lgf_fec *fec) {
    return fec->data_symbols * row_bytes(fec);
}

static size_t parity_bytes(const struct lgf_fec *fec) {
    return fec->parity_symbols * row_bytes(fec);
}

static size_t block_bytes(const struct lgf_fec *fec) {
    return data_bytes(fec) + parity_bytes(fec);
}

/* A division takes 34 cycles, which a job of one block can do without. */
static size_t count_blocks(size_t size, size_t each) {
    return RARELY(size > each) ? (size - 1) / each + 1 : size != 0;
}

STEP bool whole_rows(const struct lgf_fec *fec, size_t size) {
    size_t row = row_bytes(fec);
    return row <= 2 ? !(size & (row - 1)) : size % row == 0;
}

int lgf_fec_shorten(struct lgf_fec *fec, unsigned data_symbols) {
    if (data_symbols < 1 || data_symbols > fec->most_data_symbols)
        return LGF_ERROR_LENGTH;
    fec->data_symbols = data_symbols;
    return LGF_OK;
}

STEP ptrdiff_t encoded_size(const struct lgf_fec *fec, size_t size) {
    uint64_t total = size + (uint64_t)count_blocks(size, data_bytes(fec)) * parity_bytes(fec);
    return !whole_rows(fec, size) || total > PTRDIFF_MAX ? LGF_ERROR_LENGTH : (ptrdiff_t)total;
}

STEP ptrdiff_t decoded_size(const struct lgf_fec *fec, size_t size, size_t blocks) {
    size_t parity = parity_bytes(fec), last = size - (blocks - 1) * block_bytes(fec);
    if (size > PTRDIFF_MAX || !whole_rows(fec, size) || last <= parity)
        return LGF_ERROR_LENGTH;
    return fec->keep_parity ? size : size - blocks * parity;
}

ptrdiff_t lgf_fec_encoded_size(const struct lgf_fec *fec, size_t size) {
    return encoded_size(fec, size);
}

ptrdiff_t lgf_fec_decoded_size(const struct lgf_fec *fec, size_t size) {
    return decoded_size(fec, size, count_blocks(size, block_bytes(fec)));
}

/* Where k is no multiple of 8, a full BCH word's first byte has bits that must be 0. */
STEP bool has_too_many_bits(const struct lgf_fec *fec, const uint8_t *data, size_t size) {
    if (!RARELY(fec->filling_bits) || fec->data_symbols < fec->most_data_symbols)
        return false;
    for (size_t at = 0; at + fec->data_symbols <= size; at += fec->data_symbols)
        if (data[at] >> (8 - fec->filling_bits))
            return true;
    return false;
}

STEP int plan_encoding(struct lgf_dma_transfer *transfer, const struct lgf_fec *fec, void *blocks,
                       const void *data, size_t size) {
    ptrdiff_t out_bytes = encoded_size(fec, size);
    if (RARELY(out_bytes < 0))
        return out_bytes;
    if (has_too_many_bits(fec, data, size))
        return LGF_ERROR_RANGE;
    *transfer = (struct lgf_dma_transfer){.sink = fec->encoder_sink,
                                          .in = data,
                                          .in_bytes = size,
                                          .packet_bytes = data_bytes(fec),
                                          .source = fec->encoder_source,
                                          .out = blocks,
                                          .out_bytes = out_bytes};
    return RARELY(!transfer->sink || !transfer->source) ? LGF_ERROR_UNSUPPORTED : LGF_OK;
}

STEP int plan_decoding(struct lgf_dma_transfer *transfer, const struct lgf_fec *fec, void *data,
                       const void *blocks, size_t size, const uint32_t *erasures,
                       int32_t *results) {
    size_t count = count_blocks(size, block_bytes(fec));
    ptrdiff_t out_bytes = decoded_size(fec, size, count);
    if (RARELY(out_bytes < 0))
        return out_bytes;
    *transfer = (struct lgf_dma_transfer){.sink = fec->decoder_sink,
                                          .in = blocks,
                                          .in_bytes = size,
                                          .packet_bytes = block_bytes(fec),
                                          .flags = erasures,
                                          .source = fec->decoder_source,
                                          .out = data,
                                          .out_bytes = out_bytes,
                                          .statuses = (uint32_t *)results,
                                          .status_count = results ? count * fec->depth : 0};
    bool lacking = !transfer->sink || !transfer->source || (erasures && !fec->erasures);
    return RARELY(lacking) ? LGF_ERROR_UNSUPPORTED : LGF_OK;
}

/* The core may hold part of a block, and keeps a symbol on offer until it is taken. */
__attribute__((cold)) int lgf_fec_abandon(const struct lgf_fec *fec, bool decoding, int error) {
    ASK(fec->base, CLEAR);
    lgf_dma_drain(decoding ? fec->decoder_source : fec->encoder_source);
    ASK(fec->base, CLEAR);
    return error;
}

STEP void read_statuses(int32_t *results, size_t count) {
    for (int32_t *end = results + count; results != end; results++)
        *results = lgf_fec_result(*results);
}

/* A job that is waited for raises no interrupt, whose handler might collect it first. It empties
 * the data cache, so what follows it needs little from memory. */
STEP int run(const struct lgf_fec *fec, const struct lgf_dma_transfer *transfer, bool decoding) {
    int error = lgf_dma_reserve_vouched(transfer);
    if (RARELY(error))
        return error;
    uintptr_t base = fec->base;
    uint32_t failures = decoding ? ASK(base, FAILURES) : 0;
    error = lgf_dma_run_vouched(transfer, true);
    if (RARELY(error))
        return lgf_fec_abandon(fec, decoding, error);
    read_statuses((int32_t *)transfer->statuses, transfer->status_count);
    return decoding ? (int)(ASK(base, FAILURES) - failures) : LGF_OK;
}

int lgf_fec_encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size) {
    struct lgf_dma_transfer transfer;
    int error = plan_encoding(&transfer, fec, blocks, data, size);
    return error ? error : run(fec, &transfer, false);
}

int lgf_fec_decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                   const uint32_t *erasures, int32_t *results) {
    struct lgf_dma_transfer transfer;
    int error = plan_decoding(&transfer, fec, data, blocks, size, erasures, results);
    return error ? error : run(fec, &transfer, true);
}

static int start(struct lgf_fec *fec, const struct lgf_dma_transfer *transfer) {
    uint32_t failures = ASK(fec->base, FAILURES);
    int error = lgf_dma_start(transfer);
    if (error)
        return error;
    fec->started = true;
    fec->decoding = transfer->sink == fec->decoder_sink;
    fec->failures_before = failures;
    fec->results = (int32_t *)transfer->statuses;
    fec->result_count = transfer->status_count;
    return LGF_OK;
}

int lgf_fec_start_encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size) {
    struct lgf_dma_transfer transfer;
    int error = plan_encoding(&transfer, fec, blocks, data, size);
    return error ? error : start(fec, &transfer);
}

int lgf_fec_start_decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                         const uint32_t *erasures, int32_t *results) {
    struct lgf_dma_transfer transfer;
    int error = plan_decoding(&transfer, fec, data, blocks, size, erasures, results);
    return error ? error : start(fec, &transfer);
}

int lgf_fec_wait(struct lgf_fec *fec) {
    if (!fec->started)
        return LGF_ERROR_CORE;
    int error = lgf_dma_wait();
    fec->started = false;
    if (error)
        return lgf_fec_abandon(fec, fec->decoding, error);
    read_statuses(fec->results, fec->result_count);
    return fec->decoding ? (int)(ASK(fec->base, FAILURES) - fec->failures_before) : LGF_OK;
}

struct lgf_fec_counters lgf_fec_read_counters(const struct lgf_fec *fec) {
    struct lgf_fec_counters counters;
    counters.words = ASK(fec->base, WORDS);
    counters.corrections = ASK(fec->base, CORRECTIONS);
    counters.failures = ASK(fec->base, FAILURES);
    counters.cycles = ASK(fec->base, CYCLES);
    counters.encoded = ASK(fec->base, ENCODED);
    return counters;
}

int lgf_fec_zero_counters(const struct lgf_fec *fec) {
    if (fec->started)
        return LGF_ERROR_BUSY;
    ASK(fec->base, ZERO);
    return LGF_OK;
}
