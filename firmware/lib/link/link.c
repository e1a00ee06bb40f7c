#include "lib/link.h"

#include <string.h>

#include "drivers/dma/engine.h"
#include "support/little_endian.h"
#include "support/secret.h"

#define DEPTH_OF(name, P) uint8_t name[P##_DEPTH];
union any_depth {
    LGF_EACH_FEC(DEPTH_OF)
    uint8_t least;
};

enum {
    MOST_DEPTH = sizeof(union any_depth),
    OCF_SIZE = 4,
    FECF_SIZE = 2,
    HEADER_WORDS = LGF_LINK_HEADER_SIZE / 4,
    IV_WORDS = LGF_LINK_IV_SIZE / 4,
    HEAD_WORDS = HEADER_WORDS + IV_WORDS,
    TAG_WORDS = LGF_LINK_TAG_SIZE / 4,
};

size_t lgf_link_frame_size(const struct lgf_link *link) {
    return link->fec.data_symbols * link->fec.depth;
}

size_t lgf_link_block_size(const struct lgf_link *link) {
    return lgf_link_frame_size(link) + link->fec.parity_symbols * link->fec.depth;
}

static ptrdiff_t payload_size(const struct lgf_link *link) {
    return (ptrdiff_t)lgf_link_frame_size(link) - LGF_LINK_PAYLOAD_OFFSET - LGF_LINK_TAG_SIZE -
           link->has_ocf * OCF_SIZE - link->has_fecf * FECF_SIZE;
}

static void set_count(struct lgf_link_count *count, const uint8_t *iv) {
    count->any = iv;
    if (iv)
        memmove(count->iv, iv, sizeof count->iv);
}

void lgf_link_resume(struct lgf_link *link, const uint8_t *last_sent,
                     const uint8_t *last_received) {
    set_count(&link->sent, last_sent);
    set_count(&link->received, last_received);
    link->resumed = true;
}

/* A word has its first byte lowest. */
static inline bool is_above(const uint32_t iv[IV_WORDS], const lgf_aliased_word *last) {
#pragma GCC unroll 3
    for (unsigned i = 0; i < IV_WORDS; i++) {
        uint32_t word = last[i], differences = iv[i] ^ word, byte = 0xff;
        if (!differences)
            continue;
        while (!(differences & byte))
            byte <<= 8;
        return (iv[i] & byte) > (word & byte);
    }
    return false;
}

static inline bool is_fresh(const struct lgf_link_count *count, const uint32_t iv[IV_WORDS]) {
    return !count->any || is_above(iv, (const lgf_aliased_word *)count->iv);
}

static uint32_t crc_bytes(uint32_t crc, const uint8_t *bytes, size_t size) {
    while (size--) {
        uint8_t top = crc >> 8 ^ *bytes++;
        top ^= top >> 4;
        crc = (uint16_t)(crc << 8 ^ top << 12 ^ top << 5 ^ top);
    }
    return crc;
}

/* CRC-16 under x^16 + x^12 + x^5 + 1, from all ones. With its own value after it, a text gives 0.
 *
 * The polynomial's eighth power has the same terms in bytes, so dividing by that takes a word at a
 * time, and leaves 16 bytes with the same CRC. The text has at least 20. */
static __attribute__((noinline)) uint16_t fecf(const uint8_t *bytes, size_t size) {
    size_t head = -(uintptr_t)bytes % 4;
    uint32_t crc = crc_bytes(0xffff, bytes, head), rest[4] = {crc >> 8 | (crc & 0xff) << 8};
    const lgf_aliased_word *next = (const lgf_aliased_word *)(bytes + head);
#pragma GCC unroll 4
    for (const lgf_aliased_word *end = next + (size - head) / 4 - 4; next != end; next++) {
        uint32_t quotient = *next ^ rest[0];
        rest[0] = rest[1] ^ quotient;
        rest[1] = rest[2] ^ quotient << 24;
        rest[2] = rest[3] ^ quotient >> 8;
        rest[3] = quotient;
    }
    const uint32_t last[4] = {rest[0] ^ next[0], rest[1] ^ next[1], rest[2] ^ next[2],
                              rest[3] ^ next[3]};
    crc = crc_bytes(0, (const uint8_t *)last, sizeof last);
    return crc_bytes(crc, (const uint8_t *)(next + 4), (size - head) % 4);
}

