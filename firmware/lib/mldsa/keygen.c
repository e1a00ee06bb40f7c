#include <string.h>

#include "lib/mldsa/internal.h"
#include "support/secret.h"
#include "support/wipe_stack.h"

enum { STACK_BYTES = 640 };

/* The columns and the rows become s1 and s2. */
static void sample_secrets(const struct lgf_mldsa *dsa, const uint32_t seed[HASH / 4]) {
    /* FIPS 204, appendix C, lets RejBoundedPoly give up after 481 bytes. */
    const struct lgf_lattice_sampler bounded = {
        .rate_lanes = RATE_LANES(256 / 8),
        .seed_words = HASH / 4,
        .suffix = SHAKE_SUFFIX << 16,
        .code = LGF_LATTICE_OP_BOUNDED,
        .bits = 4,
        .bytes = 484,
        .b = dsa->eta,
    };
    lgf_lattice_open_samples(SPARE * bounded.bytes);
    for (int slot = 0; slot < SPARE; slot++)
        lgf_lattice_sample(&bounded, slot, seed, slot);
}

/* Not inlined, so that its frame lies where the wipe reaches. */
static __attribute__((noinline)) void keygen(const struct lgf_mldsa *dsa, uint8_t *pk, uint8_t *sk,
                                             const uint8_t *seed) {
    size_t secrets_size = SPARE * LGF_LATTICE_BYTES(dsa->eta_bits);
    struct {
        uint8_t rho[SEED];
        uint32_t secret[HASH / 4];
        uint8_t key[SEED];
    } seeds;
    lgf_lattice_start_hash(RATE_LANES(256 / 8));
    lgf_lattice_absorb(seed, SEED);
    lgf_lattice_end_hash(dsa->k | dsa->l << 8 | SHAKE_SUFFIX << 16, (uint8_t *)&seeds,
                         sizeof seeds);

    sample_secrets(dsa, seeds.secret);
    lgf_lattice_open_output(sk + SK_VECTORS, secrets_size);
    for (int slot = 0; slot < SPARE; slot++)
        lgf_lattice_give(slot, dsa->eta_bits, dsa->eta);
    for (unsigned j = 0; j < dsa->l; j++)
        ORDER(transform, COLUMN(j), 0, 0);

    lgf_lattice_open_samples(lgf_mldsa_matrix_bytes(dsa));
    for (unsigned i = 0; i < dsa->k; i++) {
        lgf_mldsa_multiply_row(dsa, seeds.rho, i, SPARE, ZERO);
        ORDER(scale, ROW(i), ROW(i), SPARE, UNSCALE);
    }

    lgf_lattice_open_output(pk + SEED, dsa->pk_bytes - SEED);
    for (unsigned i = 0; i < dsa->k; i++) {
        ORDER(round, SPARE, ZERO, ROW(i), (Q - 1) >> T0_BITS);
        lgf_lattice_give(SPARE, T1_BITS, 0);
        ORDER(scale, ROW(i), ROW(i), SPARE, Q - (1 << T0_BITS));
    }
    lgf_lattice_open_output(sk + SK_VECTORS + secrets_size, dsa->k * LGF_LATTICE_BYTES(T0_BITS));
    for (unsigned i = 0; i < dsa->k; i++)
        lgf_lattice_give(ROW(i), T0_BITS, 1 << (T0_BITS - 1));
    ORDER(wipe, SPARE, 0, 0);

    memcpy(pk, seeds.rho, SEED);
    memcpy(sk, seeds.rho, SEED);
    memcpy(sk + SK_K, seeds.key, SEED);
    lgf_mldsa_hash(sk + SK_TR, HASH, pk, dsa->pk_bytes, NULL, 0);
}

int lgf_mldsa_keygen(const struct lgf_mldsa *mldsa, uint8_t *pk, size_t pk_size, uint8_t *sk,
                     size_t sk_size, const uint8_t seed[LGF_MLDSA_SEED_BYTES]) {
    if (!mldsa || pk_size != mldsa->pk_bytes || sk_size != mldsa->sk_bytes)
        return LGF_ERROR_LENGTH;
    lgf_current_sponge = NULL;
    lgf_lattice_begin(LGF_LATTICE_DSA);
    keygen(mldsa, pk, sk, seed);
    lgf_wipe_stack(STACK_BYTES);
    int error = lgf_lattice_end();
    if (error) {
        lgf_wipe(pk, pk_size);
        lgf_wipe(sk, sk_size);
    }
    return error;
}
