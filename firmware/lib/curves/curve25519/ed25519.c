/* RFC 8032, sections 5.1.5 to 5.1.7. The CPU is little-endian, as the RFC's numbers are. */

#include "lib/ed25519.h"

#include <string.h>

#include "lib/curves/curve25519/edwards.h"
#include "lib/sha2.h"
#include "support/wipe_stack.h"
#include "support/words.h"

enum { WORDS = LGF_ED25519_WORDS, BYTES = 4 * WORDS };

/* The deepest that a call leaves secrets. SHA-512's compression goes further, and wipes itself. */
enum { STACK = 1024 };

static void open_scalars(struct lgf_fp *field) {
    lgf_field_open(field, lgf_ed25519_numbers->order, WORDS);
}

/* Register 0 = SHA-512 of first || second || message, modulo the order. `second` may be NULL. */
static void load_hash(struct lgf_fp *field, const uint8_t *first, const uint8_t *second,
                      const uint8_t *message, size_t size) {
    struct lgf_sha2 hash;
    uint32_t digest[2 * WORDS];
    lgf_sha2_start(&hash, LGF_SHA512);
    lgf_sha2_update(&hash, first, BYTES);
    lgf_sha2_update(&hash, second, second ? BYTES : 0);
    lgf_sha2_update(&hash, message, size);
    lgf_sha2_finish(&hash, (uint8_t *)digest);
    /* In Montgomery form, a register holds its value times 2^256: the high half's weight. */
    lgf_field_load(field, 0, digest + WORDS);
    lgf_mpint_read(digest + WORDS, 0, WORDS);
    lgf_field_load(field, 0, digest + WORDS);
    lgf_field_load(field, 1, digest);
    lgf_mpint_add(0, 0, 1);
}

static int hash_to_scalar(lgf_number scalar, const uint8_t *first, const uint8_t *second,
                          const uint8_t *message, size_t size) {
    struct lgf_fp field;
    open_scalars(&field);
    load_hash(&field, first, second, message, size);
    lgf_fp_store(&field, scalar, 0);
    return lgf_fp_close(&field);
}

static int encode_multiple(uint8_t *encoding, const uint32_t *scalar) {
    struct lgf_fp field;
    lgf_ed25519_open(&field);
    lgf_ed25519_base_times(encoding, scalar);
    return lgf_fp_close(&field);
}

static __attribute__((noinline)) int expand(struct lgf_ed25519_key *result, const uint8_t *seed) {
    struct lgf_ed25519_key key;
    uint8_t digest[2 * BYTES];
    lgf_sha2(LGF_SHA512, digest, seed, LGF_ED25519_SEED_BYTES);
    digest[0] &= 0xf8;
    digest[BYTES - 1] = (digest[BYTES - 1] & 0x7f) | 0x40;
    memcpy(key.scalar, digest, BYTES);
    memcpy(key.prefix, digest + BYTES, BYTES);
    int error = encode_multiple(key.public_key, key.scalar);
    if (!error)
        *result = key;
    return error;
}

int lgf_ed25519_init(struct lgf_ed25519_key *key, const uint8_t seed[LGF_ED25519_SEED_BYTES]) {
    int error = expand(key, seed);
    lgf_wipe_stack(STACK);
    return error;
}

/* R = [r]B, and S = r + k * scalar. */
static __attribute__((noinline)) int sign(const struct lgf_ed25519_key *key, uint8_t *signature,
                                          const uint8_t *message, size_t size) {
    uint8_t commitment[BYTES];
    lgf_number number;
    int error = hash_to_scalar(number, key->prefix, NULL, message, size);
    if (error || (error = encode_multiple(commitment, number)))
        return error;
    struct lgf_fp field;
    open_scalars(&field);
    load_hash(&field, commitment, key->public_key, message, size);
    lgf_field_load(&field, 1, key->scalar);
    lgf_mpint_mul(0, 0, 1);
    lgf_field_load(&field, 1, number);
    lgf_mpint_add(0, 0, 1);
    lgf_fp_store(&field, number, 0);
    if ((error = lgf_fp_close(&field)))
        return error;
    memcpy(signature, commitment, BYTES);
    memcpy(signature + BYTES, number, BYTES);
    return LGF_OK;
}

int lgf_ed25519_sign(const struct lgf_ed25519_key *key,
                     uint8_t signature[LGF_ED25519_SIGNATURE_BYTES], const uint8_t *message,
                     size_t size) {
    int error = sign(key, signature, message, size);
    lgf_wipe_stack(STACK);
    return error;
}

int lgf_ed25519_verify_vartime(const uint8_t public_key[LGF_ED25519_PUBLIC_KEY_BYTES],
                               const uint8_t signature[LGF_ED25519_SIGNATURE_BYTES],
                               const uint8_t *message, size_t size) {
    uint32_t s[WORDS];
    memcpy(s, signature + BYTES, BYTES);
    if (!lgf_words_less(s, lgf_ed25519_numbers->order, WORDS))
        return LGF_ED25519_FORGED;
    lgf_number k;
    int error = hash_to_scalar(k, signature, public_key, message, size);
    if (error)
        return error;
    struct lgf_fp field;
    uint8_t expected[BYTES];
    lgf_ed25519_open(&field);
    if (!(error = lgf_ed25519_combine_vartime(&field, expected, s, k, public_key)))
        error = memcmp(expected, signature, BYTES) ? LGF_ED25519_FORGED : LGF_OK;
    int closing = lgf_fp_close(&field);
    return closing ? closing : error;
}
