/* Splits a line into arguments as it arrives.
 *
 * What an argument is depends on the command, so each is kept both ways: decoded as hexadecimal
 * into the arena, and as text unless it is longer than any word. A list of positions
 * may be longer still, so it is packed like hexadecimal. */

#include <string.h>

#include "shell/terminal/terminal.h"
#include "support/secret.h"

/* Editors put one before a script's first line. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    MOST_TOKENS = 12,
    LONGEST_LINE = 135168, /* a file of 64 KiB, and 4 KiB of other arguments */
    /* Enough of a long argument to quote in an error. */
    KEPT_OF_LONG_WORD = 12,
    /* Any shorter argument takes this much of the arena too. A secret number's length then moves
     * no address, and so changes no cache miss. It holds 571 bits, the widest scalar. */
    SMALLEST_SLOT = 72,
    TEXT_SIZE = 2 * (LONGEST_WORD + 1) + MOST_TOKENS * (KEPT_OF_LONG_WORD + 1),
};

static struct token tokens[MOST_TOKENS];
static char text[TEXT_SIZE];
static struct line {
    size_t count, next, characters, text_used, packed_used;
    struct token *open; /* the token that the next character joins */
    size_t length;      /* of that token */
    bool spaced, joins, in_comment, too_long;
    const char *refusal;
} line;

/* Two digits take a byte, so a full line leaves half of the arena to its command. */
size_t tokens_line_limit(void) {
    return arena_size() < LONGEST_LINE ? arena_size() : LONGEST_LINE;
}

void tokens_begin(void) {
    line = (struct line){0};
}

void tokens_refuse(const char *cause) {
    if (!line.refusal)
        line.refusal = cause;
}

bool tokens_refused(void) {
    return line.refusal;
}

size_t tokens_packed_size(void) {
    return line.packed_used + (line.open ? (line.open->digits + 1) / 2 : 0);
}

static void close_token(void) {
    if (!line.open)
        return;
    size_t kept =
        line.open->truncated && line.length > KEPT_OF_LONG_WORD ? KEPT_OF_LONG_WORD : line.length;
    line.open->text[kept] = 0;
    line.text_used += kept + 1;
    size_t size = (line.open->digits + 1) / 2;
    line.packed_used += size < SMALLEST_SLOT ? SMALLEST_SLOT : (size + 3) & -4;
    line.open = NULL;
}

static void open_token(void) {
    close_token();
    if (line.count == MOST_TOKENS) {
        tokens_refuse("too many arguments; a value must not hold spaces");
        return;
    }
    line.open = &tokens[line.count++];
    *line.open =
        (struct token){.text = text + line.text_used, .packed = arena_start() + line.packed_used};
    line.length = 0;
}

static inline void pack(struct token *token, int value) {
    size_t digit = token->digits++;
    if (digit % 2)
        token->packed[digit / 2] |= value;
    else
        token->packed[digit / 2] = value << 4;
}

/* How much text the open token may keep. Each later one must still find room for its start. */
static size_t text_limit(void) {
    size_t room = TEXT_SIZE - line.text_used - (MOST_TOKENS - line.count) * (KEPT_OF_LONG_WORD + 1);
    return room > LONGEST_WORD ? LONGEST_WORD : room - 1;
}

static void append(struct token *token, char c) {
    if (line.length >= text_limit())
        token->truncated = true;
    else
        token->text[line.length] = c;
    line.length++;

    int value = hex_value(c);
    token->unlike_list |=
        (c != ',' && (c < '0' || c > '9')) || (token->truncated && !token->bad_digit);
    if (!token->unlike_list && (c == ',' || token->bad_digit)) {
        token->bad_digit = ',';
        pack(token, c == ',' ? PACKED_COMMA : value);
        return;
    }
    token->split_byte |= c == ':' && token->digits % 2;
    if (token->bad_digit || c == '_' || c == ':')
        return;
    if (value >= 0)
        pack(token, value);
    else if (c == 'x' && line.length == 2 && token->text[0] == '0')
        token->digits = 0;
    else
        token->bad_digit = c;
}

