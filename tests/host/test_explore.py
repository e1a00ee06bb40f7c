"""The explorer. The cores' own tests hold their cycle models equal to simulation."""

import argparse
import csv
import json
import random
import re
from dataclasses import replace

import pytest

from litegf.gateware.catalogue.fields import STANDARD_FIELDS
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.modmul import Modmul
from litegf.gateware.polymul import Polymul
from litegf.host import synth
from litegf.host.cli import main
from litegf.host.explore import spaces
from litegf.host.explore.budget import Budget
from litegf.host.explore.search import MARGIN, best, pareto_front, search, with_clocks
from litegf.host.testbench.polymul import LEDACRYPT_SIZES
from litegf.soc.options import add_core_options, with_options

K233 = STANDARD_FIELDS[233]
SPACES = {
    "polymul": spaces.polymul(12_323),
    "gf2m": spaces.gf2m(K233),
    "modmul": spaces.modmul(Modmul().polynomial),
}
each_space = pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)


@pytest.fixture
def explore(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return lambda words: (main(["explore", *words.split()]), *capsys.readouterr())


@each_space
def test_the_search_finds_what_synthesising_everything_would(space):
    rng, syntheses = random.Random(1), 0
    for _ in range(30):
        truth = {
            c.core: replace(
                c,
                area=replace(c.area, luts=round(c.area.luts * rng.uniform(0.9, 1.1))),
                synthesised=True,
            )
            for c in space
        }
        budget = Budget(rng.choice(space).area.luts * rng.uniform(0.7, 1.3), rng.choice([2, 99]))
        asked = []

        def synthesise(batch, asked=asked, truth=truth):
            asked += batch
            return [truth[c.core] for c in batch]

        found = best(search(space, budget, synthesise, top=1), budget)
        fitting = [(c.cycles, c.area.luts) for c in truth.values() if budget.holds(c.area)]
        assert (found and (found.cycles, found.area.luts)) == min(fitting, default=None)
        assert len(set(asked)) == len(asked)
        syntheses += len(asked)
        assert all(budget.holds(c.area, MARGIN) for c in asked)
    assert syntheses < 30 * len(space) / 4


def test_a_failed_synthesis_gives_way_to_the_next_build():
    space, budget = SPACES["polymul"], Budget(8000)
    first = best(space, budget)

    def synthesise(batch):
        return [
            replace(c, failure="no") if c == first else replace(c, synthesised=True) for c in batch
        ]

    results = search(space, budget, synthesise, top=1)
    assert best(results, budget).cycles > first.cycles
    assert first.core not in [c.core for c in pareto_front(results)]


@each_space
def test_the_front_holds_just_the_points_that_none_beats(space):
    points = {(c.cycles, c.area.luts) for c in space}
    unbeaten = {p for p in points if not any(q[0] <= p[0] and q[1] <= p[1] for q in points - {p})}
    assert [(c.cycles, c.area.luts) for c in pareto_front(space)] == sorted(unbeaten)


@each_space
def test_the_flags_build_the_candidate(space):
    default, parser = type(space[0].core)(), argparse.ArgumentParser()
    add_core_options(parser, default)
    for candidate in space:
        assert with_options(default, parser.parse_args(candidate.flags.split())) == candidate.core


@pytest.mark.parametrize(("device", "multipliers"), [("xc7a12t", 3), ("XC7A200TSBG484-1", 27)])
def test_estimates_lead_to_zonis_choices(device, multipliers):
    for bits in LEDACRYPT_SIZES:
        assert best(spaces.polymul(bits), Budget.of_device(device)).core.multipliers == multipliers


def test_given_options_are_not_varied(explore):
    _, out, _ = explore("modmul --field 163 --luts 9000 --top 0 --modmul-algorithm blakely")
    assert "by estimate:\n--modmul-algorithm blakely --modmul-polynomial 163,7,6,3,0 " in out
    space = spaces.polymul(1000, max_bits=4096, digit_bits=128)
    assert {(c.core.max_bits, c.core.digit_bits) for c in space} == {(4096, 128)}
    assert all(c.cycles == c.core.cycles(1000) for c in space)


@pytest.mark.long
def test_an_exploration_from_flags_to_files(explore, tmp_path):
    status, out, _ = explore(
        "modmul --field 7,4,0 --modmul-algorithm rf-fiko --luts 1000 --jobs 2 "
        "--csv all.csv --json all.json --plot front.svg"
    )
    saved = json.loads((tmp_path / "all.json").read_text())["candidates"]
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text().splitlines()))
    assert [row["flags"] for row in rows] == [each["flags"] for each in saved]
    assert [each["method"] for each in saved[:2]] == ["synthesised"] * 2
    winner = Modmul(polynomial=0b10010001, digit=4)
    assert status == 0 and out.endswith("--modmul-digit 4\n") and saved[0]["best"]
    assert (saved[0]["cycles"], saved[0]["luts"]) == (2, synth.area(winner.create()).luts)
    assert "Best, digit 4" in (tmp_path / "front.svg").read_text()


@pytest.mark.parametrize("typed", ["7547,17669", "17669, 7547,", "17_669 --bits 7547 7547"])
def test_one_build_serves_a_list_of_sizes(explore, tmp_path, typed):
    status, out, _ = explore(f"polymul --bits {typed} --luts 8000 --top 0 --json all.json")
    saved = json.loads((tmp_path / "all.json").read_text())
    assert status == 0 and saved["sizes"] == ["7547", "17669"] and "At 7547" in out
    by_flags = {c.flags: c.core for c in spaces.polymul(7547, 17669)}
    for each in saved["candidates"]:
        core = by_flags[each["flags"]]
        cycles = [each["cycles_at_7547"], each["cycles_at_17669"]]
        assert cycles == [core.cycles(7547), core.cycles(17669)] and each["cycles"] == sum(cycles)


