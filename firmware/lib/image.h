/* Checks a signed image in MCUboot's format, as `imgtool sign` writes it, little-endian:
 *
 *     header | body | protected TLVs | TLVs with the hash, the key's name and the signature
 *
 * The signature covers the first three. The rest only says how to check it, so nothing there
 * reaches the caller. All is public, and time depends on it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "drivers/port.h"

LGF_BEGIN_DECLS

/* Compared member by member, the build number too. */
struct lgf_image_version {
    uint8_t major, minor;
    uint16_t revision;
    uint32_t build;
};

/* Internal: the kinds of signature. Only the one that a policy names is linked. */
struct lgf_image_scheme;
extern const struct lgf_image_scheme lgf_image_p256, lgf_image_ed25519, lgf_image_mldsa;

/* `litegf image policy` writes one. The floors may be raised at run time. */
struct lgf_image_policy {
    const struct lgf_image_scheme *scheme;
    const uint8_t *key; /* SubjectPublicKeyInfo, in DER */
    size_t key_size;
    struct lgf_image_version min_version;
    uint32_t min_security_counter;
    /* The version of each image that this one may depend on, by its number, or NULL if absent. */
    const struct lgf_image_version *const *installed;
    size_t installed_count;
};

struct lgf_image {
    const uint8_t *body;
    size_t body_size;
    uint32_t address; /* where the body must run, or 0 if the image doesn't say */
    struct lgf_image_version version;
    uint32_t security_counter; /* 0 if it has none */
    /* Internal. */
    size_t protected_size;
};

/* LGF_OK only if the policy's key signed the image, and it meets the floors and its dependencies.
 * After any error, `image` is all zeros.
 *
 * `size` may reach past the image, as a slot's does. No byte beyond it is read. The bytes must not
 * change until you are done with them: copy an image out of a memory that others can write. */
int lgf_image_verify_vartime(struct lgf_image *image, const uint8_t *bytes, size_t size,
                             const struct lgf_image_policy *policy);

/* The value of a verified image's first protected TLV of this type, or NULL and a size of 0. */
const uint8_t *lgf_image_find(const struct lgf_image *image, uint16_t type, size_t *size);

LGF_END_DECLS
