#include "lib/codes/narrow/rs_division.h"

#define WORDS LGF_SYMBOL_WORDS(LGF_CODE_MAX_LENGTH)

static void map_symbols(uint32_t *words, unsigned count) {
    for (unsigned w = 0; w < LGF_SYMBOL_WORDS(count); w++)
        words[w] = lgf_simd_op_affine(words[w], 0);
}

/* The last step of the division, on the lanes of `data` that `mask` keeps. It leaves `rest`
 * where it is, so the remainder then starts as many symbols further on. */
static void divide_once(const struct lgf_rs *code, uint32_t *rest, unsigned words, uint32_t data,
                        uint32_t mask) {
    uint32_t quotient = lgf_simd_op_conv(data ^ rest[0], code->reciprocal) & mask;
    rest[0] ^= lgf_simd_op_conv(quotient, code->generator[0]);
    for (unsigned w = 1; w < words; w++)
        rest[w] ^= lgf_simd_op_conv_next(quotient, code->generator[w]);
    rest[words] = lgf_simd_op_conv_next(quotient, code->generator[words]);
}

/* For the division's remainder. */
union scratch {
    uint32_t words[WORDS + 2];
    uint8_t bytes[(WORDS + 2) * LANES];
};

/* The parity of k word-aligned data symbols, somewhere in `scratch`. It reads the whole of the word
 * in which the parity starts. */
static uint8_t *find_parity(const struct lgf_rs *code, union scratch *scratch,
                            const uint8_t *symbols) {
    unsigned k = code->k, words = LGF_SYMBOL_WORDS(parity_of(code));
    const lgf_aliased_word *data = (const lgf_aliased_word *)symbols, *end = data + k / LANES;
    uint32_t *rest = scratch->words;
    if (__builtin_expect(data == end, 0))
        for (unsigned w = 0; w < words; w++)
            rest[w] = 0;
    else if (words <= 4)
        divide_in_registers(code, rest, 4, data, end);
    else if (words <= 8)
        lgf_rs_divide_8_words(code, rest, data, end);
    else
        lgf_rs_divide_long(code, rest, data, end);
    divide_once(code, rest, words, *end, (1u << k % LANES * 8) - 1);
    return (uint8_t *)rest + k % LANES;
}

/* `count` symbols, word-aligned, side by side and in the conventional basis: `symbols` itself if
 * that will do, or else a copy. It is NULL where the division can gather them as it goes. */
static inline const uint8_t *plain_symbols(const struct lgf_rs *code, union lgf_symbols *copy,
                                           const uint8_t *symbols, unsigned count, size_t stride) {
    /* find_parity reads to the end of the word in which the parity starts. */
    bool in_bounds = (code->k | (LANES - 1)) < code->n;
    if (stride == 1 && !code->parameters.dual_basis)
        return (uintptr_t)symbols % LANES == 0 && in_bounds ? symbols
                                                            : lgf_rs_align(copy, symbols, count);
    if (parity_of(code) <= MOST_GATHERING_WORDS * LANES)
        return NULL;
    for (unsigned w = 0; w <= count / LANES; w++)
        copy->words[w] = 0;
    lgf_rs_gather_sums(code, copy->words, symbols, count, stride);
    return copy->bytes;
}

/* The word has the same values at the roots as its remainder, which is far shorter. */
__attribute__((noinline)) bool lgf_narrow_rs_find_syndromes(const struct lgf_rs *code,
                                                            struct lgf_syndromes *syndromes,
                                                            const uint8_t *word, size_t stride) {
    union scratch scratch;
    unsigned n = code->n, k = code->k, count = n - k;
    uint32_t any = 0;
    lgf_simd_use_field(code->parameters.polynomial);
    const uint8_t *plain = plain_symbols(code, &syndromes->values, word, n, stride);
    uint8_t *remainder = scratch.bytes;
    if (plain) {
        remainder = find_parity(code, &scratch, plain);
        /* Both parities start in the same lane, and the lanes before it hold the same data. */
        uint8_t *next = remainder - k % LANES;
        const uint8_t *received = plain + (k - k % LANES), *end = plain + n;
        for (; end - received >= LANES; next += LANES, received += LANES)
            any |= *(lgf_aliased_word *)next ^= *(const lgf_aliased_word *)received;
        while (received != end)
            any |= *next++ ^= *received++;
    } else {
        lgf_rs_gather_parity(code, scratch.words, word, stride);
        any = lgf_rs_gather_sums(code, scratch.words, word + k * stride, count, stride);
    }
    if (any)
        lgf_find_syndromes(syndromes, count, remainder, count, code->roots,
                           lgf_fourth_power(code->locations));
    return any;
}

static inline bool erasures_are_valid(const uint8_t *erasures, size_t count, unsigned n) {
    uint32_t seen[(LGF_CODE_MAX_LENGTH + 1) / 32] = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t *word = &seen[erasures[i] / 32], bit = 1u << erasures[i] % 32;
        if (erasures[i] >= n || *word & bit)
            return false;
        *word |= bit;
    }
    return true;
}

