/* The BIOS's command `litegf`. It plays a table, since the ROM has no room for the libraries. */

#include <bios/command.h>
#include <stdio.h>

#include "drivers/dma.h"
#include "liblitegf_bios/answers.h"

/* A stock BIOS has 8 KiB for its variables and its stack. */
enum { MOST_PACKET_BYTES = 2048, MOST_POLLS = 100000 };

static uint32_t ask(const struct tested_core *core, unsigned code, uint32_t a, uint32_t b) {
    return LGF_BUS_ASK(core->base, code, 2, a, b);
}

/* This and the next two return NULL, or what went wrong. */
static const char *request(const struct tested_core *core, const struct step *step) {
    uint32_t answer = ask(core, step->code, step->a, step->b);
    if (step->checks && answer != step->gives)
        return "a wrong answer";
    if (!step->waits)
        return NULL;
    for (unsigned i = 0; i < MOST_POLLS; i++) {
        uint32_t status = ask(core, core->status_code, 0, 0);
        if (status != LGF_STATUS_BUSY)
            return status ? "an error flag" : NULL;
    }
    return "it stays busy";
}

static const char *exchange(const struct packet *in, const struct packet *out) {
    uint8_t received[MOST_PACKET_BYTES];
    if (out->bytes > sizeof received)
        return "the BIOS has too little memory for its packets";
    int error = lgf_dma_run(&(struct lgf_dma_transfer){
        .sink = in->stream,
        .in = in->symbols,
        .in_bytes = in->bytes,
        .source = out->stream,
        .out = received,
        .out_bytes = out->bytes,
    });
    if (error)
        return "a transfer failed";
    for (size_t i = 0; i < out->bytes; i++)
        if (received[i] != ((const uint8_t *)out->symbols)[i])
            return "a wrong packet";
    return NULL;
}

static const char *play(const struct tested_core *core, const struct step *step) {
    if (step->kind == REQUEST)
        return request(core, step);
    /* Without streams there is no engine, and its driver mustn't be linked. */
    if (LGF_DMA_SINKS && step->kind == EXCHANGE)
        return exchange(&step->packets[0], &step->packets[1]);
    volatile uint32_t *word = core->window + step->a / sizeof *word;
    if (step->kind == LOAD)
        return *word == step->gives ? NULL : "a wrong word in its memories";
    *word = step->b;
    return NULL;
}

static bool passes(const struct tested_core *core) {
    ask(core, core->status_code, 0, 0); /* clears the flags that others left */
    for (const struct step *step = core->steps; step->kind != END; step++) {
        const char *fault = play(core, step);
        if (fault) {
            printf("%s: FAILED at step %d: %s\n", core->name, (int)(step - core->steps), fault);
            return false;
        }
    }
    printf("%s: ok\n", core->name);
    return true;
}

static void list_and_test(int count, char **arguments) {
    (void)arguments;
    if (count) {
        printf("litegf takes no arguments\n");
        return;
    }
    const struct tested_core *core;
    for (core = lgf_bios_cores; core->name; core++)
        printf("%-8s 0x%08lx %s\n", core->name, (unsigned long)core->base, core->settings);
    bool passed = true;
    for (core = lgf_bios_cores; core->name; core++)
        passed &= passes(core);
    printf("selftest: %s\n", passed ? "ok" : "FAILED");
}

define_command(litegf, list_and_test, "List and test LiteGF's cores", SYSTEM_CMDS);
