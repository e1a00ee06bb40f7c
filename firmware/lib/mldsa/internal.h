/* Internal: what ML-DSA's three operations share. */
#pragma once

#include "drivers/lattice.h"
#include "lib/hashes/sha3/words.h"
#include "lib/mldsa.h"

enum {
    Q = LGF_LATTICE_DSA_Q,
    UNSCALE = LGF_LATTICE_DSA_UNSCALE,
    FACTOR = LGF_LATTICE_FACTOR,
    ZERO = LGF_LATTICE_ZERO,
    T0_BITS = 13,
    T1_BITS = 10,
    MOST_ROWS = 8,
};

/* Sizes in bytes. A private key begins with rho, K and tr, and a public one with rho. */
enum { SEED = 32, HASH = 64, SK_K = SEED, SK_TR = 2 * SEED, SK_VECTORS = SK_TR + HASH };

#define ORDER(...) LGF_LATTICE_ORDER(LGF_LATTICE_DSA, __VA_ARGS__)

/* The slots: l that the matrix multiplies, k for the product, and a spare one. */
#define COLUMN(j) (j)
#define ROW(i) (dsa->l + (i))
#define SPARE (dsa->l + dsa->k)

/* A bit for each coefficient of each row. */
struct hints {
    uint32_t rows[MOST_ROWS][LGF_LATTICE_COEFFICIENTS / 32];
};

static inline uint32_t gamma1(const struct lgf_mldsa *dsa) {
    return 1u << (dsa->z_bits - 1);
}

static inline uint32_t beta(const struct lgf_mldsa *dsa) {
    return dsa->tau * dsa->eta;
}

static inline size_t z_bytes(const struct lgf_mldsa *dsa) {
    return dsa->l * LGF_LATTICE_BYTES(dsa->z_bits);
}

/* The function H, on two strings of whole words. */
void lgf_mldsa_hash(uint8_t *output, size_t output_size, const uint8_t *first, size_t first_size,
                    const uint8_t *second, size_t second_size);

/* Ends the message, and gives its hash, mu. */
int lgf_mldsa_message_hash(struct lgf_mldsa_message *message, bool signs, size_t signature_size,
                           uint8_t mu[HASH]);

/* What to open the samples for, so that every row can be multiplied. */
size_t lgf_mldsa_matrix_bytes(const struct lgf_mldsa *dsa);
/* d = 256 times the inverse transform of s + row i of the matrix times the columns. */
void lgf_mldsa_multiply_row(const struct lgf_mldsa *dsa, const uint8_t rho[SEED], unsigned i,
                            unsigned d, unsigned s);

/* The hash of mu and of the rows' high bits. */
void lgf_mldsa_commit(const struct lgf_mldsa *dsa, uint8_t *challenge, const uint8_t mu[HASH]);
/* The factor becomes the transform of the challenge's polynomial, times `scale`. */
void lgf_mldsa_load_challenge(const struct lgf_mldsa *dsa, const uint8_t *challenge,
                              uint32_t scale);
