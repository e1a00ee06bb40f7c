/* Ed25519 (RFC 8032) on the mpint core.
 *
 * A seed, which is the RFC's private key, and a struct lgf_ed25519_key are secret. The cycles and
 * addresses of the calls that take them depend on sizes and alignment alone, and they leave no
 * secret in the core or on the stack. A call that fails leaves its output alone. Each call ends any
 * field that is open on the core. */
#pragma once

#include <stddef.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

enum {
    LGF_ED25519_SEED_BYTES = 32,
    LGF_ED25519_PUBLIC_KEY_BYTES = 32,
    LGF_ED25519_SIGNATURE_BYTES = 64,
};

/* Read `public_key`, but never change it: signing under a wrong one gives away the secret.
 * Wipe the whole with lgf_wipe. */
struct lgf_ed25519_key {
    uint8_t public_key[LGF_ED25519_PUBLIC_KEY_BYTES];
    /* Internal. */
    uint32_t scalar[8];
    uint8_t prefix[32];
};

int lgf_ed25519_init(struct lgf_ed25519_key *key, const uint8_t seed[LGF_ED25519_SEED_BYTES]);

/* `signature` may overlap the message, which is read twice and must not change meanwhile. */
int lgf_ed25519_sign(const struct lgf_ed25519_key *key,
                     uint8_t signature[LGF_ED25519_SIGNATURE_BYTES], const uint8_t *message,
                     size_t size);

/* The same signature with no key to keep, sooner than both calls above. It also gives the public
 * key, unless that is NULL. */
int lgf_ed25519_sign_with_seed(const uint8_t seed[LGF_ED25519_SEED_BYTES], uint8_t *public_key,
                               uint8_t signature[LGF_ED25519_SIGNATURE_BYTES],
                               const uint8_t *message, size_t size);

/* LGF_OK only if S is below the order, and R is the very encoding of [S]B - [k]A: the equation
 * without the cofactor. Its time depends on its arguments, which are public. */
int lgf_ed25519_verify_vartime(const uint8_t public_key[LGF_ED25519_PUBLIC_KEY_BYTES],
                               const uint8_t signature[LGF_ED25519_SIGNATURE_BYTES],
                               const uint8_t *message, size_t size);

LGF_END_DECLS
