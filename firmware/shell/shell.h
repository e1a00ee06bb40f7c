/* What a shell command uses: registration, arguments, timing and replies.
 *
 * A call that meets bad input doesn't return. It prints the `error:` line and goes back to the
 * prompt. `what` is the argument's name in that line. Memory lasts until the command ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "drivers/port.h"
#include "shell/machine/machine.h"
#include "shell/terminal/arena.h"
#include "shell/terminal/failure.h"

/* Registration. `needs` is a set of LGF_CORE_ bits; without those cores, `run` isn't linked. */

enum shell_kind { SHELL_KIND_COMMAND, SHELL_KIND_SELFTEST, SHELL_KIND_BENCH, SHELL_KIND_INFO };

/* The groups of `help`, in its order. features.mak gives each file of commands/ its SHELL_JOB. */
#define SHELL_EACH_JOB(X)                                                                          \
    X(EVERYDAY, "Everyday")                                                                        \
    X(SYSTEM, "Memory and booting")                                                                \
    X(FIELDS, "Fields and polynomials")                                                            \
    X(CODES, "Error correction")                                                                   \
    X(CIPHERS, "Ciphers and hashes")                                                               \
    X(KEYS, "Public keys")                                                                         \
    X(OTHER, "Others")
#define SHELL_JOB_NAME(NAME, title) SHELL_JOB_##NAME,
enum shell_job {
    SHELL_EACH_JOB(SHELL_JOB_NAME)
    /* From here on, history forgets the arguments. */
    SHELL_FIRST_SECRET_JOB = SHELL_JOB_CIPHERS
};
#ifndef SHELL_JOB
#define SHELL_JOB SHELL_JOB_OTHER
#endif

struct shell_entry {
    uint8_t kind, job;
    char initial; /* of the name, so that a search needn't fetch each one into the cache */
    const char *name;
    uint32_t needs;
    void (*run)(void);
    const char *summary, *usage;
};

/* See features.mak. */
#ifndef SHELL_OMITTED
#define SHELL_OMITTED 0
#endif

/* Omitting a command keeps its self-test: other commands may use the same core. */
#define SHELL_LINKED(kind, needs)                                                                  \
    (!((needs) & ~LGF_CORES_PRESENT) && !(SHELL_OMITTED && (kind) == SHELL_KIND_COMMAND))

/* Two commands of one name fail to link, as the first would hide the other. */
#define SHELL_LINKAGE_COMMAND
#define SHELL_LINKAGE_SELFTEST static
#define SHELL_LINKAGE_BENCH static
#define SHELL_LINKAGE_INFO static

