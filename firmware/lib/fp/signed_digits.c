#include "lib/fp/signed_digits.h"

/* Exchanges the bits under `mask` with those `distance` above them. */
static uint32_t exchange(uint32_t word, uint32_t mask, unsigned distance) {
    uint32_t changes = (word ^ word >> distance) & mask;
    return word ^ changes ^ changes << distance;
}

/* Of four bytes that lie `stride` apart, bit i of byte t goes to bit 4i + t. */
static uint32_t interleave(const uint8_t *bytes, unsigned stride) {
    uint32_t word =
        bytes[0] | bytes[2 * stride] << 8 | bytes[stride] << 16 | (uint32_t)bytes[3 * stride] << 24;
    return exchange(exchange(exchange(word, 0x00cc00cc, 6), 0x0000f0f0, 12), 0x0a0a0a0a, 3);
}

void lgf_signed_digits(uint32_t *digits, uint32_t *k, unsigned count, uint32_t negate, bool comb) {
    lgf_number_shift_right(k, k, 1, count);
    k[count - 1] |= 1u << 31;
    for (unsigned i = 0; i < count; i++) {
        uint32_t signs = (comb ? interleave((const uint8_t *)k + i, count) : k[i]) ^ negate;
        /* A digit is negative if its top term is, and is then its entry with each sign changed. */
        uint32_t negative = ~signs & 0x11111111u * LGF_DIGIT_NEGATIVE;
        uint32_t entries = (signs ^ (negative - negative / LGF_DIGIT_NEGATIVE)) & 0x77777777;
        digits[i] = entries | negative;
    }
}

/* A row at a time, since a write waits for every operation before it. */
void lgf_set_comb(const uint32_t *numbers, unsigned rows, unsigned count) {
    for (unsigned entry = 0; entry < rows * LGF_DIGIT_VALUES;) {
        for (unsigned i = 0; i < LGF_DIGIT_VALUES; i++)
            for (unsigned word = 0; word < count; word += 4, numbers += 4)
                lgf_mpint_write_four(i * LGF_MPINT_WORDS + word, numbers);
        for (unsigned i = 0; i < LGF_DIGIT_VALUES; i++)
            lgf_mpint_stash(entry++, i);
    }
}
