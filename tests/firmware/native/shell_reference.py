"""What the shell must make of a typed line, from docs/shell.md. cmd_take.c is its command."""

import re

from litegf.soc.console import LOSS_MARK
from tests.firmware.native.sanitized import ARENA_BYTES

REACH, LONGEST_WORD, MOST_WORDS = 896, 1200, 12
BOM = "\ufeff".encode()


class Refused(Exception):
    """The reply must end in an error with one of these causes."""


def require(condition, cause):
    if not condition:
        raise Refused(cause)


class Unpredictable(Exception):
    """The keys use history or completion, which is fuzzed apart."""


_KEY = re.compile(rb"(?s)\x1b(?:[\[O]([ -?]*)([@-\xff]?))?|[ -~\x80-\xff]+|.")
_BY_LETTER = {b"A": b"\x10", b"B": b"\x0e", b"C": b"\6", b"D": b"\2", b"H": b"\1", b"F": b"\5"}
_BY_NUMBER = {1: b"\1", 7: b"\1", 3: b"\4", 4: b"\5", 8: b"\5"}
_CONTINUATIONS = bytes(range(0x80, 0xC0))


def _keys(typed):
    for key in _KEY.finditer(typed):
        if key[2] == b"~":
            yield _BY_NUMBER.get(int(re.match(rb"\d*", b"0" + key[1])[0]), b"")
        else:
            yield _BY_LETTER.get(key[2], b"") if key[0][0] == 0x1B else key[0]


def edit(typed):
    """The line that the keys leave, the control characters that spoil it, and whether an edit
    went further than it need reach."""
    left, right, strays, longest, too_far = bytearray(), b"", b"", 0, False
    for key in _keys(typed):
        if key >= b" " and key != b"\x7f":
            left += key
            continue
        longest = max(longest, len(left) + len(right))
        back = max(0, len(left.rstrip(_CONTINUATIONS)) - 1)
        on = re.match(rb"(?s)(.[\x80-\xbf]*)?", right).end()
        match key:
            case b"\t" if re.fullmatch(rb" *(?!take$|take [^z])([^ ]+ +)?[^ ]+", left):
                raise Unpredictable
            case b"\x10" | b"\x0e":
                raise Unpredictable
            case b"\t":
                left += b" "
            case b"\b" | b"\x7f":
                del left[back:]
            case b"\1" | b"\2":
                place = back if key == b"\2" else 0
                left, right = left[:place], bytes(left[place:]) + right
            case b"\5" | b"\6":
                place = on if key == b"\6" else len(right)
                left, right = left + right[:place], right[place:]
            case b"\4" | b"\x0b":
                right = right[on:] if key == b"\4" else b""
            case b"\x17":
                del left[left.rstrip(b" ").rfind(b" ") + 1 :]
            case b"\x15":
                left, right, strays, longest, too_far = bytearray(), b"", b"", 0, False
            case _:
                strays += key
        too_far |= len(left) <= longest - REACH
    return bytes(left + right), strays, too_far or len(right) >= REACH


def words(strays, line):
    """A line with several faults may be refused for any of them."""
    text, mark, _ = line.removeprefix(BOM).partition(b"#")
    spaced = re.sub(" +", " ", text.lower().decode("latin-1"))
    joined = re.sub(" ?([,=]) ?", r"\1", spaced)
    result = [word for word in joined.split(" ") if word]
    faults = {
        "input overrun": LOSS_MARK in strays,
        "control character": set(strays) - {LOSS_MARK},
        "isn't ASCII": not text.isascii(),
        "line too long": len(line.partition(b"#")[0] + mark) > ARENA_BYTES,
        "too many arguments": len(result) > MOST_WORDS,
    }
    if causes := [cause for cause, present in faults.items() if present]:
        raise Refused(*causes)
    return result


def as_text(word):
    require(len(word) <= LONGEST_WORD, "is too long")
    return word


def as_list(word):
    """One without signs may have any length."""
    return word if re.fullmatch(f"[0-9]{{0,{LONGEST_WORD - 1}}},[0-9,]*", word) else as_text(word)


def digits(word):
    bare = word.removeprefix("0x").replace("_", "").replace(":", "")
    require(re.fullmatch("[0-9a-f]*", bare), "bad hexadecimal digit")
    require(bare, "has no digits")
    return bare


def number(word, bits):
    value = int(digits(word), 16)
    require(value.bit_length() <= bits, "too large")
    return f"{value:x}"


def part_number(word):
    """It is read from the left, so a number may be too large before its bad digit comes."""
    number(re.match("(0x)?[0-9a-f_:]*", word)[0].removeprefix("0x").rjust(len(word), "0"), 32)
    return number(word, 32)


def byte_string(word, size=None):
    bare = "" if word == "-" else digits(word)
    require(len(bare) % 2 == 0, "odd number of digits")
    whole = all(len(part.replace("_", "")) % 2 == 0 for part in word.split(":"))
    require(whole or word == "-", "odd number of digits")
    require(size in (None, len(bare) // 2), "wrong length")
    return bare or "-"


def decimal(word, least, most):
    require(re.fullmatch("[-+]?[0-9]+", word), "must be decimal")
    require(least <= int(word) <= most, "out of range")
    return str(int(word))


def decimals(word):
    items = [] if word == "-" else word.split(",")
    values = [decimal(item, -5, 300) for item in items[:4]]
    require(len(items) <= 4, "more than 4 entries")
    return " ".join(values)


def choice(word):
    require(word in ("add", "a", "added"), "unknown A")
    return ("add", "a", "added").index(word)


KINDS = {
    "n": lambda word: number(word, 70),
    "l": lambda word: number(word, 4 * len(word)),
    "b": byte_string,
    "s": lambda word: byte_string(word, 3),
    "d": lambda word: decimal(as_text(word), -(2**31), 2**31 - 1),
    "i": lambda word: decimals(as_list(word)),
    "h": lambda word: part_number(as_text(word)),
    "c": lambda word: choice(as_text(word)),
    "w": as_text,
}


def take(arguments):
    """Yields the lines that come before any refusal."""
    require(arguments, "missing argument")
    kinds, *rest = arguments
    for kind in as_text(kinds):
        require(kind in KINDS, "unknown kind")
        require(rest, "missing argument")
        yield f"{kind}: {KINDS[kind](rest.pop(0))}".rstrip()
    require(not rest, "surplus argument")
