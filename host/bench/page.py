"""The three pages: the figures by job, the papers, and the method."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from litegf.host.bench import catalogue, layout, plots
from litegf.host.bench.formats import markdown_rows
from litegf.host.bench.headlines import comparison
from litegf.host.bench.sources import PAPERS, Source
from litegf.host.bench.table import Table
from litegf.host.bench.units import MHZ, number
from litegf.soc.resources import SYNTH_OPTIONS

SAVED_FIGURES = "docs/performance/figures.json"
_PAPERS, _METHOD = "papers.md", "method.md"
_METHOD_TEXT = f"""\
# Method

| Figure | Comes from |
|---|---|
| Cycles | A cycle-exact simulation of the gateware. The firmware counts them on the default SoC, \
a VexRiscv with on-chip RAM, unless a table says otherwise |
| LUTs, RAMB36, DSPs | yosys's netlist for Artix-7 (`{SYNTH_OPTIONS}`), not placed. LUTs include \
LUT RAM. Vivado's counts will differ |
| MHz | nextpnr's placement and routing on Artix-7, with [its limits](../boards.md#timing). A \
core alone has a register on every port, and the smallest of the 50T, 100T and 200T that it \
fills to at most 60%. It is routed once, with no [repair](../boards.md#timing), so a single \
detour can set the figure |
| Times and Mbit/s | On a preset, the cycles at [its clocks](../boards.md#two-clocks). Otherwise \
at the default simulator's {number(MHZ)} MHz, unless another clock is named. Rates count data, \
without parity or tags |
| *Derived* | Other figures, or a model |
| *Host* | A timer on the computer that ran the benchmark |
| *Published* | The paper, on its own platform, for the figure to its left |
| *Portable C* | The same job on the same CPU without the core. The core's gain is in brackets |

Cycles are counted [as in the shell](../shell.md#replies), and *cold caches* is a short call's first
run. The caches are direct-mapped, so in another firmware each pair of lines that shares a slot adds
about 20 cycles: up to about 90 in a short call, and 450 in an RS decode. `make test` holds the
README's cycles to within 5%, and the cores' own exactly to their models.

## Measuring again

`{SAVED_FIGURES}` keeps these tables and a few more, each with a digest of the
Verilog, firmware, tools and code that it came from. `make bench` measures the stale ones, and
writes these pages. All of them take hours, and a run that is cut off goes on where it stopped.

| To get | Run |
|---|---|
| What is stale, without measuring | `litegf bench --update all.json --stale` |
| Only that, measured | `litegf bench --update all.json --resume` |
| Some suites, without synthesis or long runs | `litegf bench gf2m ecdh --quick` |
| One table | `litegf bench simd.area` |
| One paper's: {", ".join(PAPERS)} | `litegf bench --paper zoni` |
| Your own field or size | `litegf bench --gf2m-fields 127,63,0` |
| Products of your own lengths | `litegf bench --cores polymul --bits 7547,17669,36877` |
| A board's figures | `litegf bench --quick --port /dev/ttyUSB1` |
| Files | `litegf bench --csv all.csv --json all.json` |
| Pages from saved figures | `litegf bench --from all.json --page page.md` |

The exit status is 1 if a figure is worse than its benchmark allows, and 2 if a table could not be
measured. All else is still saved.
"""


def paths(summary: Path) -> list[Path]:
    """The pages. Those after the first, and the plots, go in a folder that is named after it."""
    return [summary, *(summary.with_suffix("") / name for name in (_PAPERS, _METHOD))]


def pages(tables: Sequence[Table], summary: Path) -> dict[Path, str]:
    listed = list(filter(catalogue.is_listed, catalogue.merged(tables)))
    parts = (_by_job(listed, quote(summary.stem)), _by_paper(listed), _method(tables))
    return {path: "\n".join(text) for path, text in zip(paths(summary), parts, strict=True)}


def drawings(tables: Sequence[Table], summary: Path) -> dict[Path, str]:
    folder = summary.with_suffix("")
    return {folder / _plot_name(t): plots.svg_of_curves(t) for t in tables if plots.curves(t)}


def headlines(tables: Sequence[Table], *, every: bool = False) -> str:
    """The README's table."""
    table = comparison(catalogue.headlines(), tables, every=every)
    return table and (
        f"{table}\nA time is a first call's on a board's preset, or that of a core alone at the "
        "clock named. Areas leave out the CPU. Peers' figures are their authors'; † marks those "
        "that we have at second hand.\n"
    )


def _by_job(tables: Sequence[Table], folder: str) -> Iterator[str]:
    on_board = any(figure.method == "board" for table in tables for figure in table.figures)
    yield (
        f"# Performance\n\n{'' if on_board else '**Nothing here has run on a board.** '}"
        f"[The five papers]({folder}/{_PAPERS}) have more figures, and "
        f"[Method]({folder}/{_METHOD}) says how all were obtained.\n"
    )
    if compared := headlines(tables, every=True):
        yield compared
    if areas := [table for table in tables if table.benchmark == "area"]:
        figures = [
            replace(figure, what=f"`{table.suite}`: {figure.what}", paper=None)
            for table in sorted(areas, key=lambda table: table.suite)
            for figure in table.figures
        ]
        note = " ".join(table.note for table in areas if table.note and table.paper not in PAPERS)
        yield layout.section(Table("Area and clock", figures, note=note, rows="Build"), level=2)
    others = [t for t in tables if t.paper not in PAPERS and t.benchmark != "area"]
    for job in dict.fromkeys(catalogue.job_of(table.suite) for table in others):
        yield f"## {job}\n"
        for table in (table for table in others if catalogue.job_of(table.suite) == job):
            plot = f"![{table.title}]({folder}/{_plot_name(table)})\n" * bool(plots.curves(table))
            yield layout.section(table, level=3, in_place_of_rows=plot)


def _by_paper(tables: Sequence[Table]) -> Iterator[str]:
    yield (
        "# The five papers\n\nEach paper's results, reproduced on the core that follows it. "
        f"[Method]({_METHOD}) says how the figures were obtained.\n"
    )
    for key, paper in PAPERS.items():
        if answers := [table for table in tables if table.paper == key]:
            yield f"## {paper.name}\n\n{paper.citation}\n"
            yield from (layout.section(table, level=3) for table in answers)


def _method(tables: Sequence[Table]) -> Iterator[str]:
    yield _METHOD_TEXT
    rows = []
    for tools, count in Counter(table.tools for table in tables).items():
        commits = (table.commit or "Not recorded" for table in tables if table.tools == tools)
        rows.append((str(count), ", ".join(dict.fromkeys(commits)), tools))
    yield markdown_rows([("Tables", "Measured at", "With"), *rows])
    every = (name for suite in catalogue.SUITES for name in catalogue.benchmarks(suite))
    if lacking := [f"`{name}`" for name in every if name not in {t.name for t in tables}]:
        yield f"Not measured: {', '.join(lacking)}.\n"
    quoted = (line for line in catalogue.headlines() if line.cycles(tables))
    sources: dict[Source, None] = {peer.source: None for line in quoted for peer in line.peers}
    if peers := [source for source in sources if source not in PAPERS.values()]:
        yield "## Peers\n\nWe have not opened the sources marked †.\n"
        yield "".join(f"- **{source.label}** {source.citation}\n" for source in peers)


def _plot_name(table: Table) -> str:
    return re.sub(r"\W+", "-", table.title.lower()) + ".svg"
