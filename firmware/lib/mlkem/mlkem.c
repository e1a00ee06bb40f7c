/* The KEM: K-PKE under the Fujisaki-Okamoto transform, and the checks on keys. */

#include "lib/mlkem/pke.h"
#include "support/secret.h"
#include "support/wipe_stack.h"

enum { HASH = MLKEM_HASH_BYTES, SS = LGF_MLKEM_SS_BYTES, STACK_BYTES = 448 };

#define LEVEL(level, ...)                                                                          \
    {level, LGF_MLKEM##level##_PK_BYTES, LGF_MLKEM##level##_SK_BYTES, LGF_MLKEM##level##_CT_BYTES, \
     __VA_ARGS__},
static const struct lgf_mlkem levels[] = {LGF_MLKEM_PARAMETERS(LEVEL)};

const struct lgf_mlkem *lgf_mlkem_level(unsigned level) {
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (levels[i].level == level)
            return &levels[i];
    return NULL;
}

/* What the function G gives. */
union halves {
    uint8_t bytes[2 * HASH];
    struct {
        uint32_t first[MLKEM_HASH_WORDS], second[MLKEM_HASH_WORDS];
    };
};

static void hash_key(const struct lgf_mlkem *kem, uint8_t hash[HASH], const uint8_t *pk) {
    lgf_lattice_start_hash(RATE_LANES(256 / 8));
    lgf_lattice_absorb(pk, kem->pk_bytes);
    lgf_lattice_end_hash(SHA3_SUFFIX, hash, HASH);
}

/* The part of encapsulation that decapsulation repeats. The secret is the first half. */
static void seal(const struct lgf_mlkem *kem, union halves *secret_and_coins, const uint8_t *pk,
                 const uint8_t hashed_pk[HASH], const uint8_t *m) {
    lgf_lattice_start_hash(RATE_LANES(512 / 8));
    lgf_lattice_absorb(m, LGF_MLKEM_M_BYTES);
    lgf_lattice_absorb(hashed_pk, HASH);
    lgf_lattice_end_hash(SHA3_SUFFIX, secret_and_coins->bytes, 2 * HASH);
    lgf_mlkem_pke_encrypt(kem, pk, m, secret_and_coins->second);
}

/* The three operations. They aren't inlined, so that their frames lie where the wipe reaches. */

static __attribute__((noinline)) void start_keygen(const struct lgf_mlkem *kem, uint8_t *pk,
                                                   uint8_t *sk, const uint8_t *seed) {
    size_t vector = mlkem_vector_bytes(kem);
    union halves rho_and_sigma;
    lgf_lattice_start_hash(RATE_LANES(512 / 8));
    lgf_lattice_absorb(seed, HASH);
    lgf_lattice_end_hash(kem->k | SHA3_SUFFIX << 8, rho_and_sigma.bytes, 2 * HASH);
    lgf_mlkem_pke_start_keygen(kem, rho_and_sigma.second);
    lgf_lattice_copy(pk + vector, rho_and_sigma.bytes, HASH);
    lgf_lattice_copy(sk + 2 * vector, rho_and_sigma.bytes, HASH);
    lgf_lattice_copy(sk + kem->sk_bytes - HASH, seed + HASH, HASH);
}

static __attribute__((noinline)) bool encaps(const struct lgf_mlkem *kem, uint8_t *ct, uint8_t *ss,
                                             const uint8_t *pk, const uint8_t *m) {
    _Alignas(4) uint8_t hashed_pk[HASH];
    union halves sealed;
    hash_key(kem, hashed_pk, pk);
    seal(kem, &sealed, pk, hashed_pk, m);
    bool sound = !(lgf_lattice_verdict() & LGF_LATTICE_VERDICT_OUT_OF_RANGE);
    if (sound)
        lgf_mlkem_pke_store(kem, ct);
    lgf_mlkem_pke_wipe(kem, false);
    if (sound)
        lgf_lattice_copy(ss, sealed.bytes, SS);
    return sound;
}

