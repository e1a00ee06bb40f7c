/* lib/link.h, on what the shell's own command never gives it. */

#include "lib/link.h"

#include <generated/csr.h>
#include <irq.h>
#include <string.h>
#include <system.h>

#include "shell/shell.h"

#if LGF_HAS_FEC && LGF_HAS_AESGCM

enum { GUARD = 0xee, GUARD_BYTES = 32 };

static void *guarded(size_t size, unsigned skew) {
    size_t before = GUARD_BYTES + skew, total = before + size + GUARD_BYTES;
    return (uint8_t *)memset(shell_alloc(total), GUARD, total) + before;
}

static void check_guards(const void *buffer, size_t size) {
    const uint8_t *bytes = buffer;
    flush_cpu_dcache();
    for (int i = 0; i < GUARD_BYTES; i++)
        if (bytes[-1 - i] != GUARD || bytes[size + i] != GUARD)
            shell_fail("the call wrote outside a buffer");
}

static const uint8_t *last_iv(void) {
    return shell_accept("new") ? LGF_LINK_NEW_KEY : shell_sized_bytes("IV", LGF_LINK_IV_SIZE);
}

static const uint8_t *watched;
static volatile bool seen;

static void look(void) {
    flush_cpu_dcache();
    seen |= !memcmp(watched, "open", 4);
    timer0_ev_pending_write(1);
}

static void upset(void) {
    struct lgf_link link = LGF_LINK_FIRST;
    lgf_aesgcm_wipe(&link.cipher);
    timer0_ev_enable_write(0);
}

/* NULL stops it. */
static void interrupt_every(uint32_t cycles, void (*handler)(void)) {
    irq_setie(0);
    machine_interrupt_handler = handler;
    timer0_en_write(0);
    timer0_load_write(cycles);
    timer0_reload_write(cycles);
    timer0_ev_pending_write(1);
    timer0_ev_enable_write(!!handler);
    timer0_en_write(!!handler);
    irq_setmask(!!handler << TIMER0_INTERRUPT);
    lgf_init();
    irq_setie(!!handler);
}

/* test_link send|receive KEY INPUT [LAST_SENT LAST_RECEIVED] [mask MASK] [ocf] [fecf]
 *           [skew BOTH] [in_place] [unheld] [unattached] [watch | upset CYCLES] */
static void call(void) {
    struct lgf_link link = LGF_LINK_FIRST;
    bool receives = shell_choice("operation", "send|receive");
    size_t size, frame = lgf_link_frame_size(&link), block = lgf_link_block_size(&link);
    const uint8_t *key = shell_sized_bytes("KEY", 32);
    uint8_t *in = shell_bytes("INPUT", &size);
    if (shell_has_argument()) {
        const uint8_t *sent = last_iv();
        lgf_link_resume(&link, sent, last_iv());
    }
    if (shell_accept("mask"))
        memcpy(link.mask, shell_sized_bytes("MASK", sizeof link.mask), sizeof link.mask);
    link.has_ocf = shell_accept("ocf");
    link.has_fecf = shell_accept("fecf");
    size_t count = size / (receives ? block : frame), out_size = count * (receives ? frame : block);
    unsigned skews = shell_accept("skew") ? shell_decimal("BOTH", 0, 15) : 0;
    in = memcpy(guarded(size, skews % 4), in, size);
    uint8_t *own = guarded(out_size, skews / 4);
    uint8_t *out = shell_accept("in_place") ? in : own;
    int *results = guarded(count * sizeof *results, 0);
    shell_check(lgf_aesgcm_set_key(&link.cipher, key, 32));
    if (shell_accept("unheld"))
        link.cipher.hold_bytes = 0;
    if (shell_accept("unattached"))
        link.cipher.sink = link.cipher.source = 0;
    seen = false;
    watched = out + LGF_LINK_PAYLOAD_OFFSET + 8;
    if (shell_accept("watch"))
        interrupt_every(600, look);
    else if (shell_accept("upset"))
        interrupt_every(shell_decimal("CYCLES", 1, INT32_MAX), upset);
    int code = receives ? lgf_link_receive(&link, out, in, count, results)
                        : lgf_link_send(&link, out, in, count);
    interrupt_every(0, NULL);
    printf("code: %d\nseen: %d\n", code, seen);
    lgf_aesgcm_wipe(&link.cipher);
    check_guards(in, size);
    check_guards(own, out_size);
    check_guards(results, count * sizeof *results);
    shell_print_bytes("results", (uint8_t *)results, count * sizeof *results);
    shell_print_bytes("input", in, size);
    shell_print_bytes("output", out, out_size);
    shell_print_bytes("last", (receives ? link.received : link.sent).iv, LGF_LINK_IV_SIZE);
}

SHELL_COMMAND(test_link, 0, call, "", "");

#endif
