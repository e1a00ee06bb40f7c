/* Long division by a Reed-Solomon generator, a column of the product at a time: the core sums each
 * column, which is then reduced once.
 *
 * Up to m = 11, a term is a pair of symbols 21 bits apart. One carry-less product of two such terms
 * makes all four of theirs, in three fields that don't overlap. In a larger field a term is one
 * prepared symbol, and two columns share each load of a quotient. */

#include "lib/codes/wide/field.h"

enum { FIELD_BITS = 21, MOST_PAIRED_DEGREE = 11, HELD_PAIRS = 8, HELD_SYMBOLS = 16 };

struct division {
    const struct lgf_wide_field *field;
    const uint32_t *divisor; /* the generator's second coefficient, prepared; its terms; and 0 */
    const uint32_t *terms_end;
    unsigned count;       /* of terms */
    unsigned zeros;       /* quotients, past the data */
    uint32_t *window;     /* as many quotients, the newest first. It slides down */
    uint32_t carry, last; /* what a pair leaves to the next: its third field and second symbol */
    uint32_t all;         /* the bits that the data have */
};

static bool is_paired(const struct lgf_wide_field *field) {
    return field->degree <= MOST_PAIRED_DEGREE;
}

static unsigned count_terms(const struct lgf_wide_field *field, unsigned parity) {
    unsigned count = is_paired(field) ? parity / 2 : parity;
    unsigned fewest = is_paired(field) ? HELD_PAIRS : HELD_SYMBOLS;
    return count < fewest ? fewest : (count + 3) / 4 * 4;
}

void lgf_wide_prepare_divisor(const struct lgf_wide_field *field, uint32_t *divisor,
                              const uint16_t *generator, unsigned parity) {
    bool paired = is_paired(field);
    for (unsigned i = 0; i <= count_terms(field, parity) + 1; i++)
        divisor[i] = 0;
    for (unsigned i = 1 + paired; i <= parity; i++)
        divisor[i >> paired] |= paired ? (uint32_t)generator[i] << i % 2 * FIELD_BITS
                                       : lgf_wide_prepare(field, generator[i]);
    divisor[0] = lgf_wide_prepare(field, generator[1]);
}

LGF_STEP uint32_t add_held(const uint32_t *quotients, const uint32_t *terms, bool first) {
    uint32_t a[4], sum;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        a[i] = lgf_loaded(quotients[i]);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        sum = (first && !i) ? lgf_simd_op_clmul(a[i], terms[i])
                            : lgf_simd_op_clmul_add(a[i], terms[i]);
    return sum;
}

LGF_STEP uint32_t add_stored(const uint32_t *quotients, const uint32_t *terms) {
    uint32_t a = lgf_loaded(quotients[0]), b = lgf_loaded(terms[0]);
    uint32_t c = lgf_loaded(quotients[1]), d = lgf_loaded(terms[1]);
    (void)lgf_simd_op_clmul_add(a, b);
    return lgf_simd_op_clmul_add(c, d);
}

/* Takes pairs from `next` to `end`. Past the data, in any field, the quotient is 0 and the columns
 * are the remainder, which goes there instead. The generator has terms in memory too if it
 * `is_long`. */
LGF_STEP void take(struct division *d, bool paired, bool is_long, bool past, uint16_t *next,
                   const uint16_t *end) {
    uint32_t polynomial = d->field->polynomial, reciprocal = d->field->reciprocal;
    uint32_t second = d->divisor[0], held[HELD_PAIRS], carry = d->carry, last = d->last;
    uint32_t *window = d->window, all = d->all;
    /* The remainder's few steps aren't worth the code that holds terms. */
    unsigned held_count = past ? 0 : HELD_PAIRS;
    const uint32_t *terms = d->divisor + 1 + held_count, *terms_end = d->terms_end;
    lgf_copy_words(held, d->divisor + 1, held_count);
    do {
        uint32_t low, quotient;
        if (past)
            low = lgf_simd_op_clmul(0, 0);
        else
            (void)add_held(window, held, true), low = add_held(window + 4, held + 4, false);
        unsigned skipped = past ? d->zeros++ / 4 * 4 : 0;
        const uint32_t *older = window + held_count + skipped;
        for (const uint32_t *term = terms + skipped; is_long && term != terms_end;
             term += 4, older += 4)
            (void)add_stored(older, term), low = add_stored(older + 2, term + 2);
        if (paired) {
            enum { SPARE = 32 - FIELD_BITS };
            uint32_t high = lgf_simd_op_clmul_next(0, 0);
            uint32_t first = past ? 0 : lgf_loaded(next[0]), other = past ? 0 : lgf_loaded(next[1]);
            uint32_t lowest = low << SPARE >> SPARE ^ carry;
            uint32_t middle = low >> FIELD_BITS | high << 2 * SPARE >> SPARE;
            carry = high >> (FIELD_BITS - SPARE);
            all |= first | other;
            (void)lgf_simd_op_clmul(last, second);
            first = lgf_wide_finish(polynomial, lgf_simd_op_clmul_add(lowest, reciprocal), first);
            (void)lgf_simd_op_clmul(middle, reciprocal);
            quotient = lgf_simd_op_clmul_add(past ? 0 : first, second);
            last = lgf_wide_finish(polynomial, quotient, other);
            quotient = first | last << FIELD_BITS;
            if (past && end - next > 1)
                next[1] = last;
        } else {
            quotient = lgf_wide_finish(polynomial, low, 0);
        }
        if (past)
            *next = quotient, quotient = last = 0;
        *--window = quotient;
        next += paired && (!past || end - next > 1) ? 2 : 1;
    } while (next != end);
    d->window = window, d->carry = carry, d->last = last, d->all = all;
}

