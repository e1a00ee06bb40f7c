/* For over 32 parity symbols. It is linked apart from the steps of the usual codes. */

#include "lib/codes/narrow/rs_division.h"

#ifdef __OPTIMIZE_SIZE__
#define FOR_SIZE true
#else
#define FOR_SIZE false
#endif

void lgf_rs_divide_long(const struct lgf_rs *code, uint32_t *rest, const lgf_aliased_word *data,
                        const lgf_aliased_word *end) {
    unsigned words = LGF_SYMBOL_WORDS(parity_of(code)), groups = (words + 3) / 4;
    lgf_share_prologue();
    for (unsigned w = 0; w < 4 * groups; w++)
        rest[w] = 0;
    if (!FOR_SIZE && words <= 10)
        divide_in_registers(code, rest, 10, data, end);
    else if (!FOR_SIZE && words <= MOST_HELD_WORDS)
        divide_in_registers(code, rest, MOST_HELD_WORDS, data, end);
    else
        lgf_divide_stored(false, rest, groups, code->generator, code->reciprocal, data, end, 0);
}
