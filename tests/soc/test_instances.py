"""Two probes in a SoC without a CPU, on two clocks, with a stream between them, under Icarus."""

import re
from pathlib import Path

import pytest
from litex.build.generic_platform import Pins
from litex.build.sim import SimPlatform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import ClockDomain

from litegf.gateware.fabric.adapters.wishbone import OPERAND_B, OPERATIONS, RESULT, window_offset
from litegf.soc.firmware import SOURCES
from litegf.soc.peripheral import add_core
from tests.probe import DELAY, SUBTRACT, Probe
from tests.programs import run

BENCH = Path(__file__).with_name("instances_bench.v")
PINS = {
    **dict.fromkeys(["sys_clk", "sys_rst", "fast_clk", "fast_rst"], 1),
    **{"cyc": 1, "we": 1, "adr": 30, "dat_w": 32, "dat_r": 32, "ack": 1},
    **{
        f"{end}_{name}": width
        for end in ("into", "from")
        for name, width in {"valid": 1, "ready": 1, "data": 12, "mark": 2, "last": 1}.items()
    },
}


def create_soc():
    platform = SimPlatform("SIM", [(f"pin_{name}", 0, Pins(bits)) for name, bits in PINS.items()])
    pins = {name: platform.request(f"pin_{name}") for name in PINS}
    soc = SoCCore(platform, 1e6, cpu_type=None, with_uart=False, integrated_sram_size=0)
    for name in ("sys", "fast"):
        domain = ClockDomain(name)
        soc.clock_domains += domain
        soc.comb += domain.clk.eq(pins[f"{name}_clk"]), domain.rst.eq(pins[f"{name}_rst"])

    near = add_core(soc, Probe(stream_bits=12, step=1))
    far = add_core(soc, Probe(stream_bits=12, step=16), name="far", domain="fast")
    soc.comb += near.source.connect(far.endpoint("sink"))

    into, out = near.sink, far.endpoint("source")
    for name in ("valid", "data", "mark", "last"):
        soc.comb += getattr(into, name).eq(pins[f"into_{name}"])
        soc.comb += pins[f"from_{name}"].eq(getattr(out, name))
    soc.comb += pins["into_ready"].eq(into.ready), out.ready.eq(pins["from_ready"])
    bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    soc.bus.add_master("bench", bus)
    soc.comb += [getattr(bus, name).eq(pins[name]) for name in ("cyc", "we", "adr", "dat_w")]
    soc.comb += bus.stb.eq(bus.cyc), bus.sel.eq(15)
    soc.comb += pins["dat_r"].eq(bus.dat_r), pins["ack"].eq(bus.ack)
    return soc


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    builder = Builder(create_soc(), output_dir=folder, csr_csv=folder / "csr.csv")
    builder.build(run=False)
    listing = (folder / "csr.csv").read_text()
    places = dict(re.findall(r"(?m)^(?:memory_region|csr_register),(\w+),(\w+)", listing))
    numbers = {
        **{name.upper(): int(address, 16) for name, address in places.items()},
        **{"OPERAND_B": OPERAND_B, "RESULT": RESULT, "WINDOW": window_offset(Probe().window)},
        **{op.name.upper(): OPERATIONS + 4 * op.code for op in (SUBTRACT, DELAY)},
    }
    defines = [f"-D{name}=32'h{value:x}" for name, value in numbers.items()]
    sources = sorted(folder.glob("gateware/*.v"))
    run("iverilog", "-g2012", *defines, "-o", "bench", BENCH, *sources, cwd=folder)
    return folder


# The period of `sys` is 12, so the first three are the ratios 1, 2 and 3.
@pytest.fixture(scope="module", params=[12, 6, 4, 10, 38])
def said(build, request):
    lines = run("vvp", "-n", build / "bench", f"+period={request.param}", cwd=build / "gateware")
    return lambda kind: [
        tuple(map(int, numbers.split())) for numbers in re.findall(rf"(?m)^{kind} (.*)", lines)
    ]


def words(start, count):
    return [((37 * i + 17) % 4096, i % 4, i % 7 == 6) for i in range(start, start + count)]


@pytest.mark.long_except("4")
def test_each_instance_answers_and_the_stream_crosses_both_ways(said):
    assert said("word") == words(0, 300)
    assert said("difference") == [(900, 18)]
    assert said("window") == [(111, 222)]
    assert said("flags") == [(0, 2)]
    assert said("pending") == [(0, 1)]
    assert said("recovered") == [(i, 1000 - i) for i in range(80)]


@pytest.mark.long_except("4", "12")
def test_a_reset_in_any_cycle_only_drops_words_that_were_on_their_way(said):
    starts = range(300, 300 + 160 * 22, 22)
    assert said("whole") == [word for start in starts for word in words(start + 12, 10)]
    remaining = iter(word for start in starts for word in words(start, 12))
    assert all(word in remaining for word in said("cut"))
    assert 0 < len(said("cut")) < 12 * len(starts)


def test_the_fifos_keep_no_word_after_a_pause_or_a_reset(said):
    (fillers,) = set(said("left"))
    assert [filler.bit_count() for filler in fillers] == [1, 1]


def test_c_reaches_each_instance_and_the_cores_own_macros_mean_the_first(build):
    (build / "user.c").write_text("""
        #include <stdio.h>
        #include "drivers/port.h"
        #define SHOW(name, prefix) printf(#name " %lx %d\\n", prefix##_BASE, prefix##_STEP);
        unsigned subtract(void) { return lgf_instance_far_op_subtract(3, 2); }
        int main(void) { LGF_EACH_PROBE(SHOW) SHOW(first, LGF_PROBE) LGF_EACH_SIMD(SHOW) }
    """)
    includes = ["-Isoftware/include", f"-I{SOURCES}"]
    run("gcc", "-Wall", "-Wextra", "-Werror", *includes, "user.c", "-o", "user", cwd=build)
    assert run(build / "user") == "probe 80000000 1\nfar 80002000 16\nfirst 80000000 1\n"
