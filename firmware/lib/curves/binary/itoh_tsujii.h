/* Internal: inversion in GF(2^m), on any file of registers. Its operations depend on m alone. */
#pragma once

/* d = s^(2^m - 2), which is the inverse, or 0 for 0. The three registers must differ.
 *
 * With B(k) = s^(2^k - 1), B(j + k) = B(j)^(2^k) * B(k). The bits of m - 1 lead from B(1) to
 * B(m - 1), whose square is the inverse. */
static inline __attribute__((always_inline)) void
lgf_itoh_tsujii(void *file, unsigned degree, unsigned d, unsigned s, unsigned scratch,
                void (*multiply)(void *file, unsigned d, unsigned s, unsigned t),
                void (*square)(void *file, unsigned d, unsigned s, unsigned times)) {
    unsigned shift = 0;
    while ((degree - 1) >> shift > 1)
        shift++;
    square(file, d, s, 0);
    for (; shift; shift--) {
        square(file, scratch, d, (degree - 1) >> shift);
        multiply(file, d, d, scratch);
        if ((degree - 1) >> (shift - 1) & 1) {
            square(file, d, d, 1);
            multiply(file, d, d, s);
        }
    }
    square(file, d, d, 1);
}
