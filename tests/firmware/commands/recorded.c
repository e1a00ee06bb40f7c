/* Library calls on secrets, each under the simulator's address recorder. */

#include <generated/csr.h>
#include <string.h>
#include <system.h>

#include "drivers/polymul.h"
#include "lib/csidh.h"
#include "lib/ecdh.h"
#include "lib/gcm.h"
#include "lib/hqc.h"
#include "lib/link.h"
#include "lib/poly_inverse.h"
#include "lib/sha3.h"
#include "lib/x25519.h"
#include "shell/shell.h"

/* Parsing and printing do depend on the secrets, so each call starts from empty caches. */
#define RECORDED(...)                                                                              \
    ({                                                                                             \
        flush_cpu_icache(), flush_cpu_dcache();                                                    \
        address_recorder_enable_write(1);                                                          \
        int error_ = (__VA_ARGS__);                                                                \
        address_recorder_enable_write(0);                                                          \
        error_;                                                                                    \
    })

/* Bytes that begin `skew` past a word. */
static uint8_t *skewed_bytes(const char *what, size_t *size, unsigned skew) {
    const uint8_t *bytes = shell_bytes(what, size);
    return memcpy(shell_alloc(*size + skew) + skew, bytes, *size);
}

static int count(const struct lgf_aes *aes, const uint8_t *counter, uint8_t *data, size_t size) {
    struct lgf_aes_ctr ctr;
    lgf_aes_ctr_start(&ctr, aes, counter);
    return lgf_aes_ctr_crypt(&ctr, data, data, size);
}

static void aes(void) {
    unsigned skew = shell_decimal("SKEW", 0, 3);
    size_t key_size, counter_size, size;
    const uint8_t *key = skewed_bytes("KEY", &key_size, skew);
    const uint8_t *counter = skewed_bytes("COUNTER", &counter_size, skew);
    uint8_t *data = skewed_bytes("BLOCKS", &size, skew), *out = shell_alloc(size + skew) + skew;
    struct lgf_aes *schedule = shell_alloc(sizeof *schedule);
    shell_check(RECORDED(lgf_aes_init(schedule, key, key_size)));
    shell_check(RECORDED(lgf_aes_decrypt(schedule, out, data, size)));
    shell_check(RECORDED(lgf_aes_encrypt(schedule, out, data, size)));
    shell_check(RECORDED(count(schedule, counter, data, size - 1)));
    shell_print_bytes("result", out, size);
}

static int seal_in_pieces(const struct lgf_gcm_key *key, uint8_t *tag, const uint8_t *iv,
                          size_t iv_size, uint8_t *text, size_t size) {
    struct lgf_gcm gcm;
    return lgf_gcm_start(&gcm, key, iv, iv_size) || lgf_gcm_encrypt(&gcm, text, text, 3) ||
           lgf_gcm_encrypt(&gcm, text + 3, text + 3, size - 3) ||
           lgf_gcm_finish(&gcm, tag, LGF_GCM_TAG_SIZE);
}

/* Seals, opens with MASK added to the tag and without, and seals again as a stream. */
static void gcm(void) {
    enum { TAG = LGF_GCM_TAG_SIZE };
    unsigned skew = shell_decimal("SKEW", 0, 3);
    size_t key_size, iv_size, aad_size, size;
    const uint8_t *secret = skewed_bytes("KEY", &key_size, skew);
    const uint8_t *iv = skewed_bytes("IV", &iv_size, skew);
    const uint8_t *aad = skewed_bytes("AAD", &aad_size, skew);
    uint8_t *text = skewed_bytes("TEXT", &size, skew), *tag = shell_alloc(TAG + skew) + skew;
    const uint8_t *mask = shell_sized_bytes("MASK", TAG);
    struct lgf_gcm_key *key = shell_alloc(sizeof *key);
#define MESSAGE key, text, tag, TAG, iv, iv_size, aad, aad_size, text, size
    shell_check(RECORDED(lgf_gcm_init(key, secret, key_size)));
    shell_check(RECORDED(lgf_gcm_seal(MESSAGE)));
    shell_print_bytes("result", tag, TAG);
    for (unsigned i = 0; i < TAG; i++)
        tag[i] ^= mask[i];
    if (RECORDED(lgf_gcm_open(MESSAGE)) != LGF_GCM_FORGED)
        shell_fail("a forgery passed");
    for (unsigned i = 0; i < TAG; i++)
        tag[i] ^= mask[i];
    shell_check(RECORDED(lgf_gcm_open(MESSAGE)));
    shell_check(RECORDED(seal_in_pieces(key, tag, iv, iv_size, text, size)));
}

