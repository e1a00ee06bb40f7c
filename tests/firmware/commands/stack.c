/* Uses the stack to a known depth. */

#include "shell/shell.h"

extern uint32_t _fstack[];

static void touch_stack(void) {
    uintptr_t depth = shell_decimal("DEPTH", 1024, machine_stack_size());
    *(volatile uint32_t *)((uintptr_t)_fstack - depth) = 0;
}

SHELL_COMMAND(touch_stack, 0, touch_stack, "test command", "");
