"""Looks for cliffs: sizes, alignments and codes that cost far more than their neighbours."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from litegf.host.bench.lab import Lab, Lacking
from litegf.host.bench.table import Figure, Table, slow, unlisted
from litegf.host.transport.shell import Shell

_STEEPEST = 1.5
_UNALIGNED = "_unaligned"
_IN_C = {
    "seal": "GCM seal",
    "open": "GCM open",
    "aad": "GCM, associated data",
    "seal_pieces": "GCM of 1 KiB, by the size of its pieces",
    "ctr": "CTR",
    "ctr_pieces": "CTR of 1 KiB, by the size of its pieces",
    "blocks": "AES blocks",
    "rs_encode": "Shortened RS(255,239), encode",
    "rs_check": "Shortened RS(255,239), no error",
    "nand": "NAND, t = 8, encode",
    "fec_encode": "`fec` encode",
    "fec_decode": "`fec` decode",
}
_PARITIES = (2, 4, 8, 15, 16, 17, 18, 24, 32, 33, 40, 41, 48, 49, 64, 65)
_RADII = (1, 2, 4, 5, 8, 9, 10, 18, 19, 22, 23, 27, 28, 29, 30)
_POLYNOMIALS = {9: 0x211, 10: 0x409, 11: 0x805, 12: 0x1053, 16: 0x1100B}


class Point(NamedTuple):
    at: int
    cycles: int
    work: float  # its neighbours predict cycles that grow no faster than this


def step(a: Point, b: Point) -> float:
    """By how much the dearer of two neighbours exceeds what the other predicts."""
    cheap, dear = sorted((a, b), key=lambda point: point.cycles)
    return dear.cycles / cheap.cycles / max(1, dear.work / cheap.work)


def _steepest(what: str, pairs: list[tuple[Point, Point]]) -> list[Figure]:
    a, b = max(pairs, key=lambda pair: step(*pair))
    return [
        Figure(what, round(step(a, b), 2), "×", "derived", at_most=_STEEPEST, column="Steepest"),
        Figure(what, a.at, "", column="From"),
        Figure(what, b.at, "", column="To"),
        Figure(what, a.cycles, column="Before"),
        Figure(what, b.cycles, column="After"),
    ]


@slow
@unlisted
def sizes(lab: Lab) -> Table:
    series: dict[str, list[Point]] = defaultdict(list)
    for key, cycles in lab.report("sweep").items():
        name, size = key.rsplit("_", 1)
        series[name].append(Point(int(size), cycles, int(size) ** (-1 if "pieces" in name else 1)))
    figures = []
    for name, what in _IN_C.items():
        if name in series:
            aligned, unaligned = series[name], series[name + _UNALIGNED]
            figures += _steepest(what, [*pairwise(aligned), *pairwise(unaligned)])
            figures += _steepest(f"{what}, unaligned", list(zip(aligned, unaligned, strict=True)))
    if not figures:
        raise Lacking("this SoC has no core for ciphers or codes")
    note = "From C, with warm caches. Sizes are in bytes. An unaligned row is against the aligned."
    return Table("The steepest steps between sizes", figures, note=note, rows="Job")


def _rs(shell: Shell, code: str, k: int, parity: int, width: int) -> tuple[int, int]:
    """The cycles to encode a word, and to decode it with as many errors as the code corrects."""
    rng = Random(parity)
    data = b"".join(rng.randbytes(1).rjust(width, b"\0") for _ in range(k))
    encoded = shell.command(f"rs encode {code} {data.hex()}")
    word = bytearray(encoded.bytes("codeword"))
    for place in rng.sample(range(k + parity), parity // 2):
        word[place * width + width - 1] ^= rng.randrange(1, 256)
    decoded = shell.command(f"rs decode {code} {word.hex()}")
    assert decoded.bytes("data") == data
    return encoded.cycles, decoded.cycles


def _nand(shell: Shell, t: int) -> tuple[int, int]:
    rng, code = Random(t), f"m=14,t={t}"
    data = rng.randbytes(1024)
    encoded, damaged = shell.command(f"nand encode {code} {data.hex()}"), bytearray(data)
    for place in rng.sample(range(len(data)), t):
        damaged[place] ^= 1
    decoded = shell.command(f"nand decode {code} {damaged.hex()} {encoded['ecc']}")
    assert decoded.bytes("data") == data
    return encoded.cycles, decoded.cycles


def _bch(shell: Shell, t: int) -> tuple[int, int]:
    rng, k = Random(t), 1024
    code, data = f"n={k + 13 * t},k={k},poly=201b", rng.getrandbits(k)
    encoded = shell.command(f"bch encode {code} {data:x}")
    word = encoded.number("codeword") ^ sum(1 << place for place in rng.sample(range(k), t))
    decoded = shell.command(f"bch decode {code} {word:x}")
    assert decoded.number("data") == data
    return encoded.cycles, decoded.cycles


def _code_points(shell: Shell) -> Iterator[tuple[str, int, tuple[int, int]]]:
    for p in _PARITIES:
        for m, poly in ((8, 0x11D), (10, _POLYNOMIALS[10])):
            cycles = _rs(shell, f"n=255,k={255 - p},poly={poly:x}", 255 - p, p, 1 + (m > 8))
            yield f"RS, m = {m}, by parity", p, cycles
    for m, poly in _POLYNOMIALS.items():
        yield "RS(255,239), by m", m, _rs(shell, f"n=255,k=239,poly={poly:x}", 239, 16, 2)
    for t in _RADII:
        yield "NAND, 1 KiB, by t", t, _nand(shell, t)
        yield "BCH, m = 13, by t", t, _bch(shell, t)


@slow
@unlisted
def codes(lab: Lab) -> Table:
    if "simd" not in lab.shell.command("info"):
        raise Lacking("this SoC has no simd core")
    series: dict[str, list[Point]] = defaultdict(list)
    for what, at, (encoding, decoding) in _code_points(lab.shell):
        series[f"{what}: encode"].append(Point(at, encoding, at))
        series[f"{what}: decode"].append(Point(at, decoding, at**2))
    figures = [
        figure
        for what, points in series.items()
        for figure in _steepest(what, list(pairwise(points)))
    ]
    note = (
        "Through the shell, with warm caches. Decoding is at the radius, and grows as its square."
    )
    return Table("The steepest steps between codes", figures, note=note, rows="Job")


BENCHMARKS = (sizes, codes)
