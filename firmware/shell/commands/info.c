#include <generated/csr.h>
#include <generated/soc.h>

#include "shell/runtime/runtime.h"

static void print_identifier(const char *name) {
    printf("%s: ", name);
#ifdef CSR_IDENTIFIER_MEM_BASE
    for (volatile uint32_t *c = (uint32_t *)CSR_IDENTIFIER_MEM_BASE; *c & 0xff; c++)
        putchar(*c & 0xff);
#else
    putchar('-');
#endif
    putchar('\n');
}

static void ident(void) {
    shell_end_arguments();
    print_identifier("ident");
}

static void print_cores(void) {
    fputs("cores:", stdout);
#define PRINT_NAME(name, NAME)                                                                     \
    if (LGF_HAS_##NAME)                                                                            \
        fputs(" " #name, stdout);
    LGF_EACH_CORE(PRINT_NAME)
    putchar('\n');
#define PRINT_SETTINGS(name, NAME)                                                                 \
    if (LGF_HAS_##NAME)                                                                            \
        printf("%s: path=%s %s\n", #name, LGF_##NAME##_ON_CFU ? "cfu" : "bus",                     \
               LGF_##NAME##_SETTINGS);
    LGF_EACH_CORE(PRINT_SETTINGS)
}

static void info(void) {
    shell_end_arguments();
    print_identifier("build");
    shell_print_count("clock_hz", CONFIG_CLOCK_FREQUENCY);
#ifdef LITEGF_CORE_CLOCK_FREQUENCY
    shell_print_count("core_clock_hz", LITEGF_CORE_CLOCK_FREQUENCY);
#endif
    shell_print_count("uptime_cycles", machine_long_cycles());
    print_cores();
    printf("dma: %s\n", LGF_HAS_DMA ? "yes" : "no");
    EACH_ENTRY (entry, SHELL_KIND_INFO) {
        if (entry->run)
            entry->run();
    }
    shell_print_count("checked_lines", 1);
#ifdef LITEGF_INPUT_BUFFER
    shell_print_count("input_buffer", LITEGF_INPUT_BUFFER);
#endif
    shell_print_count("line_limit", tokens_line_limit());
    shell_print_count("arena_bytes", arena_size());
    shell_print_count("stack_bytes", machine_stack_size());
    shell_print_count("stack_used", machine_stack_used());
}

SHELL_COMMAND(ident, 0, ident, "the SoC's identifier", "usage: ident\n");
SHELL_COMMAND(info, 0, info, "the clock, the cores, their parameters and the limits",
              "usage: info\n");
