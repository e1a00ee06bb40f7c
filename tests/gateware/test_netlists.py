"""Each core after yosys has mapped it to Artix-7 cells, against the oracle of its own tests."""

import random

import pytest

from litegf.gateware.fec import Fec
from litegf.gateware.modmul import Modmul
from litegf.gateware.registry import CORES
from litegf.gateware.verilog import to_verilog
from litegf.host import synth, testbench
from litegf.host.testbench import model
from litegf.soc.build.cache import cached
from tests.gateware.fec import test_lanes
from tests.gateware.netlist import netlist_with_models
from tests.sweeps import cases_of, open_bench


@pytest.fixture
def on_netlists(monkeypatch):
    """Every test bench holds a netlist in place of its core's Verilog."""
    build, used = model.build.__wrapped__, []

    def build_netlist(core):
        source = netlist_with_models(to_verilog(model.FlatPorts(core), "bench"))

        def cached_apart(kind, inputs, make):
            used.append(cached("netlist-bench", [*inputs, source], make))
            return used[-1]

        monkeypatch.setattr(model, "without_power_up_values", lambda rtl: source)
        monkeypatch.setattr(model, "_design_digest", repr)
        monkeypatch.setattr(model, "cached", cached_apart)
        return build(core)

    monkeypatch.setattr(testbench.bench, "build", build_netlist)
    yield
    assert used
    assert all("FDRE" in (folder / "bench.v").read_text() for folder in used)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name == "modmul" else pytest.mark.long) for name in CORES],
)
def test_netlist_agrees_with_the_oracle(name, on_netlists):
    cases, rng = cases_of(name), random.Random(1)
    if hasattr(cases, "check_netlist"):
        cases.check_netlist(rng)
    else:
        with open_bench(name) as bench:
            cases.check(bench, rng)


@pytest.mark.long
def test_so_does_that_of_fecs_lanes(on_netlists):
    core = Fec(code="n=31,k=29,poly=25", lanes=2)
    test_lanes.test_it_decodes_as_reedsolo_does_on_both_sides_of_the_radius(core)


@pytest.mark.long
def test_one_core_synthesises():
    core = Modmul()
    used = synth.area(core.create())
    # Two operands and a result are held in flip-flops.
    assert used.flip_flops >= 3 * core.degree
    assert core.degree < used.luts < 2000
    assert (used.block_rams, used.dsps) == (0, 0)
