/* Internal: a scalar as digits that are never zero, so that every step adds a point.
 *
 * An odd k below 2^b is the sum of ±2^i over every i below b, where bit i of (k + 2^b - 1)/2 gives
 * the sign. Four of those terms, `stride` places apart, make a digit: one of 8 values, or its
 * negative. With a stride of 1 they are 1, 3, ..., 15, and four doublings lie between digits: a
 * window. With a stride of b/4 there is only one doubling for each: a comb, whose table is worth
 * making only for a generator. gateware/catalogue/prime_tables.py makes those. */
#pragma once

#include "lib/fp/numbers.h"

enum { LGF_DIGIT_TERMS = 4, LGF_DIGIT_VALUES = 8 };

/* A digit as the core reads it is its entry in the table, plus this if it is negative. */
enum { LGF_DIGIT_NEGATIVE = LGF_DIGIT_VALUES };

/* In both of these, `count` is a multiple of 4. */

/* The digits of k, or of k + 1 if it is even; or, with a `negate` of all ones, their negatives.
 * They are a scalar for lgf_mpint_set_scalar. Overwrites k. */
void lgf_signed_digits(uint32_t *digits, uint32_t *k, unsigned count, uint32_t negate, bool comb);

/* Gives the core a comb's table: `rows` rows of LGF_DIGIT_VALUES numbers, each of `count` words.
 * Overwrites that many registers, from the first. */
void lgf_set_comb(const uint32_t *numbers, unsigned rows, unsigned count);
