/* All that the shell needs of the CPU and the SoC. */
#pragma once

#include <generated/soc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Waits for a character. */
char machine_read(void);
/* Takes the next character only if it is waiting and is `wanted`. */
bool machine_accept(char wanted);
/* Whether 2 ms pass with no character, as they don't within a paste. */
bool machine_input_pauses(void);
void machine_write(char c);

_Noreturn void machine_reset(void);
/* Asks litex_term for firmware, and runs it. Returns if none comes. */
void machine_offer_serial_boot(void);

/* 32-bit FNV-1a, which needs no table. machine_write adds each character to `machine_written`. */
#define MACHINE_EMPTY_CHECKSUM 0x811c9dc5u
static inline uint32_t machine_checksum(uint32_t sum, unsigned char c) {
    return (sum ^ c) * 0x01000193u;
}
extern uint32_t machine_written;

/* Not every CPU's system.h has LiteX's csrr. Memory accesses don't move across this one. */
#define MACHINE_REGISTER(name)                                                                     \
    ({                                                                                             \
        uint32_t machine_value_;                                                                   \
        __asm__ volatile("csrr %0, " #name : "=r"(machine_value_) : : "memory");                   \
        machine_value_;                                                                            \
    })

/* Many of LiteX's CPUs lack `mcycle`. The timer's uptime serves them all, at some cycles a read. */
#if defined(CONFIG_CPU_TYPE_VEXRISCV) && defined(CONFIG_CPU_VARIANT_FULL)
#define MACHINE_HAS_MCYCLE
#endif

uint64_t machine_long_cycles(void);
/* Its low word. */
static inline uint32_t machine_cycles(void) {
#ifdef MACHINE_HAS_MCYCLE
    return MACHINE_REGISTER(mcycle);
#else
    return machine_long_cycles();
#endif
}

/* Each of VexRiscv's two caches is direct-mapped, so addresses this far apart evict each other. */
enum { MACHINE_CACHE_BYTES = 4096 };
void machine_empty_caches(void);
/* Turns the waveform on or off, in a simulator built with --trace-commands. */
void machine_trace(bool on);

void machine_paint_stack(void);
size_t machine_stack_size(void);
/* The deepest that the stack has been since it was painted. */
size_t machine_stack_used(void);
bool machine_stack_overflowed(void);
