/* Include this first, and the calls of lib/fp.h and lib/csidh.h go to a second compilation of those
 * libraries, in which a variant stands for the core. The same rules for secrets hold. */
#pragma once

#define lgf_fp_open radix_fp_open
#define lgf_fp_close radix_fp_close
#define lgf_fp_load radix_fp_load
#define lgf_fp_store radix_fp_store
#define lgf_fp_add radix_fp_add
#define lgf_fp_sub radix_fp_sub
#define lgf_fp_mul radix_fp_mul
#define lgf_fp_sqr radix_fp_sqr
#define lgf_fp_copy radix_fp_copy
#define lgf_fp_swap radix_fp_swap
#define lgf_fp_pow radix_fp_pow
#define lgf_fp_invert radix_fp_invert
#define lgf_fp_zero_mask radix_fp_zero_mask
#define lgf_field_claim radix_field_claim
#define lgf_field_reopen radix_field_reopen
#define lgf_field_store radix_field_store
#define lgf_mpint_set_scalar radix_set_scalar
#define lgf_mpint_run radix_run
#define lgf_csidh_validate radix_csidh_validate
#define lgf_csidh_action radix_csidh_action

#include "lib/fp.h"
#include "studies/radix/variants.h"

LGF_BEGIN_DECLS

/* CSIDH needs no more, nor a scalar of more than a word. Its entries are public. */
enum { RADIX_ENTRIES = 6 };

struct radix_machine {
    const struct lgf_fp_variant *variant;
    struct lgf_fp_modulus modulus;
    uint32_t registers[LGF_MPINT_REGISTERS][LGF_FP_LIMBS];
    uint32_t table[RADIX_ENTRIES][LGF_FP_LIMBS], scalar;
};

/* The fields that are opened from now on compute with `variant`, in `machine`. */
void radix_choose(struct radix_machine *machine, const struct lgf_fp_variant *variant);

void radix_stash(unsigned entry, unsigned x);
void radix_recall(unsigned d, unsigned entry);
#define lgf_mpint_stash radix_stash
#define lgf_mpint_recall radix_recall

LGF_END_DECLS
