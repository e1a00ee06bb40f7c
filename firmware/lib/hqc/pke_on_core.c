/* The encryption scheme with the hqc core. While polymul multiplies, the core's vector gathers all
 * that the product is to be added to. Vectors and the XOF's output go from core to core, and only
 * public ones through RAM. */

#include "drivers/hqc.h"
#include "drivers/keccak.h"
#include "lib/hqc/pke.h"

static size_t v_words(const struct lgf_hqc *hqc) {
    return HQC_RM_WORDS * hqc->copies * hqc->n1;
}

/* u and s end inside a word, which the CPU looks after. Past their last byte it holds nothing of
 * use. */
static size_t whole_words(const struct lgf_hqc *hqc) {
    return vector_bytes(hqc) / 4;
}

static void store_whole(const struct lgf_hqc *hqc, uint8_t *bytes) {
    size_t words = whole_words(hqc);
    lgf_hqc_vector_store(bytes, words);
    uint32_t last = lgf_hqc_vector_word(words);
    for (size_t i = 4 * words; i < vector_bytes(hqc); i++, last >>= 8)
        bytes[i] = last;
}

static uint32_t last_word_difference(const struct lgf_hqc *hqc, const uint8_t *expected) {
    size_t words = whole_words(hqc);
    uint32_t last = lgf_hqc_vector_word(words), difference = 0;
    for (size_t i = 4 * words; i < vector_bytes(hqc); i++, last >>= 8)
        difference |= expected[i] ^ (uint8_t)last;
    return difference;
}

/* The vector becomes the sparse operand, and is free again. */
static void hand_over(const struct lgf_hqc *hqc) {
    lgf_hqc_vector_to_polymul(LGF_POLYMUL_A, LGF_POLYMUL_WORDS(hqc->n));
    lgf_hqc_vector_clear();
}

static void add_product(struct job *job, size_t words) {
    await_product(job);
    lgf_hqc_vector_add_polymul(LGF_POLYMUL_RESULT, words);
}

/* Gives the XOF's next words to a draw, or else passes over an even number of them. */
static void pour(struct job *job, size_t words, bool wanted) {
    uint32_t word;
    if (LGF_HAS_KECCAK && wanted)
        lgf_hqc_vector_put_keccak(words);
    else if (LGF_HAS_KECCAK)
        for (; words; words -= 2)
            lgf_keccak_op_absorb(0), lgf_keccak_op_absorb(0);
    else
        while (words--) {
            lgf_hqc_squeeze(job, &word, sizeof word);
            if (wanted)
                lgf_hqc_vector_put(word);
        }
}

/* y is the first of the key's vectors, and x the second. Each draw sees the XOF from its start. */
static void draw_key(struct job *job, const uint8_t seed_dk[SEED], unsigned vectors) {
    unsigned w = job->hqc->w;
    lgf_hqc_start_xof(job, seed_dk);
    lgf_hqc_vector_draw_key(HQC_CANDIDATES_FOR(vectors * w), w);
    pour(job, HQC_CANDIDATE_WORDS(vectors * w), true);
    lgf_hqc_end_hash(job);
}

static void draw_noise(struct job *job) {
    lgf_hqc_vector_draw_noise(job->hqc->wr);
    pour(job, job->hqc->wr, true);
}

void lgf_hqc_core_start_key(struct job *job, const uint8_t seed_dk[SEED],
                            const uint8_t seed_ek[SEED]) {
    draw_key(job, seed_dk, 1);
    lgf_hqc_start_xof(job, seed_ek);
    hand_over(job->hqc);
    multiply_by_h(job, 0);
    draw_key(job, seed_dk, 2);
}

void lgf_hqc_core_end_key(struct job *job, uint8_t *first, uint8_t *second) {
    const struct lgf_hqc *hqc = job->hqc;
    add_product(job, LGF_POLYMUL_WORDS(hqc->n));
    store_whole(hqc, first);
    store_whole(hqc, second);
}

/* To compare, the expected ciphertext is added too, which leaves zeros if it is right. */
uint32_t lgf_hqc_core_encrypt(struct job *job, struct sink sink, const uint8_t *pk,
                              const uint8_t *m, const uint8_t theta[SEED]) {
    const struct lgf_hqc *hqc = job->hqc;
    uint8_t codeword[HQC_MAX_N1];

    lgf_hqc_start_xof(job, theta);
    draw_noise(job); /* r2 */
    hand_over(hqc);
    multiply_by(job, pk + SEED, 0);

    draw_noise(job); /* e */
    lgf_hqc_end_hash(job);
    lgf_hqc_rs_encode(hqc, codeword, m);
    lgf_hqc_vector_encode(codeword, hqc->n1, hqc->copies);
    if (sink.expected)
        lgf_hqc_vector_add(sink.expected + vector_bytes(hqc), v_words(hqc));
    lgf_hqc_start_xof(job, pk);
    add_product(job, v_words(hqc));
    multiply_by_h(job, 0);

    if (sink.output)
        lgf_hqc_vector_store(sink.output + vector_bytes(hqc), v_words(hqc));
    else
        lgf_hqc_vector_test(v_words(hqc));

    /* h took the XOF's place, so it begins again. */
    lgf_hqc_start_xof(job, theta);
    lgf_hqc_vector_clear();
    pour(job, 2 * hqc->wr, false);
    draw_noise(job); /* r1 */
    lgf_hqc_end_hash(job);
    if (sink.expected)
        lgf_hqc_vector_add(sink.expected, whole_words(hqc));
    add_product(job, LGF_POLYMUL_WORDS(hqc->n));
    if (sink.output) {
        store_whole(hqc, sink.output);
        return 0;
    }
    lgf_hqc_vector_test(whole_words(hqc));
    return last_word_difference(hqc, sink.expected) | lgf_hqc_vector_found();
}

void lgf_hqc_core_start_decrypt(struct job *job, const uint8_t *ct, const uint8_t seed_dk[SEED]) {
    const struct lgf_hqc *hqc = job->hqc;
    draw_key(job, seed_dk, 1);
    hand_over(hqc);
    multiply_by(job, ct, 0);
    lgf_hqc_vector_add(ct + vector_bytes(hqc), v_words(hqc));
}

void lgf_hqc_core_start_decode(struct job *job) {
    add_product(job, v_words(job->hqc));
    lgf_hqc_vector_decode(job->hqc->copies);
}

/* It leaves the vector clear, for the encryption that follows. */
void lgf_hqc_core_end_decrypt(struct job *job, uint8_t *word, const uint8_t *ct) {
    (void)ct;
    lgf_hqc_vector_symbols(word, job->hqc->n1);
    lgf_hqc_vector_clear();
}
