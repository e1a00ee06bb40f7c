/* Verifies random ML-DSA signatures whose level and list of hints come from standard input, and
 * prints the hints that reach the core, or "refused". Each buffer has just its size, so that the
 * sanitizer sees any byte too many.
 *
 * The driver here computes nothing. It touches each byte that the real one would. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drivers/lattice.h"
#include "lib/mldsa.h"

static bool begun;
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
    begun = true;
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
}

void lgf_lattice_take(unsigned code, unsigned d, unsigned bits, uint32_t b) {
    move(LGF_LATTICE_BYTES(bits));
    for (unsigned i = 0; bits == 1 && i < LGF_LATTICE_COEFFICIENTS; i++)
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

static uint8_t *random_block(size_t size) {
    uint8_t *block = malloc(size);
    while (size--)
        block[size] = rand();
    return block;
}

int main(void) {
    for (int level; (level = getchar()) != EOF;) {
        const struct lgf_mldsa *dsa = lgf_mldsa_level(level);
        size_t skew = rand() % 4, size = dsa->signature_bytes, hints = dsa->omega + dsa->k;
        size_t message_size = rand() % 300, context_size = rand() % 256;
        uint8_t *signature = random_block(skew + size), *pk = random_block(skew + dsa->pk_bytes);
        uint8_t *message = random_block(message_size), *context = random_block(context_size);
        assert(fread(signature + skew + size - hints, 1, hints, stdin) == hints);
        begun = false;
        assert(lgf_mldsa_verify(dsa, signature + skew, size, pk + skew, dsa->pk_bytes, message,
                                message_size, context, context_size) == LGF_MLDSA_FORGED);
        puts(begun ? "" : "refused");
        free(signature), free(pk), free(message), free(context);
    }
}
