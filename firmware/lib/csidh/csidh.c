/* The group action, with two points and dummy isogenies (Onuki, Aikawa, Yamazaki and Takagi), and
 * the primes in batches (Meyer, Campos and Reith). Each prime gets LGF_CSIDH_MAX_EXPONENT
 * isogenies whatever its exponent, which only sets the conditions of swaps. */

#include "lib/csidh.h"

#include <string.h>

#include "lib/csidh/isogeny.h"
#include "lib/sha3.h"
#include "support/secret.h"
#include "support/wipe_stack.h"
#include "support/words.h"

enum {
    BATCHES = 4,
    FEW_PRIMES = 20, /* too few to gain from batches */
    /* A point with this many bits of order still to clear is never small enough to upset a chain.
     * Were it to be, the failures that followed would show which primes share a sign. */
    CHAIN_SAFE_BITS = 96,
    /* Past this, a prime p has failed with a probability below 2^-1000. */
    MAX_ROUNDS = 1000,
};

struct action {
    struct lgf_fp *field;
    const uint16_t *primes;
    const int8_t *exponents;
    unsigned count;
    unsigned order_bits; /* at least this many are left in the product of the uncleared primes */
    uint32_t chains[LGF_CSIDH_MAX_PRIMES];
    uint8_t done[LGF_CSIDH_MAX_PRIMES]; /* isogenies, real or not */
    bool in_round[LGF_CSIDH_MAX_PRIMES];
    struct {
        uint32_t round, curve[LGF_FP_WORDS];
        uint8_t seed[LGF_CSIDH_SEED_BYTES];
        int8_t exponents[LGF_CSIDH_MAX_PRIMES + 2];
    } hashed;
};

static unsigned whole_bits(uint32_t prime) {
    return lgf_words_bits(&prime, 1) - 1;
}

/* Takes a prime out of the order of both points. */
static void clear_prime(struct action *action, unsigned i) {
    action->order_bits -= whole_bits(action->primes[i]);
    for (unsigned point = LGF_POINT_0; point <= LGF_POINT_1; point += 2)
        if (action->order_bits >= CHAIN_SAFE_BITS)
            lgf_point_chain(action->field, point, action->chains[i]);
        else
            lgf_point_ladder(action->field, point, action->primes[i]);
}

/* Leaves a point on the curve and one on the twist, with only this round's primes in their order.
 */
static int draw_points(struct action *action) {
    uint32_t random[LGF_FP_WORDS] = {0};
    int error = lgf_sha3(LGF_SHAKE256, (uint8_t *)random, (action->field->bits + 31) / 32 * 4,
                         (const uint8_t *)&action->hashed, sizeof action->hashed);
    lgf_curve_points(action->field, random);
    lgf_wipe(random, sizeof random);
    lgf_point_times_four(action->field, LGF_POINT_0);
    lgf_point_times_four(action->field, LGF_POINT_1);
    action->order_bits = 0;
    for (unsigned i = 0; i < action->count; i++)
        action->order_bits += whole_bits(action->primes[i]);
    for (unsigned i = action->count; i--;)
        if (!action->in_round[i])
            clear_prime(action, i);
    return error;
}

/* Tries the largest prime that is left in the round. Returns whether the points had a kernel. */
static bool try_isogeny(struct action *action, unsigned i) {
    struct lgf_fp *field = action->field;
    int32_t exponent = action->exponents[i];
    uint32_t negative = lgf_opaque(exponent >> 31), magnitude = (exponent ^ negative) - negative;
    uint32_t real = (action->done[i] - magnitude) >> 31;

    lgf_point_swap(field, LGF_POINT_0, LGF_POINT_1, negative);
    lgf_point_copy(field, LGF_KERNEL, LGF_POINT_0);
    lgf_point_swap(field, LGF_POINT_0, LGF_POINT_1, negative);
    bool last = true;
    /* These primes are smaller, so a chain fails only where there is no kernel to find. */
    for (unsigned j = i; j--;) {
        if (action->in_round[j]) {
            lgf_point_chain(field, LGF_KERNEL, action->chains[j]);
            last = false;
        }
    }
    if (!last)
        clear_prime(action, i);
    if (lgf_fp_zero_mask(field, LGF_KERNEL + 1))
        return false;
    lgf_isogeny(field, action->primes[i], !last, real);
    action->done[i]++;
    return true;
}

/* The batches take turns. A prime that found no kernel tries again in the next round, where it
 * costs little: a further round at the end would have to clear all the others. */
static void choose_primes(struct action *action, unsigned round) {
    bool batched = action->count >= FEW_PRIMES;
    for (unsigned i = 0; i < action->count; i++)
        action->in_round[i] = action->done[i] < LGF_CSIDH_MAX_EXPONENT &&
                              (!batched || action->done[i] * BATCHES + i % BATCHES <= round);
}

static __attribute__((noinline)) int walk(struct action *action,
                                          bool (*progress)(unsigned, unsigned)) {
    unsigned done = 0, total = action->count * LGF_CSIDH_MAX_EXPONENT;
    for (unsigned i = 0; i < action->count; i++)
        action->chains[i] = lgf_chain_for(action->primes[i]);
    for (unsigned round = 0; done < total; round++) {
        if (round == MAX_ROUNDS)
            return LGF_CSIDH_COMPOSITE;
        action->hashed.round = round;
        choose_primes(action, round);
        int error = draw_points(action);
        if (error)
            return error;
        for (unsigned i = action->count; i--;)
            if (action->in_round[i])
                done += try_isogeny(action, i);
        if (progress && progress(done, total))
            return LGF_CSIDH_CANCELLED;
    }
    return LGF_OK;
}

static bool in_range(const int8_t *exponents, unsigned count) {
    int32_t margins = 0;
    for (unsigned i = 0; i < count; i++)
        margins |=
            (LGF_CSIDH_MAX_EXPONENT - exponents[i]) | (LGF_CSIDH_MAX_EXPONENT + exponents[i]);
    return margins >= 0;
}

int lgf_csidh_action(const struct lgf_csidh *csidh, uint32_t result[LGF_FP_WORDS],
                     const int8_t *exponents, const uint32_t peer[LGF_FP_WORDS]) {
    const struct lgf_csidh_primes *primes = csidh->primes;
    if (primes->count > LGF_CSIDH_MAX_PRIMES || !in_range(exponents, primes->count))
        return LGF_ERROR_RANGE;
    struct action action = {.field = csidh->field,
                            .primes = primes->values,
                            .exponents = exponents,
                            .count = primes->count};
    if (peer)
        memcpy(action.hashed.curve, peer, sizeof action.hashed.curve);
    int error = lgf_csidh_validate(csidh, action.hashed.curve);
    if (error)
        return error;

    if (csidh->seed)
        memcpy(action.hashed.seed, csidh->seed, LGF_CSIDH_SEED_BYTES);
    memcpy(action.hashed.exponents, exponents, primes->count);
    lgf_curve_load(csidh->field, action.hashed.curve);
    error = walk(&action, csidh->progress);
    if (!error)
        lgf_curve_store(csidh->field, result);
    lgf_wipe(&action, sizeof action);
    lgf_wipe_stack(1024);
    return error;
}
