/* The fec core: encodes and decodes whole buffers, RAM to RAM. See docs/cores/fec.md.
 *
 * A buffer holds blocks back to back, at any alignment. A block is `depth` interleaved codewords,
 * with all their data first, and the last block may be a shortened one. A symbol of up to 8 bits
 * takes a byte, and a wider one a uint16_t; its spare high bits are ignored. Sizes are in bytes.
 *
 * The DMA moves the data, or the CPU in a SoC without one, so one job runs at a time in the whole
 * SoC. Time may depend on the errors: nothing here is for secrets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "drivers/dma.h"

LGF_BEGIN_DECLS

/* One core. Read these fields freely, and change them only through lgf_fec_shorten. */
struct lgf_fec {
    uint16_t data_symbols, parity_symbols; /* of one codeword */
    uint16_t radius;                       /* the errors that it corrects, without erasures */
    uint8_t symbol_bits, depth;
    bool erasures, keep_parity;
    /* Internal. */
    uintptr_t base;
    uint16_t most_data_symbols;
    uint8_t filling_bits;
    uint8_t encoder_sink, encoder_source, decoder_sink, decoder_source;
    bool started, decoding;
    uint32_t failures_before;
    int32_t *results;
    size_t result_count;
};

/* Initialisers: for the SoC's first fec, and for the one that add_core gave a name, in capitals. */
#define LGF_FEC_FIRST LGF_FEC_HANDLE_(LGF_FEC)
#define LGF_FEC_NAMED(NAME) LGF_FEC_HANDLE_(LGF_INSTANCE_##NAME)

/* From here on, codewords have so many symbols of data: 1 up to the code's own number. */
int lgf_fec_shorten(struct lgf_fec *fec, unsigned data_symbols);

/* The size of the output for an input of `size`. It is LGF_ERROR_LENGTH if the last block's
 * codewords would differ in length, or have no data. */
ptrdiff_t lgf_fec_encoded_size(const struct lgf_fec *fec, size_t size);
ptrdiff_t lgf_fec_decoded_size(const struct lgf_fec *fec, size_t size);

/* The calls below refuse a job before anything moves, with an error of lgf_dma_start or with:
 *   LGF_ERROR_LENGTH       as above
 *   LGF_ERROR_UNSUPPORTED  the core has no such unit, or takes no erasures
 *   LGF_ERROR_RANGE        the output overlaps the input, and starts or ends after it; or a BCH
 *                          word to encode has more than k bits */

int lgf_fec_encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size);

/* Returns how many codewords were uncorrectable. Their data pass unchanged.
 *
 * `erasures` and `results` may be NULL. Bit i % 32 of erasures[i / 32] marks symbol i of `blocks`.
 * `results` gets an entry for each codeword: the symbols changed, or LGF_FEC_FAILED. */
int lgf_fec_decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                   const uint32_t *erasures, int32_t *results);

/* The same jobs, with the CPU free meanwhile. lgf_dma_busy and the `dma` interrupt tell of the end.
 * Leave the buffers alone until lgf_fec_wait, which returns what the calls above would. */
int lgf_fec_start_encode(struct lgf_fec *fec, void *blocks, const void *data, size_t size);
int lgf_fec_start_decode(struct lgf_fec *fec, void *data, const void *blocks, size_t size,
                         const uint32_t *erasures, int32_t *results);
int lgf_fec_wait(struct lgf_fec *fec);

/* They count what the streams carry, whoever drives them, and wrap at 2^32. */
struct lgf_fec_counters {
    uint32_t words, corrections, failures; /* of the decoder */
    uint32_t cycles;                       /* in which the decoder held a block */
    uint32_t encoded;                      /* blocks */
};

struct lgf_fec_counters lgf_fec_read_counters(const struct lgf_fec *fec);
/* Returns LGF_ERROR_BUSY between a start and its lgf_fec_wait, which needs the counters. */
int lgf_fec_zero_counters(const struct lgf_fec *fec);

/* Internal from here on. */

/* A codeword's entry in `results`, from the status that the DMA left. */
static inline int32_t lgf_fec_result(uint32_t status) {
    const struct {
        uint8_t failed, errors;
    } shifts = LGF_FEC_STATUS_SHIFTS;
    return status >> shifts.failed & 1 ? (int32_t)LGF_FEC_FAILED
                                       : (int32_t)(status >> shifts.errors);
}

/* Empties the core after a job that was cut short, and returns `error`. */
int lgf_fec_abandon(const struct lgf_fec *fec, bool decoding, int error);

#define LGF_FEC_HANDLE_(P)                                                                         \
    {P##_DATA_SYMBOLS,                                                                             \
     P##_PARITY_SYMBOLS,                                                                           \
     P##_RADIUS,                                                                                   \
     P##_SYMBOL_BITS,                                                                              \
     P##_DEPTH,                                                                                    \
     P##_ERASURES,                                                                                 \
     P##_KEEP_PARITY,                                                                              \
     P##_BASE,                                                                                     \
     P##_DATA_SYMBOLS,                                                                             \
     P##_FILLING_BITS,                                                                             \
     P##_STREAM_ENCODER_SINK,                                                                      \
     P##_STREAM_ENCODER_SOURCE,                                                                    \
     P##_STREAM_DECODER_SINK,                                                                      \
     P##_STREAM_DECODER_SOURCE,                                                                    \
     false,                                                                                        \
     false,                                                                                        \
     0,                                                                                            \
     NULL,                                                                                         \
     0}

LGF_END_DECLS
