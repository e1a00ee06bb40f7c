#include "lib/csidh.h"
#include "shell/shell.h"

static bool progress(unsigned done, unsigned total) {
    return shell_progress("csidh: %u of %u isogenies", done, total);
}

static const struct lgf_csidh_primes *chosen_primes(void) {
    if (!shell_accept("primes"))
        return &lgf_csidh512;
    struct lgf_csidh_primes *primes = shell_alloc(sizeof *primes);
    int32_t values[LGF_CSIDH_MAX_PRIMES];
    primes->count =
        shell_list("the list of primes", values, LGF_CSIDH_MAX_PRIMES, 3, LGF_CSIDH_LARGEST_PRIME);
    for (unsigned i = 0; i < primes->count; i++)
        primes->values[i] = values[i];
    return primes;
}

static void key_command(const struct lgf_csidh_primes *primes, int8_t *exponents) {
    const uint8_t *seed = shell_sized_bytes("SEED", LGF_CSIDH_SEED_BYTES);
    int error;
    SHELL_TIMED(error = lgf_csidh_private_key(exponents, primes, seed));
    shell_check(error);
    for (unsigned i = 0; i < primes->count; i++)
        printf("%s%d", i ? "," : "exponents: ", exponents[i]);
    putchar('\n');
}

static void explain(int error) {
    switch (error) {
    case LGF_ERROR_RANGE:
        shell_fail("A is out of range: it must be below p");
    case LGF_ERROR_UNSUPPORTED:
        shell_fail("p is too small for any curve but A = 0 to be validated");
    case LGF_CSIDH_INVALID_CURVE:
        shell_fail("A is not a valid public key: its curve is not supersingular");
    case LGF_CSIDH_COMPOSITE:
        shell_fail("these primes give a p that is not prime");
    case LGF_CSIDH_CANCELLED:
        shell_fail("cancelled");
    }
    shell_check(error);
}

static void csidh(void) {
    struct lgf_csidh csidh = {.primes = chosen_primes(), .progress = progress};
    uint32_t *p = shell_alloc(4 * LGF_FP_WORDS), *result = shell_alloc(4 * LGF_FP_WORDS);
    if (lgf_csidh_modulus(p, csidh.primes))
        shell_fail("primes must be odd primes in ascending order, for a p of up to 512 bits");
    int8_t *exponents = shell_alloc(LGF_CSIDH_MAX_PRIMES);
    if (shell_accept("key")) {
        key_command(csidh.primes, exponents);
        return;
    }
    if (shell_accept("seed"))
        csidh.seed = shell_sized_bytes("SEED", LGF_CSIDH_SEED_BYTES);
    int32_t *list = shell_alloc(sizeof *list * LGF_CSIDH_MAX_PRIMES);
    shell_list("E", list, csidh.primes->count, -LGF_CSIDH_MAX_EXPONENT, LGF_CSIDH_MAX_EXPONENT);
    for (unsigned i = 0; i < LGF_CSIDH_MAX_PRIMES; i++)
        exponents[i] = list[i];
    const uint32_t *peer = shell_has_argument() ? shell_number("A", LGF_FP_BITS) : NULL;

    csidh.field = shell_alloc(sizeof *csidh.field);
    int error, closing;
    SHELL_TIMED({
        lgf_fp_open(csidh.field, p);
        error = lgf_csidh_action(&csidh, result, exponents, peer);
        closing = lgf_fp_close(csidh.field);
    });
    shell_check(closing);
    explain(error);
    shell_print_number("result", result, LGF_FP_WORDS);
}

SHELL_COMMAND(csidh, LGF_CORE_MPINT, csidh, "a CSIDH-512 private key, public key or shared secret",
              "usage: csidh [primes L1,L2,...] [seed SEED] E1,E2,... [A]\n"
              "usage: csidh [primes L1,L2,...] key SEED\n"
              "limits: up to 74 exponents, from -5 to 5; A is below p; SEED is 32 bytes; "
              "primes replaces CSIDH-512's, up to 1021\n"
              "example: csidh primes 3,5,7 1,-1,2\n");

/* No other command uses the library, so its test goes when this one does. */
#if !SHELL_OMITTED
/* An isogeny each way, at p = 59. */
static void selftest(void) {
    static const int8_t exponents[LGF_CSIDH_MAX_PRIMES] = {1, -1};
    static const struct lgf_csidh_primes primes = {2, {3, 5}};
    const struct lgf_csidh csidh = {.primes = &primes, .field = shell_alloc(sizeof *csidh.field)};
    uint32_t *value = shell_alloc(4 * LGF_FP_WORDS);
    lgf_csidh_modulus(value, &primes);
    lgf_fp_open(csidh.field, value);
    int error = lgf_csidh_action(&csidh, value, exponents, NULL);
    shell_check(lgf_fp_close(csidh.field));
    if (error || value[0] != 48)
        shell_fail("csidh: wrong public key");
}

SHELL_SELFTEST(csidh, LGF_CORE_MPINT, selftest);
#endif
