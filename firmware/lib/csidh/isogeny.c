/* Montgomery's x-only formulas; isogenies after Costello and Hisil for the points, and after Meyer
 * and Reith for the curve. The inner loops are the core's: see gateware/mpint/programs/csidh.py. */

#include "lib/csidh/isogeny.h"

#include "support/words.h"

enum { T0 = LGF_MPINT_CSIDH_T0, T1, T2 };

bool lgf_curve_load(struct lgf_fp *field, const uint32_t a[LGF_FP_WORDS]) {
    lgf_fp_load(field, T0, a);
    lgf_fp_add(field, T1, LGF_FP_ONE, LGF_FP_ONE);
    lgf_fp_add(field, LGF_CURVE_A24, T0, T1);
    lgf_fp_add(field, LGF_CURVE_C24, T1, T1);
    lgf_fp_sub(field, T0, T0, T1);
    return !lgf_fp_zero_mask(field, LGF_CURVE_A24) && !lgf_fp_zero_mask(field, T0);
}

/* The numerator of A, over LGF_CURVE_C24. */
static void curve_numerator(struct lgf_fp *field, unsigned result) {
    lgf_fp_add(field, result, LGF_CURVE_A24, LGF_CURVE_A24);
    lgf_fp_sub(field, result, result, LGF_CURVE_C24);
    lgf_fp_add(field, result, result, result);
}

void lgf_curve_store(struct lgf_fp *field, uint32_t a[LGF_FP_WORDS]) {
    curve_numerator(field, T0);
    lgf_fp_invert(field, T1, LGF_CURVE_C24);
    lgf_fp_mul(field, T0, T0, T1);
    lgf_fp_store(field, a, T0);
}

uint32_t lgf_nonsquare_mask(struct lgf_fp *field, unsigned x) {
    uint32_t half[LGF_FP_WORDS];
    for (unsigned i = 0; i < LGF_FP_WORDS; i++)
        half[i] = field->p[i] >> 1 | (i + 1 < LGF_FP_WORDS ? field->p[i + 1] << 31 : 0);
    lgf_fp_pow(field, x, x, half, LGF_FP_WORDS);
    lgf_fp_add(field, x, x, LGF_FP_ONE);
    return lgf_fp_zero_mask(field, x);
}

/* x = A/(u^2 - 1) and -x - A lie on opposite sides. For A = 0, any x and -x do: here x = u. */
void lgf_curve_points(struct lgf_fp *field, const uint32_t random[LGF_FP_WORDS]) {
    enum { X = LGF_POINT_0, Z, OTHER_X, OTHER_Z, A = LGF_CURVE_SCRATCH, U, C = LGF_CURVE_C24 };
    curve_numerator(field, A);
    lgf_fp_load(field, U, random);
    lgf_fp_copy(field, X, A);
    lgf_fp_sqr(field, T0, U);
    lgf_fp_sub(field, T0, T0, LGF_FP_ONE);
    uint32_t base_curve = lgf_fp_zero_mask(field, A);
    lgf_fp_mul(field, U, U, C);
    lgf_fp_copy(field, T1, LGF_FP_ONE);
    lgf_fp_swap(field, X, U, base_curve);
    lgf_fp_swap(field, T0, T1, base_curve);
    lgf_fp_mul(field, Z, T0, C);

    /* With Z = C T0, x + A is (X + A T0)/Z. */
    lgf_fp_mul(field, T0, T0, A);
    lgf_fp_add(field, T0, T0, X);
    lgf_fp_sub(field, OTHER_X, T0, T0);
    lgf_fp_sub(field, OTHER_X, OTHER_X, T0);
    lgf_fp_copy(field, OTHER_Z, Z);

    /* Times Z^4, a square, x (x (x + A) + 1) is X Z (X T0 + Z^2). */
    lgf_fp_mul(field, T0, T0, X);
    lgf_fp_sqr(field, T1, Z);
    lgf_fp_add(field, T0, T0, T1);
    lgf_fp_mul(field, T1, X, Z);
    lgf_fp_mul(field, T0, T0, T1);
    lgf_fp_swap(field, X, OTHER_X, lgf_nonsquare_mask(field, T0));
}

void lgf_point_copy(struct lgf_fp *field, unsigned to, unsigned from) {
    lgf_fp_copy(field, to, from);
    lgf_fp_copy(field, to + 1, from + 1);
}

void lgf_point_swap(struct lgf_fp *field, unsigned a, unsigned b, uint32_t condition) {
    lgf_fp_swap(field, a, b, condition);
    lgf_fp_swap(field, a + 1, b + 1, condition);
}

/* The formulas take a point as its "wings": the pair X + Z, X - Z. */
static void spread(struct lgf_fp *field, unsigned wings, unsigned point) {
    lgf_fp_add(field, wings, point, point + 1);
    lgf_fp_sub(field, wings + 1, point, point + 1);
}

