#include "lattice_stand_in.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lattice_begun, lattice_prints_hints;
static const uint8_t *next;
static size_t left; /* of the transfer */

uint32_t model_issue(unsigned code, uint32_t a, uint32_t b) {
    return 0;
}

static void touch(const uint8_t *bytes, size_t size) {
    while (size--)
        (void)*(const volatile uint8_t *)bytes++;
}

static void move(size_t size) {
    assert(size <= left);
    left -= size;
}

void lgf_lattice_begin(enum lgf_lattice_ring ring) {
    lattice_begun = true;
}

void lgf_lattice_close(void) {
    assert(!left);
}

void lgf_lattice_open_samples(size_t size) {
    lgf_lattice_close();
    left = size;
}

void lgf_lattice_open_input(const uint8_t *bytes, size_t size) {
    lgf_lattice_open_samples(size);
    touch(next = bytes, size);
}

void lgf_lattice_open_output(uint8_t *bytes, size_t size) {
    lgf_lattice_open_samples(size);
    memset(bytes, 0, size);
    /* As hints, these are sometimes too many. */
    for (unsigned ones = rand() % 100; ones--;)
        bytes[rand() % size] |= 1 << rand() % 8;
}

void lgf_lattice_take(unsigned code, unsigned d, unsigned bits, uint32_t b) {
    move(LGF_LATTICE_BYTES(bits));
    for (unsigned i = 0; lattice_prints_hints && bits == 1 && i < LGF_LATTICE_COEFFICIENTS; i++)
        putchar('0' + (next[i / 8] >> i % 8 & 1));
    next += LGF_LATTICE_BYTES(bits);
}

void lgf_lattice_give(unsigned d, unsigned bits, uint32_t b) {
    move(LGF_LATTICE_BYTES(bits));
}

void lgf_lattice_sample(const struct lgf_lattice_sampler *sampler, unsigned d, const uint32_t *seed,
                        uint32_t nonce) {
    touch((const uint8_t *)seed, 4 * sampler->seed_words);
    move(sampler->bytes);
}

void lgf_lattice_start_hash(unsigned rate_lanes) {
    lgf_lattice_close();
}

void lgf_lattice_absorb(const uint8_t *bytes, size_t size) {
    touch(bytes, size);
}

void lgf_lattice_end_hash(uint32_t last_word, uint8_t *output, size_t size) {
    memset(output, 0, size);
}

void lgf_lattice_copy(uint8_t *to, const uint8_t *from, size_t size) {
    memcpy(to, from, size);
}

uint32_t lgf_lattice_verdict(void) {
    lgf_lattice_close();
    return 0;
}

int lgf_lattice_note(int error) {
    assert(!error);
    return LGF_OK;
}

int lgf_lattice_end(void) {
    return LGF_OK;
}

uint8_t *random_block(size_t size) {
    uint8_t *block = malloc(size);
    while (size--)
        block[size] = rand();
    return block;
}
