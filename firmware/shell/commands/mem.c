/* The memory commands of LiteX's BIOS, with its arguments. */

#include <generated/mem.h>
#include <string.h>

#include "shell/runtime/runtime.h"

enum { ROW = 16 };

/* MEM_REGIONS has a line for each: its name, 0xORIGIN and 0xSIZE. */
struct region {
    const char *name, *rest;
    uint32_t origin, size;
};

static uint32_t next_hexadecimal(const char **text) {
    uint32_t value = 0;
    for (*text = strchr(*text, 'x') + 1; hex_value(**text) >= 0; ++*text)
        value = value << 4 | hex_value(**text);
    return value;
}

static bool next_region(struct region *region) {
    region->name = region->rest += strspn(region->rest, " \n");
    if (!*region->name)
        return false;
    region->origin = next_hexadecimal(&region->rest);
    region->size = next_hexadecimal(&region->rest);
    return true;
}

/* Elsewhere an access would stall the bus, and then give all ones. */
static void require_region(uint32_t address, uint64_t size) {
    for (struct region region = {.rest = MEM_REGIONS}; next_region(&region);)
        if (address - region.origin < region.size && address - region.origin + size <= region.size)
            return;
    shell_fail("no region of `mem_list` holds all that, from 0x%08lx", (unsigned long)address);
}

/* As C writes one. */
static uint32_t number(const char *what) {
    const char *text = shell_word(what);
    if (text[0] == '0' && text[1] == 'x')
        return shell_parse_hex(what, text, UINT32_MAX);
    uint64_t value = 0;
    for (const char *c = text; *c; c++) {
        unsigned digit = *c - '0', base = *text == '0' ? 8 : 10;
        if (digit >= base || (value = value * base + digit) > UINT32_MAX)
            shell_fail("%s must be a 32-bit number such as 64 or 0x40, not '%.40s'", what, text);
    }
    return value;
}

static uint32_t number_or(const char *what, uint32_t otherwise) {
    return shell_has_argument() ? number(what) : otherwise;
}

static void mem_list(void) {
    shell_end_arguments();
    for (struct region region = {.rest = MEM_REGIONS}; next_region(&region);)
        printf("%.*s: 0x%08lx 0x%lx\n", (int)strcspn(region.name, " "), region.name,
               (unsigned long)region.origin, (unsigned long)region.size);
}

static void mem_read(void) {
    uint32_t address = number("ADDRESS"), length = number_or("LENGTH", 4), word = 0;
    shell_end_arguments();
    require_region(address, length);
    for (uint32_t done = 0; done < length;) {
        char text[ROW + 1] = {0};
        printf("0x%08lx:", (unsigned long)address);
        for (int i = 0; i < ROW; i++, address++) {
            if (done == length) {
                fputs("   ", stdout);
                continue;
            }
            /* Each word is read once, and whole: it may be a register. */
            if (!done++ || address % 4 == 0)
                word = *(volatile uint32_t *)(address & -4);
            uint8_t byte = word >> 8 * (address % 4);
            printf(" %02x", byte);
            /* Without spaces, no text can pass for the prompt. */
            text[i] = byte > ' ' && byte <= '~' ? byte : '.';
        }
        printf("  %s\n", text);
        machine_accept('\n');
        if (machine_accept(CTRL_C))
            shell_fail("cancelled");
    }
}

static void mem_write(void) {
    uint32_t address = number("ADDRESS"), value = number("VALUE");
    uint32_t count = number_or("COUNT", 1), size = number_or("SIZE", 4);
    shell_end_arguments();
    if ((size != 1 && size != 2 && size != 4) || address & (size - 1))
        shell_fail("SIZE must be 1, 2 or 4, and divide ADDRESS");
    if (size < 4 && value >> 8 * size)
        shell_fail("VALUE is too large for that SIZE");
    require_region(address, (uint64_t)count * size);
    for (; count--; address += size) {
        if (size == 1)
            *(volatile uint8_t *)address = value;
        else if (size == 2)
            *(volatile uint16_t *)address = value;
        else
            *(volatile uint32_t *)address = value;
    }
}

#define NUMBERS "limits: numbers are as in C: 64, 0x40\n"
SHELL_COMMAND(mem_list, 0, mem_list, "each region's address and size", "usage: mem_list\n");
SHELL_COMMAND(mem_read, 0, mem_read, "shows memory or registers",
              "usage: mem_read ADDRESS [LENGTH]\n" NUMBERS);
SHELL_COMMAND(mem_write, 0, mem_write, "writes COUNT copies of a value of SIZE bytes",
              "usage: mem_write ADDRESS VALUE [COUNT] [SIZE]\n" NUMBERS);
