/* Runs a command, and gets back to the prompt from any failure. */

#include <setjmp.h>
#include <stdarg.h>

#include "drivers/dma.h"
#include "shell/internal.h"

static jmp_buf failure;

void shell_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    longjmp(failure, 1);
}

void shell_check(int error) {
    switch (error) {
    case LGF_OK:
        return;
    case LGF_ERROR_RANGE:
        shell_fail("an operand is out of range");
    case LGF_ERROR_LENGTH:
        shell_fail("an argument has the wrong length");
    case LGF_ERROR_UNSUPPORTED:
        shell_fail("this build of the core doesn't support that");
    case LGF_ERROR_BUSY:
        shell_fail("the core was disturbed while busy");
    case LGF_ERROR_CORE:
        shell_fail("the core refused an operation");
    case LGF_DMA_BAD_ADDRESS:
        shell_fail("the DMA engine can't reach a buffer");
    case LGF_DMA_STALLED:
        shell_fail("the core's stream stalled");
    default:
        shell_fail("the library returned %d", error);
    }
}

bool shell_try(void (*work)(void)) {
    volatile bool succeeded = false;
    timing_reset();
    if (!setjmp(failure)) {
        work();
        if (machine_stack_overflowed())
            shell_fail("the stack overflowed: discard this reply");
        timing_report();
        succeeded = true;
    }
    machine_trace(false);
    if (machine_stack_overflowed())
        machine_paint_stack();
    /* Arguments may have been keys. */
    tokens_wipe();
    arena_wipe();
    return succeeded;
}

static void run_line(void) {
    tokens_begin();
    bool entered = editor_read_line();
    arena_claim(tokens_packed_size());
    if (!entered)
        return;
    tokens_end();
    if (!shell_has_argument())
        return;
    if (shell_accept("exit") || shell_accept("quit"))
        shell_fail("to leave, press Ctrl-D in `litegf sim`, or Ctrl-C twice in `litegf console`");
    const struct shell_entry *command = entry_named(SHELL_KIND_COMMAND, shell_word("the command"));
    entry_require(command);
    command->run();
}

void shell_serve(void) {
    fputs(PROMPT " ", stdout);
    shell_try(run_line);
    checked_end_reply();
}
