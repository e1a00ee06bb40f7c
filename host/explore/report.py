"""An exploration as a table, CSV, JSON and a plot."""

import csv
import io
import json
import math
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

from litegf.host.bench import plots
from litegf.host.bench.formats import markdown_rows
from litegf.host.explore.budget import Budget
from litegf.host.explore.search import best, pareto_front
from litegf.host.explore.spaces import Candidate
from litegf.host.synth import FAMILIES

JSON_FORMAT = 1
PLOT_SUFFIXES = (".svg", ".png", ".pdf")
_TITLE_CHARACTERS = 90
_SHOWN_EACH_SIDE = (3, 8)  # too large, and fitting


def _method(candidate: Candidate) -> str:
    if candidate.failure:
        return "failed"
    return "synthesised" if candidate.synthesised else "estimated"


def _varied(candidates: Sequence[Candidate]) -> list[str]:
    settings = [candidate.core.settings() for candidate in candidates]
    return [name for name in settings[0] if len({each[name] for each in settings}) > 1]


def table(candidates: Sequence[Candidate], budget: Budget) -> str:
    """All that went to synthesis, and the Pareto front round the budget."""
    front, (above, below) = pareto_front(candidates), _SHOWN_EACH_SIDE
    near = [c for c in front if not budget.holds(c.area)][-above:]
    near += [c for c in front if budget.holds(c.area)][:below]
    options, winner = _varied(candidates), best(candidates, budget)
    routed = ["MHz", "µs"] if any(c.mhz for c in candidates) else []
    sizes = [f"At {size}" for size in _each_of_several(candidates[0])]
    area = ["LUTs", FAMILIES[budget.family][1], "Area is"]
    rows = [[*options, *sizes, "Cycles", *routed, *area, "Fits"]]
    for c in candidates:
        if c in near or c is winner or _method(c) != "estimated":
            verdict = "best" if c is winner else "yes" if _fits(c, budget) else "no"
            times = [f"{c.mhz:.0f}", f"{c.microseconds:.4g}"] if c.mhz else [""] * len(routed)
            cycles = [f"{count:,}" for count in (*_each_of_several(c).values(), c.cycles)]
            figures = (*cycles, *times, f"{c.area.luts:,}", f"{c.area.block_rams:g}")
            rows.append(
                [*map(c.core.settings().__getitem__, options), *figures, _method(c), verdict]
            )
    return markdown_rows(rows)


def _each_of_several(candidate: Candidate) -> dict[str, int]:
    return dict(candidate.by_size) if len(candidate.by_size) > 1 else {}


def _sizes(candidates: Sequence[Candidate]) -> list[str]:
    return [size for size, _ in candidates[0].by_size]


def _fits(candidate: Candidate, budget: Budget) -> bool:
    return not candidate.failure and budget.holds(candidate.area)


def _records(candidates: Sequence[Candidate], budget: Budget) -> list[dict[str, Any]]:
    front, winner = pareto_front(candidates), best(candidates, budget)
    return [
        {
            **c.core.settings(),
            "cycles": c.cycles,
            "luts": c.area.luts,
            "block_rams": c.area.block_rams,
            "flip_flops": c.area.flip_flops if c.synthesised else None,
            "method": _method(c),
            "fits": _fits(c, budget),
            "pareto": c in front,
            "best": c is winner,
            "flags": c.flags,
            "mhz": c.mhz,
            "microseconds": c.microseconds,
            **{f"cycles_at_{size}": count for size, count in _each_of_several(c).items()},
        }
        for c in candidates
    ]


def to_csv(candidates: Sequence[Candidate], budget: Budget) -> str:
    records, text = _records(candidates, budget), io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def to_json(candidates: Sequence[Candidate], budget: Budget) -> str:
    limits = {"luts": budget.luts, "block_rams": budget.block_rams}
    document = {
        "format": JSON_FORMAT,
        "core": candidates[0].core.name,
        "sizes": _sizes(candidates),
        "budget": {name: most for name, most in limits.items() if most < math.inf},
        "family": budget.family,
        "candidates": _records(candidates, budget),
    }
    return json.dumps(document, indent=1)


def plot(candidates: Sequence[Candidate], budget: Budget, path: Path) -> None:
    def points(group: Sequence[Candidate]) -> tuple[list[int], list[int]]:
        return [c.area.luts for c in group], [c.cycles for c in group]

    front, options, sizes = pareto_front(candidates), _varied(candidates), _sizes(candidates)
    with plots.chart(path, 4.5) as axes:
        label = f"Pareto front: {', '.join(options)}".removesuffix(": ")
        axes.step(*points(front), where="pre", color=plots.BLUE, linewidth=1, label=label)
        for method, face in (("estimated", "none"), ("synthesised", plots.BLUE)):
            if group := [c for c in candidates if _method(c) == method]:
                axes.scatter(
                    *points(group), 16, face, edgecolors=plots.BLUE, label=f"Area {method}"
                )
        if budget.luts < math.inf:
            axes.axvline(budget.luts, color=plots.GREY, linestyle="--", label="Budget")
        if winner := best(candidates, budget):
            settings = winner.core.settings()
            label = ", ".join(["Best", *(f"{n} {settings[n]}" for n in options)])
            axes.scatter(*points([winner]), 120, plots.ORANGE, marker="*", zorder=3, label=label)
        luts = f"{FAMILIES[budget.family][0]} LUTs"
        work = "a product" if len(sizes) == 1 else "for one product of each size"
        axes.set(xscale="log", yscale="log", xlabel=luts, ylabel=f"Cycles {work}")
        axes.set_title(fill(_title(candidates[0].core.name, sizes), _TITLE_CHARACTERS))
        axes.legend(frameon=False)
        axes.margins(x=0.12)
        names = [", ".join(c.core.settings()[name] for name in options) for c in front]
        plots.label_points(axes, list(zip(*points(front), names, strict=True)))


def _title(core: str, sizes: Sequence[str]) -> str:
    if core == "polymul":
        return f"{core}, for operands of {', '.join(sizes)} bits"
    return f"{core}, in the field{'s' * (len(sizes) > 1)} {' / '.join(sizes)}"
