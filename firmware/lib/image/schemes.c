#include "lib/ecdsa.h"
#include "lib/ed25519.h"
#include "lib/image/internal.h"
#include "lib/mldsa.h"

enum { P256_SIGNATURE = 64, P256_LONGEST_DER = 72 };

static int verify_p256(struct span key, struct span der, struct span digest) {
    uint8_t signature[P256_SIGNATURE];
    if (key.size != P256_PREFIX + P256_POINT)
        return LGF_ERROR_LENGTH;
    /* `--pad-sig` fills a signature up with zeros. */
    if (der.size == P256_LONGEST_DER)
        while (der.size > 2u + der.bytes[1] && !der.bytes[der.size - 1])
            der.size--;
    if (lgf_ecdsa_from_der_vartime(&lgf_ec_p256, signature, der.bytes, der.size))
        return LGF_IMAGE_FORGED;
    int error =
        lgf_ecdsa_verify_vartime(&lgf_ec_p256, signature, sizeof signature, key.bytes + P256_PREFIX,
                                 P256_POINT, digest.bytes, digest.size);
    return error == LGF_ECDSA_FORGED ? LGF_IMAGE_FORGED : error;
}

static int verify_ed25519(struct span key, struct span signature, struct span message) {
    if (key.size != ED25519_PREFIX + LGF_ED25519_PUBLIC_KEY_BYTES)
        return LGF_ERROR_LENGTH;
    if (signature.size != LGF_ED25519_SIGNATURE_BYTES)
        return LGF_IMAGE_FORGED;
    int error = lgf_ed25519_verify_vartime(key.bytes + ED25519_PREFIX, signature.bytes,
                                           message.bytes, message.size);
    return error == LGF_ED25519_FORGED ? LGF_IMAGE_FORGED : error;
}

static int verify_mldsa(struct span key, struct span signature, struct span message) {
    static const uint8_t context[] = LGF_IMAGE_MLDSA_CONTEXT;
    size_t pk_size = key.size - MLDSA_PREFIX;
    const struct lgf_mldsa *dsa = lgf_mldsa_level(pk_size == LGF_MLDSA44_PK_BYTES   ? 44
                                                  : pk_size == LGF_MLDSA65_PK_BYTES ? 65
                                                                                    : 87);
    if (pk_size != dsa->pk_bytes)
        return LGF_ERROR_LENGTH;
    if (signature.size != dsa->signature_bytes)
        return LGF_IMAGE_FORGED;
    int error = lgf_mldsa_verify(dsa, signature.bytes, signature.size, key.bytes + MLDSA_PREFIX,
                                 pk_size, message.bytes, message.size, context, sizeof context - 1);
    return error == LGF_MLDSA_FORGED ? LGF_IMAGE_FORGED : error;
}

const struct lgf_image_scheme lgf_image_p256 = {LGF_IMAGE_TLV_ECDSA, SIGNS_DIGEST, verify_p256};
const struct lgf_image_scheme lgf_image_ed25519 = {LGF_IMAGE_TLV_ED25519, SIGNS_EITHER,
                                                   verify_ed25519};
/* A digest of SHA-256 would be easier to collide than its higher levels are to forge. */
const struct lgf_image_scheme lgf_image_mldsa = {LGF_IMAGE_TLV_MLDSA, SIGNS_IMAGE, verify_mldsa};
