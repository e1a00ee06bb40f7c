"""The jobs that the README leads with, each beside what other designs take."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from litegf.host.bench.formats import markdown_rows
from litegf.host.bench.lab import Lab
from litegf.host.bench.sources import Source
from litegf.host.bench.table import Figure, Table
from litegf.host.bench.units import CYCLES, MHZ, duration, number, rounded


class Peer(NamedTuple):
    """Another design's result, as its authors report it."""

    source: Source
    platform: str
    area: str = ""
    microseconds: float | None = None
    cycles: float = 0  # where the source names no clock


@dataclass(frozen=True, kw_only=True)
class Headline:
    job: str
    cell: tuple[str, str, str]  # of our cycles: SUITE.BENCHMARK, the row and the column
    again: Callable[[Lab], float]  # the quickest way to those cycles, for the tests
    timed_in: str = ""  # the table with this job's row in µs, on a board's preset
    cores: tuple[str, ...]  # our area is the sum of the first rows of their `area` tables
    # For work without the CPU: the table and the row of its area and its routed clock.
    alone: tuple[str, str] | None = None
    peers: tuple[Peer, ...]  # the fastest first

    def cycles(self, tables: Iterable[Table]) -> float:
        """0 if they are not among these figures."""
        name, *place = self.cell
        figures = (f for table in tables if table.name == name for f in table.figures)
        found = (f for f in figures if [f.what, f.column] == place and f.unit in CYCLES)
        return next((figure.value * CYCLES[figure.unit] for figure in found), 0)

    def first_call(self, tables: Iterable[Table]) -> float:
        """In microseconds. 0 if they are not among these figures."""
        figures = (f for table in tables if table.name == self.timed_in for f in table.figures)
        return next((f.value for f in figures if (f.what, f.unit) == (self.job, "µs")), 0)

    def hardware(self, tables: Iterable[Table]) -> list[Figure]:
        """Empty if any part is not among these figures."""
        known = {table.name: table.figures for table in tables if table.figures}
        if self.alone:
            return [f for f in known.get(self.alone[0], ()) if f.what == self.alone[1]]
        areas = [known.get(f"{core}.area", ()) for core in self.cores]
        return [f for area in areas if all(areas) for f in area if f.what == area[0].what]


def comparison(headlines: Iterable[Headline], tables: Sequence[Table], *, every: bool) -> str:
    """A row for each job's fastest peer, or for `every` peer. Empty without any such figures."""
    rows = []
    for line in headlines:
        if cycles := line.cycles(tables):
            used = line.hardware(tables)
            mhz = next((f.value for f in used if line.alone and f.unit == "MHz"), MHZ)
            taken = line.first_call(tables)
            time = duration(taken) if taken else f"{duration(cycles / mhz)} at {rounded(mhz)} MHz"
            ours = [line.job, ", ".join(f"`{core}`" for core in line.cores), time, _area(used)]
            for peer in line.peers if every else line.peers[:1]:
                rows.append([*ours, *_beside(peer, cycles, taken or cycles / mhz)])
                ours = [""] * len(ours)
    peer_heading = "Peer" if every else "Fastest peer"
    heading = ["Job", "Cores", "Time", "Area", peer_heading, "Its time", "Its area", "LiteGF is"]
    return markdown_rows([heading, *rows]) if rows else ""


def _beside(peer: Peer, cycles: float, microseconds: float) -> list[str]:
    if peer.microseconds:
        time, ratio, basis = duration(peer.microseconds), microseconds / peer.microseconds, ""
    else:
        time, ratio, basis = f"{number(peer.cycles)} cycles", cycles / peer.cycles, " in cycles"
    factor = rounded(max(ratio, 1 / ratio), 2)
    verdict = "level" if factor == "1" else f"{factor}× {'slower' if ratio > 1 else 'faster'}"
    return [f"{peer.source.label}, {peer.platform}", time, peer.area or "unknown", verdict + basis]


def _area(used: Sequence[Figure]) -> str:
    units = ("LUTs", "RAMB36", "DSPs")
    totals = {unit: sum(f.value for f in used if f.unit == unit) for unit in units}
    return ", ".join(f"{number(n)} {unit}" for unit, n in totals.items() if n) or "not measured"
