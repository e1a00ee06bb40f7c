/* The mpint core: Montgomery arithmetic on its registers.
 *
 * The six instructions need no driver: they are the macros lgf_mpint_op_maddlu and so on.
 * Values, conditions and the numbers of the table's entries may be secret. The modulus and register
 * numbers are not.
 * The core holds one modulus, and nothing saves it, so interrupt handlers must leave it alone. */
#pragma once

#include <stdbool.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

/* Sets the modulus P, of LGF_MPINT_WORDS words, the lowest first, and clears the error flags.
 * Returns n, the words that the core now uses of each register; R is 2^(32n).
 * LGF_ERROR_RANGE if P is even. */
int lgf_mpint_set_modulus(const uint32_t modulus[LGF_MPINT_WORDS]);

/* Internal: the same for a P of `count` words, but the caller writes its inverse. */
void lgf_mpint_begin_modulus(const uint32_t *modulus, unsigned count);
/* Internal: the same for P = 2^255 - 19, in the form that makes R 1. */
void lgf_mpint_set_modulus_25519(void);

/* Internal: the logarithm of R. */
static inline unsigned lgf_mpint_radix_bits(unsigned words) {
    return 32 * words;
}

/* These wait for the operations before them. A `count` above LGF_MPINT_WORDS is refused. */
void lgf_mpint_write(unsigned reg, const uint32_t *words, unsigned count);
void lgf_mpint_read(uint32_t *words, unsigned reg, unsigned count);

/* Internal: an instruction waits for a load or a branch just before it, so the loads go together.
 */
static inline void lgf_mpint_write_four(unsigned address, const uint32_t *words) {
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    lgf_mpint_op_write(address, a);
    lgf_mpint_op_write(address + 1, b);
    lgf_mpint_op_write(address + 2, c);
    lgf_mpint_op_write(address + 3, d);
}

/* Internal: all those words, ORed together. */
uint32_t lgf_mpint_any(unsigned reg, unsigned count);

/* Internal: the scalar that programs read from its top bit down. It may be secret. */
void lgf_mpint_set_scalar(const uint32_t *words, unsigned count);
/* Internal: starts LGF_MPINT_PROGRAM_<name>. See gateware/mpint/programs. */
static inline void lgf_mpint_start(unsigned program, unsigned count, bool flag) {
    lgf_mpint_op_run(program, count | flag << LGF_MPINT_COUNT_BITS);
}

/* Internal: waits for its end, before which the core refuses every other call. */
void lgf_mpint_wait(void);
/* Internal: both. */
void lgf_mpint_run(unsigned program, unsigned count, bool flag);

/* Waits for the core, and reports any operation that it has refused since the last call. */
int lgf_mpint_finish(void);

/* Zeroes the accumulators of the instructions. */
void lgf_mpint_clear_accumulators(void);

/* Overwrites what the registers, the table, the scalar and the scratch memory hold, at the present
 * length. */
void lgf_mpint_wipe(void);

/* Each of these queues an operation and returns. Operands are below P, and so are results;
 * one factor of a product may be anything below R. Any of the registers may be the same. */

/* d = x y / R */
static inline void lgf_mpint_mul(unsigned d, unsigned x, unsigned y) {
    lgf_mpint_op_mul(LGF_NAME_REGISTERS(d, x, y));
}

static inline void lgf_mpint_sqr(unsigned d, unsigned x) {
    lgf_mpint_op_sqr(LGF_NAME_REGISTERS(d, x, 0));
}

static inline void lgf_mpint_add(unsigned d, unsigned x, unsigned y) {
    lgf_mpint_op_add(LGF_NAME_REGISTERS(d, x, y));
}

static inline void lgf_mpint_sub(unsigned d, unsigned x, unsigned y) {
    lgf_mpint_op_sub(LGF_NAME_REGISTERS(d, x, y));
}

static inline void lgf_mpint_copy(unsigned d, unsigned x) {
    lgf_mpint_op_copy(LGF_NAME_REGISTERS(d, x, 0));
}

/* Swaps x and y if bit 0 of `condition` is set. */
static inline void lgf_mpint_swap(unsigned x, unsigned y, uint32_t condition) {
    lgf_mpint_op_swap(LGF_NAME_REGISTERS(0, x, y), condition);
}

/* d = y if bit 0 of `condition` is set, and x otherwise. */
static inline void lgf_mpint_select(unsigned d, unsigned x, unsigned y, uint32_t condition) {
    lgf_mpint_op_select(LGF_NAME_REGISTERS(d, x, y), condition);
}

/* These move a value to and from the table. `entry` is taken mod LGF_MPINT_ENTRIES. */
static inline void lgf_mpint_stash(uint32_t entry, unsigned x) {
    lgf_mpint_op_stash(LGF_NAME_REGISTERS(0, x, 0), entry);
}

static inline void lgf_mpint_recall(unsigned d, uint32_t entry) {
    lgf_mpint_op_recall(LGF_NAME_REGISTERS(d, 0, 0), entry);
}

LGF_END_DECLS
