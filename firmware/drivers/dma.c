#include "drivers/dma.h"

#include "support/secret.h"

#if LGF_HAS_DMA
#include <generated/soc.h>
#include <irq.h>
#include <system.h>
#else
#define flush_cpu_dcache()
#endif
#if !LGF_HAS_DMA || !defined(CONFIG_CPU_HAS_INTERRUPT)
#define irq_getie() false
#endif

/* A transfer empties the data cache, so each load of a table or a saved register would miss. */
#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#define REGISTER_AT(index) LGF_BUS_REGISTER(LGF_DMA_BASE, 4 * (index))
#define REGISTER(name) REGISTER_AT(LGF_DMA_REGISTER_##name)
#define STATE REGISTER_AT(0)

/* Keeps the compiler from moving the buffers' loads and stores past this point. */
#define BARRIER() __asm__ volatile("" : : : "memory")

/* The engine's own pipeline leaves the streams still for a few cycles. */
enum { LEAST_PATIENCE = 16 };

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

INLINE bool words_in_memory(const uint32_t *words, size_t count, bool written) {
    return (uintptr_t)words % 4 == 0 && count <= SIZE_MAX / 4 &&
           in_memory(words, 4 * count, written);
}

INLINE bool among(uint32_t streams, unsigned number) {
    return number < 32 && streams >> number & 1;
}

/* The base-2 logarithm of a stream's bytes a symbol. */
INLINE unsigned symbol_shift(unsigned stream) {
    return (LGF_DMA_OVER_ONE_BYTE >> stream & 1) + (LGF_DMA_OVER_TWO_BYTES >> stream & 1);
}

INLINE size_t symbols(unsigned stream, size_t bytes) {
    return bytes >> symbol_shift(stream);
}

