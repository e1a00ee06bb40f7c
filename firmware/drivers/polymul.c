#include "drivers/polymul.h"

#include <stdbool.h>

#include "drivers/dma.h"

typedef uint32_t __attribute__((may_alias)) aligned_word;
typedef uint32_t __attribute__((may_alias, aligned(1))) unaligned_word;

/* Words moved in a group, so that no store waits for its own load. */
enum { BURST = 4 };

/* Below these, the CPU is done before the DMA engine is set up. */
enum { LEAST_DMA_BYTES_IN = 384, LEAST_DMA_BYTES_OUT = 192, LEAST_UNALIGNED_DMA_BYTES = 80 };

/* As the core last accepted it. */
static uint32_t length;
/* Flags that were read, and so cleared, since the last wait. */
static uint32_t unreported;
/* The mode of a product that waits for a transfer into B to follow, or 0. */
static uint32_t follower;

void lgf_polymul_start_with_b(uint32_t mode) {
    follower = mode | LGF_POLYMUL_MODE_FOLLOW;
}

void lgf_polymul_b_loaded(void) {
    if (follower)
        lgf_polymul_start(follower);
    follower = 0;
}

static void move_words(volatile aligned_word *to, const volatile aligned_word *from, size_t count) {
    for (const volatile aligned_word *end = from + count / BURST * BURST; from != end;) {
        uint32_t first = from[0], second = from[1], third = from[2], fourth = from[3];
        to[0] = first, to[1] = second, to[2] = third, to[3] = fourth;
        from += BURST, to += BURST;
    }
    for (count %= BURST; count; count--)
        *to++ = *from++;
}

/* These two go round a reserved transfer, whose sink or source stands for words of the window. */

static inline bool open_transfer(bool inwards, const volatile void *place, size_t words) {
    uint32_t first = ((uintptr_t)place - (uintptr_t)LGF_POLYMUL_WINDOW) / 4;
    uint32_t last = first + words - 1;
    if (!(inwards ? lgf_polymul_op_receive(first, last) : lgf_polymul_op_send(first, last))) {
        lgf_dma_release();
        return false;
    }
    if (inwards && 4 * first / LGF_POLYMUL_OPERAND_BYTES == LGF_POLYMUL_B)
        lgf_polymul_b_loaded();
    return true;
}

static __attribute__((cold, noinline)) void abandon_transfer(bool inwards) {
    lgf_polymul_op_stop();
    /* Stores are posted. */
    (void)lgf_polymul_op_moving();
    if (!inwards)
        lgf_dma_drain(LGF_POLYMUL_STREAM_SOURCE);
}

static inline int close_transfer(bool inwards, int error) {
    if (error)
        abandon_transfer(inwards);
    /* The last words may still be crossing to the core's clock. */
    while (inwards && lgf_polymul_op_moving()) {
    }
    return error;
}

static int run_words(unsigned sink, unsigned source, const void *ram, const volatile void *place,
                     size_t words) {
    bool inwards = sink && sink == LGF_POLYMUL_STREAM_SINK;
    if (!open_transfer(inwards, place, words))
        return LGF_ERROR_BUSY;
    return close_transfer(inwards, lgf_dma_run_words(sink, source, ram, words));
}

/* The CPU takes over three times as long with words that aren't aligned. */
static bool reserves_dma(unsigned sink, unsigned source, const void *ram, size_t size) {
    size_t least = (uintptr_t)ram % 4 ? LEAST_UNALIGNED_DMA_BYTES
                   : sink             ? LEAST_DMA_BYTES_IN
                                      : LEAST_DMA_BYTES_OUT;
    return size >= least && lgf_dma_reserve_words(sink, source, ram, size / 4);
}

/* LGF_ERROR_BUSY during a job, when the window would drop writes and give nothing of use. */
static int check_idle(void) {
    uint32_t status = lgf_polymul_op_status(), busy = status & LGF_STATUS_BUSY;
    unreported |= busy ? status | LGF_STATUS_COLLISION : status;
    return busy ? LGF_ERROR_BUSY : LGF_OK;
}

/* These two move whole words of the window. The CPU does it if the engine refuses: it may be in
 * use, or the buffer out of its reach. */

static int load_words(volatile void *to, const uint8_t *from, size_t size) {
    if (reserves_dma(LGF_POLYMUL_STREAM_SINK, 0, from, size))
        return run_words(LGF_POLYMUL_STREAM_SINK, 0, from, to, size / 4);
    if ((uintptr_t)from % 4 == 0)
        move_words(to, (const aligned_word *)from, size / 4);
    else
        for (size_t i = 0; i < size / 4; i++)
            ((volatile aligned_word *)to)[i] = ((const unaligned_word *)from)[i];
    return LGF_OK;
}

