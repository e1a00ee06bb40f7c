/* Internal: the machine that lib/curves/binary/ecdh.c computes on: here, the registers of the
 * `gf2m` core. lib/curves/binary/on_simd.h has the same calls. */
#pragma once

#include "drivers/gf2m.h"

/* The point (X, Y); a multiple X1/Z1; the fourth root of b; and temporaries. Register 0 carries
 * the loads. */
enum {
    X = LGF_GF2M_POINT_X,
    Y = LGF_GF2M_POINT_Y,
    X1 = LGF_GF2M_PRODUCT_X,
    Z1 = LGF_GF2M_PRODUCT_Z,
    C = LGF_GF2M_ROOT_OF_B,
    T1 = LGF_GF2M_REGISTERS - 3,
    T2,
    T3
};

/* The deepest that a call on secrets takes the stack, in bytes. */
#define STACK_DEPTH (192 + 16 * LGF_GF2M_MAX_WORDS)

struct machine {
    unsigned field;
};

LGF_GF2M_INLINE void machine_open(struct machine *m, unsigned field) {
    m->field = field;
    (void)lgf_gf2m_op_status(); /* flags that are already up aren't about this call */
    lgf_gf2m_select(field);
}

/* Clears the registers, and returns the core's error. */
LGF_GF2M_INLINE int machine_close(struct machine *m __attribute__((unused))) {
    lgf_gf2m_wipe();
    return lgf_gf2m_finish();
}

#define load(m, d, element) lgf_gf2m_reg_load((m)->field, d, element)
#define store(m, element, s) lgf_gf2m_reg_store((m)->field, element, s)
#define add(m, d, s, t) ((void)(m), lgf_gf2m_reg_add(d, s, t))
#define multiply(m, d, s, t) ((void)(m), lgf_gf2m_reg_mul(d, s, t))
#define square(m, d, s, times) ((void)(m), lgf_gf2m_reg_sqr(d, s, times))
#define invert(m, d, s, scratch) ((void)(m), lgf_gf2m_op_invert(LGF_NAME_REGISTERS(d, s, scratch)))
#define half_trace(m, d, s) ((void)(m), lgf_gf2m_op_half_trace(LGF_NAME_REGISTERS(d, s, 0)))
#define recover_y(m) ((void)(m), lgf_gf2m_op_affine())

LGF_GF2M_INLINE void ladder(struct machine *m, const uint32_t *k, unsigned bits, bool koblitz) {
    load(m, LGF_GF2M_SCALAR, k);
    if (koblitz)
        lgf_gf2m_op_koblitz_ladder(bits);
    else
        lgf_gf2m_op_ladder(bits);
}
