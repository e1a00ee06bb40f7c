/* A trap fails the command that caused it. */

#include "shell/shell.h"

void (*machine_interrupt_handler)(void);

static const char *trap_name(uint32_t cause) {
    switch (cause) {
    case 2:
        return "illegal instruction";
    case 0:
    case 4:
    case 6:
        return "misaligned address";
    case 1:
    case 5:
    case 7:
        return "bus error";
    default:
        return "unexpected event";
    }
}

/* LiteX's start-up code calls this on every trap. */
void isr(void);
void isr(void) {
    uint32_t cause = MACHINE_REGISTER(mcause);
    if ((int32_t)cause < 0 && machine_interrupt_handler) {
        machine_interrupt_handler();
        return;
    }
    /* Interrupted code may have switched custom instructions off. */
    lgf_init();
    shell_fail("trap: %s (mcause %lx) at %08lx, value %08lx", trap_name(cause),
               (unsigned long)cause, (unsigned long)MACHINE_REGISTER(mepc),
               (unsigned long)MACHINE_REGISTER(mtval));
}
