/* Symbols are taken as they are, though that makes each a constant multiple of itself in
 * Montgomery's form. The code is linear, so its errors and parity come out as the same multiple. */

#include "lib/rs16.h"

#include "lib/codes/wide/field.h"
#include "lib/codes/words.h"

/* The code's memory. Erasures come first among the locations, and then errors. */
struct work {
    uint16_t *syndromes, *locator, *locations, *scratch;
};

static unsigned parity_of(const struct lgf_rs16 *code) {
    return code->parameters.n - code->parameters.k;
}

static struct work work_of(const struct lgf_rs16 *code) {
    unsigned parity = parity_of(code);
    uint16_t *memory = code->memory;
    return (struct work){memory, memory + parity, memory + 2 * parity + 1, memory + 3 * parity + 2};
}

int lgf_rs16_init(struct lgf_rs16 *code, const struct lgf_rs16_parameters *p, uint32_t *memory,
                  size_t words) {
    struct lgf_wide_field field;
    int error = lgf_wide_init(&field, p->polynomial, p->generator, p->n, p->k);
    if (error)
        return error;
    unsigned common = field.order, parity = p->n - p->k;
    for (unsigned other = p->root_step, rest; other; common = other, other = rest)
        rest = common % other;
    if (p->first_root > field.order || p->root_step > field.order ||
        field.order / common < (p->pad_end ? field.order : p->n))
        return LGF_CODE_BAD_ROOTS;
    if (!lgf_mask_fits(p->mask, 16, field.order, parity))
        return LGF_CODE_BAD_MASK;
    if (words < LGF_RS16_MEMORY_WORDS(p->n, parity))
        return LGF_CODE_SMALL_MEMORY;

    uint32_t base = lgf_wide_power(&field, lgf_wide_from_plain(&field, p->generator), p->root_step);
    code->parameters = *p, code->field = field;
    code->divisor = memory, code->memory = (uint16_t *)(memory + LGF_RS16_DIVISOR_WORDS(parity));
    memory[0] = false;
    code->first_root = lgf_wide_power(&field, base, p->first_root);
    lgf_wide_init_search(&field, &code->search, base, p->n);
    return LGF_OK;
}

void lgf_rs16_generator(const struct lgf_rs16 *code, uint16_t *coefficients) {
    /* It is a multiple of its first coefficient, so a plain 1 makes them all plain. */
    coefficients[0] = 1;
    for (uint32_t i = 0, root = code->first_root; i < parity_of(code); i++) {
        lgf_wide_add_location(&code->field, coefficients, i, root);
        root = lgf_wide_multiply(&code->field, root, code->search.base);
    }
}

static __attribute__((noinline)) uint32_t union_of(const uint16_t *symbols, unsigned count) {
    uint32_t all = count % 2 ? *symbols++ : 0;
    for (const uint16_t *end = symbols + count / 2 * 2; symbols != end; symbols += 2)
        all |= symbols[0] | symbols[1];
    return all;
}

/* Returns false for a codeword. */
static bool find_syndromes(const struct lgf_rs16 *code, const uint16_t *word) {
    uint16_t *syndromes = work_of(code).syndromes;
    unsigned count = parity_of(code);
    lgf_wide_progression(&code->field, syndromes, count, code->first_root, code->search.base);
    lgf_wide_evaluate(&code->field, syndromes, syndromes, count, word, code->parameters.n);
    return union_of(syndromes, count);
}

/* Multiplies the first `count` terms of a series by a locator. */
static __attribute__((noinline)) void multiply_series(const struct lgf_wide_field *field,
                                                      uint16_t *series, unsigned count,
                                                      const uint16_t *locator, unsigned degree) {
    while (degree && count--)
        series[count] =
            lgf_wide_dot(field, locator, series + count, 1 + (count < degree ? count : degree));
}

/* Leaves all the locations, their locator, and its product with the syndromes, the evaluator.
 * Returns how many there are. */
static int locate(const struct lgf_rs16 *code, const struct work *work, unsigned erased) {
    const struct lgf_wide_field *field = &code->field;
    unsigned count = parity_of(code);
    work->locator[0] = field->one;
    for (unsigned i = 0; i < erased; i++)
        lgf_wide_add_location(field, work->locator, i, work->locations[i]);
    /* After its first `erased` terms, this product shows the errors alone. */
    multiply_series(field, work->syndromes, count, work->locator, erased);
    uint16_t *errors = work->locations + erased;
    int degree = lgf_wide_find_locator(field, errors, work->scratch, work->syndromes + erased,
                                       count - erased, false);
    if (degree < 0)
        return degree;
    multiply_series(field, work->syndromes, erased + degree, errors, degree);
    if (!lgf_wide_find_roots(field, &code->search, errors, degree, work->scratch, field->one,
                             code->parameters.n))
        return LGF_CODE_UNCORRECTABLE;
    for (int i = 0; i < degree; i++)
        lgf_wide_add_location(field, work->locator, erased + i, errors[i] = errors[i + 1]);
    return erased + degree;
}

/* Forney's formula: the error at X is evaluator(X) / (locator'(X) * X^first_root). Returns false if
 * an error was located at an erasure, which makes the derivative 0 there. */