/* Sends two frames, and receives them under the key and under another. */
static void link(void) {
    enum { FRAMES = 2, KEY_SIZE = 32 };
    struct lgf_link link = LGF_LINK_FIRST;
    size_t size = lgf_link_frame_size(&link);
    if (shell_choice("WAY", "held|unheld"))
        link.cipher.hold_bytes = 0;
    uint8_t *key = shell_sized_bytes("KEY", KEY_SIZE);
    uint8_t *frames = shell_sized_bytes("FRAMES", FRAMES * size);
    uint8_t *blocks = shell_alloc(FRAMES * lgf_link_block_size(&link));
    int results[FRAMES];
    for (unsigned i = 0; i < FRAMES; i++) /* the header and the IV are public */
        memset(frames + i * size, i, LGF_LINK_PAYLOAD_OFFSET);
    lgf_link_resume(&link, LGF_LINK_NEW_KEY, LGF_LINK_NEW_KEY);
    shell_check(RECORDED(lgf_aesgcm_set_key(&link.cipher, key, KEY_SIZE)));
    shell_check(RECORDED(lgf_link_send(&link, blocks, frames, FRAMES)));
    shell_check(RECORDED(lgf_link_receive(&link, frames, blocks, FRAMES, results)));
    key[0] ^= 1;
    shell_check(lgf_aesgcm_set_key(&link.cipher, key, KEY_SIZE));
    lgf_link_resume(&link, LGF_LINK_NEW_KEY, LGF_LINK_NEW_KEY);
    RECORDED(lgf_link_receive(&link, frames, blocks, FRAMES, results));
    lgf_aesgcm_wipe(&link.cipher);
    if (link.accepted != FRAMES || link.forged != FRAMES)
        shell_fail("a frame got the wrong verdict");
    shell_print_bytes("result", blocks + size - LGF_LINK_TAG_SIZE, LGF_LINK_TAG_SIZE);
}

static void ecdh(void) {
    const struct lgf_ecdh_curve *curve = lgf_ecdh_find(shell_word("CURVE"));
    if (!curve)
        shell_fail("unsupported curve");
    size_t size = lgf_ecdh_size(curve);
    const uint8_t *scalar = shell_sized_bytes("D", size);
    uint8_t *secret = shell_alloc(size);
    struct lgf_ecdh_point *product = shell_alloc(sizeof *product);
    shell_check(RECORDED(lgf_ecdh_multiply(curve, product, scalar, size, NULL)));
    shell_print_number("result", product->y, LGF_GF2M_MAX_WORDS);
    while (shell_has_argument()) {
        enum lgf_ecdh_mode mode = shell_choice("MODE", "plain|cofactor");
        shell_check(
            RECORDED(lgf_ecdh_secret(curve, secret, scalar, size, &curve->generator, mode)));
    }
}

static void x25519(void) {
    uint8_t *key = shell_sized_bytes("K", LGF_X25519_BYTES);
    const uint8_t *u = shell_has_argument() ? shell_sized_bytes("U", LGF_X25519_BYTES) : NULL;
    int error = RECORDED(lgf_x25519(key, key, u));
    shell_check(error == LGF_X25519_ZERO_SECRET ? LGF_OK : error);
    shell_print_bytes("result", key, LGF_X25519_BYTES);
}

/* An exchange, in which the ciphertext's bytes from START up to END are inverted on the way. */
static void hqc(void) {
    enum { SS = LGF_HQC_SS_BYTES };
    const struct lgf_hqc *hqc = lgf_hqc_level(shell_decimal("LEVEL", 1, 5));
    size_t pk_size = hqc->pk_bytes, sk_size = hqc->sk_bytes, ct_size = hqc->ct_bytes;
    const uint8_t *seed = shell_sized_bytes("SEED", LGF_HQC_SEED_BYTES);
    const uint8_t *m = shell_sized_bytes("M", hqc->k);
    const uint8_t *salt = shell_sized_bytes("SALT", LGF_HQC_SALT_BYTES);
    size_t start = shell_decimal("START", 0, ct_size), end = shell_decimal("END", start, ct_size);
    uint8_t *pk = shell_alloc(pk_size), *sk = shell_alloc(sk_size), *ct = shell_alloc(ct_size);
    uint8_t *ss = shell_alloc(SS), *again = shell_alloc(SS);
    shell_check(RECORDED(lgf_hqc_keygen_seeded(hqc, pk, pk_size, sk, sk_size, seed)));
    shell_check(
        RECORDED(lgf_hqc_encaps_seeded(hqc, ct, ct_size, ss, pk, pk_size, m, hqc->k, salt)));
    for (size_t i = start; i < end; i++)
        ct[i] = ~ct[i];
    shell_check(RECORDED(lgf_hqc_decaps(hqc, again, ct, ct_size, sk, sk_size)));
    if (!memcmp(again, ss, SS) != (start == end))
        shell_fail("the wrong secret was decapsulated");
    shell_print_bytes("result", again, SS);
}

static void shake(void) {
    size_t size;
    uint8_t *data = shell_bytes("DATA", &size);
    uint8_t *out = shell_alloc(size);
    shell_check(RECORDED(lgf_sha3(LGF_SHAKE256, out, size, data, size)));
    shell_print_bytes("result", out, 16);
}

