/* Escape sequences, as xterm, the Linux console and rxvt send them. */

#include "shell/terminal/draft.h"

enum { ESCAPE = 0x1b, DELETE = 0x7f };

/* 0 for a key that does nothing. */
static unsigned char key_of(unsigned char last, unsigned number) {
    static const char by_letter[] = {CTRL('P'), CTRL('N'), CTRL('F'), CTRL('B'),
                                     0,         CTRL('E'), 0,         CTRL('A')};
    static const char by_number[] = {0, CTRL('A'), 0,         CTRL('D'), CTRL('E'),
                                     0, 0,         CTRL('A'), CTRL('E')};
    if (last == '~')
        return number < sizeof by_number ? by_number[number] : 0;
    return (unsigned)(last - 'A') < sizeof by_letter ? by_letter[last - 'A'] : 0;
}

unsigned char keys_decode(unsigned char c) {
    while (c == ESCAPE) {
        c = machine_read();
        if (c != '[' && c != 'O')
            continue;
        /* A second number tells of Shift or Ctrl, which change nothing. */
        unsigned number = 0;
        for (bool first = true; (c = machine_read()) >= ' ' && c < '@';) {
            first &= c >= '0' && c <= '9' && number < 100;
            if (first)
                number = 10 * number + c - '0';
        }
        if (c >= ' ' && !(c = key_of(c, number)))
            c = machine_read();
    }
    return c == DELETE ? '\b' : c;
}
