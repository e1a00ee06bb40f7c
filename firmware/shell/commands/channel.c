#include "drivers/channel.h"

#include <string.h>

#include "shell/shell.h"
#include "support/little_endian.h"

#define NEEDS (LGF_CORE_CHANNEL | LGF_CORE_FEC)

enum {
    FRAME_BYTES = LGF_CHANNEL_FRAME_BYTES,
    BLOCK_BYTES = LGF_CHANNEL_BLOCK_BYTES,
    /* More than earlier commands can have left in the core, beside a block. */
    BITS_INSIDE = 4096,
};

/* A recording, or a transmission, goes on from one command to the next. */
static struct lgf_channel channel = LGF_CHANNEL_FIRST;

static bool suits(void) {
    return LGF_CHANNEL_FRAMED && !strcmp(LGF_CHANNEL_NOTATION, LGF_FEC_NOTATION) &&
           LGF_CHANNEL_DEPTH == LGF_FEC_DEPTH;
}

static void start(void) {
    uint32_t settings = channel.built_settings;
    if (shell_has_argument()) {
        unsigned code = shell_choice("code", LGF_CHANNEL_CODES);
        unsigned randomiser = shell_choice("randomiser", LGF_CHANNEL_RANDOMISERS);
        int32_t tolerance = shell_decimal("TOLERANCE", 0, LGF_CHANNEL_MAX_TOLERANCE);
        settings = LGF_CHANNEL_PACK_(code, randomiser, tolerance);
    }
    int error = LGF_OK;
    SHELL_TIMED(error = lgf_channel_start(&channel, settings));
    shell_check(error);
}

/* Four bytes of a pair each become one byte. The factor moves each pair to its place. */
static inline __attribute__((always_inline)) uint8_t pack(uint32_t pairs) {
    return ((pairs << 1 | pairs >> 1) & 0x03030303) * 0x40100401 >> 24;
}

/* Appends the symbols to `packed`, from each byte's highest bit, and returns their count. */
static ptrdiff_t send_frames(struct lgf_fec *fec, uint8_t *packed, const uint8_t *frames,
                             size_t count, uint8_t *block, lgf_aliased_word *pairs) {
    size_t sent = 0, held = 0; /* pairs that have yet to fill a byte */
    for (; count--; frames += FRAME_BYTES) {
        ptrdiff_t size = lgf_fec_encode(fec, block, frames, FRAME_BYTES);
        if (size < 0 || (size = lgf_channel_send(&channel, (uint8_t *)pairs + held, block, 1)) < 0)
            return size;
        const lgf_aliased_word *next = pairs, *end = pairs + (held + size) / 4;
        do
            *packed++ = pack(*next++);
        while (next != end);
        sent += 2 * size, held = (held + size) % 4;
        *pairs = *end & ~(UINT32_MAX << 8 * held);
    }
    if (held)
        *packed = pack(*pairs);
    return sent;
}

static void send(struct lgf_fec *fec) {
    size_t size;
    const uint8_t *frames = shell_bytes("FRAMES", &size);
    if (size % FRAME_BYTES)
        shell_fail("FRAMES has the wrong length: %u bytes, not a multiple of %u", (unsigned)size,
                   FRAME_BYTES);
    size_t count = size / FRAME_BYTES;
    uint8_t *packed = shell_alloc(lgf_channel_most_pairs(&channel, count) / 4);
    uint8_t *block = shell_alloc(BLOCK_BYTES);
    lgf_aliased_word *pairs = shell_alloc(lgf_channel_most_pairs(&channel, 1) + sizeof *pairs);
    ptrdiff_t sent = 0;
    SHELL_TIMED(sent = send_frames(fec, packed, frames, count, block, pairs));
    if (sent < 0)
        shell_check(sent);
    shell_print_bytes("symbols", packed, (sent + 7) / 8);
    shell_print_count("count", sent);
}

static void receive(struct lgf_fec *fec) {
    struct lgf_channel_input input;
    input.symbols = (const int8_t *)shell_bytes("SYMBOLS", &input.count);
    input.ends = shell_accept("end");
    if (input.count % 2)
        shell_fail("SYMBOLS must be whole pairs: add a last symbol of 00");
    size_t room = (input.count + BITS_INSIDE) / (8 * FRAME_BYTES) + 2, count = 0;
    uint8_t *frames = shell_alloc(room * FRAME_BYTES + BLOCK_BYTES);
    int result = 1;
    SHELL_TIMED(while (count <= room && result > 0) {
        result = lgf_channel_receive(&channel, fec, frames + count * FRAME_BYTES, &input);
        count += result > 0;
    });
    shell_check(result > 0 ? LGF_ERROR_LENGTH : result);
    struct lgf_channel_counters counters = lgf_channel_read_counters(&channel);
    shell_print_bytes("frames", frames, count * FRAME_BYTES);
    shell_print_count("lost", counters.lost);
    shell_print_count("locks_lost", counters.locks_lost);
    shell_print_count("corrections", counters.corrections);
    shell_print_count("symbols", counters.symbols);
    shell_print_count("errors", counters.errors);
}

