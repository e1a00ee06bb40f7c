/* SHA-2 of a pattern that the host knows, so that no long message need cross the serial line. */

#include <generated/csr.h>
#include <irq.h>
#include <string.h>

#include "drivers/dma.h"
#include "lib/sha2.h"
#include "shell/shell.h"

static enum lgf_sha2_function function_argument(void) {
    return shell_decimal("BITS", 256, 512) / 8;
}

static const uint8_t *pattern(size_t skew, size_t size) {
    uint8_t *bytes = (uint8_t *)shell_alloc(skew + size) + skew;
    for (size_t i = 0; i < size; i++)
        bytes[i] = i * i >> 3;
    return bytes;
}

/* The sum of the digests of so many bytes, whole, and then again in two pieces, between which
 * another hash runs. The digests are as far from alignment as the message. */
static void lengths(void) {
    enum lgf_sha2_function function = function_argument();
    size_t skew = shell_decimal("SKEW", 0, 3), first = shell_decimal("FIRST", 0, 8192);
    size_t last = shell_decimal("LAST", first, 8192);
    const uint8_t *message = pattern(skew, last);
    uint8_t *digest = (uint8_t *)shell_alloc(skew + function) + skew;
    uint8_t *sums = memset(shell_alloc(2 * function), 0, 2 * function);
    for (size_t size = first; size <= last; size++) {
        struct lgf_sha2 hash;
        lgf_sha2_start(&hash, function);
        lgf_sha2_update(&hash, message, size / 3);
        for (unsigned way = 0; way < 2; way++) {
            if (way)
                lgf_sha2_update(&hash, message + size / 3, size - size / 3);
            shell_check(way ? lgf_sha2_finish(&hash, digest)
                            : lgf_sha2(function, digest, message, size));
            for (unsigned i = 0; i < function; i++)
                sums[way * function + i] ^= digest[i];
        }
    }
    shell_print_bytes("whole", sums, function);
    shell_print_bytes("pieces", sums + function, function);
}

SHELL_COMMAND(test_sha2_lengths, 0, lengths, "", "");

static uint8_t inner_digest[LGF_SHA256];
static const uint8_t *inner_message;
static unsigned interrupts;
enum { INNER_BYTES = 300 }; /* enough for the DMA engine */

static void hash_in_a_handler(void) {
    lgf_sha2(LGF_SHA256, inner_digest, inner_message, INNER_BYTES);
    interrupts++;
    timer0_ev_pending_write(1);
}

/* One interrupt, so many cycles after the start. */
static void interrupted(void) {
    enum lgf_sha2_function function = function_argument();
    size_t size = shell_decimal("SIZE", 0, 40000);
    const uint8_t *message = pattern(0, size);
    uint8_t *digest = shell_alloc(function);
    inner_message = pattern(0, INNER_BYTES);
    interrupts = 0;
    machine_interrupt_handler = hash_in_a_handler;
    timer0_en_write(0);
    timer0_load_write(shell_decimal("CYCLES", 1, INT32_MAX));
    timer0_reload_write(UINT32_MAX);
    irq_setmask(1 << TIMER0_INTERRUPT);
    lgf_init();
    timer0_en_write(1);
    timer0_ev_pending_write(1);
    timer0_ev_enable_write(1);
    irq_setie(1);
    int error = lgf_sha2(function, digest, message, size);
    irq_setie(0);
    timer0_ev_enable_write(0);
    machine_interrupt_handler = NULL;
    shell_check(error);
    shell_print_count("interrupts", interrupts);
    shell_print_bytes("digest", digest, function);
    shell_print_bytes("inner", inner_digest, sizeof inner_digest);
}

SHELL_COMMAND(test_sha2_interrupted, 0, interrupted, "", "");

static void with_the_engine_taken(void) {
    enum { SIZE = 1000 };
    const uint8_t *message = pattern(0, SIZE);
    uint8_t digest[LGF_SHA256];
    shell_check(lgf_dma_reserve(&(struct lgf_dma_transfer){0}));
    int error = lgf_sha2(LGF_SHA256, digest, message, SIZE);
    lgf_dma_release();
    shell_check(error);
    shell_print_bytes("digest", digest, sizeof digest);
}

SHELL_COMMAND(test_sha2_engine_taken, LGF_CORE_SHA2, with_the_engine_taken, "", "");

/* What a hash leaves in the bus adapter, and the core's state, with no `start` before. */
static void residue(void) {
    uint8_t digest[LGF_SHA2_MAX_BYTES];
    shell_check(lgf_sha2(function_argument(), digest, pattern(0, 600), 600));
    uint32_t left = LGF_BUS_REGISTER(LGF_SHA2_BASE, LGF_BUS_RESULT);
    for (unsigned i = 0; i < 8; i++)
        left |= lgf_sha2_op_read();
    shell_print_count("left", left);
    shell_check(lgf_status_error(lgf_sha2_op_status()));
}

SHELL_COMMAND(test_sha2_residue, LGF_CORE_SHA2, residue, "", "");
