"""`aesgcm`'s wide streams as LiteX endpoints, from another clock, in a SoC under Icarus."""

import random
import re

import pytest
from litex.build.generic_platform import Pins
from litex.build.sim import SimPlatform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from migen import Cat, ClockDomain, Display, If, Signal

from litegf.gateware.aesgcm import Aesgcm, Command, Verdict, packet
from litegf.gateware.aesgcm.packets import SINK, WIDE_SINK, WIDE_SOURCE
from litegf.soc.peripheral import add_core
from tests.gateware.aesgcm_messages import opening, seal
from tests.programs import run

CLOCKS = """
module clocks;
  reg sys_clk = 0, fast_clk = 0, rst = 1;
  always #5 sys_clk = !sys_clk;
  always #3 fast_clk = !fast_clk;
  initial #50 rst = 0;
  initial #6000 $finish;
  sim soc (.sys_clk(sys_clk), .fast_clk(fast_clk), .rst(rst));
endmodule
"""


def send(soc, endpoint, stream, payloads, when=1):
    """From a shift register, in which a 1 follows the last payload."""
    bits = stream.layout.size
    whole = sum(payload << bits * i for i, payload in enumerate([*payloads, 1]))
    tape = Signal(whole.bit_length(), reset=whole)
    for name, field in stream.layout:
        soc.comb += getattr(endpoint, name).eq(tape[field.offset : field.offset + field.width])
    soc.comb += endpoint.valid.eq(when & (tape != 1))
    soc.sync += If(endpoint.valid & endpoint.ready, tape.eq(tape >> bits))


def create_soc(key, payloads):
    platform = SimPlatform("SIM", [(name, 0, Pins(1)) for name in ("sys_clk", "fast_clk", "rst")])
    soc = SoCCore(platform, 1e8, cpu_type=None, with_uart=False, integrated_sram_size=0)
    reset = platform.request("rst")
    for name in ("sys", "fast"):
        domain = ClockDomain(name)
        soc.clock_domains += domain
        soc.comb += domain.clk.eq(platform.request(f"{name}_clk")), domain.rst.eq(reset)
    core = add_core(soc, Aesgcm(unrolled=True, hold=64), domain="fast")

    send(soc, core.endpoint("sink"), SINK, SINK.packet(packet(Command.KEY, key)))
    answer, keyed = core.endpoint("source"), Signal()
    soc.comb += answer.ready.eq(1)
    soc.sync += If(answer.valid & (answer.data == int(Verdict.DONE)), keyed.eq(1))

    send(soc, core.endpoint("wide_sink"), WIDE_SINK, payloads, when=keyed)
    out, beat = core.endpoint("wide_source"), Signal(WIDE_SOURCE.layout.size)
    soc.comb += beat.eq(Cat(getattr(out, name) for name, _ in WIDE_SOURCE.layout))
    soc.sync += out.ready.eq(~out.ready), If(out.valid & out.ready, Display("beat %0h", beat))
    return soc


@pytest.mark.long
def test_every_field_crosses_both_ways(tmp_path):
    key, iv, aad, text = map(random.Random(1).randbytes, (16, 12, 21, 37))
    cases = [
        seal(key, iv, aad, text, tag_size=13),
        opening(key, iv, aad, text, flip=127),
        opening(key, iv, aad, text),
    ]
    soc = create_soc(key, [payload for case in cases for payload in case.payloads])
    Builder(soc, output_dir=tmp_path).build(run=False)
    folder = tmp_path / "gateware"
    (folder / "clocks.v").write_text(CLOCKS)
    run("iverilog", "-g2012", "-o", "bench", *sorted(folder.glob("*.v")), cwd=folder)
    beats = re.findall(r"(?m)^beat (\w+)", run("vvp", "-n", "bench", cwd=folder))
    assert beats == [f"{payload:x}" for case in cases for payload in case.answer]
