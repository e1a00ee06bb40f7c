/* The levels, and the steps that more than one operation takes. */

#include "lib/mldsa/internal.h"

#define LEVEL(level, k, l, eta, tau, omega, lambda, m, ...)                                        \
    {level,                                                                                        \
     LGF_MLDSA##level##_PK_BYTES,                                                                  \
     LGF_MLDSA##level##_SK_BYTES,                                                                  \
     LGF_MLDSA##level##_SIGNATURE_BYTES,                                                           \
     k,                                                                                            \
     l,                                                                                            \
     eta,                                                                                          \
     tau,                                                                                          \
     omega,                                                                                        \
     lambda / 4,                                                                                   \
     m,                                                                                            \
     __VA_ARGS__,                                                                                  \
     (Q - 1) / (2 * m)},
static const struct lgf_mldsa levels[] = {LGF_MLDSA_PARAMETERS(LEVEL)};

const struct lgf_mldsa *lgf_mldsa_level(unsigned level) {
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (levels[i].level == level)
            return &levels[i];
    return NULL;
}

void lgf_mldsa_hash(uint8_t *output, size_t output_size, const uint8_t *first, size_t first_size,
                    const uint8_t *second, size_t second_size) {
    lgf_lattice_start_hash(RATE_LANES(256 / 8));
    lgf_lattice_absorb(first, first_size);
    lgf_lattice_absorb(second, second_size);
    lgf_lattice_end_hash(SHAKE_SUFFIX, output, output_size);
}

/* FIPS 204, appendix C, lets RejNTTPoly give up after 894 bytes. */
static const struct lgf_lattice_sampler matrix = {
    .rate_lanes = RATE_LANES(128 / 8),
    .seed_words = SEED / 4,
    .suffix = SHAKE_SUFFIX << 16,
    .code = LGF_LATTICE_OP_UNIFORM,
    .bits = 24,
    .bytes = 896,
};

size_t lgf_mldsa_matrix_bytes(const struct lgf_mldsa *dsa) {
    return dsa->k * dsa->l * matrix.bytes;
}

void lgf_mldsa_multiply_row(const struct lgf_mldsa *dsa, const uint8_t rho[SEED], unsigned i,
                            unsigned d, unsigned s) {
    uint32_t seed[SEED / 4];
    lgf_lattice_copy((uint8_t *)seed, rho, SEED);
    for (unsigned j = 0; j < dsa->l; j++) {
        lgf_lattice_sample(&matrix, FACTOR, seed, j | i << 8);
        ORDER(multiply, d, j ? d : s, COLUMN(j));
    }
    ORDER(invert, d, 0, 0);
}

void lgf_mldsa_commit(const struct lgf_mldsa *dsa, uint8_t *challenge, const uint8_t mu[HASH]) {
    _Alignas(4) uint8_t w1[MOST_ROWS * LGF_LATTICE_BYTES(4)];
    size_t size = dsa->k * LGF_LATTICE_BYTES(dsa->w1_bits);
    lgf_lattice_open_output(w1, size);
    for (unsigned i = 0; i < dsa->k; i++) {
        ORDER(compress, SPARE, ZERO, ROW(i), dsa->m);
        lgf_lattice_give(SPARE, dsa->w1_bits, 0);
    }
    lgf_mldsa_hash(challenge, dsa->challenge_bytes, mu, HASH, w1, size);
}

/* SampleInBall. Each field of two bits is 1 less a coefficient. */
static void sample_in_ball(const struct lgf_mldsa *dsa, uint32_t *fields,
                           const uint8_t *challenge) {
    enum { SIGN_BYTES = 8 };
    _Alignas(4) uint8_t signs[SIGN_BYTES], places[64];
    struct lgf_sponge sponge;
    lgf_sponge_start(&sponge, LGF_SHAKE256);
    lgf_sponge_absorb(&sponge, challenge, dsa->challenge_bytes);
    lgf_sponge_squeeze(&sponge, signs, SIGN_BYTES);
    for (unsigned next = 0, placed = 0; placed < dsa->tau; next = (next + 1) % sizeof places) {
        if (!next)
            lgf_sponge_squeeze(&sponge, places, sizeof places); /* zeros after an error */
        unsigned i = LGF_LATTICE_COEFFICIENTS - dsa->tau + placed, j = places[next];
        if (j > i)
            continue;
        uint32_t moved = fields[j / 16] >> j % 16 * 2 & 3;
        uint32_t drawn = (signs[placed / 8] >> placed % 8 & 1) * 2;
        fields[i / 16] ^= (moved ^ 1) << i % 16 * 2;
        fields[j / 16] ^= (moved ^ drawn) << j % 16 * 2;
        placed++;
    }
    lgf_lattice_note(lgf_sponge_end(&sponge));
}

void lgf_mldsa_load_challenge(const struct lgf_mldsa *dsa, const uint8_t *challenge,
                              uint32_t scale) {
    uint32_t fields[LGF_LATTICE_BYTES(2) / 4];
    for (unsigned word = 0; word < sizeof fields / 4; word++)
        fields[word] = 0x55555555;
    sample_in_ball(dsa, fields, challenge);
    lgf_lattice_open_input((const uint8_t *)fields, sizeof fields);
    lgf_lattice_take(LGF_LATTICE_OP_UNPACK, SPARE, 2, 1);
    ORDER(transform, SPARE, 0, 0);
    ORDER(scale, FACTOR, ZERO, SPARE, scale);
    lgf_lattice_close();
}
