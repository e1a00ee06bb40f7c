"""A core in a SoC that LiteGF didn't make."""

import re

import pytest
from litex.build.io import CRG
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore

from litegf.gateware.gf2m import Gf2m
from litegf.soc.peripheral import CFU_CPU, add_core
from litegf.soc.simulator.pads import create_platform
from tests.probe import Probe


def bare_soc(**options):
    platform = create_platform()
    soc = SoCCore(platform, 1e6, uart_name="sim", integrated_rom_size=0x1000, **options)
    soc.crg = CRG(platform.request("sys_clk"))
    return soc


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    soc = bare_soc(**CFU_CPU)
    add_core(soc, Probe(), cfu=True)
    builder = Builder(soc, output_dir=folder, csr_svd=folder / "csr.svd", compile_software=False)
    builder.build(run=False)
    return folder


def test_registers_have_their_names_in_every_export(build):
    exports = ["csr.csv", "software/include/generated/csr.h"]
    for register in ("identity", "status", "ev_status", "ev_pending", "ev_enable"):
        assert all(f"probe_{register}" in (build / name).read_text() for name in exports)
        assert f"<name>{register.upper()}</name>" in (build / "csr.svd").read_text()
    assert "constant,probe_interrupt," in (build / "csr.csv").read_text()


def test_the_region_is_uncached(build):
    (origin,) = re.findall(r"memory_region,probe,(\w+),\d+,io", (build / "csr.csv").read_text())
    assert int(origin, 16) >= 0x8000_0000


@pytest.mark.parametrize("module", ["litegf_probe", "litegf_dispatcher"])
def test_every_generated_port_is_wired_and_reset_is_the_socs(build, module):
    (ports,) = re.findall(
        rf"module {module}\((.*?)\);", (build / f"gateware/{module}.v").read_text(), re.S
    )
    (instance,) = re.findall(
        rf"\n{module} \w+\((.*?)\n\);", (build / "gateware/sim.v").read_text(), re.S
    )
    wired = dict(re.findall(r"\.(\w+)\s*\((.+)\)", instance))
    assert set(wired) == set(re.findall(r"\w+", ports))
    assert (wired["clk"], wired["rst"]) == ("sys_clk_1", "sys_rst")


def test_misuse_names_the_cause():
    soc = bare_soc()
    with pytest.raises(ValueError, match="0x30000000: the CPU may cache"):
        add_core(soc, Probe(), origin=0x3000_0000)
    with pytest.raises(ValueError, match="no CFU port"):
        add_core(soc, Probe(), cfu=True)
    add_core(soc, Probe(), origin=0x9000_0000)
    assert soc.bus.regions["probe"].origin == 0x9000_0000
    with pytest.raises(ValueError, match="has a probe already"):
        add_core(soc, Probe())
    for options, cause in [
        ({"name": "uart"}, "has a uart already"),
        ({"name": "my core"}, "can't be named 'my core'"),
        ({"name": "second", "origin": 0x9000_0000}, "would overlap probe"),
        ({"name": "second", "origin": 0xF000_2000}, "would overlap csr"),
        ({"name": "second", "origin": 0xA000_0100}, "not a multiple of its size"),
    ]:
        with pytest.raises(ValueError, match=cause):
            add_core(soc, Probe(), **options)
    assert add_core(soc, Probe(), name="second") is soc.second


def test_custom_instructions_reach_one_instance_on_the_cpus_clock():
    soc = bare_soc(**CFU_CPU)
    with pytest.raises(ValueError, match="can't cross to 'fast'"):
        add_core(soc, Probe(), cfu=True, domain="fast")
    add_core(soc, Probe(), cfu=True, name="first")
    with pytest.raises(ValueError, match="first has these instructions already"):
        add_core(soc, Probe(), cfu=True, name="second")


def test_a_stream_is_asked_for_once_and_by_its_name():
    probe = add_core(bare_soc(), Probe(stream_bits=8))
    assert probe.endpoint("sink") is probe.sink
    with pytest.raises(ValueError, match="connected already"):
        probe.endpoint("sink")
    with pytest.raises(ValueError, match="no stream 'out'; it has sink, source"):
        probe.endpoint("out")


def test_the_bus_waits_for_a_cores_longest_program():
    soc = bare_soc(bus_timeout=1000)
    add_core(soc, Gf2m())
    assert soc.bus.timeout > Gf2m().wait_bound > 1000
