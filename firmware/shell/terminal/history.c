/* The lines that Up recalls: strings, the newest first. The oldest fall off the end. */

#include <string.h>

#include "shell/terminal/draft.h"

static char lines[HISTORY_SIZE];

void history_add(const char *line, size_t length) {
    if (!length || (strlen(lines) == length && !memcmp(lines, line, length)))
        return;
    memmove(lines + length + 1, lines, sizeof lines - length - 1);
    memcpy(lines, line, length);
    lines[length] = 0;
    /* No part of a line may be left, which would compute with a shorter value. */
    for (char *c = lines + sizeof lines - 1; *c; c--)
        *c = 0;
}

const char *history_line(unsigned age) {
    const char *line = lines;
    while (--age && *line && (line += strlen(line) + 1) != lines + sizeof lines) {
    }
    return line != lines + sizeof lines && *line ? line : NULL;
}
