/* Internal: the steps of a transfer, inline. A driver that vouches for its streams and lengths
 * calls them with a struct of its own, and the compiler drops what the zero fields don't need:
 *
 *   check_buffers, take, begin, await, { go_on, await }..., acknowledge
 *
 * That takes the engine itself, and raises no interrupt. */
#pragma once

#include "drivers/dma.h"
#include "drivers/interrupts.h"
#include "support/hints.h"

#if LGF_HAS_DMA
#include <system.h>
#else
#define flush_cpu_dcache()
#endif

#define REGISTER_AT(index) LGF_BUS_REGISTER(LGF_DMA_BASE, 4 * (index))
#define REGISTER(name) REGISTER_AT(LGF_DMA_REGISTER_##name)
#define STATE REGISTER_AT(0)

/* Keeps the compiler from moving the buffers' loads and stores past this point. */
#define BARRIER() __asm__ volatile("" : : : "memory")

static const struct region {
    uint32_t origin, size;
    bool writable;
} regions[] = LGF_DMA_REGIONS;

INLINE bool in_memory(const void *buffer, size_t bytes, bool written) {
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof regions / sizeof *regions; i++) {
        uintptr_t offset = (uintptr_t)buffer - regions[i].origin;
        if ((regions[i].writable || !written) && offset < regions[i].size &&
            bytes <= regions[i].size - offset)
            return true;
    }
    return false;
}

static __attribute__((noinline, unused)) bool words_in_memory(const uint32_t *words, size_t count,
                                                              bool written) {
    return (uintptr_t)words % 4 == 0 && count <= SIZE_MAX / 4 &&
           in_memory(words, 4 * count, written);
}

/* The base-2 logarithm of a stream's bytes a symbol. */
INLINE unsigned symbol_shift(unsigned stream) {
    return (LGF_DMA_OVER_ONE_BYTE >> stream & 1) + (LGF_DMA_OVER_TWO_BYTES >> stream & 1);
}

INLINE size_t symbols(unsigned stream, size_t bytes) {
    return bytes >> symbol_shift(stream);
}

INLINE size_t sent_symbols(const struct lgf_dma_transfer *t) {
    return symbols(t->sink, t->in_bytes | t->relay_bytes);
}

INLINE size_t received_symbols(const struct lgf_dma_transfer *t) {
    return symbols(t->source, t->out_bytes | t->relay_bytes);
}

INLINE size_t flag_words(const struct lgf_dma_transfer *t) {
    return (sent_symbols(t) + 31) / 32;
}

/* Whether the output is bound to overwrite input that has yet to be read. */
INLINE bool overtakes(const struct lgf_dma_transfer *t) {
    uintptr_t in = (uintptr_t)t->in, in_end = in + t->in_bytes;
    uintptr_t out = (uintptr_t)t->out, out_end = out + t->out_bytes;
    return t->in_bytes && in < out_end && out < in_end && (out > in || out_end > in_end);
}

INLINE int lgf_dma_check_buffers(const struct lgf_dma_transfer *t) {
    if (RARELY(t->in_bytes && !in_memory(t->in, t->in_bytes, false)))
        return LGF_DMA_BAD_ADDRESS;
    if (RARELY(t->flags) && sent_symbols(t) && !words_in_memory(t->flags, flag_words(t), false))
        return LGF_DMA_BAD_ADDRESS;
    if (t->out_bytes) {
        if (RARELY(!in_memory(t->out, t->out_bytes, true)))
            return LGF_DMA_BAD_ADDRESS;
        if (RARELY(overtakes(t)))
            return LGF_ERROR_RANGE;
    }
    if (RARELY(t->status_count) && !words_in_memory(t->statuses, t->status_count, true))
        return LGF_DMA_BAD_ADDRESS;
    return LGF_OK;
}

