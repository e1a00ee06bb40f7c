/* Internal: the state of a code over a field of up to 16 bits, and the sizes of its memory. */
#pragma once

#include "lib/codes.h"

struct lgf_wide_field {
    uint32_t polynomial, reciprocal;
    uint16_t one, radix; /* 1 and x^32, in Montgomery's form */
    uint16_t degree, order;
};

#define LGF_WIDE_BABY_STEPS 128
#define LGF_WIDE_SLOTS 512

/* What leads from a locator to positions in a word. */
struct lgf_wide_search {
    uint32_t quadratics[LGF_CODE_MAX_DEGREE];
    uint16_t base, giant_step;
    uint16_t powers[LGF_WIDE_BABY_STEPS];
    uint8_t slots[LGF_WIDE_SLOTS];
};

struct lgf_binary_code {
    struct lgf_wide_field field;
    uint16_t parity_bits, first_root, root_count, shift, unshift;
    uint32_t reciprocal, *generator;
    uint16_t *minimal_polynomials, *locator, *scratch;
    struct lgf_wide_search search;
};

/* Room for it among words, whatever their alignment. */
#define LGF_BINARY_STATE_WORDS ((sizeof(struct lgf_binary_code) + sizeof(void *)) / 4 - 1)

#define LGF_CODE_LARGER(a, b) ((a) > (b) ? (a) : (b))
#define LGF_CODE_SMALLER(a, b) ((a) < (b) ? (a) : (b))

/* Factoring a locator takes about as long as a search of this many positions for each root. One of
 * a high degree is always searched, which bounds the memory. */
#define LGF_WIDE_POSITIONS_A_ROOT 64u
#define LGF_WIDE_MOST_FACTORED 64u
#define LGF_WIDE_FACTORING_SYMBOLS(m, t)                                                           \
    (((m) + 3u) * LGF_CODE_SMALLER((t) + 0u, LGF_WIDE_MOST_FACTORED) + 1)

/* Twice the quotients that a step of long division reads, and room for a run of steps. */
#define LGF_WIDE_DIVISION_WORDS(parity) (2u * (parity) + 96)

/* A generator or a remainder: whole groups of four words, and one more. */
#define LGF_BINARY_WORDS(parity_bits) (((parity_bits) + 127u) / 128 * 4 + 1)
#define LGF_BINARY_MEMORY_WORDS(m, parity_bits, t)                                                 \
    (LGF_BINARY_WORDS(parity_bits) +                                                               \
     (3u * (t) + 3 + LGF_CODE_LARGER(4u * (t) + 3, LGF_WIDE_FACTORING_SYMBOLS(m, t))) / 2)
