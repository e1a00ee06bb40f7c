/* Internal: multiples on Ed25519's curve, with the field of p open. */
#pragma once

#include "lib/ed25519.h"
#include "lib/fp/signed_digits.h"

enum { LGF_ED25519_WORDS = 8, LGF_ED25519_COMB_ROWS = 3 };

struct lgf_ed25519_numbers {
    uint32_t p[LGF_ED25519_WORDS], order[LGF_FIELD_NUMBERS * LGF_ED25519_WORDS];
    uint32_t d[LGF_ED25519_WORDS], root_of_minus_one[LGF_ED25519_WORDS];
    uint32_t comb[LGF_ED25519_COMB_ROWS * LGF_DIGIT_VALUES * LGF_ED25519_WORDS];
};

extern const struct lgf_ed25519_numbers *const lgf_ed25519_numbers;

void lgf_ed25519_open(struct lgf_fp *field);

/* Encodes [scalar]B, for a scalar below 2^255. */
void lgf_ed25519_base_times(uint32_t *encoding, const uint32_t *scalar);
/* The same for two scalars, in less than twice the time. */
void lgf_ed25519_base_times_both(uint32_t *encoding, const uint32_t *scalar,
                                 uint32_t *other_encoding, const uint32_t *other);

/* Replaces the encoding of A with that of [s]B - [k]A, unless it is refused. Overwrites k. */
int lgf_ed25519_combine_vartime(struct lgf_fp *field, uint32_t *encoding, const uint32_t *s,
                                uint32_t *k);
