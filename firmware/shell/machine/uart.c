/* The console, polled: interrupts would add to the cycles that commands report. */

#include <stdio.h>

#include "shell/machine/registers.h"

static void let_simulator_sleep(bool waiting) {
#ifdef CSR_HOST_WAITING_ADDR
    host_waiting_write(waiting);
#endif
    (void)waiting;
}

char machine_read(void) {
    if (uart_rxempty_read()) {
        let_simulator_sleep(true);
        while (uart_rxempty_read()) {
        }
        let_simulator_sleep(false);
    }
    return take_character();
}

bool machine_input_pauses(void) {
    return !input_comes_within(CONFIG_CLOCK_FREQUENCY / 500);
}

bool machine_accept(char wanted) {
    if (uart_rxempty_read() || (char)uart_rxtx_read() != wanted)
        return false;
    take_character();
    return true;
}

uint32_t machine_written;

void machine_write(char c) {
    machine_written = machine_checksum(machine_written, c);
    send_character(c);
}

static int put(char c, FILE *file) {
    (void)file;
    if (c == '\n')
        machine_write('\r');
    machine_write(c);
    return (unsigned char)c;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;
