/* Calls ML-KEM, and ML-DSA with private keys, on buffers of any alignment. One is sometimes a few
 * bytes off its size. Prints each call's outcome. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lattice_stand_in.h"
#include "lib/mldsa.h"
#include "lib/mlkem.h"

static uint8_t *blocks[8];
static unsigned count;
static bool misfit;

static uint8_t *fixed(size_t size) {
    size_t skew = rand() % 4;
    return (blocks[count++] = random_block(skew + size)) + skew;
}

struct buffer {
    uint8_t *bytes;
    size_t size;
};
#define BOTH(buffer) buffer.bytes, buffer.size

static struct buffer exactly(size_t size) {
    return (struct buffer){fixed(size), size};
}

static struct buffer about(size_t size) {
    int off = rand() % 8 ? 0 : rand() % 9 - 4;
    misfit |= off != 0;
    return exactly(size + off);
}

static const char *outcome(int error, int otherwise, const char *name) {
    assert(error == (misfit ? LGF_ERROR_LENGTH : otherwise));
    assert(lattice_begun == !misfit);
    return misfit ? "wrong size" : name;
}

static const char *call_mlkem(const struct lgf_mlkem *kem) {
    if (rand() % 3 == 0) {
        struct buffer pk = about(kem->pk_bytes), sk = about(kem->sk_bytes);
        int error = lgf_mlkem_keygen(kem, BOTH(pk), BOTH(sk), fixed(LGF_MLKEM_SEED_BYTES));
        return outcome(error, LGF_OK, "KEM keys");
    }
    struct buffer ct = about(kem->ct_bytes);
    uint8_t *ss = fixed(LGF_MLKEM_SS_BYTES);
    if (rand() % 3 == 0) {
        struct buffer pk = about(kem->pk_bytes);
        int error = lgf_mlkem_encaps(kem, BOTH(ct), ss, BOTH(pk), fixed(LGF_MLKEM_M_BYTES));
        return outcome(error, LGF_OK, "encapsulated");
    }
    struct buffer sk = about(kem->sk_bytes);
    bool sound = rand() % 2;
    if (sound)
        memset(sk.bytes, 0, sk.size); /* every hash of the stand-in's is 0 */
    int error = lgf_mlkem_decaps(kem, ss, BOTH(ct), BOTH(sk));
    return outcome(error, sound ? LGF_OK : LGF_MLKEM_BAD_KEY, sound ? "decapsulated" : "bad key");
}

static const char *call_mldsa(const struct lgf_mldsa *dsa) {
    struct buffer sk = about(dsa->sk_bytes);
    if (rand() % 3 == 0) {
        struct buffer pk = about(dsa->pk_bytes);
        int error = lgf_mldsa_keygen(dsa, BOTH(pk), BOTH(sk), fixed(LGF_MLDSA_SEED_BYTES));
        return outcome(error, LGF_OK, "DSA keys");
    }
    struct buffer signature = about(dsa->signature_bytes), message = exactly(rand() % 300);
    struct buffer context = exactly(rand() % (LGF_MLDSA_MAX_CONTEXT_BYTES + 10));
    misfit |= context.size > LGF_MLDSA_MAX_CONTEXT_BYTES;
    int error = lgf_mldsa_sign(dsa, BOTH(signature), BOTH(sk), BOTH(message), BOTH(context),
                               rand() % 2 ? fixed(LGF_MLDSA_RANDOM_BYTES) : NULL);
    assert(error || signature.bytes[signature.size - 1] <= dsa->omega);
    return outcome(error, LGF_OK, "signed");
}

int main(int argc, char **argv) {
    static const unsigned kems[] = {512, 768, 1024}, dsas[] = {44, 65, 87};
    for (int calls = atoi(argv[1]); calls--;) {
        lattice_begun = misfit = false;
        puts(rand() % 2 ? call_mlkem(lgf_mlkem_level(kems[rand() % 3]))
                        : call_mldsa(lgf_mldsa_level(dsas[rand() % 3])));
        while (count)
            free(blocks[--count]);
    }
}
