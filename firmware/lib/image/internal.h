/* Internal: MCUboot's numbers, and what a kind of signature provides. */
#pragma once

#include <stdbool.h>

#include "lib/image.h"

#define IMAGE_MAGIC 0x96f3b83du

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
enum { TAG_BYTES = 4, AREA_UNPROTECTED = 0x6907, AREA_PROTECTED = 0x6908 };

enum {
    TLV_KEY_HASH = 0x01,
    TLV_KEY = 0x02,
    TLV_SHA256 = 0x10,
    TLV_SHA384 = 0x11,
    TLV_SHA512 = 0x12,
    TLV_ECDSA = 0x22,
    TLV_ED25519 = 0x24,
    TLV_PURE = 0x25,
    TLV_DEPENDENCY = 0x40,
    TLV_SECURITY_COUNTER = 0x50,
    TLV_MLDSA = 0x4ca1, /* ours, from the vendors' range. Another version would take another type */
};

#define IMAGE_MLDSA_CONTEXT "LiteGF image 1"

/* In a key's DER, so many bytes come before the key as its library takes it. */
enum { P256_PREFIX = 26, ED25519_PREFIX = 12, MLDSA_PREFIX = 22, P256_POINT = 65 };

struct span {
    const uint8_t *bytes;
    size_t size;
};

struct lgf_image_scheme {
    uint16_t type;
    /* What it signs: the image's digest, or the image itself. TLV_PURE asks for the latter. */
    enum { SIGNS_DIGEST, SIGNS_IMAGE, SIGNS_EITHER } signs;
    /* LGF_IMAGE_FORGED for any fault of the signature's. */
    int (*verify)(struct span key, struct span signature, struct span message);
};
