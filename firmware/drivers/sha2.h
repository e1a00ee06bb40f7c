/* Internal: the sha2 core, which compresses whole blocks. lib/sha2.h adds bytes and padding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

/* Takes `count` blocks of any alignment into `state`, which has the bytes of a digest. `wide`
 * chooses SHA-512. State and blocks may be secret, and the core is left wiped.
 *
 * It can't fail: if the DMA engine does, or an interrupt handler hashes meanwhile, it starts again
 * with the CPU moving a block at a time. */
void lgf_sha2_core_compress(bool wide, uint32_t *state, const uint8_t *blocks, size_t count);

LGF_END_DECLS
