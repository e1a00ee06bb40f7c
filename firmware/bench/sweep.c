/* Each library over sizes, alignments and pieces: `SERIES_X: cycles`, where X is in bytes. */

#include "bench/inputs.h"
#include "drivers/fec.h"
#include "lib/aes/backend.h"
#include "lib/nand.h"
#include "lib/rs.h"

enum { MOST = 1024, SPARE = 64, TAG = 16, IV = 12 };

/* Round the sizes at which a call changes its method, and those of words and blocks. */
static const uint16_t sizes[] = {1,   4,   15,  16,  17,  32,  47,  48,  64,  92,  96,
                                 128, 192, 252, 255, 256, 257, 380, 384, 512, 513, MOST};

#define EACH_SIZE(size)                                                                            \
    for (size_t i = 0, size; i < sizeof sizes / sizeof *sizes && (size = sizes[i]); i++)

#define MEASURE(series, x, ...)                                                                    \
    ({                                                                                             \
        int error = LGF_OK;                                                                        \
        uint32_t cycles = SHELL_TIME(2, , error = (__VA_ARGS__));                                  \
        shell_check(error);                                                                        \
        printf("%s%s_%u: %u\n", series, (uintptr_t)in % 4 ? "_unaligned" : "", (unsigned)(x),      \
               (unsigned)cycles);                                                                  \
    })

struct ciphers {
    struct lgf_gcm_key key;
    struct lgf_aes aes;
    struct lgf_gcm gcm;
};

/* Neither is inlined, so that linker.ld can keep them from evicting the library at each piece. */
static __attribute__((noinline)) int count_in_pieces(struct ciphers *c, uint8_t *out,
                                                     const uint8_t *in, size_t size, size_t piece) {
    int error = LGF_OK;
    lgf_aes_ctr_start(&c->gcm.ctr, &c->aes, in);
    for (size_t at = 0; at < size && !error; at += piece)
        error = lgf_aes_ctr_crypt(&c->gcm.ctr, out + at, in + at,
                                  size - at < piece ? size - at : piece);
    return error;
}

static __attribute__((noinline)) int seal_in_pieces(struct ciphers *c, uint8_t *out,
                                                    const uint8_t *in, size_t piece) {
    int error = lgf_gcm_start(&c->gcm, &c->key, in, IV);
    for (size_t at = 0; at < MOST && !error; at += piece)
        error = lgf_gcm_encrypt(&c->gcm, out + at, in + at, MOST - at < piece ? MOST - at : piece);
    return error ? error : lgf_gcm_finish(&c->gcm, out + MOST, TAG);
}

static void sweep_ciphers(uint8_t *out, uint8_t *opened, const uint8_t *in) {
    struct ciphers *c = shell_alloc(sizeof *c);
    uint8_t *tag = shell_alloc(TAG);
    lgf_gcm_init(&c->key, in, 16);
    lgf_aes_init(&c->aes, in, 16);
    EACH_SIZE(size) {
        MEASURE("seal", size, lgf_gcm_seal(&c->key, out, tag, TAG, in, IV, NULL, 0, in, size));
        MEASURE("open", size, lgf_gcm_open(&c->key, opened, tag, TAG, in, IV, NULL, 0, out, size));
        MEASURE("aad", size, lgf_gcm_seal(&c->key, out, tag, TAG, in, IV, in, size, NULL, 0));
        MEASURE("ctr", size, count_in_pieces(c, out, in, size, size));
        if (LGF_HAS_SIMD && size % LGF_AES_BLOCK_SIZE == 0)
            MEASURE("blocks", size, lgf_aes_encrypt(&c->aes, out, in, size));
        if (size < LGF_AES_BLOCK_SIZE)
            continue;
        MEASURE("seal_pieces", size, seal_in_pieces(c, out, in, size));
        MEASURE("ctr_pieces", size, count_in_pieces(c, out, in, MOST, size));
    }
    shell_release(c);
}

static void sweep_codes(uint8_t *out, const uint8_t *in) {
    struct lgf_rs *rs = shell_alloc(sizeof *rs);
    struct lgf_nand *nand = shell_alloc(sizeof *nand);
    size_t words = LGF_NAND_MEMORY_WORDS(14, 8);
    shell_check(lgf_nand_init(nand, &(struct lgf_nand_parameters){.m = 14, .t = 8},
                              shell_alloc(4 * words), words));
    EACH_SIZE(size) {
        MEASURE("nand", size, lgf_nand_encode(nand, out, in, size));
        if (size > 239)
            continue;
        struct lgf_rs_parameters shortened = {size + 16, size, 0x11d, 0, 1, 2, false, 0, false};
        shell_check(lgf_rs_init(rs, &shortened));
        MEASURE("rs_encode", size, lgf_rs_encode(rs, out));
        MEASURE("rs_check", size, lgf_rs_decode(rs, out, NULL, 0));
    }
    shell_release(rs);
}

static void sweep_fec(uint8_t *out, uint8_t *decoded, const uint8_t *in) {
    struct lgf_fec fec = LGF_FEC_FIRST;
    if (!fec.encoder_sink || !fec.decoder_sink || fec.filling_bits)
        return;
    EACH_SIZE(size) {
        ptrdiff_t encoded = lgf_fec_encoded_size(&fec, size);
        if (encoded < 0 || encoded > 2 * MOST)
            continue;
        MEASURE("fec_encode", size, lgf_fec_encode(&fec, out, in, size));
        MEASURE("fec_decode", size, lgf_fec_decode(&fec, decoded, out, encoded, NULL, NULL));
    }
}

static void bench(void) {
    uint8_t *in = bench_bytes(MOST + SPARE), *out = shell_alloc(2 * MOST + SPARE);
    uint8_t *back = shell_alloc(2 * MOST + SPARE);
    for (unsigned skew = 0; skew < 2; skew++) {
        if (LGF_HAS_SIMD || LGF_HAS_AESGCM)
            sweep_ciphers(out + skew, back + skew, in + skew);
        if (LGF_HAS_SIMD)
            sweep_codes(out + skew, in + skew);
        if (LGF_HAS_FEC)
            sweep_fec(out + skew, back + skew, in + skew);
    }
}

SHELL_BENCH(sweep, 0, bench);
