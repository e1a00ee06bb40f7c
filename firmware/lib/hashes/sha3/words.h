/* Internal: a sponge's state, in whole words and without checks: in the core, or else in C. */
#pragma once

#include "drivers/keccak.h"
#include "lib/sha3.h"
#include "support/secret.h"

enum { KECCAK_SUFFIX = 0x01, SHA3_SUFFIX = 0x06, SHAKE_SUFFIX = 0x1f };

/* `strength` is half the capacity, in bytes. */
#define RATE_LANES(strength) ((200 - 2 * (strength)) / 8)

/* The sponge that holds the state. It is kept without the core too, so that a program behaves the
 * same on every SoC. */
extern const struct lgf_sponge *lgf_current_sponge;

#if LGF_HAS_KECCAK
#define START(sponge, lanes) ((void)(sponge), lgf_keccak_start(lanes))
#define ABSORB(sponge, data, words) ((void)(sponge), lgf_keccak_absorb(data, words))
#define PAD(sponge, word) ((void)(sponge), lgf_keccak_op_pad(word))
#define SQUEEZE(sponge, data, words) ((void)(sponge), lgf_keccak_squeeze(data, words))
#define SQUEEZE_TO_POLYMUL(sponge, target, offset, words)                                          \
    ((void)(sponge), lgf_keccak_squeeze_to_polymul(target, offset, words))
#define END(sponge) ((void)(sponge), lgf_keccak_end())
#else
#define START(sponge, lanes) (lgf_keccak_portable_start(&(sponge)->state, lanes), LGF_OK)
#define ABSORB(sponge, data, words)                                                                \
    (lgf_keccak_portable_absorb(&(sponge)->state, data, words), LGF_OK)
#define PAD(sponge, word) lgf_keccak_portable_pad(&(sponge)->state, word)
#define SQUEEZE(sponge, data, words)                                                               \
    (lgf_keccak_portable_squeeze(&(sponge)->state, data, words), LGF_OK)
#define SQUEEZE_TO_POLYMUL(sponge, target, offset, words)                                          \
    SQUEEZE(sponge, (uint8_t *)lgf_polymul_words(target) + (offset), words)
#define END(sponge) (lgf_wipe(&(sponge)->state, sizeof(sponge)->state), LGF_OK)
#endif
