/* The cycle counter, the caches, the stack and the reset. */

#include <system.h>

#include "shell/machine/registers.h"

#define PAINT 0x57ac57acu
enum { GUARD_WORDS = 16 };

extern uint32_t shell_stack_limit[], _fstack[];

uint64_t machine_long_cycles(void) {
    return read_cycles();
}

void machine_empty_caches(void) {
    flush_cpu_dcache();
    /* The data cache empties in the background, and a load waits for it. */
    (void)*(volatile uint32_t *)shell_stack_limit;
    flush_cpu_icache();
}

#ifdef CSR_CTRL_RESET_ADDR
void machine_reset(void) {
    while (!uart_txempty_read()) {
    }
    /* An empty loop after one store could keep a CPU without caches from ever finishing it. */
    for (;;)
        ctrl_reset_write(1);
}
#endif

void machine_trace(bool on) {
#ifdef LITEGF_TRACE_COMMANDS
    sim_trace_enable_write(on);
#endif
    (void)on;
}

void machine_paint_stack(void) {
    uint32_t *top;
    __asm__ volatile("mv %0, sp" : "=r"(top));
    for (volatile uint32_t *word = shell_stack_limit; word < top; word++)
        *word = PAINT;
}

size_t machine_stack_size(void) {
    return (uintptr_t)_fstack - (uintptr_t)shell_stack_limit;
}

size_t machine_stack_used(void) {
    const uint32_t *word = shell_stack_limit;
    while (*word == PAINT)
        word++;
    return (uintptr_t)_fstack - (uintptr_t)word;
}

bool machine_stack_overflowed(void) {
    for (int i = 0; i < GUARD_WORDS; i++)
        if (shell_stack_limit[i] != PAINT)
            return true;
    return false;
}
