/* The KEM: the encryption scheme under the salted Fujisaki-Okamoto transform. */

#include <string.h>

#include "drivers/hqc.h"
#include "drivers/simd.h"
#include "lib/hqc/pke.h"
#include "support/secret.h"
#include "support/wipe_stack.h"

#define SIZES(level) LGF_HQC##level##_PK_BYTES, LGF_HQC##level##_SK_BYTES, LGF_HQC##level##_CT_BYTES
#define LEVEL(level, n, ...) {level, SIZES(level), n, __VA_ARGS__, UINT32_MAX / n},
static const struct lgf_hqc levels[] = {LGF_HQC_PARAMETERS(LEVEL)};

const struct lgf_hqc *lgf_hqc_level(unsigned level) {
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (levels[i].level == level)
            return &levels[i];
    return NULL;
}

static void hash_key(struct job *job, uint8_t hashed_pk[SEED], const uint8_t *pk) {
    start_hash(job, LGF_SHA3_256, pk, job->hqc->pk_bytes);
    digest(job, DOMAIN_H, hashed_pk, SEED);
}

/* The deterministic part of encapsulation, which decapsulation repeats. */
static uint32_t seal(struct job *job, struct sink sink, uint8_t ss[SS], const uint8_t *pk,
                     const uint8_t hashed_pk[SEED], const uint8_t *m, const uint8_t salt[SALT]) {
    _Alignas(4) uint8_t ss_and_theta[SS + SEED];
    start_hash(job, LGF_SHA3_512, hashed_pk, SEED);
    absorb(job, m, job->hqc->k);
    absorb(job, salt, SALT);
    digest(job, DOMAIN_G, ss_and_theta, sizeof ss_and_theta);
    memcpy(ss, ss_and_theta, SS);
    return PKE(job, encrypt)(job, sink, pk, m, ss_and_theta + SS);
}

/* The three operations. They aren't inlined, so that their frames lie where the wipe reaches. */

static __attribute__((noinline)) void keygen(struct job *job, uint8_t *pk, uint8_t *sk,
                                             const uint8_t seed[SEED]) {
    uint8_t *sigma = sk + job->hqc->pk_bytes + SEED;
    _Alignas(4) uint8_t seed_pke[SEED], seeds[2 * SEED];
    const uint8_t *seed_dk = seeds, *seed_ek = seeds + SEED;
    start_xof(job, seed);
    squeeze(job, seed_pke, SEED);
    squeeze(job, sigma, job->hqc->k);
    end_hash(job);

    start_hash(job, LGF_SHA3_512, seed_pke, SEED);
    digest(job, DOMAIN_I, seeds, sizeof seeds);

    PKE(job, start_key)(job, seed_dk, seed_ek);
    memcpy(pk, seed_ek, SEED);
    memcpy(sk, seed_ek, SEED);
    memcpy(sk + job->hqc->pk_bytes, seed_dk, SEED);
    memcpy(sigma + job->hqc->k, seed, SEED);
    PKE(job, end_key)(job, pk + SEED, sk + SEED);
}

static __attribute__((noinline)) void encaps(struct job *job, uint8_t *ct, uint8_t ss[SS],
                                             const uint8_t *pk, const uint8_t *m,
                                             const uint8_t salt[SALT]) {
    _Alignas(4) uint8_t hashed_pk[SEED];
    hash_key(job, hashed_pk, pk);
    seal(job, (struct sink){.output = ct}, ss, pk, hashed_pk, m, salt);
    memcpy(ct + job->hqc->ct_bytes - SALT, salt, SALT);
}

