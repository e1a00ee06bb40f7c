#include <string.h>

#include "lib/ed25519.h"
#include "shell/shell.h"

/* libsodium's private key has the public key after the seed. */
static const uint8_t *seed_argument(const uint8_t **claimed) {
    size_t size;
    const uint8_t *seed = shell_bytes_of_either_size("SEED", LGF_ED25519_SEED_BYTES,
                                                     2 * LGF_ED25519_SEED_BYTES, &size);
    *claimed = size > LGF_ED25519_SEED_BYTES ? seed + LGF_ED25519_SEED_BYTES : NULL;
    return seed;
}

static void check_key(int error, const uint8_t *public_key, const uint8_t *claimed) {
    shell_check(error);
    if (claimed && memcmp(claimed, public_key, LGF_ED25519_PUBLIC_KEY_BYTES))
        shell_fail("the last 32 bytes of SEED are not the public key of its first 32");
}

static void public_key(void) {
    const uint8_t *claimed, *seed = seed_argument(&claimed);
    struct lgf_ed25519_key *key = shell_alloc(sizeof *key);
    int error;
    SHELL_TIMED(error = lgf_ed25519_init(key, seed));
    check_key(error, key->public_key, claimed);
    shell_print_bytes("pk", key->public_key, sizeof key->public_key);
}

static void sign(void) {
    size_t size;
    const uint8_t *claimed, *seed = seed_argument(&claimed);
    const uint8_t *message = shell_bytes("MESSAGE", &size);
    uint8_t *key = shell_alloc(LGF_ED25519_PUBLIC_KEY_BYTES);
    uint8_t *signature = shell_alloc(LGF_ED25519_SIGNATURE_BYTES);
    int error;
    SHELL_TIMED(error = lgf_ed25519_sign_with_seed(seed, key, signature, message, size));
    check_key(error, key, claimed);
    shell_print_bytes("signature", signature, LGF_ED25519_SIGNATURE_BYTES);
}

static void verify(void) {
    size_t size;
    const uint8_t *key = shell_sized_bytes("PK", LGF_ED25519_PUBLIC_KEY_BYTES);
    const uint8_t *message = shell_bytes("MESSAGE", &size);
    const uint8_t *signature = shell_sized_bytes("SIGNATURE", LGF_ED25519_SIGNATURE_BYTES);
    int error;
    SHELL_TIMED(error = lgf_ed25519_verify_vartime(key, signature, message, size));
    switch (error) {
    case LGF_ED25519_FORGED:
        shell_fail("the signature is wrong");
    case LGF_ED25519_BAD_KEY:
        shell_fail("PK is not the encoding of a point on the curve");
    case LGF_ED25519_SMALL_ORDER:
        shell_fail("PK has small order, so anyone could sign for it");
    }
    shell_check(error);
    puts("valid: yes");
}

static void ed25519(void) {
    static void (*const operations[])(void) = {public_key, sign, verify};
    operations[shell_choice("operation", "public|sign|verify")]();
}

SHELL_COMMAND(
    ed25519, LGF_CORE_MPINT, ed25519, "Ed25519 keys and signatures",
    "usage: ed25519 public SEED\n"
    "usage: ed25519 sign SEED MESSAGE\n"
    "usage: ed25519 verify PK MESSAGE SIGNATURE\n"
    "limits: SEED and PK are 32 bytes, and SIGNATURE is 64; PK may follow SEED in one run\n"
    "example: ed25519 sign 9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60 -\n");

/* No other command uses the library, so its test goes when this one does. */
#if !SHELL_OMITTED
static void selftest(void) {
    /* How the signature of no bytes by the seed of all zeros ends. */
    static const uint8_t expected[] = {0x3e, 0xe4, 0xaa, 0x3a, 0xbf, 0x53, 0xf8, 0x03};
    uint8_t bytes[LGF_ED25519_SIGNATURE_BYTES] = {0};
    shell_check(lgf_ed25519_sign_with_seed(bytes, NULL, bytes, NULL, 0));
    if (memcmp(bytes + sizeof bytes - sizeof expected, expected, sizeof expected))
        shell_fail("ed25519: wrong signature");
}

SHELL_SELFTEST(ed25519, LGF_CORE_MPINT, selftest);
#endif
