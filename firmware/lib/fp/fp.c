#include <string.h>

#include "lib/fp/numbers.h"
#include "support/secret.h"
#include "support/words.h"

enum { R_SQUARED = LGF_FIELD_R_SQUARED, SPARE };

_Static_assert(LGF_FP_ONE == LGF_MPINT_ONE, "the programs look for 1 elsewhere");

/* Whose modulus the core holds. */
static const struct lgf_fp *latest;

void lgf_field_claim(struct lgf_fp *field, unsigned words) {
    field->words = words;
    field->registers = LGF_FP_REGISTERS;
    field->error = LGF_OK;
    latest = field;
}

int lgf_fp_open(struct lgf_fp *field, const uint32_t p[LGF_FP_WORDS]) {
    field->registers = field->bits = 0;
    int words = lgf_mpint_set_modulus(p);
    if (words < 0)
        return words;
    unsigned bits = lgf_words_bits(p, LGF_FP_WORDS), radix_bits = lgf_mpint_radix_bits(words);
    memmove(field->p, p, sizeof field->p);
    field->bits = bits;
    lgf_field_claim(field, words);

    /* Doubling takes P's top bit to R mod P, which stands for 1. */
    uint32_t top_bit[LGF_FP_WORDS] = {0};
    top_bit[(bits - 1) / 32] = (uint32_t)(bits > 1) << (bits - 1) % 32;
    lgf_mpint_write(LGF_FP_ONE, top_bit, words);
    for (unsigned power = bits - 1; power < radix_bits; power++)
        lgf_mpint_add(LGF_FP_ONE, LGF_FP_ONE, LGF_FP_ONE);

    /* R^2 mod P stands for 2^radix_bits. */
    lgf_mpint_add(R_SQUARED, LGF_FP_ONE, LGF_FP_ONE);
    for (unsigned bit = lgf_words_bits(&(uint32_t){radix_bits}, 1) - 1; bit--;) {
        lgf_mpint_sqr(R_SQUARED, R_SQUARED);
        if (radix_bits >> bit & 1)
            lgf_mpint_add(R_SQUARED, R_SQUARED, R_SQUARED);
    }
    return LGF_OK;
}

/* Waits for the core. */
static int error_so_far(const struct lgf_fp *field) {
    int error = lgf_mpint_finish();
    return field->error ? field->error : field != latest ? LGF_ERROR_BUSY : error;
}

void lgf_field_reopen(struct lgf_fp *field, const uint32_t *numbers) {
    int error = error_so_far(field);
    lgf_field_open(field, numbers, field->words);
    field->error = error;
}

int lgf_fp_close(struct lgf_fp *field) {
    if (!field->registers)
        return LGF_ERROR_RANGE;
    field->registers = 0;
    /* Another field may be shorter, and the core wipes only as many words as it uses. */
    if (field != latest)
        lgf_mpint_op_length(LGF_FP_BITS / LGF_MPINT_DIGIT_BITS);
    lgf_mpint_wipe();
    int error = error_so_far(field);
    latest = NULL;
    return error;
}

/* Whether d may be written, and x and y read. */
static inline bool allowed(struct lgf_fp *field, unsigned d, unsigned x, unsigned y) {
    if (__builtin_expect(d < field->registers && x <= LGF_FP_ONE && y <= LGF_FP_ONE, true))
        return true;
    field->error = LGF_ERROR_RANGE;
    return false;
}

void lgf_fp_load(struct lgf_fp *field, unsigned d, const uint32_t value[LGF_FP_WORDS]) {
    if (!allowed(field, d, 0, 0))
        return;
    lgf_mpint_write(d, value, field->words);
    lgf_mpint_mul(d, d, R_SQUARED);
    uint32_t excess = 0;
    for (unsigned i = field->words; i < LGF_FP_WORDS; i++)
        excess |= value[i];
    field->error |= ~lgf_zero_mask(excess) & LGF_ERROR_RANGE;
}

void lgf_field_store(struct lgf_fp *field, uint32_t *value, unsigned x) {
    static const lgf_number one = {1};
    lgf_mpint_write(SPARE, one, field->words);
    lgf_mpint_mul(SPARE, SPARE, x);
    lgf_mpint_read(value, SPARE, field->words);
}

void lgf_fp_store(struct lgf_fp *field, uint32_t value[LGF_FP_WORDS], unsigned x) {
    for (unsigned i = 0; i < LGF_FP_WORDS; i++)
        value[i] = i == 0;
    if (allowed(field, 0, x, 0))
        lgf_field_store(field, value, x);
}

void lgf_fp_add(struct lgf_fp *field, unsigned d, unsigned x, unsigned y) {
    if (allowed(field, d, x, y))
        lgf_mpint_add(d, x, y);
}

void lgf_fp_sub(struct lgf_fp *field, unsigned d, unsigned x, unsigned y) {
    if (allowed(field, d, x, y))
        lgf_mpint_sub(d, x, y);
}

void lgf_fp_mul(struct lgf_fp *field, unsigned d, unsigned x, unsigned y) {
    if (allowed(field, d, x, y))
        lgf_mpint_mul(d, x, y);
}

void lgf_fp_sqr(struct lgf_fp *field, unsigned d, unsigned x) {
    if (allowed(field, d, x, 0))
        lgf_mpint_sqr(d, x);
}

void lgf_fp_copy(struct lgf_fp *field, unsigned d, unsigned x) {
    if (allowed(field, d, x, 0))
        lgf_mpint_copy(d, x);
}

void lgf_fp_swap(struct lgf_fp *field, unsigned x, unsigned y, uint32_t condition) {
    if (allowed(field, x, 0, 0) && allowed(field, y, 0, 0))
        lgf_mpint_swap(x, y, condition);
}

void lgf_fp_pow(struct lgf_fp *field, unsigned d, unsigned x, const uint32_t *exponent,
                unsigned count) {
    if (!allowed(field, d, x, 0))
        return;
    unsigned bits = count ? lgf_words_bits(exponent, count) : 0;
    lgf_mpint_copy(SPARE, bits ? x : LGF_FP_ONE);
    for (int bit = (int)bits - 2; bit >= 0; bit--) {
        lgf_mpint_sqr(SPARE, SPARE);
        if (exponent[bit / 32] >> bit % 32 & 1)
            lgf_mpint_mul(SPARE, SPARE, x);
    }
    lgf_mpint_copy(d, SPARE);
}

void lgf_fp_invert(struct lgf_fp *field, unsigned d, unsigned x) {
    uint32_t exponent[LGF_FP_WORDS];
    memcpy(exponent, field->p, sizeof exponent);
    if (field->bits > 1)
        lgf_words_decrease(exponent, 2);
    lgf_fp_pow(field, d, x, exponent, LGF_FP_WORDS);
}

uint32_t lgf_fp_zero_mask(struct lgf_fp *field, unsigned x) {
    if (!allowed(field, 0, x, 0))
        return 0;
    return lgf_zero_mask(lgf_mpint_any(x, field->words));
}
