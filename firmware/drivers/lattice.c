/* Most of a call's time in the CPU goes to fetching code and to saving registers. So the paths of
 * the DMA engine are short, and call little; those that do without it lie apart. */

#include "drivers/lattice.h"

#include <string.h>

#include "drivers/dma.h"
#include "support/hints.h"
#include "support/little_endian.h"
#include "support/secret.h"

#define APART static __attribute__((noinline))

/* Below this, the CPU is done before the DMA engine is set up. */
enum { LEAST_DMA_BYTES = 128 };
/* A full queue takes 35,000 of the core's cycles. Past this many polls, a stream has been cut. */
enum { MOST_POLLS = 1 << 17 };

static struct {
    uint32_t ring;
    uint32_t flags;    /* that polls of either core have cleared */
    uint32_t patience; /* in polls; 0 once a wait has been in vain */
    int failure;
    bool by_dma, writes;
    uint8_t *next; /* of the transfer's buffer, where the CPU moves it */
} job;

int lgf_lattice_note(int error) {
    if (!job.failure)
        job.failure = error;
    return job.failure;
}

/* Polls while `condition` holds. */
#define WAIT_WHILE(condition)                                                                      \
    for (uint32_t polls = job.patience; condition;)                                                \
        if (!polls--) {                                                                            \
            job.patience = 0;                                                                      \
            break;                                                                                 \
        }

/* For lattice or keccak. */
INLINE void await_rest(uintptr_t core) {
    uint32_t status;
    WAIT_WHILE((status = LGF_BUS_ASK(core, LGF_LATTICE_OP_STATUS, 0, 0, 0)) == LGF_STATUS_BUSY)
    job.flags |= status;
}

INLINE void await_room(void) {
    WAIT_WHILE(lgf_lattice_op_progress() % LGF_LATTICE_WORD_WAITS >
               LGF_LATTICE_QUEUE_PLACES - LGF_LATTICE_ROOM - 1)
}

void lgf_lattice_await_room(void) {
    await_room();
}

INLINE void order(unsigned code, uint32_t names, uint32_t b) {
    await_room();
    LGF_BUS_TELL(LGF_LATTICE_BASE, code, 2, job.ring | names, b);
}

void lgf_lattice_begin(enum lgf_lattice_ring ring) {
    lgf_lattice_op_stop();
    lgf_lattice_op_status(); /* flags that are already up aren't about this job */
    if (LGF_HAS_KECCAK) {    /* the core's self-test runs without it */
        lgf_keccak_op_start(1);
        lgf_keccak_op_status();
    }
    job.ring = ring;
    job.flags = job.failure = 0;
    job.patience = MOST_POLLS;
}

void lgf_lattice_close(void) {
    if (LGF_HAS_DMA && job.by_dma)
        lgf_lattice_note(job.writes ? lgf_dma_wait() : lgf_dma_wait_words());
    job.by_dma = false;
    if (LGF_HAS_KECCAK)
        await_rest(LGF_KECCAK_BASE);
}

/* A stream is 0 where the buffer takes its place. */
APART void open(unsigned sink, unsigned source, const uint8_t *buffer, size_t size) {
    lgf_lattice_close();
    job.next = (uint8_t *)buffer;
    if (size >= LEAST_DMA_BYTES && !job.failure &&
        lgf_dma_reserve_words(sink, source, buffer, size / 4)) {
        job.by_dma = true;
        job.writes = !sink;
        lgf_dma_start_words(sink, source, buffer, size / 4);
    }
}

void lgf_lattice_open_input(const uint8_t *bytes, size_t size) {
    open(LGF_LATTICE_STREAM_SINK, 0, bytes, size);
}

void lgf_lattice_open_output(uint8_t *bytes, size_t size) {
    open(0, LGF_LATTICE_STREAM_SOURCE, bytes, size);
}

void lgf_lattice_open_samples(size_t size) {
    open(LGF_LATTICE_STREAM_SINK, LGF_KECCAK_STREAM_SOURCE, NULL, size);
}

INLINE void put(uint32_t word){WAIT_WHILE(!lgf_lattice_op_put(word))}

/* An earlier order must not take the CPU's words ahead of its stream's last. So this waits until
 * the order that wants them has left the queue. */
INLINE void await_turn(void){WAIT_WHILE(lgf_lattice_op_progress() % LGF_LATTICE_WORD_WAITS)}

APART void put_input(size_t size) {
    uint8_t *next = job.next, *end = next + size;
    await_turn();
    for (job.next = end; next != end; next += 4)
        put(lgf_load_le32(next));
}

