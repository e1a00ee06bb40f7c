/* Internal: the hqc core's steps on its one vector, for lib/hqc.h. All data may be secret.
 *
 * A step waits for the one before, and may return while the core still works on it. After an error
 * the steps do nothing, and lgf_hqc_vector_end reports it. */
#pragma once

#include <stddef.h>

#include "drivers/polymul.h"
#include "drivers/port.h"

LGF_BEGIN_DECLS

/* Drops any job, and begins with a vector of n zeros. */
void lgf_hqc_vector_start(uint32_t n);
void lgf_hqc_vector_clear(void);

/* These move the vector's first words, by DMA if the SoC has an engine and it is free. The bytes
 * may have any alignment, and polymul must be between jobs. */
void lgf_hqc_vector_add(const uint8_t *bytes, size_t words);
void lgf_hqc_vector_store(uint8_t *bytes, size_t words);
void lgf_hqc_vector_add_polymul(enum lgf_polymul_memory source, size_t words);
void lgf_hqc_vector_to_polymul(enum lgf_polymul_memory target, size_t words);
uint32_t lgf_hqc_vector_word(size_t index);

/* Each of these two needs a clear vector, and then its words: one for each position of noise, the
 * first first, or a key's candidates. A key passes over the candidates that earlier keys took since
 * the start. Their count is a multiple of LGF_HQC_CANDIDATE_GROUP. */
void lgf_hqc_vector_draw_noise(unsigned weight);
void lgf_hqc_vector_draw_key(unsigned count, unsigned weight);
void lgf_hqc_vector_put(uint32_t word);
/* The words that keccak squeezes next. */
void lgf_hqc_vector_put_keccak(size_t words);

/* `count` is the number of whole blocks that the vector has room for. Decoding spoils it, and its
 * symbols are then fetched. */
void lgf_hqc_vector_encode(const uint8_t *symbols, unsigned count, unsigned copies);
void lgf_hqc_vector_decode(unsigned copies);
void lgf_hqc_vector_symbols(uint8_t *symbols, unsigned count);

/* Looks for a set bit. The second call is non-zero if any test since the start found one. */
void lgf_hqc_vector_test(size_t words);
uint32_t lgf_hqc_vector_found(void);

/* The wipe takes a cycle a word. The first call starts it, and the second waits for it. A key whose
 * candidates ran out is LGF_ERROR_CORE. */
void lgf_hqc_vector_wipe(void);
int lgf_hqc_vector_end(void);

LGF_END_DECLS
