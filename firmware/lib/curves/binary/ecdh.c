#include "lib/ecdh.h"

#include "support/secret.h"
#include "support/wipe_stack.h"

#if LGF_ECDH_ON_SIMD
#include "lib/curves/binary/on_simd.h"
#else
#include "lib/curves/binary/on_gf2m.h"
#endif

typedef uint32_t element[LGF_GF2M_MAX_WORDS];
typedef const struct lgf_ecdh_curve *curve_t;

static unsigned degree(curve_t curve) {
    return lgf_gf2m_fields[curve->field].degree;
}

/* 1 or 0, in constant time. */
static uint32_t is_zero(struct machine *m, unsigned s) {
    element value;
    uint32_t any = 0;
    store(m, value, s);
    for (unsigned i = 0; i < lgf_gf2m_words(m->field); i++)
        any |= value[i];
    return lgf_zero_mask(any) & 1;
}

static unsigned low_bit(struct machine *m, unsigned s) {
    element value;
    store(m, value, s);
    return value[0] & 1;
}

/* Bytes and words. */

static void to_bytes(uint8_t *bytes, size_t size, const uint32_t *words) {
    for (size_t i = 0; i < size; i++)
        bytes[size - 1 - i] = words[i / 4] >> i % 4 * 8;
}

/* Returns nonzero if the number doesn't fit. */
static uint32_t from_bytes(uint32_t *words, unsigned count, const uint8_t *bytes, size_t size) {
    uint32_t lost = 0;
    for (; size > 4 * count; size--)
        lost |= *bytes++;
    for (unsigned i = count; i--;) {
        uint32_t word = 0;
        for (; size > 4 * i; size--)
            word = word << 8 | *bytes++;
        words[i] = word;
    }
    return lost;
}

static int read_scalar(curve_t curve, uint32_t *words, const uint8_t *scalar, size_t size) {
    unsigned count = lgf_gf2m_words(curve->field);
    uint32_t lost = from_bytes(words, count, scalar, size), any = 0, borrow = 0;
    for (unsigned i = 0; i < count; i++) {
        uint32_t k = words[i], n = curve->order[i];
        any |= k;
        borrow = ((~k & n) | (~(k ^ n) & (k - n - borrow))) >> 31;
    }
    return borrow & lgf_zero_mask(lost) & ~lgf_zero_mask(any) ? LGF_OK : LGF_ECDH_BAD_SCALAR;
}

/* Validation. */

/* Whether z^2 + z = s has a solution, which is when the trace of s is 0. If so, d is one.
 * It is the half trace, which needs an odd m. Changes T3. */
static bool solve(struct machine *m, unsigned d, unsigned s) {
    half_trace(m, d, s);
    square(m, T3, d, 1);
    add(m, T3, T3, d);
    add(m, T3, T3, s);
    return is_zero(m, T3);
}

/* Checks the point in X and Y. */
static int check_point(struct machine *m, curve_t curve) {
    load(m, T1, curve->a);
    add(m, T1, T1, X);
    square(m, T2, X, 1);
    multiply(m, T2, T2, T1);
    add(m, T3, X, Y);
    multiply(m, T3, T3, Y);
    add(m, T2, T2, T3);
    load(m, T3, curve->b);
    add(m, T2, T2, T3);
    if (!is_zero(m, T2))
        return LGF_ECDH_NOT_ON_CURVE;

    /* The cofactor is 2 or 4, so the subgroup is the points that can be halved once or twice.
     * A point has a half if s^2 + s = x + a has a solution s. The square of a half's x is then
     * y + xs + x. With a cofactor of 4, a is 0, so x has trace 0 and y + xs decides. */
    if (!solve(m, T2, T1))
        return LGF_ECDH_NOT_IN_SUBGROUP;
    if (curve->cofactor == 4) {
        multiply(m, T1, T2, X);
        add(m, T1, T1, Y);
        if (!solve(m, T2, T1))
            return LGF_ECDH_NOT_IN_SUBGROUP;
    }
    return LGF_OK;
}

static int accept_point(struct machine *m, curve_t curve, const struct lgf_ecdh_point *point) {
    if (lgf_gf2m_excess(point->x, degree(curve)) | lgf_gf2m_excess(point->y, degree(curve)))
        return LGF_ERROR_RANGE;
    load(m, X, point->x);
    load(m, Y, point->y);
    return check_point(m, curve);
}

/* Scalar products. */

static bool is_koblitz(curve_t curve) {
    uint32_t others = 0;
    for (unsigned i = 0; i < lgf_gf2m_words(curve->field); i++)
        others |= curve->b[i] ^ (i == 0);
    return !others;
}

/* Leaves the x of the ladder's result, times `factor`, in X1. */
static void recover_x(struct machine *m, unsigned factor) {
    for (; factor > 1; factor /= 2) {
        multiply(m, T3, X1, Z1);
        multiply(m, Z1, Z1, C);
        add(m, X1, X1, Z1);
        square(m, X1, X1, 2);
        square(m, Z1, T3, 1);
    }
    invert(m, T2, Z1, T1);
    multiply(m, X1, X1, T2);
}

/* The core's own error outranks ours, which may follow from it. */
static int finish(struct machine *m, int error) {
    int fault = machine_close(m);
    return fault ? fault : error;
}

