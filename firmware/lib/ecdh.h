/* Elliptic-curve Diffie-Hellman on the binary curves of NIST and SEC 2.
 *
 * A scalar is `size` bytes, most significant first, with any number of leading zeros. Scalars and
 * shared secrets are secret: cycles and addresses depend on the curve and `size` alone, and on
 * whether the call fails. Points that come in are public, and every call validates them. A call
 * that fails leaves its output alone, and every call leaves no secret in the core or on the stack.
 *
 * An interrupt handler must not use the core meanwhile. On `gf2m`, interrupts wait for the ladder.
 */
#pragma once

#include "drivers/gf2m_fields.h"

LGF_BEGIN_DECLS

/* The field arithmetic runs on `gf2m`, or on `simd` where the SoC has only that. Compile with
 * -DLGF_ECDH_ON_SIMD=1 to choose `simd` anyway. */
#ifndef LGF_ECDH_ON_SIMD
#define LGF_ECDH_ON_SIMD (LGF_HAS_SIMD && !LGF_HAS_GF2M)
#endif
/* Internal. */
#define LGF_ECDH_CORES (LGF_ECDH_ON_SIMD ? LGF_CORE_SIMD : LGF_CORE_GF2M)

#define LGF_ECDH_MAX_SIZE ((LGF_GF2M_MAX_DEGREE + 7) / 8)
#define LGF_ECDH_MAX_ENCODING (1 + 2 * LGF_ECDH_MAX_SIZE)

/* Field elements, as in drivers/gf2m_fields.h. Words past the field's are ignored. */
struct lgf_ecdh_point {
    uint32_t x[LGF_GF2M_MAX_WORDS], y[LGF_GF2M_MAX_WORDS];
};

/* y^2 + xy = x^3 + ax^2 + b */
struct lgf_ecdh_curve {
    const char *name, *nist_name; /* "sect233k1" and "k-233"; the second may be empty */
    /* Internal. */
    uint8_t field, cofactor;
    uint16_t order_bits;
    uint32_t a[LGF_GF2M_MAX_WORDS], b[LGF_GF2M_MAX_WORDS], fourth_root_of_b[LGF_GF2M_MAX_WORDS];
    struct lgf_ecdh_point generator;
    uint32_t order[LGF_GF2M_MAX_WORDS];
};

/* Internal: the curves over this SoC's fields, up to one whose name is NULL. */
extern const struct lgf_ecdh_curve lgf_ecdh_curves[];

/* By either name, in either case. NULL if this SoC has none, for which every call gives
 * LGF_ERROR_UNSUPPORTED, and lgf_ecdh_size 0. */
const struct lgf_ecdh_curve *lgf_ecdh_find(const char *name);

/* The bytes in a coordinate, and so in a shared secret. */
static inline size_t lgf_ecdh_size(const struct lgf_ecdh_curve *curve) {
    return curve ? (lgf_gf2m_fields[curve->field].degree + 7) / 8 : 0;
}

/* Checks that a point is in range, on the curve and in the subgroup of prime order. */
int lgf_ecdh_validate(const struct lgf_ecdh_curve *curve, const struct lgf_ecdh_point *point);

/* scalar * point. With a NULL `point` it takes the generator, and so gives a public key. */
int lgf_ecdh_multiply(const struct lgf_ecdh_curve *curve, struct lgf_ecdh_point *product,
                      const uint8_t *scalar, size_t size, const struct lgf_ecdh_point *point);

enum lgf_ecdh_mode { LGF_ECDH_PLAIN, LGF_ECDH_COFACTOR };

/* The x of scalar * peer, or of cofactor * scalar * peer, in lgf_ecdh_size bytes with the most
 * significant first. It is input for a key derivation function, not a key. */
int lgf_ecdh_secret(const struct lgf_ecdh_curve *curve, uint8_t *secret, const uint8_t *scalar,
                    size_t size, const struct lgf_ecdh_point *peer, enum lgf_ecdh_mode mode);

enum lgf_ecdh_form { LGF_ECDH_UNCOMPRESSED, LGF_ECDH_COMPRESSED };

/* Writes SEC 1's encoding, of 1 + 2 * lgf_ecdh_size bytes or 1 + lgf_ecdh_size, and returns that
 * count or an error. */
int lgf_ecdh_encode(const struct lgf_ecdh_curve *curve, uint8_t *encoding,
                    const struct lgf_ecdh_point *point, enum lgf_ecdh_form form);

/* Reads either form. */
int lgf_ecdh_decode(const struct lgf_ecdh_curve *curve, struct lgf_ecdh_point *point,
                    const uint8_t *encoding, size_t size);

LGF_END_DECLS
