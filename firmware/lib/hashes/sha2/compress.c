/* The compression functions of FIPS 180-4, on the CPU. */

#include "lib/hashes/sha2/internal.h"
#include "support/big_endian.h"
#include "support/wipe_stack.h"

/* SHA-256 takes the high words. */
static const uint64_t round_constants[] = LGF_SHA2_ROUND_CONSTANTS;

#define ROTATE(x, n) ((x) >> (n) | (x) << (64 - (n)))
#define BIG_SIGMA(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ ROTATE(x, c))
#define SMALL_SIGMA(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ (x) >> (c))
#define CHOOSE(e, f, g) ((g) ^ ((e) & ((f) ^ (g))))
#define MAJORITY(a, b, c) ((b) ^ (((a) ^ (b)) & ((b) ^ (c))))

/* A block leaves its schedule, and up to SPILLS bytes of registers, on the stack. */
enum { SPILLS = 192 };

/* VexRiscv has no rotation, and waits a cycle for a shift that the next instruction uses. The empty
 * assembly puts all the shifts first. */
static inline uint32_t sigma(uint32_t x, unsigned a, unsigned b, unsigned c, bool rotates) {
    uint32_t p = x >> a, q = x >> b, r = x >> c, s = x << (32 - a), t = x << (32 - b);
    uint32_t u = rotates ? x << (32 - c) : 0;
    __asm__("" : "+r"(p) : "r"(q), "r"(r), "r"(s), "r"(t), "ri"(u));
    return p ^ q ^ r ^ s ^ t ^ u;
}

/* The new a replaces d, and the new e replaces h, so that no variable is moved. */
static inline __attribute__((always_inline)) void narrow_round(uint32_t a, uint32_t b, uint32_t c,
                                                               uint32_t *d, uint32_t e, uint32_t f,
                                                               uint32_t g, uint32_t *h,
                                                               uint64_t constant, uint32_t word) {
    uint32_t t =
        *h + sigma(e, 6, 11, 25, true) + CHOOSE(e, f, g) + (uint32_t)(constant >> 32) + word;
    *h = *d + t;
    *d = t + sigma(a, 2, 13, 22, true) + MAJORITY(a, b, c);
}

static __attribute__((noinline)) void narrow_block(uint32_t state[8], const uint8_t *block) {
    uint32_t w[64];
    lgf_sha2_load_words(w, block, 16, false);
#pragma GCC unroll 2
    for (unsigned i = 16; i < 64; i++)
        w[i] = w[i - 16] + sigma(w[i - 15], 7, 18, 3, false) + w[i - 7] +
               sigma(w[i - 2], 17, 19, 10, false);
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (unsigned i = 0; i < 64; i += 4) {
        narrow_round(a, b, c, &d, e, f, g, &h, round_constants[i], w[i]);
        narrow_round(d, a, b, &c, h, e, f, &g, round_constants[i + 1], w[i + 1]);
        narrow_round(c, d, a, &b, g, h, e, &f, round_constants[i + 2], w[i + 2]);
        narrow_round(b, c, d, &a, f, g, h, &e, round_constants[i + 3], w[i + 3]);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

static __attribute__((noinline)) void wide_block(uint64_t state[8], const uint8_t *block) {
    uint64_t w[80];
    for (unsigned i = 0; i < 16; i++)
        w[i] = (uint64_t)lgf_load_be32(block + 8 * i) << 32 | lgf_load_be32(block + 8 * i + 4);
    for (unsigned i = 16; i < 80; i++)
        w[i] = w[i - 16] + SMALL_SIGMA(w[i - 15], 1, 8, 7) + w[i - 7] +
               SMALL_SIGMA(w[i - 2], 19, 61, 6);
    uint64_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint64_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (unsigned i = 0; i < 80; i++) {
        uint64_t t = h + BIG_SIGMA(e, 14, 18, 41) + CHOOSE(e, f, g) + round_constants[i] + w[i];
        uint64_t u = BIG_SIGMA(a, 28, 34, 39) + MAJORITY(a, b, c);
        h = g, g = f, f = e, e = d + t, d = c, c = b, b = a, a = t + u;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

void lgf_sha2_load_words(void *words, const uint8_t *bytes, unsigned count, bool wide) {
    for (unsigned i = 0; i < count; i++)
        ((lgf_aliased_word *)words)[i ^ wide] = lgf_load_be32(bytes + 4 * i);
}

void lgf_sha2_on_cpu(union lgf_sha2_state *to, const union lgf_sha2_state *from,
                     const uint8_t *blocks, size_t count, bool wide) {
    if (to != from)
        lgf_sha2_copy(to, from, 32 << wide);
    if (wide) {
        for (; count; count--, blocks += 128)
            wide_block(to->wide, blocks);
        lgf_wipe_stack(80 * sizeof(uint64_t) + SPILLS);
    } else if (!lgf_sha2_on_core(LGF_SHA256)) {
        for (; count; count--, blocks += 64)
            narrow_block(to->narrow, blocks);
        lgf_wipe_stack(64 * sizeof(uint32_t) + SPILLS);
    }
}
