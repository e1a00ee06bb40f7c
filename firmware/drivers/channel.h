/* The channel core: soft symbols to frames, and blocks to symbols, from RAM to RAM.
 * See docs/cores/channel.md.
 *
 * The DMA moves the data, or the CPU in a SoC without one. Time depends on the signal. */
#pragma once

#include "drivers/fec.h"

LGF_BEGIN_DECLS

/* One core. Read these fields freely. */
struct lgf_channel {
    uint16_t frame_bytes, block_bytes;
    uint8_t depth;
    uint32_t built_settings; /* those of its options */
    /* Internal. */
    uintptr_t base;
    uint8_t symbol_sink, block_source, corrected_sink, frame_source, block_sink, symbol_source;
    uint8_t period, bits_sent; /* the latter modulo two periods */
    bool started, coded;
    uint32_t blocks_taken, frames_taken;
};

/* Initialisers: for the SoC's first channel, and for the one that add_core gave a name. */
#define LGF_CHANNEL_FIRST LGF_CHANNEL_HANDLE_(LGF_CHANNEL)
#define LGF_CHANNEL_NAMED(NAME) LGF_CHANNEL_HANDLE_(LGF_INSTANCE_##NAME)

/* CODE is CCSDS, NASA_DSN, NONE, or one of CCSDS_2_3, CCSDS_3_4, CCSDS_5_6 and CCSDS_7_8.
 * RANDOMISER is 255, 131071 or NONE. */
#define LGF_CHANNEL_SETTINGS_OF(CODE, RANDOMISER, tolerance)                                       \
    LGF_CHANNEL_PACK_(LGF_CHANNEL_CODE_##CODE, LGF_CHANNEL_RANDOMISER_##RANDOMISER, tolerance)

/* Call this first. It empties both directions, and sets the counters to 0. It returns
 * LGF_ERROR_RANGE for settings that don't exist, and LGF_ERROR_UNSUPPORTED if the core isn't framed
 * or its streams aren't the DMA's.
 *
 * The calls below return LGF_ERROR_CORE before it, and again after an error of the DMA's. */
int lgf_channel_start(struct lgf_channel *channel, uint32_t settings);

/* The room that so many blocks need in `pairs`, at any rate. */
size_t lgf_channel_most_pairs(const struct lgf_channel *channel, size_t blocks);

/* Takes `count` blocks from lgf_fec_encode, and returns how many bytes it wrote. Each holds two
 * symbols, the earlier in bit 0. An odd symbol waits for the next call. */
ptrdiff_t lgf_channel_send(struct lgf_channel *channel, uint8_t *pairs, const void *blocks,
                           size_t count);

/* The next piece of a recording. The driver moves `symbols` and `count` on as it takes them. */
struct lgf_channel_input {
    const int8_t *symbols; /* positive for a 1 */
    size_t count;          /* even, or the result is LGF_ERROR_LENGTH */
    bool ends;             /* no piece follows, so give all that is left */
};

/* Returns 1 with the next frame, or 0 once the input is used up. `frame` needs room for a whole
 * block. It is LGF_ERROR_UNSUPPORTED unless `fec` decodes blocks of the channel's shape. */
int lgf_channel_receive(struct lgf_channel *channel, struct lgf_fec *fec, uint8_t *frame,
                        struct lgf_channel_input *input);

/* They wrap at 2^32. */
struct lgf_channel_counters {
    uint32_t frames, lost, locks_lost, corrections, symbols, errors;
};

struct lgf_channel_counters lgf_channel_read_counters(const struct lgf_channel *channel);

/* Internal: the steps of lgf_channel_receive. The first stops at a block, or at a frame. `results`
 * are lgf_fec_decode's, and `data` has room for a block. */
enum { LGF_CHANNEL_GAVE_FRAME = 1, LGF_CHANNEL_GAVE_BLOCK };
int lgf_channel_next(struct lgf_channel *channel, uint8_t *block, struct lgf_channel_input *input);
int lgf_channel_judge(struct lgf_channel *channel, const uint8_t *data, const int32_t *results);

/* Internal from here on. */

#define LGF_CHANNEL_PACK_(code, randomiser, tolerance)                                             \
    ((uint32_t)(code) << LGF_CHANNEL_CONVOLUTION_SHIFT |                                           \
     (uint32_t)(randomiser) << LGF_CHANNEL_RANDOMISER_SHIFT |                                      \
     (uint32_t)(tolerance) << LGF_CHANNEL_TOLERANCE_SHIFT)

#define LGF_CHANNEL_HANDLE_(P)                                                                     \
    {P##_FRAME_BYTES,                                                                              \
     P##_BLOCK_BYTES,                                                                              \
     P##_DEPTH,                                                                                    \
     P##_CONFIGURATION,                                                                            \
     P##_BASE,                                                                                     \
     P##_STREAM_SYMBOL_SINK,                                                                       \
     P##_STREAM_BLOCK_SOURCE,                                                                      \
     P##_STREAM_CORRECTED_SINK,                                                                    \
     P##_STREAM_FRAME_SOURCE,                                                                      \
     P##_STREAM_BLOCK_SINK,                                                                        \
     P##_STREAM_SYMBOL_SOURCE,                                                                     \
     0,                                                                                            \
     0,                                                                                            \
     false,                                                                                        \
     false,                                                                                        \
     0,                                                                                            \
     0}

LGF_END_DECLS
