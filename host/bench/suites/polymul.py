"""`polymul` beside Zoni et al."""

import random
from dataclasses import replace

from litegf.gateware.polymul import Polymul
from litegf.gateware.polymul import operations as ops
from litegf.host import gf2x
from litegf.host.bench.area import area_row
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab
from litegf.host.bench.sources import PAPERS, ZONI_MHZ, ZONI_MICROSECONDS, zoni_cycles
from litegf.host.bench.table import Figure, Table, slow, unlisted
from litegf.host.testbench.polymul import LEDACRYPT_SIZES, PolymulBench

SMALLEST, LARGEST = LEDACRYPT_SIZES[0], LEDACRYPT_SIZES[-1]

SINGLE_LEVEL = Polymul(max_bits=LARGEST, levels="p")
ONE_MULTIPLIER = Polymul(max_bits=17_669, levels="ssss")
NINE_MULTIPLIERS = Polymul(max_bits=LARGEST, levels="ssspp")
MANY_MULTIPLIERS = Polymul(max_bits=LARGEST, levels="ppp")


def _simulate(core: Polymul, sizes: tuple[int, ...]) -> dict[int, int]:
    """The cycles of one product at each size, on the test bench."""
    rng, cycles = random.Random(1), {}
    with PolymulBench(core) as bench:
        for bits in sizes:
            a, b = rng.getrandbits(bits), rng.getrandbits(bits)
            if bench.multiply(a, b, bits) != gf2x.multiply_cyclic(a, b, bits):
                raise ValueError(f"{core} gave a wrong product at P = {bits}")
            cycles[bits] = bench.issue(ops.CYCLES)
    return cycles


def products(lab: Lab) -> Table:
    measured, figures = lab.report("poly"), []
    for bits, reach in ((SMALLEST, 3700), (LARGEST, 51_000)):
        if f"poly_mul_{bits}" not in measured:
            continue
        total, core, portable = (measured[f"poly_{x}_{bits}"] for x in ("mul", "core", "portable"))
        size = f"P = {bits:,}"
        moving = round((total - core) / (3 * -(-bits // 32)), 2)
        figures += [
            Figure(size, core, paper=zoni_cycles(3, bits), at_most=reach, column="In the core"),
            Figure(size, total, portable_c=portable, column="RAM to RAM", timed=True),
            Figure(size, moving, "cycles a word", at_most=8, column="Moving operands"),
        ]
    return Table(
        "Products mod x^P + 1",
        figures,
        "zoni",
        f"Three multipliers. The paper's run at {ZONI_MHZ} MHz, without the reduction. Portable "
        "C is Karatsuba over a comb.",
        rows="Size",
    )


def other_calls(lab: Lab) -> Table:
    inverse = lab.report("poly")["poly_inv_12323"]
    figure = Figure("`poly inv`, P = 12,323", inverse, at_most=450_000, timed=True)
    return Table("An inverse on `polymul`", [figure], rows="Call")


def single_level(lab: Lab) -> Table:
    lab.uses(SINGLE_LEVEL)
    figures = [
        Figure(f"P = {bits:,}", cycles, paper=zoni_cycles(3, bits), column="Levels `p`")
        for bits, cycles in _simulate(SINGLE_LEVEL, (SMALLEST, LARGEST)).items()
    ]
    return Table("The paper's three multipliers", figures, "zoni", rows="Size")


@slow
def many_multipliers(lab: Lab) -> Table:
    lab.uses(MANY_MULTIPLIERS)
    cycles = _simulate(MANY_MULTIPLIERS, (SMALLEST, LARGEST))
    figures = [
        Figure(f"P = {bits:,}", cycles[bits], paper=zoni_cycles(27, bits), at_most=most, timed=True)
        for bits, most in ((SMALLEST, None), (LARGEST, 7000))
    ]
    return Table("27 multipliers", figures, "zoni", "Levels `ppp`.", "Size")


def _build(core: Polymul) -> str:
    return f"Levels `{core.levels}`, {core.max_bits:,} bits"


@slow
def area(lab: Lab) -> Table:
    limits: dict[Polymul, dict[str, float]] = {
        Polymul(): {},
        Polymul(max_bits=LARGEST): {"LUTs": 7500, "RAMB36": 24},
        SINGLE_LEVEL: {"LUTs": 7500, "RAMB36": 20},
        ONE_MULTIPLIER: {"LUTs": 3000, "RAMB36": 12},
    }
    figures = [
        figure
        for core, limit in limits.items()
        for figure in area_row(_build(core), lab.area(core.create()), limit)
    ]
    mhz = round(lab.frequency(Polymul().create()), 1)
    figures.append(Figure(_build(Polymul()), mhz, "MHz", "routed", at_least=185))
    return Table("Area and clock of `polymul`", figures, rows="Build")


def routed_alone(core: Polymul, lab: Lab, *, aim: float | None = None) -> Table:
    """Its longest product, at the clock that it routes at."""
    row, bits = _build(core), core.max_bits
    figures, mhz = area_row(row, lab.area(core.create())), lab.frequency(core.create())
    lab.uses(core)
    microseconds = _simulate(core, (bits,))[bits] / mhz
    figures += [
        Figure(row, round(mhz, 1), "MHz", "routed"),
        Figure(row, round(microseconds, 1), "µs", at_most=aim, column="In the core"),
    ]
    return Table(
        f"A product on {core.multipliers} multipliers, routed alone", figures, rows="Build"
    )


@slow
def nine_multipliers(lab: Lab) -> Table:
    note = "Their crowded wires slow the clock. The paper's nine take about 160 µs."
    return replace(routed_alone(NINE_MULTIPLIERS, lab, aim=85), note=note)


JOB, PAPER = "HQC and long products", "zoni"
# The explorer's tables show the same cycles.
_PAPERS_BUILDS = (unlisted(single_level), unlisted(many_multipliers))
BENCHMARKS = (products, other_calls, *_PAPERS_BUILDS, area, nine_multipliers)
HEADLINES = (
    Headline(
        job=f"{LARGEST:,}-bit product",
        timed_in="times.binary",
        cell=("polymul.products", f"P = {LARGEST:,}", "In the core"),
        again=lambda lab: int(lab.shell.command(f"poly mul {LARGEST} 3 5")["core_cycles"]),
        cores=("polymul",),
        alone=("polymul.area", _build(Polymul())),
        peers=(
            Peer(
                PAPERS["zoni"],
                "27 multipliers",
                "about 67,000 LUTs",
                ZONI_MICROSECONDS[27, LARGEST],
            ),
            Peer(
                PAPERS["zoni"], "3 multipliers", "nearly 8,000 LUTs", ZONI_MICROSECONDS[3, LARGEST]
            ),
        ),
    ),
)