static void run(void) {
    enum { START, SEND, RECEIVE };
    struct lgf_fec fec = LGF_FEC_FIRST;
    unsigned operation = shell_choice("operation", "start|send|receive");
    if (!suits())
        shell_fail("this needs a framed channel with fec's code and depth; see --channel-code");
    if (operation != START && !channel.started)
        shell_check(lgf_channel_start(&channel, channel.built_settings));
    if (operation == START)
        start();
    else
        (operation == SEND ? send : receive)(&fec);
}

SHELL_COMMAND(channel, NEEDS, run, "CCSDS frames to a channel's symbols, and back",
              "usage: channel start [CODE RANDOMISER TOLERANCE]\n"
              "usage: channel send FRAMES\n"
              "usage: channel receive SYMBOLS [end]\n"
              "limits: CODE is " LGF_CHANNEL_CODES "; RANDOMISER is " LGF_CHANNEL_RANDOMISERS "\n"
              "limits: whole frames, whose bytes info gives; whole pairs of signed bytes\n"
              "example: channel start 3/4 131071 2\n"
              "example: channel start\n");

static void info(void) {
    shell_print_count("channel_frame_bytes", !SHELL_OMITTED && suits() ? FRAME_BYTES : 0);
}

SHELL_INFO(channel, NEEDS, info);

/* A block goes out and comes back, inverted, a symbol late and with wrong symbols. */

enum {
    TEST_PAIRS = LGF_CHANNEL_MARKER_BITS + 8 * BLOCK_BYTES,
    PIECE_PAIRS = 128,
    AMPLITUDE = 40,
};

/* With no fec at hand, it vouches for a block that is right. */
static bool gives_frame(struct lgf_channel_input *input, const uint8_t *block, uint8_t *output) {
    static const int32_t unchanged[LGF_CHANNEL_DEPTH];
    for (int result; (result = lgf_channel_next(&channel, output, input));) {
        bool is_frame = result == LGF_CHANNEL_GAVE_FRAME;
        shell_check(result < 0 ? result : LGF_OK);
        if (memcmp(output, block, is_frame ? FRAME_BYTES : BLOCK_BYTES))
            shell_fail("channel gave a wrong block");
        if (is_frame)
            return true;
        shell_check(lgf_channel_judge(&channel, output, unchanged));
    }
    return false;
}

static void selftest(void) {
    static const uint8_t opening[] = LGF_CHANNEL_TEST_OPENING;
    if (!LGF_CHANNEL_FRAMED)
        return;
    uint8_t *block = shell_alloc(BLOCK_BYTES), *output = shell_alloc(BLOCK_BYTES);
    uint8_t *pairs = shell_alloc(TEST_PAIRS);
    int8_t *soft = shell_alloc(2 * PIECE_PAIRS + 1);
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        block[i] = i;
    shell_check(lgf_channel_start(&channel, LGF_CHANNEL_SETTINGS_OF(CCSDS, 255, 0)));
    ptrdiff_t size = lgf_channel_send(&channel, pairs, block, 1);
    shell_check(size < 0 ? size : LGF_OK);
    if (memcmp(pairs, opening, sizeof opening))
        shell_fail("channel sent wrong symbols");

    bool received = false;
    for (unsigned done = 0; done <= TEST_PAIRS && !received; done += PIECE_PAIRS) {
        soft[0] = soft[2 * PIECE_PAIRS];
        memset(soft + 1, 0, 2 * PIECE_PAIRS);
        for (unsigned i = 0; i < PIECE_PAIRS && done + i < TEST_PAIRS; i++) {
            soft[2 * i + 1] = pairs[done + i] & 1 ? -AMPLITUDE : AMPLITUDE;
            soft[2 * i + 2] = pairs[done + i] & 2 ? -AMPLITUDE : AMPLITUDE;
        }
        soft[PIECE_PAIRS / 2 + 20] *= -1;
        struct lgf_channel_input input = {soft, 2 * PIECE_PAIRS, done + PIECE_PAIRS > TEST_PAIRS};
        received = gives_frame(&input, block, output);
    }
    if (!received)
        shell_fail("channel did not receive its own frame");
    shell_check(lgf_channel_start(&channel, channel.built_settings));
}

SHELL_SELFTEST(channel, LGF_CORE_CHANNEL, selftest);
