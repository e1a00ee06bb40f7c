#include <string.h>

#include "lib/mldsa/internal.h"

/* HintBitUnpack. Returns false unless the list is in its one right form. */
static bool read_hints(const struct lgf_mldsa *dsa, struct hints *hints, const uint8_t *list) {
    unsigned next = 0;
    memset(hints, 0, sizeof *hints);
    for (unsigned i = 0; i < dsa->k; i++) {
        unsigned end = list[dsa->omega + i];
        if (end < next || end > dsa->omega)
            return false;
        for (int last = -1; next < end; last = list[next++]) {
            if (list[next] <= last)
                return false;
            hints->rows[i][list[next] / 32] |= 1u << list[next] % 32;
        }
    }
    while (next < dsa->omega)
        if (list[next++])
            return false;
    return true;
}

/* The rows become A z - c t1 2^13. */
static void approximate(const struct lgf_mldsa *dsa, const uint8_t *pk, const uint8_t *signature) {
    lgf_lattice_open_input(signature + dsa->challenge_bytes, z_bytes(dsa));
    for (unsigned j = 0; j < dsa->l; j++)
        lgf_lattice_take(LGF_LATTICE_OP_UNPACK, COLUMN(j), dsa->z_bits, gamma1(dsa));
    for (unsigned j = 0; j < dsa->l; j++) {
        ORDER(check, COLUMN(j), 0, 0, gamma1(dsa) - beta(dsa) - 1);
        ORDER(transform, COLUMN(j), 0, 0);
    }
    lgf_mldsa_load_challenge(dsa, signature, Q - (1 << T0_BITS));
    lgf_lattice_open_input(pk + SEED, dsa->pk_bytes - SEED);
    for (unsigned i = 0; i < dsa->k; i++) {
        lgf_lattice_take(LGF_LATTICE_OP_UNPACK, ROW(i), T1_BITS, 0);
        ORDER(transform, ROW(i), 0, 0);
        ORDER(multiply, ROW(i), ZERO, ROW(i));
    }
    lgf_lattice_open_samples(lgf_mldsa_matrix_bytes(dsa));
    for (unsigned i = 0; i < dsa->k; i++) {
        lgf_mldsa_multiply_row(dsa, pk, i, ROW(i), ROW(i));
        ORDER(scale, ROW(i), ZERO, ROW(i), UNSCALE);
    }
}

/* UseHint, but for taking the high part: a hint moves its coefficient up by 2 gamma2 if the low
 * part is positive, and down otherwise. */
static void use_hints(const struct lgf_mldsa *dsa, const struct hints *hints) {
    enum { HINTS = COLUMN(0), LOW = COLUMN(1) };
    uint32_t step = 2 * dsa->gamma2;
    lgf_lattice_open_input((const uint8_t *)hints, dsa->k * sizeof *hints->rows);
    for (unsigned i = 0; i < dsa->k; i++) {
        lgf_lattice_take(LGF_LATTICE_OP_UNPACK, HINTS, 1, 0);
        ORDER(compress, LOW, ZERO, ROW(i), dsa->m);
        ORDER(scale, LOW, ROW(i), LOW, Q - step);
        ORDER(scale, LOW, LOW, HINTS, Q - 1);
        ORDER(round, FACTOR, ZERO, LOW, 1); /* 1 where that is negative */
        ORDER(scale, ROW(i), ROW(i), HINTS, step);
        ORDER(multiply, HINTS, ZERO, HINTS);
        ORDER(scale, ROW(i), ROW(i), HINTS, Q - 2 * step);
    }
}

int lgf_mldsa_verify_finish(struct lgf_mldsa_message *message, const uint8_t *signature,
                            size_t signature_size) {
    const struct lgf_mldsa *dsa = message->mldsa;
    _Alignas(4) uint8_t mu[HASH], challenge[HASH];
    struct hints hints;
    int error = lgf_mldsa_message_hash(message, false, signature_size, mu);
    if (error)
        return error;
    if (!read_hints(dsa, &hints, signature + dsa->challenge_bytes + z_bytes(dsa)))
        return LGF_MLDSA_FORGED;
    lgf_lattice_begin(LGF_LATTICE_DSA);
    approximate(dsa, message->key, signature);
    use_hints(dsa, &hints);
    lgf_mldsa_commit(dsa, challenge, mu);
    bool sound = !lgf_lattice_verdict() && !memcmp(challenge, signature, dsa->challenge_bytes);
    error = lgf_lattice_end();
    return error ? error : sound ? LGF_OK : LGF_MLDSA_FORGED;
}

int lgf_mldsa_verify(const struct lgf_mldsa *mldsa, const uint8_t *signature, size_t signature_size,
                     const uint8_t *pk, size_t pk_size, const uint8_t *message, size_t message_size,
                     const uint8_t *context, size_t context_size) {
    struct lgf_mldsa_message pieces;
    lgf_mldsa_verify_start(&pieces, mldsa, pk, pk_size, context, context_size);
    lgf_mldsa_update(&pieces, message, message_size);
    return lgf_mldsa_verify_finish(&pieces, signature, signature_size);
}
