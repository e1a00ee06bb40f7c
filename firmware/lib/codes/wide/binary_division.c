/* Long division by a binary generator, 32 bits of quotient a step. */

#include "lib/codes/wide/binary.h"
#include "support/little_endian.h"

struct stream {
    const lgf_aliased_word *next, *end;
    uint32_t complement;
};

/* The remainder has up to `words` words, a constant, so that it stays in registers. */
static inline __attribute__((always_inline)) void
divide_in_registers(const struct lgf_binary_code *code, uint32_t *result, unsigned words,
                    struct stream stream) {
    uint32_t remainder[13] = {0}, generator[13], reciprocal = code->reciprocal;
#pragma GCC unroll 13
    for (unsigned w = 0; w <= words; w++) {
        generator[w] = code->generator[w];
        remainder[w] = w < words ? result[w] : 0;
    }
    do {
        uint32_t top = lgf_simd_op_affine(*stream.next++ ^ stream.complement, remainder[0]);
        lgf_divide_held(true, remainder, words, top, generator, reciprocal);
    } while (stream.next != stream.end);
    lgf_copy_words(result, remainder, words);
}

static __attribute__((noinline)) void divide_words(const struct lgf_binary_code *code,
                                                   uint32_t *remainder, const uint8_t *bytes,
                                                   size_t count, uint32_t complement) {
    const lgf_aliased_word *first = (const lgf_aliased_word *)bytes;
    struct stream stream = {first, first + count, complement};
    unsigned words = lgf_binary_words(code);
    if (words <= 2)
        divide_in_registers(code, remainder, 2, stream);
    else if (words <= 4)
        divide_in_registers(code, remainder, 4, stream);
    else if (words <= 8)
        divide_in_registers(code, remainder, 8, stream);
    else if (words <= 10)
        divide_in_registers(code, remainder, 10, stream);
    else if (words <= 12)
        divide_in_registers(code, remainder, 12, stream);
    else
        lgf_divide_stored(true, remainder, (words + 3) / 4, code->generator, code->reciprocal,
                          stream.next, stream.end, complement);
}

/* A shorter step, of one to three bytes. */
static __attribute__((noinline)) void divide_bytes(const struct lgf_binary_code *code,
                                                   uint32_t *remainder, const uint8_t *bytes,
                                                   size_t size, uint32_t complement) {
    uint32_t bits = 8 * size, mask = (1u << bits) - 1, word = 0;
    while (size--)
        word = word << 8 | bytes[size];
    uint32_t low = lgf_simd_op_affine((word ^ complement) & mask, remainder[0]);
    uint32_t quotient = lgf_simd_op_clmul(low, code->reciprocal) & mask;
    low ^= lgf_simd_op_clmul(quotient, code->generator[0]);
    for (unsigned w = 0, words = lgf_binary_words(code); w < words; w++) {
        uint32_t high = remainder[w + 1] ^ lgf_simd_op_clmul_next(quotient, code->generator[w + 1]);
        remainder[w] = low >> bits | high << (32 - bits);
        low = high;
    }
}

void lgf_binary_divide(const struct lgf_binary_code *code, uint32_t *remainder,
                       const uint8_t *bytes, size_t size, uint32_t complement) {
    size_t head = -(uintptr_t)bytes % 4;
    if (head && head < size) {
        divide_bytes(code, remainder, bytes, head, complement);
        bytes += head, size -= head;
    }
    if (size / 4)
        divide_words(code, remainder, bytes, size / 4, complement);
    if (size % 4)
        divide_bytes(code, remainder, bytes + size / 4 * 4, size % 4, complement);
}
