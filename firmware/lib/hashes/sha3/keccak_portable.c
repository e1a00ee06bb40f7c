#include "lib/hashes/sha3/keccak_portable.h"

#include "support/little_endian.h"
#include "support/secret.h"
#include "support/wipe_stack.h"

/* Unrolled, a loop's indices and rotations become constants, so FIPS 202's formulas need no table.
 */
#define UNROLLED _Pragma("GCC unroll 24")

/* Makes the compiler read lanes again when it needs them, rather than spill copies to the stack. */
#define FORGET_LANES() __asm__ volatile("" ::: "memory")

static inline uint64_t rotate(uint64_t lane, unsigned count) {
    return lane << count | lane >> (-count & 63);
}

static __attribute__((noinline)) void permute(uint64_t lanes[25]) {
    uint32_t lfsr = 1;
    for (unsigned round = 0; round < 24; round++) {
        uint64_t column[5], effect[5];
        UNROLLED
        for (unsigned x = 0; x < 5; x++) {
            column[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
            FORGET_LANES();
        }
        UNROLLED
        for (unsigned x = 0; x < 5; x++)
            effect[x] = column[(x + 4) % 5] ^ rotate(column[(x + 1) % 5], 1);

        /* π is one cycle through every lane but the first; θ and ρ are done on the way. */
        lanes[0] ^= effect[0];
        uint64_t moving = lanes[1];
        UNROLLED
        for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
            unsigned next_y = (2 * x + 3 * y) % 5;
            uint64_t displaced = lanes[y + 5 * next_y];
            lanes[y + 5 * next_y] = rotate(moving ^ effect[x], (t + 1) * (t + 2) / 2 % 64);
            moving = displaced, x = y, y = next_y;
            FORGET_LANES();
        }

        for (uint64_t *row = lanes; row < lanes + 25; row += 5) {
            const uint64_t old[5] = {row[0], row[1], row[2], row[3], row[4]};
            UNROLLED
            for (unsigned x = 0; x < 5; x++)
                row[x] = old[x] ^ (~old[(x + 1) % 5] & old[(x + 2) % 5]);
        }

        UNROLLED
        for (unsigned j = 0; j < 7; j++) {
            lanes[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = lfsr << 1 ^ (-(lfsr >> 7) & 0x171);
        }
    }
}

/* Permuting only when the next word is wanted saves the permutation after the last block read. */
static lgf_aliased_word *next_word(struct lgf_keccak_portable *state) {
    if (state->position == state->rate) {
        permute(state->lanes);
        lgf_wipe_stack(256); /* well past the frame of permute */
        state->position = 0;
    }
    return (lgf_aliased_word *)state->lanes + state->position++;
}

void lgf_keccak_portable_start(struct lgf_keccak_portable *state, unsigned rate_lanes) {
    lgf_wipe(state, sizeof *state);
    state->rate = 2 * rate_lanes;
}

void lgf_keccak_portable_absorb(struct lgf_keccak_portable *state, const uint8_t *data,
                                size_t words) {
    for (; words--; data += 4)
        *next_word(state) ^= lgf_load_le32(data);
}

void lgf_keccak_portable_pad(struct lgf_keccak_portable *state, uint32_t word) {
    *next_word(state) ^= word;
    ((lgf_aliased_word *)state->lanes)[state->rate - 1] ^= 1u << 31;
    state->position = state->rate;
}

void lgf_keccak_portable_squeeze(struct lgf_keccak_portable *state, uint8_t *data, size_t words) {
    for (; words--; data += 4)
        lgf_store_le32(data, *next_word(state));
}
