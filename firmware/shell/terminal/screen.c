/* Shows the line after an edit. Backspace can't climb to the row above, so a line that is wider
 * than a row gets a new one, and slides along it. */

#include "shell/terminal/draft.h"

enum { BEFORE_CURSOR = SCREEN_COLUMNS - 15 };

static void go_back_to(struct draft *draft, size_t column) {
    for (; draft->column > column; draft->column--)
        machine_write('\b');
}

void screen_new_row(struct draft *draft, const char *prompt) {
    printf("\n%s ", prompt);
    draft->column = draft->columns = 0;
    draft->stale = true;
}

void screen_draw(struct draft *draft, bool whole) {
    if (draft->columns > SCREEN_COLUMNS)
        screen_new_row(draft, "    ...");
    go_back_to(draft, 0);

    size_t first = draft->passed, end = draft->end;
    if (!whole && end - first > SCREEN_COLUMNS) {
        if (draft->cursor - first > BEFORE_CURSOR)
            first = draft->cursor - BEFORE_CURSOR;
        if (end - first > SCREEN_COLUMNS)
            end = first + SCREEN_COLUMNS;
    }
    for (; first + draft->column < end || draft->column < draft->columns; draft->column++) {
        char c = first + draft->column < end ? *draft_at(draft, first + draft->column) : ' ';
        machine_write(c & 0x80 ? '?' : c);
    }
    go_back_to(draft, (whole ? end : draft->cursor) - first);
    draft->columns = end - first;
    draft->stale = false;
    draft->redrawn = true;
}
