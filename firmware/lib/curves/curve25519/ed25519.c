/* RFC 8032, sections 5.1.5 to 5.1.7. The CPU is little-endian, as the RFC's numbers are. */

#include "lib/ed25519.h"

#include "lib/curves/curve25519/edwards.h"
#include "lib/sha2.h"
#include "support/little_endian.h"
#include "support/secret.h"
#include "support/wipe_stack.h"
#include "support/words.h"

enum { WORDS = LGF_ED25519_WORDS, BYTES = 4 * WORDS };

/* The deepest that a call leaves secrets. SHA-512's compression goes further, and wipes itself. */
enum { STACK = 1024 };

static __attribute__((noinline)) void from_bytes(uint32_t *words, const uint8_t *bytes) {
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = lgf_load_le32(bytes + 4 * i);
}

static __attribute__((noinline)) void to_bytes(uint8_t *bytes, const uint32_t *words) {
    for (unsigned i = 0; i < WORDS; i++)
        lgf_store_le32(bytes + 4 * i, words[i]);
}

/* Opens the field of the order. Register 0 = SHA-512 of first || second || message, as a plain
 * value. `second` may be NULL. */
static void open_with_hash(struct lgf_fp *field, const uint8_t *first, const uint8_t *second,
                           const uint8_t *message, size_t size) {
    struct lgf_sha2 hash;
    uint32_t digest[2 * WORDS];
    lgf_sha2_start(&hash, LGF_SHA512);
    lgf_sha2_update(&hash, first, BYTES);
    if (second)
        lgf_sha2_update(&hash, second, BYTES);
    lgf_sha2_update(&hash, message, size);
    lgf_sha2_finish(&hash, (uint8_t *)digest);
    lgf_field_open(field, lgf_ed25519_numbers->order, WORDS);
    lgf_mpint_write(1, digest, WORDS);
    /* Montgomery form is a value times 2^256, which is the high half's weight. */
    lgf_field_load(field, 0, digest + WORDS);
    lgf_mpint_mul(1, 1, LGF_FP_ONE);
    lgf_mpint_add(0, 0, 1);
}

static int hash_to_scalar(uint32_t *scalar, const uint8_t *first, const uint8_t *second,
                          const uint8_t *message, size_t size) {
    struct lgf_fp field;
    open_with_hash(&field, first, second, message, size);
    lgf_mpint_read(scalar, 0, WORDS);
    return lgf_fp_close(&field);
}

/* A key's parts, in words. A seed's hash gives the last two. */
struct key {
    uint32_t public_key[WORDS], scalar[WORDS], prefix[WORDS];
};

static void hash_seed(struct key *key, const uint8_t *seed) {
    uint8_t *digest = (uint8_t *)key + offsetof(struct key, scalar);
    lgf_sha2(LGF_SHA512, digest, seed, LGF_ED25519_SEED_BYTES);
    key->scalar[0] &= ~7u;
    key->scalar[WORDS - 1] = (key->scalar[WORDS - 1] & INT32_MAX) | 1u << 30;
}

static __attribute__((noinline)) int expand(struct lgf_ed25519_key *result, const uint8_t *seed) {
    struct key key;
    struct lgf_fp field;
    hash_seed(&key, seed);
    lgf_ed25519_open(&field);
    lgf_ed25519_base_times(key.public_key, key.scalar);
    int error = lgf_fp_close(&field);
    if (error)
        return error;
    to_bytes(result->public_key, key.public_key);
    to_bytes((uint8_t *)result->scalar, key.scalar);
    to_bytes(result->prefix, key.prefix);
    return LGF_OK;
}

int lgf_ed25519_init(struct lgf_ed25519_key *key, const uint8_t seed[LGF_ED25519_SEED_BYTES]) {
    int error = expand(key, seed);
    lgf_wipe_stack(STACK);
    return error;
}

