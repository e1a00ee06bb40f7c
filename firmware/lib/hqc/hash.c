/* HQC's hashes. Only an input's end falls inside a word, so they need little of lib/sha3.h. */

#include "lib/hashes/sha3/words.h"
#include "lib/hqc/job.h"

void lgf_hqc_absorb(struct job *job, const uint8_t *data, size_t size) {
    note(job, ABSORB(&job->sponge, data, size / 4));
}

void lgf_hqc_absorb_behind(struct job *job, const uint8_t *data, size_t size) {
    if (LGF_HAS_KECCAK)
        lgf_keccak_absorb_behind(data, size / 4);
    else
        lgf_hqc_absorb(job, data, size);
}

void lgf_hqc_start_hash(struct job *job, unsigned strength, const uint8_t *data, size_t size) {
    lgf_current_sponge = NULL;
    note(job, START(&job->sponge, RATE_LANES(strength)));
    lgf_hqc_absorb(job, data, size);
}

void lgf_hqc_start_xof(struct job *job, const uint8_t seed[SEED]) {
    lgf_hqc_start_hash(job, STRENGTH_256, seed, SEED);
    PAD(&job->sponge, DOMAIN_XOF | SHAKE_SUFFIX << 8);
}

void lgf_hqc_close_hash(struct job *job, enum domain domain, const uint8_t *last, size_t size) {
    uint32_t word = domain | SHA3_SUFFIX << 8;
    if (LGF_HAS_KECCAK)
        note(job, lgf_keccak_catch_up());
    for (; size % 4; size--)
        word = word << 8 | last[size - 1];
    PAD(&job->sponge, word);
}

void lgf_hqc_squeeze(struct job *job, void *output, size_t size) {
    note(job, SQUEEZE(&job->sponge, output, size / 4));
}

void lgf_hqc_squeeze_to_b(struct job *job, size_t words) {
    note(job, SQUEEZE_TO_POLYMUL(&job->sponge, LGF_POLYMUL_B, 0, words));
}

void lgf_hqc_end_hash(struct job *job) {
    note(job, END(&job->sponge));
}
