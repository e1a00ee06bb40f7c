/* Internal: the machine that lib/curves/binary/ecdh.c computes on: here, registers in memory and
 * `simd`'s carry-less product. lib/curves/binary/on_gf2m.h has the same calls. */
#pragma once

#include "lib/curves/binary/gf2m_simd.h"
#include "lib/curves/binary/itoh_tsujii.h"
#include "support/secret.h"

/* The point (X, Y); its multiples X1/Z1 and X2/Z2; the fourth root of b; and temporaries. */
enum { X, Y, X1, Z1, X2, Z2, C, T1, T2, T3, REGISTERS };

/* The deepest that a call on secrets takes the stack, in bytes. */
#define STACK_DEPTH (512 + 112 * LGF_GF2M_MAX_WORDS)

struct machine {
    unsigned field, words;
    uint32_t registers[REGISTERS][LGF_GF2M_MAX_WORDS];
};

static inline void machine_open(struct machine *m, unsigned field) {
    m->field = field;
    lgf_gf2m_simd_begin();
    m->words = lgf_gf2m_words(field);
}

/* Clears the registers, and returns the core's error. */
static inline int machine_close(struct machine *m) {
    lgf_wipe(m->registers, sizeof m->registers);
    return lgf_gf2m_simd_finish();
}

static inline void copy(const struct machine *m, uint32_t *to, const uint32_t *from) {
    for (unsigned i = 0, words = m->words; i < words; i++)
        to[i] = from[i];
}

static inline void load(struct machine *m, unsigned d, const uint32_t *element) {
    copy(m, m->registers[d], element);
}

static inline void store(struct machine *m, uint32_t *element, unsigned s) {
    copy(m, element, m->registers[s]);
}

static inline void add(struct machine *m, unsigned d, unsigned s, unsigned t) {
    uint32_t *sum = m->registers[d], *a = m->registers[s], *b = m->registers[t];
    unsigned i = 0, words = m->words;
    for (; i + 2 <= words; i += 2) {
        uint32_t first = a[i] ^ b[i], second = a[i + 1] ^ b[i + 1];
        sum[i] = first, sum[i + 1] = second;
    }
    if (i < words)
        sum[i] = a[i] ^ b[i];
}

static inline void multiply(void *machine, unsigned d, unsigned s, unsigned t) {
    struct machine *m = machine;
    lgf_gf2m_simd_mul(m->field, m->registers[d], m->registers[s], m->registers[t]);
}

static inline void square(void *machine, unsigned d, unsigned s, unsigned times) {
    struct machine *m = machine;
    if (times)
        lgf_gf2m_simd_sqr(m->field, m->registers[d], m->registers[s], times);
    else
        copy(m, m->registers[d], m->registers[s]);
}

static inline void swap(struct machine *m, unsigned s, unsigned t, uint32_t condition) {
    uint32_t *a = m->registers[s], *b = m->registers[t], mask = lgf_opaque(-(condition & 1));
    for (unsigned i = 0, words = m->words; i < words; i++) {
        uint32_t x = a[i], y = b[i], difference = (x ^ y) & mask;
        a[i] = x ^ difference;
        b[i] = y ^ difference;
    }
}

static inline void invert(struct machine *m, unsigned d, unsigned s, unsigned scratch) {
    lgf_itoh_tsujii(m, lgf_gf2m_fields[m->field].degree, d, s, scratch, multiply, square);
}

static inline void half_trace(struct machine *m, unsigned d, unsigned s) {
    square(m, d, s, 0);
    for (unsigned i = lgf_gf2m_fields[m->field].degree / 2; i; i--) {
        square(m, d, d, 2);
        add(m, d, d, s);
    }
}

/* X1/Z1 = k(X, Y), and X2/Z2 the next multiple, in López and Dahab's coordinates. The formulas hold
 * at infinity, so the ladder starts there and takes leading zeros like any other bits. */
static inline void ladder(struct machine *m, const uint32_t *k, unsigned bits, bool koblitz) {
    square(m, X1, X, 0);
    add(m, Z1, X, X);
    square(m, X2, X, 1);
    square(m, Z2, X, 0);
    uint32_t swapped = 0;
    for (unsigned i = bits; i--;) {
        uint32_t bit = k[i / 32] >> i % 32 & 1;
        swap(m, X1, X2, swapped ^ bit);
        swap(m, Z1, Z2, swapped ^ bit);
        swapped = bit;
        multiply(m, T1, X1, Z2);
        multiply(m, T2, X2, Z1);
        multiply(m, T3, X1, Z1);
        if (!koblitz)
            multiply(m, Z1, Z1, C);
        multiply(m, X2, T1, T2);
        add(m, X1, X1, Z1);
        square(m, X1, X1, 2);
        square(m, Z1, T3, 1);
        add(m, Z2, T1, T2);
        square(m, Z2, Z2, 1);
        multiply(m, T1, Z2, X);
        add(m, X2, X2, T1);
    }
    swap(m, X1, X2, swapped);
    swap(m, Z1, Z2, swapped);
}

/* Leaves the ladder's result in (X1, Z1), as `affine` in gateware/gf2m/programs.py does. */
static inline void recover_y(struct machine *m) {
    multiply(m, T3, Z1, Z2);
    multiply(m, Z1, Z1, X);
    multiply(m, Z2, Z2, X);
    add(m, Z1, Z1, X1);
    add(m, X2, X2, Z2);
    multiply(m, X2, X2, Z1);
    square(m, T1, X, 1);
    add(m, T1, T1, Y);
    multiply(m, T1, T1, T3);
    add(m, X2, X2, T1);

    multiply(m, T3, T3, X);
    invert(m, T2, T3, T1);
    multiply(m, X1, X1, Z2);
    multiply(m, X1, X1, T2);
    multiply(m, X2, X2, T2);
    add(m, T1, X1, X);
    multiply(m, T1, T1, X2);
    add(m, Z1, T1, Y);

    multiply(m, T3, T3, T2);
    multiply(m, T3, T3, X);
    add(m, T3, T3, X);
    add(m, X1, X1, T3);
    add(m, Z1, Z1, T3);
}
