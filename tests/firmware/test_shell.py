"""The shell's parser, editor and recovery from faults."""

import random
import re
from dataclasses import replace

import pytest

from litegf.gateware.simd import Simd
from litegf.host.transport.shell import CommandError, Shell
from litegf.soc.firmware import SOURCES
from litegf.soc.presets import default_preset
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from tests.terminal import replies, type_keys


@pytest.fixture
def console(small_simulator):
    with SimulatorProcess(small_simulator) as process:
        type_keys(process, b"")
        yield process


@pytest.fixture(scope="module")
def shell(small_simulator):
    with Shell(SimulatorProcess(small_simulator)) as shell:
        yield shell


def checksum(data):
    total = 0
    for byte in data:
        total = (31 * total + byte) % 2**32
    return f"result: {total:x}"


def test_numbers_and_bytes_survive_any_spelling(shell):
    rng = random.Random(1)
    for bits in [*range(0, 40), 63, 64, 65, 199, 200]:
        value = rng.getrandbits(bits) | (1 << bits >> 1)
        typed = rng.choice([f"{value:x}", f"0X{value:X}", f"{value:_x}", f"000{value:x}"])
        assert shell.command(f"PARSE Number {typed}")["result"] == f"{value:x}"
    for size in (1, 2, 5, 399, 401, 700):
        data = rng.randbytes(size)
        for typed in (data.hex(), "0x" + data.hex(":").upper()):
            assert shell.command(f"parse bytes {typed}").bytes() == data
    assert shell.command("parse bytes -")["result"] == "-"
    assert shell.command("parse list 233, 074 ,+0,-5")["result"] == "233 74 0 -5"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("frobnicate 1", "unknown command 'frobnicate'"),
        ("parse", r"missing argument: KIND \(number\|"),
        ("parse num 1", "unknown KIND 'num'"),
        ("rs encodee", "unknown operation 'encodee'; expected encode"),
        ("rs decode n=3,k=1,poly=b 000000 0,1,2,0", "the erasure list has more than 3 entries"),
        ("help poly", "this SoC has no polymul core"),
        ("parse number", "missing argument: A"),
        ("parse number 12g4", "bad hexadecimal digit 'g' in A"),
        ("parse number " + "0" * 2000 + "o", "bad hexadecimal digit 'o' in A"),
        ("parse number 0x", "A has no digits"),
        ("parse number 0x0x1", "bad hexadecimal digit 'x'"),
        ("parse number -1", "bad hexadecimal digit '-'"),
        (f"parse number {1 << 200:x}", "A is too large: it has 201 bits, and the limit is 200"),
        ("parse bytes abc", "odd number of digits"),
        ("parse bytes 1:2:3:4", "odd number of digits between colons"),
        ("parse bytes " + "00" * 700 + "1:234", "odd number of digits between colons"),
        ("exit", "to leave, press Ctrl-D"),
        ("QUIT", "to leave, press Ctrl-D"),
        ("parse list 1,,2", "must be decimal"),
        ("parse list 0x10", "must be decimal"),
        ("parse list 301", "301 is not from -5 to 300"),
        ("parse list 18446744073709551617", "out of range"),
        ("parse list 1,2,3,4,5,6,7,8,9", "more than 8 entries"),
        ("parse list " + "1" * 1300, "LIST is too long"),
        ("info now", "surplus argument 'now'"),
        ("parse bytes " + "aa " * 20, "too many arguments"),
        ("help nothing", "unknown command 'nothing'"),
        ("bench", "bench was omitted"),
        ("poly mul 7 1 1", "this SoC has no polymul core"),
        ("misbehave illegal", "trap: illegal instruction"),
        ("misbehave misaligned", "trap: misaligned address"),
        ("misbehave stack", "the stack overflowed"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_one_line_and_the_next_command_works(shell, command, cause):
    with pytest.raises(CommandError, match=cause) as failure:
        shell.command(command)
    assert len(failure.value.reply.lines) == 1
    assert shell.command("parse number 2a").number() == 42


def test_no_choice_is_named_with_an_article():
    """Its name follows "unknown" in the error."""
    texts = (path.read_text() for path in SOURCES.rglob("*.c"))
    names = [name for text in texts for name in re.findall(r'shell_choice\(\s*"(.*?)"', text)]
    assert names and not [name for name in names if re.match("(the|an?) ", name)]


@pytest.mark.long
def test_omitting_a_command_keeps_its_cores_self_test():
    preset = replace(default_preset(), cores=(Simd(),), omit=("gf", "bench"))
    with Shell(SimulatorProcess(sim.build(replace(preset, data_kib=96)))) as shell:
        assert shell.command("selftest")["simd"] == "ok"
        with pytest.raises(CommandError, match="gf was omitted"):
            shell.command("gf add 11b 1 1")


def test_a_count_of_any_width_is_printed_in_decimal(shell):
    for count in (0, 9, 10, 10**9, 2**32 - 1, 2**32, 10 * 2**32, 10**19, 2**64 - 1):
        assert shell.command(f"parse count {count:x}")["result"] == str(count)


def test_cycles_leave_out_the_console(shell):
    assert 5000 <= shell.command("misbehave spin 5000").cycles < 5100
    # A step costs the call, and the cache lines that printing evicted. Printing costs far more.
    assert shell.command("misbehave progress 20").cycles < 20 * 250


@pytest.mark.parametrize(
    ("keys", "prompts", "expected"),
    [
        (b"parse number 12x\x7f3\r", 1, ["result: 123"]),
        (b"\b\bparse bytes 12 \b\b\b\b\b\b\b\b\bnumber 0x5\n", 1, ["result: 5"]),
        (b"parse number 1\xc3\xa9\x7f2\r", 1, ["result: 12"]),
        (b"parse number 1\x03parse number 2\r", 2, ["result: 2"]),
        (b"parse\tnumber  1 \r\n\r\nparse number 2\n", 3, ["result: 1", "result: 2"]),
        ("parse number 1 # größe, 大小\r# parse number 2\r".encode(), 2, ["result: 1"]),
        ("\ufeffparse number 1\r\n\ufeff# empty\r\n".encode(), 2, ["result: 1"]),
        (b"parse\x1b[5~\x1b[200~\x1bOP number 7\r", 1, ["result: 7"]),
        (b"gf mul 11b 57 3\x1b[D8\r\x1b[A\b\b13\r", 2, ["result: c1", "result: fe"]),
        (b"parse number " + b"0" * 500 + b"ff" + b"\b" * 100 + b"9\r", 1, ["result: 9"]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_editing(console, keys, prompts, expected):
    assert replies(type_keys(console, keys, prompts)) == expected


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (b"parse number " + b"0" * 1100 + b"\b" * 1000 + b"1\r", "editing reaches only"),
        (b"parse number 1\xc2\xa02\r", "isn't ASCII"),
        (b"parse number 1\x002\r", "control character"),
    ],
    ids=["backspace", "unicode", "control"],
)
def test_a_damaged_line_is_not_run(console, keys, cause):
    (reply,) = replies(type_keys(console, keys))
    assert reply.startswith("error: ") and cause in reply


def test_a_pasted_prompt_is_skipped(console):
    screen = type_keys(console, b"litegf> parse number 1\r litegf>LITEGF>parse number 2\r", 3)
    assert "\nresult: 1\r" in screen and "\nresult: 2\r" in screen


def test_ctrl_c_stops_a_command_that_shows_progress(console):
    screen = type_keys(console, b"misbehave progress 1000000\r\n\x03")
    assert replies(screen) == ["error: cancelled"]


@pytest.mark.long
def test_a_line_of_66000_characters_pasted_during_a_computation_arrives_whole(console):
    data = random.Random(2).randbytes(33_000)
    keys = b"misbehave spin 50000\rparse sum " + data.hex().encode() + b"\r"
    assert replies(type_keys(console, keys, 2)) == [checksum(data)]


@pytest.mark.long
def test_the_longest_line_runs_and_a_longer_one_is_refused(shell, console):
    limit = int(shell.command("info")["line_limit"])
    data = b"\xaa" * (limit // 2 - 5)
    assert shell.command(f"parse sum {data.hex()}").lines == [checksum(data)]
    keys = f"parse sum  {data.hex()}\rparse number 2a\r".encode()
    refusal = f"error: line too long: the limit is {limit} characters"
    assert replies(type_keys(console, keys, 2)) == [refusal, "result: 2a"]


def test_input_at_line_rate_is_processed_whole_or_refused(small_simulator):
    rng = random.Random(3)
    lines = [rng.randbytes(20 + i) for i in range(40)]
    script = b"".join(b"parse sum " + data.hex().encode() + b"\r" for data in lines)
    with SimulatorProcess(small_simulator, cycles_per_character=300) as process:
        type_keys(process, b"")
        assert replies(type_keys(process, script, 40)) == list(map(checksum, lines))

        process.write(b"misbehave spin 500000\r" + script + b"parse number d0e\r")
        screen = ""
        while "result: d0e" not in screen:
            screen += process.read(60).decode()
    *answers, _ = replies(screen)
    refused = [answer for answer in answers if answer.startswith("error: input overrun")]
    results = [answer for answer in answers if answer not in refused]
    assert refused and 10 < len(results) < 40
    assert results == [line for line in map(checksum, lines) if line in results]
