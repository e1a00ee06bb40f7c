"""Editing, history and completion, on the host, with a model of the terminal's screen."""

import random
import re
from dataclasses import replace

import pytest

from tests.firmware.native import shell_reference as reference
from tests.firmware.native.build import HERE
from tests.firmware.native.sanitized import SHELL

UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
DELETE, CTRL_U, CTRL_W = "\x1b[3~", "\x15", "\x17"
PROMPT, COLUMNS = "litegf> ", 80
SECRET = "2b7e151628aed2a6"


def screen(keys, shell=SHELL, **variables):
    """The rows, and the cursor's column. As on most terminals, backspace stays in its row."""
    run = shell.run(input=keys.encode(), **variables)
    assert run.returncode == 0, run.stderr.decode()
    rows, column = [""], 0
    for c in run.stdout.decode():
        if c == "\n" or (c != "\b" and column == COLUMNS):
            rows, column = [*rows, ""], 0
        if c == "\b":
            column = max(0, column - 1)
        elif c != "\n":
            rows[-1], column = rows[-1][:column] + c + rows[-1][column + 1 :], column + 1
    return [row.rstrip() for row in rows], column


def line(keys, **variables):
    """The last row after its prompt, with a bar for the cursor."""
    rows, column = screen(keys, **variables)
    row = rows[-1].ljust(column)
    return f"{row[len(PROMPT) : column]}|{row[column:]}"


def results(keys):
    return [row for row in screen(keys)[0] if row.startswith(("result: ", "error: "))]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        (f"57 3{LEFT}8", "57 8|3"),
        (f"bc{HOME}a{END}d", "abcd|"),
        ("bc\x1b[1~a\x1b[4~d\x1bOH\x1bOC", "a|bcd"),
        (f"abc{LEFT}{LEFT}{DELETE}", "a|c"),
        (f"abc{LEFT}\x7f", "a|c"),
        (f"{LEFT}\b{DELETE}a{RIGHT}{UP}{DOWN}", "a|"),
        (f"one two{LEFT}{CTRL_U}x", "x|"),
        (f"one two  {CTRL_W}", "one |"),
        (f"one two{LEFT}{CTRL_W}", "one |o"),
        (f"one two{HOME}{RIGHT}\x0b", "o|"),
        (f"a#é{LEFT}{LEFT}{RIGHT}{DELETE}", "a#|"),
    ],
)
def test_keys(keys, shown):
    assert line(keys) == shown


@pytest.mark.parametrize("seed", range(40))
def test_the_screen_shows_the_line_around_the_cursor(seed):
    rng = random.Random(seed)
    edits = [LEFT, LEFT, RIGHT, HOME, END, DELETE, "\b", CTRL_W]
    words = [rng.randbytes(rng.choice([1, 3, 25])).hex() + " " for _ in range(4)]
    keys = "".join(rng.choices(edits + words, k=rng.randrange(30))) + "ab" + LEFT
    before, after = reference.edit(f"{keys}|".encode())[0].decode().split("|")
    left, right = line(keys).split("|")
    assert before.endswith(left) and after.startswith(right) and right
    assert len(left) >= min(len(before), 50)
    if len(before + after) <= 70:
        assert (left, right) == (before, after.rstrip())


def test_a_long_line_is_edited_anywhere_within_reach_and_is_then_shown_whole():
    digits = random.Random(1).randbytes(400).hex()
    rows, _ = screen(f"ake b {digits}{HOME}t\r")
    assert f"take b {digits}b: {digits}" in "".join(row.ljust(COLUMNS) for row in rows).replace(
        " " * (-(len(PROMPT) + 7 + len(digits)) % COLUMNS) + "b: ", "b: "
    )
    assert "reaches only" in results(f"ake b {digits * 2}{HOME}t\r")[0]
    assert results(f"take b {digits * 3}{CTRL_U}gf mul 11b 57 83\r") == ["result: c1"]


