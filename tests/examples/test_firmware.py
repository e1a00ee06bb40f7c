"""examples/firmware, built outside the checkout, on several CPUs and by serial boot."""

import os
import pty
import re
import shutil

import pytest
import serial

from tests.programs import EXAMPLES, TIME_LIMIT, read_until, run, running, simulated_port
from tests.small_soc import SMALL_SOC

PLAIN = ["--cores", "simd", "--cpu-variant", "standard"]
PICORV32 = ["--cores", "simd", "--cpu-type", "picorv32"]


def build(folder, flags):
    shutil.copytree(EXAMPLES / "firmware", folder, dirs_exist_ok=True)
    run("litegf", "sim", *flags, "--no-compile-gateware", cwd=folder)
    run("make", cwd=folder)
    return folder / "firmware.bin"


def check(output, image):
    print(output)
    report = dict(re.findall(r"(\w+): (\w+)", output))
    assert (report["corrected"], report["intact"]) == ("16", "yes")
    assert int(report["code_bytes"]) == image.stat().st_size
    assert int(report["cycles"]) > 255 and 128 < int(report["stack_bytes"]) < 4096
    symbols = image.with_suffix(".elf").read_bytes()
    assert b"lgf_rs_decode" in symbols and b"shell_" not in symbols


def build_and_run(folder, flags):
    image = build(folder, flags)
    check(run("litegf", "sim", *flags, "--firmware", image, "--timeout", "120"), image)


@pytest.mark.long
def test_decodes_with_custom_instructions(tmp_path):
    build_and_run(tmp_path, SMALL_SOC)


@pytest.mark.long
def test_decodes_on_the_bus_of_two_cpus_without_a_cfu(tmp_path):
    """In one folder, so the second build must replace all of the first."""
    for flags in (PLAIN, PICORV32):
        build_and_run(tmp_path, flags)


@pytest.mark.long
def test_serial_boot(tmp_path):
    flags = [*PLAIN, "--bios", "--code-kib", "32"]
    image = build(tmp_path, flags)
    keyboard, terminal = pty.openpty()
    with simulated_port(*flags) as port:
        with serial.Serial(port, timeout=TIME_LIMIT) as console:
            # Q ends the BIOS's first wait for an image, which a terminal may be too late for.
            console.write(b"Q")
            assert console.read_until(b"litex\x1b[0m> ").endswith(b"> ")
        with running("litex_term", "--safe", "--kernel", image, port, stdin=terminal) as term:
            os.write(keyboard, b"\nserialboot\n")
            read_until(term, "Liftoff")
            check(read_until(term, "stack_bytes: ") + read_until(term, "\n"), image)
    os.close(keyboard)
    os.close(terminal)
