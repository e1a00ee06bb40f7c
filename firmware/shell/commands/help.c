#include <string.h>

#include "shell/runtime/runtime.h"

static void list_command(const struct shell_entry *command) {
    printf("%s:", command->name);
    if (command->summary)
        printf(" %s", command->summary);
    if (missing_core(command->needs))
        printf(" (needs the %s core)", missing_core(command->needs));
    else if (!command->run)
        printf(" (omitted)");
    putchar('\n');
}

static void list_commands(void) {
#define TITLE(NAME, title) title,
    static const char *const titles[] = {SHELL_EACH_JOB(TITLE)};
    for (size_t job = 0; job < sizeof titles / sizeof *titles; job++) {
        unsigned listed = 0;
        EACH_ENTRY (command, SHELL_KIND_COMMAND) {
            if (command->job != job)
                continue;
            if (!listed++)
                printf("group: ======== %s ========\n", titles[job]);
            list_command(command);
        }
    }
    printf("keys: Left, Right, Home, End, Ctrl-U, Ctrl-W; history%s; completion%s\n",
           SHELL_HISTORY ? " on Up and Down" : " (omitted)",
           SHELL_COMPLETION ? " on Tab" : " (omitted)");
}

static void help(void) {
    if (!shell_has_argument()) {
        list_commands();
        return;
    }
    const struct shell_entry *command = entry_named(SHELL_KIND_COMMAND, shell_word("COMMAND"));
    shell_end_arguments();
    entry_require(command);
    printf("%s: %s\n%s", command->name, command->summary, command->usage);
    if (!strcmp(command->name, "bench")) {
        EACH_ENTRY (benchmark, SHELL_KIND_BENCH) {
            if (benchmark->run)
                printf("example: bench %s\n", benchmark->name);
        }
    }
    printf("limits: %u characters a line, and %u bytes for operands and results\n",
           (unsigned)tokens_line_limit(), (unsigned)arena_size());
}

SHELL_COMMAND(help, 0, help, "lists the commands; `help COMMAND` explains one",
              "usage: help [COMMAND]\n");