static void twice(struct lgf_fp *field, unsigned result, unsigned wings) {
    lgf_fp_sqr(field, T1, wings);
    lgf_fp_sqr(field, T0, wings + 1);
    lgf_fp_mul(field, T2, T0, LGF_CURVE_C24);
    lgf_fp_sub(field, T0, T1, T0);
    lgf_fp_mul(field, result, T2, T1);
    lgf_fp_mul(field, T1, T0, LGF_CURVE_A24);
    lgf_fp_add(field, T1, T1, T2);
    lgf_fp_mul(field, result + 1, T1, T0);
}

/* T1 = 2(X X' - Z Z') and T2 = 2(X Z' - Z X'), from the wings of two points. */
static void cross(struct lgf_fp *field, unsigned wings, unsigned others) {
    lgf_fp_mul(field, T2, wings, others + 1);
    lgf_fp_mul(field, T0, wings + 1, others);
    lgf_fp_add(field, T1, T0, T2);
    lgf_fp_sub(field, T2, T0, T2);
}

void lgf_point_times_four(struct lgf_fp *field, unsigned point) {
    for (unsigned i = 0; i < 2; i++) {
        spread(field, LGF_LADDER_SCRATCH, point);
        twice(field, point, LGF_LADDER_SCRATCH);
    }
}

static void multiply(struct lgf_fp *field, unsigned point, unsigned program, uint32_t bits,
                     unsigned steps) {
    lgf_point_copy(field, LGF_MPINT_CSIDH_BASE, point);
    lgf_mpint_set_scalar(&bits, 1);
    lgf_mpint_run(program, steps, false);
    lgf_point_copy(field, point, LGF_MPINT_CSIDH_MULTIPLE);
}

void lgf_point_ladder(struct lgf_fp *field, unsigned point, uint32_t scalar) {
    unsigned steps = lgf_words_bits(&scalar, 1) - 1;
    uint32_t bits = scalar << (32 - steps);
    multiply(field, point, LGF_MPINT_PROGRAM_CSIDH_LADDER, bits ^ bits >> 1, steps);
}

/* A chain has a bit for each step, from the top down, and their count in its lowest bits. */
enum { CHAIN_COUNT = 0x1f, LONGEST_CHAIN = 27 };

/* A chain walks from the multiples (1, 2) to (r, prime). Each step adds the two, and drops the
 * smaller for a 1 bit or the larger for a 0. Euclid's algorithm by subtraction retraces that walk,
 * so trying each r finds the shortest. For CSIDH-512, none below a third of the prime does better.
 */
uint32_t lgf_chain_for(uint32_t prime) {
    uint32_t best = LONGEST_CHAIN;
    for (uint32_t r = prime / 2; 3 * r >= prime; r--) {
        uint32_t bits = 0, steps = 0, small = r, large = prime;
        for (; large > 2 && steps < (best & CHAIN_COUNT); steps++) {
            uint32_t other = large - small;
            bits = bits >> 1 | (uint32_t)(other < small) << 31;
            large = other < small ? small : other;
            small = other < small ? other : small;
        }
        if (steps < (best & CHAIN_COUNT))
            best = bits | steps;
    }
    return best;
}

void lgf_point_chain(struct lgf_fp *field, unsigned point, uint32_t chain) {
    multiply(field, point, LGF_MPINT_PROGRAM_CSIDH_CHAIN, chain, chain & CHAIN_COUNT);
}

/* As a twisted Edwards curve, (a, d) = (a24, a24 - c24) goes to (a^l S^8, d^l D^8), where S and D
 * are the products of the kernel's wings. */
static void next_curve(struct lgf_fp *field, unsigned products, uint32_t degree) {
    lgf_fp_sub(field, T1, LGF_CURVE_A24, LGF_CURVE_C24);
    lgf_fp_pow(field, T0, LGF_CURVE_A24, &degree, 1);
    lgf_fp_pow(field, T1, T1, &degree, 1);
    for (unsigned i = 0; i < 6; i++)
        lgf_fp_sqr(field, products + i % 2, products + i % 2);
    lgf_fp_mul(field, products, products, T0);
    lgf_fp_mul(field, products + 1, products + 1, T1);
    lgf_fp_sub(field, products + 1, products, products + 1);
}

/* An isogeny multiplies a factor for each of the multiples K, 3K, 5K, ... of its kernel's
 * generator. It takes them in pairs, from the centres 2K, 6K, 10K, ..., and never computes them. If
 * (u, v) are the wings of K, (U, V) those of a centre, and (U', V') and (U", V") those of its
 * neighbours, then up to a common factor, with a and d as in next_curve:
 *
 *     U' U"         = (a u^2 - d v^2) U^2 + d (v^2 - u^2) V^2
 *     V' V"         = (a u^2 - d v^2) V^2 + a (v^2 - u^2) U^2
 *     U' V" + V' U" = 2 (a - d) u v U V
 *
 * That is all that the two factors' product needs: 24 multiplications for a pair, in place of 32.
 */
