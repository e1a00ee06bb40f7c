#include <string.h>

#include "drivers/gf2m.h"
#include "shell/shell.h"

static uint32_t *new_element(void) {
    return shell_alloc(LGF_GF2M_MAX_WORDS * sizeof(uint32_t));
}

/* Scrambled bits, or their complement. */
static void scramble(uint32_t *element, unsigned bits, uint32_t state, uint32_t flip) {
    for (unsigned i = 0; i < LGF_GF2M_WORDS(bits); i++)
        element[i] = (state = state * 1664525 + 1013904223) ^ flip;
    if (bits % 32)
        element[bits / 32] &= (1u << bits % 32) - 1;
}

static void expect(unsigned field, const char *what, const uint32_t *got, const uint32_t *wanted) {
    if (memcmp(got, wanted, lgf_gf2m_words(field) * sizeof *got))
        shell_fail("gf2m gave a wrong %s at m = %u", what, lgf_gf2m_fields[field].degree);
}

/* Every bit of every register holds both values, and no two registers are the same memory. */
static void test_registers(unsigned field) {
    uint32_t *wanted = new_element(), *got = new_element();
    lgf_gf2m_select(field);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (unsigned r = LGF_GF2M_REGISTERS; r--;) {
            scramble(wanted, lgf_gf2m_fields[field].degree, r, -pass);
            lgf_gf2m_reg_load(field, r, wanted);
        }
        for (unsigned r = 0; r < LGF_GF2M_REGISTERS; r++) {
            scramble(wanted, lgf_gf2m_fields[field].degree, r, -pass);
            lgf_gf2m_reg_store(field, got, r);
            expect(field, "register", got, wanted);
            /* Each read port has its own copy of the memory; a copy that differs leaves a bit. */
            lgf_gf2m_reg_add(r, r, r);
            lgf_gf2m_reg_store(field, got, r);
            memset(wanted, 0, LGF_GF2M_MAX_WORDS * sizeof *wanted);
            expect(field, "sum", got, wanted);
        }
    }
}

static void test_field(unsigned field) {
    static const uint32_t checks[] = LGF_GF2M_CHECKS;
    unsigned m = lgf_gf2m_fields[field].degree;
    uint32_t *a = new_element(), *b = new_element(), *got = new_element(), check = 0;
    scramble(a, m, 1, 0);
    scramble(b, m, 2, 0);
    a[0] |= 1;
    shell_check(lgf_gf2m_mul(field, got, a, b));
    for (unsigned i = 0; i < lgf_gf2m_words(field); i++)
        check = 31 * check + got[i];
    if (check != checks[field])
        shell_fail("gf2m gave a wrong product at m = %u", m);

    /* The inverse takes m - 1 squarings, and the swaps decide whether it meets the product. */
    enum { INVERSE = 3, OTHER, SCRATCH };
    lgf_gf2m_reg_inv(field, INVERSE, LGF_GF2M_OPERAND_A, SCRATCH);
    lgf_gf2m_reg_swap(INVERSE, OTHER, 1);
    lgf_gf2m_reg_swap(INVERSE, OTHER, 0);
    lgf_gf2m_reg_mul(OTHER, OTHER, LGF_GF2M_RESULT);
    lgf_gf2m_reg_store(field, got, OTHER);
    expect(field, "quotient", got, b);
}

/* A ladder to 2 gives the same x as the formula for a double: x^2 + b/x^2. */
static void test_ladder(unsigned field, bool koblitz) {
    enum { X = LGF_GF2M_POINT_X, ROOT = LGF_GF2M_ROOT_OF_B, Z = LGF_GF2M_PRODUCT_Z };
    uint32_t *got = new_element(), *wanted = new_element();
    got[0] = 2;
    lgf_gf2m_reg_load(field, LGF_GF2M_SCALAR, got);
    lgf_gf2m_reg_load(field, X, got);
    got[0] = koblitz ? 1 : 3;
    lgf_gf2m_reg_load(field, ROOT, got);
    if (koblitz)
        lgf_gf2m_op_koblitz_ladder(2);
    else
        lgf_gf2m_op_ladder(2);
    /* So X x^2 = Z (x + root)^4, and that is not 0. */
    lgf_gf2m_reg_add(ROOT, ROOT, X);
    lgf_gf2m_reg_sqr(ROOT, ROOT, 2);
    lgf_gf2m_reg_mul(Z, Z, ROOT);
    lgf_gf2m_reg_sqr(X, X, 1);
    lgf_gf2m_reg_mul(X, X, LGF_GF2M_PRODUCT_X);
    lgf_gf2m_reg_store(field, got, X);
    lgf_gf2m_reg_store(field, wanted, Z);
    shell_check(lgf_gf2m_inv(field, got, got));
    shell_check(lgf_gf2m_inv(field, wanted, wanted));
    expect(field, "double", got, wanted);
}

static void selftest(void) {
    for (unsigned field = 0; field < LGF_GF2M_FIELD_COUNT; field++) {
        if (lgf_gf2m_fields[field].degree == LGF_GF2M_MAX_DEGREE)
            test_registers(field);
        test_field(field);
        test_ladder(field, false);
        test_ladder(field, true);
    }
    lgf_gf2m_wipe();
    shell_check(lgf_gf2m_finish());
}

SHELL_SELFTEST(gf2m, LGF_CORE_GF2M, selftest);