INLINE bool whole_symbols(unsigned stream, size_t bytes) {
    return !(bytes & ~(SIZE_MAX << symbol_shift(stream)));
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

INLINE int check(const struct lgf_dma_transfer *t) {
    size_t sent = t->in_bytes | t->relay_bytes, received = t->out_bytes | t->relay_bytes;
    if (t->sink | sent) {
        if (RARELY(!among(t->flags ? LGF_DMA_FLAGGED_SINKS : LGF_DMA_SINKS, t->sink)))
            return LGF_ERROR_UNSUPPORTED;
        if (RARELY(!whole_symbols(t->sink, sent | t->packet_bytes)))
            return LGF_ERROR_LENGTH;
        if (RARELY(t->in_bytes && !in_memory(t->in, t->in_bytes, false)))
            return LGF_DMA_BAD_ADDRESS;
        if (RARELY(t->flags) && sent && !words_in_memory(t->flags, flag_words(t), false))
            return LGF_DMA_BAD_ADDRESS;
    }
    if (t->source | received && RARELY(!among(LGF_DMA_SOURCES, t->source)))
        return LGF_ERROR_UNSUPPORTED;
    if (t->relay_bytes) {
        if (RARELY(symbol_shift(t->sink) != symbol_shift(t->source)))
            return LGF_ERROR_UNSUPPORTED;
        if (RARELY(t->in_bytes | t->out_bytes))
            return LGF_ERROR_RANGE;
    } else if (received) {
        if (RARELY(!whole_symbols(t->source, received)))
            return LGF_ERROR_LENGTH;
        if (RARELY(!in_memory(t->out, received, true)))
            return LGF_DMA_BAD_ADDRESS;
        if (RARELY(overtakes(t)))
            return LGF_ERROR_RANGE;
    }
    if (!RARELY(t->status_count))
        return LGF_OK;
    if (t->status_count > received_symbols(t))
        return LGF_ERROR_LENGTH;
    return words_in_memory(t->statuses, t->status_count, true) ? LGF_OK : LGF_DMA_BAD_ADDRESS;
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

/* Without the engine, the CPU keeps the engine's counts. */
struct progress {
    const uint8_t *in;
    uint8_t *out, *out_end;
    size_t in_size, out_size; /* of a symbol */
    size_t sent, packet_start, packet_symbols, to_send;
    size_t statuses;
};

static inline void offer(const struct lgf_dma_transfer *t, struct progress *p, uint32_t symbol) {
    uint32_t marks = p->sent == p->packet_start ? LGF_DMA_MARK_FIRST : 0;
    if (t->flags)
        marks |= (t->flags[p->sent / 32] >> p->sent % 32 & 1) * LGF_DMA_MARK_FLAG;
    p->sent++;
    if (p->sent == p->to_send || p->sent - p->packet_start == p->packet_symbols) {
        marks |= LGF_DMA_MARK_LAST;
        p->packet_start = p->sent;
    }
    REGISTER(MARKS) = marks;
    REGISTER(SYMBOL) = symbol;
}

static inline uint32_t take(const struct lgf_dma_transfer *t, struct progress *p, uint32_t state) {
    uint32_t symbol = REGISTER(SYMBOL);
    if (state & LGF_DMA_STATE_SOURCE_REPORTS && p->statuses < t->status_count)
        t->statuses[p->statuses++] = REGISTER(SIDEBAND);
    REGISTER(TAKE) = 0;
    return symbol;
}

INLINE uint32_t read_symbol(const uint8_t **in, size_t size) {
    uint32_t symbol = (*in)[0];
    for (size_t i = 1; i < size; i++)
        symbol |= (uint32_t)(*in)[i] << 8 * i;
    *in += size;
    return symbol;
}

INLINE void write_symbol(uint8_t **out, size_t size, uint32_t symbol) {
    (*out)[0] = symbol;
    for (size_t i = 1; i < size; i++)
        (*out)[i] = symbol >> 8 * i;
    *out += size;
}

/* How many of the next symbols have no mark and no flag. */
static size_t unmarked_symbols(const struct lgf_dma_transfer *t, const struct progress *p) {
    size_t in_packet = p->sent - p->packet_start, left = p->to_send - p->sent;
    if (!in_packet)
        return 0;
    if (p->packet_symbols && p->packet_symbols - in_packet < left)
        left = p->packet_symbols - in_packet;
    if (!t->flags)
        return left - 1;
    size_t count = 0, most = 32 - p->sent % 32;
    uint32_t flags = t->flags[p->sent / 32] >> p->sent % 32;
    while (flags && !(flags >> count & 1))
        count++;
    count = flags ? count : most;
    return count < left ? count : left - 1;
}

/* Nearly all symbols need no counts, marks or statuses. This moves such ones, of `size` bytes,
 * until another kind is due or the streams pause. */
INLINE void hurry(const struct lgf_dma_transfer *t, struct progress *p, size_t size) {
    enum { WAITS = LGF_DMA_STATE_SINK_WAITS, OFFERS = LGF_DMA_STATE_SOURCE_OFFERS };
    const uint8_t *in = p->in, *stop = in + size * unmarked_symbols(t, p);
    uint8_t *out = p->out, *end = p->out_end;
    if (in != stop) {
        REGISTER(MARKS) = 0;
        while (in != stop && !STATE)
            REGISTER(SYMBOL) = read_symbol(&in, size);
        const uint8_t *both = stop - in < end - out ? stop : in + (end - out);
        while (in != both && STATE == OFFERS) {
            uint32_t sent = read_symbol(&in, size), received = REGISTER(SYMBOL);
            REGISTER(TAKE) = 0;
            REGISTER(SYMBOL) = sent;
            write_symbol(&out, size, received);
        }
        p->sent += (in - p->in) / size;
        p->in = in;
    }
    for (uint32_t state = p->sent == p->to_send ? OFFERS : OFFERS | WAITS;
         out != end && STATE == state;) {
        uint32_t received = REGISTER(SYMBOL);
        REGISTER(TAKE) = 0;
        write_symbol(&out, size, received);
    }
    p->out = out;
}

/* Does the whole transfer. Returns false if the streams stalled. */
static bool feed(const struct lgf_dma_transfer *t, uint32_t patience) {
    enum { FEWEST_CYCLES_A_POLL = 4 };
    struct progress p = {
        .in = t->in,
        .out = t->out,
        .out_end = (uint8_t *)t->out + t->out_bytes,
        .in_size = 1u << symbol_shift(t->sink),
        .out_size = 1u << symbol_shift(t->source),
        .packet_symbols = symbols(t->sink, t->packet_bytes),
        .to_send = sent_symbols(t),
    };
    size_t alike = p.in_size == p.out_size && !t->relay_bytes ? p.in_size : 0;
    for (uint32_t idle_polls = 0; idle_polls <= patience / FEWEST_CYCLES_A_POLL; idle_polls++) {
        uint32_t state = STATE;
        bool moved = false;
        if (!(state & LGF_DMA_STATE_SINK_WAITS)) {
            if (p.sent == p.to_send) {
                if (p.out == p.out_end)
                    return p.statuses == t->status_count;
            } else if (!t->relay_bytes || state & LGF_DMA_STATE_SOURCE_OFFERS) {
                offer(t, &p, t->relay_bytes ? take(t, &p, state) : read_symbol(&p.in, p.in_size));
                moved = true;
            }
        }
        if (state & LGF_DMA_STATE_SOURCE_OFFERS && p.out != p.out_end) {
            write_symbol(&p.out, p.out_size, take(t, &p, state));
            moved = true;
        }
        if (!moved)
            continue;
        idle_polls = 0;
        if (alike == 1)
            hurry(t, &p, 1);
        else if (alike == 2 && LGF_DMA_OVER_ONE_BYTE != LGF_DMA_OVER_TWO_BYTES)
            hurry(t, &p, 2);
    }
    return false;
}

/* Set until the registers are written, since an interrupt handler may want the engine too. */
static volatile bool reserved;

INLINE int take_engine(void) {
    if (reserved)
        return LGF_ERROR_BUSY;
    reserved = true;
    if (!(STATE & (LGF_DMA_STATE_BUSY | LGF_DMA_STATE_ENDED)))
        return LGF_OK;
    reserved = false;
    return LGF_ERROR_BUSY;
}

int lgf_dma_reserve(const struct lgf_dma_transfer *transfer) {
    int error = check(transfer);
    return error ? error : take_engine();
}

void lgf_dma_release(void) {
    reserved = false;
}

/* Starts the reserved transfer. Without the engine it has then ended; if `quiet`, with no trace but
 * the value returned. */
static __attribute__((noinline)) int launch(const struct lgf_dma_transfer *transfer, bool quiet) {
    uint32_t patience = transfer->patience ? transfer->patience : LGF_DMA_DEFAULT_PATIENCE;
    if (patience < LEAST_PATIENCE)
        patience = LEAST_PATIENCE;
    bool stalled = false;
    BARRIER();
    /* The compiler would load each field again after each store to a register. */
    const struct lgf_dma_transfer t = *transfer;
    REGISTER(SINK) = t.sink;
    REGISTER(SOURCE) = t.source;
    if (LGF_HAS_DMA) {
        start_engine(&t, patience, quiet * LGF_DMA_START_QUIET);
    } else {
        stalled = !feed(&t, patience);
        BARRIER();
        REGISTER(END) = quiet ? 0 : LGF_DMA_STATE_ENDED | stalled * LGF_DMA_STATE_STALLED;
    }
    reserved = false;
    return stalled && quiet ? LGF_DMA_STALLED : LGF_OK;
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

INLINE int acknowledge(uint32_t state) {
    BARRIER();
    REGISTER(COLLECT) = 0;
    /* Stores are posted. Reading waits for that one, so the interrupt is low on return. */
    (void)STATE;
    return outcome_of(state);
}

/* VexRiscv starts the instruction after a jump that it takes, and can't abandon a flush. */
INLINE void empty_cache(void) {
    __asm__ volatile("nop");
    flush_cpu_dcache();
}

/* Emptying the data cache takes over a hundred cycles, so it is best done while the engine works.
 * Nothing here loads a line again, but an interrupt handler might. */
static __attribute__((noinline)) int collect(bool interruptible) {
    uint32_t state = STATE, writes = state & LGF_DMA_STATE_WROTE;
    if (writes && !interruptible)
        empty_cache();
    state = poll(state);
    if (writes && interruptible)
        empty_cache();
    return acknowledge(state);
}

int lgf_dma_wait_words(void) {
    return acknowledge(poll(STATE));
}

int lgf_dma_wait(void) {
    return collect(irq_getie());
}

int lgf_dma_hold(void) {
    return outcome_of(poll(STATE));
}

void lgf_dma_repeat(void *buffer, size_t bytes) {
    BARRIER();
    uint32_t in = give_buffer(LGF_DMA_CHANNEL_IN, buffer, bytes);
    REGISTER(START) = in | give_buffer(LGF_DMA_CHANNEL_OUT, buffer, bytes) | LGF_DMA_START_QUIET;
}

int lgf_dma_start(const struct lgf_dma_transfer *transfer) {
    int error = lgf_dma_reserve(transfer);
    /* Once the engine runs, each miss of the CPU's waits for the bus. So nothing follows this. */
    return error ? error : launch(transfer, false);
}

void lgf_dma_start_reserved(const struct lgf_dma_transfer *transfer) {
    launch(transfer, LGF_HAS_DMA);
}

int lgf_dma_run_reserved(const struct lgf_dma_transfer *transfer) {
    int outcome = launch(transfer, true);
    return LGF_HAS_DMA ? lgf_dma_wait() : outcome;
}

bool lgf_dma_reserve_ram(const void *ram, size_t words, bool written) {
    return (!ram || in_memory(ram, 4 * words, written)) && !take_engine();
}

void lgf_dma_start_words(unsigned sink, unsigned source, const void *ram, size_t words) {
    BARRIER();
    settle_stores();
    REGISTER(SINK) = sink;
    REGISTER(SOURCE) = source;
    REGISTER(IN_SYMBOLS) = sink ? words : 0;
    REGISTER(PACKET_SYMBOLS) = 0;
    REGISTER(OUT_SYMBOLS) = source ? words : 0;
    REGISTER(PATIENCE) = LGF_DMA_DEFAULT_PATIENCE;
    unsigned channel = sink ? LGF_DMA_CHANNEL_IN : LGF_DMA_CHANNEL_OUT;
    uint32_t start = ram ? give_buffer(channel, ram, 4 * words) : prepare_relay();
    REGISTER(START) = start | LGF_DMA_START_QUIET;
    reserved = false;
}

int lgf_dma_run(const struct lgf_dma_transfer *transfer) {
    int error = lgf_dma_reserve(transfer);
    return error ? error : lgf_dma_run_reserved(transfer);
}

int lgf_dma_drain(unsigned source) {
    enum { PATIENCE = 256 };
    uint32_t scrap[16];
    const struct lgf_dma_transfer transfer = {
        .source = source, .out = scrap, .out_bytes = sizeof scrap, .patience = PATIENCE};
    /* The other checks would link much code that a driver of whole words has no use for. */
    int error = among(LGF_DMA_SOURCES, source) ? LGF_OK : LGF_ERROR_UNSUPPORTED;
    if (!error && !in_memory(scrap, sizeof scrap, true))
        error = LGF_DMA_BAD_ADDRESS;
    while (!error && !(error = take_engine()))
        error = lgf_dma_run_reserved(&transfer);
    lgf_wipe(scrap, sizeof scrap);
    return error == LGF_DMA_STALLED ? LGF_OK : error;
}

bool lgf_dma_busy(void) {
    return STATE & LGF_DMA_STATE_BUSY;
}
