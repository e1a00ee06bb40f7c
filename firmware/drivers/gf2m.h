/* Arithmetic in GF(2^m), from memory to memory or between the core's registers.
 *
 * `field` is a number from lgf_gf2m_find, and an element has lgf_gf2m_words(field) words. Elements
 * and swap conditions may be secret: time depends on the field alone, and on whether an operand is
 * refused. They stay in the core until lgf_gf2m_wipe or a change of field.
 *
 * An interrupt handler must not use the core while other code does. */
#pragma once

#include "drivers/gf2m_fields.h"

LGF_BEGIN_DECLS

/* The number of the field with these exponents, such as {233, 74, 0}, in any order; or
 * LGF_ERROR_UNSUPPORTED. It doesn't use the core. */
int lgf_gf2m_find(const int32_t *exponents, size_t count);

/* From memory to memory. The result may be an operand. They use registers 0 to 2.
 *
 * An unknown field is LGF_ERROR_UNSUPPORTED, and an operand with too many bits LGF_ERROR_RANGE;
 * the result is then left alone. Call lgf_gf2m_finish first if you have used the registers. */

int lgf_gf2m_add(unsigned field, uint32_t *sum, const uint32_t *a, const uint32_t *b);
int lgf_gf2m_mul(unsigned field, uint32_t *product, const uint32_t *a, const uint32_t *b);
int lgf_gf2m_sqr(unsigned field, uint32_t *square, const uint32_t *a);
/* For 0, it gives 0 and LGF_GF2M_NO_INVERSE. */
int lgf_gf2m_inv(unsigned field, uint32_t *inverse, const uint32_t *a);
/* `d` has 2m - 1 bits. */
int lgf_gf2m_reduce(unsigned field, uint32_t *remainder, const uint32_t *d);

/* Between registers, numbered from 0 to LGF_GF2M_REGISTERS - 1. These return while the core works.
 * Select a field first, and call lgf_gf2m_finish to learn of any bad argument. */

/* A change of field clears the registers. */
LGF_GF2M_INLINE void lgf_gf2m_select(unsigned field) {
    lgf_gf2m_op_select(field);
}

/* `field` is the selected one. The element passes through register LGF_GF2M_OPERAND_A. */
void lgf_gf2m_reg_load(unsigned field, unsigned d, const uint32_t *element);
void lgf_gf2m_reg_store(unsigned field, uint32_t *element, unsigned s);

LGF_GF2M_INLINE void lgf_gf2m_reg_add(unsigned d, unsigned s, unsigned t) {
    lgf_gf2m_op_add(LGF_NAME_REGISTERS(d, s, t));
}

LGF_GF2M_INLINE void lgf_gf2m_reg_mul(unsigned d, unsigned s, unsigned t) {
    lgf_gf2m_op_multiply(LGF_NAME_REGISTERS(d, s, t));
}

/* Squares up to 1,023 times over; 0 times is a copy. */
LGF_GF2M_INLINE void lgf_gf2m_reg_sqr(unsigned d, unsigned s, unsigned times) {
    lgf_gf2m_op_square(LGF_NAME_REGISTERS(d, s, 0), times);
}

/* Swaps if bit 0 of `condition` is set. */
LGF_GF2M_INLINE void lgf_gf2m_reg_swap(unsigned s, unsigned t, uint32_t condition) {
    lgf_gf2m_op_swap(LGF_NAME_REGISTERS(0, s, t), condition);
}

/* The three registers must differ. It gives 0 for 0. */
void lgf_gf2m_reg_inv(unsigned field, unsigned d, unsigned s, unsigned scratch);

/* Waits for the core, and returns its error, if any, since the last call that reported one. */
LGF_GF2M_INLINE int lgf_gf2m_finish(void) {
    uint32_t status = lgf_gf2m_op_status();
    return __builtin_expect(!status, 1) ? LGF_OK : lgf_status_error(status);
}

/* Zeroes the registers, the pipeline, and what the bus adapter holds. */
LGF_GF2M_INLINE void lgf_gf2m_wipe(void) {
    lgf_gf2m_op_clear();
    (void)lgf_gf2m_op_read(0, 0);
}

LGF_END_DECLS
