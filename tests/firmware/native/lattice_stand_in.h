/* A driver of lattice that computes nothing. It touches each byte that the real one would. */
#pragma once

#include <stdbool.h>

#include "drivers/lattice.h"

extern bool lattice_begun, lattice_prints_hints;

/* It has just that size, so that the sanitizer sees any byte too many. */
uint8_t *random_block(size_t size);
