/* The outer code: shortened Reed-Solomon over GF(2^8), four symbols at a time on simd.
 *
 * A polynomial is an array of words, with coefficient i in byte i. Unlike a decoder for
 * communications, this one does the same work for every word. */

#include <string.h>

#include "drivers/simd.h"
#include "lib/hqc/internal.h"
#include "support/little_endian.h"
#include "support/secret.h"

#define WORDS(symbols) (((symbols) + 3) / 4)

enum { FIELD = 0x11d, ALPHA = 2, ORDER = 255 };

/* So many words of points are evaluated together, which keeps the multipliers' pipeline full. */
enum { BATCH = 4, BATCH_POINTS = 4 * BATCH };

/* A batch of points: alpha to the powers `first`, `first` + `step`, and so on. */
static __attribute__((noinline)) void powers(uint32_t points[BATCH], unsigned first, int step) {
    uint32_t exponents = lgf_simd_splat(first) + step * 0x03020100;
    for (unsigned i = 0; i < BATCH; i++, exponents += 4 * step * 0x01010101)
        points[i] = lgf_simd_op_pow(lgf_simd_splat(ALPHA), exponents);
}

/* Evaluates a polynomial at a batch of points. `stride` is the distance between its coefficients.
 */
static __attribute__((noinline)) void evaluate(uint32_t values[BATCH], const uint8_t *coefficients,
                                               unsigned count, unsigned stride,
                                               const uint32_t points[BATCH]) {
    const uint32_t x0 = points[0], x1 = points[1], x2 = points[2], x3 = points[3];
    const uint8_t *next = coefficients + stride * (count & -2);
    uint32_t y0 = count % 2 ? lgf_simd_splat(*next) : 0, y1 = y0, y2 = y0, y3 = y0;
    /* Two at a time, since a custom instruction is slow after a load or a branch. */
    while (next != coefficients) {
        next -= 2 * stride;
        uint32_t high = next[stride], low = next[0];
        lgf_simd_op_hold_all(high);
        y0 = lgf_simd_op_mac(y0, x0), y1 = lgf_simd_op_mac(y1, x1);
        y2 = lgf_simd_op_mac(y2, x2), y3 = lgf_simd_op_mac(y3, x3);
        lgf_simd_op_hold_all(low);
        y0 = lgf_simd_op_mac(y0, x0), y1 = lgf_simd_op_mac(y1, x1);
        y2 = lgf_simd_op_mac(y2, x2), y3 = lgf_simd_op_mac(y3, x3);
    }
    values[0] = y0, values[1] = y1, values[2] = y2, values[3] = y3;
}

/* (X + alpha)(X + alpha^2)... for each level's count of checks, without its leading 1, and moved up
 * to the top of its last word. */
static const uint32_t generator_30[] = {0x45590000, 0x75b07499, 0xe9494b6f, 0xd241e9f2,
                                        0xad678b15, 0xd2697643, 0x454a6eae, 0xb5ff52e4};
static const uint32_t generator_32[] = {0x18efd82d, 0x281b68fd, 0xd2a3326b, 0x9ee086e3,
                                        0x019e0d77, 0x2b52a4ee, 0x8ef6e80f, 0xe81dbd32};
static const uint32_t generator_58[] = {0xa7310000, 0x79c82731, 0x3ff05b7c, 0x7b964794, 0xd7206557,
                                        0x73c9479f, 0xb7bad261, 0x0c7bd98d, 0xdbb4f31f, 0x8d63ef98,
                                        0x90bff604, 0x1b2fe808, 0x4082b28d, 0xbc272f7c, 0xbbc730d8};

/* Long division, a word of the quotient at a time. Every level's message is whole words. */
void lgf_hqc_rs_encode(const struct lgf_hqc *hqc, uint8_t *codeword, const uint8_t *message) {
    lgf_simd_use_field(FIELD);
    unsigned checks = hqc->n1 - hqc->k, words = WORDS(checks);
    const uint32_t *generator = checks == 30   ? generator_30
                                : checks == 32 ? generator_32
                                               : generator_58;
    uint32_t parity[WORDS(2 * HQC_MAX_DELTA)];
    for (unsigned j = 0; j < words; j++)
        parity[j] = 0;
    for (unsigned i = hqc->k; i; i -= 4) {
        uint32_t quotient = lgf_load_le32(message + i - 4) ^ parity[words - 1];
        lgf_store_le32(codeword + checks + i - 4, quotient ^ parity[words - 1]);
        for (unsigned shift = 24; shift; shift -= 8)
            quotient ^= lgf_simd_op_scale(generator[words - 1], quotient >> shift) >> (32 - shift);
        uint32_t below = parity[0];
        parity[0] = lgf_simd_op_conv(generator[0], quotient);
        for (unsigned j = 1; j < words; j++) {
            uint32_t sum = lgf_simd_op_conv_next(generator[j], quotient) ^ below;
            below = parity[j];
            parity[j] = sum;
        }
    }
    memcpy(codeword, (uint8_t *)parity + -checks % 4, checks);
}

enum { MOST_WORDS = WORDS(HQC_MAX_DELTA + 1) }; /* of a locator */

/* A word of the error locator, and of the earlier locator that corrects it. */
struct term {
    uint32_t locator, saved;
};

struct step {
    uint32_t scale, discrepancy, grows, carry;
};

