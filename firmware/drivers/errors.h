/* Every error code. A call that can fail returns LGF_OK, or one of these, which are negative. */
#pragma once

/* Internal: each code and its meaning. They count down from -1. */
#define LGF_EACH_COMMON_ERROR(X)                                                                   \
    X(LGF_ERROR_RANGE, "an operand is out of range")                                               \
    X(LGF_ERROR_LENGTH, "an argument has the wrong length")                                        \
    X(LGF_ERROR_UNSUPPORTED, "this build of the core doesn't support that")                        \
    X(LGF_ERROR_BUSY, "the core was disturbed while busy")                                         \
    X(LGF_ERROR_CORE, "the core refused an operation")                                             \
    X(LGF_DMA_BAD_ADDRESS, "the DMA engine can't reach a buffer")                                  \
    X(LGF_DMA_STALLED, "the core's stream stalled")
#define LGF_EACH_ERROR(X)                                                                          \
    LGF_EACH_COMMON_ERROR(X)                                                                       \
    /* Fields and polynomials */                                                                   \
    X(LGF_SIMD_REDUCIBLE, "the polynomial is reducible")                                           \
    X(LGF_GF2M_NO_INVERSE, "0 has no inverse")                                                     \
    X(LGF_POLY_ERROR_NO_INVERSE, "the polynomial has no inverse")                                  \
    /* Codes */                                                                                    \
    X(LGF_CODE_UNCORRECTABLE, "no codeword lies within the radius")                                \
    X(LGF_CODE_NOT_PRIMITIVE, "the generator doesn't generate the field")                          \
    X(LGF_CODE_BAD_ROOTS, "the first root or the root step is wrong")                              \
    X(LGF_CODE_BAD_DIMENSION, "no BCH code has n - k parity bits")                                 \
    X(LGF_CODE_BAD_ERASURE, "an erased position is repeated or out of range")                      \
    X(LGF_CODE_SMALL_MEMORY, "the code needs more memory than it was given")                       \
    X(LGF_CODE_BAD_MASK, "the mask doesn't fit the word")                                          \
    X(LGF_NAND_BAD_DEGREE, "m isn't from 5 to 15")                                                 \
    X(LGF_NAND_BAD_RADIUS, "t isn't from 1 to 64, or m * t >= 2^m - 1")                            \
    X(LGF_FEC_FAILED, "the core couldn't correct this codeword")                                   \
    /* Ciphers and random bytes */                                                                 \
    X(LGF_GCM_FORGED, "the tag is wrong")                                                          \
    X(LGF_GCM_OUT_OF_ORDER, "that streaming call isn't allowed now")                               \
    X(LGF_AESGCM_FORGED, "the tag is wrong")                                                       \
    X(LGF_AESGCM_NO_KEY, "the core has no key")                                                    \
    X(LGF_AESGCM_KEY_IN_USE, "the core holds the driver's key: wipe that first")                   \
    X(LGF_LINK_NO_COUNTS, "the link's last IVs were never given")                                  \
    X(LGF_LINK_REPLAYED, "the IV is not above the last one")                                       \
    X(LGF_DRBG_UNSEEDED, "the generator was never seeded, or has ended")                           \
    X(LGF_DRBG_EXHAUSTED, "the generator has served 2^48 requests: reseed it")                     \
    /* Curves */                                                                                   \
    X(LGF_ECDH_BAD_SCALAR, "the scalar is 0, or the generator's order or more")                    \
    X(LGF_ECDH_NOT_ON_CURVE, "the point is not on the curve")                                      \
    X(LGF_ECDH_NOT_IN_SUBGROUP, "the point is not in the generator's subgroup")                    \
    X(LGF_ECDH_INFINITY, "the point is at infinity")                                               \
    X(LGF_ECDH_BAD_FORM, "the point's first byte is not 2, 3 or 4")                                \
    X(LGF_EC_BAD_SCALAR, "the scalar is 0, or the generator's order or more")                      \
    X(LGF_EC_NOT_ON_CURVE, "the point is not on the curve")                                        \
    X(LGF_EC_INFINITY, "the point is at infinity")                                                 \
    X(LGF_EC_BAD_FORM, "the point's first byte is not 2, 3 or 4")                                  \
    X(LGF_ECDSA_FORGED, "not this key's signature of this hash")                                   \
    X(LGF_ECDSA_BAD_DER, "the signature is not DER")                                               \
    X(LGF_ED25519_FORGED, "not this key's signature of this message")                              \
    X(LGF_ED25519_BAD_KEY, "the key is not the canonical encoding of a point")                     \
    X(LGF_ED25519_SMALL_ORDER, "the key has small order, so anyone could sign for it")             \
    X(LGF_X25519_ZERO_SECRET, "the peer's point has small order, so the secret is 0")              \
    X(LGF_CSIDH_INVALID_CURVE, "the curve is singular, or not supersingular")                      \
    X(LGF_CSIDH_COMPOSITE, "p is not a prime")                                                     \
    X(LGF_CSIDH_CANCELLED, "the caller cancelled the action")                                      \
    /* Lattices */                                                                                 \
    X(LGF_MLKEM_BAD_KEY, "the key fails the standard's check")                                     \
    X(LGF_MLDSA_BAD_KEY, "key generation can't have made this private key")                        \
    X(LGF_MLDSA_FORGED, "not this key's signature of this message and context")                    \
    X(LGF_MLDSA_OUT_OF_ORDER, "the message wasn't started for that, or is finished")               \
    LGF_EACH_IMAGE_ERROR(X)
