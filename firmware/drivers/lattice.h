/* Internal: the lattice core, as lib/mlkem.h and lib/mldsa.h use it.
 *
 * Between lgf_lattice_begin and lgf_lattice_end, calls queue their orders and return. The first
 * error is kept for lgf_lattice_end, and what they write after it is of no use. Every wait has a
 * bound. keccak is the driver's meanwhile.
 *
 * All data may be secret, and of any alignment. */
#pragma once

#include <stddef.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

enum lgf_lattice_ring { LGF_LATTICE_KEM = 0, LGF_LATTICE_DSA = LGF_LATTICE_IN_DSA };
enum { LGF_LATTICE_COEFFICIENTS = 256 };

/* The size of a polynomial with so many bits a coefficient. */
#define LGF_LATTICE_BYTES(bits) (LGF_LATTICE_COEFFICIENTS / 8 * (bits))

void lgf_lattice_begin(enum lgf_lattice_ring ring);

/* Any order that moves no words; docs/cores/lattice.md has the operands. It doesn't look at the
 * queue. Each call that takes, gives, samples or returns a verdict leaves room for so many. */
enum { LGF_LATTICE_ROOM = 16 };
#define LGF_LATTICE_ORDER(ring, name, d, s, t, ...)                                                \
    lgf_lattice_op_##name((ring) | LGF_NAME_REGISTERS(d, s, t), ##__VA_ARGS__)
void lgf_lattice_await_room(void);

/* A transfer serves the orders that follow, which must move exactly its size, a multiple of 4. The
 * DMA engine makes a long one, if the SoC has one and it is free. Each closes the one before. */
void lgf_lattice_open_input(const uint8_t *bytes, size_t size);
void lgf_lattice_open_output(uint8_t *bytes, size_t size);
/* From keccak. */
void lgf_lattice_open_samples(size_t size);
/* Waits until all has moved. */
void lgf_lattice_close(void);

/* From an input. `code` is that of `unpack` or `decompress`. */
void lgf_lattice_take(unsigned code, unsigned d, unsigned bits, uint32_t b);
/* To an output. */
void lgf_lattice_give(unsigned d, unsigned bits, uint32_t b);

/* A hash of whole words, whose errors count as the job's. It closes the transfer. The last
 * word has the message's odd bytes, and then its end. */
void lgf_lattice_start_hash(unsigned rate_lanes);
void lgf_lattice_absorb(const uint8_t *bytes, size_t size);
void lgf_lattice_end_hash(uint32_t last_word, uint8_t *output, size_t size);
/* Whole words again: the C library's memcpy moves bytes. */
void lgf_lattice_copy(uint8_t *to, const uint8_t *from, size_t size);

/* How SHAKE's output becomes a polynomial. */
struct lgf_lattice_sampler {
    uint8_t rate_lanes, seed_words;
    uint8_t code, bits;
    uint16_t bytes; /* of output: the most that the standard would ever need */
    uint32_t b;
    uint32_t suffix; /* SHAKE's, above the bytes of the nonce */
};

/* From the samples: d comes of the seed, and then the nonce in little-endian order. */
void lgf_lattice_sample(const struct lgf_lattice_sampler *sampler, unsigned d, const uint32_t *seed,
                        uint32_t nonce);

/* Closes the transfer and waits for every order. Returns the LGF_LATTICE_VERDICT_ flags that have
 * come up since the last such call; after an error, all of them. */
uint32_t lgf_lattice_verdict(void);

/* Keeps an error from elsewhere, if it is the first. Returns the one that stands. */
int lgf_lattice_note(int error);

/* Waits for every order, wipes keccak, and reports. After an error it also wipes every slot. */
int lgf_lattice_end(void);

LGF_END_DECLS
