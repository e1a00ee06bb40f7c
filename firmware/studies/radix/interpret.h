/* Runs mpint's programs on the CPU, from the words of the core's own ROM.
 *
 * Whoever includes this defines `operate`. Its `choice` may be secret: it is an entry of the table
 * for STASH and RECALL, and otherwise a condition. */
#pragma once

#include "drivers/mpint.h"

static void operate(unsigned action, unsigned d, unsigned x, unsigned y, uint32_t choice);

struct run {
    const uint32_t *scalar; /* as the core holds it */
    unsigned inputs[2];     /* the count and the flag */
    unsigned place;         /* of the scalar's next bit */
    uint32_t digit;
};

/* Each LGF_MPINT_FIELD_<name> is a mask. */
#define FIELD(word, name)                                                                          \
    (((word) & LGF_MPINT_FIELD_##name) >> __builtin_ctz(LGF_MPINT_FIELD_##name))

static void interpret_operation(struct run *run, uint32_t word) {
    enum { CONDITION = 8, ENTRY = CONDITION - 1 };
    unsigned action = FIELD(word, ACTION), y = FIELD(word, Y);
    bool in_table = action == LGF_MPINT_ACTION_STASH || action == LGF_MPINT_ACTION_RECALL;
    if (action == LGF_MPINT_ACTION_NEXT_BIT || action == LGF_MPINT_ACTION_NEXT_DIGIT) {
        uint32_t next = run->scalar[run->place / 32] << run->place % 32 >> 28;
        bool whole = action == LGF_MPINT_ACTION_NEXT_DIGIT;
        run->digit = (next & CONDITION) | ((whole ? next : run->digit) & ENTRY);
        run->place += whole ? 4 : 1;
    } else if (action == LGF_MPINT_ACTION_NEXT_ENTRY) {
        run->digit = (run->digit & CONDITION) | ((run->digit + 1) & ENTRY);
    } else if (action == LGF_MPINT_ACTION_FIRST_ENTRY) {
        run->digit = 0;
    } else {
        uint32_t choice = in_table ? y * CONDITION + (run->digit & ENTRY) : run->digit / CONDITION;
        operate(action, FIELD(word, D), FIELD(word, X), y, choice);
    }
}

static void interpret_body(struct run *run, unsigned address) {
    static const uint32_t rom[] = LGF_MPINT_ROM;
    for (unsigned last = -1; address <= last; address++) {
        uint32_t word = rom[address], kind = FIELD(word, KIND), source = FIELD(word, SOURCE);
        if (kind == LGF_MPINT_KIND_END)
            return;
        if (kind == LGF_MPINT_KIND_CLOSING)
            last = address + LGF_MPINT_PREFETCH;
        if (kind != LGF_MPINT_KIND_CALL)
            interpret_operation(run, word);
        else
            for (unsigned times = source ? run->inputs[source - 1] : FIELD(word, TIMES); times--;)
                interpret_body(run, FIELD(word, TARGET));
    }
}

static void interpret(unsigned program, unsigned count, bool flag, const uint32_t *scalar) {
    interpret_body(&(struct run){.scalar = scalar, .inputs = {count, flag}}, 2 * program);
}