static int store_words(uint8_t *to, const volatile void *from, size_t size) {
    if (reserves_dma(0, LGF_POLYMUL_STREAM_SOURCE, to, size))
        return run_words(0, LGF_POLYMUL_STREAM_SOURCE, to, from, size / 4);
    if ((uintptr_t)to % 4 == 0)
        move_words((aligned_word *)to, from, size / 4);
    else
        for (size_t i = 0; i < size / 4; i++)
            ((unaligned_word *)to)[i] = ((const volatile aligned_word *)from)[i];
    return LGF_OK;
}

static volatile uint8_t *byte_at(enum lgf_polymul_memory memory, size_t offset) {
    return (volatile uint8_t *)lgf_polymul_words(memory) + offset;
}

int lgf_polymul_load(enum lgf_polymul_memory target, size_t offset, const void *bytes,
                     size_t size) {
    if (!lgf_polymul_fits(target, offset, size))
        return LGF_ERROR_RANGE;
    if (check_idle())
        return LGF_ERROR_BUSY;
    volatile uint8_t *to = byte_at(target, offset);
    const uint8_t *from = bytes;
    for (; size && (uintptr_t)to % 4; size--)
        *to++ = *from++;
    /* The run comes last, since a product may begin with it. */
    for (; size % 4; size--)
        to[size - 1] = from[size - 1];
    return load_words(to, from, size);
}

int lgf_polymul_store(void *bytes, enum lgf_polymul_memory source, size_t offset, size_t size) {
    if (!lgf_polymul_fits(source, offset, size))
        return LGF_ERROR_RANGE;
    if (check_idle())
        return LGF_ERROR_BUSY;
    const volatile uint8_t *from = byte_at(source, offset);
    uint8_t *to = bytes;
    for (; size && (uintptr_t)from % 4; size--)
        *to++ = *from++;
    size_t done = size & ~(size_t)3;
    int error = store_words(to, from, done);
    for (; done < size; done++)
        to[done] = from[done];
    return error;
}

static int relay(const struct lgf_dma_transfer *transfer, bool inwards,
                 enum lgf_polymul_memory memory, size_t offset) {
    size_t size = transfer->relay_bytes;
    if (!lgf_polymul_fits(memory, offset, size))
        return LGF_ERROR_RANGE;
    if ((offset | size) % 4)
        return LGF_ERROR_LENGTH;
    /* The core's own two streams are never open together. */
    bool to_itself =
        transfer->sink == LGF_POLYMUL_STREAM_SINK && transfer->source == LGF_POLYMUL_STREAM_SOURCE;
    if (!LGF_DMA_SINKS || to_itself)
        return LGF_ERROR_UNSUPPORTED;
    if (!size)
        return LGF_OK;
    int error = lgf_dma_reserve(transfer);
    if (error)
        return error;
    if (!open_transfer(inwards, byte_at(memory, offset), size / 4))
        return LGF_ERROR_BUSY;
    return close_transfer(inwards, lgf_dma_run_reserved(transfer));
}

int lgf_polymul_load_stream(enum lgf_polymul_memory target, size_t offset, unsigned source,
                            size_t size) {
    const struct lgf_dma_transfer transfer = {
        .sink = LGF_POLYMUL_STREAM_SINK, .source = source, .relay_bytes = size};
    return relay(&transfer, true, target, offset);
}

int lgf_polymul_store_stream(unsigned sink, enum lgf_polymul_memory source, size_t offset,
                             size_t size, size_t packet_bytes) {
    const struct lgf_dma_transfer transfer = {.sink = sink,
                                              .packet_bytes = packet_bytes,
                                              .source = LGF_POLYMUL_STREAM_SOURCE,
                                              .relay_bytes = size};
    return relay(&transfer, false, source, offset);
}

int lgf_polymul_run_relay(unsigned sink, unsigned source, enum lgf_polymul_memory memory,
                          size_t offset, size_t words) {
    return run_words(sink, source, NULL, byte_at(memory, offset), words);
}

int lgf_polymul_wait(void) {
    uint32_t status, flags = unreported;
    unreported = 0;
    do
        flags |= status = lgf_polymul_op_status();
    while (status & LGF_STATUS_BUSY);
    return lgf_status_error(flags);
}

int lgf_polymul_begin(uint32_t p) {
    follower = 0;
    lgf_polymul_wait();
    lgf_polymul_op_length(p);
    int error = lgf_polymul_wait();
    if (!error)
        length = p;
    return error;
}

uint32_t lgf_polymul_cycles(void) {
    return lgf_polymul_op_cycles();
}

