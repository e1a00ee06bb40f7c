/* Reads a typed line. Its control keys are those of LiteX's BIOS, and Ctrl-W. */

#include "shell/terminal/draft.h"

static bool after_return;

static void edit(struct draft *draft, unsigned char key) {
    switch (key) {
    case CTRL('A'):
        return draft_move(draft, draft_home(draft));
    case CTRL('E'):
        return draft_move(draft, draft->end);
    case CTRL('B'):
        return draft_move(draft, draft_left(draft));
    case CTRL('F'):
        return draft_move(draft, draft_right(draft));
    case '\b':
        return draft_cut(draft, draft_left(draft), draft->cursor);
    case CTRL('D'):
        return draft_cut(draft, draft->cursor, draft_right(draft));
    case CTRL('W'):
        return draft_cut(draft, draft_word_left(draft), draft->cursor);
    case CTRL('K'):
        return draft_cut(draft, draft->cursor, draft->end);
    case CTRL('U'):
        return draft_replace(draft, "");
#ifdef LITEGF_LOSS_MARK
    case LITEGF_LOSS_MARK:
        return tokens_refuse("input overrun: characters were lost, so the line was not run");
#endif
    default:
        return tokens_refuse("the line holds a control character");
    }
}

/* Returns the age of the line that is then shown, which is 0 for a new one. */
static unsigned recall(struct draft *draft, unsigned age, bool older) {
    if (!SHELL_HISTORY || !(older || age))
        return age;
    unsigned wanted = older ? age + 1 : age - 1;
    const char *line = wanted ? history_line(wanted) : "";
    if (!line)
        return age;
    draft_replace(draft, line);
    return wanted;
}

/* Not inlined, so that only typed lines take the draft's room on the stack. */
static __attribute__((noinline)) bool read_typed(unsigned char c, const struct vocabulary *words) {
    _Alignas(uint32_t) char text[DRAFT_SIZE];
    struct draft draft = {.text = text};
    for (unsigned age = 0;; c = machine_read()) {
        if (c < ' ' || c > '~')
            c = keys_decode(c);
        if (c >= ' ')
            draft_insert(&draft, c);
        else if (c == '\r' || c == '\n' || c == CTRL_C)
            break;
        else if (c == CTRL('P') || c == CTRL('N'))
            age = recall(&draft, age, c == CTRL('P'));
        else if (c != '\t')
            edit(&draft, c);
        else if (SHELL_COMPLETION)
            completion_try(&draft, words);
        else
            draft_insert(&draft, ' ');
        /* Drawing for each character of a paste would take longer than the paste. */
        if (draft.stale && machine_input_pauses())
            screen_draw(&draft, false);
    }
    after_return = c == '\r';
    if (draft.stale || draft.redrawn)
        screen_draw(&draft, true);
    /* A damaged line would come back without its refusal. */
    if (SHELL_HISTORY && c != CTRL_C && !draft.passed && !tokens_refused())
        history_add(draft.text, words->length_to_keep(draft.text, draft.end));
    draft_finish(&draft);
    fputs(c == CTRL_C ? "^C\n" : "\n", stdout);
    return c != CTRL_C;
}

bool editor_read_line(const struct vocabulary *vocabulary) {
    unsigned char first = machine_read();
    if (after_return && first == '\n')
        first = machine_read();
    return first == CHECKED_START ? checked_read_line() : read_typed(first, vocabulary);
}
