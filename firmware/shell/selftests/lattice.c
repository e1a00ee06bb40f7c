#include <string.h>

#include "drivers/lattice.h"
#include "shell/shell.h"

enum { ZERO = LGF_LATTICE_ZERO, BITS = 11, BYTES = LGF_LATTICE_BYTES(BITS), ROUNDS = 3 };

#define ORDER(...) LGF_LATTICE_ORDER(ring, __VA_ARGS__)

static void expect_zero(enum lgf_lattice_ring ring, unsigned slot, const char *what) {
    ORDER(check, slot, 0, 0, 0);
    if (lgf_lattice_verdict())
        shell_fail("lattice: %s", what);
}

/* Each slot holds a multiple of the one before, so that a wrong bit or address in any shows. */
static void check_memory(enum lgf_lattice_ring ring, unsigned slots, uint32_t q, uint32_t factor) {
    for (unsigned slot = 1; slot < slots; slot++) {
        ORDER(scale, slot, ZERO, slot - 1, factor);
        lgf_lattice_await_room();
    }
    for (unsigned slot = slots - 1; slot; slot--) {
        ORDER(scale, slot, slot, slot - 1, q - factor);
        expect_zero(ring, slot, "the memory holds a wrong word");
    }
}

static void check_ring(enum lgf_lattice_ring ring, unsigned slots, uint32_t q, uint32_t unscale) {
    uint8_t *sent = shell_alloc(BYTES), *back = shell_alloc(BYTES);
    for (unsigned i = 0; i < BYTES; i++)
        sent[i] = i * i * 0x9e3779b9 >> 24;
    lgf_lattice_begin(ring);
    lgf_lattice_open_input(sent, BYTES);
    lgf_lattice_take(LGF_LATTICE_OP_UNPACK, 0, BITS, 0);
    ORDER(transform, 0, 0, 0);
    for (unsigned round = 0; round < ROUNDS; round++)
        check_memory(ring, slots, q, q / 3 + round);
    ORDER(invert, 0, 0, 0);
    ORDER(scale, 0, ZERO, 0, unscale);
    lgf_lattice_open_output(back, BYTES);
    lgf_lattice_give(0, BITS, 0);
    ORDER(check, 0, 0, 0, 0);
    bool seen = lgf_lattice_verdict() == LGF_LATTICE_VERDICT_LARGE;
    ORDER(wipe, slots - 1, 0, 0);
    expect_zero(ring, 0, "a wipe leaves something");
    shell_check(lgf_lattice_end());
    if (!seen || memcmp(sent, back, BYTES))
        shell_fail("lattice: a polynomial doesn't come back from its transform");
}

static void selftest(void) {
    check_ring(LGF_LATTICE_KEM, LGF_LATTICE_KEM_SLOTS, LGF_LATTICE_KEM_Q, LGF_LATTICE_KEM_UNSCALE);
    check_ring(LGF_LATTICE_DSA, LGF_LATTICE_DSA_SLOTS, LGF_LATTICE_DSA_Q, LGF_LATTICE_DSA_UNSCALE);
}

SHELL_SELFTEST(lattice, LGF_CORE_LATTICE, selftest);
