#include "lib/codes/narrow/rs_division.h"

#define IDENTITY_MATRIX 0x8040201008040201ull

void lgf_rs_divide_8_words(const struct lgf_rs *code, uint32_t *rest, const lgf_aliased_word *data,
                           const lgf_aliased_word *end) {
    divide_in_registers(code, rest, 8, data, end);
}

/* Words that are interleaved or in the dual basis are gathered a symbol at a time, and
 * pass through the core's matrix. */
static inline void map_to_conventional_basis(const struct lgf_rs *code) {
    set_matrix(code->parameters.dual_basis ? LGF_CCSDS_FROM_DUAL_BASIS : IDENTITY_MATRIX);
}

/* The next symbols, in the lanes from `first` to before `end`. The address is a number, since the
 * last step may pass the end of the block. */
static inline __attribute__((always_inline)) uint32_t gather(uintptr_t *next, size_t stride,
                                                             unsigned first, unsigned end) {
    uint32_t word = 0;
    for (unsigned lane = first; lane < end; lane++, *next += stride)
        word |= (uint32_t)*(const uint8_t *)*next << 8 * lane;
    return word;
}

static inline __attribute__((always_inline)) uint32_t gather_word(uintptr_t *next, size_t stride) {
    uint32_t word = 0;
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < LANES; lane++)
        word |= gather(next, stride, lane, lane + 1);
    return word;
}

const uint8_t *lgf_rs_align(union lgf_symbols *copy, const uint8_t *symbols, unsigned count) {
    uintptr_t next = (uintptr_t)symbols;
    unsigned head = -next % LANES, shift = 8 * head;
    uint32_t *word = copy->words;
    if (count >= 3 * LANES) {
        uint32_t rest = gather(&next, 1, 0, head);
        const lgf_aliased_word *pair = (const lgf_aliased_word *)next;
        uint32_t *end = word + (count - head) / (2 * LANES) * 2;
        if (head) {
            for (; word != end; word += 2, pair += 2) {
                uint32_t a = pair[0], b = pair[1];
                word[0] = rest | a << shift, word[1] = a >> (32 - shift) | b << shift;
                rest = b >> (32 - shift);
            }
        }
        for (; word != end; word += 2, pair += 2)
            lgf_copy_words(word, pair, 2);
    }
    copy->words[count / LANES] = 0;
    for (unsigned i = (word - copy->words) * LANES; i < count; i++)
        copy->bytes[i] = symbols[i];
    return copy->bytes;
}

/* Zeros in front fill the first word, so that the data end with a whole one. */
static inline __attribute__((always_inline)) void
divide(const struct lgf_rs *code, uint32_t *parity, unsigned words, uintptr_t next, size_t stride) {
    uint32_t remainder[MOST_GATHERING_WORDS] = {0}, generator[MOST_GATHERING_WORDS + 1];
    uintptr_t end = next + code->k * stride;
    uint32_t data = gather(&next, stride, -code->k % (unsigned)LANES, LANES);
    uint32_t reciprocal = code->reciprocal;
    lgf_copy_words(generator, code->generator, words + 1);
    for (;; data = gather_word(&next, stride)) {
        lgf_divide_held(false, remainder, words, lgf_simd_op_affine(data, remainder[0]), generator,
                        reciprocal);
        if (next == end)
            break;
    }
    lgf_copy_words(parity, remainder, words);
}

void lgf_rs_gather_parity(const struct lgf_rs *code, uint32_t *parity, const uint8_t *symbols,
                          size_t stride) {
    map_to_conventional_basis(code);
    if (parity_of(code) <= 4 * LANES)
        divide(code, parity, 4, (uintptr_t)symbols, stride);
    else
        divide(code, parity, MOST_GATHERING_WORDS, (uintptr_t)symbols, stride);
}

bool lgf_rs_gather_sums(const struct lgf_rs *code, uint32_t *sums, const uint8_t *symbols,
                        unsigned count, size_t stride) {
    uintptr_t next = (uintptr_t)symbols;
    uint32_t any = 0;
    map_to_conventional_basis(code);
    for (const uint32_t *end = sums + count / LANES; sums != end; sums++)
        any |= *sums = lgf_simd_op_affine(gather_word(&next, stride), *sums);
    if (count % LANES)
        any |= *sums = lgf_simd_op_affine(gather(&next, stride, 0, count % LANES), *sums);
    return any;
}
