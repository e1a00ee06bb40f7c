#include "lib/aes/backend.h"
#include "lib/aes/internal.h"
#include "support/secret.h"

void lgf_aes_ctr_start(struct lgf_aes_ctr *ctr, const struct lgf_aes *aes,
                       const uint8_t counter[LGF_AES_BLOCK_SIZE]) {
    ctr->aes = aes, ctr->error = LGF_OK, ctr->counter_words = 4;
    ctr->used = ctr->unused = 0, ctr->after_short = false;
    lgf_aes_load_words(ctr->counter, counter, 4);
}

void lgf_aes_count(struct lgf_aes_ctr *ctr, int32_t blocks) {
    uint32_t addend = blocks, carry = 0, *word = ctr->counter + 4;
    do {
        uint32_t partial = lgf_swap_bytes(*--word) + addend, sum = partial + carry;
        *word = lgf_swap_bytes(sum);
        carry = lgf_opaque(partial < addend) | lgf_opaque(sum < carry);
        addend = blocks >> 31;
    } while (word != ctr->counter + 4 - ctr->counter_words);
}

int lgf_aes_ctr_crypt(struct lgf_aes_ctr *ctr, uint8_t *out, const uint8_t *in, size_t size) {
    int error = LGF_AES_BACKEND(claim)();
    /* A stream that has failed needs no core to say so. */
    return RARELY(error && !ctr->error) ? error : LGF_AES_BACKEND(crypt)(ctr, out, in, size);
}
