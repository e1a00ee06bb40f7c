"""`fec` and `channel` between LiteX endpoints, in a SoC without a CPU. Icarus Verilog runs it, in
./build."""

import subprocess
from pathlib import Path

from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from migen import Cat, Display, Finish, If, Mux, Signal

from litegf.gateware.channel import Channel
from litegf.gateware.fec import Fec
from litegf.soc.peripheral import add_core

CODE, FRAME_BYTES = "ccsds,n=64,k=32", 32

platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1))])
soc = SoCCore(platform, 50e6, cpu_type=None, with_uart=False, integrated_sram_size=0)
soc.crg = CRG(platform.request("sys_clk"))
fec, channel = add_core(soc, Fec(code=CODE)), add_core(soc, Channel(code=CODE))

# Sending: the frames' bytes count up.
into, sent = fec.encoder_sink, Signal(8, name="sent")
soc.comb += into.valid.eq(1), into.data.eq(sent)
soc.sync += If(into.ready, sent.eq(sent + 1))
soc.comb += fec.encoder_source.connect(channel.block_sink, omit={"malformed"})

# The air: it flips the first symbol of every 32nd pair.
near, far, pairs = channel.symbol_source, channel.symbol_sink, Signal(5, name="pairs")
bits = (near.data[0] ^ (pairs == 31), near.data[1])
soc.comb += near.connect(far, keep={"valid", "ready"})
soc.comb += [far.data[8 * i : 8 * i + 8].eq(Mux(bit, 40, 256 - 40)) for i, bit in enumerate(bits)]
soc.sync += If(far.valid & far.ready, pairs.eq(pairs + 1))

# Receiving: the blocks go through the decoder, and back with its verdicts.
decoded, back = fec.decoder_source, channel.corrected_sink
soc.comb += channel.block_source.connect(fec.decoder_sink)
soc.comb += decoded.connect(back, keep={"valid", "ready"})
soc.comb += back.data.eq(Cat(decoded.data, decoded.failed, decoded.malformed, decoded.errors))

out, expected = channel.frame_source, Signal(8, name="expected")
soc.comb += out.ready.eq(1)
soc.sync += If(
    out.valid,
    expected.eq(expected + 1),
    If(out.data != expected, Display("wrong byte")),
    If(out.last, Display("a frame ends with %0d", out.data)),
)
soc.sync += If(expected == 2 * FRAME_BYTES, Finish())

Builder(soc, output_dir="build").build(run=False)
folder = Path("build/gateware")
(folder / "clock.v").write_text(
    "module clock; reg clk = 0; always #10 clk = !clk; sim soc (.sys_clk(clk)); endmodule\n"
)
subprocess.run(["iverilog", "-g2012", "-o", "build/link", *folder.glob("*.v")], check=True)
subprocess.run(["vvp", "build/link"], check=True)