static bool find_values(const struct lgf_rs16 *code, const struct work *work, unsigned count) {
    const struct lgf_wide_field *field = &code->field;
    uint16_t *values = work->scratch, *slopes = values + count;
    for (unsigned i = count % 2; i < count; i += 2)
        work->locator[i] = 0;
    lgf_wide_evaluate(field, values, work->locations, count, work->syndromes, count);
    lgf_wide_evaluate(field, slopes, work->locations, count, work->locator, count);
    for (unsigned i = 0; i < count; i++) {
        if (!slopes[i])
            return false;
        uint32_t scale = lgf_wide_power(field, work->locations[i], code->parameters.first_root);
        uint32_t inverse = lgf_wide_invert(field, lgf_wide_multiply(field, slopes[i], scale));
        values[i] = lgf_wide_multiply(field, values[i], inverse);
    }
    return true;
}

/* From the syndromes, and the first `erased` locations. */
static int correct(const struct lgf_rs16 *code, uint16_t *word, unsigned erased) {
    const struct work work = work_of(code);
    unsigned n = code->parameters.n;
    int count = locate(code, &work, erased), changed = 0;
    if (count < 0 || !find_values(code, &work, count) ||
        !lgf_wide_find_exponents(&code->field, &code->search, work.locations, count, n))
        return LGF_CODE_UNCORRECTABLE;
    for (int i = 0; i < count; i++) {
        word[n - 1 - work.locations[i]] ^= work.scratch[i];
        changed += work.scratch[i] != 0;
    }
    return changed;
}

static void reverse(uint16_t *first, uint16_t *end) {
    for (uint16_t symbol; first < --end; first++)
        symbol = *first, *first = *end, *end = symbol;
}

/* The code is cyclic. So with zeros between the data and the parity, the parity and then the data
 * are a codeword that is shortened in the usual way. This puts the first `count` symbols last. */
static void rotate(const struct lgf_rs16 *code, uint16_t *word, unsigned count) {
    if (!code->parameters.pad_end)
        return;
    uint16_t *end = word + code->parameters.n;
    reverse(word, word + count), reverse(word + count, end), reverse(word, end);
}

static void complement(const struct lgf_rs16 *code, uint16_t *word) {
    word[code->parameters.n - 1] ^= code->parameters.mask;
    word[code->parameters.n - 2] ^= code->parameters.mask >> 16;
}

/* The location of a symbol, once its word is rotated. */
static uint32_t location_of(const struct lgf_rs16 *code, unsigned position) {
    unsigned n = code->parameters.n, k = code->parameters.k;
    if (code->parameters.pad_end)
        position += position < k ? n - k : -k;
    return lgf_wide_power(&code->field, code->search.base, n - 1 - position);
}

/* The first encoding leaves the generator in the code's memory, after a word that says so. With
 * `pad_end`, the data backwards and then the parity backwards are a word of the reversed one. */
static __attribute__((noinline)) void keep_divisor(const struct lgf_rs16 *code) {
    const struct lgf_wide_field *field = &code->field;
    uint16_t *generator = code->memory;
    unsigned parity = parity_of(code);
    lgf_rs16_generator(code, generator);
    if (code->parameters.pad_end)
        reverse(generator, generator + parity + 1);
    uint32_t scale = lgf_wide_from_plain(
        field, lgf_wide_invert(field, lgf_wide_from_plain(field, generator[0])));
    for (unsigned i = 0; i <= parity; i++)
        generator[i] = lgf_wide_multiply(field, generator[i], scale);
    lgf_wide_prepare_divisor(field, code->divisor + 1, generator, parity);
    code->divisor[0] = true;
}

int lgf_rs16_encode(const struct lgf_rs16 *code, uint16_t *codeword) {
    unsigned k = code->parameters.k, parity = parity_of(code);
    bool backwards = code->parameters.pad_end;
    if (!code->divisor[0])
        keep_divisor(code);
    if (backwards)
        reverse(codeword, codeword + k);
    bool in_range = lgf_wide_append_remainder(&code->field, code->divisor + 1,
                                              (uint32_t *)code->memory, codeword, k, parity);
    if (backwards)
        reverse(codeword, codeword + k);
    if (!in_range)
        return LGF_ERROR_RANGE;
    if (backwards)
        reverse(codeword + k, codeword + k + parity);
    complement(code, codeword);
    return LGF_OK;
}

static bool erasures_are_valid(const uint16_t *erasures, size_t count, unsigned n) {
    for (size_t i = 0; i < count; i++) {
        if (erasures[i] >= n)
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (erasures[earlier] == erasures[i])
                return false;
    }
    return true;
}

int lgf_rs16_decode(const struct lgf_rs16 *code, uint16_t *word, const uint16_t *erasures,
                    size_t erasure_count) {
    unsigned n = code->parameters.n;
    if (union_of(word, n) > code->field.order)
        return LGF_ERROR_RANGE;
    if (erasure_count > parity_of(code))
        return LGF_CODE_UNCORRECTABLE;
    if (!erasures_are_valid(erasures, erasure_count, n))
        return LGF_CODE_BAD_ERASURE;
    int changed = 0;
    complement(code, word), rotate(code, word, code->parameters.k);
    if (find_syndromes(code, word)) {
        for (size_t i = 0; i < erasure_count; i++)
            work_of(code).locations[i] = location_of(code, erasures[i]);
        changed = correct(code, word, erasure_count);
    }
    rotate(code, word, parity_of(code)), complement(code, word);
    return changed;
}
