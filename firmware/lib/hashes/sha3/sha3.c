#include "lib/sha3.h"

#include "lib/hashes/sha3/words.h"

static const struct {
    uint8_t strength; /* half the capacity, in bytes, and also a digest's size */
    uint8_t suffix;
} functions[] = {
    [LGF_SHA3_224] = {28, SHA3_SUFFIX},     [LGF_SHA3_256] = {32, SHA3_SUFFIX},
    [LGF_SHA3_384] = {48, SHA3_SUFFIX},     [LGF_SHA3_512] = {64, SHA3_SUFFIX},
    [LGF_SHAKE128] = {16, SHAKE_SUFFIX},    [LGF_SHAKE256] = {32, SHAKE_SUFFIX},
    [LGF_KECCAK_224] = {28, KECCAK_SUFFIX}, [LGF_KECCAK_256] = {32, KECCAK_SUFFIX},
    [LGF_KECCAK_384] = {48, KECCAK_SUFFIX}, [LGF_KECCAK_512] = {64, KECCAK_SUFFIX},
};
enum { FUNCTIONS = sizeof functions / sizeof *functions };

const struct lgf_sponge *lgf_current_sponge;

/* Records `error` unless there is an earlier one, and returns whichever stands. */
static int check(struct lgf_sponge *sponge, int error) {
    if (!sponge->error)
        sponge->error = sponge == lgf_current_sponge ? error : LGF_ERROR_BUSY;
    return sponge->error;
}

int lgf_sponge_start(struct lgf_sponge *sponge, enum lgf_sha3_function function) {
    if ((unsigned)function >= FUNCTIONS)
        return sponge->error = LGF_ERROR_RANGE;
    lgf_current_sponge = sponge;
    sponge->squeezing = false;
    sponge->suffix = functions[function].suffix;
    sponge->position = 0;
    sponge->digest_left = functions[function].strength;
    return sponge->error = START(sponge, RATE_LANES(functions[function].strength));
}

int lgf_sponge_absorb(struct lgf_sponge *sponge, const uint8_t *data, size_t size) {
    if (check(sponge, sponge->squeezing ? LGF_ERROR_CORE : LGF_OK))
        return sponge->error;
    for (const uint8_t *end = data + size; data != end;) {
        const uint8_t *words = data;
        size_t count = (end - data) / 4u;
        if (count && !sponge->position) {
            data += 4 * count;
        } else {
            if (!sponge->position)
                sponge->partial = 0;
            sponge->partial |= (uint32_t)*data++ << 8 * sponge->position;
            sponge->position = (sponge->position + 1) % 4;
            if (sponge->position)
                continue;
            words = (const uint8_t *)&sponge->partial, count = 1;
        }
        sponge->error = ABSORB(sponge, words, count);
    }
    return sponge->error;
}

static void pad(struct lgf_sponge *sponge) {
    unsigned shift = 8 * sponge->position;
    PAD(sponge, (shift ? sponge->partial : 0) | (uint32_t)sponge->suffix << shift);
    sponge->position = 0;
    sponge->squeezing = true;
}

int lgf_sponge_squeeze(struct lgf_sponge *sponge, uint8_t *output, size_t size) {
    bool too_long = sponge->suffix != SHAKE_SUFFIX && size > sponge->digest_left;
    if (check(sponge, too_long ? LGF_ERROR_LENGTH : LGF_OK)) {
        lgf_wipe(output, size);
        return sponge->error;
    }
    if (!sponge->squeezing)
        pad(sponge);
    sponge->digest_left -= size;
    for (uint8_t *next = output, *end = output + size; next != end;) {
        size_t count = (end - next) / 4u;
        if (!sponge->position) {
            uint8_t *words = count ? next : (uint8_t *)&sponge->partial;
            sponge->error = SQUEEZE(sponge, words, count ? count : 1);
            next += 4 * count;
            if (count)
                continue;
        }
        *next++ = sponge->partial >> 8 * sponge->position;
        sponge->position = (sponge->position + 1) % 4;
    }
    if (sponge->error)
        lgf_wipe(output, size);
    return sponge->error;
}

int lgf_sponge_squeeze_to_polymul(struct lgf_sponge *sponge, enum lgf_polymul_memory target,
                                  size_t offset, size_t size) {
    size_t within_word = sponge->squeezing ? sponge->position : 0;
    bool whole_words = sponge->suffix == SHAKE_SUFFIX && (within_word | offset | size) % 4 == 0;
    int error = lgf_polymul_fits(target, offset, size) ? LGF_OK : LGF_ERROR_RANGE;
    if (check(sponge, whole_words ? error : LGF_ERROR_LENGTH))
        return sponge->error;
    if (!sponge->squeezing)
        pad(sponge);
    return sponge->error = SQUEEZE_TO_POLYMUL(sponge, target, offset, size / 4);
}

int lgf_sponge_end(struct lgf_sponge *sponge) {
    int error = check(sponge, sponge == lgf_current_sponge ? END(sponge) : LGF_OK);
    if (sponge == lgf_current_sponge)
        lgf_current_sponge = NULL;
    if (LGF_HAS_KECCAK)
        *(volatile struct lgf_sponge *)sponge = (struct lgf_sponge){0};
    else
        lgf_wipe(sponge, sizeof *sponge);
    return error;
}

int lgf_sha3(enum lgf_sha3_function function, uint8_t *output, size_t output_size,
             const uint8_t *message, size_t message_size) {
    if ((unsigned)function >= FUNCTIONS)
        return LGF_ERROR_RANGE;
    if (functions[function].suffix != SHAKE_SUFFIX && output_size != functions[function].strength)
        return LGF_ERROR_LENGTH;
    struct lgf_sponge sponge;
    lgf_sponge_start(&sponge, function);
    lgf_sponge_absorb(&sponge, message, message_size);
    lgf_sponge_squeeze(&sponge, output, output_size);
    return lgf_sponge_end(&sponge);
}
