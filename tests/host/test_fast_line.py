"""A console of another speed: finding that speed, and keeping the line full."""

import os
import pty
import random
import termios
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from litegf.host.bench.suites import serial_line
from litegf.host.client import Client
from litegf.host.transport import checked
from litegf.host.transport.serial_port import SerialLink
from litegf.host.transport.shell import PROMPT, CommandError, Shell
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from tests.terminal import type_keys


@contextmanager
def board_at(speed):
    """A port that gives a prompt at one speed, and noise at the others."""
    near, far = pty.openpty()

    def serve():
        with suppress(OSError):
            while os.read(near, 64):
                os.write(near, PROMPT if termios.tcgetattr(far)[5] == speed else b"\xf8\0\x80")

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield os.ttyname(far)
    finally:
        os.close(far)
        thread.join()
        os.close(near)


@pytest.mark.parametrize("baud", [115_200, 3_000_000, 921_600])
def test_the_speed_is_found(baud):
    with board_at(getattr(termios, f"B{baud}", baud)) as port:
        link = SerialLink(port)
        try:
            assert link.find_baud(20) == baud
        finally:
            link.close()


def test_an_unusual_speed_must_be_given():
    with board_at(termios.B2400) as port, pytest.raises(TimeoutError, match="give that as --baud"):
        Client.open(port, timeout=0.5)


@pytest.mark.parametrize("baud", [0, 1199, 5_000_001])
def test_a_speed_that_the_clock_cannot_carry_is_refused(baud):
    with pytest.raises(ValueError, match="80 MHz it must be from 1200 to 5000000"):
        replace(serial_line.PRESET, uart_baudrate=baud)


@pytest.mark.parametrize("seed", range(20))
def test_the_window_lets_out_all_that_fits_and_no_more(seed):
    rng = random.Random(seed)
    lines = [b"x" * rng.choice([1, 40, 90, 300]) for _ in range(30)]
    frames = [checked.frame(line) for line in lines]
    whole, window = b"".join(text for text, _ in frames), checked.Window(iter(lines), 100)
    sent, end = b"", 0
    for text, total in frames:
        sent, end = sent + window.sendable(), end + len(text)
        assert sent == whole[: end + 100]
        assert window.answer() == total
    assert not window.unanswered


@pytest.fixture(scope="module")
def shell():
    with Shell(SimulatorProcess(sim.build(serial_line.PRESET)), checksums=True) as shell:
        yield shell


@pytest.mark.long
def test_a_file_fills_the_line_at_the_pins(shell):
    shares = dict(serial_line.shares(Client(shell), 60_000))
    print(shares)
    # Seven bits of a character's eight are the file's.
    assert all(80 <= share < 87.5 for share in shares.values())


@pytest.mark.long
def test_a_failure_among_overlapped_lines_leaves_the_shell_in_step(shell):
    lines = [f"gf mul 11b {n:x} 1" for n in range(200)]
    lines[20], results = "gf mul 11b z 1", []
    with pytest.raises(CommandError, match="bad hexadecimal digit"):
        results.extend(reply.number() for reply in shell.commands(lines))
    assert results == list(range(20))
    assert shell.command("gf mul 11b 57 83").number() == 0xC1


@pytest.mark.long
def test_a_long_line_pasted_at_full_speed_arrives_whole(shell):
    data = random.Random(1).randbytes(188 * 30)
    with SimulatorProcess(sim.build(serial_line.PRESET)) as process:
        type_keys(process, b"")
        screen = type_keys(process, f"rs protect dvb {data.hex()}\r".encode())
    assert shell.command(f"rs protect dvb {data.hex()}").lines[0] in screen