static __attribute__((noinline)) bool decaps(const struct lgf_mlkem *kem, uint8_t *ss,
                                             const uint8_t *ct, const uint8_t *sk) {
    const uint8_t *pk = sk + mlkem_vector_bytes(kem), *stored_hash = pk + kem->pk_bytes;
    _Alignas(4) uint8_t hashed_pk[HASH], m[LGF_MLKEM_M_BYTES];
    uint32_t rejection[SS / 4];
    union halves sealed;

    lgf_mlkem_pke_start_decrypt(kem, sk, ct);
    hash_key(kem, hashed_pk, pk);
    if (!lgf_equal_mask(hashed_pk, stored_hash, HASH)) {
        lgf_mlkem_pke_wipe(kem, true);
        return false;
    }
    lgf_mlkem_pke_end_decrypt(kem, m);
    seal(kem, &sealed, pk, hashed_pk, m);
    lgf_mlkem_pke_compare(kem);
    lgf_lattice_start_hash(RATE_LANES(256 / 8));
    lgf_lattice_absorb(stored_hash + HASH, HASH);
    lgf_lattice_absorb(ct, kem->ct_bytes);
    lgf_lattice_end_hash(SHAKE_SUFFIX, (uint8_t *)rejection, SS);

    uint32_t valid = lgf_zero_mask(lgf_lattice_verdict() & LGF_LATTICE_VERDICT_LARGE);
    lgf_mlkem_pke_wipe(kem, true);
    for (unsigned i = 0; i < SS / 4; i++)
        sealed.first[i] = rejection[i] ^ (valid & (rejection[i] ^ sealed.first[i]));
    lgf_lattice_copy(ss, sealed.bytes, SS);
    return true;
}

static void begin(void) {
    lgf_current_sponge = NULL;
    lgf_lattice_begin(LGF_LATTICE_KEM);
}

static int end(bool sound_key, uint8_t *first, size_t first_size, uint8_t *second,
               size_t second_size) {
    int error = lgf_lattice_end();
    if (!error)
        return sound_key ? LGF_OK : LGF_MLKEM_BAD_KEY;
    lgf_wipe(first, first_size);
    lgf_wipe(second, second_size);
    return error;
}

int lgf_mlkem_keygen(const struct lgf_mlkem *mlkem, uint8_t *pk, size_t pk_size, uint8_t *sk,
                     size_t sk_size, const uint8_t seed[LGF_MLKEM_SEED_BYTES]) {
    if (!mlkem || pk_size != mlkem->pk_bytes || sk_size != mlkem->sk_bytes)
        return LGF_ERROR_LENGTH;
    begin();
    start_keygen(mlkem, pk, sk, seed);
    lgf_wipe_stack(STACK_BYTES); /* now, while the core is busy: no later frame holds a secret */
    lgf_mlkem_pke_end_keygen(mlkem, pk + mlkem_vector_bytes(mlkem));
    lgf_mlkem_pke_store_key(mlkem, sk, true);
    lgf_mlkem_pke_store_key(mlkem, pk, false);
    lgf_mlkem_pke_wipe(mlkem, false);
    hash_key(mlkem, sk + sk_size - 2 * HASH, pk);
    return end(true, pk, pk_size, sk, sk_size);
}

int lgf_mlkem_encaps(const struct lgf_mlkem *mlkem, uint8_t *ct, size_t ct_size, uint8_t ss[SS],
                     const uint8_t *pk, size_t pk_size, const uint8_t m[LGF_MLKEM_M_BYTES]) {
    if (!mlkem || ct_size != mlkem->ct_bytes || pk_size != mlkem->pk_bytes)
        return LGF_ERROR_LENGTH;
    begin();
    bool sound_key = encaps(mlkem, ct, ss, pk, m);
    lgf_wipe_stack(STACK_BYTES);
    return end(sound_key, ct, ct_size, ss, SS);
}

int lgf_mlkem_decaps(const struct lgf_mlkem *mlkem, uint8_t ss[SS], const uint8_t *ct,
                     size_t ct_size, const uint8_t *sk, size_t sk_size) {
    if (!mlkem || ct_size != mlkem->ct_bytes || sk_size != mlkem->sk_bytes)
        return LGF_ERROR_LENGTH;
    begin();
    bool sound_key = decaps(mlkem, ss, ct, sk);
    lgf_wipe_stack(STACK_BYTES);
    return end(sound_key, ss, SS, ss, 0);
}
