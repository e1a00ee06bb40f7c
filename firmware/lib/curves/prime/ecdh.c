#include "lib/curves/prime/internal.h"
#include "support/wipe_stack.h"

/* Writes the product's x, and its y after it if `whole`. The callers wipe its frame. */
static __attribute__((noinline)) int multiply(const struct lgf_ec_curve *curve, uint8_t *output,
                                              const uint8_t *scalar, size_t scalar_size,
                                              const uint8_t *point, size_t point_size, bool whole) {
    struct lgf_ec_job job;
    lgf_number k, x, y;
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    if (!lgf_ec_read_scalar(curve, k, scalar, scalar_size))
        return LGF_EC_BAD_SCALAR;
    lgf_ec_open(&job, curve, LGF_EC_P);
    int error = point ? lgf_ec_load(&job, point, point_size) : LGF_OK;
    if (!error) {
        lgf_ec_recode(curve, k, k, !point);
        lgf_ec_times(&job, k, !point);
        lgf_ec_store(&job, x, whole ? y : NULL);
    }
    if ((error = lgf_ec_close(&job, error)))
        return error;
    lgf_ec_write(curve, output, x);
    if (whole)
        lgf_ec_write(curve, output + curve->size, y);
    return LGF_OK;
}

enum { STACK = 384 + LGF_EC_STACK };

int lgf_ec_multiply(const struct lgf_ec_curve *curve, uint8_t *product, const uint8_t *scalar,
                    size_t scalar_size, const uint8_t *point, size_t point_size) {
    int error = multiply(curve, product + 1, scalar, scalar_size, point, point_size, true);
    lgf_wipe_stack(STACK);
    if (!error)
        product[0] = 4;
    return error;
}

int lgf_ec_secret(const struct lgf_ec_curve *curve, uint8_t *secret, const uint8_t *scalar,
                  size_t scalar_size, const uint8_t *peer, size_t peer_size) {
    if (!peer)
        return LGF_ERROR_LENGTH;
    int error = multiply(curve, secret, scalar, scalar_size, peer, peer_size, false);
    lgf_wipe_stack(STACK);
    return error;
}
