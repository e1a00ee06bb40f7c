/* Scalars and points between bytes and the core, with their validation. */

#include "lib/curves/prime/internal.h"
#include "support/big_endian.h"
#include "support/secret.h"
#include "support/words.h"

enum { X = LGF_EC_X, Y = LGF_EC_Y, Z = LGF_EC_Z, A = LGF_EC_SCRATCH, B };

void lgf_ec_open(struct lgf_ec_job *job, const struct lgf_ec_curve *curve, unsigned modulus) {
    job->curve = curve;
    lgf_field_open(&job->field, lgf_ec_number(curve, modulus), lgf_ec_words(curve));
}

int lgf_ec_close(struct lgf_ec_job *job, int error) {
    int closing = lgf_fp_close(&job->field);
    return closing ? closing : error;
}

void lgf_ec_read(lgf_number number, const uint8_t *bytes, size_t size) {
    uint32_t *end = number + LGF_EC_MAX_SIZE / 4, top = 0;
    for (; size >= 4; size -= 4)
        *number++ = lgf_load_be32(bytes + size - 4);
    while (size--)
        top = top << 8 | *bytes++;
    for (; number < end; top = 0)
        *number++ = top;
}

void lgf_ec_write(const struct lgf_ec_curve *curve, uint8_t *bytes, const lgf_number number) {
    for (const uint32_t *next = number + lgf_ec_words(curve); next > number; bytes += 4)
        lgf_store_be32(bytes, *--next);
}

bool lgf_ec_read_scalar(const struct lgf_ec_curve *curve, lgf_number scalar, const uint8_t *bytes,
                        size_t size) {
    uint32_t excess = 0, words = lgf_ec_words(curve);
    for (; size > curve->size; size--)
        excess |= *bytes++;
    lgf_ec_read(scalar, bytes, size);
    lgf_number difference;
    uint32_t below =
        lgf_number_subtract(difference, scalar, lgf_ec_number(curve, LGF_EC_ORDER), words);
    return below & lgf_zero_mask(excess) & ~lgf_number_zero_mask(scalar, words);
}

static bool load_coordinate(struct lgf_ec_job *job, unsigned d, const uint8_t *bytes) {
    lgf_number number;
    lgf_ec_read(number, bytes, job->curve->size);
    lgf_field_load(&job->field, d, number);
    return lgf_words_less(number, lgf_ec_number(job->curve, LGF_EC_P), job->field.words);
}

/* Y = the root of A whose lowest bit is `odd`, if any. As p = 3 mod 4, it is ±A^((p + 1)/4). */
static void take_root(struct lgf_ec_job *job, unsigned odd) {
    struct lgf_fp *field = &job->field;
    lgf_number number = {1};
    lgf_number_add(number, number, lgf_ec_number(job->curve, LGF_EC_P), field->words);
    lgf_number_shift_right(number, number, 2, field->words);
    lgf_field_begin_power(A, number, field->words);
    lgf_field_end_power(Y);
    lgf_field_store(field, number, Y);
    if (number[0] % 2 != odd) {
        lgf_mpint_sub(B, Y, Y);
        lgf_mpint_sub(Y, B, Y);
    }
}

/* The curves have no cofactor, so every point on one has the generator's order. */
int lgf_ec_load(struct lgf_ec_job *job, const uint8_t *point, size_t size) {
    const struct lgf_ec_curve *curve = job->curve;
    if (!size)
        return LGF_ERROR_LENGTH;
    if (size == 1 && point[0] == 0)
        return LGF_EC_INFINITY;
    if (point[0] < 2 || point[0] > 4)
        return LGF_EC_BAD_FORM;
    bool compressed = point[0] != 4;
    if (size != 1 + (compressed ? 1 : 2) * curve->size)
        return LGF_ERROR_LENGTH;
    if (!load_coordinate(job, X, point + 1) ||
        (!compressed && !load_coordinate(job, Y, point + 1 + curve->size)))
        return LGF_ERROR_RANGE;

    lgf_mpint_copy(Z, LGF_FP_ONE);
    lgf_field_load(&job->field, B, lgf_ec_number(curve, LGF_EC_B));
    lgf_mpint_sqr(A, X);
    for (int a = curve->a; a < 0; a++)
        lgf_mpint_sub(A, A, LGF_FP_ONE);
    lgf_mpint_mul(A, A, X);
    lgf_mpint_add(A, A, B);
    if (compressed)
        take_root(job, point[0] % 2);
    lgf_mpint_sqr(B, Y);
    lgf_mpint_sub(B, B, A);
    return lgf_fp_zero_mask(&job->field, B) ? LGF_OK : LGF_EC_NOT_ON_CURVE;
}

void lgf_ec_store(struct lgf_ec_job *job, lgf_number x, lgf_number y) {
    lgf_field_begin_inverse(Z, lgf_ec_number(job->curve, LGF_EC_P), job->field.words);
    lgf_field_end_power(A);
    lgf_mpint_sqr(B, A);
    lgf_mpint_mul(Y, Y, A);
    lgf_mpint_mul(X, X, B);
    lgf_mpint_mul(Y, Y, B);
    lgf_field_store(&job->field, x, X);
    if (y)
        lgf_field_store(&job->field, y, Y);
}

int lgf_ec_convert_vartime(const struct lgf_ec_curve *curve, uint8_t *encoding,
                           enum lgf_ec_form form, const uint8_t *point, size_t point_size) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    if (form != LGF_EC_UNCOMPRESSED && form != LGF_EC_COMPRESSED)
        return LGF_ERROR_RANGE;
    struct lgf_ec_job job;
    lgf_number x, y;
    lgf_ec_open(&job, curve, LGF_EC_P);
    int error = lgf_ec_load(&job, point, point_size);
    if (!error) {
        lgf_field_store(&job.field, x, X);
        lgf_field_store(&job.field, y, Y);
    }
    if ((error = lgf_ec_close(&job, error)))
        return error;
    lgf_ec_write(curve, encoding + 1, x);
    if (form == LGF_EC_COMPRESSED) {
        encoding[0] = 2 + y[0] % 2;
        return 1 + curve->size;
    }
    encoding[0] = 4;
    lgf_ec_write(curve, encoding + 1 + curve->size, y);
    return 1 + 2 * curve->size;
}
