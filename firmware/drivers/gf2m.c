#include "drivers/gf2m.h"

#include "support/secret.h"

enum { A = LGF_GF2M_OPERAND_A, B = LGF_GF2M_OPERAND_B, RESULT = LGF_GF2M_RESULT };

/* A custom instruction straight after a load or store stalls, so words move in groups: as many as
 * fit the CPU's spare registers. */
#define GROUP 10
/* Up to this many words, both operands fit those registers, and so make one group. */
#define SHORT 6

static bool contains(const int32_t *exponents, size_t count, int32_t exponent) {
    while (count && exponents[count - 1] != exponent)
        count--;
    return count;
}

int lgf_gf2m_find(const int32_t *exponents, size_t count) {
    for (int field = 0; field < LGF_GF2M_FIELD_COUNT; field++) {
        const struct lgf_gf2m_field *f = &lgf_gf2m_fields[field];
        bool same = count == (f->taps[1] ? 5 : 3) && contains(exponents, count, f->degree) &&
                    contains(exponents, count, 0);
        for (int i = 0; i < 3; i++)
            same = same && contains(exponents, count, f->taps[i]);
        if (same)
            return field;
    }
    return LGF_ERROR_UNSUPPORTED;
}

/* The loads of one operand, RESULT standing for the reducer's input. */
#define LOAD(target, phase, low, high)                                                             \
    (target == A   ? lgf_gf2m_op_ffloada##phase(low, high)                                         \
     : target == B ? lgf_gf2m_op_ffloadb##phase(low, high)                                         \
                   : lgf_gf2m_op_ffloadd##phase(low, high))

/* In these three, `words` is a constant, so that they unroll. */

LGF_GF2M_INLINE void send(unsigned target, const uint32_t *number, unsigned words) {
    unsigned sent = words > 2 ? words : 3;
#pragma GCC unroll 16
    for (unsigned first = 0; first < sent; first += GROUP) {
        uint32_t group[GROUP];
#pragma GCC unroll 16
        for (unsigned i = 0; i < GROUP; i++)
            group[i] = first + i < words ? number[first + i] : 0;
        __asm__ volatile("" : : : "memory");
#pragma GCC unroll 16
        for (unsigned i = 0; i < GROUP; i += 2) {
            if (first + i == 0)
                LOAD(target, s, group[i], group[i + 1]);
            else if (first + i + 2 < sent)
                LOAD(target, , group[i], group[i + 1]);
            else if (first + i < sent)
                LOAD(target, e, group[i], group[i + 1]);
        }
    }
}

/* Loads a short operand along with the other, which saves a stall. */
LGF_GF2M_INLINE const uint32_t *preload(uint32_t *copy, const uint32_t *number, unsigned words) {
    if (words > SHORT)
        return number;
#pragma GCC unroll 16
    for (unsigned i = 0; i < words; i++)
        copy[i] = number[i];
    return copy;
}

/* Reads register s, or else the product of A and B. */
LGF_GF2M_INLINE void receive(uint32_t *number, bool product, unsigned s, unsigned words) {
#pragma GCC unroll 8
    for (unsigned first = 0; first < words; first += GROUP) {
        uint32_t group[GROUP];
#pragma GCC unroll 16
        for (unsigned i = 0; i < GROUP; i++)
            group[i] = first + i >= words ? 0
                       : product ? lgf_gf2m_op_ffmul(first + i)
                                 : lgf_gf2m_op_read(LGF_NAME_REGISTERS(0, s, 0), first + i);
        __asm__ volatile("" : : : "memory");
#pragma GCC unroll 16
        for (unsigned i = 0; i < GROUP; i++) {
            if (first + i < words)
                number[first + i] = group[i];
        }
    }
}

/* Calls `function` with the field's number as a constant, so that it has a copy for each field. */
#define FOR_FIELD(field, function, ...)                                                            \
    ({                                                                                             \
        int error_ = LGF_ERROR_UNSUPPORTED;                                                        \
        switch (field) { LGF_GF2M_EACH_NUMBER(FIELD_CASE, function, __VA_ARGS__) }                 \
        error_;                                                                                    \
    })
#define FIELD_CASE(number, function, ...)                                                          \
    case number:                                                                                   \
        if (number < LGF_GF2M_FIELD_COUNT)                                                         \
            error_ = function(number % LGF_GF2M_FIELD_COUNT, __VA_ARGS__);                         \
        break;
/* A few branches cost less than a table that may be missing from the data cache. */
#define NO_JUMP_TABLE __attribute__((optimize("no-jump-tables")))

LGF_GF2M_INLINE int multiply(unsigned field, uint32_t *product, const uint32_t *a,
                             const uint32_t *b) {
    unsigned degree = lgf_gf2m_fields[field].degree, words = lgf_gf2m_words(field);
    uint32_t copy[SHORT];
    lgf_gf2m_select(field);
    b = preload(copy, b, words);
    /* Checking here is quicker than asking the core for its status afterwards. */
    uint32_t excess = lgf_gf2m_excess(a, degree) | lgf_gf2m_excess(b, degree);
    send(A, a, words);
    if (__builtin_expect(excess, 0)) {
        (void)lgf_gf2m_finish();
        return LGF_ERROR_RANGE;
    }
    send(B, b, words);
    receive(product, true, RESULT, words);
    return LGF_OK;
}

LGF_GF2M_INLINE int deliver(unsigned field, uint32_t *result) {
    int error = lgf_gf2m_finish();
    if (__builtin_expect(!error, 1))
        receive(result, false, RESULT, lgf_gf2m_words(field));
    return error;
}

/* Sums and remainders share one copy for each field. With one each, the four calls from memory to
 * memory would not fit the instruction cache around a caller. */
#define DELIVERY(number, ...)                                                                      \
    static __attribute__((noinline, unused)) int delivery_##number(uint32_t *result) {             \
        return deliver(number % LGF_GF2M_FIELD_COUNT, result);                                     \
    }
