/* The shell on the host: standard input and output are its UART. */

#include <stdlib.h>
#include <string.h>

#include "shell/runtime/runtime.h"

_Alignas(32) uint8_t shell_arena_start[ARENA_BYTES];

char machine_read(void) {
    int c = getchar_unlocked();
    if (c == EOF)
        exit(0);
    return c;
}

bool machine_accept(char wanted) {
    (void)wanted;
    return false;
}

/* As for a person's keys, unless the test asks for a paste. */
bool machine_input_pauses(void) {
    return !getenv("PASTED");
}

uint32_t machine_written;

void machine_write(char c) {
    putchar_unlocked(c);
}

uint64_t machine_long_cycles(void) {
    return 0;
}

void machine_empty_caches(void) {
}

void machine_trace(bool on) {
    (void)on;
}

void machine_paint_stack(void) {
}

bool machine_stack_overflowed(void) {
    return false;
}

int main(void) {
    static const uint8_t zeros[ARENA_BYTES];
    for (;;) {
        shell_serve();
        /* This also shows a write past the last block, which the sanitizer can't see. */
        if (memcmp(shell_arena_start, zeros, sizeof zeros)) {
            fputs("the arena was not wiped\n", stderr);
            return 1;
        }
    }
}
