"""Every export lints clean, and passes its own test bench by the commands that it comes with."""

import subprocess
from dataclasses import replace

import pytest

from litegf.gateware.fabric.steps import Exchange, Load, Request, Store
from litegf.gateware.registry import CORES
from litegf.host.export import bench
from litegf.host.export.files import export_cfu, export_core
from litegf.host.export.interfaces import INTERFACES
from tests.probe import DELAY, SUBTRACT, Probe
from tests.programs import quick_verilator, run
from tests.sweeps import cases_of

EXPORTS = [*(f"{core}:{way}" for core in CORES for way in INTERFACES), "all:cfu"]
SMALL = ("modmul", "keccak", "fec", "aesgcm", "hqc", "sha2")
QUICK = pytest.mark.long_except(*(f"{core}:wishbone" for core in SMALL), "simd:*", "all:cfu")


def simulated(folder, module, simulator="Icarus"):
    command = bench.commands(module)[simulator]
    options = {"cwd": folder, "env": quick_verilator(), "capture_output": True, "text": True}
    done = subprocess.run(command, shell=True, **options)
    return done.returncode, done.stdout + done.stderr


def assert_passes(folder, module, simulator="Icarus"):
    status, output = simulated(folder, module, simulator)
    assert status == 0 and "PASSED" in output, output[-2000:]


@pytest.fixture(scope="module", params=EXPORTS)
def export(request, tmp_path_factory):
    name, interface = request.param.split(":")
    folder = tmp_path_factory.mktemp(name)
    if interface == "cfu":
        return folder, export_cfu([core() for core in CORES.values() if core.funct3], folder)
    return folder, export_core(CORES[name](), folder, interface)


@QUICK
def test_it_lints_clean(export):
    folder, module = export
    run("verilator", "--lint-only", folder / f"{module}.v")


@QUICK
def test_it_answers_under_icarus(export):
    assert_passes(*export)


@pytest.mark.long
def test_it_answers_under_verilator(export):
    assert_passes(*export, "Verilator")


@pytest.mark.parametrize("name", CORES)
def test_each_core_has_an_answer_beside_its_identity(name):
    assert sum(getattr(step, "gives", None) is not None for step in CORES[name]().vectors()) > 1


@pytest.mark.long
@pytest.mark.parametrize("name", CORES)
def test_the_answers_hold_at_the_lowest_options_and_a_second_time(name, tmp_path, monkeypatch):
    kind = CORES[name]
    once = kind.vectors
    monkeypatch.setattr(kind, "vectors", lambda core: [*once(core), *once(core)])
    lowest = {option: ends[0] for option, ends in cases_of(name).OPTION_ENDS.items()}
    assert_passes(tmp_path, export_core(kind(**lowest), tmp_path))


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("fec", {"code": "n=7,k=5,poly=11d", "lanes": 9, "units": "encoder"}),
        ("aesgcm", {"unrolled": True}),
    ],
    ids=["lanes", "unrolled"],
)
def test_they_hold_on_a_stream_of_more_than_64_bits(tmp_path, name, options):
    assert_passes(tmp_path, export_core(CORES[name](**options), tmp_path))


RIGHT = (
    Request(SUBTRACT, 7, 2, gives=5),
    Store(12, 0x89ABCDEF),
    Load(12, 0x89ABCDEF),
    Exchange("sink", [1, 0xFFF], "source", [2, 0]),
    Exchange("sink", [1], "source", [2], {"mark": 2}, {"mark": 2}),
)
WRONG = {
    "subtract gave 5, not 6": Request(SUBTRACT, 7, 2, gives=6),
    "status gave 2, not 0": Request(replace(DELAY, code=9)),
    "the window gave 89abcdef, not 9abcdef": Load(12, 0x09ABCDEF),
    "source gave 2, not 3": Exchange("sink", [1], "source", [3]),
    "tlast gave 1, not 0": Exchange("sink", [1], "source", [2, 2]),
    "mark gave 1, not 2": Exchange("sink", [1], "source", [2], {"mark": 1}, {"mark": 2}),
}


@pytest.mark.parametrize("interface", INTERFACES)
def test_a_bench_plays_each_kind_of_step(tmp_path, monkeypatch, interface):
    monkeypatch.setattr(Probe, "vectors", lambda core: RIGHT)
    assert_passes(tmp_path, export_core(Probe(stream_bits=12, width=64), tmp_path, interface))


@pytest.mark.parametrize("message", WRONG)
def test_a_wrong_answer_fails_the_command_and_is_named(tmp_path, monkeypatch, message):
    monkeypatch.setattr(Probe, "vectors", lambda core: (*RIGHT, WRONG[message]))
    status, output = simulated(tmp_path, export_core(Probe(stream_bits=12), tmp_path))
    assert status and f"FAILED: {message}" in output and "PASSED" not in output
