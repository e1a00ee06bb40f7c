/* The line that is being typed, as the parts of the editor share it. */
#pragma once

#include "shell/terminal/terminal.h"

enum { DRAFT_SIZE = 1024 };

/* Places count from the line's start. Of a long line only the tail is held as text, in a ring: all
 * before `passed` has gone to the tokenizer, and can't be edited. */
struct draft {
    size_t passed, cursor, end;
    /* The screen's row, after its prompt: the cursor's place, and how many are written on. */
    size_t column, columns;
    bool stale;   /* the row doesn't show the text yet */
    bool redrawn; /* so it may show only a part */
    char *text;
};

static inline char *draft_at(struct draft *draft, size_t place) {
    return &draft->text[place % DRAFT_SIZE];
}

/* draft.c */
void draft_insert(struct draft *draft, char c);
/* Removes what lies between two places, and leaves the cursor there. */
void draft_cut(struct draft *draft, size_t from, size_t to);
/* Starts again, with this text. */
void draft_replace(struct draft *draft, const char *text);
void draft_move(struct draft *draft, size_t place);
/* The places beside the cursor, by a whole UTF-8 character or a word. To reach for what has been
 * passed on refuses the line. */
size_t draft_left(struct draft *draft);
size_t draft_right(struct draft *draft);
size_t draft_word_left(struct draft *draft);
size_t draft_home(struct draft *draft);
/* Passes the rest on, and wipes the text. */
void draft_finish(struct draft *draft);

/* screen.c: a row is taken to have 80 columns, and the terminal to know only backspace. */
enum { SCREEN_COLUMNS = 80 - sizeof PROMPT - 1 };
/* Shows the part of the line around the cursor, or else all that is held. */
void screen_draw(struct draft *draft, bool whole);
void screen_new_row(struct draft *draft, const char *prompt);

/* completion.c: what Tab does. */
void completion_try(struct draft *draft, const struct vocabulary *vocabulary);

/* history.c */
void history_add(const char *line, size_t length);
/* Age 1 is the last line. NULL past the oldest. */
const char *history_line(unsigned age);

/* keys.c: a character, or the control character that stands for a key's escape sequence. */
#define CTRL(letter) ((letter) & 0x1f)
unsigned char keys_decode(unsigned char first);
