/* Holds lib/bch.h to what it promises, for any parameters and word. */

#include "fuzz.h"
#include "lib/bch.h"

enum { LONGEST = LGF_CODE_MAX_LENGTH, WORDS = LGF_BCH_WORDS(LONGEST) };

static const struct field *field;
static struct lgf_bch_parameters p;

static bool bit(const uint32_t *number, unsigned i) {
    return number[i / 32] >> i % 32 & 1;
}

static void flip(uint32_t *number, unsigned i) {
    number[i / 32] ^= 1u << i % 32;
}

static size_t size_of(unsigned bits) {
    return LGF_BCH_WORDS(bits) * sizeof(uint32_t);
}

/* parity[t] is how many conjugates x, x^2, ... x^(2t) have. Returns the largest t. */
static unsigned list_codes(unsigned *parity) {
    bool root[LONGEST] = {false};
    parity[0] = 0;
    for (unsigned t = 1; 2 * t < field->order; t++) {
        parity[t] = parity[t - 1];
        for (unsigned e = 2 * t - 1; !root[e]; e = 2 * e % field->order)
            root[e] = true, parity[t]++;
    }
    return field->order / 2;
}

/* Returns the code's radius, or 0 if there is no such code. */
static unsigned choose_parameters(void) {
    unsigned parity[LONGEST];
    field = random_field(true);
    unsigned checks = parity[1 + up_to(list_codes(parity) - 1)];
    unsigned n = field->order - up_to(field->order - checks - 1);
    p = (struct lgf_bch_parameters){n, n - checks, field->polynomial};
    if (!below(16)) {
        unsigned byte = below(sizeof p);
        ((uint8_t *)&p)[byte] ^= 1 << below(8);
        field = field_of(p.polynomial, 2);
    }
    if (!field || !p.k || p.k >= p.n || p.n > field->order)
        return 0;
    unsigned radius = list_codes(parity);
    while (radius && parity[radius] != (unsigned)p.n - p.k)
        radius--;
    return radius;
}

/* Whether `word` is a codeword, whose high bits are `data`. */
static bool encodes(const uint32_t *word, const uint32_t *data, unsigned radius) {
    uint8_t symbols[LONGEST], wrong = 0;
    for (unsigned i = 0; i < p.n; i++)
        symbols[p.n - 1 - i] = bit(word, i);
    for (unsigned i = p.n; i % 32; i++)
        wrong |= bit(word, i);
    for (unsigned i = 0; i < 8 * size_of(p.k); i++)
        wrong |= bit(data, i) != (i < p.k && symbols[p.k - 1 - i]);
    for (unsigned exponent = 1; exponent < 2 * radius; exponent += 2)
        wrong |= value_at(field, symbols, p.n, exponent);
    return !wrong;
}

const char *fuzz_bch(void) {
    static const struct lgf_bch blank;
    struct lgf_bch *code = exact_copy(&blank, sizeof blank, 0);
    unsigned radius = choose_parameters();
    int error = lgf_bch_init(code, &p);
    if (!radius) {
        CHECK(error < 0 && !memcmp(code, &blank, sizeof blank));
        return "bad parameters";
    }
    CHECK(error == LGF_OK && code->radius == radius);

    uint32_t message[WORDS] = {0}, received[WORDS], junk[WORDS];
    memset(junk, 0xa5, sizeof junk);
    for (unsigned i = 0; i < p.k; i++)
        message[i / 32] |= below(2) << i % 32;
    bool in_place = below(2);
    uint32_t *sent = exact_copy(in_place ? message : junk, size_of(p.n), 0);
    CHECK(!lgf_bch_encode(code, sent, in_place ? sent : exact_copy(message, size_of(p.k), 0)));
    CHECK(encodes(sent, message, radius));

    uint8_t positions[LONGEST];
    unsigned errors = errors_around(radius, p.n);
    bool spoilt = p.n % 32 && !below(32);
    memcpy(received, sent, size_of(p.n));
    shuffle(positions, p.n);
    for (unsigned i = 0; i < errors; i++)
        flip(received, positions[i]);
    if (spoilt)
        flip(received, p.n + below(32 - p.n % 32));

    uint32_t *word = exact_copy(received, size_of(p.n), 0);
    uint32_t *data = exact_copy(junk, size_of(p.k), 0);
    int result = lgf_bch_decode(code, data, word);
    if (spoilt || result < 0) {
        CHECK(spoilt ? result == LGF_ERROR_RANGE
                     : result == LGF_CODE_UNCORRECTABLE && errors > radius);
        CHECK(!memcmp(word, received, size_of(p.n)) && !memcmp(data, junk, size_of(p.k)));
        return spoilt ? "bad input" : "uncorrectable";
    }
    int changed = 0;
    for (unsigned i = 0; i < p.n; i++)
        changed += bit(word, i) != bit(received, i);
    CHECK(result == changed && changed <= (int)radius && encodes(word, data, radius));
    CHECK(errors > radius || !memcmp(word, sent, size_of(p.n)));
    return errors > radius ? "another codeword" : "corrected";
}
