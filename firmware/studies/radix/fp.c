/* lib/fp.h, with registers in RAM and a variant's kernels in place of drivers/mpint.h. */

#include "studies/radix/on_cpu.h"
#include "support/secret.h"
#include "support/wipe_stack.h"
#include "support/words.h"

const struct lgf_fp_variant *const radix_variants[RADIX_VARIANTS] = {
    LGF_FP_HAS_ISA ? &lgf_fp_full_isa : NULL,
    LGF_FP_HAS_ISA ? &lgf_fp_reduced_isa : NULL,
    LGF_FP_HAS_FULL_ISE ? &lgf_fp_full_ise : NULL,
    LGF_FP_HAS_REDUCED_ISE ? &lgf_fp_reduced_ise : NULL,
};

static struct radix_machine *chosen;

void radix_choose(struct radix_machine *machine, const struct lgf_fp_variant *variant) {
    chosen = machine;
    machine->variant = variant;
}

static void run(lgf_fp_kernel *kernel, unsigned d, unsigned x, unsigned y) {
    kernel(chosen->registers[d], chosen->registers[x], chosen->registers[y], &chosen->modulus);
}

static void copy(uint32_t *d, const uint32_t *x) {
    for (unsigned i = 0, limbs = chosen->variant->limbs; i < limbs; i++)
        d[i] = x[i];
}

static void swap(uint32_t *x, uint32_t *y, uint32_t condition) {
    uint32_t mask = lgf_opaque(-(condition & 1));
    for (unsigned i = 0, limbs = chosen->variant->limbs; i < limbs; i++) {
        uint32_t change = (x[i] ^ y[i]) & mask;
        x[i] ^= change;
        y[i] ^= change;
    }
}

static void select(uint32_t *d, const uint32_t *x, const uint32_t *y, uint32_t condition) {
    uint32_t mask = lgf_opaque(-(condition & 1));
    for (unsigned i = 0, limbs = chosen->variant->limbs; i < limbs; i++)
        d[i] = x[i] ^ ((x[i] ^ y[i]) & mask);
}

#include "studies/radix/interpret.h"

/* The actions of CSIDH's programs. */
static void operate(unsigned action, unsigned d, unsigned x, unsigned y, uint32_t choice) {
    const struct lgf_fp_variant *variant = chosen->variant;
    if (action == LGF_MPINT_ACTION_MUL || action == LGF_MPINT_ACTION_SQR)
        run(action == LGF_MPINT_ACTION_MUL ? variant->mul : variant->sqr, d, x, y);
    else if (action == LGF_MPINT_ACTION_ADD || action == LGF_MPINT_ACTION_SUB)
        run(action == LGF_MPINT_ACTION_ADD ? variant->add : variant->sub, d, x, y);
    else if (action == LGF_MPINT_ACTION_SWAP)
        swap(chosen->registers[x], chosen->registers[y], choice);
    else
        select(chosen->registers[d], chosen->registers[x], chosen->registers[y], choice);
}

void radix_set_scalar(const uint32_t *words, unsigned count) {
    chosen->scalar = words[count - 1];
}

void radix_run(unsigned program, unsigned count, bool flag) {
    interpret(program, count, flag, &chosen->scalar);
}

void radix_stash(unsigned entry, unsigned x) {
    copy(chosen->table[entry], chosen->registers[x]);
}

void radix_recall(unsigned d, unsigned entry) {
    copy(chosen->registers[d], chosen->table[entry]);
}

/* The same integer in limbs of another width. */
static void regroup(uint32_t *to, unsigned to_count, unsigned to_bits, const uint32_t *from,
                    unsigned from_count, unsigned from_bits) {
    uint32_t limb = 0;
    for (unsigned left = 0; to_count--; to++) {
        *to = 0;
        for (unsigned filled = 0; filled < to_bits;) {
            if (!left) {
                limb = from_count ? (from_count--, *from++) : 0;
                left = from_bits;
            }
            unsigned taken = left < to_bits - filled ? left : to_bits - filled;
            *to |= limb << filled;
            limb = limb >> (taken - 1) >> 1;
            left -= taken, filled += taken;
        }
        *to &= UINT32_MAX >> (32 - to_bits);
    }
}

static uint32_t any(const uint32_t *x) {
    uint32_t bits = 0;
    for (unsigned i = 0; i < chosen->variant->limbs; i++)
        bits |= x[i];
    return bits;
}

static void wipe(void) {
    lgf_wipe(chosen->registers, sizeof chosen->registers);
    lgf_wipe(chosen->table, sizeof chosen->table);
    lgf_wipe(chosen->modulus.wide, sizeof chosen->modulus.wide);
    if (LGF_MPINT_ON_CFU)
        lgf_mpint_clear_accumulators();
    lgf_wipe_stack(256);
}

static int set_modulus(const uint32_t p[LGF_FP_WORDS]) {
    if (!chosen || !chosen->variant)
        return LGF_ERROR_UNSUPPORTED;
    if (p[0] % 2 == 0)
        return LGF_ERROR_RANGE;
    wipe();
    regroup(chosen->modulus.p, LGF_FP_LIMBS, chosen->variant->limb_bits, p, LGF_FP_WORDS, 32);
    chosen->modulus.inverse = -lgf_word_inverse(p[0]);
    return (lgf_words_bits(p, LGF_FP_WORDS) + 31) / 32;
}

#define LIMBS_OF(reg) chosen->registers[reg], chosen->variant->limbs, chosen->variant->limb_bits

#define lgf_mpint_set_modulus set_modulus
#define lgf_mpint_radix_bits(words) (chosen->variant->limbs * chosen->variant->limb_bits)
#define lgf_mpint_write(d, words, count) regroup(LIMBS_OF(d), words, count, 32)
#define lgf_mpint_read(words, x, count) regroup(words, count, 32, LIMBS_OF(x))
#define lgf_mpint_any(x, count) any(chosen->registers[x])
#define lgf_mpint_add(d, x, y) run(chosen->variant->add, d, x, y)
#define lgf_mpint_sub(d, x, y) run(chosen->variant->sub, d, x, y)
#define lgf_mpint_mul(d, x, y) run(chosen->variant->mul, d, x, y)
#define lgf_mpint_sqr(d, x) run(chosen->variant->sqr, d, x, 0)
#define lgf_mpint_copy(d, x) copy(chosen->registers[d], chosen->registers[x])
#define lgf_mpint_swap(x, y, condition) swap(chosen->registers[x], chosen->registers[y], condition)
#define lgf_mpint_wipe wipe
#define lgf_mpint_finish() LGF_OK
#undef lgf_mpint_op_length
#define lgf_mpint_op_length(digits) (void)0

#include "lib/fp/fp.c"