LGF_GF2M_EACH_NUMBER(DELIVERY, )

#define DELIVERY_CASE(number, ...)                                                                 \
    if (field == number)                                                                           \
        return delivery_##number(result);
LGF_GF2M_INLINE int shared_delivery(unsigned field, uint32_t *result) {
    LGF_GF2M_EACH_NUMBER(DELIVERY_CASE, )
    return LGF_ERROR_UNSUPPORTED;
}

LGF_GF2M_INLINE int add(unsigned field, uint32_t *sum, const uint32_t *a, const uint32_t *b) {
    uint32_t copy[SHORT];
    lgf_gf2m_select(field);
    /* A sum has fewer registers to spare than a product. */
    if (lgf_gf2m_words(field) < SHORT)
        b = preload(copy, b, lgf_gf2m_words(field));
    send(A, a, lgf_gf2m_words(field));
    send(B, b, lgf_gf2m_words(field));
    lgf_gf2m_reg_add(RESULT, A, B);
    return shared_delivery(field, sum);
}

LGF_GF2M_INLINE int square(unsigned field, uint32_t *result, const uint32_t *a) {
    lgf_gf2m_select(field);
    send(A, a, lgf_gf2m_words(field));
    lgf_gf2m_reg_sqr(RESULT, A, 1);
    return deliver(field, result);
}

LGF_GF2M_INLINE int reduce(unsigned field, uint32_t *remainder, const uint32_t *d) {
    lgf_gf2m_select(field);
    send(RESULT, d, LGF_GF2M_WORDS(2 * lgf_gf2m_fields[field].degree - 1));
    return shared_delivery(field, remainder);
}

LGF_GF2M_INLINE int load(unsigned field, unsigned d, const uint32_t *element) {
    send(A, element, lgf_gf2m_words(field));
    lgf_gf2m_reg_sqr(d, A, 0);
    return LGF_OK;
}

LGF_GF2M_INLINE int store(unsigned field, uint32_t *element, unsigned s) {
    receive(element, false, s, lgf_gf2m_words(field));
    return LGF_OK;
}

NO_JUMP_TABLE int lgf_gf2m_mul(unsigned field, uint32_t *product, const uint32_t *a,
                               const uint32_t *b) {
    return FOR_FIELD(field, multiply, product, a, b);
}

NO_JUMP_TABLE int lgf_gf2m_add(unsigned field, uint32_t *sum, const uint32_t *a,
                               const uint32_t *b) {
    return FOR_FIELD(field, add, sum, a, b);
}

NO_JUMP_TABLE int lgf_gf2m_sqr(unsigned field, uint32_t *result, const uint32_t *a) {
    return FOR_FIELD(field, square, result, a);
}

NO_JUMP_TABLE int lgf_gf2m_reduce(unsigned field, uint32_t *remainder, const uint32_t *d) {
    return FOR_FIELD(field, reduce, remainder, d);
}

/* Raises the core's flag for a bad argument, which lgf_gf2m_finish reports. */
static void refuse(void) {
    lgf_gf2m_select(LGF_GF2M_FIELD_COUNT);
}

NO_JUMP_TABLE void lgf_gf2m_reg_load(unsigned field, unsigned d, const uint32_t *element) {
    if (FOR_FIELD(field, load, d, element))
        refuse();
}

NO_JUMP_TABLE void lgf_gf2m_reg_store(unsigned field, uint32_t *element, unsigned s) {
    if (FOR_FIELD(field, store, element, s))
        refuse();
}

void lgf_gf2m_reg_inv(unsigned field, unsigned d, unsigned s, unsigned scratch) {
    if (field >= LGF_GF2M_FIELD_COUNT)
        refuse();
    else
        lgf_gf2m_op_invert(LGF_NAME_REGISTERS(d, s, scratch));
}

int lgf_gf2m_inv(unsigned field, uint32_t *inverse, const uint32_t *a) {
    if (field >= LGF_GF2M_FIELD_COUNT)
        return LGF_ERROR_UNSUPPORTED;
    lgf_gf2m_select(field);
    lgf_gf2m_reg_load(field, A, a);
    lgf_gf2m_op_invert(LGF_NAME_REGISTERS(RESULT, A, B));
    uint32_t any = 0;
    for (unsigned i = 0; i < lgf_gf2m_words(field); i++)
        any |= a[i];
    int error = lgf_gf2m_finish();
    if (error)
        return error;
    lgf_gf2m_reg_store(field, inverse, RESULT);
    return lgf_zero_mask(any) & LGF_GF2M_NO_INVERSE;
}