enum {
    CURVE = LGF_MPINT_CSIDH_PRODUCTS, /* the running products, for the curve and for each point */
    IMAGES = LGF_MPINT_CSIDH_IMAGE_0,
    CENTRE = LGF_MPINT_CSIDH_LAST_CENTRE,
    WINGS = LGF_MPINT_CSIDH_WINGS,
    STEP_WINGS = LGF_MPINT_CSIDH_STEP, /* of 4K */
    SHARED = LGF_MPINT_CSIDH_SHARED,   /* a u^2 - d v^2 */
    FOR_U = LGF_MPINT_CSIDH_FOR_U,     /* the other coefficients, less that */
    FOR_V = LGF_MPINT_CSIDH_FOR_V,
    CROSSED = LGF_MPINT_CSIDH_CROSSED,
    /* The points' registers hold their wings' squares, and the curve's hold this for each point:
     * its wings' product, times the third coefficient. */
    MIXED = LGF_CURVE_A24,
};

/* Leaves the third coefficient in CROSSED, and 2K in WINGS and CENTRE. That is also the centre
 * before, -2K, which has the same x. */
static void prepare_kernel(struct lgf_fp *field) {
    spread(field, WINGS, LGF_KERNEL);
    twice(field, CENTRE, WINGS);
    lgf_fp_mul(field, CROSSED, WINGS, WINGS + 1);
    lgf_fp_sub(field, T2, LGF_CURVE_A24, LGF_CURVE_C24);
    lgf_fp_sqr(field, T0, WINGS);
    lgf_fp_sqr(field, T1, WINGS + 1);
    lgf_fp_mul(field, CROSSED, CROSSED, LGF_CURVE_C24);
    lgf_fp_mul(field, SHARED, T0, LGF_CURVE_A24);
    lgf_fp_sub(field, T0, T1, T0);
    lgf_fp_mul(field, T1, T1, T2);
    lgf_fp_mul(field, FOR_U, T0, T2);
    lgf_fp_sub(field, SHARED, SHARED, T1);
    lgf_fp_mul(field, FOR_V, T0, LGF_CURVE_A24);
    lgf_fp_sub(field, FOR_U, FOR_U, SHARED);
    lgf_fp_sub(field, FOR_V, FOR_V, SHARED);
    lgf_fp_add(field, CROSSED, CROSSED, CROSSED);

    spread(field, WINGS, CENTRE);
    twice(field, LGF_KERNEL, WINGS);
    spread(field, STEP_WINGS, LGF_KERNEL);
}

/* An odd count of multiples leaves the last without a partner. That one is -2K. */
static void start_products(struct lgf_fp *field, unsigned points, bool unpaired) {
    for (unsigned half = 0; half < 2; half++)
        lgf_fp_copy(field, CURVE + half, unpaired ? WINGS + half : LGF_FP_ONE);
    for (unsigned i = 0; i < points; i++) {
        unsigned point = LGF_POINT_0 + 2 * i, image = IMAGES + 2 * i;
        spread(field, image, point);
        lgf_fp_mul(field, MIXED + i, image, image + 1);
        lgf_fp_sqr(field, point, image);
        lgf_fp_sqr(field, point + 1, image + 1);
        lgf_fp_mul(field, MIXED + i, MIXED + i, CROSSED);
        if (unpaired)
            cross(field, image, WINGS);
        lgf_fp_copy(field, image, unpaired ? T1 : LGF_FP_ONE);
        lgf_fp_copy(field, image + 1, unpaired ? T2 : LGF_FP_ONE);
    }
}

void lgf_isogeny(struct lgf_fp *field, uint32_t degree, bool maps_points, uint32_t real) {
    /* The products need every register, so the curve and the points wait in the table. */
    static const uint8_t displaced[] = {LGF_CURVE_A24,   LGF_CURVE_C24, LGF_POINT_0,
                                        LGF_POINT_0 + 1, LGF_POINT_1,   LGF_POINT_1 + 1};
    unsigned count = maps_points ? sizeof displaced : 0, points = maps_points ? 2 : 0;
    for (unsigned i = 0; i < count; i++)
        lgf_mpint_stash(i, displaced[i]);

    prepare_kernel(field);
    start_products(field, points, degree % 4 == 3);
    if (degree / 4)
        lgf_mpint_run(maps_points ? LGF_MPINT_PROGRAM_CSIDH_POINTS : LGF_MPINT_PROGRAM_CSIDH_CURVE,
                      degree / 4 - 1, false);

    for (unsigned i = 0; i < count; i++)
        lgf_mpint_recall(displaced[i], i);
    for (unsigned half = 0; half < 2 * points; half++) {
        lgf_fp_sqr(field, IMAGES + half, IMAGES + half);
        lgf_fp_mul(field, IMAGES + half, IMAGES + half, LGF_POINT_0 + half);
        lgf_fp_swap(field, LGF_POINT_0 + half, IMAGES + half, real);
    }
    next_curve(field, CURVE, degree);
    lgf_point_swap(field, LGF_CURVE_A24, CURVE, real);
}
