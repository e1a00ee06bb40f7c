#include "drivers/channel.h"

#define ASK(channel, OPERATION) LGF_BUS_ASK((channel)->base, LGF_CHANNEL_OP_##OPERATION, 0, 0, 0)

enum {
    PIECE_WORDS = 256,
    /* Far longer than the core works on an inbox of symbols. */
    MOST_POLLS = 100000,
};

int lgf_channel_start(struct lgf_channel *channel, uint32_t settings) {
    static const uint8_t periods[] = LGF_CHANNEL_PERIODS;
    const uint8_t sources[] = {channel->block_source, channel->frame_source,
                               channel->symbol_source};
    if (!channel->block_source && !channel->block_sink)
        return LGF_ERROR_UNSUPPORTED;
    ASK(channel, STATUS);
    LGF_BUS_TELL(channel->base, LGF_CHANNEL_OP_CONFIGURE, 1, settings, 0);
    int error = lgf_status_error(ASK(channel, STATUS));
    if (error)
        return error;
    /* A crossing between clocks may still hold what the core gave. */
    for (unsigned i = 0; i < sizeof sources && !error; i++)
        error = sources[i] ? lgf_dma_drain(sources[i]) : LGF_OK;
    ASK(channel, ZERO);
    unsigned code = settings % (1u << LGF_CHANNEL_RANDOMISER_SHIFT);
    channel->period = periods[code];
    channel->coded = code != LGF_CHANNEL_CODE_NONE;
    channel->bits_sent = channel->blocks_taken = channel->frames_taken = 0;
    channel->started = !error;
    return error;
}

/* A refusal moves nothing, but a transfer that broke off leaves the core in the middle of a block.
 */
static int run(struct lgf_channel *channel, const struct lgf_dma_transfer *transfer) {
    int error = lgf_dma_reserve(transfer);
    if (!error && (error = lgf_dma_run_reserved(transfer)))
        channel->started = false;
    return error;
}

size_t lgf_channel_most_pairs(const struct lgf_channel *channel, size_t blocks) {
    return blocks * (LGF_CHANNEL_MARKER_BITS + 8 * channel->block_bytes);
}

/* The first bit of each period sends two symbols. */
static size_t pairs_of(const struct lgf_channel *channel, size_t bits) {
    return (bits + channel->coded * ((bits + channel->period - 1) / channel->period)) / 2;
}

ptrdiff_t lgf_channel_send(struct lgf_channel *channel, uint8_t *pairs, const void *blocks,
                           size_t count) {
    if (!channel->started)
        return LGF_ERROR_CORE;
    if (count > PTRDIFF_MAX / 2 / lgf_channel_most_pairs(channel, 1))
        return LGF_ERROR_LENGTH;
    size_t bits = channel->bits_sent + lgf_channel_most_pairs(channel, count);
    size_t size = pairs_of(channel, bits) - pairs_of(channel, channel->bits_sent);
    struct lgf_dma_transfer transfer = {.sink = channel->block_sink,
                                        .in = blocks,
                                        .in_bytes = count * channel->block_bytes,
                                        .source = channel->symbol_source,
                                        .out = pairs,
                                        .out_bytes = size};
    int error = run(channel, &transfer);
    if (error)
        return error;
    channel->bits_sent = bits % (2u * channel->period);
    return size;
}

/* No more than the core takes while it gives nothing. The recording's end is a word of erasures. */
static int feed(struct lgf_channel *channel, struct lgf_channel_input *input) {
    const uint32_t erasures = 0, ends = 1;
    size_t count = input->count;
    if (count > 2 * LGF_CHANNEL_INBOX_WORDS)
        count = 2 * LGF_CHANNEL_INBOX_WORDS;
    struct lgf_dma_transfer transfer = {.sink = channel->symbol_sink,
                                        .in = count ? (const void *)input->symbols : &erasures,
                                        .in_bytes = count ? count : 2,
                                        .flags = count ? NULL : &ends};
    int error = run(channel, &transfer);
    if (!error) {
        input->symbols += count;
        input->count -= count;
        input->ends &= count != 0;
    }
    return error;
}

