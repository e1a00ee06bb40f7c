/* Verifies random ML-DSA signatures whose level and list of hints come from standard input, and
 * prints the hints that reach the core, or "refused". */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "lattice_stand_in.h"
#include "lib/mldsa.h"

int main(void) {
    lattice_prints_hints = true;
    for (int level; (level = getchar()) != EOF;) {
        const struct lgf_mldsa *dsa = lgf_mldsa_level(level);
        size_t skew = rand() % 4, size = dsa->signature_bytes, hints = dsa->omega + dsa->k;
        size_t message_size = rand() % 300, context_size = rand() % 256;
        uint8_t *signature = random_block(skew + size), *pk = random_block(skew + dsa->pk_bytes);
        uint8_t *message = random_block(message_size), *context = random_block(context_size);
        assert(fread(signature + skew + size - hints, 1, hints, stdin) == hints);
        lattice_begun = false;
        assert(lgf_mldsa_verify(dsa, signature + skew, size, pk + skew, dsa->pk_bytes, message,
                                message_size, context, context_size) == LGF_MLDSA_FORGED);
        puts(lattice_begun ? "" : "refused");
        free(signature), free(pk), free(message), free(context);
    }
}
