/* Points between bytes and the core's programs: see gateware/mpint/programs/curve25519.py. */

#include "lib/curves/curve25519/edwards.h"

#include "support/words.h"

enum { WORDS = LGF_ED25519_WORDS, DIGITS = WORDS * LGF_DIGITS_IN_A_WORD };

enum {
    X = LGF_MPINT_25519_X,
    Y = LGF_MPINT_25519_Y,
    Z = LGF_MPINT_25519_Z,
    T = LGF_MPINT_25519_T,
    TWO_D = LGF_MPINT_25519_TWO_D,
    ZERO = LGF_MPINT_25519_ZERO,
    KEPT = LGF_MPINT_25519_KEPT,
    A = LGF_MPINT_25519_A,
    B = LGF_MPINT_25519_B,
    E = LGF_MPINT_25519_E,
    F = LGF_MPINT_25519_F,
    H = LGF_MPINT_25519_H,
};

static const uint32_t words[] = LGF_CURVE_EDWARDS25519_NUMBERS;
_Static_assert(sizeof words == sizeof *lgf_ed25519_numbers, "the catalogue has other numbers");
const struct lgf_ed25519_numbers *const lgf_ed25519_numbers = (const void *)words;

void lgf_ed25519_open(struct lgf_fp *field) {
    lgf_field_open_25519(field);
    lgf_mpint_write(TWO_D, lgf_ed25519_numbers->d, WORDS);
    lgf_mpint_add(TWO_D, TWO_D, TWO_D);
    lgf_mpint_sub(ZERO, TWO_D, TWO_D);
}

static void set_comb(void) {
    lgf_set_comb(lgf_ed25519_numbers->comb, LGF_ED25519_COMB_ROWS, WORDS);
}

/* The comb's digits. Adding the order makes an even scalar odd. */
static void recode(uint32_t *digits, const uint32_t *scalar) {
    uint32_t odd[WORDS];
    lgf_number_add(odd, scalar, lgf_ed25519_numbers->order, WORDS);
    lgf_number_choose(odd, scalar, -(scalar[0] & 1), WORDS);
    lgf_signed_digits(digits, odd, WORDS, 0, true);
}

/* Starts on a multiple of B, plus the point that the core has kept if `with_kept`. */
static void start_comb(const uint32_t *digits, bool with_kept) {
    lgf_mpint_set_scalar(digits, WORDS);
    lgf_mpint_start(LGF_MPINT_PROGRAM_EDWARDS_COMB, DIGITS, with_kept);
}

/* Of a point that has x in a register, and y in the next. */
static void encode(uint32_t *encoding, unsigned x) {
    lgf_mpint_read(encoding, x + 1, WORDS);
    encoding[WORDS - 1] |= lgf_mpint_op_read(x * LGF_MPINT_WORDS) << 31;
}

static void divide_and_encode(uint32_t *encoding) {
    lgf_mpint_run(LGF_MPINT_PROGRAM_EDWARDS_AFFINE, 0, false);
    encode(encoding, X);
}

void lgf_ed25519_base_times(uint32_t *encoding, const uint32_t *scalar) {
    uint32_t digits[WORDS];
    set_comb();
    recode(digits, scalar);
    start_comb(digits, false);
    lgf_mpint_wait();
    divide_and_encode(encoding);
}

void lgf_ed25519_base_times_both(uint32_t *encoding, const uint32_t *scalar,
                                 uint32_t *other_encoding, const uint32_t *other) {
    enum { OTHER_X = KEPT, OTHER_Y, OTHER_Z };
    uint32_t digits[WORDS];
    set_comb();
    recode(digits, other);
    start_comb(digits, false);
    recode(digits, scalar);
    lgf_mpint_wait();
    for (unsigned i = 0; i < 3; i++)
        lgf_mpint_copy(OTHER_X + i, X + i);
    start_comb(digits, false);
    lgf_mpint_wait();

    /* Over one denominator, they need only one division, which leaves its inverse in A. */
    for (unsigned i = 0; i < 2; i++)
        lgf_mpint_mul(OTHER_X + i, OTHER_X + i, Z);
    for (unsigned i = 0; i < 3; i++)
        lgf_mpint_mul(X + i, X + i, OTHER_Z);
    divide_and_encode(encoding);
    for (unsigned i = 0; i < 2; i++)
        lgf_mpint_mul(OTHER_X + i, OTHER_X + i, A);
    encode(other_encoding, OTHER_X);
}

