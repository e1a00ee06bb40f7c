/* Internal: the sponge of drivers/keccak.h in portable C, for SoCs without the core. Use it through
 * lib/sha3.h. All data may be secret. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct lgf_keccak_portable {
    uint64_t lanes[25];
    unsigned rate, position; /* in 32-bit words */
};

void lgf_keccak_portable_start(struct lgf_keccak_portable *state, unsigned rate_lanes);
void lgf_keccak_portable_absorb(struct lgf_keccak_portable *state, const uint8_t *data,
                                size_t words);
/* As the core's operation `pad`. */
void lgf_keccak_portable_pad(struct lgf_keccak_portable *state, uint32_t word);
void lgf_keccak_portable_squeeze(struct lgf_keccak_portable *state, uint8_t *data, size_t words);
