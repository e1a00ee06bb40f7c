#include "drivers/sha2.h"

#include "drivers/dma.h"
#include "drivers/interrupts.h"
#include "support/hints.h"

/* Below this, the CPU is done before the DMA engine is set up, if the words are aligned. */
enum { LEAST_DMA_BLOCKS = 4 };

/* Interrupts wait for so much of a message, and then get their turn. */
enum { MOST_WORDS_AT_ONCE = 4096 };

/* Across unrelated clocks a failed transfer's words wait in a FIFO, and would begin the next. */
static __attribute__((noinline)) void empty_the_stream(void) {
    enum { POLLS = 64 }; /* each gives the core time for a word */
    lgf_sha2_op_start(256);
    lgf_sha2_op_take();
    for (unsigned i = 0; i < POLLS; i++)
        lgf_sha2_op_status();
}

INLINE void absorb_aligned(const uint8_t *data, size_t words) {
    const lgf_aliased_word *word = (const lgf_aliased_word *)data, *end = word + words;
    do {
        uint32_t a = word[0], b = word[1], c = word[2], d = word[3];
        lgf_sha2_op_absorb(a), lgf_sha2_op_absorb(b), lgf_sha2_op_absorb(c), lgf_sha2_op_absorb(d);
    } while ((word += 4) != end);
}

/* False if the DMA engine failed. */
static __attribute__((noinline)) bool absorb(const uint8_t *data, size_t words, bool by_dma) {
    enum { SINK = LGF_SHA2_STREAM_SINK };
    if (__builtin_expect(by_dma, true) && lgf_dma_reserve_words(SINK, 0, data, words)) {
        lgf_sha2_op_take();
        if (RARELY(lgf_dma_run_words(SINK, 0, data, words))) {
            empty_the_stream();
            return false;
        }
        /* The last words may still be crossing to the core's clock. */
        while (lgf_sha2_op_status() & LGF_STATUS_BUSY) {
        }
    } else if ((uintptr_t)data % 4 == 0) {
        absorb_aligned(data, words);
    } else {
        for (; words--; data += 4)
            lgf_sha2_op_absorb(lgf_load_le32(data));
    }
    return true;
}

/* The core's order is d, c, b, a, h, g, f, e, and a wide variable's two words stay in order. */
INLINE unsigned in_turn(bool wide, unsigned word) {
    return word ^ 3 << wide;
}

/* Takes the core from every handler and thread. Returns whether interrupts were on. */
INLINE bool begin(bool wide, const lgf_aliased_word *from) {
    bool interruptible = irq_getie();
    if (interruptible)
        irq_setie(0);
    lgf_sha2_op_start(256 << wide);
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8u << wide; i += 2) {
        uint32_t first = from[in_turn(wide, i)], second = from[in_turn(wide, i + 1)];
        lgf_sha2_op_load(first), lgf_sha2_op_load(second);
    }
    return interruptible;
}

/* Unrolled, it keeps the state in registers, off the stack. */
INLINE void collect(bool wide, lgf_aliased_word *to) {
    const unsigned words = 8 << wide;
    uint32_t state[16];
#pragma GCC unroll 16
    for (unsigned i = 0; i < words; i++)
        state[in_turn(wide, i)] = lgf_sha2_op_read();
#pragma GCC unroll 16
    for (unsigned i = 0; i < words; i++)
        to[i] = state[i];
}

INLINE void end(bool interruptible) {
    lgf_sha2_op_start(256);
    if (interruptible)
        irq_setie(1);
}

INLINE void compress(bool wide, lgf_aliased_word *to, const lgf_aliased_word *from,
                     const uint8_t *blocks, size_t count, const uint8_t *first) {
    const size_t most = MOST_WORDS_AT_ONCE / 16 >> wide;
    for (size_t least_dma = (uintptr_t)blocks % 4 ? 1 : LEAST_DMA_BLOCKS; count;) {
        size_t part = count < most ? count : most;
        bool interruptible = begin(wide, from);
        if (RARELY(first))
            absorb(first, 16 << wide, false);
        if (RARELY(!absorb(blocks, part * 16 << wide, part >= least_dma))) {
            least_dma = SIZE_MAX;
        } else {
            collect(wide, to);
            from = to, first = NULL, count -= part, blocks += part * 64 << wide;
        }
        end(interruptible);
    }
}

void lgf_sha2_core_narrow(lgf_aliased_word *to, const lgf_aliased_word *from, const uint8_t *blocks,
                          size_t count, const uint8_t *first) {
    compress(false, to, from, blocks, count, first);
}

void lgf_sha2_core_wide(lgf_aliased_word *to, const lgf_aliased_word *from, const uint8_t *blocks,
                        size_t count, const uint8_t *first) {
    compress(true, to, from, blocks, count, first);
}

void lgf_sha2_core_block(lgf_aliased_word *to, const lgf_aliased_word *from, const uint8_t *block) {
    bool interruptible = begin(false, from);
    absorb_aligned(block, 16);
    collect(false, to);
    end(interruptible);
}

void lgf_sha2_core_half(lgf_aliased_word *to, const lgf_aliased_word *from,
                        const lgf_aliased_word *half, uint32_t pad, uint32_t ninth, uint32_t last) {
    bool interruptible = begin(false, from);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 8; i += 2) {
        uint32_t first = half[i], second = half[i + 1];
        lgf_sha2_op_absorb(first ^ pad), lgf_sha2_op_absorb(second ^ pad);
    }
#pragma GCC unroll 8
    for (unsigned i = 8; i < 16; i++)
        lgf_sha2_op_absorb(pad ^ (i == 8 ? ninth : i == 15 ? last : 0));
    collect(false, to);
    end(interruptible);
}
