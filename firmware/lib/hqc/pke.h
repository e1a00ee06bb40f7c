/* Internal: the encryption scheme, which has two forms, and the steps that they share. */
#pragma once

#include "lib/hqc/job.h"

/* The form for this job's level. */
#define PKE(job, name) (lgf_hqc_on_core((job)->hqc) ? lgf_hqc_core_##name : lgf_hqc_cpu_##name)

/* A step in parts leaves the CPU and keccak free between them, while the other cores work. */

/* Writes s = x + h·y to both places, which may have any alignment. */
typedef void hqc_start_key(struct job *job, const uint8_t seed_dk[SEED],
                           const uint8_t seed_ek[SEED]);
typedef void hqc_end_key(struct job *job, uint8_t *first, uint8_t *second);
/* Sends u and v to the sink, which has room for the salt after them. Returns 0 unless they differ
 * from its expectation. */
typedef uint32_t hqc_encrypt(struct job *job, struct sink sink, const uint8_t *pk, const uint8_t *m,
                             const uint8_t theta[SEED]);
/* Gives the word of the outer code. */
typedef void hqc_start_decrypt(struct job *job, const uint8_t *ct, const uint8_t seed_dk[SEED]);
typedef void hqc_start_decode(struct job *job);
typedef void hqc_end_decrypt(struct job *job, uint8_t *word, const uint8_t *ct);

hqc_start_key lgf_hqc_core_start_key, lgf_hqc_cpu_start_key;
hqc_end_key lgf_hqc_core_end_key, lgf_hqc_cpu_end_key;
hqc_encrypt lgf_hqc_core_encrypt, lgf_hqc_cpu_encrypt;
hqc_start_decrypt lgf_hqc_core_start_decrypt, lgf_hqc_cpu_start_decrypt;
hqc_start_decode lgf_hqc_core_start_decode, lgf_hqc_cpu_start_decode;
hqc_end_decrypt lgf_hqc_core_end_decrypt, lgf_hqc_cpu_end_decrypt;

/* A product's sparse operand is in polymul's memory A. These start it, as the dense one enters B.
 */

static inline void multiply_by(struct job *job, const uint8_t *vector, uint32_t mode) {
    lgf_polymul_start_with_b(LGF_POLYMUL_MODE_CYCLIC | mode);
    note(job, lgf_polymul_load(LGF_POLYMUL_B, 0, vector, vector_bytes(job->hqc)));
    lgf_polymul_b_loaded();
}

/* h comes from the XOF, which has been started. */
static inline void multiply_by_h(struct job *job, uint32_t mode) {
    lgf_polymul_start_with_b(LGF_POLYMUL_MODE_CYCLIC | mode);
    lgf_hqc_squeeze_to_b(job, LGF_POLYMUL_WORDS(job->hqc->n));
    lgf_polymul_b_loaded();
    lgf_hqc_end_hash(job);
}

static inline void await_product(struct job *job) {
    note(job, lgf_polymul_wait());
}
