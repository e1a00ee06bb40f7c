#include "drivers/hqc.h"
#include "lib/hqc/job.h"
#include "shell/shell.h"

static const char *label(const struct lgf_hqc *hqc, const char *what) {
    static char text[32];
    snprintf(text, sizeof text, "hqc%u_%s", hqc->level, what);
    return text;
}

/* The time is the same for all inputs, so these are zeros. */
static void measure_operations(const struct lgf_hqc *hqc) {
    size_t pk_size = hqc->pk_bytes, sk_size = hqc->sk_bytes, ct_size = hqc->ct_bytes;
    uint8_t *seed = shell_alloc(LGF_HQC_SEED_BYTES), *ss = shell_alloc(LGF_HQC_SS_BYTES);
    uint8_t *pk = shell_alloc(pk_size), *sk = shell_alloc(sk_size), *ct = shell_alloc(ct_size);
    int error;
    SHELL_MEASURE(label(hqc, "keygen"),
                  error = lgf_hqc_keygen_seeded(hqc, pk, pk_size, sk, sk_size, seed));
    shell_check(error);
    SHELL_MEASURE(label(hqc, "encaps"), error = lgf_hqc_encaps_seeded(hqc, ct, ct_size, ss, pk,
                                                                      pk_size, seed, hqc->k, seed));
    shell_check(error);
    SHELL_MEASURE(label(hqc, "decaps"), error = lgf_hqc_decaps(hqc, ss, ct, ct_size, sk, sk_size));
    shell_check(error);
    shell_print_count(label(hqc, "buffer_bytes"), pk_size + sk_size + ct_size + LGF_HQC_SS_BYTES);
    shell_release(seed);
}

/* Each of the two codes, on a whole word. */
static void measure_codes(const struct lgf_hqc *hqc) {
    uint8_t *message = shell_alloc(hqc->k), *word = shell_alloc(hqc->n1);
    uint32_t *block = shell_alloc(sizeof *block * HQC_RM_WORDS * hqc->copies);
    SHELL_MEASURE(label(hqc, "step_rs_encode"), lgf_hqc_rs_encode(hqc, word, message));
    SHELL_MEASURE(label(hqc, "step_rm_encode"), {
        for (unsigned i = 0; i < hqc->n1; i++)
            lgf_hqc_rm_encode(block, word[i]);
    });
    SHELL_MEASURE(label(hqc, "step_rm_decode"), {
        for (unsigned i = 0; i < hqc->n1; i++)
            word[i] = lgf_hqc_rm_decode(block, hqc->copies);
    });
    SHELL_MEASURE(label(hqc, "step_rs_decode"), lgf_hqc_rs_decode(hqc, message, word));
    shell_release(message);
}

static int sample_key(const struct lgf_hqc *hqc, const uint8_t *seed) {
    struct job job = {.hqc = hqc};
    lgf_hqc_start_xof(&job, seed);
    lgf_hqc_sample_key(&job, true);
    lgf_hqc_end_hash(&job);
    return job.error;
}

static void clear_key(void) {
    shell_check(lgf_polymul_clear(LGF_POLYMUL_A));
    shell_check(lgf_polymul_clear(LGF_POLYMUL_RESULT));
}

static void measure_vectors(const struct lgf_hqc *hqc) {
    size_t size = hqc->pk_bytes - LGF_HQC_SEED_BYTES;
    uint8_t *seed = shell_alloc(LGF_HQC_SEED_BYTES), *vector = shell_alloc(size);
    int error;
    shell_check(lgf_polymul_begin(hqc->n));
    SHELL_MEASURE_AFTER(label(hqc, "step_sample_key"), clear_key(), error = sample_key(hqc, seed));
    shell_check(error);
    SHELL_MEASURE(label(hqc, "step_expand"),
                  error = lgf_sha3(LGF_SHAKE256, vector, size, seed, LGF_HQC_SEED_BYTES));
    shell_check(error);
    SHELL_MEASURE(label(hqc, "step_transfer"),
                  error = lgf_polymul_load(LGF_POLYMUL_A, 0, vector, size));
    shell_check(error);
    SHELL_MEASURE(label(hqc, "step_multiply"), lgf_polymul_start(LGF_POLYMUL_MODE_CYCLIC),
                  error = lgf_polymul_wait());
    shell_check(error);
    shell_release(seed);
}

static void measure_core(const struct lgf_hqc *hqc) {
    uint8_t *word = shell_alloc(hqc->n1);
#define MEASURE(what, step)                                                                        \
    SHELL_MEASURE_AFTER(label(hqc, "core_step_" what),                                             \
                        (lgf_hqc_vector_start(hqc->n), lgf_hqc_vector_end()), step,                \
                        shell_check(lgf_hqc_vector_end()))
    MEASURE("rm_encode", lgf_hqc_vector_encode(word, hqc->n1, hqc->copies));
    MEASURE("rm_decode",
            (lgf_hqc_vector_decode(hqc->copies), lgf_hqc_vector_symbols(word, hqc->n1)));
    shell_release(word);
}

static void bench(void) {
    for (unsigned level = 1; level <= 5; level += 2) {
        const struct lgf_hqc *hqc = lgf_hqc_level(level);
        if (!lgf_hqc_fits(hqc))
            break;
        measure_operations(hqc);
        /* The steps of one level show where the time goes. */
        if (level == 1) {
            measure_vectors(hqc);
            measure_codes(hqc);
            if (lgf_hqc_on_core(hqc))
                measure_core(hqc);
        }
    }
}

SHELL_BENCH(hqc, LGF_CORE_POLYMUL | LGF_CORE_SIMD, bench);