int lgf_polymul_start_wipe(void) {
    int earlier = lgf_polymul_wait();
    /* The bus adapter still holds the last position. */
    LGF_BUS_REGISTER(LGF_POLYMUL_BASE, LGF_BUS_OPERAND_B) = 0;
    lgf_polymul_op_wipe();
    return earlier;
}

int lgf_polymul_wipe(void) {
    int earlier = lgf_polymul_start_wipe(), error = lgf_polymul_wait();
    return earlier ? earlier : error;
}

int lgf_polymul_clear(enum lgf_polymul_memory target) {
    lgf_polymul_op_clear(target);
    return lgf_polymul_wait();
}

/* The operand that names two memories; or, for a bad one, a value that the core refuses. */
static uint32_t route(enum lgf_polymul_memory target, enum lgf_polymul_memory source) {
    if (target > LGF_POLYMUL_RESULT || source > LGF_POLYMUL_RESULT)
        return UINT32_MAX;
    return source << LGF_POLYMUL_MEMORY_BITS | target;
}

int lgf_polymul_copy(enum lgf_polymul_memory target, enum lgf_polymul_memory source) {
    lgf_polymul_op_copy(route(target, source));
    return lgf_polymul_wait();
}

int lgf_polymul_add(enum lgf_polymul_memory source) {
    lgf_polymul_op_add(source);
    return lgf_polymul_wait();
}

int lgf_polymul_permute(enum lgf_polymul_memory target, enum lgf_polymul_memory source,
                        uint32_t k) {
    uint32_t p = length;
    if (k >= p)
        return LGF_ERROR_RANGE;
    /* The core gathers, so it needs 1 / k mod p. Euclid keeps remainder = factor * k mod p. */
    int32_t remainder = p, factor = 0, next_remainder = k, next_factor = 1;
    while (next_remainder) {
        int32_t quotient = remainder / next_remainder;
        int32_t new_remainder = remainder - quotient * next_remainder;
        int32_t new_factor = factor - quotient * next_factor;
        remainder = next_remainder, factor = next_factor;
        next_remainder = new_remainder, next_factor = new_factor;
    }
    if (remainder != 1)
        return LGF_ERROR_RANGE;
    lgf_polymul_op_permute(route(target, source), factor < 0 ? factor + p : (uint32_t)factor);
    return lgf_polymul_wait();
}

/* These two move a polynomial of one bit or more, with zeros above it in its last word. */

static int load_bits(enum lgf_polymul_memory target, const uint32_t *from, uint32_t bits) {
    volatile uint32_t *to = lgf_polymul_words(target);
    size_t last = (bits - 1) / 32;
    to[last] = from[last] & UINT32_MAX >> -bits % 32;
    return load_words(to, (const uint8_t *)from, 4 * last);
}

static int store_bits(uint32_t *to, uint32_t bits) {
    const volatile uint32_t *from = lgf_polymul_words(LGF_POLYMUL_RESULT);
    size_t last = (bits - 1) / 32;
    int error = store_words((uint8_t *)to, from, 4 * last);
    to[last] = from[last] & UINT32_MAX >> -bits % 32;
    return error;
}

static int multiply(uint32_t *result, uint32_t result_bits, const uint32_t *a, uint32_t a_bits,
                    const uint32_t *b, uint32_t b_bits, uint32_t mode) {
    int error = load_bits(LGF_POLYMUL_A, a, a_bits);
    if (error)
        return error;
    lgf_polymul_start_with_b(mode);
    error = load_bits(LGF_POLYMUL_B, b, b_bits);
    lgf_polymul_b_loaded();
    int misuse = lgf_polymul_wait();
    if (!error)
        error = misuse;
    return error ? error : store_bits(result, result_bits);
}

int lgf_polymul_mul(uint32_t *result, const uint32_t *a, const uint32_t *b, uint32_t p) {
    int error = lgf_polymul_begin(p);
    return error ? error : multiply(result, p, a, p, b, p, LGF_POLYMUL_MODE_CYCLIC);
}

int lgf_polymul_clmul(uint32_t *result, const uint32_t *a, uint32_t a_bits, const uint32_t *b,
                      uint32_t b_bits) {
    if (!a_bits || !b_bits)
        return LGF_ERROR_RANGE;
    int error = lgf_polymul_begin(a_bits > b_bits ? a_bits : b_bits);
    if (!error && a_bits != b_bits)
        error = lgf_polymul_clear(a_bits < b_bits ? LGF_POLYMUL_A : LGF_POLYMUL_B);
    if (error)
        return error;
    return multiply(result, a_bits + b_bits, a, a_bits, b, b_bits, LGF_POLYMUL_MODE_FULL);
}
