// Drives one core under Verilator, for testbench.py.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "Vbench.h"
#include "verilated.h"

// The pins of one of the core's streams. EACH_STREAM lists them.
struct Pins {
    CData &valid, &ready;
    void *payload; // in limbs of 64 bits, the lowest first
    bool incoming;
    int bits;

    size_t limbs() const {
        return (bits + 63) / 64;
    }
};

struct Bench {
    VerilatedContext context;
    Vbench *top;
    std::vector<Pins> streams;
    uint64_t cycles = 0, done_pulses = 0;
    std::mt19937_64 noise; // for payloads that aren't valid

    void settle() {
        top->clk = 0;
        top->eval();
    }

    void edge() {
        done_pulses += top->done && !top->rst;
        top->clk = 1;
        top->eval();
        cycles++;
    }

    void tick() {
        settle();
        edge();
    }
};

struct Request {
    uint32_t op, a, b;
};

// What to send or receive on a stream. `moved` counts the payloads that have passed.
struct Transfer {
    uint64_t *payloads, *cycles;
    size_t count, moved;
    double stall;
};

enum Outcome { ANSWERED, TIMED_OUT, RESPONSE_CHANGED, RESPONSE_UNASKED, STUCK, PAYLOAD_CHANGED };

static void quiet_streams(Bench *bench) {
    for (Pins &pins : bench->streams)
        (pins.incoming ? pins.valid : pins.ready) = 0;
}

