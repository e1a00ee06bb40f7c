/* Internal: the parts of HQC. Every argument but the parameters and the sizes may be secret. */
#pragma once

#include "drivers/polymul.h"
#include "lib/hqc.h"
#include "lib/sha3.h"

#define HQC_UNROLLED _Pragma("GCC unroll 8")

enum {
    HQC_RM_WORDS = 4, /* in one copy of a Reed-Muller word */
    /* The deepest that an operation's callees go, with room to spare; all of it is wiped. */
    HQC_STACK_BYTES = 2048,
    /* At most 1 candidate in 200 is dropped, so more than this many have a chance below 2^−256. */
    HQC_SPARE_CANDIDATES = 64,
};

/* What the hqc core is given for so many positions of a key. */
#define HQC_CANDIDATES_FOR(weight)                                                                 \
    (((weight) + HQC_SPARE_CANDIDATES + LGF_HQC_CANDIDATE_GROUP - 1) & -LGF_HQC_CANDIDATE_GROUP)
#define HQC_CANDIDATE_WORDS(weight) (HQC_CANDIDATES_FOR(weight) * LGF_HQC_CANDIDATE_BYTES / 4)

/* The largest of each parameter over the first level and those that fit, as the size of a union. */
#define HQC_ROOM(level, n, size)                                                                   \
    char hqc##level[level == 1 || n <= LGF_POLYMUL_MAX_BITS ? size : 1];
#define HQC_LARGEST(X) sizeof(union {LGF_HQC_PARAMETERS(X)})
#define HQC_OF_W(level, n, w, wr, n1, k, copies) HQC_ROOM(level, n, w)
#define HQC_OF_WR(level, n, w, wr, n1, k, copies) HQC_ROOM(level, n, wr)
#define HQC_OF_N1(level, n, w, wr, n1, k, copies) HQC_ROOM(level, n, n1)
#define HQC_OF_K(level, n, w, wr, n1, k, copies) HQC_ROOM(level, n, k)
#define HQC_OF_COPIES(level, n, w, wr, n1, k, copies) HQC_ROOM(level, n, copies)
#define HQC_OF_DELTA(level, n, w, wr, n1, k, copies) HQC_ROOM(level, n, (n1 - k) / 2)
enum {
    HQC_MAX_W = HQC_LARGEST(HQC_OF_W),
    HQC_MAX_WR = HQC_LARGEST(HQC_OF_WR),
    HQC_MAX_N1 = HQC_LARGEST(HQC_OF_N1),
    HQC_MAX_K = HQC_LARGEST(HQC_OF_K),
    HQC_MAX_COPIES = HQC_LARGEST(HQC_OF_COPIES),
    HQC_MAX_DELTA = HQC_LARGEST(HQC_OF_DELTA),
    /* With both hqc and keccak, the outer decoder goes deepest. */
    HQC_STACK_BYTES_ON_CORES = 384 + 24 * (HQC_MAX_DELTA + 1) / 16 * 16,
};

static inline bool lgf_hqc_fits(const struct lgf_hqc *hqc) {
    /* Compared as a 16-bit number, it draws a warning where polymul takes any such length. */
    uint32_t n = hqc->n;
    return n <= LGF_POLYMUL_MAX_BITS;
}

/* The hqc core does this level's hot steps. That is a constant, which leaves the other path
 * unlinked, unless the core is smaller than polymul. */
static inline bool lgf_hqc_on_core(const struct lgf_hqc *hqc) {
    uint32_t n = hqc->n;
    return LGF_HAS_HQC && (LGF_HQC_MAX_BITS >= LGF_POLYMUL_MAX_BITS || n <= LGF_HQC_MAX_BITS);
}

void lgf_hqc_rm_encode(uint32_t word[HQC_RM_WORDS], uint8_t symbol);
uint8_t lgf_hqc_rm_decode(const uint32_t *block, unsigned copies);

/* These two set simd's field. A word that is too far from the code gives an arbitrary message. */
void lgf_hqc_rs_encode(const struct lgf_hqc *hqc, uint8_t *codeword, const uint8_t *message);
void lgf_hqc_rs_decode(const struct lgf_hqc *hqc, uint8_t *message, const uint8_t *word);

/* Turns wr words from the XOF into a vector of weight wr, in a memory that must be clear. */
void lgf_hqc_sample_noise(const struct lgf_hqc *hqc, enum lgf_polymul_memory memory,
                          const uint32_t *random);
