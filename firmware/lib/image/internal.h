/* Internal: MCUboot's layout, and what a kind of signature provides. The magics and the TLVs' types
 * are generated from gateware/catalogue/images.py. */
#pragma once

#include <stdbool.h>

#include "lib/image.h"

/* Offsets in the header. */
enum {
    HEADER_ADDRESS = 4,
    HEADER_SIZE = 8,
    HEADER_PROTECTED_SIZE = 10,
    HEADER_BODY_SIZE = 12,
    HEADER_FLAGS = 16,
    HEADER_VERSION = 20,
    HEADER_BYTES = 32,
};

enum { FLAGS_ENCRYPTED = 0x00c, FLAGS_ADDRESS = 0x120, FLAGS_COMPRESSED = 0xe00 };

/* An area starts with its magic and its whole size, and a TLV with its type and its value's. */
enum { TAG_BYTES = 4 };

/* In a key's DER, so many bytes come before the key as its library takes it. */
enum { P256_PREFIX = 26, ED25519_PREFIX = 12, MLDSA_PREFIX = 22, P256_POINT = 65 };

struct span {
    const uint8_t *bytes;
    size_t size;
};

struct lgf_image_scheme {
    uint16_t type;
    /* What it signs: the image's digest, or the image itself. A TLV may ask for the latter. */
    enum { SIGNS_DIGEST, SIGNS_IMAGE, SIGNS_EITHER } signs;
    /* LGF_IMAGE_FORGED for any fault of the signature's. */
    int (*verify)(struct span key, struct span signature, struct span message);
};
