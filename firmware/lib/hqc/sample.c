/* Vectors of fixed weight, drawn straight into polymul's memories.
 *
 * Setting a bit there has no cache to leak through, and returns the bit's old value, which finds a
 * repeated position without comparing it with all the others. */

#include "drivers/polymul.h"
#include "lib/hqc/job.h"
#include "support/secret.h"

enum {
    CANDIDATE_BYTES = LGF_HQC_CANDIDATE_BYTES,
    CANDIDATES = 1 << 8 * CANDIDATE_BYTES,
    BATCH = 16,
};

static uint32_t below(uint32_t a, uint32_t b) {
    return lgf_opaque(-(uint32_t)(a < b));
}

static uint32_t high_product(uint32_t a, uint32_t b) {
    return (uint64_t)a * b >> 32;
}

/* The specification stops at the last candidate that it needs, which tells how many it dropped.
 * This goes on to a fixed count, and sends the candidates that are dropped or left over to B. */
void lgf_hqc_sample_key(struct job *job, bool with_x) {
    const struct lgf_hqc *hqc = job->hqc;
    const uint32_t n = hqc->n, w = hqc->w, wanted = with_x ? 2 * w : w;
    const uint32_t reciprocal = hqc->reciprocal, limit = high_product(CANDIDATES, reciprocal) * n;
    _Alignas(4) uint8_t batch[BATCH * CANDIDATE_BYTES];
    uint32_t found = 0;
    for (unsigned drawn = 0; drawn < wanted + HQC_SPARE_CANDIDATES; drawn += BATCH) {
        lgf_hqc_squeeze(job, batch, sizeof batch);
        for (const uint8_t *bytes = batch; bytes < batch + sizeof batch; bytes += CANDIDATE_BYTES) {
            uint32_t candidate = bytes[0] | bytes[1] << 8 | bytes[2] << 16;
            uint32_t position = candidate - high_product(candidate, reciprocal) * n;
            position -= n & ~below(position, n);

            uint32_t usable = below(candidate, limit) & below(found, wanted);
            uint32_t vector =
                LGF_POLYMUL_RESULT ^ (below(found, w) & (LGF_POLYMUL_RESULT ^ LGF_POLYMUL_A));
            uint32_t memory = LGF_POLYMUL_B ^ (usable & (LGF_POLYMUL_B ^ vector));
            found += usable & (lgf_polymul_set_bit(memory, position) ^ 1);
        }
    }
    note(job, LGF_ERROR_CORE & below(found, wanted));
}

void lgf_hqc_sample_noise(const struct lgf_hqc *hqc, enum lgf_polymul_memory memory,
                          const uint32_t *random) {
    const uint32_t n = hqc->n;
    for (unsigned i = hqc->wr; i--;) {
        /* A position that is taken becomes i, which is free: all those so far are above it. */
        uint32_t offset = high_product(random[i], n - i);
        uint32_t was_free = lgf_opaque(lgf_polymul_set_bit(memory, i + offset) - 1);
        lgf_polymul_set_bit(memory, i + (offset & was_free));
    }
}