/* Forgets a prompt that was pasted with its command. */
static void skip_prompt(void) {
    if (line.count == 1 && line.length == strlen(PROMPT) && !memcmp(text, PROMPT, line.length)) {
        line.count = 0;
        line.open = NULL;
    }
}

static void feed_one(unsigned char c) {
    if (c == '#') {
        line.in_comment = true;
    } else if (c == ' ') {
        line.spaced = true;
    } else if (c > '~') {
        tokens_refuse("the line holds a character that isn't ASCII");
    } else {
        /* Spaces beside these don't end an argument: "233, 74, 0" is one list. */
        bool joins = c == ',' || c == '=';
        if (!line.open || (line.spaced && !joins && !line.joins))
            open_token();
        line.spaced = false;
        line.joins = joins;
        if (line.open)
            append(line.open, c >= 'A' && c <= 'Z' ? c | 0x20 : c);
        if (c == '>')
            skip_prompt();
    }
}

/* A quick way for the bulk of most lines: more digits of a number. Returns how many it took. */
static size_t feed_digits(const char *characters, size_t count) {
    struct token *open = line.open;
    if (!open || open->bad_digit || line.spaced)
        return 0;
    struct token token = *open;
    if (!token.truncated && count > text_limit() - line.length)
        count = text_limit() - line.length;
    size_t taken = 0, length = line.length;
    for (int value; taken < count && (value = hex_value(characters[taken] | 0x20)) >= 0; taken++) {
        pack(&token, value);
        if (!token.truncated) {
            token.text[length++] = characters[taken] | 0x20;
            token.unlike_list |= value > 9;
        }
    }
    open->digits = token.digits;
    open->unlike_list = token.unlike_list;
    line.length = length;
    return taken;
}

void tokens_feed(const char *characters, size_t count) {
    if (line.in_comment)
        return;
    size_t i = 0;
    if (!line.characters && count >= 3 && !memcmp(characters, BYTE_ORDER_MARK, 3))
        i = 3;
    size_t room = tokens_line_limit() - line.characters, end = count < room ? count : room;
    line.characters += end;
    while (i < end && !(line.in_comment || line.refusal)) {
        i += feed_digits(characters + i, end - i);
        if (i < end)
            feed_one(characters[i++]);
    }
    /* A comment may run past the limit. */
    line.too_long |= count > room && !line.in_comment;
}

static size_t room_for_bytes(void) {
    if (!line.open || line.spaced || line.in_comment || line.open->digits % 2)
        tokens_refuse("packed bytes must continue an argument of whole bytes");
    return line.refusal ? 0 : (tokens_line_limit() - line.characters) / 2;
}

uint8_t *tokens_room_for_bytes(size_t *room) {
    *room = room_for_bytes();
    return *room ? line.open->packed + line.open->digits / 2 : NULL;
}

void tokens_add_bytes(size_t count) {
    size_t room = room_for_bytes(), taken = count < room ? count : room;
    line.too_long |= count > room;
    if (!taken)
        return;
    line.characters += 2 * taken;
    line.open->digits += 2 * taken;
    line.open->truncated = true;
}

void tokens_end(void) {
    close_token();
    if (line.refusal)
        shell_fail("%s", line.refusal);
    if (line.too_long)
        shell_fail("line too long: the limit is %u characters", (unsigned)tokens_line_limit());
}

struct token *tokens_peek(void) {
    return line.next < line.count ? &tokens[line.next] : NULL;
}

void tokens_skip(void) {
    line.next++;
}

void tokens_wipe(void) {
    size_t reached = line.characters + MOST_TOKENS;
    lgf_wipe(text, reached < sizeof text ? reached : sizeof text);
}
