"""SHA-2 and what is built on it, on the sha2 core and on the CPU."""

import hashlib
from dataclasses import replace
from random import Random
from typing import Literal

from litegf.gateware.sha2 import Sha2
from litegf.gateware.simd import Simd
from litegf.host.bench.area import area_row
from litegf.host.bench.lab import Lab
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.client import Client
from litegf.host.transport.shell import Shell
from litegf.soc.presets import PRESETS, default_preset

_SECURE = PRESETS["secure"]
# The preset's own shell has no room for a line of 16 KiB.
_SOC = replace(
    default_preset(),
    cores=(Sha2(),),
    sys_clk_freq=_SECURE.sys_clk_freq,
    core_clk_freq=_SECURE.core_clk_freq,
)
_KEY, _MESSAGE = b"\x5a" * 32, bytes(range(32))
_SIZES = "Keys, messages and outputs have 32 bytes, and a seed 48."


def _calls(shell: Shell) -> list[Figure]:
    soc, figures = Client(shell), []

    def add(bits: int, column: str) -> None:
        assert soc.cycles
        figures.append(Figure(f"SHA-{bits}", soc.cycles, column=column))

    functions: tuple[Literal[256, 512], ...] = (256, 512)
    for bits in functions:
        soc.sha2(bits, _MESSAGE)
        add(bits, "32 bytes")
        soc.sha2(bits, bytes(4096))
        add(bits, "4,096 bytes")
        soc.hmac(bits, _KEY, _MESSAGE)
        add(bits, "HMAC")
        soc.hkdf(bits, _KEY, _MESSAGE, b"", 32)
        add(bits, "HKDF")
        soc.drbg(bits, bytes(48), 32)
        add(bits, "HMAC_DRBG")
    return figures


def _rates(shell: Shell, kib: int, least: int | None = None) -> list[Figure]:
    message, figures = Random(1).randbytes(1024 * kib), []
    for bits, aim in ((256, least), (512, None)):
        reply = shell.command(f"sha2 {bits} {message.hex()}")
        if reply.bytes("digest") != hashlib.new(f"sha{bits}", message).digest():
            raise ValueError("the SoC gave a wrong digest")
        row = f"SHA-{bits} of {kib} KiB"
        for column, key in (("First call", "cold_cycles"), ("Second call", "cycles")):
            rate = round(8e-6 * len(message) * _SECURE.sys_clk_freq / int(reply[key]))
            figures.append(Figure(row, rate, "Mbit/s", at_least=aim, column=column))
    return figures


@slow
def rate(lab: Lab) -> Table:
    with lab.start(_SOC) as shell:
        figures = _rates(shell, 16, least=500)
    note = "RAM to RAM, at the clocks of `secure`. A first call finds the caches empty."
    return Table("Long messages on `sha2`", figures, note=note, rows="Job")


@slow
def on_secure(lab: Lab) -> Table:
    with lab.start(_SECURE) as shell:
        figures = _rates(shell, 12)
    note = "A line of its shell holds little more."
    return Table("Long messages, on `secure`", figures, note=note, rows="Job")


@slow
def on_core(lab: Lab) -> Table:
    with lab.start(_SOC) as shell:
        figures = _calls(shell)
    note = f"{_SIZES} The core has twice the CPU's clock."
    return Table("SHA-2 on `sha2`", figures, note=note, rows="Function")


@slow
def on_cpu(lab: Lab) -> Table:
    with lab.simulate(Simd()) as shell:
        return Table("SHA-2 on the CPU", _calls(shell), note=_SIZES, rows="Function")


@slow
def area(lab: Lab) -> Table:
    whole = "With SHA-384 and SHA-512"
    figures = [
        *area_row("SHA-256", lab.area(Sha2(sha512=False).create()), {"LUTs": 1200}),
        *area_row(whole, lab.area(Sha2().create())),
        Figure(whole, round(lab.frequency(Sha2().create())), "MHz", "routed", at_least=185),
    ]
    return Table("Area and clock of `sha2`", figures, rows="Build")


JOB = "Ciphers and hashes"
BENCHMARKS = [rate, on_secure, on_core, on_cpu, area]
