/* ML-DSA (FIPS 204) on the lattice and keccak cores: the pure form, in its encodings.
 *
 * The seed, sk and `random` are secret. Time and addresses don't depend on them, but for what
 * rejection shows: how many attempts a signature took, the test that ended each, and their
 * challenges, which are hashes. Each call wipes its stack and the cores, and ends any sponge in
 * progress. The caller wipes its own buffers. Buffers may have any alignment, and must not overlap.
 *
 * LGF_ERROR_LENGTH is for a buffer of the wrong size, a longer context than 255 bytes or a NULL
 * level, and LGF_MLDSA_BAD_KEY for a private key that key generation can't have made. These leave
 * the outputs untouched. After a core's error they are zero. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "drivers/port.h"
#include "lib/sha3.h"

LGF_BEGIN_DECLS

/* Internal: as the standard names them. gamma1 is 2^(z_bits - 1), and gamma2 is (q - 1) / 2m. */
/* clang-format off */
#define LGF_MLDSA_PARAMETERS(X)                                        \
    /* level  k  l eta tau omega lambda  m eta_bits z_bits w1_bits */  \
    X(    44, 4, 4,  2, 39,   80,   128, 44,      3,    18,      6)    \
    X(    65, 6, 5,  4, 49,   55,   192, 16,      4,    20,      4)    \
    X(    87, 8, 7,  2, 60,   75,   256, 16,      3,    20,      4)
/* clang-format on */

enum { LGF_MLDSA_SEED_BYTES = 32, LGF_MLDSA_RANDOM_BYTES = 32, LGF_MLDSA_MAX_CONTEXT_BYTES = 255 };

/* Sizes for static buffers: LGF_MLDSA65_PK_BYTES, LGF_MLDSA65_SK_BYTES,
 * LGF_MLDSA65_SIGNATURE_BYTES and so on. */
/* Internal: the macro that makes them. */
#define LGF_MLDSA_SIZES(level, k, l, eta, tau, omega, lambda, m, eta_bits, z_bits, w1_bits)        \
    LGF_MLDSA##level##_PK_BYTES = 32 + 320 * k,                                                    \
    LGF_MLDSA##level##_SK_BYTES = 128 + 32 * (k + l) * eta_bits + 416 * k,                         \
    LGF_MLDSA##level##_SIGNATURE_BYTES = lambda / 4 + 32 * l * z_bits + omega + k,
enum { LGF_MLDSA_PARAMETERS(LGF_MLDSA_SIZES) };
#undef LGF_MLDSA_SIZES

struct lgf_mldsa {
    uint16_t level, pk_bytes, sk_bytes, signature_bytes;
    /* Internal. */
    uint8_t k, l, eta, tau, omega, challenge_bytes, m, eta_bits, z_bits, w1_bits;
    uint32_t gamma2;
};

/* ML-DSA-44, -65 or -87, and NULL for any other level. */
const struct lgf_mldsa *lgf_mldsa_level(unsigned level);

/* The seed must be fresh random bytes. */
int lgf_mldsa_keygen(const struct lgf_mldsa *mldsa, uint8_t *pk, size_t pk_size, uint8_t *sk,
                     size_t sk_size, const uint8_t seed[LGF_MLDSA_SEED_BYTES]);

/* `random` is 32 fresh bytes, which hedge against faults and side channels. With NULL the signature
 * is the deterministic one. */
int lgf_mldsa_sign(const struct lgf_mldsa *mldsa, uint8_t *signature, size_t signature_size,
                   const uint8_t *sk, size_t sk_size, const uint8_t *message, size_t message_size,
                   const uint8_t *context, size_t context_size, const uint8_t *random);

/* LGF_OK or LGF_MLDSA_FORGED. Its time depends on its arguments, which are public. */
int lgf_mldsa_verify(const struct lgf_mldsa *mldsa, const uint8_t *signature, size_t signature_size,
                     const uint8_t *pk, size_t pk_size, const uint8_t *message, size_t message_size,
                     const uint8_t *context, size_t context_size);

/* A message in pieces: start, update any number of times, and finish as you started. The key must
 * stay where it is until then.
 *
 * It is a sponge in progress, so any other use of keccak meanwhile makes it LGF_ERROR_BUSY. After
 * an error every call returns it, so it is enough to check the last. */
struct lgf_mldsa_message {
    /* Internal. */
    int error;
    bool signs;
    const struct lgf_mldsa *mldsa;
    const uint8_t *key;
    struct lgf_sponge sponge;
};

int lgf_mldsa_sign_start(struct lgf_mldsa_message *message, const struct lgf_mldsa *mldsa,
                         const uint8_t *sk, size_t sk_size, const uint8_t *context,
                         size_t context_size);
int lgf_mldsa_verify_start(struct lgf_mldsa_message *message, const struct lgf_mldsa *mldsa,
                           const uint8_t *pk, size_t pk_size, const uint8_t *context,
                           size_t context_size);
int lgf_mldsa_update(struct lgf_mldsa_message *message, const uint8_t *piece, size_t size);
/* The wrong one of these, or a second one, is LGF_MLDSA_OUT_OF_ORDER. */
int lgf_mldsa_sign_finish(struct lgf_mldsa_message *message, uint8_t *signature,
                          size_t signature_size, const uint8_t *random);
int lgf_mldsa_verify_finish(struct lgf_mldsa_message *message, const uint8_t *signature,
                            size_t signature_size);

LGF_END_DECLS
