/* Internal: what the KEM and the encryption scheme beneath it share: a call's state, and its
 * hashing. */
#pragma once

#include "lib/hqc/internal.h"

enum { SEED = LGF_HQC_SEED_BYTES, SS = LGF_HQC_SS_BYTES, SALT = LGF_HQC_SALT_BYTES };

/* The byte that ends each hash function's input. */
enum domain { DOMAIN_G = 0, DOMAIN_H = 1, DOMAIN_I = 2, DOMAIN_J = 3, DOMAIN_XOF = 1 };

/* One call's state. Work goes on after an error, which the cores make harmless. */
struct job {
    const struct lgf_hqc *hqc;
    int error;
    struct lgf_sponge sponge;
};

/* Where encryption sends its bytes: to `output`, or else to be compared with `expected`. */
struct sink {
    uint8_t *output;
    const uint8_t *expected;
};

static inline size_t vector_bytes(const struct lgf_hqc *hqc) {
    return hqc->pk_bytes - SEED;
}

static inline void note(struct job *job, int error) {
    if (!job->error)
        job->error = error;
}

/* Hashing, in whole words: the bytes of a `size` past the last word are left out. */

enum { STRENGTH_256 = 32, STRENGTH_512 = 64 }; /* of SHA3-256 or SHAKE256, and of SHA3-512 */

void lgf_hqc_start_hash(struct job *job, unsigned strength, const uint8_t *data, size_t size);
void lgf_hqc_absorb(struct job *job, const uint8_t *data, size_t size);
/* The same, in the background if it can, until the hash is closed. It may hold the DMA engine. */
void lgf_hqc_absorb_behind(struct job *job, const uint8_t *data, size_t size);
/* Ends the input with the bytes that its `last` piece left out, of which no level has over two. */
void lgf_hqc_close_hash(struct job *job, enum domain domain, const uint8_t *last, size_t size);
/* Starts SHAKE, with its whole input. */
void lgf_hqc_start_xof(struct job *job, const uint8_t seed[SEED]);
void lgf_hqc_squeeze(struct job *job, void *output, size_t size);
void lgf_hqc_squeeze_to_b(struct job *job, size_t words);
void lgf_hqc_end_hash(struct job *job);

/* Draws y into polymul's memory A and, if asked, x into RESULT, from an XOF that has been started.
 * Both must be clear; B is spoilt. */
void lgf_hqc_sample_key(struct job *job, bool with_x);
