#include "lib/ecdsa.h"

#include "lib/curves/prime/internal.h"
#include "lib/fp/signed_digits.h"
#include "lib/hashes/sha2/internal.h"
#include "support/wipe_stack.h"
#include "support/words.h"

/* The hash's leading bytes, modulo the order. */
static void read_hash(const struct lgf_ec_curve *curve, lgf_number z, const uint8_t *hash,
                      size_t size) {
    unsigned words = lgf_ec_words(curve);
    lgf_number less;
    lgf_ec_read(z, hash, size < curve->size ? size : curve->size);
    uint32_t borrow = lgf_number_subtract(less, z, lgf_ec_number(curve, LGF_EC_ORDER), words);
    lgf_number_choose(z, less, borrow - 1, words);
}

/* How deep find_nonce goes, and how deep sign does without it. */
enum { NONCE_STACK = 640 + LGF_EC_STACK, SIGN_STACK = 384 + LGF_EC_STACK };

/* RFC 6979's nonces are the output of HMAC_DRBG, seeded with the key and the hash. On P-256, one in
 * 2^32 is out of range. The time shows that, but says nothing of the one that replaces it. */
static __attribute__((noinline)) void find_nonce(const struct lgf_ec_curve *curve, lgf_number k,
                                                 const lgf_number d, const lgf_number z,
                                                 size_t hash_size, unsigned rejected) {
    struct lgf_drbg drbg;
    uint8_t bytes[2 * LGF_EC_MAX_SIZE];
    lgf_ec_write(curve, bytes, d);
    lgf_ec_write(curve, bytes + curve->size, z);
    lgf_drbg_seed(&drbg, hash_size, bytes, 2 * curve->size, NULL, 0);
    for (;; lgf_drbg_update(&drbg, NULL, 0, NULL, 0)) {
        lgf_drbg_output(&drbg, bytes, curve->size);
        if (lgf_ec_read_scalar(curve, k, bytes, curve->size) && !rejected--)
            return;
    }
}

/* Brings the curve's constants and its whole comb into the data cache, whose lines have 8 words. */
static void prefetch_numbers(const struct lgf_ec_curve *curve) {
    const uint32_t *end = lgf_ec_number(curve, LGF_EC_COMB + 2 * LGF_DIGIT_VALUES);
    for (const volatile uint32_t *word = curve->numbers; word < end; word += 8)
        (void)*word;
}

/* r = the x of kG, and s = (z + rd)/k. A nonce is rejected if either is zero. */
static __attribute__((noinline)) int sign(const struct lgf_ec_curve *curve, uint8_t *signature,
                                          const uint8_t *key, size_t key_size, const uint8_t *hash,
                                          size_t hash_size) {
    enum { R, S, Z, K = LGF_EC_KEPT };
    const uint32_t *order = lgf_ec_number(curve, LGF_EC_ORDER);
    unsigned words = lgf_ec_words(curve), rejected = 0;
    struct lgf_ec_job job;
    struct lgf_fp *field = &job.field;
    lgf_number d, z, k, r;
    uint32_t *s = k;
    if (!lgf_ec_read_scalar(curve, d, key, key_size))
        return LGF_EC_BAD_SCALAR;
    read_hash(curve, z, hash, hash_size);
    do {
        find_nonce(curve, k, d, z, hash_size, rejected++);
        /* 1/k comes first, since the CPU then has work to do meanwhile. */
        lgf_ec_open(&job, curve, LGF_EC_ORDER);
        lgf_field_load(field, K, k);
        lgf_field_begin_inverse(K, order, words);
        lgf_wipe_stack(NONCE_STACK);
        lgf_ec_recode(curve, k, k, true);
        prefetch_numbers(curve);
        lgf_field_end_power(K);

        lgf_field_reopen(field, lgf_ec_number(curve, LGF_EC_P));
        lgf_ec_times(&job, k, true);
        lgf_ec_store(&job, r, NULL);

        /* A product of a plain value and one in Montgomery form is plain. */
        lgf_field_reopen(field, order);
        lgf_mpint_write(R, r, words);
        lgf_mpint_write(Z, z, words);
        lgf_field_load(field, S, d);
        lgf_mpint_copy(R, R);
        lgf_mpint_mul(S, S, R);
        lgf_mpint_add(S, S, Z);
        lgf_mpint_mul(S, S, K);
        lgf_mpint_read(r, R, words);
        lgf_mpint_read(s, S, words);
        int error = lgf_ec_close(&job, LGF_OK);
        if (error)
            return error;
    } while (lgf_number_zero_mask(r, words) | lgf_number_zero_mask(s, words));
    lgf_ec_write(curve, signature, r);
    lgf_ec_write(curve, signature + curve->size, s);
    return LGF_OK;
}

