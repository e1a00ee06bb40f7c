/* CCSDS telemetry frames, which `aesgcm` seals as SDLS says and `fec` protects. See docs/link.md.
 *
 *   frame:  header | SPI | IV | payload | tag | [OCF] | [FECF]
 *   block:  frame | parity        as one of `fec`'s
 *
 * The sender fills in all but the tag and the FECF. Under one key each IV, as a big-endian number,
 * is above the one before. Frames and blocks lie back to back in their buffers. */
#pragma once

#include "drivers/aesgcm.h"
#include "drivers/fec.h"

LGF_BEGIN_DECLS

#define LGF_LINK_HEADER_SIZE 8 /* with the SPI */
#define LGF_LINK_IV_SIZE 12
#define LGF_LINK_TAG_SIZE 16
#define LGF_LINK_PAYLOAD_OFFSET (LGF_LINK_HEADER_SIZE + LGF_LINK_IV_SIZE)

/* The last IV in one direction. */
struct lgf_link_count {
    bool any; /* false until the key's first frame */
    uint8_t iv[LGF_LINK_IV_SIZE] __attribute__((aligned(4)));
};

/* Give `cipher` its key with lgf_aesgcm_set_key, and then call lgf_link_resume. */
struct lgf_link {
    struct lgf_fec fec;
    struct lgf_aesgcm cipher;
    /* The mission's choices. `mask` has a 1 for each bit before the payload that the tag covers. */
    uint8_t mask[LGF_LINK_PAYLOAD_OFFSET] __attribute__((aligned(4)));
    bool has_ocf, has_fecf;
    /* Store these where they outlast a reset. */
    struct lgf_link_count sent, received;
    /* These wrap at 2^32, and are yours to reset. */
    uint32_t accepted, beyond_repair, forged, replayed; /* frames */
    uint32_t corrections; /* symbols, in frames that could be repaired */
    /* Internal. */
    bool resumed;
};

/* An initialiser, for the SoC's first core of each kind. Its mask keeps the virtual channel and the
 * SPI. */
#define LGF_LINK_FIRST                                                                             \
    {LGF_FEC_FIRST,                                                                                \
     LGF_AESGCM_FIRST,                                                                             \
     {0, 0x0e, 0, 0, 0, 0, 0xff, 0xff},                                                            \
     false,                                                                                        \
     false,                                                                                        \
     {false, {0}},                                                                                 \
     {false, {0}},                                                                                 \
     0,                                                                                            \
     0,                                                                                            \
     0,                                                                                            \
     0,                                                                                            \
     0,                                                                                            \
     false}

/* In place of an IV: no frame has ever gone that way under this key. */
#define LGF_LINK_NEW_KEY ((const uint8_t *)NULL)

/* Gives the last IV that was sent under the key, and the last that was accepted. */
void lgf_link_resume(struct lgf_link *link, const uint8_t *last_sent, const uint8_t *last_received);

size_t lgf_link_frame_size(const struct lgf_link *link);
size_t lgf_link_block_size(const struct lgf_link *link);

/* Both calls return the errors of the two drivers, and these before anything changes:
 *   LGF_LINK_NO_COUNTS     lgf_link_resume was never called
 *   LGF_ERROR_UNSUPPORTED  the code's symbols aren't bytes, its data leave no room for a payload,
 *                          or `fec` keeps the parity
 *   LGF_ERROR_RANGE        the buffers overlap, though a receiver's `frames` may be `blocks` */

/* Seals and encodes, and leaves `frames` alone. If any IV fails to rise, the result is
 * LGF_LINK_REPLAYED and nothing changes. After a driver's error `blocks` are zeros, and `sent` says
 * which IVs are spent. */
int lgf_link_send(struct lgf_link *link, uint8_t *blocks, const uint8_t *frames, size_t count);

/* Corrects and opens, and returns how many frames were dropped. Each of `results` is LGF_OK, or
 * for a dropped frame LGF_FEC_FAILED, LGF_AESGCM_FORGED or LGF_LINK_REPLAYED. A dropped frame is
 * all zeros, and no plaintext reaches memory before its tag is known to be right.
 * An error ends the call: it is then the result of each frame that is left, and those are zeros. */
int lgf_link_receive(struct lgf_link *link, uint8_t *frames, const uint8_t *blocks, size_t count,
                     int *results);

LGF_END_DECLS
