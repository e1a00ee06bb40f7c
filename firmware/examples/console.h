/* Internal: the examples' serial port. It is polled, as LiteX's driver drops input once its small
 * ring is full. */
#pragma once

#include <generated/csr.h>
#include <stddef.h>
#include <stdint.h>

/* The simulator sleeps while this is set, and ends there once its input has. */
static inline void console_idle(unsigned idle) {
#ifdef CSR_HOST_WAITING_ADDR
    host_waiting_write(idle);
#endif
    (void)idle;
}

static inline uint8_t console_read_byte(void) {
    if (uart_rxempty_read()) {
        console_idle(1);
        while (uart_rxempty_read()) {
        }
        console_idle(0);
    }
    uint8_t byte = uart_rxtx_read();
    uart_ev_pending_write(1 << CSR_UART_EV_PENDING_RX_OFFSET);
    return byte;
}

static inline char console_read(void) {
    char c = console_read_byte();
    return c == '\r' ? '\n' : c;
}

static inline void console_write(const char *text) {
    for (; *text; text++) {
        while (uart_txfull_read()) {
        }
        uart_rxtx_write(*text);
    }
}

#define CONSOLE_BAD SIZE_MAX

/* Reads a field of hexadecimal bytes. Returns their count, or CONSOLE_BAD if they aren't that or
 * don't fit. `end` gets the space or newline after it. Once that is a newline, fields are empty. */
static inline size_t console_read_field(uint8_t *bytes, size_t capacity, char *end) {
    size_t digits = 0, bad = 0;
    while (*end != '\n' && (*end = console_read()) != '\n' && *end != ' ') {
        unsigned digit = *end - '0', letter = (*end | 0x20) - 'a';
        bad |= (digit > 9 && letter > 5) || digits / 2 >= capacity;
        if (!bad)
            bytes[digits / 2] = bytes[digits / 2] << 4 | (digit > 9 ? 10 + letter : digit);
        digits += !bad;
    }
    return bad || digits % 2 ? CONSOLE_BAD : digits / 2;
}

/* Passes over the rest of the line, and returns how much of it wasn't spaces. */
static inline size_t console_end_line(char *end) {
    size_t surplus = 0;
    while (*end != '\n')
        surplus += (*end = console_read()) > ' ';
    return surplus;
}
