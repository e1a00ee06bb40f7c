/* The curves and SHA-2 on secrets: each call's addresses are recorded, and what it leaves on the
 * stack and in the core goes into a checksum. */

#include <generated/csr.h>
#include <string.h>
#include <system.h>

#include "drivers/mpint.h"
#include "lib/drbg.h"
#include "lib/ecdsa.h"
#include "lib/ed25519.h"
#include "lib/hqc.h"
#include "lib/x25519.h"
#include "shell/shell.h"

enum { DEAD_WORDS = 768 };

static uint32_t residue;

static void sum_core(void) {
    for (unsigned i = 0; i < LGF_MPINT_REGISTERS + LGF_MPINT_ENTRIES; i++) {
        unsigned reg = i < LGF_MPINT_REGISTERS ? i : 0;
        if (i >= LGF_MPINT_REGISTERS)
            lgf_mpint_recall(0, i);
        for (unsigned word = 0; word < LGF_MPINT_WORDS; word++)
            residue = 31 * residue + lgf_mpint_op_read(reg * LGF_MPINT_WORDS + word);
    }
}

#define WATCHED(...)                                                                               \
    do {                                                                                           \
        volatile uint32_t *stack_;                                                                 \
        __asm__ volatile("mv %0, sp" : "=r"(stack_));                                              \
        flush_cpu_icache(), flush_cpu_dcache();                                                    \
        for (int i_ = 1; i_ <= DEAD_WORDS; i_++)                                                   \
            stack_[-i_] = 0;                                                                       \
        address_recorder_enable_write(1);                                                          \
        int error_ = (__VA_ARGS__);                                                                \
        address_recorder_enable_write(0);                                                          \
        for (int i_ = 1; i_ <= DEAD_WORDS; i_++)                                                   \
            residue = 31 * residue + stack_[-i_];                                                  \
        shell_check(error_);                                                                       \
    } while (0)

#define WATCHED_WITH_CORE(...)                                                                     \
    WATCHED(__VA_ARGS__);                                                                          \
    sum_core()

static void report(const uint8_t *result) {
    shell_print_bytes("result", result, 32);
    shell_print_number("residue", &residue, 1);
    residue = 0;
}

static void prime_curve(void) {
    const struct lgf_ec_curve *curve = lgf_ec_find(shell_word("CURVE"));
    size_t size = curve->size, hash_size, peer_size;
    const uint8_t *key = shell_sized_bytes("D", size), *hash = shell_bytes("HASH", &hash_size);
    const uint8_t *peer = shell_bytes("POINT", &peer_size);
    uint8_t *output = shell_alloc(LGF_EC_MAX_ENCODING);
    WATCHED_WITH_CORE(lgf_ec_multiply(curve, output, key, size, NULL, 0));
    WATCHED_WITH_CORE(lgf_ec_secret(curve, output, key, size, peer, peer_size));
    WATCHED_WITH_CORE(lgf_ecdsa_sign(curve, output, key, size, hash, hash_size));
    report(output);
}

static void curve25519(void) {
    const uint8_t *seed = shell_sized_bytes("SEED", 32), *message = shell_sized_bytes("TEXT", 32);
    struct lgf_ed25519_key *key = shell_alloc(sizeof *key);
    uint8_t *output = shell_alloc(LGF_ED25519_SIGNATURE_BYTES);
    WATCHED_WITH_CORE(lgf_x25519(output, seed, NULL));
    WATCHED_WITH_CORE(lgf_ed25519_init(key, seed));
    WATCHED_WITH_CORE(lgf_ed25519_sign(key, output, message, 32));
    WATCHED_WITH_CORE(lgf_ed25519_sign_with_seed(seed, key->public_key, output, message, 32));
    report(output);
}

static void hashes(void) {
    enum lgf_sha2_function function = shell_decimal("BYTES", LGF_SHA256, LGF_SHA512);
    size_t size;
    const uint8_t *secret = shell_bytes("SECRET", &size);
    uint8_t *output = shell_alloc(function);
    struct lgf_drbg *drbg = shell_alloc(sizeof *drbg);
    WATCHED(lgf_sha2(function, output, secret, size));
    WATCHED(lgf_hmac(function, output, secret, size, secret, 5));
    WATCHED(lgf_hkdf(function, output, function, secret, 32, secret, 7, secret, 3));
    WATCHED(lgf_drbg_seed(drbg, function, secret, 32, NULL, 0));
    WATCHED(lgf_drbg_random(drbg, output, function));
    report(output);
}

static __attribute__((noipa)) int leave_on_the_stack(const uint8_t *secret) {
    struct lgf_sha2 hash;
    lgf_sha2_start(&hash, LGF_SHA256);
    return lgf_sha2_update(&hash, secret, 32);
}

static __attribute__((noipa)) int leave_in_the_table(const uint8_t *secret) {
    lgf_mpint_op_length(1);
    lgf_mpint_op_write(0, secret[0]);
    lgf_mpint_stash(LGF_MPINT_ENTRIES - 1, 0);
    lgf_mpint_op_write(0, 0);
    return LGF_OK;
}

static void planted(void) {
    bool in_the_table = shell_choice("PLACE", "stack|table");
    const uint8_t *secret = shell_sized_bytes("SECRET", 32);
    WATCHED_WITH_CORE((in_the_table ? leave_in_the_table : leave_on_the_stack)(secret));
    report(secret);
}

static void hqc_from_drbg(void) {
    enum { PK = LGF_HQC1_PK_BYTES, SK = LGF_HQC1_SK_BYTES };
    const uint8_t *seed = shell_sized_bytes("SEED", 48);
    struct lgf_drbg *drbg = shell_alloc(sizeof *drbg);
    uint8_t *pk = shell_alloc(PK), *sk = shell_alloc(SK);
    const struct lgf_hqc *hqc = lgf_hqc_level(1);
    printf("unseeded: %d\n", lgf_hqc_keygen(hqc, pk, PK, sk, SK, lgf_drbg_random, drbg));
    shell_check(lgf_drbg_seed(drbg, LGF_SHA256, seed, 48, NULL, 0));
    shell_check(lgf_hqc_keygen(hqc, pk, PK, sk, SK, lgf_drbg_random, drbg));
    shell_print_bytes("pk", pk, 64);
}

SHELL_COMMAND(recorded_prime_curve, LGF_CORE_MPINT, prime_curve, "", "");
SHELL_COMMAND(recorded_curve25519, LGF_CORE_MPINT, curve25519, "", "");
SHELL_COMMAND(recorded_hashes, 0, hashes, "", "");
SHELL_COMMAND(recorded_residue, LGF_CORE_MPINT, planted, "", "");
SHELL_COMMAND(hqc_from_drbg, LGF_CORE_POLYMUL | LGF_CORE_SIMD, hqc_from_drbg, "", "");
