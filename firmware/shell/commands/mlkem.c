#include <string.h>

#include "lib/mlkem.h"
#include "shell/shell.h"

#define NEEDS (LGF_CORE_LATTICE | LGF_CORE_KECCAK)

static void keygen(const struct lgf_mlkem *kem) {
    const uint8_t *seed = shell_sized_bytes("SEED", LGF_MLKEM_SEED_BYTES);
    uint8_t *pk = shell_alloc(kem->pk_bytes), *sk = shell_alloc(kem->sk_bytes);
    int error;
    SHELL_TIMED(error = lgf_mlkem_keygen(kem, pk, kem->pk_bytes, sk, kem->sk_bytes, seed));
    shell_check(error);
    shell_print_bytes("pk", pk, kem->pk_bytes);
    shell_print_bytes("sk", sk, kem->sk_bytes);
}

static void encaps(const struct lgf_mlkem *kem) {
    const uint8_t *pk = shell_sized_bytes("PK", kem->pk_bytes);
    const uint8_t *m = shell_sized_bytes("M", LGF_MLKEM_M_BYTES);
    uint8_t *ct = shell_alloc(kem->ct_bytes), *ss = shell_alloc(LGF_MLKEM_SS_BYTES);
    int error;
    SHELL_TIMED(error = lgf_mlkem_encaps(kem, ct, kem->ct_bytes, ss, pk, kem->pk_bytes, m));
    if (error == LGF_MLKEM_BAD_KEY)
        shell_fail("PK fails its check: a coefficient is 3329 or more");
    shell_check(error);
    shell_print_bytes("ct", ct, kem->ct_bytes);
    shell_print_bytes("ss", ss, LGF_MLKEM_SS_BYTES);
}

/* Expanding a seed takes a small part of the time that the line needs for the key. */
static const uint8_t *secret_key_argument(const struct lgf_mlkem *kem) {
    size_t size;
    const uint8_t *given =
        shell_bytes_of_either_size("SK", kem->sk_bytes, LGF_MLKEM_SEED_BYTES, &size);
    if (size == kem->sk_bytes)
        return given;
    uint8_t *sk = shell_alloc(kem->sk_bytes), *pk = shell_alloc(kem->pk_bytes);
    shell_check(lgf_mlkem_keygen(kem, pk, kem->pk_bytes, sk, kem->sk_bytes, given));
    shell_release(pk);
    return sk;
}

static void decaps(const struct lgf_mlkem *kem) {
    const uint8_t *sk = secret_key_argument(kem);
    const uint8_t *ct = shell_sized_bytes("CT", kem->ct_bytes);
    uint8_t *ss = shell_alloc(LGF_MLKEM_SS_BYTES);
    int error;
    SHELL_TIMED(error = lgf_mlkem_decaps(kem, ss, ct, kem->ct_bytes, sk, kem->sk_bytes));
    if (error == LGF_MLKEM_BAD_KEY)
        shell_fail("SK fails its check: its hash is not that of its public key");
    shell_check(error);
    shell_print_bytes("ss", ss, LGF_MLKEM_SS_BYTES);
}

static void mlkem(void) {
    static void (*const operations[])(const struct lgf_mlkem *) = {keygen, encaps, decaps};
    unsigned operation = shell_choice("operation", "keygen|encaps|decaps");
    operations[operation](lgf_mlkem_level(512 + 256 * shell_choice("LEVEL", "512|768|1024")));
}

SHELL_COMMAND(mlkem, NEEDS, mlkem, "the post-quantum KEM of FIPS 203",
              "usage: mlkem keygen LEVEL SEED\n"
              "usage: mlkem encaps LEVEL PK M\n"
              "usage: mlkem decaps LEVEL SK CT\n"
              "limits: LEVEL is 512, 768 or 1024; SEED is d and then z, 64 bytes, and M has 32\n"
              "limits: the SEED may stand for its SK\n"
              "example: mlkem keygen 512 "
              "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
              "202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f\n");

#if !SHELL_OMITTED
/* The seed and m are all zeros. */
static void selftest(void) {
    static const uint8_t secret_begins[] = {0x4a, 0xd5, 0x3a, 0x06, 0xb2, 0x9f, 0x12, 0x56};
    static const uint8_t rejection_begins[] = {0x94, 0x96, 0x60, 0xa2, 0x4d, 0xa1, 0xe9, 0x8e};
    const struct lgf_mlkem *kem = lgf_mlkem_level(512);
    uint8_t zeros[LGF_MLKEM_SEED_BYTES] = {0}, sent[LGF_MLKEM_SS_BYTES], ss[LGF_MLKEM_SS_BYTES];
    uint8_t *pk = shell_alloc(kem->pk_bytes), *sk = shell_alloc(kem->sk_bytes);
    uint8_t *ct = shell_alloc(kem->ct_bytes);
    shell_check(lgf_mlkem_keygen(kem, pk, kem->pk_bytes, sk, kem->sk_bytes, zeros));
    shell_check(lgf_mlkem_encaps(kem, ct, kem->ct_bytes, sent, pk, kem->pk_bytes, zeros));
    shell_check(lgf_mlkem_decaps(kem, ss, ct, kem->ct_bytes, sk, kem->sk_bytes));
    if (memcmp(ss, sent, sizeof ss) || memcmp(ss, secret_begins, sizeof secret_begins))
        shell_fail("mlkem: wrong shared secret");
    ct[0] ^= 1;
    shell_check(lgf_mlkem_decaps(kem, ss, ct, kem->ct_bytes, sk, kem->sk_bytes));
    if (memcmp(ss, rejection_begins, sizeof rejection_begins))
        shell_fail("mlkem: wrong rejection secret");
}

SHELL_SELFTEST(mlkem, NEEDS, selftest);
#endif