static int check(const struct lgf_link *link, const uint8_t *frames, const uint8_t *blocks,
                 size_t count, bool in_place) {
    if (link->fec.symbol_bits != 8 || link->fec.filling_bits || link->fec.keep_parity ||
        payload_size(link) <= 0)
        return LGF_ERROR_UNSUPPORTED;
    if (!link->resumed)
        return LGF_LINK_NO_COUNTS;
    if (count > PTRDIFF_MAX / lgf_link_block_size(link))
        return LGF_ERROR_LENGTH;
    uintptr_t distance = (uintptr_t)frames - (uintptr_t)blocks;
    bool overlap = distance < count * lgf_link_block_size(link) ||
                   -distance < count * lgf_link_frame_size(link);
    return overlap && !in_place ? LGF_ERROR_RANGE : LGF_OK;
}

static void read_words(uint32_t *words, const uint8_t *bytes, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        words[i] = lgf_load_le32(bytes + 4 * i);
}

/* The words of a packet between its command and its text. */
struct preamble {
    uint32_t iv_size, iv[IV_WORDS], aad_size, aad[HEAD_WORDS], text_size;
};

INLINE void fill_preamble(struct preamble *preamble, const struct lgf_link *link,
                          const uint32_t head[HEAD_WORDS], size_t text_size) {
    preamble->iv_size = sizeof preamble->iv;
    preamble->aad_size = sizeof preamble->aad;
    preamble->text_size = text_size;
#pragma GCC unroll 5
    for (unsigned i = 0; i < HEAD_WORDS; i++) {
        preamble->aad[i] = head[i] & ((const lgf_aliased_word *)link->mask)[i];
        if (i >= HEADER_WORDS)
            preamble->iv[i - HEADER_WORDS] = head[i];
    }
}

static inline void advance(struct lgf_link_count *count, const uint32_t iv[IV_WORDS]) {
    count->any = true;
#pragma GCC unroll 3
    for (unsigned i = 0; i < IV_WORDS; i++)
        ((lgf_aliased_word *)count->iv)[i] = iv[i];
}

/* The OCF passes unprotected, and the FECF covers all before it. */
static __attribute__((noinline)) void add_trailer(const struct lgf_link *link, uint8_t *sealed,
                                                  const uint8_t *frame, size_t start) {
    size_t end = start + link->has_ocf * OCF_SIZE;
    memcpy(sealed + start, frame + start, end - start);
    if (link->has_fecf) {
        uint16_t crc = fecf(sealed, end);
        sealed[end] = crc >> 8, sealed[end + 1] = crc;
    }
}

static __attribute__((noinline)) int seal_frame(struct lgf_link *link, uint8_t *sealed,
                                                const uint8_t *frame) {
    const struct lgf_aesgcm *cipher = &link->cipher;
    size_t size = payload_size(link), tag = LGF_LINK_PAYLOAD_OFFSET + size;
    uint32_t head[HEAD_WORDS];
    struct preamble preamble;
    read_words(head, frame, HEAD_WORDS);
    fill_preamble(&preamble, link, head, size);
    int error = lgf_aesgcm_begin(cipher, LGF_AESGCM_COMMAND_SEAL);
    if (error)
        return error;
    advance(&link->sent, preamble.iv);
    for (unsigned i = 0; i < HEAD_WORDS; i++)
        lgf_store_bytes(sealed + 4 * i, head[i]);
    if ((error = lgf_aesgcm_move(cipher, NULL, &preamble, sizeof preamble)) ||
        (error = lgf_aesgcm_move(cipher, sealed + LGF_LINK_PAYLOAD_OFFSET,
                                 frame + LGF_LINK_PAYLOAD_OFFSET, size)) ||
        (error = lgf_aesgcm_end_with_tag(cipher, sealed + tag, LGF_LINK_TAG_SIZE)))
        return error;
    if (link->has_ocf | link->has_fecf)
        add_trailer(link, sealed, frame, tag + LGF_LINK_TAG_SIZE);
    return LGF_OK;
}

