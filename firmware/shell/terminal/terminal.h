/* Turns what is typed or sent into a line of tokens, in the arena. */
#pragma once

#include <stdio.h>

#include "shell/machine/machine.h"
#include "shell/terminal/arena.h"
#include "shell/terminal/failure.h"

#define PROMPT "litegf>"

enum { CTRL_C = 0x03, CHECKED_START = 0x1e, CHECKSUM_DIGITS = 8 };

/* See features.mak. */
#ifndef SHELL_HISTORY
#define SHELL_HISTORY 1
#endif
#ifndef SHELL_COMPLETION
#define SHELL_COMPLETION 1
#endif

enum { HISTORY_SIZE = 512 };

/* A word that this build lacks is not `offered`, but is still whole once it is typed. */
typedef void word_visitor(const char *word, size_t length, bool offered, void *context);

/* What the editor is told of the commands. A line is as typed, and ends in no zero. */
struct vocabulary {
    /* Visits each word that may come next. */
    void (*words_after)(const char *line, size_t length, word_visitor *visit, void *context);
    /* How much of the line's start holds no secret. It is less than HISTORY_SIZE. */
    size_t (*length_to_keep)(const char *line, size_t length);
};

/* Whether `typed` is the start of the lower-case `word`, in either case. */
static inline bool typed_as(const char *typed, const char *word, size_t length) {
    while (length && (*typed >= 'A' && *typed <= 'Z' ? *typed | 0x20 : *typed) == *word)
        length--, typed++, word++;
    return !length;
}

/* editor.c: reads a line, with echo and editing, into the tokenizer. False if it was cancelled. */
bool editor_read_line(const struct vocabulary *vocabulary);

/* checked.c: reads the rest of a line that began with CHECKED_START, likewise. */
bool checked_read_line(void);
/* Returns false, and prints nothing, unless the reply is to such a line. */
bool checked_print_bytes(const uint8_t *bytes, size_t size);
/* Ends a reply. True if it is to such a line: then `sum` is for its `check:` line. */
bool checked_end_reply(uint32_t *sum);

/* tokens.c: splits a line as it arrives, and decodes its hexadecimal into the arena. */
struct token {
    char *text;      /* only its start, if `truncated` */
    uint8_t *packed; /* two digits a byte, in the order typed */
    size_t digits;
    bool truncated;
    bool split_byte;  /* a colon follows an odd number of digits */
    char bad_digit;   /* the first character that isn't hexadecimal, or 0 */
    bool unlike_list; /* until this is set, commas and the decimals between them are packed too */
};

enum { PACKED_COMMA = 15 };

enum { LONGEST_WORD = 1200 };

size_t tokens_line_limit(void);
void tokens_begin(void);
void tokens_feed(const char *characters, size_t count);
/* Where bytes that continue the last argument go. Then say how many came, even if not all fit. */
uint8_t *tokens_room_for_bytes(size_t *room);
void tokens_add_bytes(size_t count);
/* Marks the line as one that must not run. The first cause is the one reported. */
void tokens_refuse(const char *cause);
bool tokens_refused(void);
size_t tokens_packed_size(void);
/* Fails if the line was refused. */
void tokens_end(void);
/* NULL after the last. */
struct token *tokens_peek(void);
void tokens_skip(void);
void tokens_wipe(void);
/* -1 unless `c` is a lower-case hexadecimal digit. */
static inline int hex_value(unsigned c) {
    return c - '0' < 10 ? (int)(c - '0') : c - 'a' < 6 ? (int)(c - 'a' + 10) : -1;
}
