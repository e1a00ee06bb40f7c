#include "drivers/gf2m.h"
#include "bench/gf2m_portable.h"
#include "bench/inputs.h"
#include "lib/curves/binary/itoh_tsujii.h"

/* A portable inverse takes long, so it runs only where there is a published figure. */
#define CHEN_DEGREE 233

struct portable {
    unsigned field;
    uint32_t *registers[3];
};

static void portable_multiply(void *file, unsigned d, unsigned s, unsigned t) {
    struct portable *p = file;
    portable_gf2m_mul(p->field, p->registers[d], p->registers[s], p->registers[t]);
}

static void portable_square(void *file, unsigned d, unsigned s, unsigned times) {
    struct portable *p = file;
    if (times)
        portable_gf2m_sqr(p->field, p->registers[d], p->registers[s], times);
    else
        memcpy(p->registers[d], p->registers[s], lgf_gf2m_words(p->field) * sizeof(uint32_t));
}

static __attribute__((noinline)) void portable_invert(struct portable *p) {
    lgf_itoh_tsujii(p, lgf_gf2m_fields[p->field].degree, 0, 1, 2, portable_multiply,
                    portable_square);
}

/* Ends with the field's degree, and with its place among those of that degree but for the first. */
static const char *label(const char *what, unsigned field) {
    static char text[40];
    unsigned m = lgf_gf2m_fields[field].degree, place = 1;
    while (field--)
        place += lgf_gf2m_fields[field].degree == m;
    int length = sprintf(text, "gf2m_%s_%u", what, m);
    if (place > 1)
        sprintf(text + length, "_%u", place);
    return text;
}

/* A product's cycles are the difference between two counts. Both come from this one copy of the
 * loop, so that the call and any cache miss around it cancel. */
static __attribute__((noipa)) void measure_products(const char *name, unsigned count, unsigned d) {
    int error;
    SHELL_MEASURE(name, {
        for (unsigned left = count; left; left--)
            lgf_gf2m_reg_mul(d, 3, 4);
        error = lgf_gf2m_finish();
    });
    shell_check(error);
}

static void bench_field(unsigned field) {
    unsigned m = lgf_gf2m_fields[field].degree, words = lgf_gf2m_words(field);
    size_t size = words * sizeof(uint32_t);
    uint32_t *a = bench_bytes(2 * size), *b = a + words;
    uint32_t *result = shell_alloc(size), *wanted = shell_alloc(size);
    a[words - 1] >>= -m % 32, b[words - 1] >>= -m % 32;
    struct portable portable = {field, {wanted, a, shell_alloc(size)}};

    shell_check(lgf_gf2m_mul(field, result, a, b));
    SHELL_MEASURE(label("mul_c", field), portable_gf2m_mul(field, wanted, a, b));
    bench_agree("a product", result, wanted, size);
    shell_check(lgf_gf2m_sqr(field, result, a));
    SHELL_MEASURE(label("sqr_c", field), portable_gf2m_sqr(field, wanted, a, 1));
    bench_agree("a square", result, wanted, size);
    shell_check(lgf_gf2m_inv(field, result, a));
    if (m == CHEN_DEGREE) {
        SHELL_MEASURE(label("inv_c", field), portable_invert(&portable));
        bench_agree("an inverse", result, wanted, size);
    }
    measure_products(label("dependent_4", field), 4, 3);
    measure_products(label("dependent_20", field), 20, 3);
    measure_products(label("independent_4", field), 4, 5);
    measure_products(label("independent_20", field), 20, 5);
    shell_release(a);
}

static void bench(void) {
    portable_gf2m_prepare();
    for (unsigned field = 0; field < LGF_GF2M_FIELD_COUNT; field++)
        bench_field(field);
}

SHELL_BENCH(gf2m, LGF_CORE_GF2M, bench);
