#include "lib/mlkem/pke.h"

enum {
    Q = LGF_LATTICE_KEM_Q,
    UNSCALE = LGF_LATTICE_KEM_UNSCALE,
    FACTOR = LGF_LATTICE_FACTOR,
    ZERO = LGF_LATTICE_ZERO,
    ETA2 = 2,
};

#define ORDER(...) LGF_LATTICE_ORDER(LGF_LATTICE_KEM, __VA_ARGS__)

/* The slots: a vector, each part with its twist after it; k + 1 sums, which become t or the
 * ciphertext; a spare one; and the ciphertext that was decrypted. */
#define VECTOR(j) (2 * (j))
#define SUM(i) (2 * kem->k + (i))
#define SPARE (3 * kem->k + 1)
#define RECEIVED(i) (3 * kem->k + 2 + (i))

/* FIPS 203, appendix B, lets SampleNTT give up after 280 rounds of three bytes. */
static const struct lgf_lattice_sampler matrix = {
    .rate_lanes = RATE_LANES(128 / 8),
    .seed_words = MLKEM_HASH_WORDS,
    .suffix = SHAKE_SUFFIX << 16,
    .code = LGF_LATTICE_OP_UNIFORM,
    .bits = MLKEM_KEY_BITS,
    .bytes = 3 * 280,
};

#define NOISE(eta)                                                                                 \
    {.rate_lanes = RATE_LANES(256 / 8),                                                            \
     .seed_words = MLKEM_HASH_WORDS,                                                               \
     .suffix = SHAKE_SUFFIX << 8,                                                                  \
     .code = LGF_LATTICE_OP_BINOMIAL,                                                              \
     .bits = 2 * eta,                                                                              \
     .bytes = LGF_LATTICE_BYTES(2 * eta),                                                          \
     .b = eta}
static const struct lgf_lattice_sampler noises[] = {NOISE(2), NOISE(3)};

static const struct lgf_lattice_sampler *noise(unsigned eta) {
    return &noises[eta - ETA2];
}

/* Of part i of a ciphertext: u, and then v. */
static unsigned bits(const struct lgf_mlkem *kem, unsigned i) {
    return i < kem->k ? kem->du : kem->dv;
}

static void decompress(unsigned d, unsigned bits) {
    lgf_lattice_take(LGF_LATTICE_OP_DECOMPRESS, d, bits,
                     Q << (LGF_LATTICE_DECOMPRESS_SHIFT - bits));
}

static void transform_part(unsigned j) {
    ORDER(transform, VECTOR(j), 0, 0);
    ORDER(twist, VECTOR(j) + 1, 0, VECTOR(j));
}

/* d = the inverse transform of the product of the vector and the input, which is one of a key's. */
static void multiply_by_key(const struct lgf_mlkem *kem, unsigned d, const uint8_t *key) {
    lgf_lattice_open_input(key, mlkem_vector_bytes(kem));
    for (unsigned j = 0; j < kem->k; j++) {
        lgf_lattice_take(LGF_LATTICE_OP_UNPACK, FACTOR, MLKEM_KEY_BITS, 0);
        ORDER(multiply, d, j ? d : ZERO, VECTOR(j));
    }
    ORDER(invert, d, 0, 0);
}

void lgf_mlkem_pke_start_keygen(const struct lgf_mlkem *kem,
                                const uint32_t sigma[MLKEM_HASH_WORDS]) {
    unsigned k = kem->k;
    lgf_lattice_open_samples(k * (k * matrix.bytes + 2 * noise(kem->eta1)->bytes));
    for (unsigned n = 0; n < 2 * k; n++)
        lgf_lattice_sample(noise(kem->eta1), n < k ? VECTOR(n) : SUM(n - k), sigma, n);
    for (unsigned j = 0; j < k; j++) {
        transform_part(j);
        ORDER(transform, SUM(j), 0, 0);
    }
}

void lgf_mlkem_pke_end_keygen(const struct lgf_mlkem *kem, const uint8_t *rho) {
    uint32_t seed[MLKEM_HASH_WORDS];
    lgf_lattice_copy((uint8_t *)seed, rho, sizeof seed);
    for (unsigned i = 0; i < kem->k; i++) {
        for (unsigned j = 0; j < kem->k; j++) {
            lgf_lattice_sample(&matrix, FACTOR, seed, j | i << 8);
            ORDER(multiply, SUM(i), SUM(i), VECTOR(j));
        }
    }
    lgf_wipe(seed, sizeof seed); /* public, but so every key leaves the same stack */
}