static inline __attribute__((always_inline)) void correct(struct term *term, struct step *step) {
    uint32_t shifted = term->saved << 8 | step->carry;
    uint32_t kept = lgf_simd_op_scale(term->locator, step->scale);
    uint32_t added = lgf_simd_op_scale(shifted, step->discrepancy);
    step->carry = term->saved >> 24;
    term->saved = shifted ^ (step->grows & (shifted ^ term->locator));
    term->locator = kept ^ added;
}

/* Berlekamp-Massey without inversions, so the locator comes out times a constant. Terms past
 * `words` are dropped: a word that can be corrected needs none. The first four, which every level
 * has, stay in registers.
 *
 * `runs[r]` holds syndromes r − 3 to r, so lane 3 of its product with a word is a dot product. */
static void find_locator(uint32_t *locator, unsigned words, const uint32_t *runs, unsigned checks) {
    struct term t0 = {1, 1}, t1 = {0}, t2 = {0}, t3 = {0}, rest[MOST_WORDS];
    struct step step = {.scale = 1};
    int32_t lead = 0; /* steps so far, less twice the locator's length */
    for (unsigned i = 4; i < words; i++)
        rest[i] = (struct term){0};
    for (const uint32_t *run = runs; run != runs + checks; run++) {
        uint32_t r0 = run[0], r1 = run[-4], r2 = run[-8], r3 = run[-12];
        (void)lgf_simd_op_conv(t0.locator, r0);
        (void)lgf_simd_op_conv_add(t1.locator, r1);
        (void)lgf_simd_op_conv_add(t2.locator, r2);
        uint32_t sum = lgf_simd_op_conv_add(t3.locator, r3);
        for (unsigned i = 4; i < words; i++)
            sum = lgf_simd_op_conv_add(rest[i].locator, *(run - 4 * i));

        step.discrepancy = sum >> 24, step.carry = 0;
        step.grows = lgf_opaque((int32_t)(-step.discrepancy & ~lead) >> 31);
        correct(&t0, &step), correct(&t1, &step), correct(&t2, &step), correct(&t3, &step);
        for (unsigned i = 4; i < words; i++)
            correct(&rest[i], &step);
        step.scale ^= step.grows & (step.scale ^ step.discrepancy);
        lead = (lead ^ step.grows) + 1 + step.grows;
    }
    locator[0] = t0.locator, locator[1] = t1.locator, locator[2] = t2.locator,
    locator[3] = t3.locator;
    for (unsigned i = 4; i < words; i++)
        locator[i] = rest[i].locator;
}

void lgf_hqc_rs_decode(const struct lgf_hqc *hqc, uint8_t *message, const uint8_t *word) {
    lgf_simd_use_field(FIELD);
    unsigned checks = hqc->n1 - hqc->k, delta = checks / 2;
    unsigned words = MOST_WORDS > 4 ? WORDS(delta + 1) : MOST_WORDS;
    enum { LEAD_IN = 4 * (MOST_WORDS - 1) };
    uint32_t padded_runs[LEAD_IN + 4 * WORDS(2 * HQC_MAX_DELTA)], *runs = padded_runs + LEAD_IN;
    uint32_t locator[MOST_WORDS], evaluator[MOST_WORDS];
    uint32_t points[BATCH], values[BATCH], slopes[BATCH], numerators[BATCH];

    for (uint32_t *run = runs - 4 * (words - 1); run != runs; run += 4)
        run[0] = run[1] = run[2] = run[3] = 0;
    for (uint32_t i = 0, before = 0; i < WORDS(checks); i++) {
        if (i % BATCH == 0) {
            powers(points, 4 * i + 1, 1);
            evaluate(values, word, hqc->n1, 1, points);
        }
        uint32_t *run = runs + 4 * i, next = values[i % BATCH];
        run[0] = before >> 8 | next << 24, run[1] = before >> 16 | next << 16;
        run[2] = before >> 24 | next << 8, run[3] = before = next;
    }
    find_locator(locator, words, runs, checks);
    /* The low half of the locator times the syndromes. */
    for (unsigned i = 0; i < WORDS(delta); i++) {
        uint32_t sum = (i ? lgf_simd_op_conv_next(0, 0) : lgf_simd_op_conv(0, 0));
        for (unsigned j = 0; j <= i; j++)
            sum = lgf_simd_op_conv_add(locator[j], runs[4 * (i - j) + 3]);
        evaluator[i] = sum;
    }

    /* Chien's search and Forney's formula, at the message's positions alone. */
    for (unsigned first = 0; first < hqc->k; first += BATCH_POINTS) {
        powers(points, ORDER - checks - first, -1);
        evaluate(values, (uint8_t *)locator, delta + 1, 1, points);
        evaluate(numerators, (uint8_t *)evaluator, delta, 1, points);
        for (unsigned i = 0; i < BATCH; i++)
            points[i] = lgf_simd_op_sqr(points[i]);
        evaluate(slopes, (uint8_t *)locator + 1, (delta + 1) / 2, 2, points);
        for (unsigned i = 0; i < BATCH; i++) {
            uint32_t is_root =
                lgf_simd_op_pow(values[i], lgf_simd_splat(ORDER)) ^ lgf_simd_splat(1);
            uint32_t errors = lgf_simd_op_mul(numerators[i], lgf_simd_op_inv(slopes[i]));
            errors = lgf_simd_op_mul(errors, is_root);
            unsigned at = first + 4 * i;
            if (at < hqc->k)
                lgf_store_le32(message + at, lgf_load_le32(word + checks + at) ^ errors);
        }
    }
}