void lgf_lattice_take(unsigned code, unsigned d, unsigned bits, uint32_t b) {
    order(code, LGF_NAME_REGISTERS(d, bits, LGF_LATTICE_BYTES(bits) / 4), b);
    if (!job.by_dma)
        put_input(LGF_LATTICE_BYTES(bits));
}

APART void get_output(size_t size) {
    uint8_t *next = job.next, *end = next + size;
    for (job.next = end; next != end; next += 4) {
        WAIT_WHILE(!(lgf_lattice_op_progress() & LGF_LATTICE_WORD_WAITS))
        lgf_store_le32(next, lgf_lattice_op_get());
    }
}

void lgf_lattice_give(unsigned d, unsigned bits, uint32_t b) {
    order(job.by_dma ? LGF_LATTICE_OP_GIVE : LGF_LATTICE_OP_PACK, LGF_NAME_REGISTERS(d, bits, 0),
          b);
    if (!job.by_dma)
        get_output(LGF_LATTICE_BYTES(bits));
}

APART void put_samples(unsigned words) {
    await_turn();
    while (words--) {
        uint32_t word = lgf_keccak_op_squeeze();
        put(word);
    }
}

void lgf_lattice_sample(const struct lgf_lattice_sampler *sampler, unsigned d, const uint32_t *seed,
                        uint32_t nonce) {
    unsigned words = sampler->bytes / 4, rate_lanes = sampler->rate_lanes;
    order(sampler->code, LGF_NAME_REGISTERS(d, sampler->bits, words), sampler->b);
    const uint32_t *end = seed + sampler->seed_words;
    nonce |= sampler->suffix;
    await_rest(LGF_KECCAK_BASE);
    lgf_keccak_op_start(rate_lanes);
    do
        lgf_keccak_op_absorb(*seed++);
    while (seed != end);
    lgf_keccak_op_pad(nonce);
    if (job.by_dma)
        lgf_keccak_op_give(words);
    else
        put_samples(words);
}

void lgf_lattice_start_hash(unsigned rate_lanes) {
    lgf_lattice_close();
    lgf_keccak_op_start(rate_lanes);
}

APART bool absorbed_by_dma(const uint8_t *bytes, size_t size) {
    open(LGF_KECCAK_STREAM_SINK, 0, bytes, size);
    if (!job.by_dma)
        return false;
    lgf_keccak_op_take(size / 4);
    lgf_lattice_close();
    return true;
}

void lgf_lattice_absorb(const uint8_t *bytes, size_t size) {
    if (size < LEAST_DMA_BYTES || !absorbed_by_dma(bytes, size))
        for (const uint8_t *end = bytes + size; bytes != end; bytes += 4)
            lgf_keccak_op_absorb(lgf_load_le32(bytes));
}

void lgf_lattice_end_hash(uint32_t last_word, uint8_t *output, size_t size) {
    lgf_keccak_op_pad(last_word);
    for (uint8_t *end = output + size; output != end; output += 4)
        lgf_store_le32(output, lgf_keccak_op_squeeze());
}

void lgf_lattice_copy(uint8_t *to, const uint8_t *from, size_t size) {
    if (((uintptr_t)to | (uintptr_t)from) % 4)
        memcpy(to, from, size);
    else
        for (size_t i = 0; i < size / 4; i++)
            ((lgf_aliased_word *)to)[i] = ((const lgf_aliased_word *)from)[i];
}

uint32_t lgf_lattice_verdict(void) {
    lgf_lattice_close();
    await_rest(LGF_LATTICE_BASE);
    uint32_t verdict = lgf_lattice_op_verdict();
    if (job.flags || !job.patience)
        lgf_lattice_note(lgf_status_error(job.flags) ?: LGF_DMA_STALLED);
    /* The verdict's other flags may be secret. This one has a chance of 2^-256. */
    if (lgf_opaque(verdict & LGF_LATTICE_VERDICT_TOO_FEW))
        lgf_lattice_note(LGF_ERROR_CORE);
    return job.failure ? ~0u : verdict;
}

/* Either stream may have stopped half-way. */
APART int recover(int error) {
    lgf_lattice_begin(LGF_LATTICE_KEM);
    lgf_lattice_op_wipe(LGF_LATTICE_KEM_SLOTS - 1);
    await_rest(LGF_LATTICE_BASE);
    if (LGF_HAS_DMA) {
        lgf_dma_drain(LGF_KECCAK_STREAM_SOURCE);
        lgf_dma_drain(LGF_LATTICE_STREAM_SOURCE);
    }
    return error;
}

int lgf_lattice_end(void) {
    lgf_lattice_verdict();
    if (LGF_HAS_KECCAK)
        lgf_keccak_op_start(1);
    return job.failure ? recover(job.failure) : LGF_OK;
}
