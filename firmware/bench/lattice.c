/* Each call starts from empty caches. */

#include <string.h>

#include "lib/mldsa.h"
#include "lib/mlkem.h"
#include "shell/shell.h"

#define NEEDS (LGF_CORE_LATTICE | LGF_CORE_KECCAK)
#define CYCLES(call)                                                                               \
    ({                                                                                             \
        int error_;                                                                                \
        uint32_t cycles_ = SHELL_CYCLES(error_ = call);                                            \
        shell_check(error_);                                                                       \
        cycles_;                                                                                   \
    })

enum { MESSAGE_BYTES = 32 };

static const uint8_t _Alignas(4) seed[LGF_MLKEM_SEED_BYTES] = {1};

static void report(const char *operation, unsigned level, uint32_t cycles) {
    printf("ml%s%u_%s: %lu\n", level < 512 ? "dsa" : "kem", level, operation,
           (unsigned long)cycles);
}

static void mlkem(void) {
    uint8_t *pk = shell_alloc(LGF_MLKEM1024_PK_BYTES), *sk = shell_alloc(LGF_MLKEM1024_SK_BYTES);
    uint8_t *ct = shell_alloc(LGF_MLKEM1024_CT_BYTES), *ss = shell_alloc(LGF_MLKEM_SS_BYTES);
    for (unsigned level = 512; level <= 1024; level += 256) {
        const struct lgf_mlkem *kem = lgf_mlkem_level(level);
        size_t pk_size = kem->pk_bytes, sk_size = kem->sk_bytes, ct_size = kem->ct_bytes;
        report("keygen", level, CYCLES(lgf_mlkem_keygen(kem, pk, pk_size, sk, sk_size, seed)));
        report("encaps", level, CYCLES(lgf_mlkem_encaps(kem, ct, ct_size, ss, pk, pk_size, seed)));
        report("decaps", level, CYCLES(lgf_mlkem_decaps(kem, ss, ct, ct_size, sk, sk_size)));
    }
}

/* Signing's time varies, so it is the mean over many messages. */
static void measure_mldsa(unsigned level, unsigned messages) {
    const struct lgf_mldsa *dsa = lgf_mldsa_level(level);
    size_t pk_size = dsa->pk_bytes, sk_size = dsa->sk_bytes, size = dsa->signature_bytes;
    uint8_t *pk = shell_alloc(pk_size), *sk = shell_alloc(sk_size), *signature = shell_alloc(size);
    uint8_t *message = memset(shell_alloc(MESSAGE_BYTES), 0, MESSAGE_BYTES);
    uint32_t total = 0;
    report("keygen", level, CYCLES(lgf_mldsa_keygen(dsa, pk, pk_size, sk, sk_size, seed)));
    for (unsigned i = 0; i < messages; i++) {
        message[0] = i;
        total += CYCLES(lgf_mldsa_sign(dsa, signature, size, sk, sk_size, message, MESSAGE_BYTES,
                                       NULL, 0, seed));
    }
    report("sign", level, total / messages);
    report("verify", level,
           CYCLES(lgf_mldsa_verify(dsa, signature, size, pk, pk_size, message, MESSAGE_BYTES, NULL,
                                   0)));
}

#define MLDSA(level, messages)                                                                     \
    static void mldsa##level(void) {                                                               \
        measure_mldsa(level, messages);                                                            \
    }                                                                                              \
    SHELL_BENCH(mldsa##level, NEEDS, mldsa##level)

SHELL_BENCH(mlkem, NEEDS, mlkem);
MLDSA(44, 20);
MLDSA(65, 100);
MLDSA(87, 20);
