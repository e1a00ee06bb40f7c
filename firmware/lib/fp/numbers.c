#include "lib/fp/numbers.h"

#include "support/secret.h"

static void claim_with_plain_one(struct lgf_fp *field, unsigned count) {
    lgf_field_claim(field, count);
    for (unsigned i = 0; i < count; i++)
        lgf_mpint_op_write(LGF_FP_ONE * LGF_MPINT_WORDS + i, i == 0);
}

void lgf_field_open(struct lgf_fp *field, const uint32_t *numbers, unsigned count) {
    lgf_mpint_begin_modulus(numbers, count);
    lgf_mpint_write(LGF_MPINT_INVERSE, numbers + count, count);
    lgf_mpint_write(LGF_FIELD_R_SQUARED, numbers + 2 * count, count);
    claim_with_plain_one(field, count);
    lgf_mpint_mul(LGF_FP_ONE, LGF_FP_ONE, LGF_FIELD_R_SQUARED);
}

void lgf_field_open_25519(struct lgf_fp *field) {
    lgf_mpint_set_modulus_25519();
    claim_with_plain_one(field, 256 / 32);
}

void lgf_field_load(struct lgf_fp *field, unsigned d, const uint32_t *value) {
    lgf_mpint_write(d, value, field->words);
    lgf_mpint_mul(d, d, LGF_FIELD_R_SQUARED);
}

static void raise_to_the_scalar(unsigned d, unsigned x, unsigned count) {
    lgf_mpint_copy(LGF_MPINT_POWER_X, x);
    lgf_mpint_run(LGF_MPINT_PROGRAM_POWER, count * LGF_DIGITS_IN_A_WORD, false);
    lgf_mpint_copy(d, LGF_MPINT_POWER_X);
}

void lgf_field_power(unsigned d, unsigned x, const uint32_t *exponent, unsigned count) {
    lgf_mpint_set_scalar(exponent, count);
    raise_to_the_scalar(d, x, count);
}

void lgf_field_invert(unsigned d, unsigned x, const uint32_t *modulus, unsigned count) {
    lgf_mpint_set_scalar(modulus, count);
    lgf_mpint_op_scalar(count - 1, modulus[0] - 2);
    raise_to_the_scalar(d, x, count);
}

/* a + (b ^ flip) + (flip & 1). The carry comes from the top bits, as a comparison could branch. */
static uint32_t add(uint32_t *result, const uint32_t *a, const uint32_t *b, uint32_t flip,
                    unsigned count) {
    uint32_t carry = flip & 1;
    for (unsigned i = 0; i < count; i++) {
        uint32_t x = a[i], y = b[i] ^ flip, sum = x + y + carry;
        carry = ((x & y) | ((x | y) & ~sum)) >> 31;
        result[i] = sum;
    }
    return carry;
}

uint32_t lgf_number_add(uint32_t *result, const uint32_t *a, const uint32_t *b, unsigned count) {
    return add(result, a, b, 0, count);
}

uint32_t lgf_number_subtract(uint32_t *result, const uint32_t *a, const uint32_t *b,
                             unsigned count) {
    return add(result, a, b, UINT32_MAX, count) ^ 1;
}

void lgf_number_choose(uint32_t *result, const uint32_t *other, uint32_t mask, unsigned count) {
    mask = lgf_opaque(mask);
    for (unsigned i = 0; i < count; i++)
        result[i] ^= (result[i] ^ other[i]) & mask;
}

void lgf_number_shift_right(uint32_t *number, unsigned bits, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        number[i] = number[i] >> bits | (i + 1 < count ? number[i + 1] << (32 - bits) : 0);
}
