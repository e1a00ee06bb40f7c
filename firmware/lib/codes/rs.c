/* Checks a code's parameters, and turns a word as it is sent into the kernels' bare one. */

#include "lib/rs.h"

#include <string.h>

#include "lib/codes/narrow/kernels.h"
#include "lib/codes/words.h"
#include "support/little_endian.h"

__attribute__((cold)) int lgf_rs_init(struct lgf_rs *code, const struct lgf_rs_parameters *p) {
    int degree = lgf_narrow_select_field(p->polynomial, p->generator, p->n, p->k);
    if (degree < 0)
        return degree;
    unsigned order = (1u << degree) - 1, n = p->pad_end ? order : p->n;
    uint8_t base = lgf_simd_op_pow(p->generator, p->root_step);
    if (p->first_root > order || p->root_step > order || lgf_narrow_order_of(base) < n)
        return LGF_CODE_BAD_ROOTS;
    if (p->dual_basis && p->polynomial != LGF_CCSDS_POLYNOMIAL)
        return LGF_ERROR_UNSUPPORTED;
    if (!lgf_mask_fits(p->mask, 8, order, p->n - p->k))
        return LGF_CODE_BAD_MASK;
    *code = (struct lgf_rs){.parameters = *p,
                            .n = n,
                            .k = n - (p->n - p->k),
                            .order = order,
                            .framed = p->mask || n != p->n};
    lgf_narrow_rs_init(code, base);
    return LGF_OK;
}

/* Where a symbol lies in the bare word. */
static unsigned place_of(const struct lgf_rs *code, unsigned position) {
    return position < code->parameters.k ? position : position + code->n - code->parameters.n;
}

static uint8_t mask_at(const struct lgf_rs *code, unsigned position) {
    unsigned after = code->parameters.n - 1 - position;
    return after < sizeof code->parameters.mask ? code->parameters.mask >> 8 * after : 0;
}

static void take_frame(const struct lgf_rs *code, union lgf_symbols *bare, const uint8_t *word,
                       size_t stride) {
    memset(bare, 0, sizeof *bare);
    for (unsigned i = 0; i < code->parameters.n; i++)
        bare->bytes[place_of(code, i)] = word[i * stride] ^ mask_at(code, i);
}

static void put_frame(const struct lgf_rs *code, uint8_t *word, size_t stride,
                      const union lgf_symbols *bare) {
    for (unsigned i = 0; i < code->parameters.n; i++)
        word[i * stride] = bare->bytes[place_of(code, i)] ^ mask_at(code, i);
}

int lgf_framed_rs_encode(const struct lgf_rs *code, uint8_t *block, size_t depth) {
    if (!lgf_narrow_in_range(code, block, code->parameters.k * depth, 1))
        return LGF_ERROR_RANGE;
    struct lgf_rs unframed = *code;
    unframed.framed = false;
    int error = LGF_OK;
    for (size_t index = 0; index < depth && !error; index++) {
        union lgf_symbols bare;
        take_frame(code, &bare, block + index, depth);
        error = lgf_rs_encode(&unframed, bare.bytes);
        put_frame(code, block + index, depth, &bare);
    }
    return error;
}

int lgf_framed_rs_decode(const struct lgf_rs *code, uint8_t *word, size_t stride,
                         const uint8_t *erasures, size_t erasure_count) {
    union lgf_symbols bare, erased;
    for (size_t i = 0; i < erasure_count; i++) {
        if (i == code->parameters.n || erasures[i] >= code->parameters.n)
            return LGF_CODE_BAD_ERASURE;
        erased.bytes[i] = place_of(code, erasures[i]);
    }
    take_frame(code, &bare, word, stride);
    int changed = lgf_narrow_rs_decode(code, bare.bytes, 1, erased.bytes, erasure_count);
    if (changed <= 0)
        return changed;
    /* An error in what was never sent shows a codeword that is not the shortened code's. */
    for (unsigned i = code->parameters.k; i < code->k; i++)
        if (bare.bytes[i])
            return LGF_CODE_UNCORRECTABLE;
    put_frame(code, word, stride, &bare);
    return changed;
}

int lgf_rs_syndromes(const struct lgf_rs *code, uint8_t *values, const uint8_t *word) {
    union lgf_symbols bare;
    if (code->framed)
        take_frame(code, &bare, word, 1), word = bare.bytes;
    if (!lgf_narrow_in_range(code, word, code->n, 1))
        return LGF_ERROR_RANGE;
    struct lgf_syndromes syndromes;
    unsigned count = code->n - code->k, i = 0;
    uint32_t mask = -(uint32_t)lgf_narrow_rs_find_syndromes(code, &syndromes, word, 1);
    for (; i + LGF_SIMD_LANES <= count; i += LGF_SIMD_LANES)
        lgf_store_le32(values + i, syndromes.values.words[i / LGF_SIMD_LANES] & mask);
    for (; i < count; i++)
        values[i] = syndromes.values.bytes[i] & mask;
    return LGF_OK;
}