/* Two columns of the product. The core goes on summing one of them, and the other one's last sum
 * is added only after the next loads, in the cycles for which these hold the core back. */
struct columns {
    uint32_t sums[2], waiting, running;
};

/* Adds the shares of `count` quotients, first to the column `runs`, and then to the other, which
 * then runs. The second column's terms start one further on. */
LGF_STEP void add_to_both(struct columns *c, unsigned runs, bool starts, const uint32_t *quotients,
                          const uint32_t *terms, unsigned count) {
    uint32_t a[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        a[i] = lgf_loaded(quotients[i]);
    if (!starts)
        c->sums[!runs] = lgf_loaded(c->sums[!runs] ^ c->waiting);
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        c->waiting = starts && !i ? lgf_simd_op_clmul(a[i], terms[runs + i])
                                  : lgf_simd_op_clmul_add(a[i], terms[runs + i]);
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        c->running = i ? lgf_simd_op_clmul_add(a[i], terms[!runs + i])
                       : lgf_simd_op_clmul(a[i], terms[!runs + i]);
}

/* As `take`, for an even number of symbols that aren't paired. */
LGF_STEP void take_twos(struct division *d, bool is_long, uint16_t *next, const uint16_t *end) {
    uint32_t held[HELD_SYMBOLS + 1] = {0}, *window = d->window, all = d->all;
#pragma GCC unroll 17
    for (unsigned i = 0; i < HELD_SYMBOLS + (unsigned)is_long; i++)
        held[i] = d->divisor[1 + i];
    /* No registers are left for these. The compiler would load them where that costs the most. */
    volatile uint32_t modulus = d->field->polynomial, last_terms[2] = {held[15], held[16]};
    do {
        struct columns c = {0};
#pragma GCC unroll 4
        for (unsigned i = 0; i < HELD_SYMBOLS; i += 4) {
            if (i == HELD_SYMBOLS - 4)
                held[15] = last_terms[0], held[16] = is_long ? last_terms[1] : 0;
            add_to_both(&c, i / 4 % 2, !i, window + i, held + i, 4);
        }
        if (is_long) {
            const uint32_t *older = window + HELD_SYMBOLS, *term = d->divisor + 1 + HELD_SYMBOLS;
            do {
                uint32_t a = lgf_loaded(term[0]), b = lgf_loaded(term[1]), e = lgf_loaded(term[2]);
                add_to_both(&c, 0, false, older, (const uint32_t[]){a, b, e}, 2);
                a = lgf_loaded(term[3]), b = lgf_loaded(term[4]);
                add_to_both(&c, 1, false, older + 2, (const uint32_t[]){e, a, b}, 2);
                older += 4;
            } while ((term += 4) != d->terms_end);
        }
        uint32_t first = lgf_loaded(next[0]), other = lgf_loaded(next[1]);
        uint32_t polynomial = modulus;
        all |= first | other;
        first = lgf_wide_finish(polynomial, c.sums[0] ^ c.running, first);
        uint32_t quotient = lgf_loaded(c.sums[1] ^ c.waiting);
        other = lgf_wide_finish(polynomial, lgf_simd_op_clmul(first, held[0]) ^ quotient, other);
        *--window = first, *--window = other;
    } while ((next += 2) != end);
    d->window = window, d->all = all;
}

typedef void taker(struct division *d, uint16_t *next, const uint16_t *end);

/* A function each, as each needs nearly all the registers. */
#define TAKER(name, step, ...)                                                                     \
    static void name(struct division *d, uint16_t *next, const uint16_t *end) {                    \
        lgf_share_prologue();                                                                      \
        step(d, __VA_ARGS__, next, end);                                                           \
    }
TAKER(take_few_pairs, take, true, false, false)
TAKER(take_pairs, take, true, true, false)
TAKER(take_few_symbols, take_twos, false)
TAKER(take_symbols, take_twos, true)
TAKER(give_remainder, take, is_paired(d->field), true, true)

/* Whenever the window reaches the bottom of `scratch`, it goes back to `top`. */
static __attribute__((noinline)) void slide(struct division *d, taker *step, uint16_t *next,
                                            size_t symbols, const uint32_t *scratch,
                                            uint32_t *top) {
    while (symbols) {
        if (d->window == scratch) {
            for (unsigned i = 0; i < d->count; i += 4)
                lgf_copy_words(top + i, scratch + i, 4);
            d->window = top;
        }
        size_t room = (size_t)(d->window - scratch) << is_paired(d->field);
        size_t taken = symbols < room ? symbols : room;
        step(d, next, next + taken);
        next += taken, symbols -= taken;
    }
}

bool lgf_wide_append_remainder(const struct lgf_wide_field *field, const uint32_t *divisor,
                               uint32_t *scratch, uint16_t *word, unsigned k, unsigned parity) {
    bool paired = is_paired(field);
    unsigned count = count_terms(field, parity), odd = k % 2;
    uint32_t *top = scratch + LGF_WIDE_DIVISION_WORDS(parity) - count;
    struct division d = {field, divisor, divisor + 1 + count, count, 0, top, 0, 0, 0};
    for (unsigned i = 0; i < count; i++)
        top[i] = 0;
    /* An odd first symbol is its own quotient, with a zero before it. */
    if (odd)
        d.all = d.last = *word, top[0] = d.last << paired * FIELD_BITS;
    taker *step = paired ? (count == HELD_PAIRS ? take_few_pairs : take_pairs)
                         : (count == HELD_SYMBOLS ? take_few_symbols : take_symbols);
    slide(&d, step, word + odd, k - odd, scratch, top);
    if (d.all > field->order)
        return false;
    slide(&d, give_remainder, word + k, parity, scratch, top);
    return true;
}
