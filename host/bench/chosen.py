"""The tables that `litegf bench` adds for a core that has been given options or sizes."""

from collections.abc import Iterable, Sequence
from functools import partial

from litegf.gateware.core import Core
from litegf.gateware.polymul import Polymul
from litegf.host.bench.area import area_row
from litegf.host.bench.lab import Benchmark, Lab
from litegf.host.bench.suites.polymul import routed_alone
from litegf.host.bench.table import Figure, Table
from litegf.soc.options import changed_flags

SIZES = "polymul.chosen_size"
CLOCK = "polymul.chosen_clock"  # only when it is named: many multipliers may route for hours


def benchmarks(cores: Iterable[Core], sizes: Sequence[int], *, quick: bool) -> dict[str, Benchmark]:
    found: dict[str, Benchmark] = {SIZES: partial(_products, sizes)} if sizes else {}
    for core in filter(changed_flags, cores):
        if isinstance(core, Polymul):  # the other suites take their sizes from the SoC
            found.setdefault(SIZES, partial(_products, [core.max_bits]))
            found[CLOCK] = partial(routed_alone, core)
        if not quick:
            found[f"{core.name}.chosen_area"] = partial(_area, core)
    return found


def _products(sizes: Sequence[int], lab: Lab) -> Table:
    figures = []
    for bits in sizes:
        size, operand = f"P = {bits:,}", (1 << bits) // 3
        reply = lab.shell.command(f"poly mul {bits} {operand:x} {operand:x}")
        figures += [
            Figure(size, int(reply["core_cycles"]), column="In the core"),
            Figure(size, reply.cycles, column="RAM to RAM", timed=True),
        ]
    return Table("Products of your sizes on `polymul`", figures, rows="Size")


def _area(core: Core, lab: Lab) -> Table:
    figures = area_row(f"`{changed_flags(core)}`", lab.area(core.create()))
    return Table(f"Area of your `{core.name}`", figures, rows="Build")
