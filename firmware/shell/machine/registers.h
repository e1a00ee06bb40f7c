/* The counter and the UART, inline: the loader can call nothing. */
#pragma once

#include <generated/csr.h>
#include <libbase/uart.h>

#include "shell/machine/machine.h"

static inline uint64_t read_cycles(void) {
#if defined(MACHINE_HAS_MCYCLE)
    uint32_t high, low;
    do {
        high = MACHINE_REGISTER(mcycleh);
        low = MACHINE_REGISTER(mcycle);
    } while (high != MACHINE_REGISTER(mcycleh));
    return (uint64_t)high << 32 | low;
#elif defined(CSR_TIMER0_UPTIME_CYCLES_ADDR)
    timer0_uptime_latch_write(1);
    return timer0_uptime_cycles_read();
#else
#error "on this CPU the shell counts cycles with the timer: run LiteX again with --timer-uptime"
#endif
}

static inline uint32_t read_low_cycles(void) {
#ifdef MACHINE_HAS_MCYCLE
    return machine_cycles();
#else
    return read_cycles();
#endif
}

static inline bool input_comes_within(uint32_t cycles) {
    if (uart_rxempty_read())
        for (uint32_t start = read_low_cycles(); uart_rxempty_read();)
            if (read_low_cycles() - start > cycles)
                return false;
    return true;
}

/* One must be waiting. */
static inline unsigned char take_character(void) {
    unsigned char c = uart_rxtx_read();
    uart_ev_pending_write(UART_EV_RX);
    return c;
}

static inline void send_character(char c) {
    while (uart_txfull_read()) {
    }
    uart_rxtx_write(c);
}
