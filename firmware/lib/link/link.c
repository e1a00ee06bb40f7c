#include "lib/link.h"

#include <string.h>

#include "support/little_endian.h"
#include "support/secret.h"

enum {
    /* The decoder is gapless only within a transfer, so it gets many frames at a time. */
    BATCH_CODEWORDS = 128,
    OCF_SIZE = 4,
    FECF_SIZE = 2,
    HEADER_WORDS = LGF_LINK_HEADER_SIZE / 4,
    IV_WORDS = LGF_LINK_IV_SIZE / 4,
    HEAD_WORDS = HEADER_WORDS + IV_WORDS,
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

/* The words of a packet between its command and its text. One run of them is the quickest. */
struct preamble {
    uint32_t iv_size, iv[IV_WORDS], aad_size, aad[HEAD_WORDS], text_size;
};

static inline __attribute__((always_inline)) void
read_frame(struct preamble *preamble, const struct lgf_link *link, const uint8_t *frame) {
    const lgf_aliased_word *mask = (const lgf_aliased_word *)link->mask;
    preamble->iv_size = sizeof preamble->iv;
    preamble->aad_size = sizeof preamble->aad;
    preamble->text_size = payload_size(link);
    for (unsigned i = 0; i < HEAD_WORDS; i++) {
        uint32_t word = lgf_load_le32(frame + 4 * i);
        preamble->aad[i] = word & mask[i];
        if (i >= HEADER_WORDS)
            preamble->iv[i - HEADER_WORDS] = word;
    }
}

static inline void advance(struct lgf_link_count *count, const uint32_t iv[IV_WORDS]) {
    count->any = true;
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
    struct preamble preamble;
    read_frame(&preamble, link, frame);
    size_t tag = LGF_LINK_PAYLOAD_OFFSET + preamble.text_size;
    struct lgf_aesgcm_packet packet = lgf_aesgcm_begin(&link->cipher, LGF_AESGCM_COMMAND_SEAL);
    if (packet.error)
        return packet.error;
    advance(&link->sent, preamble.iv);
    lgf_aesgcm_put(&packet, &preamble, sizeof preamble / 4);
#pragma GCC unroll 4
    for (unsigned i = 0; i < LGF_LINK_PAYLOAD_OFFSET; i++)
        sealed[i] = frame[i];
    lgf_aesgcm_move(&packet, sealed + LGF_LINK_PAYLOAD_OFFSET, frame + LGF_LINK_PAYLOAD_OFFSET,
                    preamble.text_size);
    lgf_aesgcm_tag(&packet, sealed + tag, LGF_LINK_TAG_SIZE);
    if (link->has_ocf | link->has_fecf)
        add_trailer(link, sealed, frame, tag + LGF_LINK_TAG_SIZE);
    return lgf_aesgcm_end(&packet);
}

int lgf_link_send(struct lgf_link *link, uint8_t *blocks, const uint8_t *frames, size_t count) {
    int error = check(link, frames, blocks, count, false);
    if (error)
        return error;
    size_t size = lgf_link_frame_size(link), total = count * lgf_link_block_size(link);
    struct lgf_link_count last = link->sent;
    for (size_t i = 0; i < count; i++) {
        uint32_t iv[IV_WORDS];
#pragma GCC unroll 3
        for (unsigned j = 0; j < IV_WORDS; j++)
            iv[j] = lgf_load_le32(frames + i * size + LGF_LINK_HEADER_SIZE + 4 * j);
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

/* All that the CPU reads of a decoded frame. It does so while the frame before is decrypted. */
struct arrival {
    bool repaired;
    bool rises; /* its IV is above that of the frame before */
    uint32_t corrections;
    struct preamble preamble;
    struct {
        uint32_t size, words[LGF_LINK_TAG_SIZE / 4];
    } tag;
};

/* `changes` has the decoder's result for each of the frame's codewords. */
static __attribute__((noinline)) void inspect_frame(struct arrival *arrival,
                                                    const struct arrival *before,
                                                    const struct lgf_link *link,
                                                    const uint8_t *frame, const int32_t *changes) {
    bool repaired = true;
    uint32_t corrections = 0;
    for (const int32_t *end = changes + link->fec.depth; changes != end; changes++) {
        repaired &= *changes != LGF_FEC_FAILED;
        corrections += *changes;
    }
    arrival->repaired = repaired && !(link->has_fecf && fecf(frame, lgf_link_frame_size(link)));
    arrival->corrections = corrections;
    read_frame(&arrival->preamble, link, frame);
    arrival->rises = before && is_above(arrival->preamble.iv, before->preamble.iv);
    const uint8_t *tag = frame + LGF_LINK_PAYLOAD_OFFSET + arrival->preamble.text_size;
    arrival->tag.size = LGF_LINK_TAG_SIZE;
    for (unsigned i = 0; i < LGF_LINK_TAG_SIZE / 4; i++)
        arrival->tag.words[i] = lgf_load_le32(tag + 4 * i);
}

/* What goes on from frame to frame. */
struct reception {
    struct lgf_aesgcm_packet packet;
    bool fresh;    /* the frame's IV is above the last that was accepted */
    bool accepted; /* the frame before was */
    bool holding;  /* the engine is still ours from then, and the core is idle */
};

static inline void let_go(struct reception *r) {
    if (r->holding)
        lgf_dma_wait();
    r->holding = false;
}

/* A ragged last word ends in the tag, which is put back afterwards. */
static inline size_t text_bytes(const struct preamble *preamble) {
    return (preamble->text_size + 3) / 4 * 4;
}

/* An old IV is believed only under a right tag, so a forger can move no count but `forged`. */
static __attribute__((noinline)) void start_afresh(struct reception *r, struct lgf_link *link,
                                                   uint8_t *payload,
                                                   const struct preamble *preamble) {
    let_go(r);
    r->packet = lgf_aesgcm_begin(&link->cipher, r->fresh ? LGF_AESGCM_COMMAND_OPEN_UNCHECKED
                                                         : LGF_AESGCM_COMMAND_VERIFY);
    lgf_aesgcm_move(&r->packet, NULL, preamble, sizeof *preamble);
    r->holding =
        r->fresh && lgf_aesgcm_start_move(&r->packet, payload, payload, text_bytes(preamble));
    if (!r->holding)
        lgf_aesgcm_move(&r->packet, r->fresh ? payload : NULL, payload, text_bytes(preamble));
}

/* In one pass, as the link's rate needs. Here and in finishing, the engine stands idle. */
static inline void start_opening(struct reception *r, struct lgf_link *link, uint8_t *payload,
                                 const struct arrival *arrival) {
    static const uint32_t command = LGF_AESGCM_COMMAND_OPEN_UNCHECKED;
    const struct preamble *preamble = &arrival->preamble;
    r->fresh = (r->accepted && arrival->rises) || is_fresh(&link->received, preamble->iv);
    if (!r->holding || !r->fresh)
        return start_afresh(r, link, payload, preamble);
    lgf_aesgcm_put(&r->packet, &command, 1);
    lgf_aesgcm_put(&r->packet, preamble, sizeof *preamble / 4);
    lgf_dma_repeat(payload, text_bytes(preamble));
}

/* The caller wipes the frame unless this is LGF_OK. */
static inline int finish_opening(struct reception *r, struct lgf_link *link, uint8_t *payload,
                                 const struct arrival *arrival) {
    uint8_t *tag = payload + arrival->preamble.text_size;
    link->corrections += arrival->corrections;
    if (r->holding && (r->packet.error = lgf_dma_hold()))
        let_go(r);
    lgf_aesgcm_put(&r->packet, &arrival->tag, sizeof arrival->tag / 4);
    uint32_t word = arrival->tag.words[0];
    tag[0] = word, tag[1] = word >> 8, tag[2] = word >> 16;
    int error = lgf_aesgcm_end(&r->packet);
    if (error || !r->fresh)
        return error ? error : LGF_LINK_REPLAYED;
    advance(&link->received, arrival->preamble.iv);
    link->accepted++;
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

int lgf_link_receive(struct lgf_link *link, uint8_t *frames, const uint8_t *blocks, size_t count,
                     int *results) {
    size_t size = lgf_link_frame_size(link), block = lgf_link_block_size(link);
    size_t depth = link->fec.depth, batch = BATCH_CODEWORDS / depth, decoded = 0;
    int32_t changes[BATCH_CODEWORDS], *next_changes = changes;
    struct arrival arrivals[2], *arrival = arrivals, *next = arrivals + 1;
    struct reception r = {0};
    int dropped = 0, error = check(link, frames, blocks, count, frames == blocks);
    if (error)
        return error;
    for (uint8_t *frame = frames; count; count--, frame += size) {
        if (!error && !decoded) {
            let_go(&r);
            decoded = count < batch ? count : batch;
            int lost = lgf_fec_decode(&link->fec, frame, blocks, decoded * block, NULL, changes);
            error = lost < 0 ? lost : LGF_OK;
            blocks += decoded * block;
            if (!error)
                inspect_frame(next, NULL, link, frame, next_changes = changes);
        }
        int result = error;
        if (!error) {
            struct arrival *spent = arrival;
            arrival = next, next = spent;
            bool repaired = arrival->repaired;
            uint8_t *payload = frame + LGF_LINK_PAYLOAD_OFFSET;
            if (repaired)
                start_opening(&r, link, payload, arrival);
            if (--decoded)
                inspect_frame(next, arrival, link, frame + size, next_changes += depth);
            result = repaired ? finish_opening(&r, link, payload, arrival) : LGF_FEC_FAILED;
        }
        *results++ = result;
        if (!(r.accepted = result == LGF_OK))
            error = drop(link, frame, result), dropped++;
    }
    let_go(&r);
    return error ? error : dropped;
}