void lgf_mlkem_pke_store_key(const struct lgf_mlkem *kem, uint8_t *key, bool is_private) {
    unsigned t = SUM(0), end = SUM(kem->k);
    lgf_lattice_open_output(key, mlkem_vector_bytes(kem) << is_private);
    for (unsigned slot = is_private ? VECTOR(0) : t; slot < end; slot += slot < t ? VECTOR(1) : 1)
        lgf_lattice_give(slot, MLKEM_KEY_BITS, 0);
}

void lgf_mlkem_pke_encrypt(const struct lgf_mlkem *kem, const uint8_t *pk, const uint8_t *m,
                           const uint32_t coins[MLKEM_HASH_WORDS]) {
    unsigned k = kem->k;
    uint32_t rho[MLKEM_HASH_WORDS];
    lgf_lattice_open_input(m, LGF_MLKEM_M_BYTES);
    decompress(SUM(k), 1);
    lgf_lattice_open_samples(k * (k * matrix.bytes + noise(kem->eta1)->bytes) +
                             (k + 1) * noise(ETA2)->bytes);
    for (unsigned j = 0; j < k; j++) {
        lgf_lattice_sample(noise(kem->eta1), VECTOR(j), coins, j);
        transform_part(j);
    }
    lgf_lattice_sample(noise(ETA2), SPARE, coins, 2 * k);
    ORDER(scale, SUM(k), SUM(k), SPARE, 1);
    lgf_lattice_copy((uint8_t *)rho, pk + mlkem_vector_bytes(kem), sizeof rho);
    for (unsigned i = 0; i <= k; i++) {
        if (i == k) {
            multiply_by_key(kem, SPARE, pk);
        } else {
            lgf_lattice_sample(noise(ETA2), SUM(i), coins, k + i);
            for (unsigned j = 0; j < k; j++) {
                lgf_lattice_sample(&matrix, FACTOR, rho, i | j << 8);
                ORDER(multiply, SPARE, j ? SPARE : ZERO, VECTOR(j));
            }
            ORDER(invert, SPARE, 0, 0);
        }
        ORDER(scale, SUM(i), SUM(i), SPARE, UNSCALE);
        ORDER(compress, SUM(i), ZERO, SUM(i), 1 << bits(kem, i));
    }
}

void lgf_mlkem_pke_store(const struct lgf_mlkem *kem, uint8_t *ct) {
    lgf_lattice_open_output(ct, kem->ct_bytes);
    for (unsigned i = 0; i <= kem->k; i++)
        lgf_lattice_give(SUM(i), bits(kem, i), 0);
}

void lgf_mlkem_pke_start_decrypt(const struct lgf_mlkem *kem, const uint8_t *sk,
                                 const uint8_t *ct) {
    unsigned k = kem->k;
    lgf_lattice_open_input(ct, kem->ct_bytes);
    for (unsigned i = 0; i <= k; i++)
        decompress(RECEIVED(i), bits(kem, i));
    for (unsigned j = 0; j < k; j++) {
        ORDER(scale, VECTOR(j), ZERO, RECEIVED(j), 1);
        transform_part(j);
    }
    multiply_by_key(kem, SPARE, sk);
    ORDER(scale, SPARE, RECEIVED(k), SPARE, Q - UNSCALE);
    ORDER(compress, SPARE, ZERO, SPARE, 2);
    /* Compressing undoes decompressing. */
    for (unsigned i = 0; i <= k; i++)
        ORDER(compress, RECEIVED(i), ZERO, RECEIVED(i), 1 << bits(kem, i));
}

void lgf_mlkem_pke_end_decrypt(const struct lgf_mlkem *kem, uint8_t m[LGF_MLKEM_M_BYTES]) {
    lgf_lattice_open_output(m, LGF_MLKEM_M_BYTES);
    lgf_lattice_give(SPARE, 1, 0);
    lgf_lattice_close();
}

void lgf_mlkem_pke_compare(const struct lgf_mlkem *kem) {
    for (unsigned i = 0; i <= kem->k; i++) {
        ORDER(scale, SUM(i), SUM(i), RECEIVED(i), Q - 1);
        ORDER(check, SUM(i), 0, 0, 0);
    }
}

void lgf_mlkem_pke_wipe(const struct lgf_mlkem *kem, bool has_decrypted) {
    ORDER(wipe, has_decrypted ? RECEIVED(kem->k) : SPARE, 0, 0);
}
