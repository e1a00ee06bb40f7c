#include "drivers/sha2.h"

#include "drivers/dma.h"
#include "support/little_endian.h"
#include "support/secret.h"

/* Below this, the CPU is done before the DMA engine is set up. It takes twice as long over words
 * that aren't aligned. */
enum { LEAST_DMA_BLOCKS = 4 };

/* Shows the interrupted code that a handler has used the core. */
static volatile uint32_t attempts;

static __attribute__((noinline)) bool absorbed_run(bool wide, const uint8_t *data, size_t count) {
    enum { SINK = LGF_SHA2_STREAM_SINK };
    size_t words = count * 16 << wide;
    if (count << ((uintptr_t)data % 4 != 0) < LEAST_DMA_BLOCKS ||
        !lgf_dma_reserve_words(SINK, 0, data, words)) {
        for (; words--; data += 4)
            lgf_sha2_op_absorb(lgf_load_le32(data));
        return true;
    }
    lgf_sha2_op_take();
    if (lgf_dma_run_words(SINK, 0, data, words))
        return false;
    /* The last words may still be crossing to the core's clock. */
    while (lgf_sha2_op_status() & LGF_STATUS_BUSY) {
    }
    return true;
}

static inline bool absorbed(bool wide, const uint8_t *blocks, size_t count) {
    if (count > 1 || (uintptr_t)blocks % 4)
        return absorbed_run(wide, blocks, count);
    const lgf_aliased_word *word = (const lgf_aliased_word *)blocks;
    for (const lgf_aliased_word *end = word + (16 << wide); word != end; word += 4) {
        uint32_t a = word[0], b = word[1], c = word[2], d = word[3];
        lgf_sha2_op_absorb(a), lgf_sha2_op_absorb(b), lgf_sha2_op_absorb(c), lgf_sha2_op_absorb(d);
    }
    return true;
}

void lgf_sha2_core_compress(bool wide, uint32_t *state, const uint8_t *blocks, size_t count) {
    /* The core's order is d, c, b, a, h, g, f, e, and a wide variable's two words stay in order. */
    unsigned words = 8 << wide, flip = 3 << wide;
    uint32_t before[16];
    const uint32_t *from = state;
    for (size_t part = count; count;) {
        uint32_t ours = ++attempts;
        lgf_sha2_op_start(256 << wide);
        for (unsigned i = 0; i < words; i++)
            lgf_sha2_op_load(before[i ^ flip] = from[i ^ flip]);
        bool whole = absorbed(wide, blocks, part);
        for (unsigned i = 0; i < words; i++)
            state[i ^ flip] = lgf_sha2_op_read();
        lgf_sha2_op_start(256);
        if (whole && attempts == ours)
            from = state, count -= part, blocks += part * 64 << wide;
        else
            from = before, part = 1;
    }
    lgf_wipe(before, 4 * words);
}