extern "C" {

void bench_reset(Bench *bench) {
    Vbench *top = bench->top;
    top->request_valid = top->response_ready = top->r_en = top->w_en = 0;
    quiet_streams(bench);
    top->rst = 1;
    bench->tick();
    top->rst = 0;
}

Bench *bench_open(int seed) {
    Bench *bench = new Bench;
    bench->context.randReset(2);
    bench->context.randSeed(seed);
    bench->noise.seed(seed);
    Verilated::threadContextp(&bench->context);
    bench->top = new Vbench(&bench->context);
#define ADD_STREAM(name, incoming, bits)                                                           \
    bench->streams.push_back({bench->top->name##_valid, bench->top->name##_ready,                  \
                              &bench->top->name##_payload, incoming, bits});
    EACH_STREAM(ADD_STREAM)
    return bench;
}

void bench_close(Bench *bench) {
    delete bench->top;
    delete bench;
}

uint64_t bench_cycles(Bench *bench) {
    return bench->cycles;
}

uint64_t bench_done_pulses(Bench *bench) {
    return bench->done_pulses;
}

uint64_t bench_status(Bench *bench) {
    bench->settle();
    return bench->top->status;
}

// Stops early once the status has none of the bits of `while_status`, if it names any.
void bench_tick(Bench *bench, uint64_t cycles, int while_status) {
    while (cycles--) {
        bench->settle();
        if (while_status && !(bench->top->status & while_status))
            return;
        bench->edge();
    }
}

// With `abandon`, returns as soon as the last request is accepted.
int bench_run(Bench *bench, const Request *requests, uint32_t *responses, size_t count,
              double stall, uint32_t seed, uint64_t patience, int abandon) {
    Vbench *top = bench->top;
    std::mt19937 random(seed);
    std::bernoulli_distribution stalls(stall);
    size_t sent = 0, received = 0;
    uint64_t waited = 0;
    bool held = false;
    while ((abandon ? sent : received) < count) {
        if (!top->request_valid) {
            top->request_valid = sent < count && !stalls(random);
            // The CPU shows other instructions' fields between requests.
            auto word = [&] { return uint32_t(bench->noise()); };
            Request noise = {word(), word(), word()};
            const Request &request = top->request_valid ? requests[sent] : noise;
            top->op = request.op % (1 << OPERATION_BITS);
            top->a = request.a;
            top->b = request.b;
        }
        top->response_ready = !stalls(random);
        bench->settle();
        bool accepted = top->request_valid && top->request_ready;
        if (held && (!top->response_valid || top->result != responses[received]))
            return RESPONSE_CHANGED;
        sent += accepted;
        if (top->response_valid) {
            if (received == sent)
                return RESPONSE_UNASKED;
            responses[received] = top->result;
            held = !top->response_ready;
            received += top->response_ready;
            waited = 0;
        }
        bench->edge();
        if (accepted)
            top->request_valid = 0;
        if (++waited > patience)
            return TIMED_OUT;
    }
    top->response_ready = 0;
    return ANSWERED;
}

// Runs until every transfer is complete, or for `limit` cycles.
int bench_exchange(Bench *bench, Transfer *transfers, uint32_t seed, uint64_t patience,
                   uint64_t limit) {
    std::mt19937_64 random(seed);
    auto stalls = [&](double chance) { return chance && random() * 0x1p-64 < chance; };
    size_t streams = bench->streams.size(), left = 0;
    for (size_t i = 0; i < streams; i++)
        left += transfers[i].count;
    // Whether each stream's payload was offered in the last cycle, and not taken.
    std::vector<char> waits(streams);
    int outcome = ANSWERED;
    for (uint64_t idle = 0; left && limit && !outcome; limit--) {
        for (size_t i = 0; i < streams; i++) {
            Pins &pins = bench->streams[i];
            Transfer &transfer = transfers[i];
            bool goes = transfer.moved < transfer.count && !stalls(transfer.stall);
            if (!pins.incoming) {
                pins.ready = goes;
            } else if (!waits[i]) {
                pins.valid = goes;
                for (size_t limbs = pins.limbs(), n = 0; n < limbs; n++) {
                    uint64_t limb =
                        goes ? transfer.payloads[transfer.moved * limbs + n] : bench->noise();
                    if (n == limbs - 1)
                        limb &= ~0ull >> (64 * limbs - pins.bits);
                    memcpy(static_cast<char *>(pins.payload) + n * sizeof limb, &limb, sizeof limb);
                }
            }
        }
        bench->settle();
        for (size_t i = 0; i < streams; i++) {
            Pins &pins = bench->streams[i];
            Transfer &transfer = transfers[i];
            if (transfer.moved == transfer.count)
                continue;
            if (!pins.incoming) {
                uint64_t *payload = transfer.payloads + transfer.moved * pins.limbs();
                size_t size = pins.limbs() * sizeof *payload;
                if (waits[i] && (!pins.valid || memcmp(payload, pins.payload, size)))
                    outcome = PAYLOAD_CHANGED;
                memcpy(payload, pins.payload, size);
            }
            waits[i] = pins.valid && !pins.ready;
            if (pins.valid && pins.ready) {
                transfer.cycles[transfer.moved++] = bench->cycles;
                left--, idle = 0;
            }
        }
        bench->edge();
        if (++idle > patience)
            outcome = STUCK;
    }
    quiet_streams(bench);
    return outcome;
}

void bench_write(Bench *bench, size_t offset, const uint8_t *data, size_t size) {
    Vbench *top = bench->top;
    while (size) {
        size_t lane = offset % WINDOW_BYTES, count = std::min(size, WINDOW_BYTES - lane);
        top->addr = offset / WINDOW_BYTES;
        top->w_en = (~0ull >> (64 - count)) << lane;
        memset(&top->w_data, 0xa5, WINDOW_BYTES);
        memcpy(reinterpret_cast<uint8_t *>(&top->w_data) + lane, data, count);
        bench->tick();
        offset += count, data += count, size -= count;
    }
    top->w_en = 0;
}

void bench_read(Bench *bench, size_t offset, uint8_t *data, size_t size) {
    Vbench *top = bench->top;
    while (size) {
        size_t lane = offset % WINDOW_BYTES, count = std::min(size, WINDOW_BYTES - lane);
        top->addr = offset / WINDOW_BYTES;
        top->r_en = 1;
        for (int i = 0; i < WINDOW_LATENCY; i++) {
            bench->tick();
            top->r_en = 0;
        }
        bench->settle();
        memcpy(data, reinterpret_cast<uint8_t *>(&top->r_data) + lane, count);
        offset += count, data += count, size -= count;
    }
}
}
