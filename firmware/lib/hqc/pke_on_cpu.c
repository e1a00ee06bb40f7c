/* The encryption scheme without the hqc core. Vectors live in polymul alone, with the noise in
 * RESULT, to which the product is added. So the CPU holds little more than seeds. */

#include "lib/hqc/pke.h"
#include "support/little_endian.h"

static void clear(struct job *job, enum lgf_polymul_memory memory) {
    note(job, lgf_polymul_clear(memory));
}

static void draw_key(struct job *job, const uint8_t seed[SEED], bool with_x) {
    clear(job, LGF_POLYMUL_A);
    if (with_x)
        clear(job, LGF_POLYMUL_RESULT);
    lgf_hqc_start_xof(job, seed);
    lgf_hqc_sample_key(job, with_x);
    lgf_hqc_end_hash(job);
}

static void draw_noise(struct job *job, enum lgf_polymul_memory memory, const uint32_t *random) {
    clear(job, memory);
    lgf_hqc_sample_noise(job->hqc, memory, random);
}

/* v begins at an odd byte of the ciphertext. It is moved in aligned words all the same, which reach
 * into u and the salt on either side. */
struct cursor {
    lgf_aliased_word *next;
    uint32_t carry;
    unsigned shift;
};

static inline struct cursor cursor_at(const uint8_t *bytes) {
    unsigned offset = (uintptr_t)bytes % 4;
    return (struct cursor){.next = (lgf_aliased_word *)(bytes - offset), .shift = 8 * offset};
}

static inline uint32_t read_word(struct cursor *v) {
    v->next++;
    return v->next[-1] >> v->shift | v->next[0] << 1 << (31 - v->shift);
}

static inline void write_word(struct cursor *v, uint32_t word) {
    *v->next++ = v->carry | word << v->shift;
    v->carry = word >> 1 >> (31 - v->shift);
}

/* Encryption. Each emit_ function returns the bits that differ from the sink's expectation. */

static uint32_t emit_u(struct job *job, struct sink sink) {
    size_t size = vector_bytes(job->hqc), offset = 0;
    if (sink.output) {
        note(job, lgf_polymul_store(sink.output, LGF_POLYMUL_RESULT, 0, size));
        return 0;
    }
    const volatile uint32_t *u = lgf_polymul_words(LGF_POLYMUL_RESULT);
    uint32_t difference = 0;
    for (; offset + 4 <= size; offset += 4)
        difference |= lgf_load_le32(sink.expected + offset) ^ *u++;
    for (const volatile uint8_t *last = (const volatile uint8_t *)u; offset < size; offset++)
        difference |= sink.expected[offset] ^ *last++;
    return difference;
}

/* Output spoils the nearest bytes of u and the salt, so those are written later. */
static uint32_t emit_v(const struct lgf_hqc *hqc, struct sink sink, const uint8_t *codeword) {
    const volatile uint32_t *mask = lgf_polymul_words(LGF_POLYMUL_RESULT);
    struct cursor v = cursor_at((sink.output ? sink.output : sink.expected) + vector_bytes(hqc));
    uint32_t difference = 0;
    for (unsigned i = 0; i < hqc->n1; i++) {
        uint32_t word[HQC_RM_WORDS];
        lgf_hqc_rm_encode(word, codeword[i]);
        for (unsigned copies = hqc->copies; copies--; mask += HQC_RM_WORDS) {
            const uint32_t sum[] = {mask[0] ^ word[0], mask[1] ^ word[1], mask[2] ^ word[2],
                                    mask[3] ^ word[3]};
            if (sink.output) {
                HQC_UNROLLED
                for (unsigned j = 0; j < HQC_RM_WORDS; j++)
                    write_word(&v, sum[j]);
            } else {
                HQC_UNROLLED
                for (unsigned j = 0; j < HQC_RM_WORDS; j++)
                    difference |= read_word(&v) ^ sum[j];
            }
        }
    }
    if (sink.output)
        write_word(&v, 0);
    return difference;
}

uint32_t lgf_hqc_cpu_encrypt(struct job *job, struct sink sink, const uint8_t *pk, const uint8_t *m,
                             const uint8_t theta[SEED]) {
    const struct lgf_hqc *hqc = job->hqc;
    uint32_t random[HQC_MAX_WR];
    uint8_t codeword[HQC_MAX_N1];

    lgf_hqc_start_xof(job, theta);
    lgf_hqc_squeeze(job, random, 4 * hqc->wr);
    draw_noise(job, LGF_POLYMUL_A, random); /* r2 */
    lgf_hqc_squeeze(job, random, 4 * hqc->wr);
    draw_noise(job, LGF_POLYMUL_RESULT, random); /* e */
    multiply_by(job, pk + SEED, LGF_POLYMUL_MODE_ACCUMULATE);

    lgf_hqc_squeeze(job, random, 4 * hqc->wr);
    lgf_hqc_end_hash(job);
    lgf_hqc_rs_encode(hqc, codeword, m);
    await_product(job);
    uint32_t difference = emit_v(hqc, sink, codeword);

    draw_noise(job, LGF_POLYMUL_RESULT, random); /* r1 */
    lgf_hqc_start_xof(job, pk);
    multiply_by_h(job, LGF_POLYMUL_MODE_ACCUMULATE);
    await_product(job);
    return difference | emit_u(job, sink);
}

/* Key generation and decryption */

void lgf_hqc_cpu_start_key(struct job *job, const uint8_t seed_dk[SEED],
                           const uint8_t seed_ek[SEED]) {
    draw_key(job, seed_dk, true);
    lgf_hqc_start_xof(job, seed_ek);
    multiply_by_h(job, LGF_POLYMUL_MODE_ACCUMULATE);
}

void lgf_hqc_cpu_end_key(struct job *job, uint8_t *first, uint8_t *second) {
    await_product(job);
    note(job, lgf_polymul_store(first, LGF_POLYMUL_RESULT, 0, vector_bytes(job->hqc)));
    note(job, lgf_polymul_store(second, LGF_POLYMUL_RESULT, 0, vector_bytes(job->hqc)));
}

void lgf_hqc_cpu_start_decrypt(struct job *job, const uint8_t *ct, const uint8_t seed_dk[SEED]) {
    draw_key(job, seed_dk, false);
    multiply_by(job, ct, 0);
}

void lgf_hqc_cpu_start_decode(struct job *job) {
    (void)job; /* the CPU does it all at the end */
}

void lgf_hqc_cpu_end_decrypt(struct job *job, uint8_t *word, const uint8_t *ct) {
    const struct lgf_hqc *hqc = job->hqc;
    await_product(job);
    const volatile uint32_t *mask = lgf_polymul_words(LGF_POLYMUL_RESULT);
    struct cursor v = cursor_at(ct + vector_bytes(hqc));
    for (unsigned i = 0; i < hqc->n1; i++) {
        uint32_t block[HQC_RM_WORDS * HQC_MAX_COPIES];
        for (unsigned copy = 0; copy < hqc->copies; copy++) {
            HQC_UNROLLED
            for (unsigned j = 0; j < HQC_RM_WORDS; j++)
                block[HQC_RM_WORDS * copy + j] = *mask++ ^ read_word(&v);
        }
        word[i] = lgf_hqc_rm_decode(block, hqc->copies);
    }
}
