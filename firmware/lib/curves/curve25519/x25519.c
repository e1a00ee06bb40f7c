#include "lib/x25519.h"

#include "lib/fp/numbers.h"
#include "support/little_endian.h"
#include "support/secret.h"

enum { WORDS = LGF_X25519_BYTES / 4 };
enum { X = LGF_MPINT_25519_X, U = LGF_MPINT_25519_U, A24 = LGF_MPINT_25519_A24 };

int lgf_x25519(uint8_t result[LGF_X25519_BYTES], const uint8_t key[LGF_X25519_BYTES],
               const uint8_t u[LGF_X25519_BYTES]) {
    struct lgf_fp field;
    lgf_field_open_25519(&field);
    lgf_mpint_op_write(A24 * LGF_MPINT_WORDS, 121665);
    lgf_mpint_op_write(A24 * LGF_MPINT_WORDS + 1, 0);

    static const uint32_t base[WORDS] = {9};
    u = u ? u : (const uint8_t *)base;

    /* The scalar is the clamped key's changes from bit to bit. The top words are written again. */
    uint32_t x, k = 0, below, kept = ~7u;
    for (unsigned i = 0; i < WORDS; i++, kept = UINT32_MAX) {
        below = k >> 31;
        x = lgf_load_le32(u + 4 * i);
        k = lgf_load_le32(key + 4 * i) & kept;
        lgf_mpint_op_write(U * LGF_MPINT_WORDS + i, x);
        lgf_mpint_op_scalar(WORDS - 1 - i, k ^ (k << 1 | below));
    }
    k = (k & INT32_MAX) | 1u << 30;
    lgf_mpint_op_write(U * LGF_MPINT_WORDS + WORDS - 1, x & INT32_MAX);
    lgf_mpint_op_scalar(0, k ^ (k << 1 | below));
    lgf_mpint_run(LGF_MPINT_PROGRAM_X25519, 0, false);

    uint32_t any = 0;
    for (unsigned i = 0; i < WORDS; i++) {
        uint32_t word = lgf_mpint_op_read(X * LGF_MPINT_WORDS + i);
        any |= word;
        lgf_store_le32(result + 4 * i, word);
    }
    int outcome = lgf_zero_mask(any) & LGF_X25519_ZERO_SECRET, error = lgf_fp_close(&field);
    if (error)
        lgf_wipe(result, LGF_X25519_BYTES);
    return error ? error : outcome;
}
