/* The cores' known answers, as soc/add/bios.py writes them from gateware/fabric/steps.py. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "drivers/port.h"

struct packet {
    unsigned stream;
    const void *symbols;
    size_t bytes;
};

enum step_kind { END, REQUEST, STORE, LOAD, EXCHANGE };

struct step {
    uint8_t kind;
    bool checks : 1, waits : 1;
    uint16_t code;
    uint32_t a, b; /* the operands; or an offset in the window, and the word to store */
    union {
        uint32_t gives;
        const struct packet *packets; /* the one that goes in, and the one that must come out */
    };
};

struct tested_core {
    const char *name, *settings;
    uintptr_t base;
    volatile uint32_t *window;
    unsigned status_code;
    const struct step *steps;
};

/* The last has no name. */
extern const struct tested_core lgf_bios_cores[];
