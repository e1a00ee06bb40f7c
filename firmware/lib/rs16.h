/* Reed-Solomon codes over GF(2^m), m from 3 to 16, on the `simd` core. See docs/codes.md.
 * lib/rs.h is several times faster up to m = 8.
 *
 * A symbol is a uint16_t. A codeword is k data symbols and then n - k of parity, highest power
 * first. Time depends on the data, so nothing here is for secrets. */
#pragma once

#include "lib/codes/wide/state.h"

LGF_BEGIN_DECLS

/* The code's roots are generator^(root_step * (first_root + i)), for i below n - k.
 * Its named codes have initialisers, such as LGF_RS16_KP4 or LGF_RS16_AZTEC10(n, k). */
struct lgf_rs16_parameters {
    uint16_t n, k;                  /* an n below 2^m - 1 gives a shortened code */
    uint32_t polynomial;            /* the field's, top bit included */
    uint16_t first_root, root_step; /* exponents */
    uint16_t generator;             /* a primitive element; x is 2 */
    uint32_t mask; /* these bits of the parity are complemented, 16 a symbol, the last lowest */
    bool pad_end;  /* the zeros that shorten the code follow the data, and don't precede them */
};

/* The working memory of any code with up to this n, and n - k up to `parity`. */
#define LGF_RS16_MEMORY_WORDS(n, parity)                                                           \
    (LGF_RS16_DIVISOR_WORDS(parity) +                                                              \
     LGF_CODE_LARGER(LGF_WIDE_DIVISION_WORDS(parity), LGF_RS16_DECODING_WORDS(n, parity)))

/* Internal. */
#define LGF_RS16_DIVISOR_WORDS(parity) ((parity) + 18u)
#define LGF_RS16_DECODING_WORDS(n, parity)                                                         \
    ((3u * (parity) + 3 +                                                                          \
      LGF_CODE_LARGER(2u * (parity) + 2,                                                           \
                      LGF_WIDE_FACTORING_SYMBOLS(                                                  \
                          LGF_CODE_MAX_DEGREE,                                                     \
                          LGF_CODE_SMALLER((parity) / 2u, (n) / LGF_WIDE_POSITIONS_A_ROOT)))) /    \
     2)

struct lgf_rs16 {
    struct lgf_rs16_parameters parameters;
    /* Internal. */
    struct lgf_wide_field field;
    uint16_t first_root, *memory;
    uint32_t *divisor;
    struct lgf_wide_search search;
};

/* `memory` has `words` words, and is the code's for as long as that is used.
 * Returns LGF_OK, or leaves both as they were and names the bad parameter:
 *   LGF_ERROR_RANGE, LGF_SIMD_REDUCIBLE  the polynomial
 *   LGF_ERROR_LENGTH        n or k: 0 < k < n < 2^m and n - k <= LGF_CODE_MAX_PARITY must hold
 *   LGF_CODE_NOT_PRIMITIVE  the generator
 *   LGF_CODE_BAD_ROOTS      an exponent past 2^m - 1, or roots that repeat
 *   LGF_CODE_BAD_MASK       a bit that is in no symbol of the parity
 *   LGF_CODE_SMALL_MEMORY   `words` */
int lgf_rs16_init(struct lgf_rs16 *code, const struct lgf_rs16_parameters *parameters,
                  uint32_t *memory, size_t words);

/* The calls below return LGF_ERROR_RANGE for a symbol of 2^m or more, and change no buffer when
 * they fail. */

/* Appends the parity to the k data symbols in `codeword`. The first call finds the generator. */
int lgf_rs16_encode(const struct lgf_rs16 *code, uint16_t *codeword);

/* Corrects `word` in place, and returns how many symbols changed. `erasures` lists positions known
 * to be doubtful, from 0. It succeeds exactly if a codeword lies within the radius, where twice the
 * errors plus the erasures is at most n - k. Otherwise it returns LGF_CODE_UNCORRECTABLE, or
 * LGF_CODE_BAD_ERASURE. */
int lgf_rs16_decode(const struct lgf_rs16 *code, uint16_t *word, const uint16_t *erasures,
                    size_t erasure_count);

/* The generator polynomial's n - k + 1 coefficients, highest power first. */
void lgf_rs16_generator(const struct lgf_rs16 *code, uint16_t *coefficients);

LGF_END_DECLS
