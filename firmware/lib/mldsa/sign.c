/* The core has no room for the matrix or the private key, so each attempt reads them again. */

#include <string.h>

#include "lib/mldsa/internal.h"
#include "support/secret.h"
#include "support/wipe_stack.h"

/* With a sound key, all of these fail with a chance below 2^-256. */
enum { MOST_ATTEMPTS = 1000 };
enum { STACK_BYTES = 2176 };

/* The columns become the transform of y, and the rows w. */
static void mask(const struct lgf_mldsa *dsa, const uint8_t *rho, const uint32_t seed[HASH / 4],
                 unsigned attempt) {
    const struct lgf_lattice_sampler expand_mask = {
        .rate_lanes = RATE_LANES(256 / 8),
        .seed_words = HASH / 4,
        .suffix = SHAKE_SUFFIX << 16,
        .code = LGF_LATTICE_OP_UNPACK,
        .bits = dsa->z_bits,
        .bytes = LGF_LATTICE_BYTES(dsa->z_bits),
        .b = gamma1(dsa),
    };
    lgf_lattice_open_samples(z_bytes(dsa) + lgf_mldsa_matrix_bytes(dsa));
    for (unsigned j = 0; j < dsa->l; j++) {
        lgf_lattice_sample(&expand_mask, COLUMN(j), seed, attempt * dsa->l + j);
        ORDER(transform, COLUMN(j), 0, 0);
    }
    for (unsigned i = 0; i < dsa->k; i++) {
        lgf_mldsa_multiply_row(dsa, rho, i, ROW(i), ZERO);
        ORDER(scale, ROW(i), ZERO, ROW(i), UNSCALE);
    }
}

/* d = 256 times the inverse transform of s + the challenge times the input's next polynomial. */
static void multiply_secret(const struct lgf_mldsa *dsa, unsigned bits, uint32_t bound, unsigned d,
                            unsigned s) {
    lgf_lattice_take(LGF_LATTICE_OP_UNPACK, SPARE, bits, bound);
    ORDER(transform, SPARE, 0, 0);
    ORDER(multiply, d, s, SPARE);
    ORDER(invert, d, 0, 0);
}

/* Each of the three tests returns the verdict. The likeliest to fail comes first. */

/* The rows become w - c s2. */
static uint32_t test_low_bits(const struct lgf_mldsa *dsa, const uint8_t *s2) {
    lgf_lattice_open_input(s2, dsa->k * LGF_LATTICE_BYTES(dsa->eta_bits));
    for (unsigned i = 0; i < dsa->k; i++) {
        multiply_secret(dsa, dsa->eta_bits, dsa->eta, SPARE, ZERO);
        ORDER(scale, ROW(i), ROW(i), SPARE, Q - UNSCALE);
        ORDER(compress, SPARE, ZERO, ROW(i), dsa->m);
        ORDER(scale, SPARE, ROW(i), SPARE, Q - 2 * dsa->gamma2);
        ORDER(check, SPARE, 0, 0, dsa->gamma2 - beta(dsa) - 1);
    }
    return lgf_lattice_verdict();
}

/* The columns become z. */
static uint32_t test_response(const struct lgf_mldsa *dsa, const uint8_t *s1) {
    lgf_lattice_open_input(s1, dsa->l * LGF_LATTICE_BYTES(dsa->eta_bits));
    for (unsigned j = 0; j < dsa->l; j++) {
        multiply_secret(dsa, dsa->eta_bits, dsa->eta, COLUMN(j), COLUMN(j));
        ORDER(scale, COLUMN(j), ZERO, COLUMN(j), UNSCALE);
        ORDER(check, COLUMN(j), 0, 0, gamma1(dsa) - beta(dsa) - 1);
    }
    return lgf_lattice_verdict();
}

/* With no table, which would show the word. */
static unsigned count_ones(uint32_t word) {
    word -= word >> 1 & 0x55555555;
    word = (word & 0x33333333) + (word >> 2 & 0x33333333);
    word = (word + (word >> 4)) & 0x0f0f0f0f;
    word += word >> 8;
    return (word + (word >> 16)) & 0xff;
}

