/* The keccak core: one sponge, moved a 32-bit word at a time. lib/sha3.h adds bytes and padding.
 *
 * All data may be secret, and of any alignment. The core permutes whenever the rate is used up. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "drivers/polymul.h"
#include "drivers/port.h"
#include "support/little_endian.h"

LGF_BEGIN_DECLS

/* Short calls are inline, which keeps a short hash in one run of the instruction cache. */

/* Internal: the first error since the start, and the two ways to move a run that isn't short. */
extern int lgf_keccak_error;
void lgf_keccak_absorb_run(const uint8_t *data, size_t words);
void lgf_keccak_squeeze_run(uint8_t *data, size_t words);

/* Internal: below this, the CPU is done before the DMA engine is set up. */
enum { LGF_KECCAK_LEAST_DMA_WORDS_IN = 64, LGF_KECCAK_LEAST_DMA_WORDS_OUT = 48 };

/* Begins with a zero state and a rate of 1 to 25 lanes; 25 gives the bare permutation. */
static inline int lgf_keccak_start(unsigned rate_lanes) {
    lgf_keccak_op_status(); /* flags that are already up aren't about this sponge */
    lgf_keccak_error = LGF_OK;
    lgf_keccak_op_start(rate_lanes);
    return lgf_status_error(lgf_keccak_op_status());
}

/* The DMA engine moves a long run, if the SoC has one and it is free. After a failed transfer
 * these return its error until the next start, and what they squeeze is of no use. */

static inline int lgf_keccak_absorb(const uint8_t *data, size_t words) {
    if ((uintptr_t)data % 4 || words >= LGF_KECCAK_LEAST_DMA_WORDS_IN)
        lgf_keccak_absorb_run(data, words);
    else
        for (size_t i = 0; i < words; i++)
            lgf_keccak_op_absorb(((const lgf_aliased_word *)data)[i]);
    return lgf_keccak_error;
}

static inline int lgf_keccak_squeeze(uint8_t *data, size_t words) {
    if ((uintptr_t)data % 4 || words >= LGF_KECCAK_LEAST_DMA_WORDS_OUT)
        lgf_keccak_squeeze_run(data, words);
    else
        for (size_t i = 0; i < words; i++)
            ((lgf_aliased_word *)data)[i] = lgf_keccak_op_squeeze();
    return lgf_keccak_error;
}

/* Wipes the core, and reports any misuse or failed transfer since the start. */
static inline int lgf_keccak_end(void) {
    lgf_keccak_op_start(1);
    int misuse = lgf_status_error(lgf_keccak_op_status()), error = lgf_keccak_error;
    lgf_keccak_error = LGF_OK;
    return misuse ? misuse : error;
}

/* Internal: lib/sha3.h checks that the words fit, from the byte `offset`. */
int lgf_keccak_squeeze_to_polymul(enum lgf_polymul_memory target, size_t offset, size_t words);

/* Internal: absorbs, in the background if the DMA engine is free. Leave both the core and the
 * engine alone until the second call. */
void lgf_keccak_absorb_behind(const uint8_t *data, size_t words);
int lgf_keccak_catch_up(void);

/* Internal: relays words into a sink that is open. False, with nothing moved, if there is no DMA
 * engine or it is in use. Otherwise lgf_keccak_error tells the outcome. */
bool lgf_keccak_relay(unsigned sink, size_t words);

LGF_END_DECLS
