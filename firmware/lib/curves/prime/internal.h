/* Internal: points of a prime curve in the core's registers, as (X/Z^2, Y/Z^3). */
#pragma once

#include "lib/ec.h"
#include "lib/fp/numbers.h"

enum {
    /* The point that the calls below work on. */
    LGF_EC_X = LGF_MPINT_EC_X,
    LGF_EC_Y = LGF_MPINT_EC_Y,
    LGF_EC_Z = LGF_MPINT_EC_Z,
    /* Any call may overwrite this register, and the next. */
    LGF_EC_SCRATCH = LGF_MPINT_EC_A,
    /* None but lgf_ec_keep writes this one. */
    LGF_EC_KEPT = LGF_MPINT_EC_KEPT,
};

/* How deep the calls below go, and those of SHA-2 but for the part that wipes itself. */
enum { LGF_EC_STACK = 512 };

/* The places in a curve's `numbers`. */
enum {
    LGF_EC_P,
    LGF_EC_ORDER = LGF_EC_P + LGF_FIELD_NUMBERS,
    LGF_EC_B = LGF_EC_ORDER + LGF_FIELD_NUMBERS,
    LGF_EC_COMB,
};

static inline unsigned lgf_ec_words(const struct lgf_ec_curve *curve) {
    return curve->size / 4;
}

static inline const uint32_t *lgf_ec_number(const struct lgf_ec_curve *curve, unsigned which) {
    return curve->numbers + which * lgf_ec_words(curve);
}

/* A curve, and the field of its coordinates or of its scalars. */
struct lgf_ec_job {
    const struct lgf_ec_curve *curve;
    struct lgf_fp field;
};

/* encoding.c */

/* `modulus` is LGF_EC_P or LGF_EC_ORDER. */
void lgf_ec_open(struct lgf_ec_job *job, const struct lgf_ec_curve *curve, unsigned modulus);
/* Returns the core's error if it had one, and otherwise `error`. */
int lgf_ec_close(struct lgf_ec_job *job, int error);

/* Both take the bytes with the most significant first. Reading takes up to the curve's size. */
void lgf_ec_read(lgf_number number, const uint8_t *bytes, size_t size);
void lgf_ec_write(const struct lgf_ec_curve *curve, uint8_t *bytes, const lgf_number number);

/* Reads any count of bytes. Returns whether they are from 1 to the order less 1. */
bool lgf_ec_read_scalar(const struct lgf_ec_curve *curve, lgf_number scalar, const uint8_t *bytes,
                        size_t size);

/* Validates a point and loads it, with Z = 1. */
int lgf_ec_load(struct lgf_ec_job *job, const uint8_t *point, size_t size);
/* Divides by Z, and stores the coordinates. `y` may be NULL. */
void lgf_ec_store(struct lgf_ec_job *job, lgf_number x, lgf_number y);

/* group.c. A scalar is from 1 to the order less 1. */

/* The scalar's digits for lgf_ec_times, with the same `generator`. It needs no core, and `digits`
 * may be the scalar. */
void lgf_ec_recode(const struct lgf_ec_curve *curve, lgf_number digits, const lgf_number scalar,
                   bool generator);
/* Multiplies the point, or replaces it with the generator's multiple. */
void lgf_ec_times(struct lgf_ec_job *job, const lgf_number digits, bool generator);
/* Sets the point aside, until a call that divides or takes a root. */
void lgf_ec_keep(void);
/* Right for any two points but infinity. It leaves Z = 0 if the sum is that. */
void lgf_ec_add_kept(struct lgf_ec_job *job);
