/* Commands that show what the shell parsed, and that misbehave on request. */

#include "shell/shell.h"

static __attribute__((noinline)) void recurse(unsigned depth) {
    volatile uint8_t frame[48];
    for (size_t i = 0; i < sizeof frame; i++)
        frame[i] = depth;
    if (depth)
        recurse(depth - 1);
    frame[0]++;
}

static void spin(uint32_t cycles) {
    for (uint32_t start = machine_cycles(); machine_cycles() - start < cycles;) {
    }
}

static void parse(void) {
    int32_t values[8];
    size_t size;
    switch (shell_choice("KIND", "number|bytes|list|count|sum")) {
    case 0:
        shell_print_number("result", shell_number("A", 200), SHELL_WORDS(200));
        break;
    case 1: {
        const uint8_t *bytes = shell_bytes("DATA", &size);
        shell_print_bytes("result", bytes, size);
        break;
    }
    case 2:
        size = shell_list("LIST", values, 8, -5, 300);
        printf("result: ");
        for (size_t i = 0; i < size; i++)
            printf("%ld ", (long)values[i]);
        printf("\n");
        break;
    case 3: {
        const uint32_t *words = shell_number("A", 64);
        shell_print_count("result", (uint64_t)words[1] << 32 | words[0]);
        break;
    }
    default: {
        const uint8_t *bytes = shell_bytes("DATA", &size);
        uint32_t sum = 0;
        for (size_t i = 0; i < size; i++)
            sum = 31 * sum + bytes[i];
        shell_print_number("result", &sum, 1);
    }
    }
    shell_end_arguments();
}

static void misbehave(void) {
    switch (shell_choice("HOW", "illegal|misaligned|stack|spin|progress|reset|hang")) {
    case 0:
        __asm__ volatile(".insn r CUSTOM_1, 0, 0, x0, x0, x0");
        break;
    case 1:
        __asm__ volatile("lw x0, 1(sp)");
        break;
    case 2:
        recurse(machine_stack_size() / 64 + 8);
        break;
    case 3: {
        uint32_t cycles = shell_decimal("CYCLES", 0, INT32_MAX);
        SHELL_TIMED(spin(cycles));
        break;
    }
    case 4: {
        int steps = shell_decimal("STEPS", 0, INT32_MAX);
        SHELL_TIMED(while (steps--) if (shell_progress("step %d", steps)) shell_fail("cancelled"));
        break;
    }
    case 5:
        __asm__ volatile("j _start");
        break;
    default:
        for (;;) {
        }
    }
}

SHELL_COMMAND(parse, 0, parse, "test command", "");
SHELL_COMMAND(misbehave, 0, misbehave, "test command", "");
