/* What main.c and the commands about the shell itself use. Other commands use shell.h. */
#pragma once

#include "shell/shell.h"
#include "shell/terminal/terminal.h"

/* entries.c */
extern const struct shell_entry __start_shell_entries[], __stop_shell_entries[];
#define EACH_ENTRY(entry, wanted)                                                                  \
    for (const struct shell_entry *entry = __start_shell_entries; entry < __stop_shell_entries;    \
         entry++)                                                                                  \
        if (entry->kind == (wanted))
/* Fails if there is none of that name. */
const struct shell_entry *entry_named(enum shell_kind kind, const char *name);
/* Fails, with the reason, if it isn't in this build. */
void entry_require(const struct shell_entry *entry);
/* The name of the first of these cores that the SoC lacks, or NULL. */
const char *missing_core(uint32_t cores);

/* vocabulary.c */
extern const struct vocabulary shell_vocabulary;

/* timing.c: prints the `cold_cycles:` and `cycles:` lines, if the command was timed. */
void timing_reset(void);
void timing_report(void);

/* run.c: runs `work`, and returns false if it failed. */
bool shell_try(void (*work)(void));
/* One prompt, one line and its reply. */
void shell_serve(void);

/* commands/selftest.c */
void selftest_all(void);
