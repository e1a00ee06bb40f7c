/* mpint's fast path in C, for running the libraries on the host. It also counts the operations,
 * and hashes all that a timing attack could see: their order, their registers, and each branch. */

#include <stdlib.h>
#include <string.h>

#include "studies/radix/interpret.h"

typedef unsigned __int128 wide;
enum { DIGITS = LGF_MPINT_WORDS / 2 };

static uint64_t registers[LGF_MPINT_INVERSE + 1][DIGITS], table[LGF_MPINT_ENTRIES][DIGITS];
static uint32_t scalar[LGF_MPINT_WORDS];
static unsigned length, form;

uint64_t model_counts[16]; /* by action */
uint64_t model_trace;
/* A hash of which reads of the register `model_watched` found zero. */
uint64_t model_outcomes;
uint32_t model_watched;

static void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ *hash >> 32 ^ value) * 0x9e3779b97f4a7c15 + 0x243f6a8885a308d3;
}

void __sanitizer_cov_trace_pc(void) {
    mix(&model_trace, (uintptr_t)__builtin_return_address(0));
}

int model_is_wiped(void) {
    static const uint64_t zeros[DIGITS];
    for (unsigned reg = 0; reg < LGF_MPINT_REGISTERS; reg++)
        if (memcmp(registers[reg], zeros, 8 * length))
            return 0;
    for (unsigned entry = 0; entry < LGF_MPINT_ENTRIES; entry++)
        if (memcmp(table[entry], zeros, 8 * length))
            return 0;
    return !memcmp(scalar, zeros, sizeof scalar);
}

/* total += factor * x, into length + 2 digits. */
static void accumulate(uint64_t *total, uint64_t factor, const uint64_t *x) {
    wide carry = 0;
    for (unsigned i = 0; i < length + 2; i++, carry >>= 64)
        total[i] = carry += (i < length ? (wide)factor * x[i] : 0) + total[i];
}

/* Returns the borrow. */
static uint64_t subtract(uint64_t *result, const uint64_t *x, const uint64_t *y) {
    uint64_t borrow = 0;
    for (unsigned i = 0; i < length; i++) {
        wide difference = (wide)x[i] - y[i] - borrow;
        result[i] = difference;
        borrow = difference >> 127;
    }
    return borrow;
}

/* total = x y, below 2P, for P = 2^255 - 19. */
static void fold(uint64_t *total, const uint64_t *x, const uint64_t *y, unsigned x_digits) {
    uint64_t product[2 * DIGITS + 2] = {0};
    for (unsigned i = 0; i < x_digits; i++)
        accumulate(product + i, x[i], y);
    accumulate(total, 1, product);
    accumulate(total, 38, product + length);
    uint64_t excess[DIGITS] = {total[length] << 1 | total[length - 1] >> 63};
    total[length] = 0;
    total[length - 1] &= INT64_MAX;
    accumulate(total, 19, excess);
}

static void compute(unsigned action, uint64_t *d, const uint64_t *x, const uint64_t *y) {
    const uint64_t *p = registers[LGF_MPINT_MODULUS];
    uint64_t space[2 * DIGITS + 2] = {0}, *total = space;
    bool product = action == LGF_MPINT_ACTION_MUL || action == LGF_MPINT_ACTION_SCALE;
    if (product && form == LGF_MPINT_FORM_P25519) {
        fold(total, y, x, action == LGF_MPINT_ACTION_SCALE ? 1 : length);
    } else if (product) {
        for (unsigned i = 0; i < length; i++, total++) {
            accumulate(total, x[i], y);
            accumulate(total, total[0] * registers[LGF_MPINT_INVERSE][0], p);
        }
    } else {
        if (action == LGF_MPINT_ACTION_SUB)
            subtract(total, p, y);
        accumulate(total, 1, x);
        accumulate(total, action == LGF_MPINT_ACTION_ADD, y);
    }
    if (subtract(d, total, p) > total[length])
        memcpy(d, total, 8 * length);
}

static void operate(unsigned action, unsigned d, unsigned x, unsigned y, uint32_t choice) {
    model_counts[action]++;
    mix(&model_trace, action << 24 | LGF_NAME_REGISTERS(d, x, y));
    uint64_t *either = registers[choice & 1 ? y : x], held[DIGITS];
    switch (action) {
    case LGF_MPINT_ACTION_SWAP:
        memcpy(held, registers[x], sizeof held);
        memmove(registers[x], either, sizeof held);
        memcpy(either, held, sizeof held);
        break;
    case LGF_MPINT_ACTION_SELECT:
        memmove(registers[d], either, 8 * length);
        break;
    case LGF_MPINT_ACTION_STASH:
        memcpy(table[choice % LGF_MPINT_ENTRIES], registers[x], 8 * length);
        break;
    case LGF_MPINT_ACTION_RECALL:
        memcpy(registers[d], table[choice % LGF_MPINT_ENTRIES], 8 * length);
        break;
    case LGF_MPINT_ACTION_SQR:
        compute(LGF_MPINT_ACTION_MUL, registers[d], registers[x], registers[x]);
        break;
    case LGF_MPINT_ACTION_SQR_EITHER:
        compute(LGF_MPINT_ACTION_MUL, registers[d], either, either);
        break;
    default:
        compute(action, registers[d], registers[x], registers[y]);
    }
}

#define MODULAR(name)                                                                              \
    case LGF_MPINT_OP_##name:                                                                      \
        operate(LGF_MPINT_ACTION_##name, a & 0xff, a >> 8 & 0xff, a >> 16, b);                     \
        break

uint32_t model_issue(unsigned code, uint32_t a, uint32_t b) {
    mix(&model_trace, (uint64_t)code << 32 | a);
    /* The core refuses the rest while a program runs, so callers must have asked for its status. */
    static bool running;
    if (running && code != LGF_MPINT_OP_STATUS)
        abort();
    running = code == LGF_MPINT_OP_RUN;
    uint32_t word = 0;
    switch (code) {
        MODULAR(MUL);
        MODULAR(SQR);
        MODULAR(ADD);
        MODULAR(SUB);
        MODULAR(COPY);
        MODULAR(SWAP);
        MODULAR(SELECT);
        MODULAR(STASH);
        MODULAR(RECALL);
    case LGF_MPINT_OP_STATUS:
        break;
    case LGF_MPINT_OP_LENGTH:
        length = a, form = LGF_MPINT_FORM_ANY;
        break;
    case LGF_MPINT_OP_FORM:
        form = a;
        break;
    case LGF_MPINT_OP_WRITE:
        memcpy((char *)registers + 4 * a, &b, 4);
        if (a / LGF_MPINT_WORDS == LGF_MPINT_MODULUS)
            form = LGF_MPINT_FORM_ANY;
        break;
    case LGF_MPINT_OP_READ:
        memcpy(&word, (char *)registers + 4 * a, 4);
        if (a == model_watched * LGF_MPINT_WORDS)
            mix(&model_outcomes, word == 0);
        break;
    case LGF_MPINT_OP_SCALAR:
        scalar[a] = b;
        break;
    case LGF_MPINT_OP_RUN:
        interpret(a, b % (1 << LGF_MPINT_COUNT_BITS), b >> LGF_MPINT_COUNT_BITS, scalar);
        break;
    default:
        abort();
    }
    return word;
}
