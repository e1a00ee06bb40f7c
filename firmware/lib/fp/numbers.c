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

enum { POWER = LGF_MPINT_POWER_X, FACTOR = LGF_MPINT_POWER_LOW };

static void square(unsigned times) {
    while (times--)
        lgf_mpint_sqr(POWER, POWER);
}

enum { ALL_ONES = 16 }; /* the table has x to each power below this, and here to 2^32 - 1 */

static bool has_entry(uint32_t word) {
    return word < ALL_ONES || word == UINT32_MAX;
}

/* Most words of the curves' exponents take one product or none, where the program takes eight.
 * The lowest, with `less` taken off, is always left to the program. */
static void begin_power(unsigned x, const uint32_t *exponent, unsigned count, unsigned less) {
    lgf_mpint_copy(POWER, x);
    lgf_mpint_run(LGF_MPINT_PROGRAM_POWER_TABLE, 0, false);
    lgf_mpint_recall(POWER, 0xf);
    for (unsigned ones = 4; ones < 32; ones *= 2) {
        lgf_mpint_copy(FACTOR, POWER);
        square(ones);
        lgf_mpint_mul(POWER, POWER, FACTOR);
    }
    lgf_mpint_stash(ALL_ONES, POWER);
    if (count > 1 && exponent[count - 1] == UINT32_MAX)
        count--;
    else
        lgf_mpint_copy(POWER, LGF_FP_ONE);
    for (;;) {
        unsigned words = 0;
        while (--count && !has_entry(exponent[count]))
            lgf_mpint_op_scalar(words++, exponent[count]);
        if (!count)
            lgf_mpint_op_scalar(words++, exponent[0] - less);
        if (words)
            lgf_mpint_start(LGF_MPINT_PROGRAM_POWER_DIGITS, words * LGF_DIGITS_IN_A_WORD, false);
        if (!count)
            return;
        if (words)
            lgf_mpint_wait();
        lgf_mpint_recall(FACTOR, exponent[count] < ALL_ONES ? exponent[count] : ALL_ONES);
        square(32);
        if (exponent[count])
            lgf_mpint_mul(POWER, POWER, FACTOR);
    }
}

void lgf_field_begin_power(unsigned x, const uint32_t *exponent, unsigned count) {
    begin_power(x, exponent, count, 0);
}

void lgf_field_begin_inverse(unsigned x, const uint32_t *modulus, unsigned count) {
    begin_power(x, modulus, count, 2);
}

void lgf_field_end_power(unsigned d) {
    lgf_mpint_wait();
    lgf_mpint_copy(d, POWER);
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

uint32_t lgf_number_zero_mask(const uint32_t *number, unsigned count) {
    uint32_t any = 0;
    for (unsigned i = 0; i < count; i++)
        any |= number[i];
    return lgf_zero_mask(any);
}

void lgf_number_choose(uint32_t *result, const uint32_t *other, uint32_t mask, unsigned count) {
    mask = lgf_opaque(mask);
    for (unsigned i = 0; i < count; i++)
        result[i] ^= (result[i] ^ other[i]) & mask;
}

void lgf_number_shift_right(uint32_t *result, const uint32_t *a, unsigned bits, unsigned count) {
    for (uint32_t above = 0; count--;) {
        uint32_t word = a[count];
        result[count] = word >> bits | above;
        above = word << (32 - bits);
    }
}
