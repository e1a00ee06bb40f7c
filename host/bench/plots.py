"""Small charts, whose SVG files have the same bytes for the same figures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from litegf.host.bench.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#e69f00", "#009e73", "#999999"
THEORY = "theory"  # a column "NAME, theory" makes NAME a curve, over rows that are numbers
_STYLE: Any = {
    "svg.hashsalt": "litegf",
    "svg.fonttype": "none",
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def chart(path: Path, height: float) -> Iterator["Axes"]:
    """Axes to draw on, which are then saved in the format of the path's suffix."""
    # matplotlib takes a second to import, which every other command would pay.
    from matplotlib import figure, style

    with style.context(["default", _STYLE]):
        sheet = figure.Figure(figsize=(7, height), layout="constrained")
        yield sheet.add_subplot()
        sheet.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def label_points(axes: Any, points: Sequence[tuple[float, float, str]]) -> None:
    """Names each point on its left, unless an earlier name is in the way. Call it last."""
    axes.figure.draw_without_rendering()
    taken: list[Any] = []
    for x, y, name in points:
        label = axes.annotate(name, (x, y), (-7, 0), textcoords="offset points", size=6)
        label.set(ha="right", va="center", in_layout=False)
        if label.get_window_extent().count_overlaps(taken):
            label.remove()
        else:
            taken.append(label.get_window_extent().padded(1))


def curves(table: Table) -> list[str]:
    """The columns that have a theory beside them, or all, over rows in decibels."""
    columns = dict.fromkeys(figure.column for figure in table.figures)
    return [column for column in columns if f"{column}, {THEORY}" in columns or _in_db(table)]


def _in_db(table: Table) -> bool:
    return table.rows.endswith("(dB)")


def svg_of_curves(table: Table) -> str:
    with TemporaryDirectory(prefix="litegf-") as scratch:
        _plot_curves(table, path := Path(scratch, "curves.svg"))
        return path.read_text(encoding="utf-8")


def _plot_curves(table: Table, path: Path) -> None:
    with chart(path, 3.6) as axes:
        for name, color in zip(curves(table), cycle((BLUE, ORANGE, GREEN, GREY))):
            forms = {name: "o-"} if _in_db(table) else {name: "o", f"{name}, {THEORY}": "-"}
            for column, form in forms.items():
                points = [f for f in table.figures if f.column == column and f.value]
                across, up = [float(f.what) for f in points], [f.value for f in points]
                axes.plot(across, up, form, color=color, markersize=4, linewidth=1, label=column)
        axes.set(xscale="linear" if _in_db(table) else "log", yscale="log", xlabel=table.rows)
        axes.set_ylabel(f"{table.title}: {table.figures[0].unit}")
        axes.grid(which="both", linewidth=0.2)
        axes.legend(loc="best" if _in_db(table) else "lower right", frameon=False)