/* Gives `product`, or else `secret` for that multiple of it. Its frame is wiped by the caller. */
static __attribute__((noinline)) int compute(curve_t curve, const uint8_t *scalar, size_t size,
                                             const struct lgf_ecdh_point *point,
                                             struct lgf_ecdh_point *product, uint8_t *secret,
                                             unsigned factor) {
    struct machine m;
    element k, x, y;
    int error = read_scalar(curve, k, scalar, size);
    if (error)
        return error;
    machine_open(&m, curve->field);
    if (point) {
        if ((error = accept_point(&m, curve, point)))
            return finish(&m, error);
    } else {
        load(&m, X, curve->generator.x);
        load(&m, Y, curve->generator.y);
    }
    load(&m, C, curve->fourth_root_of_b);
    ladder(&m, k, curve->order_bits, is_koblitz(curve));
    if (product) {
        recover_y(&m);
        store(&m, y, Z1);
    } else {
        recover_x(&m, factor);
    }
    store(&m, x, X1);
    if ((error = finish(&m, LGF_OK)))
        return error;
    if (!product) {
        to_bytes(secret, lgf_ecdh_size(curve), x);
        return LGF_OK;
    }
    for (unsigned i = 0, words = lgf_gf2m_words(curve->field); i < LGF_GF2M_MAX_WORDS; i++) {
        product->x[i] = i < words ? x[i] : 0;
        product->y[i] = i < words ? y[i] : 0;
    }
    return LGF_OK;
}

int lgf_ecdh_multiply(curve_t curve, struct lgf_ecdh_point *product, const uint8_t *scalar,
                      size_t size, const struct lgf_ecdh_point *point) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    int error = compute(curve, scalar, size, point, product, NULL, 1);
    lgf_wipe_stack(STACK_DEPTH);
    return error;
}

int lgf_ecdh_secret(curve_t curve, uint8_t *secret, const uint8_t *scalar, size_t size,
                    const struct lgf_ecdh_point *peer, enum lgf_ecdh_mode mode) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    /* The generator in a peer's place would make the public key the secret. */
    if (!peer || (mode != LGF_ECDH_PLAIN && mode != LGF_ECDH_COFACTOR))
        return LGF_ERROR_RANGE;
    unsigned factor = mode == LGF_ECDH_COFACTOR ? curve->cofactor : 1;
    int error = compute(curve, scalar, size, peer, NULL, secret, factor);
    lgf_wipe_stack(STACK_DEPTH);
    return error;
}

int lgf_ecdh_validate(curve_t curve, const struct lgf_ecdh_point *point) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    struct machine m;
    machine_open(&m, curve->field);
    return finish(&m, accept_point(&m, curve, point));
}

/* SEC 1, sections 2.3.3 and 2.3.4. A compressed point keeps the lowest bit of y/x. */

enum { FORM_INFINITY = 0, FORM_COMPRESSED = 2, FORM_UNCOMPRESSED = 4 };

int lgf_ecdh_encode(curve_t curve, uint8_t *encoding, const struct lgf_ecdh_point *point,
                    enum lgf_ecdh_form form) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    if (form != LGF_ECDH_UNCOMPRESSED && form != LGF_ECDH_COMPRESSED)
        return LGF_ERROR_RANGE;
    struct machine m;
    machine_open(&m, curve->field);
    int error = accept_point(&m, curve, point);
    uint8_t first = FORM_UNCOMPRESSED;
    if (!error && form == LGF_ECDH_COMPRESSED) {
        invert(&m, T2, X, T1);
        multiply(&m, T2, T2, Y);
        first = FORM_COMPRESSED | low_bit(&m, T2);
    }
    if ((error = finish(&m, error)))
        return error;
    size_t size = lgf_ecdh_size(curve);
    encoding[0] = first;
    to_bytes(encoding + 1, size, point->x);
    if (form == LGF_ECDH_COMPRESSED)
        return 1 + size;
    to_bytes(encoding + 1 + size, size, point->y);
    return 1 + 2 * size;
}

/* z = y/x solves z^2 + z = x + a + b/x^2. */
static int decompress(struct machine *m, curve_t curve, struct lgf_ecdh_point *point, bool odd) {
    if (lgf_gf2m_excess(point->x, degree(curve)))
        return LGF_ERROR_RANGE;
    load(m, X, point->x);
    if (is_zero(m, X))
        return LGF_ECDH_NOT_IN_SUBGROUP; /* the point of order 2 */
    invert(m, T2, X, T1);
    square(m, T2, T2, 1);
    load(m, T1, curve->b);
    multiply(m, T2, T2, T1);
    load(m, T1, curve->a);
    add(m, T1, T1, T2);
    add(m, T1, T1, X);
    if (!solve(m, T2, T1))
        return LGF_ECDH_NOT_ON_CURVE;
    multiply(m, Y, T2, X);
    if (low_bit(m, T2) != odd)
        add(m, Y, Y, X);
    store(m, point->y, Y);
    return check_point(m, curve);
}

int lgf_ecdh_decode(curve_t curve, struct lgf_ecdh_point *point, const uint8_t *encoding,
                    size_t size) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    if (!size)
        return LGF_ERROR_LENGTH;
    if (size == 1 && encoding[0] == FORM_INFINITY)
        return LGF_ECDH_INFINITY;
    bool compressed = (encoding[0] & ~1) == FORM_COMPRESSED;
    if (!compressed && encoding[0] != FORM_UNCOMPRESSED)
        return LGF_ECDH_BAD_FORM;
    size_t each = lgf_ecdh_size(curve);
    if (size != 1 + (compressed ? 1 : 2) * each)
        return LGF_ERROR_LENGTH;

    struct lgf_ecdh_point read = {0};
    from_bytes(read.x, lgf_gf2m_words(curve->field), encoding + 1, each);
    if (!compressed)
        from_bytes(read.y, lgf_gf2m_words(curve->field), encoding + 1 + each, each);
    struct machine m;
    machine_open(&m, curve->field);
    int error = finish(&m, compressed ? decompress(&m, curve, &read, encoding[0] & 1)
                                      : accept_point(&m, curve, &read));
    if (!error)
        *point = read;
    return error;
}
