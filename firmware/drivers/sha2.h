/* Internal: the sha2 core, which compresses whole blocks. lib/sha2.h adds bytes and padding.
 *
 * Each call takes blocks from the state `from` to the state `to`, which may be the same, or lie in
 * a lone block. A state has the bytes of a digest. All may be secret, and the core is left wiped.
 *
 * None can fail: if the DMA engine does, the CPU moves the words. Interrupts wait while the
 * core is in use, so handlers and threads may share it. */
#pragma once

#include <stddef.h>

#include "drivers/port.h"
#include "support/little_endian.h"

LGF_BEGIN_DECLS

/* One or more blocks of any alignment. The block `first` goes before them, unless it is NULL. */
typedef void lgf_sha2_core_blocks(lgf_aliased_word *to, const lgf_aliased_word *from,
                                  const uint8_t *blocks, size_t count, const uint8_t *first);
lgf_sha2_core_blocks lgf_sha2_core_narrow, lgf_sha2_core_wide;

/* One aligned block of SHA-256, with nothing to set up. */
void lgf_sha2_core_block(lgf_aliased_word *to, const lgf_aliased_word *from, const uint8_t *block);

/* The same for a block that needn't be written out: eight words of `half` and eight zeros, each
 * plus `pad`, and then `ninth` and `last` on top. Most of a signature's nonce is such blocks. */
void lgf_sha2_core_half(lgf_aliased_word *to, const lgf_aliased_word *from,
                        const lgf_aliased_word *half, uint32_t pad, uint32_t ninth, uint32_t last);

LGF_END_DECLS
