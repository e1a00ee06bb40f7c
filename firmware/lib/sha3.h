/* SHA-3 and SHAKE (FIPS 202), on the keccak core, or in C where the SoC lacks it.
 *
 * Messages and output may be secret: time depends on sizes and alignment alone. */
#pragma once

#include <stdbool.h>

#include "drivers/polymul.h"
#include "drivers/port.h"
#include "lib/hashes/sha3/keccak_portable.h"

LGF_BEGIN_DECLS

enum lgf_sha3_function {
    LGF_SHA3_224,
    LGF_SHA3_256,
    LGF_SHA3_384,
    LGF_SHA3_512,
    LGF_SHAKE128,
    LGF_SHAKE256,
    /* Keccak with the padding that it had before FIPS 202, as in Ethereum. */
    LGF_KECCAK_224,
    LGF_KECCAK_256,
    LGF_KECCAK_384,
    LGF_KECCAK_512,
};

/* Hashes a whole message. But for SHAKE, any output size other than the digest's is
 * LGF_ERROR_LENGTH. */
int lgf_sha3(enum lgf_sha3_function function, uint8_t *output, size_t output_size,
             const uint8_t *message, size_t message_size);

/* Hashing in pieces: start, absorb any number of times, squeeze any number of times, end.
 *
 * The core holds one state, so a start ends any sponge in progress, whose calls then return
 * LGF_ERROR_BUSY. After an error, every call returns it and squeezes give zeros. */
struct lgf_sponge {
    /* Internal. */
    int error;
    bool squeezing;
    uint8_t suffix;
    uint8_t digest_left; /* but for SHAKE */
    uint8_t position;    /* the bytes of `partial` that have been absorbed or squeezed */
    uint32_t partial;    /* the word that is under way */
#if !LGF_HAS_KECCAK
    struct lgf_keccak_portable state;
#endif
};

int lgf_sponge_start(struct lgf_sponge *sponge, enum lgf_sha3_function function);
/* LGF_ERROR_CORE after a squeeze. */
int lgf_sponge_absorb(struct lgf_sponge *sponge, const uint8_t *data, size_t size);
/* LGF_ERROR_LENGTH past the end of a digest. */
int lgf_sponge_squeeze(struct lgf_sponge *sponge, uint8_t *output, size_t size);
/* SHAKE's next `size` bytes go straight into a memory of polymul, between its jobs, and never touch
 * RAM. `offset`, `size` and the count of bytes squeezed so far are multiples of 4. Anything else is
 * LGF_ERROR_LENGTH, and a run past the memory's end is LGF_ERROR_RANGE. An error moves nothing. */
int lgf_sponge_squeeze_to_polymul(struct lgf_sponge *sponge, enum lgf_polymul_memory target,
                                  size_t offset, size_t size);
/* Wipes the sponge and the core. */
int lgf_sponge_end(struct lgf_sponge *sponge);

LGF_END_DECLS
