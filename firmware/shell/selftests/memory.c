/* The CPU's code and data are in block RAMs, which a toolchain can misconfigure. Every read here
 * also passes through the data cache's. */

#include <generated/mem.h>
#include <system.h>

#include "shell/selftests/ram.h"
#include "shell/shell.h"

/* More than the length of check_ram, which must not invert its own instructions. */
enum { OWN_CODE = 512 };

static inline __attribute__((always_inline)) void forget_cached_words(void) {
    __asm__ volatile("" : : : "memory");
    flush_cpu_dcache();
    __asm__ volatile("" : : : "memory");
}

/* It is flattened, since the code or the stack of a call could be the word under test. */
static __attribute__((noinline, noclone, flatten)) void check_ram(uintptr_t base, size_t size) {
    const volatile uint32_t *fault =
        ram_fault((uint32_t *)base, size / 4, (uintptr_t)check_ram, OWN_CODE);
    if (fault)
        shell_fail("memory: the word at %08lx doesn't hold what is written", (unsigned long)fault);
}

extern const char _fdata_rom[], _fdata[], _edata[];

/* As on LiteX's own targets. The BIOS has tested that memory, which may be a large DRAM. */
static bool data_in_main_ram(void) {
    return (uintptr_t)_fdata - MAIN_RAM_BASE < MAIN_RAM_SIZE;
}

/* `litegf build` puts a checksum after the image. NULL without one. */
static const uint32_t *stored_checksum(void) {
#ifndef ROM_BASE /* a BIOS leaves its own test's patterns there */
    uintptr_t end = (uintptr_t)_fdata_rom + ((uintptr_t)_edata - (uintptr_t)_fdata);
    if (!data_in_main_ram() && end - MAIN_RAM_BASE < MAIN_RAM_SIZE && *(const uint32_t *)end)
        return (const uint32_t *)end;
#endif
    return NULL;
}

static void check_image(void) {
    const uint32_t *stored = stored_checksum();
    if (!stored)
        return;
    uint32_t sum = 0;
    for (const uint32_t *word = (const uint32_t *)MAIN_RAM_BASE; word < stored; word++)
        sum = 33 * sum + *word;
    if ((sum ? sum : 1) != *stored)
        shell_fail("memory: the firmware differs from what was built");
}

static void info(void) {
    const uint32_t *stored = stored_checksum();
    if (stored)
        printf("firmware: %08lx\n", (unsigned long)*stored);
}

static void selftest(void) {
    check_image();
    if (!data_in_main_ram())
        check_ram(MAIN_RAM_BASE, MAIN_RAM_SIZE);
    check_ram(SRAM_BASE, SRAM_SIZE);
}

SHELL_SELFTEST(memory, 0, selftest);
SHELL_INFO(memory, 0, info);
