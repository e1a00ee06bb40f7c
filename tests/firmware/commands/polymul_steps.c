/* The driver's single steps, one a command. Each prints its return value as `code`. */

#include <string.h>

#include "drivers/dma.h"
#include "drivers/polymul.h"
#include "shell/shell.h"

enum { GUARD = 0xee };

static uint32_t number(void) {
    return shell_decimal("a number", 0, INT32_MAX);
}

static int load(uint32_t memory) {
    size_t offset = number(), skew = number(), size;
    const uint8_t *bytes = shell_bytes("BYTES", &size);
    uint8_t *buffer = (uint8_t *)shell_alloc(skew + size) + skew;
    return lgf_polymul_load(memory, offset, memcpy(buffer, bytes, size), size);
}

/* Prints the guard bytes on both sides too. */
static int store(uint32_t memory) {
    size_t offset = number(), skew = number(), size = number(), total = skew + size + 4;
    uint8_t *buffer = memset(shell_alloc(total), GUARD, total);
    int code = lgf_polymul_store(buffer + skew, memory, offset, size);
    shell_print_bytes("bytes", buffer, total);
    return code;
}

/* Leaves a transfer of nothing uncollected, so that the engine refuses others. */
static int occupy_engine(void) {
    return LGF_DMA_SINKS ? lgf_dma_start(&(struct lgf_dma_transfer){0}) : 0;
}

/* Relays to or from a stream that stands still, or that doesn't exist. */
static int relay(uint32_t memory, bool inwards) {
    unsigned stream = number();
    size_t offset = number(), size = number();
    return inwards ? lgf_polymul_load_stream(memory, offset, stream, size)
                   : lgf_polymul_store_stream(stream, memory, offset, size, 0);
}

static int step(void) {
    if (shell_accept("occupy"))
        return occupy_engine();
    if (shell_accept("collect"))
        return LGF_DMA_SINKS ? lgf_dma_wait() : 0;
    if (shell_accept("streams"))
        return LGF_POLYMUL_STREAM_SINK;
    if (shell_accept("idle_streams"))
        return LGF_KECCAK_STREAM_SINK;
    if (shell_accept("wait"))
        return lgf_polymul_wait();
    if (shell_accept("wipe"))
        return lgf_polymul_wipe();
    if (shell_accept("with_b")) {
        lgf_polymul_start_with_b(number());
        int code = load(LGF_POLYMUL_B);
        lgf_polymul_b_loaded();
        return code;
    }
    unsigned choice =
        shell_choice("step", "begin|load|store|clear|add|copy|permute|flip|set|from|to|start");
    uint32_t first = number();
    switch (choice) {
    case 0:
        return lgf_polymul_begin(first);
    case 1:
        return load(first);
    case 2:
        return store(first);
    case 3:
        return lgf_polymul_clear(first);
    case 4:
        return lgf_polymul_add(first);
    case 5:
        return lgf_polymul_copy(first, number());
    case 6: {
        uint32_t source = number();
        return lgf_polymul_permute(first, source, number());
    }
    case 7:
        return lgf_polymul_flip_bit(first, number());
    case 8:
        return lgf_polymul_set_bit(first, number());
    case 9:
    case 10:
        return relay(first, choice == 9);
    default:
        lgf_polymul_start(first);
        if (shell_accept("twice"))
            lgf_polymul_start(first);
        if (shell_accept("load"))
            return load(LGF_POLYMUL_A);
        return shell_accept("store") ? store(LGF_POLYMUL_RESULT) : 0;
    }
}

static void polystep(void) {
    printf("code: %d\n", step());
}

SHELL_COMMAND(polystep, LGF_CORE_POLYMUL, polystep, "one call of the polymul driver",
              "usage: polystep STEP [NUMBER...]\n"
              "example: polystep wait\n");