static void inverse(void) {
    uint32_t p = shell_decimal("P", 2, LGF_POLYMUL_MAX_BITS);
    uint32_t *a = (uint32_t *)shell_sized_bytes("A", 4 * SHELL_WORDS(p));
    int error = RECORDED(lgf_poly_inverse(a, a, p));
    shell_check(error == LGF_POLY_ERROR_NO_INVERSE ? LGF_OK : error);
    shell_print_number("result", a, 1);
}

/* Then loads from so many of the engine's 64-byte blocks further on, which only its bus shows. */
static void product(void) {
    enum { BYTES = 512, BLOCK = 64 };
    uint32_t *a = (uint32_t *)shell_sized_bytes("A", BYTES);
    const uint32_t *b = (const uint32_t *)shell_sized_bytes("B", BYTES);
    const uint8_t *moved = (const uint8_t *)a + BLOCK * shell_decimal("BLOCKS", 0, 1);
    shell_check(RECORDED(lgf_polymul_mul(a, a, b, 8 * BYTES)));
    shell_check(RECORDED(lgf_polymul_load(LGF_POLYMUL_A, 0, moved, BYTES - BLOCK)));
    shell_print_number("result", a, 1);
}

/* Planted leaks, which the cycle count doesn't show. */

/* Either way takes one branch and falls through another, within a cache line. */
static __attribute__((noipa, aligned(32))) void branch(uint32_t secret) {
    __asm__ volatile("beqz %0, 1f\nbnez %0, 2f\n1: bnez %0, 2f\n2:" : : "r"(secret & 1));
}

/* Taken, it costs the two cycles that it skips, and the same instructions are fetched. */
static __attribute__((noipa, aligned(32))) void skip(uint32_t secret) {
    __asm__ volatile("beqz %0, 1f\nnop\nnop\n1:" : : "r"(secret & 1));
}

/* One cache line, so that even the misses are the same. */
static _Alignas(32) volatile uint8_t table[32];

static __attribute__((noipa)) void look_up(uint32_t secret) {
    (void)table[secret % sizeof table];
}

static __attribute__((noipa)) void mark(uint32_t secret) {
    table[secret % sizeof table] = 1;
}

/* And one that it does. */
static __attribute__((noipa)) void loop(uint32_t secret) {
    while (secret--)
        __asm__ volatile("");
}

static unsigned rounds;

static bool count_round(unsigned done, unsigned total) {
    (void)done, (void)total;
    rounds++;
    return false;
}

static void csidh(void) {
    static const struct lgf_csidh_primes primes = {2, {11, 13}};
    uint32_t *p = shell_alloc(4 * LGF_FP_WORDS), *result = shell_alloc(4 * LGF_FP_WORDS);
    struct lgf_csidh action = {&primes, shell_alloc(sizeof *action.field), NULL, count_round};
    action.seed = shell_sized_bytes("SEED", LGF_CSIDH_SEED_BYTES);
    const int8_t *exponents = (const int8_t *)shell_sized_bytes("KEY", primes.count);
    shell_check(lgf_csidh_modulus(p, &primes));
    shell_check(lgf_fp_open(action.field, p));
    rounds = 0;
    shell_check(RECORDED(lgf_csidh_action(&action, result, exponents, NULL)));
    shell_check(lgf_fp_close(action.field));
    shell_print_number("result", result, 1);
    shell_print_count("rounds", rounds);
}

static void leak(void) {
    static void (*const leaks[])(uint32_t) = {branch, skip, look_up, mark, loop};
    void (*planted)(uint32_t) = leaks[shell_choice("LEAK", "branch|skip|look_up|mark|loop")];
    const uint8_t *key = shell_sized_bytes("KEY", 16);
    struct lgf_aes *schedule = shell_alloc(sizeof *schedule);
    /* The first two calls fill the caches for the third. */
    shell_check(RECORDED(planted(0), planted(1), planted(key[0]), lgf_aes_init(schedule, key, 16)));
    shell_print_bytes("result", key, 1);
    printf("table: %lx\n", (unsigned long)table);
}

SHELL_COMMAND(recorded_aes, LGF_CORE_SIMD, aes, "", "");
SHELL_COMMAND(recorded_gcm, LGF_CORE_SIMD, gcm, "", "");
SHELL_COMMAND(recorded_link, LGF_CORE_FEC | LGF_CORE_AESGCM, link, "", "");
SHELL_COMMAND(recorded_ecdh, LGF_ECDH_CORES, ecdh, "", "");
SHELL_COMMAND(recorded_x25519, LGF_CORE_MPINT, x25519, "", "");
SHELL_COMMAND(recorded_csidh, LGF_CORE_MPINT, csidh, "", "");
SHELL_COMMAND(recorded_hqc, LGF_CORE_POLYMUL | LGF_CORE_SIMD, hqc, "", "");
SHELL_COMMAND(recorded_shake, 0, shake, "", "");
SHELL_COMMAND(recorded_inverse, LGF_CORE_POLYMUL, inverse, "", "");
SHELL_COMMAND(recorded_product, LGF_CORE_POLYMUL, product, "", "");
SHELL_COMMAND(recorded_leak, LGF_CORE_SIMD, leak, "", "");