#define LGF_EACH_IMAGE_ERROR(X)                                                                    \
    X(LGF_IMAGE_NO_MAGIC, "it is not a binary, little-endian MCUboot image")                       \
    X(LGF_IMAGE_CUT_SHORT, "the image is shorter than its lengths say")                            \
    X(LGF_IMAGE_MALFORMED, "the image's header or TLVs are malformed")                             \
    X(LGF_IMAGE_OTHER_KEY, "the image has no signature by this key")                               \
    X(LGF_IMAGE_FORGED, "the signature is wrong")                                                  \
    X(LGF_IMAGE_ENCRYPTED, "encrypted images are not supported")                                   \
    X(LGF_IMAGE_COMPRESSED, "compressed images are not supported")                                 \
    X(LGF_IMAGE_NOT_BOOTABLE, "the image is marked non-bootable, or has an unknown flag")          \
    X(LGF_IMAGE_OLD_VERSION, "the version is below the floor")                                     \
    X(LGF_IMAGE_OLD_COUNTER, "the security counter is missing or below the floor")                 \
    X(LGF_IMAGE_DEPENDENCY, "an image that it depends on is absent or too old")

/* Internal: these make the enum, the names and the meanings from that list. */
#define LGF_ERROR_PLACE(name, meaning) LGF_PLACE_OF_##name,
#define LGF_ERROR_VALUE(name, meaning) name = -1 - LGF_PLACE_OF_##name,
#define LGF_ERROR_NAME(name, meaning)                                                              \
    case name:                                                                                     \
        return #name;
#define LGF_ERROR_MEANING(name, meaning)                                                           \
    case name:                                                                                     \
        return meaning;

enum { LGF_EACH_ERROR(LGF_ERROR_PLACE) };

enum lgf_error { LGF_OK = 0, LGF_EACH_ERROR(LGF_ERROR_VALUE) };

/* The code's name, such as "LGF_ERROR_RANGE". Only firmware that calls this holds the names. */
static inline const char *lgf_error_name(int error) {
    switch (error) {
        LGF_EACH_ERROR(LGF_ERROR_NAME)
    default:
        return error == LGF_OK ? "LGF_OK" : "not a LiteGF error";
    }
}

/* The same for its meaning, such as "an operand is out of range". */
static inline const char *lgf_error_meaning(int error) {
    switch (error) {
        LGF_EACH_ERROR(LGF_ERROR_MEANING)
    default:
        return error == LGF_OK ? "no error" : "not a LiteGF error";
    }
}