def test_history_goes_both_ways_and_skips_repeats_and_blanks():
    typed = "gf sqr 11b 2\rgf sqr 11b 3\rgf sqr 11b 3\r\r# note\rgf sqr 11b 4\x03"
    assert line(typed + UP) == "gf sqr 11b 3|"
    assert line(typed + UP * 5) == "gf sqr 11b 2|"
    assert line(typed + UP * 5 + DOWN) == "gf sqr 11b 3|"
    assert line(typed + UP + DOWN * 2) == "|"
    assert results(f"{typed}{UP}\b5\r")[-1] == "result: 11"


def test_history_never_holds_part_of_a_line():
    lines = [f"gf clmul {n:08x} {'f' * (n % 8 + 1)}" for n in range(60)]
    typed = "".join(f"{text}\r" for text in lines)
    recalled = {line(typed + UP * age).rstrip("|") for age in range(15, 30)}
    assert len(recalled) > 5 and recalled <= set(lines)
    assert line(f"rs encode dvb {'00' * 300}\r{UP}") == "rs encode |"
    assert line(f"gf sqr 11b \x1a2\r{UP}") == "|"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (f"take zz {SECRET}", "take zz "),
        (f"  TAKE {SECRET}", "  TAKE "),
        (f"taek zz {SECRET}", ""),
        (f"help take zz {SECRET}", "help take "),
        (SECRET, ""),
        (f"# {SECRET}", ""),
    ],
)
def test_history_keeps_no_argument_of_a_command_that_may_take_a_secret(typed, kept):
    assert line(f"{typed}\r{UP * 3}") == f"{kept}|"


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("he\t", "help |"),
        ("NA\tDE\t", "NAnd DEcode |"),
        ("help b\t", "help bch |"),
        ("rs re\t", "rs repair |"),
        (f"gf m 11b{LEFT * 4}\t", "gf mul | 11b"),
        ("take z\t", "take zz|"),
        ("take zz\t", "take zz |"),
        ("zz\tgf\t", "zz gf |"),
        ("gf mul c\t", "gf mul c |"),
    ],
)
def test_completion(keys, shown):
    assert line(keys) == shown


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("tak\t", "tak |"),
        ("help TAK\t", "help TAK |"),
        ("tak\tz\t", "tak z |"),
        ("helix\t", "helix |"),
        ("ta\t", "take |"),
        ("hel\t", "help |"),
    ],
)
def test_a_command_that_the_build_lacks_is_whole_but_never_offered(keys, shown):
    shell = replace(SHELL, checked=(*SHELL.checked, HERE / "cmd_absent.c"))
    assert line(keys, shell=shell) == shown


def test_tab_lists_what_may_follow_unless_it_was_pasted():
    (_, listed, last), _ = screen("gf \t")
    assert (set(listed.split()), last) == (
        {"add", "mul", "pow", "sqr", "inv", "clmul"},
        "litegf> gf",
    )
    rows, _ = screen("\tgf\t\tmul\t11b\t57 \t83\t\r", PASTED="1")
    assert rows[1] == "result: c1"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("hlep", "help"), ("hel", "help"), ("bhc", "bch"), ("nandd", "nand"), ("na", "nand")],
)
def test_a_mistyped_command_suggests_the_nearest(typed, meant):
    assert results(f"{typed} 1\r") == [f"error: unknown command '{typed}'; did you mean `{meant}`?"]


def test_nothing_is_suggested_for_what_is_near_nothing():
    assert all("`help` lists them" in reply for reply in results("x\rzz\rfrobnicate\r"))


def test_help_is_grouped_by_job():
    text = SHELL.run(input=b"help\r").stdout.decode()
    names = [title or name for title, name in re.findall(r"(?m)^group: =+ (.*?) =|^(\w+): ", text)]
    assert names == [
        *("Everyday", "help", "Fields and polynomials", "gf", "Error correction"),
        *("bch", "nand", "rs", "Others", "take", "keys"),
    ]