/* Forney's formula, at four locations X a turn: X^(1 - first_root) * evaluator / locator'. */
void lgf_rs_find_values(const struct lgf_rs *code, union lgf_symbols *values,
                        const union lgf_symbols *exponents, const union lgf_symbols *locator,
                        unsigned length, union lgf_symbols *syndromes) {
    for (unsigned w = LGF_SYMBOL_WORDS(length); w--;) {
        /* The column before this one carries into it. */
        (void)lgf_simd_op_conv(0, 0);
        for (unsigned i = 0; i < w; i++)
            (void)lgf_simd_op_conv_add(locator->words[i], syndromes->words[w - 1 - i]);
        uint32_t sum = lgf_simd_op_conv_next(locator->words[0], syndromes->words[w]);
        for (unsigned i = 1; i <= w; i++)
            sum = lgf_simd_op_conv_add(locator->words[i], syndromes->words[w - i]);
        syndromes->words[w] = sum;
    }
    uint32_t base = lgf_simd_splat(code->locations >> 8);
    for (unsigned w = 0; w < LGF_SYMBOL_WORDS(length); w++) {
        uint32_t x = lgf_simd_op_pow(base, exponents->words[w]), numerator = 0, denominator = 0;
        /* Both are taken at 1/X times the same power of X. The derivative has the odd terms. */
        const uint8_t *above = syndromes->bytes, *below = locator->bytes + 1;
        for (uint32_t odd = 0xff; above != syndromes->bytes + length; odd = ~odd) {
            uint32_t term = *above++, slope = *below++;
            lgf_simd_op_hold_all(term);
            numerator = lgf_simd_op_mac(numerator, x);
            lgf_simd_op_hold_all(slope & odd);
            denominator = lgf_simd_op_mac(denominator, x);
        }
        uint32_t scale = lgf_simd_op_pow(x, lgf_simd_splat(code->forney_exponent));
        numerator = lgf_simd_op_mul(numerator, scale);
        values->words[w] = lgf_simd_op_mul(numerator, lgf_simd_op_inv(denominator));
    }
}

int lgf_narrow_rs_decode(const struct lgf_rs *code, uint8_t *word, size_t stride,
                         const uint8_t *erasures, size_t erasure_count) {
    unsigned n = code->n, count = parity_of(code);
    if (!lgf_narrow_in_range(code, word, n, stride))
        return LGF_ERROR_RANGE;
    if (erasure_count && !erasures_are_valid(erasures, erasure_count, n))
        return LGF_CODE_BAD_ERASURE;
    if (erasure_count > count)
        return LGF_CODE_UNCORRECTABLE;
    struct lgf_syndromes syndromes;
    if (!lgf_narrow_rs_find_syndromes(code, &syndromes, word, stride))
        return 0;

    union lgf_symbols locator, exponents, values;
    for (unsigned i = 0; i < erasure_count; i++)
        locator.bytes[i] = lgf_simd_op_pow(code->locations >> 8, n - 1 - erasures[i]);
    unsigned length = lgf_find_locator(&locator, erasure_count, &syndromes, count, false);
    /* A locator that explains every syndrome, and has all its roots, leads to a codeword. */
    if (2 * length > count + erasure_count ||
        !lgf_find_locations(exponents.bytes, &locator, length, n, code->locations))
        return LGF_CODE_UNCORRECTABLE;
    lgf_rs_find_values(code, &values, &exponents, &locator, length, &syndromes.values);
    if (code->parameters.dual_basis) {
        set_matrix(LGF_CCSDS_TO_DUAL_BASIS);
        map_symbols(values.words, length);
    }
    int changed = 0;
    for (unsigned i = 0; i < length; i++) {
        word[(n - 1 - exponents.bytes[i]) * stride] ^= values.bytes[i];
        changed += values.bytes[i] != 0;
    }
    return changed;
}

int lgf_rs_decode_interleaved(const struct lgf_rs *code, uint8_t *block, size_t depth, size_t index,
                              const uint8_t *erasures, size_t erasure_count) {
    if (index >= depth)
        return LGF_ERROR_LENGTH;
    return (code->framed ? lgf_framed_rs_decode : lgf_narrow_rs_decode)(code, block + index, depth,
                                                                        erasures, erasure_count);
}

int lgf_rs_decode(const struct lgf_rs *code, uint8_t *word, const uint8_t *erasures,
                  size_t erasure_count) {
    return lgf_rs_decode_interleaved(code, word, 1, 0, erasures, erasure_count);
}

int lgf_rs_encode_interleaved(const struct lgf_rs *code, uint8_t *block, size_t depth) {
    unsigned k = code->k, count = parity_of(code);
    if (!depth)
        return LGF_ERROR_LENGTH;
    if (__builtin_expect(code->framed, 0))
        return lgf_framed_rs_encode(code, block, depth);
    if (!lgf_narrow_in_range(code, block, k * depth, 1))
        return LGF_ERROR_RANGE;
    lgf_simd_use_field(code->parameters.polynomial);
    for (uint8_t *codeword = block; codeword != block + depth; codeword++) {
        union lgf_symbols copy;
        union scratch scratch;
        const uint8_t *plain = plain_symbols(code, &copy, codeword, k, depth);
        uint8_t *parity = plain ? find_parity(code, &scratch, plain) : scratch.bytes;
        if (!plain)
            lgf_rs_gather_parity(code, scratch.words, codeword, depth);
        if (code->parameters.dual_basis) {
            set_matrix(LGF_CCSDS_TO_DUAL_BASIS);
            unsigned lane = (uintptr_t)parity % LANES;
            map_symbols((uint32_t *)(parity - lane), count + lane);
        }
        for (unsigned i = 0; i < count; i++)
            codeword[(k + i) * depth] = parity[i];
    }
    return LGF_OK;
}

int lgf_rs_encode(const struct lgf_rs *code, uint8_t *codeword) {
    return lgf_rs_encode_interleaved(code, codeword, 1);
}
