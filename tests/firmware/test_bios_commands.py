"""The commands that the shell shares with LiteX's BIOS, and serial boot."""

import os
import pty
import random
import re
from contextlib import contextmanager

import pytest
from litex.tools import litex_term as sfl

from litegf.host.transport.shell import CommandError, Shell
from litegf.soc.firmware import SOURCES
from litegf.soc.simulator.process import SimulatorProcess
from litegf.soc.system import MAIN_RAM
from tests.examples.test_firmware import build, check
from tests.programs import read_until, running, simulated_port
from tests.small_soc import SMALL_SOC
from tests.terminal import PROMPT, type_keys

SPARE = MAIN_RAM + 0x7_0000


@pytest.fixture(scope="module")
def shell(small_simulator):
    with Shell(SimulatorProcess(small_simulator), checksums=True) as shell:
        yield shell


def read(shell, arguments):
    return b"".join(
        bytes.fromhex(row[:48]) for row in shell.command(f"mem_read {arguments}").values()
    )


def test_ident_and_mem_list(shell, small_simulator):
    assert shell.command("ident")["ident"] == "LiteGF simulation"
    regions = re.findall(
        r"memory_region,(\w+),(\w+),(\d+)", (small_simulator.build_dir / "csr.csv").read_text()
    )
    assert shell.command("mem_list") == {
        name.upper(): f"{origin} {int(size):#x}" for name, origin, size in regions
    }


def test_mem_read_shows_any_run_of_bytes(shell, small_simulator):
    image = small_simulator.images["main_ram"].read_bytes()
    assert read(shell, f"{MAIN_RAM:#x}") == image[:4]
    assert read(shell, f"{MAIN_RAM + 33} 0X25") == image[33:70]
    place = image.index(PROMPT)
    assert read(shell, f"{MAIN_RAM + place:#x} 010") == PROMPT


def test_mem_write_takes_a_count_and_a_size(shell):
    for offset, arguments in ((0, "0x11223344 3"), (1, "170 2 1"), (6, "0xbbcc 1 2"), (12, "5")):
        assert not shell.command(f"mem_write {SPARE + offset:#x} {arguments}")
    assert read(shell, f"{SPARE:#x} 20").hex() == "44aaaa114433ccbb443322110500000000000000"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("mem_read", "missing argument: ADDRESS"),
        ("mem_read 40000000", "no region of `mem_list`"),
        ("mem_read 0x4007fffe", "no region"),
        ("mem_read 0x40000000 0xffffffff", "no region"),
        ("mem_read 09", "must be a 32-bit number"),
        (f"mem_write {SPARE:#x} 1 0x40000001", "no region"),
        (f"mem_write {SPARE + 2:#x} 1", "divide ADDRESS"),
        (f"mem_write {SPARE:#x} 1 1 3", "SIZE must be"),
        (f"mem_write {SPARE:#x} 256 1 1", "too large"),
        ("serialboot", "no firmware came"),
    ],
)
def test_refusals(shell, command, cause):
    with pytest.raises(CommandError, match=cause):
        shell.command(command)
    assert shell.command("gf mul 11b 57 83").number() == 0xC1


def test_reboot_starts_the_firmware_again(shell):
    before = int(shell.command("info")["uptime_cycles"])
    assert not shell.command("reboot")
    assert int(shell.command("info")["uptime_cycles"]) < before


def test_every_command_with_a_key_or_a_seed_is_one_whose_arguments_history_forgets():
    table = (SOURCES / "features.mak").read_text()
    public = re.findall(r"feature,(\w+)", table.partition("JOB := CIPHERS")[0])
    for path in (SOURCES / f"shell/commands/{name}.c" for name in public):
        usage = re.findall(r"usage: .*", path.read_text()) if path.exists() else []
        assert not re.search(r"\b(KEY|SEED|SK|K)\b", " ".join(usage)), path


def frame(command, address, data=b""):
    made = sfl.SFLFrame()
    made.cmd, made.payload = command, address.to_bytes(4, "big") + data
    return made.encode()


def expect(process, text):
    seen = b""
    while not seen.endswith(text):
        data = process.read(120)
        assert data, seen
        seen += data
    return seen


@contextmanager
def loader(simulator):
    with SimulatorProcess(simulator) as process:
        type_keys(process, b"")
        process.write(b"serialboot\r\n" + sfl.sfl_magic_ack)
        expect(process, sfl.sfl_magic_req)
        yield process


def answer(process, data):
    process.write(data)
    return process.read(120)


def test_a_bad_frame_writes_nothing_and_the_shell_goes_on(small_simulator):
    damaged = bytearray(frame(sfl.sfl_cmd_load, MAIN_RAM, bytes(60)))
    damaged[20] ^= 4
    with loader(small_simulator) as process:
        assert answer(process, damaged) == sfl.sfl_ack_crcerror
        assert answer(process, frame(b"\x07", MAIN_RAM)) == sfl.sfl_ack_unknown
        for address in (MAIN_RAM + 0x8_0000, 0x1001_7FF0):  # past the end, and the stack
            assert answer(process, frame(sfl.sfl_cmd_load, address, b"1")) == sfl.sfl_ack_error
        assert answer(process, frame(sfl.sfl_cmd_jump, MAIN_RAM)) == sfl.sfl_ack_error
        screen = type_keys(process, frame(sfl.sfl_cmd_abort, 0) + b"gf mul 11b 57 83\r", 2)
        assert "no firmware came" in screen and "result: c1" in screen


@pytest.mark.long
def test_after_a_broken_upload_it_asks_again_and_takes_a_shell(small_simulator):
    image = small_simulator.images["main_ram"].read_bytes()
    with loader(small_simulator) as process:
        for address in (MAIN_RAM, MAIN_RAM + len(image)):
            junk = random.Random(1).randbytes(200)
            assert answer(process, frame(sfl.sfl_cmd_load, address, junk)) == sfl.sfl_ack_success
        process.write(frame(sfl.sfl_cmd_abort, 0))
        expect(process, sfl.sfl_magic_req)
        process.write(sfl.sfl_magic_ack)
        for start in range(0, len(image), 251):
            sent = frame(sfl.sfl_cmd_load, MAIN_RAM + start, image[start : start + 251])
            assert answer(process, sent) == sfl.sfl_ack_success
        assert "selftest: ok" in type_keys(
            process, frame(sfl.sfl_cmd_jump, MAIN_RAM) + b"selftest\r", 2
        )


@pytest.mark.long
@pytest.mark.parametrize("command", ["serialboot", "reboot"])
def test_litex_term_runs_a_users_firmware(tmp_path, command):
    image = build(tmp_path, SMALL_SOC)
    keyboard, terminal = pty.openpty()
    with (
        simulated_port(*SMALL_SOC) as port,
        running("litex_term", "--kernel", image, port, stdin=terminal) as term,
    ):
        os.write(keyboard, f"\n{command}\n".encode())
        read_until(term, "[LITEX-TERM] Done.")
        check(read_until(term, "stack_bytes: ") + read_until(term, "\n"), image)
    os.close(keyboard)
    os.close(terminal)
