#include <string.h>

#include "lib/hashes/sha2/internal.h"
#include "shell/shell.h"

static enum lgf_sha2_function function_argument(void) {
    return LGF_SHA256 + 16 * shell_choice("digest size", "256|384|512");
}

static void sha2(void) {
    enum lgf_sha2_function function = function_argument();
    size_t size;
    const uint8_t *message = shell_bytes("DATA", &size);
    uint8_t *digest = shell_alloc(function);
    int error;
    SHELL_TIMED_TWICE(, error = lgf_sha2(function, digest, message, size));
    shell_check(error);
    shell_print_bytes("digest", digest, function);
}

static void hmac(void) {
    enum lgf_sha2_function function = function_argument();
    size_t key_size, size;
    const uint8_t *key = shell_bytes("KEY", &key_size), *message = shell_bytes("DATA", &size);
    uint8_t *tag = shell_alloc(function);
    int error;
    SHELL_TIMED_TWICE(, error = lgf_hmac(function, tag, key, key_size, message, size));
    shell_check(error);
    shell_print_bytes("digest", tag, function);
}

static void hkdf(void) {
    enum lgf_sha2_function function = function_argument();
    size_t key_size, salt_size, info_size;
    const uint8_t *key = shell_bytes("KEY", &key_size), *salt = shell_bytes("SALT", &salt_size);
    const uint8_t *info = shell_bytes("INFO", &info_size);
    size_t size = shell_decimal("SIZE", 0, LGF_HKDF_MAX_BLOCKS * function);
    uint8_t *output = shell_alloc(size);
    int error;
    SHELL_TIMED_TWICE(, error = lgf_hkdf(function, output, size, key, key_size, salt, salt_size,
                                         info, info_size));
    shell_check(error);
    shell_print_bytes("output", output, size);
}

static void drbg(void) {
    enum lgf_sha2_function function = function_argument();
    size_t seed_size;
    const uint8_t *seed = shell_bytes("SEED", &seed_size);
    if (seed_size < LGF_DRBG_MIN_SEED_BYTES)
        shell_fail("SEED is too short: it needs %d bytes or more", LGF_DRBG_MIN_SEED_BYTES);
    size_t size = shell_decimal("SIZE", 0, LGF_DRBG_MAX_REQUEST_BYTES);
    struct lgf_drbg *state = shell_alloc(sizeof *state);
    uint8_t *output = shell_alloc(size);
    int error;
    SHELL_TIMED(if (!(error = lgf_drbg_seed(state, function, seed, seed_size, NULL, 0))) error =
                    lgf_drbg_random(state, output, size));
    shell_check(error);
    shell_print_bytes("output", output, size);
}

SHELL_COMMAND(sha2, 0, sha2, "the SHA-2 hash functions",
              "usage: sha2 256|384|512 DATA\n"
              "limits: DATA must fit in a line\n"
              "example: sha2 256 616263\n");

SHELL_COMMAND(hmac, 0, hmac, "HMAC over SHA-2",
              "usage: hmac 256|384|512 KEY DATA\n"
              "limits: KEY and DATA must fit in a line\n"
              "example: hmac 256 6b6579 616263\n");

SHELL_COMMAND(hkdf, 0, hkdf, "keys derived with HKDF",
              "usage: hkdf 256|384|512 KEY SALT INFO SIZE\n"
              "limits: SIZE is decimal, up to the bytes of 255 digests\n"
              "example: hkdf 256 6b6579 - 616263 16\n");

SHELL_COMMAND(
    drbg, 0, drbg, "HMAC_DRBG's first output from a seed",
    "usage: drbg 256|384|512 SEED SIZE\n"
    "limits: SEED is 32 bytes or more; SIZE is decimal, 0 to 65536 bytes\n"
    "example: drbg 256 000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f 16\n");

/* Without the core, these go when the commands do. */
#if LGF_HAS_SHA2 || !SHELL_OMITTED
static void info(void) {
    printf("sha256_backend: %s\nsha512_backend: %s\n",
           lgf_sha2_on_core(LGF_SHA256) ? "sha2" : "cpu",
           lgf_sha2_on_core(LGF_SHA512) ? "sha2" : "cpu");
}

SHELL_INFO(sha2, 0, info);

/* A message that is long enough for the DMA engine. */
static void test_the_stream(void) {
    enum { SIZE = 256 };
    static const uint8_t expected[] = {0x40, 0xaf, 0xf2, 0xe9};
    uint8_t *data = shell_alloc(SIZE);
    for (unsigned i = 0; i < SIZE; i++)
        data[i] = i;
    shell_check(lgf_sha2(LGF_SHA256, data, data, SIZE));
    if (memcmp(data, expected, sizeof expected))
        shell_fail("sha2: a wrong answer from its stream");
}

static void selftest(void) {
    /* The first bytes of each function's HKDF of "abc". */
    static const uint8_t expected[][4] = {
        {0x4a, 0xf8, 0x29, 0x25}, {0x0e, 0xfa, 0x3b, 0x2c}, {0xe6, 0xeb, 0x98, 0xeb}};
    for (unsigned i = 0; i < 3; i++) {
        uint8_t output[sizeof *expected];
        shell_check(lgf_hkdf(LGF_SHA256 + 16 * i, output, sizeof output, (const uint8_t *)"abc", 3,
                             NULL, 0, NULL, 0));
        if (memcmp(output, expected[i], sizeof output))
            shell_fail("SHA-%u gave a wrong answer", 256 + 128 * i);
    }
    if (LGF_HAS_SHA2)
        test_the_stream();
}

SHELL_SELFTEST(sha2, 0, selftest);
#endif