static int take(struct lgf_channel *channel, unsigned source, uint8_t *out, size_t size,
                uint32_t *taken) {
    struct lgf_dma_transfer transfer = {.source = source, .out = out, .out_bytes = size};
    int error = run(channel, &transfer);
    *taken += !error;
    return error;
}

int lgf_channel_next(struct lgf_channel *channel, uint8_t *block, struct lgf_channel_input *input) {
    if (!channel->started)
        return LGF_ERROR_CORE;
    if (input->count % 2)
        return LGF_ERROR_LENGTH;
    for (unsigned polls = 0; polls < MOST_POLLS; polls++) {
        /* Asked first: if the core rests, the counters that follow are final. */
        bool busy = ASK(channel, STATUS) & LGF_STATUS_BUSY;
        int error;
        if (ASK(channel, FRAMES) != channel->frames_taken) {
            error = take(channel, channel->frame_source, block, channel->frame_bytes,
                         &channel->frames_taken);
            return error ? error : LGF_CHANNEL_GAVE_FRAME;
        }
        if (ASK(channel, BLOCKS) != channel->blocks_taken) {
            error = take(channel, channel->block_source, block, channel->block_bytes,
                         &channel->blocks_taken);
            return error ? error : LGF_CHANNEL_GAVE_BLOCK;
        }
        if (busy)
            continue;
        if (!input->count && !input->ends)
            return 0;
        if ((error = feed(channel, input)))
            return error;
        polls = 0;
    }
    channel->started = false;
    return LGF_DMA_STALLED;
}

/* The core reads each codeword's verdict beside its first byte. */
int lgf_channel_judge(struct lgf_channel *channel, const uint8_t *data, const int32_t *results) {
    uint16_t words[PIECE_WORDS];
    int error = LGF_OK;
    for (size_t done = 0, count; done < channel->frame_bytes && !error; done += count) {
        count =
            channel->frame_bytes - done < PIECE_WORDS ? channel->frame_bytes - done : PIECE_WORDS;
        const uint8_t *next = data + done;
        for (uint16_t *word = words; word < words + count; word += 4, next += 4) {
            uint8_t a = next[0], b = next[1], c = next[2], d = next[3];
            word[0] = a, word[1] = b, word[2] = c, word[3] = d;
        }
        for (size_t i = 0; !done && i < channel->depth; i++)
            words[i] |= results[i] < 0 ? 1 << LGF_CHANNEL_FAILED_SHIFT
                                       : results[i] << LGF_CHANNEL_ERRORS_SHIFT;
        struct lgf_dma_transfer transfer = {
            .sink = channel->corrected_sink, .in = words, .in_bytes = count * sizeof *words};
        error = run(channel, &transfer);
    }
    return error;
}

int lgf_channel_receive(struct lgf_channel *channel, struct lgf_fec *fec, uint8_t *frame,
                        struct lgf_channel_input *input) {
    if (fec->symbol_bits != 8 || fec->depth != channel->depth || fec->keep_parity ||
        !fec->decoder_sink || fec->data_symbols * fec->depth != channel->frame_bytes ||
        (fec->data_symbols + fec->parity_symbols) * fec->depth != channel->block_bytes)
        return LGF_ERROR_UNSUPPORTED;
    int result;
    while ((result = lgf_channel_next(channel, frame, input)) == LGF_CHANNEL_GAVE_BLOCK) {
        int32_t results[LGF_CHANNEL_MAX_DEPTH];
        result = lgf_fec_decode(fec, frame, frame, channel->block_bytes, NULL, results);
        if (result < 0 || (result = lgf_channel_judge(channel, frame, results))) {
            channel->started = false; /* the core still waits for this block */
            break;
        }
    }
    return result;
}

struct lgf_channel_counters lgf_channel_read_counters(const struct lgf_channel *channel) {
    struct lgf_channel_counters counters;
    counters.frames = ASK(channel, FRAMES);
    counters.lost = ASK(channel, LOST);
    counters.locks_lost = ASK(channel, LOCKS_LOST);
    counters.corrections = ASK(channel, CORRECTIONS);
    counters.symbols = ASK(channel, SYMBOLS);
    counters.errors = ASK(channel, ERRORS);
    return counters;
}
