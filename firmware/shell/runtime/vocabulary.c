/* What the editor needs to know of the commands. Their help is its source. */

#include <string.h>

#include "shell/runtime/runtime.h"

struct word {
    const char *start, *end;
    bool known;
};

static struct word word_from(const char *start, const char *end) {
    while (start != end && *start == ' ')
        start++;
    struct word word = {start, start, false};
    while (word.end != end && *word.end != ' ')
        word.end++;
    return word;
}

static void recognise(const char *text, size_t length, bool offered, void *context) {
    struct word *word = context;
    (void)offered;
    word->known |= word->start + length == word->end && typed_as(word->start, text, length);
}

static const struct shell_entry *command_named(struct word word) {
    EACH_ENTRY (command, SHELL_KIND_COMMAND) {
        if (word.start != word.end && typed_as(word.start, &command->initial, 1))
            recognise(command->name, strlen(command->name), true, &word);
        if (word.known)
            return command;
    }
    return NULL;
}

static void each_name(enum shell_kind kind, word_visitor *visit, void *context) {
    EACH_ENTRY (entry, kind)
        visit(entry->name, strlen(entry->name), entry->run, context);
}

/* Those of `a|b` in each "usage: NAME a|b". A capital or a bracket starts a value's name. */
static void each_operation(const struct shell_entry *command, word_visitor *visit, void *context) {
    static const char usage[] = "usage: ";
    for (const char *c = command->usage; c && (c = strstr(c, usage));) {
        c += strlen(usage);
        c += strcspn(c, " \n");
        for (char before = ' '; *c == before && (c[1] >= 'a' || hex_value(c[1]) >= 0);
             before = '|') {
            size_t length = strcspn(++c, "| \n");
            visit(c, length, true, context);
            c += length;
        }
    }
}

static void words_after(const char *line, size_t length, word_visitor *visit, void *context) {
    struct word first = word_from(line, line + length);
    const struct shell_entry *command = command_named(first);
    if (word_from(first.end, line + length).start != line + length)
        return;
    if (first.start == first.end || (command && !strcmp(command->name, "help")))
        each_name(SHELL_KIND_COMMAND, visit, context);
    else if (command && !strcmp(command->name, "bench"))
        each_name(SHELL_KIND_BENCH, visit, context);
    else if (command)
        each_operation(command, visit, context);
}

/* Arguments count as secret unless the command's job says otherwise, and so does all of a line
 * whose command is unknown: it may be a pasted key, or a mistyped command with one. */
static size_t length_to_keep(const char *line, size_t length) {
    struct word name = word_from(line, line + length);
    const struct shell_entry *command = command_named(name);
    if (!command)
        return 0;
    struct word operation = word_from(name.end, line + length);
    /* After `help`, a command's line may have been pasted whole. */
    bool helps = !strcmp(command->name, "help");
    if (command->job < SHELL_FIRST_SECRET_JOB && !helps && length < HISTORY_SIZE)
        return length;
    each_operation(command, recognise, &operation);
    operation.known |= helps && command_named(operation);
    size_t kept = (operation.known ? operation.end : name.end) - line;
    kept += kept < length; /* the space */
    return kept < HISTORY_SIZE ? kept : 0;
}

const struct vocabulary shell_vocabulary = {
    .words_after = SHELL_COMPLETION ? words_after : NULL,
    .length_to_keep = SHELL_HISTORY ? length_to_keep : NULL,
};