def test_the_plot_names_its_sizes_and_the_builds_on_its_front(explore, tmp_path):
    explore("gf2m --field 163,233/127,1,0 --luts 9000 --top 0 --json all.json --plot front.svg")
    drawing = (tmp_path / "front.svg").read_text()
    front = [
        c for c in json.loads((tmp_path / "all.json").read_text())["candidates"] if c["pareto"]
    ]
    assert "gf2m, in the fields 163 / 233 / 127,1,0" in drawing
    options = re.search(r"Pareto front: (.*?)<", drawing)[1].split(", ")
    for build in (front[0], front[-1]):
        assert f">{', '.join(build[name] for name in options)}<" in drawing


def test_once_routed_the_best_is_the_fastest_in_time():
    budget = Budget(8000)
    found = search(
        SPACES["polymul"], budget, lambda b: [replace(c, synthesised=True) for c in b], top=2
    )
    first, asked = best(found, budget), []

    def route(batch):
        asked.extend(batch)
        return [replace(c, mhz=10 if c.cycles == first.cycles else 200) for c in batch]

    winner = best(with_clocks(found, budget, route), budget)
    assert winner.cycles > first.cycles and winner.microseconds == round(winner.cycles / 200, 4)
    assert all(c.synthesised and budget.holds(c.area) for c in asked)


@pytest.mark.long
@pytest.mark.parametrize(("device", "family"), [("xc7a35t", "artix7"), ("LFE5U-85F", "ecp5")])
def test_area_and_clock_come_from_the_devices_family(explore, tmp_path, device, family):
    words = f"modmul --field 7,4,0 --modmul-algorithm rf-fiko --device {device} --route"
    status, out, _ = explore(f"{words} --json all.json")
    saved = json.loads((tmp_path / "all.json").read_text())
    (winner,) = (each for each in saved["candidates"] if each["best"])
    core = Modmul(polynomial=0b10010001, digit=int(winner["digit"]))
    assert status == 0 and "MHz" in out and saved["family"] == family
    assert winner["luts"] == synth.area(core.create(), family).luts
    assert 80 < winner["mhz"] == synth.frequency(core.create(), family) < 700


def test_notes_in_a_copy_of_the_csv_are_kept(explore, tmp_path):
    words = "modmul --field 163 --luts 9000 --top 0 --csv"
    assert explore(f"{words} all.csv")[0] == explore(f"{words} all.csv")[0] == 0
    noted = (tmp_path / "all.csv").read_text() + "my notes\n"
    (tmp_path / "copy.csv").write_text(noted)
    assert explore(f"{words} copy.csv")[0] == 2 and (tmp_path / "copy.csv").read_text() == noted


def test_a_hopeless_budget_costs_no_synthesis(explore):
    status, out, err = explore("polymul --bits 200000 --device xc7a12t --block-rams 4")
    assert status == 1 and "synthesised" not in out
    assert "no build of polymul was found to fit in 7,200 LUTs and 4 RAMB36" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("polymul --bits 100", "give a --device"),
        ("polymul --bits 100 --device xc7a13t", "there is no device 'xc7a13t'"),
        ("polymul --bits 100 --device xc7a35t --family ecp5", "of the family artix7, not ecp5"),
        ("polymul --bits 100 --luts 9 --route --top 0", "--route needs builds"),
        ("polymul --bits 100 --luts 0", "more than 0 LUTs"),
        ("polymul --bits 100 --luts 9 --block-rams nan", "nan block RAMs"),
        ("polymul --bits 1000000 --luts 9", "from 2 to 262144"),
        ("polymul --bits 100 --luts 9 --polymul-max-bits 50", "from 1 to 50 bits"),
        ("polymul --bits 100 --luts 9 --jobs 0", "--jobs must be 1 or more"),
        ("polymul --bits 100 --luts 9 --plot front.txt", "must end in"),
        ("polymul --bits 100 --luts 9 --csv absent/all.csv", "there is no folder"),
        ("gf2m --field 6,4,0 --luts 9", "reducible"),
        ("modmul --field 163,233 --luts 9", "one field"),
        ("polymul --bits 36,877 --luts 9", "write 36877, or 36 877"),
        ("polymul --bits 100,2e3 --luts 9", "not '2e3'"),
        ("polymul --bits , --luts 9", "needs a length"),
        ("gf2m --field 163 --luts 9 --gf2m-fields 233", "not among"),
        ("modmul --field 100 --luts 9", "no standard field has degree 100"),
        ("modmul --field 163 --luts 9 --modmul-algorithm rf-fiko", "rf-fiko needs"),
        ("modmul --field 163 --luts 9 --modmul-polynomial 7,1,0", "two were given"),
    ],
)
def test_bad_input_is_refused(explore, words, cause):
    status, out, err = explore(words)
    assert (status, out) == (2, "") and cause in err


@pytest.mark.long
@pytest.mark.parametrize(
    "core",
    [
        Polymul(),
        Polymul(max_bits=7547, levels="ssp"),
        Polymul(max_bits=17_669, levels="ssss"),
        Gf2m(),
        Gf2m(fields=(K233,)),
        Modmul(digit=8),
    ],
    ids=lambda core: "-".join(core.settings().values()),
)
def test_estimates_are_within_the_margin(core):
    estimate, area = core.estimated_area(), synth.area(core.create())
    assert MARGIN * estimate.luts <= area.luts <= estimate.luts / MARGIN
    assert estimate.block_rams == area.block_rams
