#include "drivers/dma.h"

#include "drivers/dma/engine.h"
#include "support/secret.h"

/* The engine's own pipeline leaves the streams still for a few cycles. */
enum { LEAST_PATIENCE = 16 };

INLINE bool among(uint32_t streams, unsigned number) {
    return number < 32 && streams >> number & 1;
}

INLINE bool whole_symbols(unsigned stream, size_t bytes) {
    return !(bytes & ~(SIZE_MAX << symbol_shift(stream)));
}

INLINE int check_streams(const struct lgf_dma_transfer *t) {
    size_t sent = t->in_bytes | t->relay_bytes, received = t->out_bytes | t->relay_bytes;
    if (t->sink | sent) {
        if (RARELY(!among(t->flags ? LGF_DMA_FLAGGED_SINKS : LGF_DMA_SINKS, t->sink)))
            return LGF_ERROR_UNSUPPORTED;
        if (RARELY(!whole_symbols(t->sink, sent | t->packet_bytes)))
            return LGF_ERROR_LENGTH;
    }
    if (t->source | received && RARELY(!among(LGF_DMA_SOURCES, t->source)))
        return LGF_ERROR_UNSUPPORTED;
    if (t->relay_bytes) {
        if (RARELY(symbol_shift(t->sink) != symbol_shift(t->source)))
            return LGF_ERROR_UNSUPPORTED;
        if (RARELY(t->in_bytes | t->out_bytes))
            return LGF_ERROR_RANGE;
    } else if (RARELY(!whole_symbols(t->source, received))) {
        return LGF_ERROR_LENGTH;
    }
    bool too_many = RARELY(t->status_count) && t->status_count > received_symbols(t);
    return too_many ? LGF_ERROR_LENGTH : LGF_OK;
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

volatile bool lgf_dma_reserved;

int lgf_dma_reserve(const struct lgf_dma_transfer *transfer) {
    int error = check_streams(transfer);
    if (!error)
        error = lgf_dma_check_buffers(transfer);
    return error ? error : lgf_dma_take();
}

void lgf_dma_release(void) {
    lgf_dma_reserved = false;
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
    lgf_dma_reserved = false;
    return stalled && quiet ? LGF_DMA_STALLED : LGF_OK;
}

INLINE int acknowledge(uint32_t state) {
    lgf_dma_acknowledge();
    return outcome_of(state);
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

int lgf_dma_start(const struct lgf_dma_transfer *transfer) {
    int error = lgf_dma_reserve(transfer);
    /* Once the engine runs, each miss of the CPU's waits for the bus. So nothing follows this. */
    return error ? error : launch(transfer, false);
}

int lgf_dma_run_reserved(const struct lgf_dma_transfer *transfer) {
    int outcome = launch(transfer, true);
    return LGF_HAS_DMA ? lgf_dma_wait() : outcome;
}

bool lgf_dma_reserve_ram(const void *ram, size_t words, bool written) {
    return (!ram || in_memory(ram, 4 * words, written)) && !lgf_dma_take();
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
    lgf_dma_reserved = false;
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
    while (!error && !(error = lgf_dma_take()))
        error = lgf_dma_run_reserved(&transfer);
    lgf_wipe(scrap, sizeof scrap);
    return error == LGF_DMA_STALLED ? LGF_OK : error;
}

bool lgf_dma_busy(void) {
    return STATE & LGF_DMA_STATE_BUSY;
}
