/* Internal: points and isogenies on y^2 = x^3 + Ax^2 + x and its twist, by x alone, in a field's
 * registers. Degrees and scalars are public, and nothing else steers the code.
 *
 * A point is a pair of registers, X and then Z. */
#pragma once

#include "lib/fp.h"

enum {
    /* The curve, with A = a/c: a + 2c, and 4c. */
    LGF_CURVE_A24 = LGF_MPINT_CSIDH_A24,
    LGF_CURVE_C24 = LGF_MPINT_CSIDH_C24,
    /* lgf_isogeny takes its kernel from the first of these, and maps the two after it. */
    LGF_KERNEL = LGF_MPINT_CSIDH_KERNEL,
    LGF_POINT_0 = LGF_MPINT_CSIDH_POINT_0,
    LGF_POINT_1 = LGF_MPINT_CSIDH_POINT_1,
    /* From here up, registers are scratch, but lgf_point_ladder spares those below its own. */
    LGF_CURVE_SCRATCH = LGF_POINT_1 + 2,
    LGF_LADDER_SCRATCH = LGF_MPINT_CSIDH_BASE,
};

/* Sets the curve from A. Returns false if it is singular. */
bool lgf_curve_load(struct lgf_fp *field, const uint32_t a[LGF_FP_WORDS]);
void lgf_curve_store(struct lgf_fp *field, uint32_t a[LGF_FP_WORDS]);

/* All ones if x^((p - 1)/2) is -1, and 0 otherwise. Overwrites x. */
uint32_t lgf_nonsquare_mask(struct lgf_fp *field, unsigned x);

/* Maps a number to LGF_POINT_0 on the curve and LGF_POINT_1 on the twist (Elligator 2). */
void lgf_curve_points(struct lgf_fp *field, const uint32_t random[LGF_FP_WORDS]);

void lgf_point_copy(struct lgf_fp *field, unsigned to, unsigned from);
void lgf_point_swap(struct lgf_fp *field, unsigned a, unsigned b, uint32_t condition);
void lgf_point_times_four(struct lgf_fp *field, unsigned point);

/* Multiplies a point by a scalar above 1. Right for every point but (0, 0). */
void lgf_point_ladder(struct lgf_fp *field, unsigned point, uint32_t scalar);

/* A short differential addition chain for an odd prime. */
uint32_t lgf_chain_for(uint32_t prime);
/* A quarter faster than the ladder, but a point whose order is below the prime may come out as
 * (0 : 0), which then passes for the point at infinity. */
void lgf_point_chain(struct lgf_fp *field, unsigned point, uint32_t chain);

/* Computes the isogeny whose kernel the point LGF_KERNEL, of odd prime order `degree`, generates.
 * If bit 0 of `real` is set, the curve moves along it, and with `maps_points` the two points. */
void lgf_isogeny(struct lgf_fp *field, uint32_t degree, bool maps_points, uint32_t real);
