/* Runs a command, and gets back to the prompt from any failure. */

#include "shell/runtime/runtime.h"

void shell_check(int error) {
    switch (error) {
    case LGF_OK:
        return;
        LGF_EACH_COMMON_ERROR(SHELL_FAIL_CASE)
    default:
        shell_fail("the library returned %d", error);
    }
}

bool shell_try(void (*work)(void)) {
    volatile bool succeeded = false;
    timing_reset();
    if (!setjmp(shell_recovery)) {
        work();
        if (machine_stack_overflowed())
            shell_fail("the stack overflowed: discard this reply");
        timing_report();
        succeeded = true;
    }
    machine_trace(false);
    if (!succeeded && machine_stack_overflowed())
        machine_paint_stack();
    /* Arguments may have been keys. */
    tokens_wipe();
    arena_wipe();
    return succeeded;
}

static void run_line(void) {
    tokens_begin();
    bool entered = editor_read_line(&shell_vocabulary);
    arena_claim(tokens_packed_size());
    if (!entered)
        return;
    tokens_end();
    if (!shell_has_argument())
        return;
    const struct shell_entry *command = entry_named(SHELL_KIND_COMMAND, shell_word("the command"));
    entry_require(command);
    command->run();
}

void shell_serve(void) {
    fputs(PROMPT " ", stdout);
    shell_try(run_line);
    uint32_t sum;
    if (checked_end_reply(&sum))
        shell_print_digits("check", &sum, CHECKSUM_DIGITS);
    machine_written = 0;
}
