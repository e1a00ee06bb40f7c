/* Finds what commands, self-tests and benchmarks have registered. */

#include <string.h>

#include "shell/runtime/runtime.h"

const char *missing_core(uint32_t cores) {
#define CHECK(name, NAME)                                                                          \
    if (cores & LGF_CORE_##NAME & ~LGF_CORES_PRESENT)                                              \
        return #name;
    LGF_EACH_CORE(CHECK)
    return NULL;
}

void shell_require(uint32_t cores) {
    const char *name = missing_core(cores);
    if (name)
        shell_fail("this SoC has no %s core", name);
}

/* Whether so many characters added, dropped, changed or swapped turn `typed` into `name`. */
static bool is_near(const char *typed, const char *name, unsigned slips) {
    while (*typed && *typed == *name)
        typed++, name++;
    if (*typed == *name || !slips--)
        return *typed == *name;
    return (*typed && is_near(typed + 1, name, slips)) ||
           (*name && is_near(typed, name + 1, slips)) ||
           (*typed && *name &&
            (is_near(typed + 1, name + 1, slips) ||
             (typed[0] == name[1] && typed[1] == name[0] && is_near(typed + 2, name + 2, slips))));
}

/* The best is a slip away, then a name that was cut short, then two slips from a longer word. */
static void suggest_nearest(const char *typed) {
    size_t length = strlen(typed);
    unsigned ranks = length > 3 ? 3 : length > 1 ? 2 : 0;
    for (unsigned rank = 0; rank < ranks; rank++) {
        EACH_ENTRY (entry, SHELL_KIND_COMMAND) {
            if (rank == 1 ? !strncmp(typed, entry->name, length)
                          : is_near(typed, entry->name, rank ? 2 : 1))
                shell_fail("unknown command '%.40s'; did you mean `%s`?", typed, entry->name);
        }
    }
}

const struct shell_entry *entry_named(enum shell_kind kind, const char *name) {
    EACH_ENTRY (entry, kind) {
        if (entry->initial == *name && !strcmp(entry->name, name))
            return entry;
    }
    if (kind == SHELL_KIND_BENCH)
        shell_fail("this SoC has no benchmark '%.40s'; `help bench` lists those it has", name);
    if (!strcmp(name, "exit") || !strcmp(name, "quit"))
        shell_fail("to leave, press Ctrl-D in `litegf sim`, or Ctrl-C twice in `litegf console`");
    suggest_nearest(name);
    shell_fail("unknown command '%.40s'; `help` lists them", name);
}

void entry_require(const struct shell_entry *entry) {
    shell_require(entry->needs);
    if (!entry->run)
        shell_fail("%s was omitted from this firmware to save memory", entry->name);
}
