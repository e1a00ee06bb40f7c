"""The published figures: the pages say what was saved, and the SoC still gives it."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from litegf.gateware.gf2m import Gf2m
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as mpint_ops
from litegf.gateware.polymul import Polymul
from litegf.host.bench import catalogue, files, page
from litegf.host.bench.lab import Lab
from litegf.host.bench.page import SAVED_FIGURES
from litegf.host.bench.sources import PAPERS
from litegf.host.bench.suites import gf2m, modmul, mpint, polymul, simd
from litegf.soc.presets import PRESETS

ROOT = Path(__file__).parents[2]
SAVED = files.read_tables(ROOT / SAVED_FIGURES)
HEADLINES = catalogue.headlines()
HINT = "measure it again, as docs/performance/method.md says"


def saved(name):
    (table,) = [table for table in SAVED if table.name == name]
    return table


def cells(table):
    return {(figure.what, figure.column): figure.value for figure in table.figures}


def test_the_pages_are_those_of_the_saved_figures():
    pages = page.pages(SAVED, ROOT / "docs/performance.md")
    stale = [path.name for path, text in pages.items() if path.read_text() != files.sealed(text)]
    assert not stale, f"run `litegf bench --from {SAVED_FIGURES} --page docs/performance.md`"
    assert set(ROOT.glob("docs/performance/*.md")) <= set(pages)


def test_the_readme_gives_each_job_one_row():
    readme = (ROOT / "README.md").read_text()
    block = re.search(r"(?s)<!-- headlines -->(.*)<!-- /headlines -->", readme)[1].strip()
    assert block == page.headlines(SAVED).strip(), "run `make docs`"
    jobs = [row.split("|")[1].strip() for row in block.splitlines()[2:] if row.startswith("|")]
    assert jobs == [headline.job for headline in HEADLINES]
    assert "not measured" not in block


def test_the_saved_tables_are_the_benchmarks_and_each_names_its_commit():
    every = {name for suite in catalogue.SUITES for name in catalogue.benchmarks(suite)}
    method = (ROOT / "docs/performance/method.md").read_text()
    admitted = re.findall(r"`(\S+)`", "".join(re.findall("(?m)^Not measured: .*", method)))
    assert sorted([*(table.name for table in SAVED), *admitted]) == sorted(every)
    assert all(re.fullmatch("[0-9a-f]{7,}", table.commit) for table in SAVED)
    assert {table.paper for table in SAVED} == {None, *PAPERS}


def test_the_first_peer_is_the_fastest_that_names_a_clock():
    for headline in HEADLINES:
        speeds = [
            (not peer.microseconds, peer.microseconds or peer.cycles) for peer in headline.peers
        ]
        assert speeds == sorted(speeds), headline.job


def test_a_job_is_compared_by_its_time_at_a_presets_clock():
    (row,) = [row for row in page.headlines(SAVED).splitlines() if "36,877" in row]
    mhz = PRESETS["standard"].second_clock / 1e6
    assert f"{Polymul().cycles(36_877) / mhz / 50:.1f}× slower" in row


@pytest.fixture(scope="module")
def lab():
    """The users' firmware. The tests' own commands would move its code in the caches."""
    with closing(Lab()) as lab:
        yield lab


def case(headline):
    marks = [pytest.mark.long] * hasattr(headline.again, "slow")
    return pytest.param(headline, id=headline.job, marks=marks)


@pytest.mark.parametrize("headline", list(map(case, HEADLINES)))
def test_the_soc_gives_each_headline(lab, headline):
    assert headline.again(lab) == pytest.approx(headline.cycles(SAVED), rel=0.05), HINT


def test_gf2m_keeps_to_its_model(lab):
    core, loop = Gf2m(), 5  # the cycles of the CPU's loop, which the smallest field outruns
    model = {
        (f"m = {field.degree}", column): max(core.multiply_cycles(field, dependent=dependent), loop)
        for field in core.fields
        for column, dependent in (("Dependent", True), ("Independent", False))
    }
    assert cells(gf2m.between_registers(lab)) == model
    assert cells(saved("gf2m.between_registers")) == model, HINT


def test_mpint_keeps_to_its_model(lab):
    cycles = Mpint().cycles
    model = [
        *(cycles(getattr(mpint_ops, name), 511) for name in ("MUL", "SQR", "ADD", "SUB", "SWAP")),
        *(cycles(mpint_ops.MUL, bits) for bits in (128, 256, 384)),
    ]
    assert list(cells(mpint.fast_path(lab)).values()) == model
    assert list(cells(saved("mpint.fast_path")).values()) == model, HINT


def test_simd_issues_a_multiply_a_cycle(lab):
    assert simd.speed(lab).figures[0].value == saved("simd.speed").figures[0].value == 1


def test_the_saved_polymul_figures_are_the_models():
    """The core's own tests hold it to the model."""
    for bits in (polymul.SMALLEST, polymul.LARGEST):
        size = f"P = {bits:,}"
        assert cells(saved("polymul.products"))[size, "In the core"] == Polymul().cycles(bits)
        single = cells(saved("polymul.single_level"))[size, "Levels `p`"]
        assert single == polymul.SINGLE_LEVEL.cycles(bits)
        many = cells(saved("polymul.many_multipliers"))[size, ""]
        assert many == polymul.MANY_MULTIPLIERS.cycles(bits)


def test_the_saved_modmul_figures_are_the_models():
    cores = [core for exponents in modmul.TABLE_4 for core in modmul.cores(exponents)]
    figures = [f for f in saved("modmul.table_4_area").figures if f.unit == "cycles"]
    assert [figure.value for figure in figures] == [core.cycles for core in cores]