int lgf_link_send(struct lgf_link *link, uint8_t *blocks, const uint8_t *frames, size_t count) {
    int error = check(link, frames, blocks, count, false);
    if (error)
        return error;
    size_t size = lgf_link_frame_size(link), total = count * lgf_link_block_size(link);
    struct lgf_link_count last = link->sent;
    for (size_t i = 0; i < count; i++) {
        uint32_t iv[IV_WORDS];
        read_words(iv, frames + i * size + LGF_LINK_HEADER_SIZE, IV_WORDS);
        if (!is_fresh(&last, iv))
            return LGF_LINK_REPLAYED;
        advance(&last, iv);
    }
    /* The sealed frames lie at the end of `blocks`, where the encoder reads them before it writes.
     */
    uint8_t *sealed = blocks + total - count * size;
    for (size_t i = 0; i < count && !error; i++)
        error = seal_frame(link, sealed + i * size, frames + i * size);
    if (!error)
        error = lgf_fec_encode(&link->fec, blocks, sealed, count * size);
    if (error)
        lgf_wipe(blocks, total);
    return error;
}

INLINE bool has_wrong_fecf(const struct lgf_link *link, const uint8_t *frame) {
    return RARELY(link->has_fecf) && fecf(frame, lgf_link_frame_size(link));
}

/* An old IV is believed only under a right tag, so a forger can move no count but `forged`. */
INLINE int judge(struct lgf_link *link, int error, bool fresh, const uint32_t iv[IV_WORDS]) {
    if (RARELY(error || !fresh))
        return error ? error : LGF_LINK_REPLAYED;
    advance(&link->received, iv);
    link->accepted++;
    return LGF_OK;
}

/* By the drivers' own calls, which serve any frame with or without the engine. */
static __attribute__((noinline, cold)) int receive_in_place(struct lgf_link *link, uint8_t *frame,
                                                            const uint8_t *block) {
    int32_t changes[MOST_DEPTH];
    int lost = lgf_fec_decode(&link->fec, frame, block, lgf_link_block_size(link), NULL, changes);
    if (lost || has_wrong_fecf(link, frame))
        return lost < 0 ? lost : LGF_FEC_FAILED;
    for (unsigned i = 0; i < link->fec.depth; i++)
        link->corrections += changes[i];
    uint32_t head[HEAD_WORDS];
    struct preamble p;
    read_words(head, frame, HEAD_WORDS);
    fill_preamble(&p, link, head, payload_size(link));
    uint8_t *text = frame + LGF_LINK_PAYLOAD_OFFSET;
    int error = lgf_aesgcm_open(&link->cipher, text, text + p.text_size, LGF_LINK_TAG_SIZE,
                                (const uint8_t *)p.iv, p.iv_size, (const uint8_t *)p.aad,
                                p.aad_size, text, p.text_size);
    return judge(link, error, is_fresh(&link->received, p.iv), p.iv);
}

/* The quick way. `OPEN` holds plaintext back until its tag is checked, and gives it to the engine
 * only if the whole packet came in one transfer. So each frame is decoded into a packet on the
 * stack. The bus sets the pace, and three transfers take turns on it:
 *
 *   block n + 1 into the decoder, and frame n out of it
 *   the plaintext of frame n - 1 out of the cipher, while the CPU makes frame n a packet
 *   that packet into the cipher, and one word of its answer
 */

#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
/* A frame of eight CCSDS codewords fits. */
#define ROOM_FOR(name, P) uint8_t name[SMALLER(P##_DATA_SYMBOLS * P##_DEPTH, 1792)];
union any_frame {
    LGF_EACH_FEC(ROOM_FOR)
    uint8_t shortest[LGF_LINK_PAYLOAD_OFFSET];
};

struct packet {
    uint32_t statuses[MOST_DEPTH];
    uint32_t command;
    struct preamble preamble;                   /* the frame's head is decoded into its end */
    uint32_t text[sizeof(union any_frame) / 4]; /* with room for the tag to move */
};

INLINE bool goes_by_packets(const struct lgf_link *link) {
    const struct lgf_fec *fec = &link->fec;
    return LGF_HAS_DMA && fec->decoder_sink && fec->decoder_source && link->cipher.sink &&
           link->cipher.source && lgf_link_frame_size(link) <= sizeof(union any_frame);
}