static __attribute__((noinline)) void decaps(struct job *job, uint8_t ss[SS], const uint8_t *ct,
                                             const uint8_t *sk) {
    const struct lgf_hqc *hqc = job->hqc;
    const uint8_t *seed_dk = sk + hqc->pk_bytes, *sigma = seed_dk + SEED;
    _Alignas(4) uint8_t hashed_pk[SEED], rejection[SS], word[HQC_MAX_N1], m[HQC_MAX_K];

    PKE(job, start_decrypt)(job, ct, seed_dk);
    hash_key(job, hashed_pk, sk);
    PKE(job, start_decode)(job);
    start_hash(job, LGF_SHA3_256, hashed_pk, SEED);
    absorb(job, sigma, hqc->k);
    absorb(job, ct, hqc->ct_bytes);
    digest(job, DOMAIN_J, rejection, SS);
    PKE(job, end_decrypt)(job, word, ct);
    lgf_hqc_rs_decode(hqc, m, word);

    const uint8_t *salt = ct + hqc->ct_bytes - SALT;
    uint32_t difference = seal(job, (struct sink){.expected = ct}, ss, sk, hashed_pk, m, salt);
    uint32_t valid = lgf_zero_mask(difference);
    for (unsigned i = 0; i < SS; i++)
        ss[i] = rejection[i] ^ (valid & (rejection[i] ^ ss[i]));
}

/* Checks the arguments. `pk` is NULL where there is none yet. */
static int begin(struct job *job, const struct lgf_hqc *hqc, bool right_sizes, const uint8_t *pk) {
    if (!right_sizes)
        return LGF_ERROR_LENGTH;
    if (!lgf_hqc_fits(hqc))
        return LGF_ERROR_UNSUPPORTED;
    if (pk && pk[hqc->pk_bytes - 1] >> hqc->n % 8)
        return LGF_ERROR_RANGE;
    job->hqc = hqc;
    if (lgf_hqc_on_core(hqc))
        lgf_hqc_vector_start(hqc->n);
    job->error = lgf_polymul_begin(hqc->n);
    return LGF_OK;
}

static size_t stack_bytes(const struct lgf_hqc *hqc) {
    return LGF_HAS_KECCAK && lgf_hqc_on_core(hqc) ? HQC_STACK_BYTES_ON_CORES : HQC_STACK_BYTES;
}

static int end(struct job *job, uint8_t *first, size_t first_size, uint8_t *second,
               size_t second_size) {
    if (lgf_hqc_on_core(job->hqc))
        lgf_hqc_vector_wipe();
    lgf_simd_wipe();
    note(job, lgf_polymul_wipe());
    if (lgf_hqc_on_core(job->hqc))
        note(job, lgf_hqc_vector_end());
    if (job->error) {
        lgf_wipe(first, first_size);
        lgf_wipe(second, second_size);
    }
    return job->error;
}

int lgf_hqc_keygen_seeded(const struct lgf_hqc *hqc, uint8_t *pk, size_t pk_size, uint8_t *sk,
                          size_t sk_size, const uint8_t seed[SEED]) {
    struct job job;
    int error = begin(&job, hqc, hqc && pk_size == hqc->pk_bytes && sk_size == hqc->sk_bytes, NULL);
    if (error)
        return error;
    keygen(&job, pk, sk, seed);
    error = end(&job, pk, pk_size, sk, sk_size);
    lgf_wipe_stack(stack_bytes(hqc));
    return error;
}

int lgf_hqc_encaps_seeded(const struct lgf_hqc *hqc, uint8_t *ct, size_t ct_size, uint8_t ss[SS],
                          const uint8_t *pk, size_t pk_size, const uint8_t *m, size_t m_size,
                          const uint8_t salt[SALT]) {
    struct job job;
    bool right_sizes =
        hqc && ct_size == hqc->ct_bytes && pk_size == hqc->pk_bytes && m_size == hqc->k;
    int error = begin(&job, hqc, right_sizes, pk);
    if (error)
        return error;
    encaps(&job, ct, ss, pk, m, salt);
    error = end(&job, ct, ct_size, ss, SS);
    lgf_wipe_stack(stack_bytes(hqc));
    return error;
}

int lgf_hqc_decaps(const struct lgf_hqc *hqc, uint8_t ss[SS], const uint8_t *ct, size_t ct_size,
                   const uint8_t *sk, size_t sk_size) {
    struct job job;
    int error = begin(&job, hqc, hqc && ct_size == hqc->ct_bytes && sk_size == hqc->sk_bytes, sk);
    if (error)
        return error;
    decaps(&job, ss, ct, sk);
    error = end(&job, ss, SS, ss, 0);
    lgf_wipe_stack(stack_bytes(hqc));
    return error;
}
