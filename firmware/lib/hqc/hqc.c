/* The KEM: the encryption scheme under the salted Fujisaki-Okamoto transform. */

#include <string.h>

#include "drivers/hqc.h"
#include "drivers/simd.h"
#include "lib/hqc/pke.h"
#include "support/little_endian.h"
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

/* Ends a hash whose `last` piece has been absorbed. */
static void digest(struct job *job, void *output, enum domain domain, const uint8_t *last,
                   size_t size) {
    lgf_hqc_close_hash(job, domain, last, size);
    lgf_hqc_squeeze(job, output, SEED);
    lgf_hqc_end_hash(job);
}

/* The deterministic part of encapsulation, which decapsulation repeats. */
static uint32_t seal(struct job *job, struct sink sink, void *ss, const uint8_t *pk,
                     const uint8_t hashed_pk[SEED], const uint8_t *m, const uint8_t salt[SALT]) {
    _Alignas(4) uint8_t theta[SEED];
    lgf_hqc_start_hash(job, STRENGTH_512, hashed_pk, SEED);
    lgf_hqc_absorb(job, m, job->hqc->k);
    lgf_hqc_absorb(job, salt, SALT);
    lgf_hqc_close_hash(job, DOMAIN_G, NULL, 0);
    lgf_hqc_squeeze(job, ss, SS);
    lgf_hqc_squeeze(job, theta, SEED);
    lgf_hqc_end_hash(job);
    return PKE(job, encrypt)(job, sink, pk, m, theta);
}

/* The three operations. They aren't inlined, so that their frames lie where the wipe reaches. */

static __attribute__((noinline)) void keygen(struct job *job, uint8_t *pk, uint8_t *sk,
                                             const uint8_t seed[SEED]) {
    uint8_t *sigma = sk + job->hqc->pk_bytes + SEED;
    _Alignas(4) uint8_t seed_pke[SEED], seeds[2 * SEED];
    const uint8_t *seed_dk = seeds, *seed_ek = seeds + SEED;
    lgf_hqc_start_xof(job, seed);
    lgf_hqc_squeeze(job, seed_pke, SEED);
    lgf_hqc_squeeze(job, sigma, job->hqc->k);
    lgf_hqc_end_hash(job);

    lgf_hqc_start_hash(job, STRENGTH_512, seed_pke, SEED);
    lgf_hqc_close_hash(job, DOMAIN_I, NULL, 0);
    lgf_hqc_squeeze(job, seeds, sizeof seeds);
    lgf_hqc_end_hash(job);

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
    lgf_hqc_start_hash(job, STRENGTH_256, pk, job->hqc->pk_bytes);
    digest(job, hashed_pk, DOMAIN_H, pk, job->hqc->pk_bytes);
    seal(job, (struct sink){.output = ct}, ss, pk, hashed_pk, m, salt);
    memcpy(ct + job->hqc->ct_bytes - SALT, salt, SALT);
}

static __attribute__((noinline)) void decaps(struct job *job, uint8_t ss[SS], const uint8_t *ct,
                                             const uint8_t *sk) {
    const struct lgf_hqc *hqc = job->hqc;
    const uint8_t *seed_dk = sk + hqc->pk_bytes, *sigma = seed_dk + SEED;
    _Alignas(4) uint8_t hashed_pk[SEED], m[HQC_MAX_K], word[HQC_MAX_N1];
    uint32_t rejection[SS / 4], secret[SS / 4];

    PKE(job, start_decrypt)(job, ct, seed_dk);
    lgf_hqc_start_hash(job, STRENGTH_256, sk, hqc->pk_bytes);
    PKE(job, start_decode)(job);
    digest(job, hashed_pk, DOMAIN_H, sk, hqc->pk_bytes);
    lgf_hqc_start_hash(job, STRENGTH_256, hashed_pk, SEED);
    lgf_hqc_absorb(job, sigma, hqc->k);
    lgf_hqc_absorb_behind(job, ct, hqc->ct_bytes);
    PKE(job, end_decrypt)(job, word, ct);
    lgf_hqc_rs_decode(hqc, m, word);
    digest(job, rejection, DOMAIN_J, ct, hqc->ct_bytes);

    const uint8_t *salt = ct + hqc->ct_bytes - SALT;
    uint32_t difference = seal(job, (struct sink){.expected = ct}, secret, sk, hashed_pk, m, salt);
    uint32_t valid = lgf_zero_mask(difference);
    for (unsigned i = 0; i < SS / 4; i++)
        lgf_store_le32(ss + 4 * i, rejection[i] ^ (valid & (rejection[i] ^ secret[i])));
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

/* The cores then wipe themselves while the caller wipes its stack. */
static __attribute__((noinline)) void start_wiping(struct job *job) {
    if (lgf_hqc_on_core(job->hqc))
        lgf_hqc_vector_wipe();
    lgf_simd_wipe();
    note(job, lgf_polymul_start_wipe());
}

static __attribute__((noinline)) int end(struct job *job, uint8_t *first, size_t first_size,
                                         uint8_t *second, size_t second_size) {
    note(job, lgf_polymul_wait());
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
    start_wiping(&job);
    lgf_wipe_stack(stack_bytes(hqc));
    return end(&job, pk, pk_size, sk, sk_size);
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
    start_wiping(&job);
    lgf_wipe_stack(stack_bytes(hqc));
    return end(&job, ct, ct_size, ss, SS);
}

int lgf_hqc_decaps(const struct lgf_hqc *hqc, uint8_t ss[SS], const uint8_t *ct, size_t ct_size,
                   const uint8_t *sk, size_t sk_size) {
    struct job job;
    int error = begin(&job, hqc, hqc && ct_size == hqc->ct_bytes && sk_size == hqc->sk_bytes, sk);
    if (error)
        return error;
    decaps(&job, ss, ct, sk);
    start_wiping(&job);
    lgf_wipe_stack(stack_bytes(hqc));
    return end(&job, ss, SS, ss, 0);
}
