/* Moves RAM into a core's stream, and a stream back into RAM or on into another core, while the
 * CPU does other work.
 *
 * In a SoC built with --no-dma the same calls give the same results: lgf_dma_start then moves the
 * data with the CPU, and the transfer has ended when it returns.
 *
 * The data may be secret. The engine's timing depends only on lengths, addresses and the core's
 * pace, and it wipes its buffers after every transfer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

#define LGF_DMA_DEFAULT_PATIENCE 1000000u

/* Name the fields that you set, and leave the others zero. Either half may be left out.
 *
 * A stream's number is the generated macro LGF_<INSTANCE>_STREAM_<NAME>. In RAM a symbol is a
 * uint8_t, uint16_t or uint32_t, the smallest that holds it, at any alignment. Its spare high bits
 * are ignored on the way in and zero on the way out. */
struct lgf_dma_transfer {
    unsigned sink; /* the stream that takes `in` */
    const void *in;
    size_t in_bytes;
    size_t packet_bytes;   /* `last` falls after every so many bytes, and at the end of `in` */
    const uint32_t *flags; /* symbol i's sideband is bit i % 32 of word i / 32; NULL gives zeros */

    unsigned source; /* the stream that fills `out` */
    void *out;       /* may be `in`, if the core's output never gets ahead of its input */
    size_t out_bytes;
    /* The sideband of each `last` symbol, with its first field in the low bits. Where the source
     * has a field named `report`, that marks the symbols instead. */
    uint32_t *statuses;
    size_t status_count;

    uint32_t patience; /* cycles for which both streams may stand still; 0 gives the default */

    /* In place of `in` and `out`: so many bytes go from the source straight into the sink. */
    size_t relay_bytes;
};

/* Leave the buffers alone until lgf_dma_wait. The struct itself may go at once.
 *
 * These refusals come before anything moves:
 *   LGF_ERROR_BUSY         the transfer before has not been collected by lgf_dma_wait
 *   LGF_ERROR_UNSUPPORTED  no such stream is attached, it goes the other way, or it takes no flags;
 *                          or a relay's two streams have symbols of different sizes
 *   LGF_ERROR_LENGTH       a length is no whole number of symbols, or statuses outnumber symbols
 *   LGF_ERROR_RANGE        `out` overlaps `in`, and starts or ends after it; or a relay has either
 *   LGF_DMA_BAD_ADDRESS    a buffer is not wholly in one cached memory, or would write to ROM */
int lgf_dma_start(const struct lgf_dma_transfer *transfer);

/* Each call takes the bus from the engine for a few cycles. */
bool lgf_dma_busy(void);

/* Waits for the end, clears the `dma` interrupt, and makes the output visible to the CPU.
 *
 * LGF_DMA_STALLED means that the core took or gave less than was asked, and LGF_DMA_BAD_ADDRESS
 * that a memory did not answer. The core may then hold part of a packet, so reset it. */
int lgf_dma_wait(void);

/* Starts and waits, and raises no interrupt. */
int lgf_dma_run(const struct lgf_dma_transfer *transfer);

/* Throws away what a source still offers, such as after a stall. Stop its core first. */
int lgf_dma_drain(unsigned source);

/* Internal: a short cut to the two steps below, for the engine and streams of 32 bits. `ram` feeds
 * the sink or else takes from the source, and the other stream is 0. With NULL it is a relay. */
bool lgf_dma_reserve_ram(const void *ram, size_t words, bool written);
static inline bool lgf_dma_reserve_words(unsigned sink, unsigned source, const void *ram,
                                         size_t words) {
    bool attached = ram ? sink || source : sink && source;
    return LGF_HAS_DMA && attached && lgf_dma_reserve_ram(ram, words, source);
}
void lgf_dma_start_words(unsigned sink, unsigned source, const void *ram, size_t words);
int lgf_dma_wait_words(void); /* only if it writes no RAM */
static inline int lgf_dma_run_words(unsigned sink, unsigned source, const void *ram, size_t words) {
    lgf_dma_start_words(sink, source, ram, words);
    return ram && source ? lgf_dma_wait() : lgf_dma_wait_words();
}

/* Internal: lgf_dma_run in two steps, for a driver that must know that the transfer will run before
 * it sets its core going. After a reservation that succeeded, call one of the other two. */
int lgf_dma_reserve(const struct lgf_dma_transfer *transfer);
int lgf_dma_run_reserved(const struct lgf_dma_transfer *transfer);
void lgf_dma_release(void);

LGF_END_DECLS
