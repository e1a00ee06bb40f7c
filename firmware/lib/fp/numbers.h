/* Internal: what the curves over prime fields need beside lib/fp.h.
 *
 * A number is LGF_FP_WORDS words, of which `count` matter. Numbers may be secret, exponents not. */
#pragma once

#include "lib/fp.h"

typedef uint32_t lgf_number[LGF_FP_WORDS];

/* Of four bits, as the core's programs read them. */
enum { LGF_DIGITS_IN_A_WORD = 8 };

/* A product by this register takes a value to Montgomery form. */
enum { LGF_FIELD_R_SQUARED = LGF_FP_ONE + 1 };

/* Opens `field` on the modulus that the core now has, but sets no register. */
void lgf_field_claim(struct lgf_fp *field, unsigned words);

/* These two leave the field's `p` and `bits` unset, and so without lgf_fp_invert. */

/* Opens a field on 2^255 - 19, where registers hold plain values: write and read them directly. */
void lgf_field_open_25519(struct lgf_fp *field);
/* Opens one on P, from three numbers of `count` words: P, -1/P mod R, and R^2 mod P. */
void lgf_field_open(struct lgf_fp *field, const uint32_t *numbers, unsigned count);
enum { LGF_FIELD_NUMBERS = 3 };

/* Moves an open field to another modulus of as many words. The caller's registers stay as they
 * are, and lgf_fp_close reports the errors from before too. */
void lgf_field_reopen(struct lgf_fp *field, const uint32_t *numbers);

/* lgf_fp_load and lgf_fp_store, for a value that has only the modulus's words. */
void lgf_field_load(struct lgf_fp *field, unsigned d, const uint32_t *value);
void lgf_field_store(struct lgf_fp *field, uint32_t *value, unsigned x);

/* Starts on a power of x. Overwrites the last three registers, and the table's first 17 entries. */
void lgf_field_begin_power(unsigned x, const uint32_t *exponent, unsigned count);
/* Likewise on 1/x modulo a prime whose lowest word isn't 1, which is 0 for 0. */
void lgf_field_begin_inverse(unsigned x, const uint32_t *modulus, unsigned count);
/* d = either. Until this, the core is busy and the CPU is free. */
void lgf_field_end_power(unsigned d);

/* result = a + b or a - b, mod 2^(32 count). These return the carry or the borrow. */
uint32_t lgf_number_add(uint32_t *result, const uint32_t *a, const uint32_t *b, unsigned count);
uint32_t lgf_number_subtract(uint32_t *result, const uint32_t *a, const uint32_t *b,
                             unsigned count);

/* All ones if it is 0, and 0 otherwise. */
uint32_t lgf_number_zero_mask(const uint32_t *number, unsigned count);

/* result = other, if `mask` is all ones and not 0. */
void lgf_number_choose(uint32_t *result, const uint32_t *other, uint32_t mask, unsigned count);

/* By 1 to 31 bits. */
void lgf_number_shift_right(uint32_t *result, const uint32_t *a, unsigned bits, unsigned count);