#define SHELL_ENTRY(kind, name, needs, run, summary, usage)                                        \
    SHELL_LINKAGE_##kind const struct shell_entry shell_entry_##kind##_##name                      \
        __attribute__((used, section("shell_entries"), aligned(sizeof(void *)))) = {               \
            SHELL_KIND_##kind,                                                                     \
            SHELL_JOB,                                                                             \
            #name[0],                                                                              \
            #name,                                                                                 \
            needs,                                                                                 \
            SHELL_LINKED(SHELL_KIND_##kind, needs) ? run : NULL,                                   \
            summary,                                                                               \
            SHELL_LINKED(SHELL_KIND_##kind, needs) ? usage : NULL}

/* `usage` is whole reply lines for `help NAME`: "usage: ...\n", "limits: ...\n", "example: ...\n".
 */
#define SHELL_COMMAND(name, needs, run, summary, usage)                                            \
    SHELL_ENTRY(COMMAND, name, needs, run, summary, usage)
/* `run` prints nothing, and calls shell_fail on a wrong answer. */
#define SHELL_SELFTEST(name, needs, run) SHELL_ENTRY(SELFTEST, name, needs, run, NULL, NULL)
/* `run` reports each figure with SHELL_MEASURE. */
#define SHELL_BENCH(name, needs, run) SHELL_ENTRY(BENCH, name, needs, run, NULL, NULL)
/* `run` prints lines for `info`: limits, and choices made at build time. */
#define SHELL_INFO(name, needs, run) SHELL_ENTRY(INFO, name, needs, run, NULL, NULL)
/* Stands for a command that features.mak leaves out, for want of that core. */
#define SHELL_ABSENT(name, CORE) SHELL_COMMAND(name, LGF_CORE_##CORE, NULL, NULL, NULL)

/* Errors, beside shell_fail */

/* Fails on any code but LGF_OK. Name the cause yourself first where you know more. */
void shell_check(int error);
/* For a list of errors.h, in a switch on an error. */
#define SHELL_FAIL_CASE(name, meaning)                                                             \
    case name:                                                                                     \
        shell_fail(meaning);
/* Fails, naming the first of these cores that the SoC lacks. */
void shell_require(uint32_t cores);

/* Runs on each interrupt. The shell itself enables none, so they can't disturb a cycle count. */
extern void (*machine_interrupt_handler)(void);

/* Arguments, taken in order. Text is in lower case. */

bool shell_has_argument(void);
/* Fails on a surplus argument. */
void shell_end_arguments(void);
/* The next argument's text, which may be changed in place. */
char *shell_word(const char *what);
/* Takes the next argument only if it is `word`. */
bool shell_accept(const char *word);
/* The argument's index in `choices`, such as "mul|clmul". `what` takes no article. */
unsigned shell_choice(const char *what, const char *choices);
int32_t shell_decimal(const char *what, int32_t min, int32_t max);
/* Decimals between commas. Returns their count; `-` is none. */
size_t shell_list(const char *what, int32_t *values, size_t capacity, int32_t min, int32_t max);
/* The next argument's length as a number, without taking it. */
unsigned shell_number_bits(const char *what);
/* A number below 2^bits, in SHELL_WORDS(bits) words, the lowest first. */
uint32_t *shell_number(const char *what, unsigned bits);
/* Word-aligned bytes, which may be changed in place. */
uint8_t *shell_bytes(const char *what, size_t *size);
uint8_t *shell_sized_bytes(const char *what, size_t size);
uint8_t *shell_bytes_of_either_size(const char *what, size_t one, size_t other, size_t *size);
/* The same rules, for a part of an argument. */
int32_t shell_parse_decimal(const char *what, const char *text, int32_t min, int32_t max);
uint32_t shell_parse_hex(const char *what, const char *text, uint32_t max);

#define SHELL_WORDS(bits) (((bits) + 31) / 32)

/* Timing. Every count comes from SHELL_TIME. */

/* Empties the caches, and then runs the statements `runs` times, 1 or 2, each time after `prepare`,
 * which isn't timed. Gives the cycles of the last run, less those spent in shell_progress.
 *
 * Nothing else is called between the runs, as it would evict code from the cache. The empty
 * assembly hides the count from the compiler, so that both runs use the same instructions. */
#define SHELL_TIME(runs, prepare, ...)                                                             \
    ({                                                                                             \
        uint32_t shell_laps_[runs], *shell_lap_ = shell_laps_;                                     \
        shell_stopwatch_start();                                                                   \
        do {                                                                                       \
            __asm__ volatile("" : "+r"(shell_lap_));                                               \
            prepare;                                                                               \
            uint32_t shell_start_ = machine_cycles();                                              \
            __VA_ARGS__;                                                                           \
            *shell_lap_ = machine_cycles() - shell_start_;                                         \
        } while (++shell_lap_ != shell_laps_ + (runs));                                            \
        shell_stopwatch_stop(shell_laps_, runs);                                                   \
    })

/* For a command: these end the arguments, and time the library call. The counts are printed when
 * the command returns. A long call runs once, for `cycles`. A short one runs twice, for
 * `cold_cycles` and `cycles`, so `prepare` must restore any input that it overwrites. */
#define SHELL_TIMED(...) (shell_end_arguments(), SHELL_TIME(1, , __VA_ARGS__), shell_report_time())
#define SHELL_TIMED_TWICE(prepare, ...)                                                            \
    (shell_end_arguments(), SHELL_TIME(2, prepare, __VA_ARGS__), shell_report_time())

/* For a benchmark: these print `name: cycles` for the second of two runs. */
#define SHELL_MEASURE(name, ...) SHELL_MEASURE_AFTER(name, , __VA_ARGS__)
#define SHELL_MEASURE_AFTER(name, prepare, ...)                                                    \
    shell_print_count(name, SHELL_TIME(2, prepare, __VA_ARGS__))
/* The cycles of a single run. */
#define SHELL_CYCLES(...) SHELL_TIME(1, , __VA_ARGS__)

void shell_stopwatch_start(void);
uint64_t shell_stopwatch_stop(const uint32_t *laps, unsigned runs);
void shell_report_time(void);

/* Replies. printf serves for other `name: value` lines. */

void shell_print_count(const char *name, uint64_t count);
void shell_print_number(const char *name, const uint32_t *words, size_t count);
/* With leading zeros, to as many digits as given. */
void shell_print_digits(const char *name, const uint32_t *words, size_t digits);
void shell_print_bytes(const char *name, const uint8_t *bytes, size_t size);
/* A `#` line. Returns true if Ctrl-C is waiting; the caller then cleans up and fails. */
bool shell_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
