/* Changes to the line that is being typed. The commonest are echoed at once, and others leave the
 * screen stale. */

#include "shell/terminal/draft.h"

#include "support/secret.h"

enum { PIECE = 128 };

#define OUT_OF_REACH "editing reaches only the last 896 characters of a long line"
_Static_assert(DRAFT_SIZE - PIECE == 896, "the error names it");

static void pass_on(struct draft *draft, size_t count) {
    tokens_feed(draft_at(draft, draft->passed), count);
    draft->passed += count;
}

void draft_insert(struct draft *draft, char c) {
    if (draft->end - draft->passed == DRAFT_SIZE) {
        if (draft->cursor - draft->passed < PIECE) {
            tokens_refuse(OUT_OF_REACH);
            return;
        }
        pass_on(draft, PIECE);
    }
    for (size_t place = draft->end++; place != draft->cursor; place--) {
        *draft_at(draft, place) = *draft_at(draft, place - 1);
        draft->stale = true;
    }
    *draft_at(draft, draft->cursor++) = c;
    if (draft->stale)
        return;
    /* A character outside ASCII has no known width, so the row counts as overrun. */
    draft->columns = draft->column += c & 0x80 ? SCREEN_COLUMNS + 1 : 1;
    machine_write(c);
}

void draft_cut(struct draft *draft, size_t from, size_t to) {
    if (from + 1 == draft->end && draft->cursor == draft->end && !draft->stale && !draft->redrawn &&
        draft->columns <= SCREEN_COLUMNS) {
        fputs("\b \b", stdout);
        draft->columns = --draft->column;
    } else if (from != to) {
        draft->stale = true;
    }
    draft->cursor = from;
    while (to != draft->end)
        *draft_at(draft, from++) = *draft_at(draft, to++);
    draft->end = from;
}

void draft_replace(struct draft *draft, const char *text) {
    lgf_wipe(arena_start(), tokens_packed_size());
    tokens_wipe();
    tokens_begin();
    draft->passed = draft->cursor = draft->end = 0;
    draft->stale = true;
    while (*text)
        draft_insert(draft, *text++);
}

void draft_move(struct draft *draft, size_t place) {
    draft->stale |= place != draft->cursor;
    draft->cursor = place;
}

size_t draft_home(struct draft *draft) {
    if (draft->passed)
        tokens_refuse(OUT_OF_REACH);
    return draft->passed;
}

static bool continues_character(struct draft *draft, size_t place) {
    return (*draft_at(draft, place) & 0xc0) == 0x80;
}

size_t draft_left(struct draft *draft) {
    for (size_t place = draft->cursor; place != draft->passed;)
        if (!continues_character(draft, --place))
            return place;
    return draft_home(draft);
}

size_t draft_right(struct draft *draft) {
    size_t place = draft->cursor;
    while (place != draft->end && ++place != draft->end && continues_character(draft, place)) {
    }
    return place;
}

size_t draft_word_left(struct draft *draft) {
    bool in_word = false;
    for (size_t place = draft->cursor; place != draft->passed; place--) {
        bool space = *draft_at(draft, place - 1) == ' ';
        if (space && in_word)
            return place;
        in_word = !space;
    }
    return draft_home(draft);
}

void draft_finish(struct draft *draft) {
    for (size_t left; (left = draft->end - draft->passed);)
        pass_on(draft, left < PIECE ? left : PIECE);
    lgf_wipe(draft->text, DRAFT_SIZE);
}
