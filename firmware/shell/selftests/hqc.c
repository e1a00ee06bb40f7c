#include <string.h>

#include "drivers/hqc.h"
#include "shell/shell.h"

enum { WORDS = (LGF_HQC_MAX_BITS + 31) / 32 };

/* An odd step gives each address its own word, so that a fault in an address line shows too. */
static void check_memory(uint32_t first, uint32_t step) {
    lgf_hqc_vector_start(LGF_HQC_MAX_BITS);
    shell_check(lgf_hqc_vector_end());
    lgf_hqc_op_add(WORDS);
    for (uint32_t i = 0; i < WORDS; i++)
        lgf_hqc_op_put(first + i * step);
    for (uint32_t i = 0; i < WORDS; i++)
        if (lgf_hqc_op_get(i) != first + i * step)
            shell_fail("hqc: the memory holds a wrong word at byte %#x", 4 * (unsigned)i);
}

/* A key and a noise vector that are both x^5 + x^2000. */
static void check_sampling(void) {
    /* In three bytes each: 2,000, then 2,000 + n, which repeats it, 5, and 9, which is spare. */
    static const uint32_t candidates[] = {0xd00007d0, 0x00050047, 0x00000900};
    static const uint32_t random[] = {5 << 18, 0x1f3e0000};
    for (unsigned key = 0; key < 2; key++) {
        lgf_hqc_vector_start(LGF_HQC_MIN_BITS);
        if (key)
            lgf_hqc_vector_draw_key(4, 2);
        else
            lgf_hqc_vector_draw_noise(2);
        for (unsigned i = 0; i < 2 + key; i++)
            lgf_hqc_vector_put((key ? candidates : random)[i]);
        lgf_hqc_vector_test(1);
        if (lgf_hqc_vector_word(0) != 1 << 5 || lgf_hqc_vector_word(2000 / 32) != 1 << 2000 % 32 ||
            !lgf_hqc_vector_found())
            shell_fail("hqc: a wrong sample");
    }
}

static void check_coding(void) {
    enum { COPIES = 7, BLOCKS = LGF_HQC_MIN_BITS / (128 * COPIES) };
    uint8_t sent[BLOCKS], received[BLOCKS];
    for (unsigned i = 0; i < BLOCKS; i++)
        sent[i] = 0x9d * (i + 1);
    /* The two bits that are still set serve as errors. */
    lgf_hqc_vector_encode(sent, BLOCKS, COPIES);
    uint32_t word = lgf_hqc_vector_word(1);
    lgf_hqc_vector_decode(COPIES);
    lgf_hqc_vector_symbols(received, BLOCKS);
    if (word != 0xa55a5aa5 || memcmp(sent, received, BLOCKS))
        shell_fail("hqc: wrong Reed-Muller coding");
}

static void selftest(void) {
    const uint32_t step = 0x9e3779b9;
    check_memory(0, step);
    check_memory(~0u, -step); /* every bit the other way */
    check_sampling();
    check_coding();
    lgf_hqc_vector_wipe();
    shell_check(lgf_hqc_vector_end());
}

SHELL_SELFTEST(hqc, LGF_CORE_HQC, selftest);
