/* Internal: words in byte strings of any alignment. Time depends on the alignment alone. */
#pragma once

#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) lgf_aliased_word;

/* These three are for loops that have tested the alignment once. Without volatile, GCC sees that
 * both loads give one value, and keeps either for both cases. */
static inline __attribute__((always_inline)) uint32_t lgf_load_aligned(const uint8_t *bytes) {
    return *(const volatile lgf_aliased_word *)bytes;
}

static inline __attribute__((always_inline)) uint32_t lgf_load_bytes(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline __attribute__((always_inline)) void lgf_store_bytes(uint8_t *bytes, uint32_t word) {
    bytes[0] = word, bytes[1] = word >> 8, bytes[2] = word >> 16, bytes[3] = word >> 24;
}

static inline uint32_t lgf_load_le32(const uint8_t *bytes) {
    if ((uintptr_t)bytes % 4 == 0)
        return lgf_load_aligned(bytes);
    return lgf_load_bytes(bytes);
}

static inline void lgf_store_le32(uint8_t *bytes, uint32_t word) {
    if ((uintptr_t)bytes % 4 == 0)
        *(lgf_aliased_word *)bytes = word;
    else
        lgf_store_bytes(bytes, word);
}
