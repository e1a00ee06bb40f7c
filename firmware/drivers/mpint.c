#include "drivers/mpint.h"

#include "support/words.h"

enum { DIGIT_WORDS = LGF_MPINT_DIGIT_BITS / 32, FORM_WORDS = 8 };

/* What waiting for programs has taken from the core's status. */
static uint32_t flags;

static void begin_modulus(const uint32_t *modulus, unsigned count) {
    flags = 0;
    lgf_mpint_op_status();
    lgf_mpint_op_length(count / DIGIT_WORDS);
    lgf_mpint_write(LGF_MPINT_MODULUS, modulus, count);
}

static bool is_p256(const uint32_t *modulus, unsigned count) {
    static const uint32_t p256[FORM_WORDS] = LGF_MPINT_P256;
    bool same = count == FORM_WORDS;
    for (unsigned i = 0; same && i < FORM_WORDS; i++)
        same = modulus[i] == p256[i];
    return same;
}

/* Writes -1/P mod R: the number whose product with P is all ones, found a word at a time. */
static void write_inverse(const uint32_t *modulus, unsigned count) {
    uint32_t low_inverse = lgf_word_inverse(modulus[0]), rest[LGF_MPINT_WORDS];
    for (unsigned i = 0; i < count; i++)
        rest[i] = UINT32_MAX;
    for (unsigned i = 0; i < count; i++) {
        uint32_t word = rest[i] * low_inverse, borrow = 0;
        lgf_mpint_op_write(LGF_MPINT_INVERSE * LGF_MPINT_WORDS + i, word);
        for (unsigned j = i; j < count; j++) {
            uint64_t term = (uint64_t)word * modulus[j - i] + borrow;
            borrow = (term >> 32) + (rest[j] < (uint32_t)term);
            rest[j] -= term;
        }
    }
}

void lgf_mpint_begin_modulus(const uint32_t *modulus, unsigned count) {
    begin_modulus(modulus, count);
    if (is_p256(modulus, count))
        lgf_mpint_op_form(LGF_MPINT_FORM_P256);
}

int lgf_mpint_set_modulus(const uint32_t modulus[LGF_MPINT_WORDS]) {
    if (modulus[0] % 2 == 0)
        return LGF_ERROR_RANGE;
    unsigned bits = lgf_words_bits(modulus, LGF_MPINT_WORDS);
    unsigned digits = (bits - 1) / LGF_MPINT_DIGIT_BITS + 1, count = digits * DIGIT_WORDS;
    lgf_mpint_begin_modulus(modulus, count);
    write_inverse(modulus, count);
    return count;
}

void lgf_mpint_set_modulus_25519(void) {
    static const uint32_t p[FORM_WORDS] = LGF_MPINT_P25519;
    begin_modulus(p, FORM_WORDS);
    lgf_mpint_op_form(LGF_MPINT_FORM_P25519);
}

/* A longer run would reach into the next register. The core flags it, for lgf_mpint_finish. */
static bool refused(unsigned count) {
    if (count > LGF_MPINT_WORDS)
        lgf_mpint_op_length(count);
    return count > LGF_MPINT_WORDS;
}

void lgf_mpint_write(unsigned reg, const uint32_t *words, unsigned count) {
    if (refused(count))
        return;
    unsigned address = reg * LGF_MPINT_WORDS;
    for (; count >= 4; count -= 4, words += 4, address += 4)
        lgf_mpint_write_four(address, words);
    for (; count; count--)
        lgf_mpint_op_write(address++, *words++);
}

void lgf_mpint_read(uint32_t *words, unsigned reg, unsigned count) {
    if (refused(count))
        return;
    for (unsigned i = 0; i < count; i++)
        words[i] = lgf_mpint_op_read(reg * LGF_MPINT_WORDS + i);
}

uint32_t lgf_mpint_any(unsigned reg, unsigned count) {
    uint32_t any = 0;
    for (unsigned i = 0; i < count; i++)
        any |= lgf_mpint_op_read(reg * LGF_MPINT_WORDS + i);
    return any;
}

void lgf_mpint_set_scalar(const uint32_t *words, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        lgf_mpint_op_scalar(i, words[count - 1 - i]);
}

void lgf_mpint_wait(void) {
    uint32_t status, seen = 0;
    do
        seen |= status = lgf_mpint_op_status();
    while (status & LGF_STATUS_BUSY);
    flags |= seen;
}

void lgf_mpint_run(unsigned program, unsigned count, bool flag) {
    lgf_mpint_start(program, count, flag);
    lgf_mpint_wait();
}

int lgf_mpint_finish(void) {
    /* A read waits in the core, so the time doesn't depend on the phase of a polling loop. */
    lgf_mpint_op_read(LGF_MPINT_MODULUS * LGF_MPINT_WORDS);
    uint32_t status = flags | lgf_mpint_op_status();
    flags = 0;
    return lgf_status_error(status);
}

void lgf_mpint_clear_accumulators(void) {
    for (unsigned i = 0; i < LGF_MPINT_ACCUMULATORS; i++)
        lgf_mpint_op_turn(0, 0);
}

void lgf_mpint_wipe(void) {
    enum { HALF = LGF_MPINT_WORDS, UPPER = LGF_MPINT_REGISTERS - HALF };
    _Static_assert(LGF_MPINT_ENTRIES == 2 * HALF && UPPER <= HALF, "one loop doesn't cover all");
    for (unsigned i = 0; i < HALF; i++) {
        lgf_mpint_sub(i, 0, 0);
        lgf_mpint_sub(UPPER + i, 0, 0);
        lgf_mpint_stash(i, 0);
        lgf_mpint_stash(HALF + i, 0);
        lgf_mpint_op_scalar(i, 0);
    }
    /* A product overwrites the scratch memory. */
    lgf_mpint_sqr(0, 0);
}
