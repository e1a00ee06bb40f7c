/* Multiples of a point, by the core's programs: see gateware/mpint/programs/weierstrass.py. */

#include "lib/curves/prime/internal.h"
#include "lib/fp/signed_digits.h"

enum { X = LGF_EC_X, Z = LGF_EC_Z, ADDEND = LGF_MPINT_EC_U, KEPT = LGF_EC_KEPT };

static void copy_point(unsigned to, unsigned from) {
    for (unsigned i = 0; i < 3; i++)
        lgf_mpint_copy(to + i, from + i);
}

/* A program's last sum comes with a double, which counts if the two points were equal. */
static void run(struct lgf_ec_job *job, unsigned program, unsigned count) {
    lgf_mpint_run(program, count, job->curve->a == 0);
    uint32_t equal = lgf_fp_zero_mask(&job->field, X) & lgf_fp_zero_mask(&job->field, Z);
    for (unsigned i = 0; i < 3; i++)
        lgf_mpint_select(X + i, X + i, LGF_MPINT_EC_DOUBLE + i, equal);
}

void lgf_ec_recode(const struct lgf_ec_curve *curve, lgf_number digits, const lgf_number scalar,
                   bool generator) {
    unsigned words = lgf_ec_words(curve);
    /* An even k is -(n - k), and n - k is odd. */
    lgf_number odd;
    uint32_t even = (scalar[0] & 1) - 1;
    lgf_number_subtract(odd, lgf_ec_number(curve, LGF_EC_ORDER), scalar, words);
    lgf_number_choose(odd, scalar, ~even, words);
    lgf_signed_digits(digits, odd, words, even, generator);
}

void lgf_ec_times(struct lgf_ec_job *job, const lgf_number digits, bool generator) {
    unsigned words = job->field.words;
    if (generator)
        lgf_set_comb(lgf_ec_number(job->curve, LGF_EC_COMB), 2, words);
    lgf_mpint_set_scalar(digits, words);
    run(job, generator ? LGF_MPINT_PROGRAM_EC_COMB : LGF_MPINT_PROGRAM_EC_TIMES,
        words * LGF_DIGITS_IN_A_WORD - 2);
}

void lgf_ec_keep(void) {
    copy_point(KEPT, X);
}

void lgf_ec_add_kept(struct lgf_ec_job *job) {
    copy_point(ADDEND, KEPT);
    run(job, LGF_MPINT_PROGRAM_EC_ADD, 0);
}
