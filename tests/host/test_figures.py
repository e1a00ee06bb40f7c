"""The published figures: the pages say what was saved, and the SoC still gives it."""

import re
from pathlib import Path

import pytest

from litegf.gateware.catalogue.curves import PRIME_CURVES
from litegf.gateware.fec import Fec
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as mpint_ops
from litegf.gateware.polymul import Polymul
from litegf.host.bench import comparison, files, page
from litegf.host.bench.headlines import HEADLINES
from litegf.host.bench.lab import Lab
from litegf.host.bench.method import SAVED_FIGURES
from litegf.host.bench.runner import SUITES, benchmarks
from litegf.host.bench.sources import SOURCES
from litegf.host.bench.suites import codes, fec, gf2m, modmul, mpint, polymul, signatures, simd
from litegf.host.bench.units import CYCLES
from litegf.host.client import Client
from litegf.host.testbench.polymul import LEDACRYPT_SIZES

ROOT = Path(__file__).parents[2]
SAVED = files.read_tables(ROOT / SAVED_FIGURES)
# Cycles are exact, but code that moves in memory meets the direct-mapped caches differently.
TOLERANCE = 0.05
LEAST_TOLERANCE = 90  # cycles
WIDER_TOLERANCES = {"RS(255,239) decoding, 8 errors": 0.1}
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


def test_the_readme_has_the_summarys_figures():
    readme = (ROOT / "README.md").read_text()
    block = re.search(r"(?s)<!-- headlines -->(.*)<!-- /headlines -->", readme)[1].strip()
    assert block in (ROOT / "docs/performance.md").read_text(), "run `make docs`"
    assert all(f"| {headline.job} " in block for headline in HEADLINES if headline.rivals)
    assert "not measured" not in block


def test_every_saved_table_has_a_benchmark_a_commit_and_a_cited_paper():
    assert {table.name for table in SAVED} <= {name for s in SUITES for name in benchmarks(s)}
    assert all(re.fullmatch("[0-9a-f]{7,}", table.commit) for table in SAVED)
    assert {table.paper for table in SAVED} <= {None, *SOURCES}


def test_a_verdict_goes_by_time_and_not_by_cycles():
    ours, zoni, _ = [row for row in comparison.summary(SAVED).splitlines() if "multipliers" in row]
    assert f"{Polymul().cycles(36_877):,}" in ours
    assert "85,400" in zoni and "597 µs" in zoni
    assert f"{597 / (Polymul().cycles(36_877) / 100):.1f}× faster" in zoni


@pytest.fixture(scope="module")
def lab(soc):
    return Lab(soc)


def csidh_from_its_operations(lab):
    """A whole action takes minutes. Another test counts its field operations."""
    cycles = lab.report("mpint")
    each = {name: cycles.get(f"fast_{name}", cycles["fast_add"]) for name in mpint.OPERATIONS}
    return sum(count * each[name] for name, count in mpint.OPERATIONS.items())


# The quickest way to each headline. The suites would also run portable C, and every size.
MEASURES = {
    "36,877-bit product, in the core": lambda lab: int(
        lab.shell.command("poly mul 36877 3 5")["core_cycles"]
    ),
    "Product in GF(2^233)": lambda lab: lab.shell.command("gf2m mul 233,74,0 3 5").cycles,
    "RS(255,239) decoding, 8 errors": lambda lab: codes.decode_rs(lab.shell).cycles,
    "RS(255,239), a stream decoder": lambda lab: fec.pace(Fec()).block_to_block,
    "AES-128, a block": lambda lab: (
        lab.shell.command(f"aes encrypt {'2b' * 16} {'6b' * 16}").cycles
    ),
    "X25519": lambda lab: mpint.x25519(lab).figures[0].value,
    "CSIDH-512 action": csidh_from_its_operations,
    "P-256 verification": lambda lab: signatures.prime_curve_cycles(
        Client(lab.shell), PRIME_CURVES[0]
    )["Verify"],
    "HQC-1 decapsulation": lambda lab: (
        lab.shell.command(f"hqc decaps 1 {'00' * 2321} {'00' * 4433}").cycles
    ),
}


@pytest.mark.parametrize("headline", [h for h in HEADLINES if h.rivals], ids=lambda h: h.cell[0])
def test_the_soc_gives_each_headline(lab, headline):
    figure = comparison.figure_of(headline, SAVED)
    published = figure.value * CYCLES[figure.unit]
    tolerance = max(published * WIDER_TOLERANCES.get(headline.job, TOLERANCE), LEAST_TOLERANCE)
    assert MEASURES[headline.job](lab) == pytest.approx(published, abs=tolerance), HINT


def test_gf2m_keeps_to_its_model(lab):
    core = Gf2m()
    model = {
        (f"m = {field.degree}", column): core.multiply_cycles(field, dependent=dependent)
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
    builds = {"Levels `ssssp`, the default": Polymul(), "Levels `p`": polymul.SINGLE_LEVEL}
    assert cells(saved("polymul.single_level")) == {
        (f"P = {bits:,}", column): core.cycles(bits)
        for bits in LEDACRYPT_SIZES
        for column, core in builds.items()
    }
    for bits in (polymul.SMALLEST, polymul.LARGEST):
        size = f"P = {bits:,}"
        assert cells(saved("polymul.products"))[size, "In the core"] == Polymul().cycles(bits)
        many = cells(saved("polymul.many_multipliers"))[size, ""]
        assert many == polymul.MANY_MULTIPLIERS.cycles(bits)


def test_the_saved_modmul_figures_are_the_models():
    cores = [core for exponents in modmul.TABLE_4 for core in modmul.cores(exponents)]
    figures = [f for f in saved("modmul.table_4_area").figures if f.unit == "cycles"]
    assert [figure.value for figure in figures] == [core.cycles for core in cores]
