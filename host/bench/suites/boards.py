"""Whole SoCs, as `litegf build` makes them."""

from argparse import Namespace
from contextlib import suppress

from litegf.host.bench.area import area_row
from litegf.host.bench.lab import Lab
from litegf.host.bench.table import Figure, Table, slow
from litegf.soc.boards import flow
from litegf.soc.boards.design import SEEDS
from litegf.soc.boards.report import Report
from litegf.soc.build import cache
from litegf.soc.build.tools import PlacementError
from litegf.targets.boards import BOARDS

# Each preset, on the smallest board that it is meant for.
ARTIX_BUILDS = {
    "small": "arty-a7-35t",
    "hqc": "arty-a7-35t",
    "link": "arty-a7-35t",
    "secure": "arty-a7-35t",
    "pq": "arty-a7-35t",
    "standard": "nexys-a7-50t",
    "full": "arty-a7-100t",
}
LUT_LIMIT, BLOCK_RAM_LIMIT = 65, 95  # per cent


def built(board: str, preset: str, seed: int | None = None) -> Report:
    chosen = BOARDS[board].chosen_preset(Namespace(preset=preset))
    folder = cache.root() / f"board-{board}-{preset}"
    design = flow.Design(board=BOARDS[board], preset=chosen, seed=seed)
    return flow.build(design, folder, show=lambda _: None)


def _clocks(what: str, *reports: Report) -> list[Figure]:
    """The lowest of each."""
    clocks = (
        ("CPU", min(each.routed_mhz or 0 for each in reports), reports[0].clock_hz),
        ("Cores", min(each.routed_core_mhz or 0 for each in reports), reports[0].core_clock_hz),
    )
    return [
        Figure(what, routed, "MHz", "routed", at_least=hertz / 1e6, column=column)
        for column, routed, hertz in clocks
        if routed and hertz
    ]


@slow
def artix_7(lab: Lab) -> Table:
    lab.uses("gateware", "soc", "targets")
    figures = []
    for preset, board in ARTIX_BUILDS.items():
        reports, seeds = [], SEEDS[:1] if preset == "full" else SEEDS
        for seed in seeds:
            with suppress(PlacementError):  # it counts as a miss below
                reports.append(built(board, preset, seed))
        default = built(board, preset)
        total, capacity = default.total, BOARDS[board].device.capacity
        what = f"`{preset}` on `{board}`"
        luts = _percent(total.luts, capacity.luts)
        block_rams = _percent(total.block_rams, capacity.block_rams)
        figures += [
            *area_row(what, total),
            Figure(what, luts, "% of LUTs", "synthesised", at_most=LUT_LIMIT),
            Figure(what, block_rams, "% of block RAM", "synthesised", at_most=BLOCK_RAM_LIMIT),
            *_clocks(what, default, *reports),
            Figure(what, len(reports), "seeds", "routed", at_least=len(seeds)),
        ]
    note = (
        "Seeds counts those that meet the preset's clocks, of 1 to 3, or of 1 alone for `full`. "
        "The clocks are the lowest of these. The router stops once it meets them."
    )
    return Table("Whole SoCs on Artix-7", figures, note=note, rows="Preset")


@slow
def shares(lab: Lab) -> Table:
    lab.uses("gateware", "soc", "targets")
    figures = [
        Figure(f"`{preset}`", used.luts, "LUTs", "synthesised", column=f"`{core}`")
        for preset, board in ARTIX_BUILDS.items()
        for core, used in built(board, preset).cores.items()
    ]
    note = "A core's LUTs include its adapters."
    return Table("Each core's part of those SoCs", figures, note=note, rows="Preset")


@slow
def ulx3s(lab: Lab) -> Table:
    lab.uses("gateware", "soc", "targets")
    figures = []
    for preset in ("standard", "full"):
        report, what = built("ulx3s", preset), f"`{preset}`"
        figures += [Figure(what, report.total.luts, "LUTs", "synthesised"), *_clocks(what, report)]
    note = "An ECP5-85F of speed grade 6, asked for the presets' clocks."
    return Table("Whole SoCs on the ULX3S", figures, note=note, rows="Preset")


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 1)


BENCHMARKS = [artix_7, shares, ulx3s]