/* Returns the channel's bit for START, or 0 if it has nothing to move. */
INLINE uint32_t give_buffer(unsigned channel, const void *buffer, size_t bytes) {
    if (!bytes)
        return 0;
    REGISTER_AT(LGF_DMA_REGISTER_FIRST + channel) = (uintptr_t)buffer;
    REGISTER_AT(LGF_DMA_REGISTER_LAST + channel) = (uintptr_t)buffer + bytes - 1;
    return 1u << channel;
}

INLINE void settle_stores(void) {
#ifdef LGF_DMA_OWN_PORT_ORIGIN
    /* The engine could overtake stores that still wait in the CPU's own port to DRAM. A load that
     * misses the cache follows them through it. */
    flush_cpu_dcache();
    (void)*(volatile uint32_t *)LGF_DMA_OWN_PORT_ORIGIN;
#endif
}

/* Returns its bit for START. Both rings start at a word's first byte. */
INLINE uint32_t prepare_relay(void) {
    REGISTER_AT(LGF_DMA_REGISTER_FIRST + LGF_DMA_CHANNEL_IN) = 0;
    REGISTER_AT(LGF_DMA_REGISTER_FIRST + LGF_DMA_CHANNEL_OUT) = 0;
    return LGF_DMA_START_RELAY;
}

INLINE void start_engine(const struct lgf_dma_transfer *t, uint32_t patience, uint32_t start) {
    settle_stores();
    if (t->relay_bytes)
        start |= prepare_relay();
    REGISTER(IN_SYMBOLS) = sent_symbols(t);
    REGISTER(PACKET_SYMBOLS) = symbols(t->sink, t->packet_bytes);
    REGISTER(OUT_SYMBOLS) = received_symbols(t);
    REGISTER(PATIENCE) = patience;
    start |= give_buffer(LGF_DMA_CHANNEL_IN, t->in, t->in_bytes);
    start |= give_buffer(LGF_DMA_CHANNEL_OUT, t->out, t->out_bytes);
    if (LGF_DMA_FLAGGED_SINKS && RARELY(t->flags))
        start |= give_buffer(LGF_DMA_CHANNEL_FLAGS, t->flags, 4 * flag_words(t));
    if (RARELY(t->status_count))
        start |= give_buffer(LGF_DMA_CHANNEL_STATUSES, t->statuses, 4 * t->status_count);
    REGISTER(START) = start;
}

/* Set until the registers are written, since an interrupt handler may want the engine too. */
extern volatile bool lgf_dma_reserved;

INLINE int lgf_dma_take(void) {
    if (lgf_dma_reserved)
        return LGF_ERROR_BUSY;
    lgf_dma_reserved = true;
    if (!(STATE & (LGF_DMA_STATE_BUSY | LGF_DMA_STATE_ENDED)))
        return LGF_OK;
    lgf_dma_reserved = false;
    return LGF_ERROR_BUSY;
}

/* Only these CPUs are sure to count cycles. On others, each moment has already come. */
#if defined(CONFIG_CPU_TYPE_VEXRISCV) && defined(CONFIG_CPU_VARIANT_FULL)
INLINE uint32_t moment_after(uint32_t cycles) {
    uint32_t now;
    __asm__ volatile("csrr %0, cycle" : "=r"(now));
    return now + cycles;
}

INLINE bool has_come(uint32_t moment) {
    return (int32_t)(moment_after(0) - moment) >= 0;
}
#else
#define moment_after(cycles) ((void)(cycles), 0)
#define has_come(moment) ((void)(moment), true)
#endif

/* A store that interrupts the engine costs more than one that comes after it. */
INLINE void lgf_dma_yield(uint32_t due) {
    BARRIER();
    while (!has_come(due)) {
    }
    BARRIER();
}

/* The earliest moment at which the bus can have moved the data, at two cycles a word and one more
 * for each run of 16. */
INLINE uint32_t due_of(const struct lgf_dma_transfer *t) {
    size_t bytes = t->in_bytes + t->out_bytes;
    return moment_after(bytes / 2 + bytes / 64);
}

