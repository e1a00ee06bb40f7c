/* ML-KEM (FIPS 203) on the lattice and keccak cores. Keys and ciphertexts are in its encodings.
 *
 * The seed, m, sk and ss are secret. Time and addresses don't depend on them, nor on whether a
 * ciphertext is valid. Each call wipes its stack and the cores, and ends any sponge in progress.
 * The caller wipes its own buffers. Buffers may have any alignment, and must not overlap.
 *
 * LGF_ERROR_LENGTH is for a buffer of the wrong size or a NULL level, and LGF_MLKEM_BAD_KEY for a
 * key that fails the standard's check. These leave the outputs untouched. After a core's error
 * they are zero. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

/* Internal: as the standard names them. */
/* clang-format off */
#define LGF_MLKEM_PARAMETERS(X)    \
    /* level  k eta1  du  dv */    \
    X(   512, 2,   3, 10,  4)      \
    X(   768, 3,   2, 10,  4)      \
    X(  1024, 4,   2, 11,  5)
/* clang-format on */

enum { LGF_MLKEM_SEED_BYTES = 64, LGF_MLKEM_M_BYTES = 32, LGF_MLKEM_SS_BYTES = 32 };

/* Sizes for static buffers: LGF_MLKEM768_PK_BYTES, LGF_MLKEM768_SK_BYTES, LGF_MLKEM768_CT_BYTES and
 * so on. */
/* Internal: the macro that makes them. */
#define LGF_MLKEM_SIZES(level, k, eta1, du, dv)                                                    \
    LGF_MLKEM##level##_PK_BYTES = 384 * k + 32, LGF_MLKEM##level##_SK_BYTES = 768 * k + 96,        \
    LGF_MLKEM##level##_CT_BYTES = 32 * (du * k + dv),
enum { LGF_MLKEM_PARAMETERS(LGF_MLKEM_SIZES) };
#undef LGF_MLKEM_SIZES

struct lgf_mlkem {
    uint16_t level, pk_bytes, sk_bytes, ct_bytes;
    /* Internal. */
    uint8_t k, eta1, du, dv;
};

/* ML-KEM-512, -768 or -1024, and NULL for any other level. */
const struct lgf_mlkem *lgf_mlkem_level(unsigned level);

/* The seed is d and then z, and must be fresh random bytes. */
int lgf_mlkem_keygen(const struct lgf_mlkem *mlkem, uint8_t *pk, size_t pk_size, uint8_t *sk,
                     size_t sk_size, const uint8_t seed[LGF_MLKEM_SEED_BYTES]);

/* m must be fresh random bytes: whoever knows it knows ss. */
int lgf_mlkem_encaps(const struct lgf_mlkem *mlkem, uint8_t *ct, size_t ct_size,
                     uint8_t ss[LGF_MLKEM_SS_BYTES], const uint8_t *pk, size_t pk_size,
                     const uint8_t m[LGF_MLKEM_M_BYTES]);

/* A corrupted ciphertext is no error: ss is then the specified rejection secret. */
int lgf_mlkem_decaps(const struct lgf_mlkem *mlkem, uint8_t ss[LGF_MLKEM_SS_BYTES],
                     const uint8_t *ct, size_t ct_size, const uint8_t *sk, size_t sk_size);

LGF_END_DECLS
