/* The libraries of ML-KEM and ML-DSA, with little on the console: long values come back as digests.
 * Buffers begin SKEW bytes past a word. */

#include <generated/csr.h>
#include <string.h>
#include <system.h>

#include "drivers/dma.h"
#include "drivers/lattice.h"
#include "lib/mldsa.h"
#include "lib/mlkem.h"
#include "shell/shell.h"
#include "support/wipe_stack.h"

#define NEEDS (LGF_CORE_LATTICE | LGF_CORE_KECCAK)

enum { SS = LGF_MLKEM_SS_BYTES, DEAD_STACK_BYTES = 2816 };

static unsigned skew;
static bool observing;
static uint32_t residue;

static uint8_t *buffer(size_t size) {
    return shell_alloc(size + skew) + skew;
}

static uint8_t *argument(const char *what, size_t *size) {
    const uint8_t *bytes = shell_bytes(what, size);
    return memcpy(buffer(*size), bytes, *size);
}

static uint8_t *sized_argument(const char *what, size_t size) {
    return memcpy(buffer(size), shell_sized_bytes(what, size), size);
}

static void print_digest(const char *name, const void *data, size_t size) {
    uint8_t *digest = shell_alloc(16);
    shell_check(lgf_sha3(LGF_SHAKE256, digest, 16, data, size));
    shell_print_bytes(name, digest, 16);
}

/* The factor shows in its product with all ones. */
static void expect_wiped_cores(void) {
    if (lgf_keccak_op_squeeze())
        shell_fail("keccak holds something");
    lgf_lattice_begin(LGF_LATTICE_KEM);
    for (unsigned slot = 0; slot < LGF_LATTICE_KEM_SLOTS; slot++) {
        lgf_lattice_op_check(slot, 0);
        lgf_lattice_await_room();
    }
    uint32_t found = lgf_lattice_verdict();
    static const uint8_t ones[LGF_LATTICE_BYTES(1)] = {[0 ... LGF_LATTICE_BYTES(1) - 1] = 0xff};
    lgf_lattice_begin(LGF_LATTICE_DSA);
    lgf_lattice_open_input(ones, sizeof ones);
    lgf_lattice_take(LGF_LATTICE_OP_UNPACK, 0, 1, 0);
    LGF_LATTICE_ORDER(LGF_LATTICE_DSA, multiply, 0, LGF_LATTICE_ZERO, 0);
    lgf_lattice_op_check(LGF_LATTICE_DSA, 0);
    if (found | lgf_lattice_verdict())
        shell_fail("lattice holds something");
}

static void wipe_lattice(void) {
    lgf_lattice_begin(LGF_LATTICE_KEM);
    lgf_lattice_op_wipe(LGF_LATTICE_KEM_SLOTS - 1);
    shell_check(lgf_lattice_end());
}

static inline __attribute__((always_inline)) void add_dead_stack(void) {
    const volatile uint32_t *stack;
    __asm__ volatile("mv %0, sp" : "=r"(stack));
    for (unsigned i = 0; i < DEAD_STACK_BYTES / 4; i++)
        residue = residue * 0x9e3779b1 + *--stack;
}

/* Under the address recorder, from empty caches, cores and stack. */
#define SECRETLY(...)                                                                              \
    do {                                                                                           \
        if (observing) {                                                                           \
            wipe_lattice();                                                                        \
            lgf_wipe_stack(DEAD_STACK_BYTES);                                                      \
            flush_cpu_icache(), flush_cpu_dcache();                                                \
            address_recorder_enable_write(1);                                                      \
        }                                                                                          \
        int error = __VA_ARGS__;                                                                   \
        if (observing) {                                                                           \
            address_recorder_enable_write(0);                                                      \
            add_dead_stack();                                                                      \
            expect_wiped_cores();                                                                  \
        }                                                                                          \
        shell_check(error);                                                                        \
    } while (0)

static unsigned begin(void) {
    observing = shell_accept("observed");
    residue = 0;
    unsigned level = shell_decimal("LEVEL", 0, 1024);
    skew = shell_decimal("SKEW", 0, 3);
    return level;
}