static bool equal(struct lgf_fp *field, unsigned x, unsigned y) {
    lgf_mpint_sub(H, x, y);
    return lgf_fp_zero_mask(field, H);
}

/* Loads the negative of a point, as in section 5.1.3: x^2 = u/v = (y^2 - 1)/(dy^2 + 1).
 * If there is a root, it is u (uv)^((p - 5)/8), or that times the root of -1. Overwrites `number`,
 * the encoding. */
static bool decode_negated(struct lgf_fp *field, uint32_t *number) {
    enum { U = A, V = B };
    unsigned odd = number[WORDS - 1] >> 31;
    number[WORDS - 1] &= INT32_MAX;
    if (!lgf_words_less(number, lgf_ed25519_numbers->p, WORDS))
        return false;
    lgf_mpint_write(Y, number, WORDS);
    lgf_mpint_write(V, lgf_ed25519_numbers->d, WORDS);
    lgf_mpint_sqr(U, Y);
    lgf_mpint_mul(V, V, U);
    lgf_mpint_sub(U, U, LGF_FP_ONE);
    lgf_mpint_add(V, V, LGF_FP_ONE);
    lgf_mpint_mul(X, U, V);
    lgf_number_shift_right(number, lgf_ed25519_numbers->p, 3, WORDS);
    lgf_field_begin_power(X, number, WORDS);
    lgf_field_end_power(X);
    lgf_mpint_mul(X, X, U);
    lgf_mpint_write(F, lgf_ed25519_numbers->root_of_minus_one, WORDS);
    for (unsigned tries = 0;; tries++) {
        lgf_mpint_sqr(E, X);
        lgf_mpint_mul(E, E, V);
        if (equal(field, E, U))
            break;
        if (tries)
            return false;
        lgf_mpint_mul(X, X, F);
    }
    if (odd && equal(field, X, ZERO))
        return false;
    if (lgf_mpint_op_read(X * LGF_MPINT_WORDS) % 2 == odd)
        lgf_mpint_sub(X, ZERO, X);
    lgf_mpint_copy(Z, LGF_FP_ONE);
    lgf_mpint_mul(T, X, Y);
    return true;
}

int lgf_ed25519_combine_vartime(struct lgf_fp *field, uint32_t *encoding, const uint32_t *s,
                                uint32_t *k) {
    if (!decode_negated(field, encoding))
        return LGF_ED25519_BAD_KEY;
    lgf_mpint_run(LGF_MPINT_PROGRAM_EDWARDS_TABLE, 0, false);
    /* That leaves 4A. Only the points of order 1 and 2 have x = 0. */
    if (equal(field, X, ZERO))
        return LGF_ED25519_SMALL_ORDER;

    /* A needn't have the base's order, so an even k is made odd by a step that is then undone. */
    bool even = k[0] % 2 == 0;
    uint32_t digits[WORDS];
    lgf_signed_digits(digits, k, WORDS, 0, false);
    lgf_mpint_set_scalar(digits, WORDS);
    lgf_mpint_op_scalar(WORDS, (uint32_t)LGF_DIGIT_NEGATIVE << (32 - LGF_DIGIT_TERMS));
    lgf_mpint_start(LGF_MPINT_PROGRAM_EDWARDS_TIMES, DIGITS - 1, even);
    recode(digits, s);
    lgf_mpint_wait();
    set_comb();
    start_comb(digits, true);
    lgf_mpint_wait();
    divide_and_encode(encoding);
    return LGF_OK;
}
