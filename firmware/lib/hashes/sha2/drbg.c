#include "lib/drbg.h"

#include "lib/hashes/sha2/internal.h"
#include "support/secret.h"

#define RESEED_INTERVAL (1ull << 48)

static void next_value(struct lgf_drbg *drbg) {
    struct lgf_hmac *keyed = &drbg->keyed;
    if (lgf_sha2_is_direct(keyed->hash.function, drbg->value)) {
        lgf_hmac_direct(drbg->value, &keyed->inner, drbg->value);
        lgf_hmac_direct(drbg->value, &keyed->outer, drbg->value);
    } else {
        lgf_hmac_update(keyed, drbg->value, keyed->hash.function);
        lgf_hmac_next(keyed, drbg->value);
    }
}

void lgf_drbg_update(struct lgf_drbg *drbg, const uint8_t *first, size_t first_size,
                     const uint8_t *second, size_t second_size) {
    struct lgf_hmac *keyed = &drbg->keyed;
    enum lgf_sha2_function function = keyed->hash.function;
    _Alignas(4) uint8_t key[LGF_SHA2_MAX_BYTES];
    for (uint8_t round = 0; round < (first_size || second_size ? 2 : 1); round++) {
        lgf_hmac_update(keyed, drbg->value, function);
        lgf_hmac_update(keyed, &round, 1);
        lgf_hmac_update(keyed, first, first_size);
        if (second_size)
            lgf_hmac_update(keyed, second, second_size);
        lgf_hmac_next(keyed, key);
        lgf_hmac_start(keyed, function, key, function);
        next_value(drbg);
    }
    lgf_wipe(key, function);
}

void lgf_drbg_output(struct lgf_drbg *drbg, uint8_t *output, size_t size) {
    for (size_t part = drbg->keyed.hash.function; size; output += part, size -= part) {
        part = size < part ? size : part;
        next_value(drbg);
        lgf_sha2_copy(output, drbg->value, part);
    }
}

int lgf_drbg_seed(struct lgf_drbg *drbg, enum lgf_sha2_function function, const uint8_t *seed,
                  size_t seed_size, const uint8_t *personalization, size_t personalization_size) {
    lgf_drbg_end(drbg);
    if (seed_size < LGF_DRBG_MIN_SEED_BYTES)
        return LGF_ERROR_LENGTH;
    /* HMAC pads a key with zeros, so any that the wipe has left are the standard's first key. */
    int error = lgf_hmac_start(&drbg->keyed, function, drbg->value, LGF_SHA256);
    if (error)
        return error;
    for (unsigned i = 0; i < function / 4; i++)
        ((lgf_aliased_word *)drbg->value)[i] = 0x01010101;
    drbg->self = drbg;
    return lgf_drbg_reseed(drbg, seed, seed_size, personalization, personalization_size);
}

int lgf_drbg_reseed(struct lgf_drbg *drbg, const uint8_t *seed, size_t seed_size,
                    const uint8_t *additional, size_t additional_size) {
    if (drbg->self != drbg)
        return LGF_DRBG_UNSEEDED;
    if (seed_size < LGF_DRBG_MIN_SEED_BYTES)
        return LGF_ERROR_LENGTH;
    lgf_drbg_update(drbg, seed, seed_size, additional, additional_size);
    drbg->requests = 0;
    return LGF_OK;
}

int lgf_drbg_generate(struct lgf_drbg *drbg, uint8_t *output, size_t size,
                      const uint8_t *additional, size_t additional_size) {
    if (drbg->self != drbg)
        return LGF_DRBG_UNSEEDED;
    if (size > LGF_DRBG_MAX_REQUEST_BYTES)
        return LGF_ERROR_LENGTH;
    if (drbg->requests == RESEED_INTERVAL)
        return LGF_DRBG_EXHAUSTED;
    if (additional_size)
        lgf_drbg_update(drbg, additional, additional_size, NULL, 0);
    lgf_drbg_output(drbg, output, size);
    lgf_drbg_update(drbg, additional, additional_size, NULL, 0);
    drbg->requests++;
    return LGF_OK;
}

int lgf_drbg_random(void *drbg, uint8_t *output, size_t size) {
    return drbg ? lgf_drbg_generate(drbg, output, size, NULL, 0) : LGF_DRBG_UNSEEDED;
}

void lgf_drbg_end(struct lgf_drbg *drbg) {
    lgf_wipe(drbg, sizeof *drbg);
}