/* An exchange, and then a decapsulation of the ciphertext plus MASK, which zeros extend. */
static void exchange(void) {
    const struct lgf_mlkem *kem = lgf_mlkem_level(begin());
    size_t pk_size = kem->pk_bytes, sk_size = kem->sk_bytes, ct_size = kem->ct_bytes, size;
    const uint8_t *seed = sized_argument("SEED", LGF_MLKEM_SEED_BYTES);
    const uint8_t *m = sized_argument("M", LGF_MLKEM_M_BYTES), *mask = shell_bytes("MASK", &size);
    uint8_t *pk = buffer(pk_size), *sk = buffer(sk_size), *ct = buffer(ct_size);
    uint8_t *ss = buffer(3 * SS), *changed = buffer(ct_size);
    SECRETLY(lgf_mlkem_keygen(kem, pk, pk_size, sk, sk_size, seed));
    SECRETLY(lgf_mlkem_encaps(kem, ct, ct_size, ss, pk, pk_size, m));
    shell_check(lgf_mlkem_decaps(kem, ss + SS, ct, ct_size, sk, sk_size));
    memcpy(changed, ct, ct_size);
    for (size_t i = 0; i < size; i++)
        changed[i] ^= mask[i];
    SECRETLY(lgf_mlkem_decaps(kem, ss + 2 * SS, changed, ct_size, sk, sk_size));
    print_digest("pk", pk, pk_size);
    print_digest("sk", sk, sk_size);
    print_digest("ct", ct, ct_size);
    shell_print_bytes("result", ss, 3 * SS);
    shell_print_number("residue", &residue, 1);
}

/* Makes a key, and signs and verifies in pieces of PIECE bytes. */
static void sign_in_pieces(void) {
    const struct lgf_mldsa *dsa = lgf_mldsa_level(begin());
    size_t pk_size = dsa->pk_bytes, sk_size = dsa->sk_bytes, size, context_size;
    const uint8_t *seed = sized_argument("SEED", LGF_MLDSA_SEED_BYTES);
    const uint8_t *text = argument("MESSAGE", &size), *context = argument("CONTEXT", &context_size);
    size_t piece = shell_decimal("PIECE", 0, 1 << 16);
    uint8_t *pk = buffer(pk_size), *sk = buffer(sk_size), *signature = buffer(dsa->signature_bytes);
    struct lgf_mldsa_message *message = shell_alloc(sizeof *message);
    SECRETLY(lgf_mldsa_keygen(dsa, pk, pk_size, sk, sk_size, seed));
    for (unsigned verifies = 0; piece && verifies < 2; verifies++) {
        if (verifies)
            lgf_mldsa_verify_start(message, dsa, pk, pk_size, context, context_size);
        else
            lgf_mldsa_sign_start(message, dsa, sk, sk_size, context, context_size);
        for (size_t done = 0; done < size; done += piece)
            lgf_mldsa_update(message, text + done, size - done < piece ? size - done : piece);
        shell_check(verifies
                        ? lgf_mldsa_verify_finish(message, signature, dsa->signature_bytes)
                        : lgf_mldsa_sign_finish(message, signature, dsa->signature_bytes, NULL));
    }
    print_digest("pk", pk, pk_size);
    print_digest("result", sk, sk_size);
    print_digest("signature", signature, dsa->signature_bytes);
    shell_print_number("residue", &residue, 1);
}

static void sign(void) {
    const struct lgf_mldsa *dsa = lgf_mldsa_level(begin());
    size_t size = dsa->signature_bytes;
    const uint8_t *sk = sized_argument("SK", dsa->sk_bytes);
    const uint8_t *random = sized_argument("RANDOM", LGF_MLDSA_RANDOM_BYTES);
    uint8_t *signature = buffer(size);
    SECRETLY(lgf_mldsa_sign(dsa, signature, size, sk, dsa->sk_bytes, NULL, 0, NULL, 0, random));
    print_digest("result", signature, size);
    shell_print_number("residue", &residue, 1);
}

#define REPORT(name, call) printf(name ": %s\n", lgf_error_name(call))

