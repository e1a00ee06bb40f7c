"""The shell's editor, parser and dispatch on the host, under the sanitizers, beside a reference."""

import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.firmware.native import shell_reference as reference
from tests.firmware.native.sanitized import ARENA_BYTES, SHELL
from tests.firmware.native.shell_inputs import EXAMPLES, typed_line

BATCH = 10_000
SMALLEST_SLOT = 72  # bytes, as in shell/terminal/tokens.c
CANCEL = b"\x03"
# Commands that run as they do on a SoC. Only the form of their replies is known here.
REAL_COMMANDS = ("bch", "gf", "help", "nand", "rs")


def judge(keys, reply):
    """Fails unless `reply` is what the keys call for. Returns the kind of case that it was."""
    line, strays, too_far = reference.edit(keys)
    error = reply[-1] if reply and reply[-1].startswith("error: ") else ""
    if too_far and reply == [error]:
        return "backspace"
    expected = []
    try:
        words = reference.words(strays, line)
        if words and reference.as_text(words[0]) in REAL_COMMANDS:
            assert reply == [error] if error else all(re.match(r"\w+: \S", item) for item in reply)
            return "real command refused" if error else "real command ran"
        reference.require(not words or words[0] == "take", "unknown command")
        for item in reference.take(words[1:]) if words else ():
            expected.append(item)
        causes = ()
    except reference.Refused as refusal:
        causes = refusal.args

    # Long arguments share the memory for their text, and numbers are copied within the arena.
    # A long list stands there both packed and as text, and each short argument takes a slot.
    slots = sum(max(0, SMALLEST_SLOT - len(word) // 2) for word in line.split())
    needed = len(line) * (1.5 if b"," in line else 1) + slots
    crowded = ("is too long" in error and len(line) > 2 * reference.LONGEST_WORD) or (
        "out of memory" in error and needed > ARENA_BYTES - 200
    )
    if crowded and not any(cause in error for cause in causes):
        assert reply[:-1] == expected[: len(reply) - 1]
        return "crowded"
    if not causes:
        assert reply == expected
        return "accepted"
    assert reply == [*expected, error]
    return next((cause for cause in causes if cause in error), None) or pytest.fail(f"not {causes}")


def predictable_line(rng):
    while True:
        with suppress(reference.Unpredictable):
            reference.edit(keys := typed_line(rng))
            return keys


def fuzz(program, seed):
    rng = Random(seed)
    lines = [predictable_line(rng) for _ in range(BATCH)]
    # An LF straight after a CR would be the second half of a CRLF.
    ends = [
        rng.choice([b"\r", b"\n", b"\r\n"] * 20 + [CANCEL]) if keys else b"\r" for keys in lines
    ]
    run = program.run(input=b"".join(map(bytes.__add__, lines, ends)), PASTED="1")
    assert run.returncode == 0, run.stderr.decode()
    _, *screens, last = run.stdout.decode("latin-1").split("litegf> ")
    assert (len(screens), last) == (BATCH, "")
    outcomes = Counter()
    for keys, end, screen in zip(lines, ends, screens, strict=True):
        _echo, *reply, _ = re.split("\n(?!    \\.\\.\\. )", screen)
        try:
            outcomes[judge(b"" if end == CANCEL else keys, reply)] += 1
        except (AssertionError, pytest.fail.Exception) as error:
            raise AssertionError(f"wrong reply, seed {seed}: {keys + end} gave {reply}") from error
    return outcomes


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 102), marks=pytest.mark.long)])
def test_random_lines(seeds):
    outcomes = sum((fuzz(SHELL, seed) for seed in seeds), Counter())
    assert outcomes["accepted"] > outcomes.total() / 10 and len(outcomes) >= 24, outcomes


# History forgets a comment, so this changes nothing that is recalled.
APART = "# apart"
UP, DOWN = "\x1b[A", "\x1b[B"
EDITS = (*"\t\t\t\b\1\2\2\4\5\6\x0b\x15\x17  ", UP, UP, UP * 9, UP * 99, DOWN, DOWN * 99)


def edited_line(rng):
    """Commands and the starts of their words, with the keys that the reference can't follow."""
    keys = ""
    for _ in range(rng.randint(1, 3)):
        example = rng.choice(
            [*EXAMPLES, "take zz 12", f"gf clmul 1 {'1'.zfill(rng.randrange(520))}"]
        )
        words = example.split()[: rng.choice([0, 1, 2, 9, 9])]
        keys += "".join(rng.choice([f"{word} ", f"{word} ", f"{word[:2]}\t"]) for word in words)
        keys += "".join(rng.choices(EDITS, k=rng.choice([0, 0, 1, 5])))
    return keys


def shown_and_answered(program, lines):
    """For each line of a person's keys, the text that the screen ends with, and the reply."""
    run = program.run(input="".join(f"{keys}\r{APART}\r" for keys in lines).encode())
    assert run.returncode == 0, run.stderr.decode()
    for screen in run.stdout.decode().split(f"litegf> {APART}\n")[:-1]:
        echo, _, reply = re.split(r"(?m)^(?:litegf>|    \.\.\.) ", screen)[-1].partition("\n")
        row, column = [], 0
        for c in echo:
            if c != "\b":
                row[column : column + 1] = c
            column += -1 if c == "\b" else 1
        yield "".join(row).rstrip(), reply


def fuzz_the_editor(program, seed):
    rng = Random(seed)
    lines = [edited_line(rng) for _ in range(BATCH // 2)]
    edited = list(shown_and_answered(program, lines))
    plain = shown_and_answered(program, [text for text, _ in edited])
    ran = 0
    for keys, ours, theirs in zip(lines, edited, plain, strict=True):
        if len(keys) + len(ours[0]) < reference.REACH:
            assert ours == theirs, f"wrong line, seed {seed}: {keys!r}"
            ran += bool(ours[1]) and "error: " not in ours[1]
    assert ran > len(lines) / 20


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 41), marks=pytest.mark.long)])
def test_after_history_and_completion_the_line_that_runs_is_the_one_shown(seeds):
    for seed in seeds:
        fuzz_the_editor(SHELL, seed)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "report"),
    [
        ("history", "line != lines + sizeof lines && *line", "*line", "global-buffer-overflow"),
        ("draft", "end = 0;\n    draft->stale = true;", "end = 0;", "wrong line"),
    ],
    ids=["past the oldest line", "no redrawing"],
)
def test_a_planted_bug_in_the_editor_is_caught(source, right, wrong, report, tmp_path):
    with pytest.raises(AssertionError, match=report):
        fuzz_the_editor(SHELL.planted(f"shell/terminal/{source}.c", right, wrong, tmp_path), seed=0)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "report"),
    [
        (
            "terminal/tokens",
            "line.count == MOST_TOKENS",
            "line.count > MOST_TOKENS",
            "global-buffer-overflow|insufficient space",
        ),
        ("runtime/arguments", "count == capacity", "count > capacity", "stack-buffer-overflow"),
        ("terminal/arena", "lgf_wipe(block, used - start);", "", "not wiped"),
        (
            "terminal/editor",
            "case LITEGF_LOSS_MARK:",
            "case LITEGF_LOSS_MARK:return;",
            "wrong reply",
        ),
    ],
)
def test_a_planted_bug_is_caught(source, right, wrong, report, tmp_path):
    with pytest.raises(AssertionError, match=report):
        fuzz(SHELL.planted(f"shell/{source}.c", right, wrong, tmp_path), seed=0)
