"""How much of a fast serial line a file takes, in a simulation of the UART's pins."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from litegf.gateware.simd import Simd
from litegf.host.bench.lab import Lab
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.client import Client
from litegf.soc.presets import default_preset

BAUD, CLOCK_HZ = 3_000_000, 80_000_000
PRESET = replace(
    default_preset(), cores=(Simd(),), omit=("bench",), sys_clk_freq=CLOCK_HZ, uart_baudrate=BAUD
)
_T = TypeVar("_T")
_BITS_A_CHARACTER = 10
_WORD_BYTES, _MOST_ERRORS = 204, 8  # of `dvb`


def _share(soc: Client, sent: bytes, work: Callable[[bytes], _T]) -> tuple[_T, float]:
    """The result, and the file's bytes as a percentage of the characters that had time to pass."""
    readings = [int(soc.info()["uptime_cycles"]) for _ in range(2)]
    result = work(sent)
    cycles = int(soc.info()["uptime_cycles"]) - readings[1] - (readings[1] - readings[0])
    return result, 100 * len(sent) * _BITS_A_CHARACTER * CLOCK_HZ / (BAUD * cycles)


def shares(soc: Client, size: int) -> Iterator[tuple[str, float]]:
    rng = random.Random(1)
    data = rng.randbytes(size)
    soc.code_encode("dvb", b"")  # the client asks for the SoC's sizes once
    encoded, share = _share(soc, data, partial(soc.code_encode, "dvb"))
    yield "Encode", share
    damaged = bytearray(encoded)
    for start in range(0, len(damaged), _WORD_BYTES):
        for place in rng.sample(range(_WORD_BYTES), _MOST_ERRORS):
            damaged[start + place] ^= rng.randrange(1, 256)
    for what, received in (("Decode", encoded), ("Decode, 8 errors a word", bytes(damaged))):
        (decoded, _), share = _share(soc, received, partial(soc.code_decode, "dvb"))
        if decoded != data:
            raise ValueError("the file came back changed")
        yield what, share


@slow
def serial_line(lab: Lab) -> Table:
    with lab.start(PRESET) as shell:
        figures = [
            Figure(what, share, "%", at_least=80, column="Of the line")
            for what, share in shares(Client(shell), 60_000)
        ]
    note = (
        "The input file's bytes, against the 300,000 characters a second of 3 Mbaud: 60 kB under "
        "`dvb`, on `simd` at 80 MHz, with 2 ms for USB's round trip."
    )
    return Table("A file on the serial line", figures, note=note, rows="Job")


BENCHMARKS = (serial_line,)