/* S = r + k * scalar, for R = [r]B. Writes both. Overwrites r. */
static int respond(uint8_t *signature, const uint32_t *commitment, uint32_t *r,
                   const uint8_t *public_key, const uint32_t *scalar, const uint8_t *message,
                   size_t size) {
    struct lgf_fp field;
    open_with_hash(&field, (const uint8_t *)commitment, public_key, message, size);
    lgf_mpint_write(2, r, WORDS);
    lgf_field_load(&field, 1, scalar);
    lgf_mpint_mul(0, 0, 1);
    lgf_mpint_add(0, 0, 2);
    lgf_mpint_read(r, 0, WORDS);
    int error = lgf_fp_close(&field);
    if (!error) {
        to_bytes(signature, commitment);
        to_bytes(signature + BYTES, r);
    }
    return error;
}

static __attribute__((noinline)) int sign(const struct lgf_ed25519_key *key, uint8_t *signature,
                                          const uint8_t *message, size_t size) {
    uint32_t commitment[WORDS], r[WORDS];
    struct lgf_fp field;
    int error = hash_to_scalar(r, key->prefix, NULL, message, size);
    if (error)
        return error;
    lgf_ed25519_open(&field);
    lgf_ed25519_base_times(commitment, r);
    if ((error = lgf_fp_close(&field)))
        return error;
    return respond(signature, commitment, r, key->public_key, key->scalar, message, size);
}

int lgf_ed25519_sign(const struct lgf_ed25519_key *key,
                     uint8_t signature[LGF_ED25519_SIGNATURE_BYTES], const uint8_t *message,
                     size_t size) {
    int error = sign(key, signature, message, size);
    lgf_wipe_stack(STACK);
    return error;
}

static __attribute__((noinline)) int sign_with_seed(const uint8_t *seed, uint8_t *public_key,
                                                    uint8_t *signature, const uint8_t *message,
                                                    size_t size) {
    uint32_t commitment[WORDS], r[WORDS];
    struct key key;
    struct lgf_fp field;
    hash_seed(&key, seed);
    int error = hash_to_scalar(r, (const uint8_t *)key.prefix, NULL, message, size);
    if (error)
        return error;
    lgf_ed25519_open(&field);
    lgf_ed25519_base_times_both(commitment, r, key.public_key, key.scalar);
    if ((error = lgf_fp_close(&field)))
        return error;
    error = respond(signature, commitment, r, (const uint8_t *)key.public_key, key.scalar, message,
                    size);
    if (!error && public_key)
        to_bytes(public_key, key.public_key);
    return error;
}

int lgf_ed25519_sign_with_seed(const uint8_t seed[LGF_ED25519_SEED_BYTES], uint8_t *public_key,
                               uint8_t signature[LGF_ED25519_SIGNATURE_BYTES],
                               const uint8_t *message, size_t size) {
    int error = sign_with_seed(seed, public_key, signature, message, size);
    lgf_wipe_stack(STACK + sizeof(struct key));
    return error;
}

int lgf_ed25519_verify_vartime(const uint8_t public_key[LGF_ED25519_PUBLIC_KEY_BYTES],
                               const uint8_t signature[LGF_ED25519_SIGNATURE_BYTES],
                               const uint8_t *message, size_t size) {
    uint32_t s[WORDS], k[WORDS], point[WORDS];
    from_bytes(s, signature + BYTES);
    if (!lgf_words_less(s, lgf_ed25519_numbers->order, WORDS))
        return LGF_ED25519_FORGED;
    int error = hash_to_scalar(k, signature, public_key, message, size);
    if (error)
        return error;
    struct lgf_fp field;
    from_bytes(point, public_key);
    lgf_ed25519_open(&field);
    if (!(error = lgf_ed25519_combine_vartime(&field, point, s, k)))
        error = lgf_equal_mask(point, signature, BYTES) ? LGF_OK : LGF_ED25519_FORGED;
    int closing = lgf_fp_close(&field);
    return closing ? closing : error;
}
