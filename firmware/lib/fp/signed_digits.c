#include "lib/fp/signed_digits.h"

/* Bit i of a byte goes to bit 4i. */
static uint32_t spread(uint32_t byte) {
    byte = (byte | byte << 12) & 0x000f000f;
    byte = (byte | byte << 6) & 0x03030303;
    return (byte | byte << 3) & 0x11111111;
}

void lgf_set_signed_digits(uint32_t *k, unsigned count, uint32_t negate, bool comb) {
    lgf_number_shift_right(k, 1, count);
    k[count - 1] |= 1u << 31;
    for (unsigned i = 0; i < count; i++) {
        uint32_t signs = comb ? 0 : k[i];
        if (comb)
            for (unsigned term = LGF_DIGIT_TERMS; term--;)
                signs = signs << 1 | spread(((const uint8_t *)k)[term * count + i]);
        signs ^= negate;
        /* A digit is negative if its top term is, and is then its entry with each sign changed. */
        uint32_t negative = ~signs & 0x11111111u * LGF_DIGIT_NEGATIVE;
        uint32_t entries = (signs ^ (negative - negative / LGF_DIGIT_NEGATIVE)) & 0x77777777;
        lgf_mpint_op_scalar(count - 1 - i, entries | negative);
    }
}

/* A row at a time, since a write waits for every operation before it. */
void lgf_set_comb(const uint32_t *numbers, unsigned rows, unsigned count) {
    for (unsigned entry = 0; entry < rows * LGF_DIGIT_VALUES;) {
        for (unsigned i = 0; i < LGF_DIGIT_VALUES; i++, numbers += count)
            lgf_mpint_write(i, numbers, count);
        for (unsigned i = 0; i < LGF_DIGIT_VALUES; i++)
            lgf_mpint_stash(entry++, i);
    }
}
