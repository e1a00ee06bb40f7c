/* `take KINDS ARGUMENT...` reads an argument for each letter of KINDS, and prints what it got. */

#include "shell/shell.h"

static void take_one(char kind) {
    int32_t values[4];
    size_t size;
    const uint8_t *bytes;
    switch (kind) {
    case 'n':
        shell_print_number("n", shell_number("A", 70), SHELL_WORDS(70));
        break;
    case 'l':
        size = shell_number_bits("A");
        shell_print_number("l", shell_number("A", size), SHELL_WORDS(size));
        break;
    case 'b':
        bytes = shell_bytes("A", &size);
        shell_print_bytes("b", bytes, size);
        break;
    case 's':
        shell_print_bytes("s", shell_sized_bytes("A", 3), 3);
        break;
    case 'd':
        printf("d: %d\n", shell_decimal("A", INT32_MIN, INT32_MAX));
        break;
    case 'i':
        size = shell_list("A", values, 4, -5, 300);
        printf("i:");
        for (size_t i = 0; i < size; i++)
            printf(" %d", values[i]);
        putchar('\n');
        break;
    case 'h':
        printf("h: %x\n", shell_parse_hex("A", shell_word("A"), UINT32_MAX));
        break;
    case 'c':
        printf("c: %u\n", shell_choice("A", "add|a|added"));
        break;
    case 'w':
        printf("w: %s\n", shell_word("A"));
        break;
    default:
        shell_fail("unknown kind");
    }
}

static void take(void) {
    for (const char *kind = shell_word("KINDS"); *kind; kind++)
        take_one(*kind);
    shell_end_arguments();
}

SHELL_COMMAND(take, 0, take, "test command", "usage: take zz|zzz KINDS\n");