/* Returns when the transfer is due. */
INLINE uint32_t lgf_dma_begin(const struct lgf_dma_transfer *t) {
    BARRIER();
    REGISTER(SINK) = t->sink;
    REGISTER(SOURCE) = t->source;
    start_engine(t, LGF_DMA_DEFAULT_PATIENCE, LGF_DMA_START_QUIET);
    lgf_dma_reserved = false;
    return due_of(t);
}

/* The same for a later transfer, which keeps the first one's `packet_bytes` and has no flags. Both
 * streams have symbols of so many bytes. */
INLINE uint32_t lgf_dma_go_on(const struct lgf_dma_transfer *t, size_t symbol_bytes) {
    BARRIER();
    settle_stores();
    if (t->in_bytes)
        REGISTER(SINK) = t->sink, REGISTER(IN_SYMBOLS) = t->in_bytes / symbol_bytes;
    REGISTER(SOURCE) = t->source, REGISTER(OUT_SYMBOLS) = t->out_bytes / symbol_bytes;
    uint32_t start = give_buffer(LGF_DMA_CHANNEL_IN, t->in, t->in_bytes);
    start |= give_buffer(LGF_DMA_CHANNEL_OUT, t->out, t->out_bytes);
    start |= give_buffer(LGF_DMA_CHANNEL_STATUSES, t->statuses, 4 * t->status_count);
    REGISTER(START) = start | LGF_DMA_START_QUIET;
    return due_of(t);
}

/* Each poll takes the bus from the engine, and each pause delays the news of the end. Pauses that
 * grow evenly keep both losses near the square root of the transfer's time. */
INLINE uint32_t poll(uint32_t state) {
    for (unsigned pause = 0; state & LGF_DMA_STATE_BUSY; pause++, state = STATE)
        for (unsigned i = 0; i < pause; i++)
            BARRIER();
    return state;
}

INLINE int outcome_of(uint32_t state) {
    if (RARELY(state & LGF_DMA_STATE_BAD_ADDRESS))
        return LGF_DMA_BAD_ADDRESS;
    return RARELY(state & LGF_DMA_STATE_STALLED) ? LGF_DMA_STALLED : LGF_OK;
}

/* VexRiscv starts the instruction after a jump that it takes, and can't abandon a flush. */
INLINE void empty_cache(void) {
    __asm__ volatile("nop");
    flush_cpu_dcache();
}

/* Waits for the end, and leaves the bus alone until it is `due`. The engine is still the caller's.
 * The CPU may read stale output, unless this or a later wait `refreshes` its cache.
 *
 * Inlined, it might load a spilled register, and with it a stale line of the output. Each driver
 * has a copy, as one far away would share lines of the instruction cache with its caller. */
static __attribute__((noinline, noclone, unused)) int lgf_dma_await(uint32_t due, bool refreshes) {
    enum { WIPING_CYCLES = 17 };
    bool interruptible = irq_getie();
    if (refreshes && !interruptible)
        empty_cache();
    lgf_dma_yield(due + WIPING_CYCLES);
    uint32_t state = poll(STATE);
    if (RARELY(refreshes && interruptible))
        empty_cache();
    BARRIER();
    return outcome_of(state);
}

INLINE void lgf_dma_acknowledge(void) {
    BARRIER();
    REGISTER(COLLECT) = 0;
    /* Stores are posted. Reading waits for that one, so the interrupt is low on return. */
    (void)STATE;
}

/* Without the engine, or where memory is short, the next two are the library's calls. */
#if LGF_HAS_DMA && !defined(__OPTIMIZE_SIZE__)
INLINE int lgf_dma_reserve_vouched(const struct lgf_dma_transfer *t) {
    int error = lgf_dma_check_buffers(t);
    return RARELY(error) ? error : lgf_dma_take();
}

INLINE int lgf_dma_run_vouched(const struct lgf_dma_transfer *t, bool writes) {
    int error = lgf_dma_await(lgf_dma_begin(t), writes);
    lgf_dma_acknowledge();
    return error;
}
#else
#define lgf_dma_reserve_vouched lgf_dma_reserve
#define lgf_dma_run_vouched(t, writes) lgf_dma_run_reserved(t)
#endif
