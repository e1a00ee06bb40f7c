/* The aesgcm core, with a key that stays in it from call to call. See docs/cores/aesgcm.md.
 *
 * lib/gcm.h and CTR in lib/aes.h use the SoC's first core too, but not while it holds a key.
 *
 * Keys, IVs and data are secret: time and addresses depend on sizes and alignment alone, and on
 * whether the DMA engine is free. It moves the long parts; where it can't, the CPU does. Buffers
 * have any alignment. An output may be its input, but must not otherwise overlap it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

struct lgf_aesgcm {
    /* Internal. */
    uintptr_t base;
    uint8_t sink, source;
    uint32_t hold_bytes;
};

/* Initialisers: for the SoC's first core, and for the one that add_core gave a name, in capitals.
 */
#define LGF_AESGCM_FIRST LGF_AESGCM_HANDLE_(LGF_AESGCM)
#define LGF_AESGCM_NAMED(NAME) LGF_AESGCM_HANDLE_(LGF_INSTANCE_##NAME)

/* These refusals come before anything changes:
 *   LGF_ERROR_LENGTH   a key has 16, 24 or 32 bytes; a tag 4, 8, or 12 to 16; an IV at least 1
 *   LGF_ERROR_BUSY     the core is in the middle of a packet from its stream
 *   LGF_AESGCM_NO_KEY
 * Any other error but a forgery means that the core or the DMA was disturbed. The core is then
 * wiped, and the outputs are incomplete. */

/* The core keeps the only copy that is needed, and never shows it. */
int lgf_aesgcm_set_key(const struct lgf_aesgcm *core, const uint8_t *key, size_t size);

/* Drops the key, and any packet that the core is working on. */
void lgf_aesgcm_wipe(const struct lgf_aesgcm *core);

int lgf_aesgcm_seal(const struct lgf_aesgcm *core, uint8_t *ciphertext, uint8_t *tag,
                    size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                    size_t aad_size, const uint8_t *plaintext, size_t size);

/* Checks the tag before it decrypts: after LGF_AESGCM_FORGED, `plaintext` is untouched. */
int lgf_aesgcm_open(const struct lgf_aesgcm *core, uint8_t *plaintext, const uint8_t *tag,
                    size_t tag_size, const uint8_t *iv, size_t iv_size, const uint8_t *aad,
                    size_t aad_size, const uint8_t *ciphertext, size_t size);

/* `counter` is the first block, which counts up as one big-endian number. */
int lgf_aesgcm_ctr(const struct lgf_aesgcm *core, uint8_t *out, const uint8_t counter[16],
                   const uint8_t *in, size_t size);

/* Internal from here on. */

#define LGF_AESGCM_HANDLE_(P) {P##_BASE, P##_STREAM_SINK, P##_STREAM_SOURCE, P##_HOLD_BYTES}

static inline bool lgf_aesgcm_is_tag_size(size_t size) {
    return size <= 16 && LGF_AESGCM_TAG_SIZES >> size & 1;
}

/* A packet, step by step. An error ends it. */

int lgf_aesgcm_begin(const struct lgf_aesgcm *core, unsigned command);
/* A word as it is, such as a part's size. */
static inline void lgf_aesgcm_put(const struct lgf_aesgcm *core, uint32_t word) {
    LGF_BUS_TELL(core->base, LGF_AESGCM_OP_PUT, 1, word, 0);
}
/* Bytes of a part, and their results unless `out` is NULL. Only a part's end may be ragged. */
int lgf_aesgcm_move(const struct lgf_aesgcm *core, void *out, const void *in, size_t size);
/* A whole part: its size, and then its bytes. */
static inline int lgf_aesgcm_part(const struct lgf_aesgcm *core, void *out, const void *in,
                                  size_t size) {
    lgf_aesgcm_put(core, size);
    return size ? lgf_aesgcm_move(core, out, in, size) : LGF_OK;
}
/* Asks for a tag of `size` bytes, which is dropped if `tag` is NULL, and then ends the packet. */
int lgf_aesgcm_end_with_tag(const struct lgf_aesgcm *core, void *tag, size_t size);
int lgf_aesgcm_end(const struct lgf_aesgcm *core);
/* Wipes the core after a transfer that failed, and returns `error`. */
int lgf_aesgcm_abandon(const struct lgf_aesgcm *core, int error);

LGF_END_DECLS
