#include <string.h>

#include "lib/mldsa.h"
#include "shell/shell.h"

#define NEEDS (LGF_CORE_LATTICE | LGF_CORE_KECCAK)

static const uint8_t *context_argument(size_t *size) {
    const uint8_t *context = shell_bytes("CONTEXT", size);
    if (*size > LGF_MLDSA_MAX_CONTEXT_BYTES)
        shell_fail("CONTEXT is too long: %u bytes, and the most is %u", (unsigned)*size,
                   LGF_MLDSA_MAX_CONTEXT_BYTES);
    return context;
}

static void keygen(const struct lgf_mldsa *dsa) {
    const uint8_t *seed = shell_sized_bytes("SEED", LGF_MLDSA_SEED_BYTES);
    uint8_t *pk = shell_alloc(dsa->pk_bytes), *sk = shell_alloc(dsa->sk_bytes);
    int error;
    SHELL_TIMED(error = lgf_mldsa_keygen(dsa, pk, dsa->pk_bytes, sk, dsa->sk_bytes, seed));
    shell_check(error);
    shell_print_bytes("pk", pk, dsa->pk_bytes);
    shell_print_bytes("sk", sk, dsa->sk_bytes);
}

static const uint8_t *secret_key_argument(const struct lgf_mldsa *dsa) {
    size_t size;
    const uint8_t *given =
        shell_bytes_of_either_size("SK", dsa->sk_bytes, LGF_MLDSA_SEED_BYTES, &size);
    if (size == dsa->sk_bytes)
        return given;
    uint8_t *sk = shell_alloc(dsa->sk_bytes), *pk = shell_alloc(dsa->pk_bytes);
    shell_check(lgf_mldsa_keygen(dsa, pk, dsa->pk_bytes, sk, dsa->sk_bytes, given));
    shell_release(pk);
    return sk;
}

static void sign(const struct lgf_mldsa *dsa) {
    size_t size, context_size;
    const uint8_t *sk = secret_key_argument(dsa);
    const uint8_t *message = shell_bytes("MESSAGE", &size);
    const uint8_t *context = context_argument(&context_size);
    const uint8_t *random =
        shell_has_argument() ? shell_sized_bytes("RANDOM", LGF_MLDSA_RANDOM_BYTES) : NULL;
    uint8_t *signature = shell_alloc(dsa->signature_bytes);
    int error;
    SHELL_TIMED(error = lgf_mldsa_sign(dsa, signature, dsa->signature_bytes, sk, dsa->sk_bytes,
                                       message, size, context, context_size, random));
    if (error == LGF_MLDSA_BAD_KEY)
        shell_fail("SK is malformed: key generation can't have made it");
    shell_check(error);
    shell_print_bytes("signature", signature, dsa->signature_bytes);
}

static void verify(const struct lgf_mldsa *dsa) {
    size_t size, context_size;
    const uint8_t *pk = shell_sized_bytes("PK", dsa->pk_bytes);
    const uint8_t *message = shell_bytes("MESSAGE", &size);
    const uint8_t *context = context_argument(&context_size);
    const uint8_t *signature = shell_sized_bytes("SIGNATURE", dsa->signature_bytes);
    int error;
    SHELL_TIMED(error = lgf_mldsa_verify(dsa, signature, dsa->signature_bytes, pk, dsa->pk_bytes,
                                         message, size, context, context_size));
    if (error == LGF_MLDSA_FORGED)
        shell_fail("the signature is wrong");
    shell_check(error);
    puts("valid: yes");
}

static void mldsa(void) {
    static void (*const operations[])(const struct lgf_mldsa *) = {keygen, sign, verify};
    static const uint8_t levels[] = {44, 65, 87};
    unsigned operation = shell_choice("operation", "keygen|sign|verify");
    operations[operation](lgf_mldsa_level(levels[shell_choice("LEVEL", "44|65|87")]));
}

SHELL_COMMAND(
    mldsa, NEEDS, mldsa, "the post-quantum signatures of FIPS 204",
    "usage: mldsa keygen LEVEL SEED\n"
    "usage: mldsa sign LEVEL SK MESSAGE CONTEXT [RANDOM]\n"
    "usage: mldsa verify LEVEL PK MESSAGE CONTEXT SIGNATURE\n"
    "limits: LEVEL is 44, 65 or 87; SEED and RANDOM have 32 bytes, and CONTEXT up to 255\n"
    "limits: the SEED may stand for its SK\n"
    "example: mldsa keygen 44 000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\n");

#if !SHELL_OMITTED
/* The seed is all zeros, and the message is its first bytes: so many that one attempt is enough. */
static void selftest(void) {
    static const uint8_t begins[] = {0x91, 0x1a, 0xd9, 0x69, 0x5e, 0x5c, 0xb1, 0x8a};
    enum { SIZE = 6 };
    const struct lgf_mldsa *dsa = lgf_mldsa_level(44);
    const uint8_t zeros[LGF_MLDSA_SEED_BYTES] = {0};
    size_t size = dsa->signature_bytes;
    uint8_t *pk = shell_alloc(dsa->pk_bytes), *sk = shell_alloc(dsa->sk_bytes);
    uint8_t *signature = shell_alloc(size);
    shell_check(lgf_mldsa_keygen(dsa, pk, dsa->pk_bytes, sk, dsa->sk_bytes, zeros));
    shell_check(
        lgf_mldsa_sign(dsa, signature, size, sk, dsa->sk_bytes, zeros, SIZE, NULL, 0, NULL));
    if (memcmp(signature, begins, sizeof begins) ||
        lgf_mldsa_verify(dsa, signature, size, pk, dsa->pk_bytes, zeros, SIZE, NULL, 0))
        shell_fail("mldsa: wrong signature");
}

SHELL_SELFTEST(mldsa, NEEDS, selftest);
#endif