/* Takes the frame of the block before, and gives the decoder the next block, if that has a size. */
INLINE int pass_block(const struct lgf_fec *fec, struct packet *packet, size_t frame_size,
                      const uint8_t *block, size_t block_size) {
    const struct lgf_dma_transfer transfer = {
        .sink = fec->decoder_sink,
        .in = block,
        .in_bytes = block_size,
        .source = fec->decoder_source,
        .out = (uint8_t *)packet + offsetof(struct packet, text) - LGF_LINK_PAYLOAD_OFFSET,
        .out_bytes = frame_size,
        .statuses = packet->statuses,
        .status_count = fec->depth};
    return lgf_dma_await(lgf_dma_go_on(&transfer, 1), true);
}

INLINE uint32_t start_cipher(const struct lgf_aesgcm *cipher, const void *in, size_t in_bytes,
                             void *out, size_t out_bytes) {
    const struct lgf_dma_transfer transfer = {.sink = cipher->sink,
                                              .in = in,
                                              .in_bytes = in_bytes,
                                              .source = cipher->source,
                                              .out = out,
                                              .out_bytes = out_bytes};
    return lgf_dma_go_on(&transfer, 4);
}

INLINE bool is_busy(const struct lgf_aesgcm *cipher) {
    return LGF_BUS_ASK(cipher->base, LGF_AESGCM_OP_STATUS, 0, 0, 0) & LGF_STATUS_BUSY;
}

/* The engine has put it there. */
static __attribute__((noinline)) int read_verdict(const uint8_t *place) {
    lgf_dma_await(moment_after(0), true);
    uint32_t verdict = lgf_load_bytes(place);
    return verdict == LGF_AESGCM_VERDICT_DONE     ? LGF_OK
           : verdict == LGF_AESGCM_VERDICT_FORGED ? LGF_AESGCM_FORGED
           : verdict == LGF_AESGCM_VERDICT_NO_KEY ? LGF_AESGCM_NO_KEY
                                                  : LGF_ERROR_CORE;
}

/* The plaintext's ragged end and the verdict spill over so many words of the frame's tag. */
enum { SPILT_WORDS = 2 };

INLINE size_t text_words(size_t text_size) {
    return (text_size + 3) / 4;
}

INLINE uint32_t *tag_of(struct packet *packet, size_t text_size) {
    return packet->text + text_words(text_size) + 1;
}

/* What the packet doesn't say of its frame. */
struct arrival {
    bool fresh; /* its IV is above the last that was accepted */
    uint32_t header[HEADER_WORDS];
};

/* Also gives `frame` its trailer. */
INLINE int make_packet(struct lgf_link *link, struct packet *packet, uint8_t *frame, size_t size,
                       size_t text_size, struct arrival *arrival, uint32_t due) {
    /* The loads below miss the cache, and take the bus from the engine for at least so long. */
    enum { MISSING_CYCLES = 100 };
    const uint8_t *decoded =
        (uint8_t *)packet + offsetof(struct packet, text) - LGF_LINK_PAYLOAD_OFFSET;
    uint32_t corrections = 0, head[HEAD_WORDS], tag[TAG_WORDS];
    for (unsigned i = 0; i < link->fec.depth; i++) {
        int32_t changes = lgf_fec_result(packet->statuses[i]);
        if (RARELY(changes < 0))
            return LGF_FEC_FAILED;
        corrections += changes;
    }
    if (has_wrong_fecf(link, decoded))
        return LGF_FEC_FAILED;
    size_t trailer = LGF_LINK_PAYLOAD_OFFSET + text_size + LGF_LINK_TAG_SIZE;
    for (size_t i = trailer; RARELY(i < size); i++)
        frame[i] = decoded[i];
#pragma GCC unroll 5
    for (unsigned i = 0; i < HEAD_WORDS; i++)
        head[i] = ((const lgf_aliased_word *)decoded)[i];
    *arrival = (struct arrival){is_fresh(&link->received, head + HEADER_WORDS), {head[0], head[1]}};
    /* The tag moves up to a word of its own, after its size. */
    uint32_t *place = tag_of(packet, text_size), shift = -text_size % 4 * 8;
#pragma GCC unroll 4
    for (int i = 0; i < TAG_WORDS; i++)
        tag[i] = lgf_opaque(place[i - 1] << shift | place[i - 2] >> 1 >> (31 - shift));
    lgf_dma_yield(due + MISSING_CYCLES);
#pragma GCC unroll 4
    for (int i = 0; i < TAG_WORDS; i++)
        place[i] = tag[i];
    place[-1] = LGF_LINK_TAG_SIZE;
    fill_preamble(&packet->preamble, link, head, text_size);
    link->corrections += corrections;
    return LGF_OK;
}

