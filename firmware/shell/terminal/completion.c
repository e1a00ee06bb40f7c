/* Tab completes a word. Pasted lines have tabs between their words too, so it is a space after a
 * whole word, or after what starts none. */

#include "shell/terminal/draft.h"

struct search {
    const char *typed, *found;
    size_t typed_length, common_length; /* of all that were found */
    unsigned count;
    bool whole, listing;
};

static void consider(const char *word, size_t length, bool offered, void *context) {
    struct search *search = context;
    if (length < search->typed_length || !typed_as(search->typed, word, search->typed_length))
        return;
    search->whole |= length == search->typed_length;
    if (!offered)
        return;
    if (search->listing)
        printf("%s%.*s", search->count % 6 ? "  " : "\n", (int)length, word);
    if (!search->count++) {
        search->found = word;
        search->common_length = length;
    }
    size_t common = 0;
    while (common < length && common < search->common_length &&
           word[common] == search->found[common])
        common++;
    search->common_length = common;
}

void completion_try(struct draft *draft, const struct vocabulary *vocabulary) {
    size_t start = draft->cursor;
    struct search search = {0};
    if (!draft->passed) {
        while (start && draft->text[start - 1] != ' ')
            start--;
        search.typed = draft->text + start;
        search.typed_length = draft->cursor - start;
        vocabulary->words_after(draft->text, start, consider, &search);
    }
    bool partial = search.count && search.typed_length && !search.whole;
    size_t length = search.typed_length;
    while (partial && length < search.common_length)
        draft_insert(draft, search.found[length++]);
    if (search.count && !search.whole && length == search.typed_length && machine_input_pauses()) {
        search.count = 0;
        search.listing = true;
        vocabulary->words_after(draft->text, start, consider, &search);
        screen_new_row(draft, PROMPT);
    } else if (!partial || search.count == 1) {
        draft_insert(draft, ' ');
    }
}
