/* The outer code: shortened Reed-Solomon over GF(2^8), four symbols at a time on simd.
 *
 * A polynomial is an array of words, with coefficient i in byte i. Unlike a decoder for
 * communications, this one does the same work for every word. */

#include <string.h>

#include "drivers/simd.h"
#include "lib/hqc/internal.h"
#include "support/secret.h"

#define WORDS(symbols) (((symbols) + 3) / 4)

enum { FIELD = 0x11d, ALPHA = 2, ORDER = 255 };

/* So many words of points are evaluated together, which keeps the multipliers' pipeline full. */
enum { BATCH = 4, BATCH_POINTS = 4 * BATCH };

/* A batch of points: alpha to the powers `first`, `first` + `step`, and so on. */
static void powers(uint32_t points[BATCH], unsigned first, int step) {
    uint32_t exponents = lgf_simd_splat(first) + step * 0x03020100;
    for (unsigned i = 0; i < BATCH; i++, exponents += 4 * step * 0x01010101)
        points[i] = lgf_simd_op_pow(lgf_simd_splat(ALPHA), exponents);
}

/* Evaluates a polynomial at a batch of points. `stride` is the distance between its coefficients.
 */
static void evaluate(uint32_t values[BATCH], const uint8_t *coefficients, unsigned count,
                     unsigned stride, const uint32_t points[BATCH]) {
    uint32_t sums[BATCH] = {0}, at[BATCH] = {points[0], points[1], points[2], points[3]};
    for (const uint8_t *next = coefficients + stride * count; next != coefficients;) {
        next -= stride;
        lgf_simd_op_hold_all(*next);
        HQC_UNROLLED
        for (unsigned i = 0; i < BATCH; i++)
            sums[i] = lgf_simd_op_mac(sums[i], at[i]);
    }
    HQC_UNROLLED
    for (unsigned i = 0; i < BATCH; i++)
        values[i] = sums[i];
}

/* polynomial = polynomial·X + factor·addend, where the addend may be the polynomial itself. */
static void shift_and_add(uint32_t *polynomial, const uint32_t *addend, uint8_t factor,
                          unsigned words) {
    uint32_t carry = 0;
    for (unsigned i = 0; i < words; i++) {
        uint32_t word = polynomial[i];
        polynomial[i] = (word << 8 | carry) ^ lgf_simd_op_scale(addend[i], factor);
        carry = word >> 24;
    }
}

void lgf_hqc_rs_encode(const struct lgf_hqc *hqc, uint8_t *codeword, const uint8_t *message) {
    lgf_simd_use_field(FIELD);
    unsigned checks = hqc->n1 - hqc->k, words = WORDS(checks);
    uint32_t generator[WORDS(2 * HQC_MAX_DELTA)], parity[WORDS(2 * HQC_MAX_DELTA)];
    for (unsigned i = 0; i < words; i++)
        generator[i] = !i, parity[i] = 0;
    /* Coefficients from X^checks up never move down, so they need neither room nor clearing. */
    for (unsigned i = 0, root = ALPHA; i < checks; i++, root = lgf_simd_op_mul(root, ALPHA))
        shift_and_add(generator, generator, root, WORDS(i + 2) < words ? WORDS(i + 2) : words);
    for (unsigned i = hqc->k; i--;)
        shift_and_add(parity, generator, message[i] ^ ((uint8_t *)parity)[checks - 1], words);
    memcpy(codeword, parity, checks);
    memcpy(codeword + checks, message, hqc->k);
}

/* Coefficient r of the locator times the syndromes. `runs[r]` holds syndromes r − 3 to r. */
static inline uint32_t product_term(const uint32_t *locator, unsigned words, const uint32_t *runs,
                                    unsigned r) {
    const uint32_t *run = runs + r, *end = locator + (r / 4 < words ? r / 4 + 1 : words);
    uint32_t sum = lgf_simd_op_conv(*locator++, *run);
    while (locator != end)
        sum = lgf_simd_op_conv_add(*locator++, *(run -= 4));
    return sum >> 24;
}

/* Berlekamp-Massey without inversions, so the locator comes out times a constant. Terms past
 * `words` are dropped: a word that can be corrected needs none. */
static void find_locator(uint32_t *locator, unsigned words, const uint32_t *runs, unsigned checks) {
    uint32_t saved[WORDS(HQC_MAX_DELTA + 1)], scale = 1;
    int32_t lead = 0; /* steps so far, less twice the locator's length */
    for (unsigned i = 0; i < words; i++)
        locator[i] = saved[i] = !i;

    for (unsigned step = 0; step < checks; step++) {
        uint32_t discrepancy = product_term(locator, words, runs, step);
        uint32_t grows = lgf_opaque(~lgf_zero_mask(discrepancy) & ~(lead >> 31)), carry = 0;
        unsigned in_use = WORDS(step + 2) < words ? WORDS(step + 2) : words;
        for (unsigned i = 0; i < in_use; i++) {
            uint32_t word = locator[i], old = saved[i], shifted = old << 8 | carry;
            uint32_t kept = lgf_simd_op_scale(word, scale);
            uint32_t added = lgf_simd_op_scale(shifted, discrepancy);
            carry = old >> 24;
            saved[i] = shifted ^ (grows & (shifted ^ word));
            locator[i] = kept ^ added;
        }
        scale ^= grows & (scale ^ discrepancy);
        lead = (lead ^ grows) + 1 + grows;
    }
}

void lgf_hqc_rs_decode(const struct lgf_hqc *hqc, uint8_t *message, const uint8_t *word) {
    lgf_simd_use_field(FIELD);
    unsigned checks = hqc->n1 - hqc->k, delta = checks / 2, words = WORDS(delta + 1);
    uint32_t runs[2 * HQC_MAX_DELTA], locator[WORDS(HQC_MAX_DELTA + 1)];
    uint32_t points[BATCH], values[BATCH], slopes[BATCH], numerators[BATCH];
    uint8_t evaluator[HQC_MAX_DELTA];

    for (uint32_t i = 0, run = 0; i < checks; i++) {
        if (i % BATCH_POINTS == 0) {
            powers(points, i + 1, 1);
            evaluate(values, word, hqc->n1, 1, points);
        }
        runs[i] = run = run >> 8 | (uint32_t)((uint8_t *)values)[i % BATCH_POINTS] << 24;
    }
    find_locator(locator, words, runs, checks);
    for (unsigned i = 0; i < delta; i++)
        evaluator[i] = product_term(locator, words, runs, i);

    /* Chien's search and Forney's formula, at the message's positions alone. */
    for (unsigned first = 0; first < hqc->k; first += BATCH_POINTS) {
        powers(points, ORDER - checks - first, -1);
        evaluate(values, (uint8_t *)locator, delta + 1, 1, points);
        evaluate(numerators, evaluator, delta, 1, points);
        for (unsigned i = 0; i < BATCH; i++)
            points[i] = lgf_simd_op_sqr(points[i]);
        evaluate(slopes, (uint8_t *)locator + 1, (delta + 1) / 2, 2, points);
        for (unsigned i = 0; i < BATCH; i++) {
            uint32_t is_root =
                lgf_simd_op_pow(values[i], lgf_simd_splat(ORDER)) ^ lgf_simd_splat(1);
            uint32_t errors = lgf_simd_op_mul(numerators[i], lgf_simd_op_inv(slopes[i]));
            values[i] = lgf_simd_op_mul(errors, is_root);
        }
        for (unsigned i = first; i < hqc->k && i < first + BATCH_POINTS; i++)
            message[i] = word[checks + i] ^ ((uint8_t *)values)[i - first];
    }
}