/* A frame whose tag was right. The cipher holds its plaintext, from the second word on. */
struct held {
    uint8_t *payload; /* or NULL */
    uint32_t tag[SPILT_WORDS];
    struct lgf_link_count before; /* what was received until that frame */
};

INLINE void restore_tag(const struct held *held, size_t text_size) {
#pragma GCC unroll 2
    for (unsigned i = 0; i < SPILT_WORDS; i++)
        lgf_store_bytes(held->payload + text_size + 4 * i, held->tag[i]);
}

INLINE size_t packet_bytes(size_t text_size) {
    return 4 + sizeof(struct preamble) + 4 * text_words(text_size) + 4 + LGF_LINK_TAG_SIZE;
}

/* The second pass, over a text that the core can't hold and whose tag was right. */
static __attribute__((noinline)) int decrypt(const struct lgf_aesgcm *cipher, struct packet *packet,
                                             uint8_t *payload, size_t text_size) {
    const uint32_t *tag = tag_of(packet, text_size);
    packet->command = LGF_AESGCM_COMMAND_OPEN_UNCHECKED;
    uint32_t due = start_cipher(cipher, &packet->command, packet_bytes(text_size), payload,
                                4 * text_words(text_size) + 4);
    int error = lgf_dma_await(due, false);
    restore_tag(&(struct held){.payload = payload, .tag = {tag[0], tag[1]}}, text_size);
    return error;
}

INLINE int open_packet(const struct lgf_aesgcm *cipher, struct packet *packet, struct held *held,
                       uint8_t *frame, size_t text_size, const struct arrival *arrival) {
    /* A clock crossing's FIFO could take all of a shorter answer, and leave the core idle. */
    enum { FEWEST_HELD = 128 };
    uint8_t *payload = frame + LGF_LINK_PAYLOAD_OFFSET;
    const uint32_t *tag = tag_of(packet, text_size);
    bool fresh = arrival->fresh;
    bool holds = fresh && text_size >= FEWEST_HELD && text_size <= cipher->hold_bytes;
    packet->command = holds ? LGF_AESGCM_COMMAND_OPEN : LGF_AESGCM_COMMAND_VERIFY;
    uint32_t due = start_cipher(cipher, &packet->command, packet_bytes(text_size), payload, 4);
    /* The bus is idle while the core checks the tag. */
    lgf_dma_yield(due);
#pragma GCC unroll 5
    for (unsigned i = 0; i < HEAD_WORDS; i++)
        lgf_store_bytes(frame + 4 * i, i < HEADER_WORDS ? arrival->header[i]
                                                        : packet->preamble.iv[i - HEADER_WORDS]);
#pragma GCC unroll 2
    for (unsigned i = SPILT_WORDS; i < TAG_WORDS; i++)
        lgf_store_bytes(payload + text_size + 4 * i, tag[i]);
    int error = lgf_dma_await(due, false);
    if (RARELY(error))
        return error;
    /* Only a right tag gets more than one word for an answer. */
    if (RARELY(!holds || !is_busy(cipher))) {
        if ((error = read_verdict(payload)) || !fresh)
            return error;
        return decrypt(cipher, packet, payload, text_size);
    }
    held->payload = payload, held->tag[0] = tag[0], held->tag[1] = tag[1];
    return LGF_OK;
}

/* Returns `result` if it is an error that ends the call. */
static __attribute__((noinline, cold)) int drop(struct lgf_link *link, uint8_t *frame, int result) {
    lgf_wipe(frame, lgf_link_frame_size(link));
    if (result == LGF_FEC_FAILED)
        link->beyond_repair++;
    else if (result == LGF_AESGCM_FORGED)
        link->forged++;
    else if (result == LGF_LINK_REPLAYED)
        link->replayed++;
    else
        return result;
    return LGF_OK;
}

