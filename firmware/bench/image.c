/* Each check of a signed image starts from empty caches. */

#include "bench/inputs.h"
#include "lib/ecdsa.h"
#include "lib/ed25519.h"
#include "lib/image/internal.h"
#include "lib/mldsa.h"
#include "lib/sha2.h"
#include "support/little_endian.h"

enum { BODY_BYTES = 64 << 10, SIGNED_BYTES = HEADER_BYTES + BODY_BYTES, MOST_TLV_BYTES = 4096 };

static const uint8_t secret[32] = {1};

static uint8_t *new_image(void) {
    uint8_t *image = memset(bench_bytes(SIGNED_BYTES + MOST_TLV_BYTES), 0, HEADER_BYTES);
    lgf_store_le32(image, LGF_IMAGE_MAGIC);
    lgf_store_le32(image + HEADER_SIZE, HEADER_BYTES);
    lgf_store_le32(image + HEADER_BODY_SIZE, BODY_BYTES);
    return image;
}

static uint8_t *append(uint8_t *end, uint16_t type, const uint8_t *value, size_t size) {
    lgf_store_le32(end, type | size << 16);
    return (uint8_t *)memcpy(end + TAG_BYTES, value, size) + size;
}

/* The key's DER has zeros for its prefix, which is only hashed. */
static uint8_t *new_key(size_t size) {
    return memset(shell_alloc(size), 0, size);
}

static void measure(const char *name, uint8_t *bytes, struct lgf_image_policy policy,
                    struct span digest, struct span signature) {
    uint8_t key_hash[LGF_SHA2_MAX_BYTES], *area = bytes + SIGNED_BYTES, *end = area + TAG_BYTES;
    shell_check(lgf_sha2(digest.size, key_hash, policy.key, policy.key_size));
    end = append(end, digest.size == LGF_SHA256 ? LGF_IMAGE_TLV_SHA256 : LGF_IMAGE_TLV_SHA512,
                 digest.bytes, digest.size);
    end = append(end, LGF_IMAGE_TLV_KEY_HASH, key_hash, digest.size);
    end = append(end, policy.scheme->type, signature.bytes, signature.size);
    lgf_store_le32(area, LGF_IMAGE_AREA_UNPROTECTED | (end - area) << 16);
    struct lgf_image image;
    int error;
    uint32_t cycles =
        SHELL_CYCLES(error = lgf_image_verify_vartime(&image, bytes, end - bytes, &policy));
    shell_check(error);
    printf("%s: %lu\n", name, (unsigned long)cycles);
}

#define POLICY(kind, der, size)                                                                    \
    (struct lgf_image_policy) {                                                                    \
        .scheme = &lgf_image_##kind, .key = der, .key_size = size                                  \
    }

static void with_p256(uint8_t *image, struct span digest) {
    uint8_t *key = new_key(P256_PREFIX + P256_POINT);
    uint8_t signature[LGF_ECDSA_MAX_SIGNATURE], der[LGF_ECDSA_MAX_DER];
    const struct lgf_ec_curve *curve = &lgf_ec_p256;
    shell_check(lgf_ec_multiply(curve, key + P256_PREFIX, secret, sizeof secret, NULL, 0));
    shell_check(lgf_ecdsa_sign(curve, signature, secret, sizeof secret, digest.bytes, digest.size));
    measure("p256", image, POLICY(p256, key, P256_PREFIX + P256_POINT), digest,
            (struct span){der, lgf_ecdsa_to_der_vartime(curve, der, signature)});
}

static void with_ed25519(const char *name, uint8_t *image, struct span digest) {
    struct lgf_ed25519_key pair;
    size_t key_size = ED25519_PREFIX + sizeof pair.public_key;
    uint8_t *key = new_key(key_size), signature[LGF_ED25519_SIGNATURE_BYTES];
    shell_check(lgf_ed25519_init(&pair, secret));
    memcpy(key + ED25519_PREFIX, pair.public_key, sizeof pair.public_key);
    shell_check(lgf_ed25519_sign(&pair, signature, digest.bytes, digest.size));
    measure(name, image, POLICY(ed25519, key, key_size), digest,
            (struct span){signature, sizeof signature});
}

static void with_mldsa(uint8_t *image, struct span digest) {
    static const uint8_t context[] = LGF_IMAGE_MLDSA_CONTEXT;
    const struct lgf_mldsa *dsa = lgf_mldsa_level(65);
    size_t key_size = MLDSA_PREFIX + dsa->pk_bytes, size = dsa->signature_bytes;
    uint8_t *key = new_key(key_size), *sk = shell_alloc(dsa->sk_bytes);
    uint8_t *signature = shell_alloc(size);
    shell_check(
        lgf_mldsa_keygen(dsa, key + MLDSA_PREFIX, dsa->pk_bytes, sk, dsa->sk_bytes, secret));
    shell_check(lgf_mldsa_sign(dsa, signature, size, sk, dsa->sk_bytes, image, SIGNED_BYTES,
                               context, sizeof context - 1, NULL));
    measure("mldsa65", image, POLICY(mldsa, key, key_size), digest, (struct span){signature, size});
}

static void images(void) {
    uint8_t *image = new_image(), digest[LGF_SHA2_MAX_BYTES];
    shell_check(lgf_sha2(LGF_SHA256, digest, image, SIGNED_BYTES));
    with_p256(image, (struct span){digest, LGF_SHA256});
    with_ed25519("ed25519", image, (struct span){digest, LGF_SHA256});
    with_mldsa(image, (struct span){digest, LGF_SHA256});
    shell_check(lgf_sha2(LGF_SHA512, digest, image, SIGNED_BYTES));
    with_ed25519("ed25519_sha512", image, (struct span){digest, LGF_SHA512});
}

SHELL_BENCH(image, LGF_CORE_MPINT | LGF_CORE_LATTICE | LGF_CORE_KECCAK, images);
