/* Signs, damages one input of the verifier, and checks that only the undamaged passes. Every input
 * has memory of just its size, so that the sanitizer sees any access past it.
 *
 * usage: program FIRST_SEED COUNT. It prints what became of each case. */

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/drbg.h"
#include "lib/ecdsa.h"
#include "lib/ed25519.h"

struct bytes {
    uint8_t *data;
    size_t size;
};

static void *blocks[32];
static unsigned block_count;

static struct bytes random_bytes(size_t size) {
    unsigned skew = random() % 4;
    uint8_t *data = (uint8_t *)(blocks[block_count++] = malloc(skew + size)) + skew;
    for (size_t i = 0; i < size; i++)
        data[i] = random();
    return (struct bytes){data, size};
}

static struct bytes resized(struct bytes old, size_t size) {
    struct bytes fresh = random_bytes(size);
    memcpy(fresh.data, old.data, size < old.size ? size : old.size);
    return fresh;
}

/* Often among the first bytes, which hold forms and lengths. */
static void damage(struct bytes *bytes, bool any_size) {
    if (any_size && random() % 3 == 0) {
        size_t size = random() % (bytes->size + 8);
        *bytes = resized(*bytes, size + (size == bytes->size));
    } else {
        size_t span = random() % 2 && bytes->size > 4 ? 4 : bytes->size;
        bytes->data[random() % span] ^= 1 + random() % 255;
    }
}

static const char *ecdsa(void) {
    const struct lgf_ec_curve *curves[] = {&lgf_ec_p256, &lgf_ec_p384, &lgf_ec_secp256k1};
    const struct lgf_ec_curve *curve = curves[random() % 3];
    size_t size = curve->size;
    struct bytes key = random_bytes(8 + random() % (size - 8));
    struct bytes hash = random_bytes(32 + 16 * (random() % 3));
    struct bytes point = random_bytes(1 + 2 * size), signature = random_bytes(2 * size);
    struct bytes der = random_bytes(LGF_ECDSA_MAX_DER);
    assert(!lgf_ec_multiply(curve, point.data, key.data, key.size, NULL, 0));
    point = resized(
        point, lgf_ec_convert_vartime(curve, point.data, random() % 2, point.data, point.size));
    assert(!lgf_ecdsa_sign(curve, signature.data, key.data, key.size, hash.data, hash.size));
    der = resized(der, lgf_ecdsa_to_der_vartime(curve, der.data, signature.data));

    unsigned fault = random() % 4;
    if (fault)
        damage(fault == 1 ? &point : &der, true);
    int error = lgf_ecdsa_from_der_vartime(curve, signature.data, der.data, der.size);
    if (!error)
        error = lgf_ecdsa_verify_vartime(curve, signature.data, signature.size, point.data,
                                         point.size, hash.data, hash.size);
    assert(!error == !fault);
    if (error == LGF_ECDSA_BAD_DER)
        return "bad DER";
    return !error ? "valid" : error == LGF_ECDSA_FORGED ? "forged" : "bad point";
}

static const char *ed25519(void) {
    struct lgf_ed25519_key key;
    struct bytes message = random_bytes(1 + random() % 300), signature = random_bytes(64);
    const uint8_t *seed = random_bytes(32).data;
    assert(!lgf_ed25519_init(&key, seed));
    if (random() % 2)
        assert(!lgf_ed25519_sign(&key, signature.data, message.data, message.size));
    else
        assert(!lgf_ed25519_sign_with_seed(seed, NULL, signature.data, message.data, message.size));
    struct bytes public_key = resized((struct bytes){key.public_key, 32}, 32);
    unsigned fault = random() % 4;
    if (fault)
        damage(fault == 1 ? &public_key : fault == 2 ? &signature : &message, fault == 3);
    int error =
        lgf_ed25519_verify_vartime(public_key.data, signature.data, message.data, message.size);
    assert(!error == !fault);
    return !error ? "valid" : error == LGF_ED25519_FORGED ? "forged" : "bad point";
}

static const char *hashes(void) {
    enum lgf_sha2_function function = 32 + 16 * (random() % 3);
    struct bytes key = random_bytes(random() % 200), text = random_bytes(random() % 400);
    struct bytes whole = random_bytes(function), parts = random_bytes(function);
    struct lgf_hmac hmac;
    assert(!lgf_hmac(function, whole.data, key.data, key.size, text.data, text.size));
    assert(!lgf_hmac_start(&hmac, function, key.data, key.size));
    for (size_t done = 0, part; done < text.size; done += part)
        lgf_hmac_update(&hmac, text.data + done, part = random() % (text.size - done + 1));
    assert(!lgf_hmac_finish(&hmac, parts.data) && !memcmp(whole.data, parts.data, function));

    struct bytes out = random_bytes(random() % 200);
    struct lgf_drbg drbg;
    assert(!lgf_hkdf(function, out.data, out.size, key.data, key.size, NULL, 0, NULL, 0));
    lgf_drbg_seed(&drbg, function, key.data, key.size, text.data, text.size);
    int error = lgf_drbg_generate(&drbg, out.data, out.size, text.data, text.size);
    assert(error == (key.size < LGF_DRBG_MIN_SEED_BYTES ? LGF_DRBG_UNSEEDED : LGF_OK));
    return error ? "unseeded" : "hashed";
}

int main(int count, char **arguments) {
    assert(count == 3);
    const char *(*const cases[])(void) = {ecdsa, ed25519, hashes};
    for (int seed = atoi(arguments[1]), left = atoi(arguments[2]); left--; seed++) {
        srandom(seed);
        puts(cases[seed % 3]());
        while (block_count)
            free(blocks[--block_count]);
    }
}
