/* Reads a command's arguments, and refuses those that aren't what it asked for. */

#include <string.h>

#include "shell/runtime/runtime.h"

bool shell_has_argument(void) {
    return tokens_peek();
}

void shell_end_arguments(void) {
    if (tokens_peek())
        shell_fail("surplus argument '%.40s'", tokens_peek()->text);
}

static struct token *next(const char *what) {
    if (!tokens_peek())
        shell_fail("missing argument: %s", what);
    return tokens_peek();
}

char *shell_word(const char *what) {
    struct token *token = next(what);
    if (token->truncated)
        shell_fail("%s is too long: '%s...'", what, token->text);
    tokens_skip();
    return token->text;
}

bool shell_accept(const char *word) {
    struct token *token = tokens_peek();
    if (!token || token->truncated || strcmp(token->text, word))
        return false;
    tokens_skip();
    return true;
}

unsigned shell_choice(const char *what, const char *choices) {
    if (!tokens_peek())
        shell_fail("missing argument: %s (%s)", what, choices);
    const char *word = shell_word(what), *choice = choices;
    for (unsigned index = 0;; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(word) && !strncmp(choice, word, length))
            return index;
        if (!choice[length])
            shell_fail("unknown %s '%.40s'; expected %s", what, word, choices);
        choice += length + 1;
    }
}

int32_t shell_parse_decimal(const char *what, const char *text, int32_t min, int32_t max) {
    const char *digit = text + (*text == '-' || *text == '+');
    if (!*digit || digit[strspn(digit, "0123456789")])
        shell_fail("%s must be decimal, not '%.40s'", what, text);
    int64_t value = 0;
    for (; *digit && value <= UINT32_MAX; digit++)
        value = 10 * value + (*digit - '0');
    if (*text == '-')
        value = -value;
    if (value < min || value > max)
        shell_fail("%s is out of range: %.40s is not from %ld to %ld", what, text, (long)min,
                   (long)max);
    return value;
}

int32_t shell_decimal(const char *what, int32_t min, int32_t max) {
    return shell_parse_decimal(what, shell_word(what), min, max);
}

static unsigned digit_at(const struct token *token, size_t index) {
    return token->packed[index / 2] >> (index % 2 ? 0 : 4) & 15;
}

static char *list_text(const char *what) {
    const struct token *token = next(what);
    if (!token->truncated || token->unlike_list)
        return shell_word(what);
    char *text = shell_alloc(token->digits + 1);
    for (size_t i = 0; i < token->digits; i++)
        text[i] = digit_at(token, i) == PACKED_COMMA ? ',' : '0' + digit_at(token, i);
    tokens_skip();
    return text;
}

size_t shell_list(const char *what, int32_t *values, size_t capacity, int32_t min, int32_t max) {
    if (shell_accept("-"))
        return 0;
    size_t count = 0;
    for (char *rest = list_text(what); rest;) {
        char *item = rest;
        if ((rest = strchr(item, ',')))
            *rest++ = 0;
        if (count == capacity)
            shell_fail("%s has more than %u entries", what, (unsigned)capacity);
        values[count++] = shell_parse_decimal(what, item, min, max);
    }
    return count;
}

static void check_digits(const char *what, char bad_digit, size_t digits) {
    if (bad_digit)
        shell_fail("bad hexadecimal digit '%c' in %s", bad_digit, what);
    if (!digits)
        shell_fail("%s has no digits", what);
}

uint32_t shell_parse_hex(const char *what, const char *text, uint32_t max) {
    uint64_t value = 0;
    size_t digits = 0;
    for (const char *c = strncmp(text, "0x", 2) ? text : text + 2; *c; c++) {
        if (*c == '_' || *c == ':')
            continue;
        check_digits(what, hex_value(*c) < 0 ? *c : 0, ++digits);
        value = value << 4 | hex_value(*c);
        if (value > max)
            shell_fail("%s is too large: the most is %lx", what, (unsigned long)max);
    }
    check_digits(what, 0, digits);
    return value;
}

static struct token *next_hexadecimal(const char *what) {
    struct token *token = next(what);
    check_digits(what, token->bad_digit, token->digits);
    return token;
}

unsigned shell_number_bits(const char *what) {
    const struct token *token = next_hexadecimal(what);
    size_t first = 0;
    while (first + 1 < token->digits && !digit_at(token, first))
        first++;
    unsigned bits = 4 * (token->digits - first - 1);
    for (unsigned top = digit_at(token, first); top; top >>= 1)
        bits++;
    return bits;
}

uint32_t *shell_number(const char *what, unsigned bits) {
    unsigned length = shell_number_bits(what);
    if (length > bits)
        shell_fail("%s is too large: it has %u bits, and the limit is %u", what, length, bits);
    const struct token *token = tokens_peek();
    tokens_skip();

    /* RISC-V is little-endian, so the words can be filled a byte at a time. */
    uint8_t *number = shell_alloc(4 * SHELL_WORDS(bits));
    const uint8_t *packed = token->packed;
    size_t last = (token->digits - 1) / 2;
    for (size_t i = 0; i < (length + 7) / 8; i++) {
        unsigned pair = packed[last - i] | (i < last ? packed[last - i - 1] << 8 : 0);
        number[i] = pair >> 4 * (token->digits % 2);
    }
    return (uint32_t *)number;
}

uint8_t *shell_bytes(const char *what, size_t *size) {
    struct token *token = next(what);
    *size = 0;
    if (shell_accept("-"))
        return token->packed;
    if (next_hexadecimal(what)->digits % 2)
        shell_fail("%s has an odd number of digits", what);
    if (token->split_byte)
        shell_fail("%s has an odd number of digits between colons", what);
    tokens_skip();
    *size = token->digits / 2;
    return token->packed;
}

uint8_t *shell_sized_bytes(const char *what, size_t size) {
    size_t given;
    uint8_t *bytes = shell_bytes(what, &given);
    if (given != size)
        shell_fail("%s has the wrong length: %u bytes, not %u", what, (unsigned)given,
                   (unsigned)size);
    return bytes;
}

uint8_t *shell_bytes_of_either_size(const char *what, size_t one, size_t other, size_t *size) {
    uint8_t *bytes = shell_bytes(what, size);
    if (*size != one && *size != other)
        shell_fail("%s has the wrong length: %u bytes, not %u or %u", what, (unsigned)*size,
                   (unsigned)one, (unsigned)other);
    return bytes;
}
