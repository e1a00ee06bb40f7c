"""The engine's Artix-7 netlist must repeat, cycle for cycle, a run that the oracle has checked."""

from dataclasses import replace

import pytest
from amaranth import ClockDomain, Module, Signal
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.dma.engine import Engine
from litegf.gateware.verilog import to_verilog
from tests.gateware.dma.bench import layout_of, ports, simulate
from tests.gateware.dma.test_engine import check_echo, random_transfer
from tests.gateware.netlist import netlist_with_models
from tests.programs import run

REPLAY = """
module replay;
  reg clk = 0, core_clk = 0;
  reg [{inputs}-1:0] inputs, stimulus [0:{cycles}-1];
  wire [{outputs}-1:0] outputs;
  bench engine(.clk(clk), .rst(1'b0), {fast}.inputs(inputs), .outputs(outputs));
  integer cycle;
  initial begin
    $readmemh("stimulus.hex", stimulus);
    for (cycle = 0; cycle < {cycles}; cycle = cycle + 1) begin
      inputs = stimulus[cycle];
      #1 $display("%0h", outputs);
      {{clk, core_clk}} = {{cycle % {ratio} == {ratio} - 1, 1'b1}};
      #1 {{clk, core_clk}} = 0;
    end
  end
endmodule
"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("ratio", "spread"), [(1, False), (2, False), (2, True)], ids=["one clock", "in step", "spread"]
)
def test_netlist_repeats_the_design(tmp_path, ratio, spread):
    layout, trace = replace(layout_of(8, 16, 32), in_step=ratio > 1, spread=spread), []

    async def script(bench):
        for _ in range(40 // ratio):
            await check_echo(bench, random_transfer(bench))

    simulate(layout, script, trace=trace, ratio=ratio, spread=spread)

    m = Module()
    domains = [ClockDomain(name) for name in sorted({"sync", layout.stream_domain})]
    m.domains += domains
    m.submodules.engine = engine = Engine(layout)
    inputs = Signal(len(ports(engine, In)), name="inputs")
    outputs = Signal(len(ports(engine, Out)), name="outputs")
    m.d.comb += [ports(engine, In).eq(inputs), outputs.eq(ports(engine, Out))]
    clocks = [net for domain in domains for net in (domain.clk, domain.rst)]
    rtl = to_verilog(m, "bench", ports=[inputs, outputs, *clocks])
    sizes = {"inputs": len(inputs), "outputs": len(outputs), "cycles": len(trace)}
    fast = ".core_clk(core_clk), .core_rst(1'b0), " * (ratio > 1)
    replay = REPLAY.format(ratio=ratio, fast=fast, **sizes)
    (tmp_path / "replay.v").write_text(replay + netlist_with_models(rtl))
    (tmp_path / "stimulus.hex").write_text("".join(f"{given:x}\n" for given, _ in trace))
    run("iverilog", "-g2012", "-s", "replay", "-o", "replay", "replay.v", cwd=tmp_path)
    assert run("vvp", "replay", cwd=tmp_path).split() == [f"{shown:x}" for _, shown in trace]
