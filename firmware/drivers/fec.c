#include "drivers/fec.h"

#define ASK(fec, OPERATION) LGF_BUS_ASK((fec)->base, LGF_FEC_OP_##OPERATION, 0, 0, 0)

/* The bytes of one symbol from each codeword of a block. */
static size_t row_bytes(const struct lgf_fec *fec) {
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
    return size <= each ? size != 0 : (size - 1) / each + 1;
}

static bool whole_rows(const struct lgf_fec *fec, size_t size) {
    size_t row = row_bytes(fec);
    return row <= 2 ? !(size & (row - 1)) : size % row == 0;
}

int lgf_fec_shorten(struct lgf_fec *fec, unsigned data_symbols) {
    if (data_symbols < 1 || data_symbols > fec->most_data_symbols)
        return LGF_ERROR_LENGTH;
    fec->data_symbols = data_symbols;
    return LGF_OK;
}

static inline ptrdiff_t encoded_size(const struct lgf_fec *fec, size_t size) {
    uint64_t total = size + (uint64_t)count_blocks(size, data_bytes(fec)) * parity_bytes(fec);
    return !whole_rows(fec, size) || total > PTRDIFF_MAX ? LGF_ERROR_LENGTH : (ptrdiff_t)total;
}

static inline ptrdiff_t decoded_size(const struct lgf_fec *fec, size_t size, size_t blocks) {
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

/* `error` is the transfer's. */
static int finish(struct lgf_fec *fec, int error) {
    fec->started = false;
    if (error) {
        /* The core may hold part of a block, and keeps a symbol on offer until it is taken. */
        ASK(fec, CLEAR);
        lgf_dma_drain(fec->decoding ? fec->decoder_source : fec->encoder_source);
        ASK(fec, CLEAR);
        return error;
    }
    /* The DMA left each codeword's sideband there. */
    static const struct {
        uint8_t failed, errors;
    } shifts = LGF_FEC_STATUS_SHIFTS;
    for (size_t i = 0; i < fec->result_count; i++) {
        int32_t status = fec->results[i];
        fec->results[i] = status >> shifts.failed & 1 ? LGF_FEC_FAILED : status >> shifts.errors;
    }
    return fec->decoding ? (int)(ASK(fec, FAILURES) - fec->failures_before) : LGF_OK;
}

/* A job that is waited for raises no interrupt, whose handler might collect it first. */
static int start(struct lgf_fec *fec, const struct lgf_dma_transfer *transfer, bool wait) {
    if (!transfer->sink)
        return LGF_ERROR_UNSUPPORTED;
    uint32_t failures = ASK(fec, FAILURES);
    int error = wait ? lgf_dma_reserve(transfer) : lgf_dma_start(transfer);
    if (error)
        return error;
    fec->started = true;
    fec->decoding = transfer->sink == fec->decoder_sink;
    fec->failures_before = failures;
    fec->results = (int32_t *)transfer->statuses;
    fec->result_count = transfer->status_count;
    return wait ? finish(fec, lgf_dma_run_reserved(transfer)) : LGF_OK;
}

/* Where k is no multiple of 8, a full BCH word's first byte has bits that must be 0. */
static bool has_too_many_bits(const struct lgf_fec *fec, const uint8_t *data, size_t size) {
    if (!fec->filling_bits || fec->data_symbols < fec->most_data_symbols)
        return false;
    for (size_t at = 0; at + fec->data_symbols <= size; at += fec->data_symbols)
        if (data[at] >> (8 - fec->filling_bits))
            return true;
    return false;
}

static int encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size, bool wait) {
    ptrdiff_t out_bytes = encoded_size(fec, size);
    if (out_bytes < 0)
        return out_bytes;
    struct lgf_dma_transfer transfer = {.sink = fec->encoder_sink,
                                        .in = data,
                                        .in_bytes = size,
                                        .packet_bytes = data_bytes(fec),
                                        .source = fec->encoder_source,
                                        .out = blocks,
                                        .out_bytes = out_bytes};
    if (has_too_many_bits(fec, data, size))
        return LGF_ERROR_RANGE;
    return start(fec, &transfer, wait);
}

static int decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                  const uint32_t *erasures, int32_t *results, bool wait) {
    size_t count = count_blocks(size, block_bytes(fec));
    ptrdiff_t out_bytes = decoded_size(fec, size, count);
    if (out_bytes < 0)
        return out_bytes;
    struct lgf_dma_transfer transfer = {.sink = fec->decoder_sink,
                                        .in = blocks,
                                        .in_bytes = size,
                                        .packet_bytes = block_bytes(fec),
                                        .flags = erasures,
                                        .source = fec->decoder_source,
                                        .out = data,
                                        .out_bytes = out_bytes,
                                        .statuses = (uint32_t *)results,
                                        .status_count = results ? count * fec->depth : 0};
    return start(fec, &transfer, wait);
}

int lgf_fec_start_encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size) {
    return encode(fec, blocks, data, size, false);
}

int lgf_fec_start_decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                         const uint32_t *erasures, int32_t *results) {
    return decode(fec, data, blocks, size, erasures, results, false);
}

int lgf_fec_wait(struct lgf_fec *fec) {
    return fec->started ? finish(fec, lgf_dma_wait()) : LGF_ERROR_CORE;
}

int lgf_fec_encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size) {
    return encode(fec, blocks, data, size, true);
}

int lgf_fec_decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                   const uint32_t *erasures, int32_t *results) {
    return decode(fec, data, blocks, size, erasures, results, true);
}

struct lgf_fec_counters lgf_fec_read_counters(const struct lgf_fec *fec) {
    struct lgf_fec_counters counters;
    counters.words = ASK(fec, WORDS);
    counters.corrections = ASK(fec, CORRECTIONS);
    counters.failures = ASK(fec, FAILURES);
    counters.cycles = ASK(fec, CYCLES);
    counters.encoded = ASK(fec, ENCODED);
    return counters;
}

int lgf_fec_zero_counters(const struct lgf_fec *fec) {
    if (fec->started)
        return LGF_ERROR_BUSY;
    ASK(fec, ZERO);
    return LGF_OK;
}
