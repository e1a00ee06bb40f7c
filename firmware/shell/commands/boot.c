#include <generated/csr.h>
#include <generated/mem.h>

#include "shell/shell.h"

/* To a client, the request is a line of progress. */
static void offer_serial_boot(void) {
    shell_end_arguments();
    fputs("# Booting from serial: ", stdout);
    machine_offer_serial_boot();
    putchar('\n');
}

static void serialboot(void) {
    offer_serial_boot();
    /* The keys that cancel it in the BIOS. */
    (void)(machine_accept('Q') || machine_accept('\x1b'));
    shell_fail("no firmware came: open this port with `litex_term --kernel FILE`");
}

SHELL_COMMAND(serialboot, 0, serialboot, "runs the firmware that `litex_term --kernel` sends",
              "usage: serialboot\n");

#ifdef CSR_CTRL_RESET_ADDR
static void reboot(void) {
#ifdef ROM_BASE /* the BIOS makes the offer */
    shell_end_arguments();
#else
    offer_serial_boot();
#endif
    machine_reset();
}

SHELL_COMMAND(reboot, 0, reboot, "resets the SoC, unless `litex_term` has firmware to send",
              "usage: reboot\n");
#endif