static uint32_t test_hints(const struct lgf_mldsa *dsa, const uint8_t *t0, struct hints *hints) {
    lgf_lattice_open_input(t0, dsa->k * LGF_LATTICE_BYTES(T0_BITS));
    for (unsigned i = 0; i < dsa->k; i++) {
        multiply_secret(dsa, T0_BITS, 1 << (T0_BITS - 1), SPARE, ZERO);
        ORDER(scale, SPARE, ZERO, SPARE, UNSCALE);
        ORDER(check, SPARE, 0, 0, dsa->gamma2 - 1);
        ORDER(scale, SPARE, ROW(i), SPARE, 1);
        /* The two high parts are equal or neighbours mod m, which is even. So the hint is the
         * lowest bit of their sum. */
        ORDER(compress, SPARE, ZERO, SPARE, dsa->m);
        ORDER(compress, ROW(i), SPARE, ROW(i), dsa->m);
    }
    lgf_lattice_open_output((uint8_t *)hints, dsa->k * sizeof *hints->rows);
    for (unsigned i = 0; i < dsa->k; i++)
        lgf_lattice_give(ROW(i), 1, 0);
    uint32_t verdict = lgf_lattice_verdict(), ones = 0;
    for (unsigned i = 0; i < dsa->k; i++)
        for (unsigned word = 0; word < sizeof *hints->rows / 4; word++)
            ones += count_ones(hints->rows[i][word]);
    return verdict | (ones > dsa->omega) * LGF_LATTICE_VERDICT_LARGE;
}

/* HintBitPack. They are public by now. */
static void list_hints(const struct lgf_mldsa *dsa, uint8_t *list, const struct hints *hints) {
    unsigned count = 0;
    memset(list, 0, dsa->omega);
    for (unsigned i = 0; i < dsa->k; i++) {
        for (unsigned word = 0; word < sizeof *hints->rows / 4; word++)
            for (uint32_t left = hints->rows[i][word]; left; left &= left - 1)
                list[count++] = 32 * word + count_ones(~left & (left - 1));
        list[dsa->omega + i] = count;
    }
}

/* Returns false for a bad key. Not inlined, so that its frame lies where the wipe reaches. */
static __attribute__((noinline)) bool sign(const struct lgf_mldsa *dsa, uint8_t *signature,
                                           const uint8_t *sk, const uint8_t mu[HASH],
                                           const uint8_t *random) {
    const uint8_t *s1 = sk + SK_VECTORS, *s2 = s1 + dsa->l * LGF_LATTICE_BYTES(dsa->eta_bits);
    const uint8_t *t0 = s2 + dsa->k * LGF_LATTICE_BYTES(dsa->eta_bits);
    _Alignas(4) uint8_t key_and_random[2 * SEED], challenge[HASH];
    uint32_t seed[HASH / 4], verdict = LGF_LATTICE_VERDICT_LARGE;
    struct hints hints;

    memcpy(key_and_random, sk + SK_K, SEED);
    if (random)
        memcpy(key_and_random + SEED, random, SEED);
    else
        memset(key_and_random + SEED, 0, SEED);
    lgf_mldsa_hash((uint8_t *)seed, HASH, key_and_random, 2 * SEED, mu, HASH);

    for (unsigned i = 0; verdict == LGF_LATTICE_VERDICT_LARGE && i < MOST_ATTEMPTS; i++) {
        mask(dsa, sk, seed, i);
        lgf_mldsa_commit(dsa, challenge, mu);
        lgf_mldsa_load_challenge(dsa, challenge, 1);
        if (!(verdict = test_low_bits(dsa, s2)) && !(verdict = test_response(dsa, s1)))
            verdict = test_hints(dsa, t0, &hints);
    }
    if (verdict) {
        ORDER(wipe, SPARE, 0, 0);
        return false;
    }
    lgf_lattice_open_output(signature + dsa->challenge_bytes, z_bytes(dsa));
    for (unsigned j = 0; j < dsa->l; j++)
        lgf_lattice_give(COLUMN(j), dsa->z_bits, gamma1(dsa));
    ORDER(wipe, SPARE, 0, 0);
    memcpy(signature, challenge, dsa->challenge_bytes);
    list_hints(dsa, signature + dsa->challenge_bytes + z_bytes(dsa), &hints);
    return true;
}

int lgf_mldsa_sign_finish(struct lgf_mldsa_message *message, uint8_t *signature,
                          size_t signature_size, const uint8_t *random) {
    _Alignas(4) uint8_t mu[HASH];
    int error = lgf_mldsa_message_hash(message, true, signature_size, mu);
    if (error)
        return error;
    lgf_lattice_begin(LGF_LATTICE_DSA);
    bool sound_key = sign(message->mldsa, signature, message->key, mu, random);
    lgf_wipe_stack(STACK_BYTES);
    error = lgf_lattice_end();
    if (!error)
        return sound_key ? LGF_OK : LGF_MLDSA_BAD_KEY;
    lgf_wipe(signature, signature_size);
    return error;
}

int lgf_mldsa_sign(const struct lgf_mldsa *mldsa, uint8_t *signature, size_t signature_size,
                   const uint8_t *sk, size_t sk_size, const uint8_t *message, size_t message_size,
                   const uint8_t *context, size_t context_size, const uint8_t *random) {
    struct lgf_mldsa_message pieces;
    lgf_mldsa_sign_start(&pieces, mldsa, sk, sk_size, context, context_size);
    lgf_mldsa_update(&pieces, message, message_size);
    return lgf_mldsa_sign_finish(&pieces, signature, signature_size, random);
}
