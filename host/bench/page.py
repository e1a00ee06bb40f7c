"""The performance pages: a summary, over a folder with the method and a page for each topic."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from litegf.host.bench import comparison, layout, plots
from litegf.host.bench.method import board_warning, method_page
from litegf.host.bench.sections import Section, merged, section_of
from litegf.host.bench.sources import SOURCES
from litegf.host.bench.table import Table
from litegf.host.bench.units import MHZ, number

_METHOD = "method.md"
_LEGEND = (
    f"LiteGF's cycles are simulated, and its times are at the presets' "
    f"{number(MHZ)} MHz; for the long product at the ULX3S's second clock; and for a unit alone "
    "at its routed clock. Its areas are synthesised for Artix-7, and leave out the CPU. Other "
    "designs' figures are their authors', on their own parts and tools; † marks those that we have "
    "at second hand. Bold marks where LiteGF loses.\n"
)


def paths(summary: Path, suites: Iterable[str]) -> list[Path]:
    """Every file that the pages of these suites may take."""
    folder, stems = summary.with_suffix(""), {section_of(suite).stem for suite in suites}
    topics = [folder / f"{stem}{suffix}" for stem in sorted(stems) for suffix in (".md", ".svg")]
    return [summary, folder / _METHOD, *topics]


def pages(tables: Sequence[Table], summary: Path) -> dict[Path, str]:
    """The text of each page. All but the summary go in a folder that is named after it."""
    folder, sections = summary.with_suffix(""), _sections(tables)
    back = f"[Summary](../{quote(summary.name)}) · [Method]({_METHOD})\n"
    topics = {
        folder / f"{section.stem}.md": "\n".join(
            [f"# {section.title}\n", back, *_topic(section, members, tables)]
        )
        for section, members in sections.items()
    }
    return {
        summary: _summary(tables, sections, quote(folder.name)),
        folder / _METHOD: method_page(tables),
        **topics,
    }


def drawings(tables: Sequence[Table], summary: Path) -> dict[Path, str]:
    """The SVG of each page's plot."""
    drawn = {}
    with TemporaryDirectory() as scratch:
        for section, members in _sections(tables).items():
            if table := _plotted(members):
                draft = Path(scratch, f"{section.stem}.svg")
                (plots.plot_curves if plots.curves(table) else plots.plot_comparisons)(table, draft)
                drawn[summary.with_suffix("") / draft.name] = draft.read_text(encoding="utf-8")
    return drawn


def headlines(tables: Sequence[Table]) -> str:
    """What the summary and the README share."""
    table = comparison.summary(tables)
    return table and f"{_LEGEND}\n{table}"


def _sections(tables: Sequence[Table]) -> dict[Section, list[Table]]:
    grouped = groupby(merged(tables), key=lambda table: section_of(table.suite))
    return {section: list(members) for section, members in grouped}


def _summary(tables: Sequence[Table], sections: Iterable[Section], folder: str) -> str:
    links = [f"[{section.title}]({folder}/{section.stem}.md)" for section in sections]
    commits = {table.commit for table in tables}
    ages = " They were not all measured at the same commit." if len(commits) > 1 else ""
    parts = [
        "# Performance\n",
        f"{board_warning(tables)}Each topic's page has all its figures and cites its sources: "
        f"{', '.join(links)}. [Method]({folder}/{_METHOD}) says how they were obtained.{ages}\n",
        headlines(tables),
    ]
    return "\n".join(filter(None, parts))


def _topic(section: Section, members: list[Table], tables: Sequence[Table]) -> Iterator[str]:
    cited = [section.paper, *(table.paper for table in members)]
    suites = {table.suite for table in members}
    if compared := comparison.of_suites(suites, tables):
        cited += comparison.sources_of(suites)
        yield f"## Beside other designs\n\n{compared}\n{_LEGEND}"
    plotted = _plotted(members)
    for table in members:
        yield layout.markdown(table)
        if table is plotted:
            yield f"![A plot of the table above]({section.stem}.svg)\n"
    if sources := [SOURCES[key] for key in dict.fromkeys(cited) if key in SOURCES]:
        lines = (f"- **{s.label}** {s.citation} {s.second_hand}".rstrip() for s in sources)
        yield "## Sources\n\n" + "".join(f"{line}\n" for line in lines)


def _plotted(tables: Sequence[Table]) -> Table | None:
    """The one that sets measurements beside a theory, or else the one with most to compare."""
    if curved := [table for table in tables if plots.curves(table)]:
        return curved[0]

    def richness(table: Table) -> tuple[int, bool]:
        figures = plots.comparisons(table)
        return len({name for figure in figures for name in plots.bars(figure)}), len(figures) > 1

    best = max(tables, key=richness)
    return best if plots.comparisons(best) else None