static void misuse(void) {
    enum { PK = LGF_MLKEM512_PK_BYTES, SK = LGF_MLKEM512_SK_BYTES, CT = LGF_MLKEM512_CT_BYTES };
    enum { VK = LGF_MLDSA44_PK_BYTES, KEY = LGF_MLDSA44_SK_BYTES };
    enum { SIZE = LGF_MLDSA44_SIGNATURE_BYTES };
    const struct lgf_mlkem *kem = lgf_mlkem_level(512);
    const struct lgf_mldsa *dsa = lgf_mldsa_level(44);
    uint8_t *in = memset(shell_alloc(KEY), 0xff, KEY), *out = memset(shell_alloc(KEY), 0xa5, KEY);
    const int lengths[] = {
        lgf_mlkem_keygen(kem, out, PK - 1, out, SK, in),
        lgf_mlkem_keygen(kem, out, PK, out, SK + 1, in),
        lgf_mlkem_encaps(kem, out, CT + 1, out, in, PK, in),
        lgf_mlkem_encaps(kem, out, CT, out, in, SK, in),
        lgf_mlkem_decaps(kem, out, in, CT - 1, in, SK),
        lgf_mlkem_decaps(kem, out, in, CT, in, PK),
        lgf_mlkem_decaps(lgf_mlkem_level(3), out, in, CT, in, SK),
        lgf_mldsa_keygen(dsa, out, VK + 1, out, KEY, in),
        lgf_mldsa_keygen(lgf_mldsa_level(2), out, VK, out, KEY, in),
        lgf_mldsa_sign(dsa, out, SIZE - 1, in, KEY, in, 1, in, 1, NULL),
        lgf_mldsa_sign(dsa, out, SIZE, in, 32, in, 1, in, 1, NULL),
        lgf_mldsa_sign(dsa, out, SIZE, in, KEY, in, 1, in, 256, NULL),
        lgf_mldsa_sign(NULL, out, SIZE, in, KEY, in, 1, in, 1, NULL),
        lgf_mldsa_verify(dsa, in, SIZE + 1, in, VK, in, 1, in, 1),
        lgf_mldsa_verify(dsa, in, SIZE, in, KEY, in, 1, in, 1),
        lgf_mldsa_verify(dsa, in, SIZE, in, VK, in, 1, in, 256),
    };
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        printf("length %u: %s\n", (unsigned)i, lgf_error_name(lengths[i]));

    wipe_lattice();
    REPORT("encaps", lgf_mlkem_encaps(kem, out, CT, out, in, PK, in));
    expect_wiped_cores();
    REPORT("decaps", lgf_mlkem_decaps(kem, out, in, CT, in, SK));
    expect_wiped_cores();
    REPORT("sign", lgf_mldsa_sign(dsa, out, SIZE, in, KEY, in, 1, in, 1, NULL));
    expect_wiped_cores();

    struct lgf_mldsa_message *message = memset(shell_alloc(sizeof *message), 0, sizeof *message);
    REPORT("unstarted", lgf_mldsa_verify_finish(message, in, SIZE));
    lgf_mldsa_verify_start(message, dsa, in, VK, NULL, 0);
    REPORT("crossed", lgf_mldsa_sign_finish(message, out, SIZE, NULL));
    lgf_mldsa_verify_start(message, dsa, in, VK, NULL, 0);
    lgf_mldsa_verify_finish(message, in, SIZE);
    REPORT("twice", lgf_mldsa_verify_finish(message, in, SIZE));
    lgf_mldsa_sign_start(message, dsa, in, KEY, NULL, 0);
    print_digest("meanwhile", NULL, 0);
    REPORT("disturbed", lgf_mldsa_sign_finish(message, out, SIZE, NULL));

    lgf_lattice_begin(LGF_LATTICE_KEM);
    lgf_lattice_open_input(in, LGF_LATTICE_BYTES(1));
    lgf_lattice_take(LGF_LATTICE_OP_UNPACK, LGF_LATTICE_KEM_SLOTS - 1, 1, 0);
    lgf_lattice_op_transform(LGF_LATTICE_FACTOR);
    REPORT("refused", lgf_lattice_end());
    expect_wiped_cores();
    print_digest("output", out, KEY);
}

/* An order waits for more than the transfer has. */
static void starve(void) {
    lgf_lattice_begin(LGF_LATTICE_KEM);
    lgf_lattice_open_input(memset(shell_alloc(256), 1, 256), 256);
    lgf_lattice_take(LGF_LATTICE_OP_UNPACK, 0, 12, 0);
    REPORT("result", lgf_lattice_end());
    expect_wiped_cores();
}

/* Keeps the DMA engine from the drivers, or gives it back. */
static void reserve(void) {
    if (shell_choice("STEP", "take|release"))
        lgf_dma_release();
    else
        shell_check(lgf_dma_reserve(&(struct lgf_dma_transfer){0}));
}

SHELL_COMMAND(recorded_mlkem, NEEDS, exchange, "", "");
SHELL_COMMAND(recorded_mldsa, NEEDS, sign_in_pieces, "", "");
SHELL_COMMAND(recorded_mldsa_sign, NEEDS, sign, "", "");
SHELL_COMMAND(test_lattice_misuse, NEEDS, misuse, "", "");
SHELL_COMMAND(test_lattice_starve, NEEDS, starve, "", "");
SHELL_COMMAND(test_lattice_dma, NEEDS, reserve, "", "");
