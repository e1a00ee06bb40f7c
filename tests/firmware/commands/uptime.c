/* The cycle counter, at a small part of the cost of `info`. */

#include "shell/shell.h"

static void uptime(void) {
    shell_print_count("uptime", machine_long_cycles());
}

SHELL_COMMAND(uptime, 0, uptime, "test command", "");