int lgf_ecdsa_sign(const struct lgf_ec_curve *curve, uint8_t *signature, const uint8_t *key,
                   size_t key_size, const uint8_t *hash, size_t hash_size) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    if (!lgf_sha2_exists(hash_size))
        return LGF_ERROR_LENGTH;
    int error = sign(curve, signature, key, key_size, hash, hash_size);
    lgf_wipe_stack(SIGN_STACK);
    return error;
}

int lgf_ecdsa_lower_s(const struct lgf_ec_curve *curve, uint8_t *signature) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    unsigned words = lgf_ec_words(curve);
    lgf_number s, negated, difference;
    if (!lgf_ec_read_scalar(curve, s, signature + curve->size, curve->size))
        return LGF_ERROR_RANGE;
    lgf_number_subtract(negated, lgf_ec_number(curve, LGF_EC_ORDER), s, words);
    lgf_number_choose(s, negated, -lgf_number_subtract(difference, negated, s, words), words);
    lgf_ec_write(curve, signature + curve->size, s);
    return LGF_OK;
}

/* u1 = u1/s, and u2 = r/s. */
static int divide(const struct lgf_ec_curve *curve, lgf_number u1, lgf_number u2,
                  const lgf_number r, const lgf_number s) {
    enum { U1, U2, S };
    struct lgf_ec_job job;
    unsigned words = lgf_ec_words(curve);
    lgf_ec_open(&job, curve, LGF_EC_ORDER);
    lgf_mpint_write(U1, u1, words);
    lgf_mpint_write(U2, r, words);
    lgf_field_load(&job.field, S, s);
    lgf_field_begin_inverse(S, lgf_ec_number(curve, LGF_EC_ORDER), words);
    lgf_field_end_power(S);
    lgf_mpint_mul(U1, U1, S);
    lgf_mpint_mul(U2, U2, S);
    lgf_mpint_read(u1, U1, words);
    lgf_mpint_read(u2, U2, words);
    return lgf_ec_close(&job, LGF_OK);
}

/* Whether the point is finite, with an x of r modulo the order: r itself, or r + n if that is below
 * p. Comparing X with x Z^2 spares a division. */
static bool has_x(struct lgf_ec_job *job, lgf_number r) {
    enum { SQUARE = LGF_EC_SCRATCH, T };
    struct lgf_fp *field = &job->field;
    if (lgf_fp_zero_mask(field, LGF_EC_Z))
        return false;
    lgf_mpint_sqr(SQUARE, LGF_EC_Z);
    do {
        lgf_field_load(field, T, r);
        lgf_mpint_mul(T, T, SQUARE);
        lgf_mpint_sub(T, T, LGF_EC_X);
        if (lgf_fp_zero_mask(field, T))
            return true;
    } while (!lgf_number_add(r, r, lgf_ec_number(job->curve, LGF_EC_ORDER), field->words) &&
             lgf_words_less(r, lgf_ec_number(job->curve, LGF_EC_P), field->words));
    return false;
}

int lgf_ecdsa_verify_vartime(const struct lgf_ec_curve *curve, const uint8_t *signature,
                             size_t signature_size, const uint8_t *point, size_t point_size,
                             const uint8_t *hash, size_t hash_size) {
    if (!curve)
        return LGF_ERROR_UNSUPPORTED;
    size_t size = curve->size;
    if (!lgf_sha2_exists(hash_size) || signature_size != 2 * size)
        return LGF_ERROR_LENGTH;
    lgf_number r, s, u1, u2;
    if (!lgf_ec_read_scalar(curve, r, signature, size) ||
        !lgf_ec_read_scalar(curve, s, signature + size, size))
        return LGF_ECDSA_FORGED;
    read_hash(curve, u1, hash, hash_size);
    int error = divide(curve, u1, u2, r, s);
    if (error)
        return error;

    struct lgf_ec_job job;
    lgf_ec_open(&job, curve, LGF_EC_P);
    if ((error = lgf_ec_load(&job, point, point_size)))
        return lgf_ec_close(&job, error);
    lgf_ec_recode(curve, u2, u2, false);
    lgf_ec_times(&job, u2, false);
    if (!lgf_number_zero_mask(u1, job.field.words)) {
        lgf_ec_keep();
        lgf_ec_recode(curve, u1, u1, true);
        lgf_ec_times(&job, u1, true);
        lgf_ec_add_kept(&job);
    }
    return lgf_ec_close(&job, has_x(&job, r) ? LGF_OK : LGF_ECDSA_FORGED);
}
