/* SHA-256, SHA-384 and SHA-512 (FIPS 180-4). They run on the sha2 core if the SoC has it, and
 * otherwise on the CPU.
 *
 * Messages and digests may be secret: time depends on sizes and alignment alone, and no call leaves
 * anything of them on the stack or in the core. */
#pragma once

#include <stddef.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

/* Each value is the digest's size in bytes. A call that is given another gives LGF_ERROR_RANGE. */
enum lgf_sha2_function { LGF_SHA256 = 32, LGF_SHA384 = 48, LGF_SHA512 = 64 };

#define LGF_SHA2_MAX_BYTES 64

/* Hashes a whole message, which `digest` may overlap. */
int lgf_sha2(enum lgf_sha2_function function, uint8_t *digest, const uint8_t *message, size_t size);

/* Internal: the chaining value. */
union lgf_sha2_state {
    uint32_t narrow[8];
    uint64_t wide[8];
};

/* Hashing in pieces: start, update any number of times, finish. Any number of hashes may be in
 * progress, and a copy of one carries on by itself. */
struct lgf_sha2 {
    /* Internal. */
    union lgf_sha2_state state;
    uint64_t size; /* of the message so far */
    enum lgf_sha2_function function;
    uint8_t block[128];
};

int lgf_sha2_start(struct lgf_sha2 *hash, enum lgf_sha2_function function);
/* These give LGF_ERROR_RANGE, and do nothing, after a failed start or a finish. */
int lgf_sha2_update(struct lgf_sha2 *hash, const uint8_t *data, size_t size);
/* Wipes `hash`. */
int lgf_sha2_finish(struct lgf_sha2 *hash, uint8_t *digest);

LGF_END_DECLS