/* Ends the call at the frame before `frame`, if its plaintext never came. */
static __attribute__((noinline, cold)) void take_back(struct lgf_link *link,
                                                      struct lgf_link_count before, uint8_t *frame,
                                                      int *result, int error) {
    link->received = before;
    link->accepted--;
    drop(link, frame - lgf_link_frame_size(link), result[-1] = error);
}

/* Empties the cores that the error may have left in a block or a packet. */
static __attribute__((noinline, cold)) int abandon(struct lgf_link *link, int error) {
    lgf_fec_abandon(&link->fec, true, error);
    return error == LGF_AESGCM_NO_KEY ? error : lgf_aesgcm_abandon(&link->cipher, error);
}

/* The engine is taken. This runs once more than there are frames, for the last one's plaintext. */
static __attribute__((noinline)) int receive_packets(struct lgf_link *link, uint8_t *frame,
                                                     const uint8_t *blocks, size_t count,
                                                     int *results) {
    size_t size = lgf_link_frame_size(link), block = lgf_link_block_size(link);
    size_t text_size = payload_size(link);
    struct packet packet;
    struct held held = {0};
    const struct lgf_dma_transfer first = {
        .sink = link->fec.decoder_sink, .in = blocks, .in_bytes = block};
    int dropped = 0, error = lgf_dma_await(lgf_dma_begin(&first), false);
    for (;; count--, frame += size) {
        if (count && !RARELY(error))
            error = pass_block(&link->fec, &packet, size, blocks += block, count > 1 ? block : 0);
        uint32_t due = moment_after(0);
        if (held.payload && !RARELY(error))
            due = start_cipher(&link->cipher, NULL, 0, held.payload + 4, 4 * text_words(text_size));
        struct arrival arrival = {0};
        int result = count && !RARELY(error)
                         ? make_packet(link, &packet, frame, size, text_size, &arrival, due)
                         : LGF_OK;
        int fault = lgf_dma_await(due, !count);
        if (RARELY(error || (error = fault))) {
            if (held.payload)
                take_back(link, held.before, frame, results, error);
            result = error;
        } else if (held.payload) {
            restore_tag(&held, text_size);
        }
        held.payload = NULL;
        if (RARELY(!count))
            break;
        if (!RARELY(result)) {
            result = open_packet(&link->cipher, &packet, &held, frame, text_size, &arrival);
            held.before = link->received;
            result = judge(link, result, arrival.fresh, packet.preamble.iv);
        }
        if (RARELY(*results++ = result))
            error = drop(link, frame, result), dropped++;
    }
    lgf_dma_acknowledge();
    return RARELY(error) ? abandon(link, error) : dropped;
}

static __attribute__((noinline, cold)) int receive_each(struct lgf_link *link, uint8_t *frames,
                                                        const uint8_t *blocks, size_t count,
                                                        int *results) {
    int dropped = 0, error = LGF_OK;
    for (size_t i = 0; i < count; i++) {
        uint8_t *frame = frames + i * lgf_link_frame_size(link);
        results[i] =
            error ? error : receive_in_place(link, frame, blocks + i * lgf_link_block_size(link));
        if (results[i])
            error = drop(link, frame, results[i]), dropped++;
    }
    return error ? error : dropped;
}

int lgf_link_receive(struct lgf_link *link, uint8_t *frames, const uint8_t *blocks, size_t count,
                     int *results) {
    int error = check(link, frames, blocks, count, frames == blocks);
    if (RARELY(error || !count))
        return error;
    const struct lgf_dma_transfer all = {.in = blocks,
                                         .in_bytes = count * lgf_link_block_size(link),
                                         .out = frames,
                                         .out_bytes = count * lgf_link_frame_size(link)};
    /* Where the quick way can't start, the drivers say why. */
    if (RARELY(!goes_by_packets(link) || is_busy(&link->cipher) || lgf_dma_check_buffers(&all) ||
               lgf_dma_take()))
        return receive_each(link, frames, blocks, count, results);
    return receive_packets(link, frames, blocks, count, results);
}
