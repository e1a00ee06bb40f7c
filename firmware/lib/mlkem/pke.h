/* Internal: K-PKE, the encryption scheme beneath ML-KEM, as orders to the lattice core. */
#pragma once

#include <stdbool.h>

#include "drivers/lattice.h"
#include "lib/hashes/sha3/words.h"
#include "lib/mlkem.h"

enum { MLKEM_HASH_BYTES = 32, MLKEM_HASH_WORDS = MLKEM_HASH_BYTES / 4, MLKEM_KEY_BITS = 12 };

/* Of a vector in a key. */
static inline size_t mlkem_vector_bytes(const struct lgf_mlkem *kem) {
    return kem->k * LGF_LATTICE_BYTES(MLKEM_KEY_BITS);
}

/* In two steps, between which the core is busy for a while. They leave the vectors s and t in it.
 */
void lgf_mlkem_pke_start_keygen(const struct lgf_mlkem *kem,
                                const uint32_t sigma[MLKEM_HASH_WORDS]);
void lgf_mlkem_pke_end_keygen(const struct lgf_mlkem *kem, const uint8_t *rho);
/* A private key begins with both vectors, and a public one with t. */
void lgf_mlkem_pke_store_key(const struct lgf_mlkem *kem, uint8_t *key, bool is_private);

/* Leaves the ciphertext in the core. The verdict tells of a coefficient in pk that is too large. */
void lgf_mlkem_pke_encrypt(const struct lgf_mlkem *kem, const uint8_t *pk, const uint8_t *m,
                           const uint32_t coins[MLKEM_HASH_WORDS]);
void lgf_mlkem_pke_store(const struct lgf_mlkem *kem, uint8_t *ct);

/* In two steps, so that the caller can hash while the core works. The core also keeps `ct`. */
void lgf_mlkem_pke_start_decrypt(const struct lgf_mlkem *kem, const uint8_t *sk, const uint8_t *ct);
void lgf_mlkem_pke_end_decrypt(const struct lgf_mlkem *kem, uint8_t m[LGF_MLKEM_M_BYTES]);
/* The verdict tells if the ciphertext that was encrypted differs from the one that was kept. */
void lgf_mlkem_pke_compare(const struct lgf_mlkem *kem);

/* Starts wiping what the steps before have used. */
void lgf_mlkem_pke_wipe(const struct lgf_mlkem *kem, bool has_decrypted);
