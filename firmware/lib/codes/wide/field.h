/* Internal: GF(2^m) for m up to 16, and polynomials over it, on the core's carry-less product.
 *
 * An element a is held in Montgomery's form, a * x^32. To divide a product p by x^32, take the
 * quotient q = p / f mod x^32. Then q * f has p as its low word, so its high word is the result.
 * That takes three operations whatever m is, and no shift or table. Quotients add like products do,
 * so a sum of products is reduced once.
 *
 * A polynomial has its highest power first. Read from the same end it is a series in y = 1/x, so a
 * locator, the product of all 1 + location * y, is also the monic polynomial with those roots. */
#pragma once

#include "lib/codes/division.h"
#include "lib/codes/wide/state.h"

/* A factor's share of the quotient. Its carry-less product with an element is the whole of it. */
static inline __attribute__((always_inline)) uint32_t
lgf_wide_prepare(const struct lgf_wide_field *field, uint32_t factor) {
    return lgf_simd_op_clmul(factor, field->reciprocal);
}

/* The element that has this quotient, plus `addend`. */
static inline __attribute__((always_inline)) uint32_t lgf_wide_finish(uint32_t polynomial,
                                                                      uint32_t quotient,
                                                                      uint32_t addend) {
    (void)lgf_simd_op_clmul(quotient, polynomial);
    return lgf_simd_op_clmul_next(addend, 1);
}

/* 1 / series mod x^32, by Newton's method. The constant term must be 1. */
static inline uint32_t lgf_binary_reciprocal(uint32_t series) {
    uint32_t reciprocal = series;
#pragma GCC unroll 4
    for (unsigned terms = 2; terms < 32; terms *= 2)
        reciprocal = lgf_simd_op_clmul(lgf_simd_op_clmul(reciprocal, reciprocal), series);
    return reciprocal;
}

/* setup.c */

/* Checks a code's field and size. `generator` is a plain element. */
int lgf_wide_init(struct lgf_wide_field *field, uint32_t polynomial, uint32_t generator, unsigned n,
                  unsigned k);

/* The locations in a word of up to `n` symbols are the first n powers of `base`. */
void lgf_wide_init_search(const struct lgf_wide_field *field, struct lgf_wide_search *search,
                          uint32_t base, unsigned n);

/* field.c */

uint32_t lgf_wide_multiply(const struct lgf_wide_field *field, uint32_t a, uint32_t b);
uint32_t lgf_wide_power(const struct lgf_wide_field *field, uint32_t base, unsigned exponent);
/* That of 0 is 0. */
uint32_t lgf_wide_invert(const struct lgf_wide_field *field, uint32_t element);

static inline uint32_t lgf_wide_from_plain(const struct lgf_wide_field *field, uint32_t plain) {
    return lgf_wide_multiply(field, plain, field->radix);
}

/* first * ratio^i, for i below `count`. Returns the next. */
uint32_t lgf_wide_progression(const struct lgf_wide_field *field, uint16_t *terms, unsigned count,
                              uint32_t first, uint32_t ratio);

/* polynomials.c */

/* The sum of rising[i] * falling[-i], for i below `count`. */
uint32_t lgf_wide_dot(const struct lgf_wide_field *field, const uint16_t *rising,
                      const uint16_t *falling, unsigned count);

/* Adds factor * terms[i] to sums[i], from the last down, so `sums` may be `terms` + 1. */
void lgf_wide_add_multiple(const struct lgf_wide_field *field, uint16_t *sums,
                           const uint16_t *terms, unsigned count, uint32_t factor);

/* Multiplies a locator of this degree by 1 + location * y. */
static inline void lgf_wide_add_location(const struct lgf_wide_field *field, uint16_t *locator,
                                         unsigned degree, uint32_t location) {
    locator[degree + 1] = 0;
    lgf_wide_add_multiple(field, locator + 1, locator, degree + 1, location);
}

/* Berlekamp-Massey. Returns the locator's degree, or LGF_CODE_UNCORRECTABLE once that passes
 * count / 2. `scratch` has room for two locators. `binary` skips the steps that are idle for a
 * narrow-sense binary code. */
int lgf_wide_find_locator(const struct lgf_wide_field *field, uint16_t *locator, uint16_t *scratch,
                          const uint16_t *syndromes, unsigned count, bool binary);

/* evaluate.c: a polynomial's values at `count` points. `values` may be `points`. */
void lgf_wide_evaluate(const struct lgf_wide_field *field, uint16_t *values, const uint16_t *points,
                       unsigned count, const uint16_t *coefficients, unsigned length);

/* symbol_division.c */

/* Lays out a monic generator of degree `parity`, in up to `parity` + 17 words. */
void lgf_wide_prepare_divisor(const struct lgf_wide_field *field, uint32_t *divisor,
                              const uint16_t *generator, unsigned parity);

/* Appends the remainder to the `k` symbols of `word`. Returns false, and changes none, if one is
 * out of range. `scratch` has LGF_WIDE_DIVISION_WORDS(parity). */
bool lgf_wide_append_remainder(const struct lgf_wide_field *field, const uint32_t *divisor,
                               uint32_t *scratch, uint16_t *word, unsigned k, unsigned parity);

/* explicit.c */

/* Solves equations that are linear in the bits of an element, by Gaussian elimination. A pair has
 * an image in its low half, and the element that gives it in its high half. Each of `rows` is a
 * pair whose lowest bit no later one has. This adds rows to `pair` until it has none of those bits.
 */
uint32_t lgf_wide_eliminate(const uint32_t *rows, unsigned count, uint32_t pair);

/* Replaces a monic polynomial of degree 2 to 4, less its leading coefficient, by its roots. Returns
 * false unless it has that many different ones. */
bool lgf_wide_solve(const struct lgf_wide_field *field, const struct lgf_wide_search *search,
                    uint16_t *coefficients, unsigned degree);

/* roots.c */

/* Replaces the coefficients after a locator's first by its roots. Returns false unless it has
 * `degree` different ones. It need look only at first * base^i, for i below `n`. */
bool lgf_wide_find_roots(const struct lgf_wide_field *field, const struct lgf_wide_search *search,
                         uint16_t *locator, unsigned degree, uint16_t *scratch, uint32_t first,
                         unsigned n);

/* exponents.c: replaces each location by its exponent. Returns false unless all are below `n`. */
bool lgf_wide_find_exponents(const struct lgf_wide_field *field,
                             const struct lgf_wide_search *search, uint16_t *locations,
                             unsigned count, unsigned n);
