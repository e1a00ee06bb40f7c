"""A core in the simulator gives the same outputs as the one for a board, in every cycle."""

import random
from functools import partial

import pytest
from amaranth import ClockDomain, ClockSignal, Instance, Module, Signal, Value
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.adapters import wishbone
from litegf.gateware.fabric.adapters.peripheral import Peripheral
from litegf.gateware.fabric.dma.engine import Engine
from litegf.gateware.fabric.dma.feeder import Feeder
from litegf.gateware.registry import CORES
from litegf.gateware.verilog import to_verilog
from litegf.soc.simulator.resting import QUIET_CYCLES, resting_verilog
from tests.gateware.dma.bench import layout_of
from tests.programs import run
from tests.sweeps import cases_of

BENCH = """
module flop(input clk, d, output reg q = 0);
  always @(posedge clk) q <= d;
endmodule
module bench;
  reg clk = 0, rst;
  reg [{width}:0] stimulus [0:{cycles}-1];
  {declarations}
  plain plain(.clk(clk), .rst(rst), {plain});
  rests rests(.clk(clk), .rst(rst), {rests});
  integer cycle, rested = 0, differences = 0;
  initial begin
    $readmemh("stimulus.hex", stimulus);
    for (cycle = 0; cycle < {cycles}; cycle = cycle + 1) begin
      #1 {{ {inputs}, rst }} = stimulus[cycle];
      #1 clk = 0;
      #1 differences = differences + ({differs});
      rested = rested + !rests.running;
      clk = 1;
    end
    $display("%0d %0d", differences, rested);
  end
endmodule
"""


def ports(component, flow):
    flat = component.signature.flatten(component)
    return {"__".join(path): len(Value.cast(net)) for path, each, net in flat if each.flow == flow}


def stimulus(inputs, addresses, bursts, long_pause):
    """Random traffic, with pauses of every length around the one after which a core rests."""
    rng = random.Random(1)

    def cycle(offering, reset=False, draining=False):
        word = 0
        for name, bits in inputs.items():
            value = rng.getrandbits(bits) >> rng.choice((0, rng.randrange(bits)))
            if name.endswith(("cyc", "valid")):
                value = offering and rng.random() < 0.7
            elif name.endswith("ready") and draining:
                value = 1
            elif name.endswith(("stb", "we")):
                value = rng.random() < 0.9
            elif name.endswith("adr") and addresses and rng.random() < 0.8:
                value = rng.choice(addresses)
            word = word << bits | value
        return word << 1 | reset

    yield cycle(False, reset=True)
    for burst in range(bursts):
        pause = long_pause if burst % 20 == 10 else 0
        if pause:  # which needn't outlast the work of earlier bursts
            yield cycle(False, reset=True)
        yield from (cycle(True) for _ in range(rng.randrange(1, 12)))
        yield from [cycle(False)] * rng.choice((QUIET_CYCLES - 3 + burst % 8, 3 * QUIET_CYCLES))
        yield from [cycle(False, draining=True)] * pause
        yield from (cycle(False, reset=rng.random() < 0.01) for _ in range(rng.randrange(4)))


def compare(create, folder, addresses=(), bursts=60, long_pause=0):
    """The cycles in which an output differs, and those in which the clock stands still."""
    plain = create()
    inputs, outputs = ports(plain, In), ports(plain, Out)
    words = list(stimulus(inputs, addresses, bursts, long_pause))
    copies = ("plain", "rests")
    nets = [f"reg [{bits}-1:0] {name};" for name, bits in inputs.items()]
    nets += [f"wire [{bits}-1:0] {c}_{name};" for name, bits in outputs.items() for c in copies]
    wired = {
        c: ", ".join([*(f".{n}({n})" for n in inputs), *(f".{n}({c}_{n})" for n in outputs)])
        for c in copies
    }

    def differs(name):
        offer = name.replace("payload", "valid")
        return f"plain_{name} !== rests_{name}" + f" && plain_{offer}" * (offer != name)

    bench = BENCH.format(
        width=sum(inputs.values()),
        cycles=len(words),
        declarations="\n".join(nets),
        inputs=", ".join(inputs),
        differs=" || ".join(map(differs, outputs)),
        **wired,
    )
    designs = to_verilog(plain, "plain") + resting_verilog(create(), "rests")
    # A memory's output is unknown until its first read. Verilator knows only 0 and 1.
    (folder / "bench.v").write_text(bench + designs.replace(" == ", " === "))
    (folder / "stimulus.hex").write_text("".join(f"{word:x}\n" for word in words))
    run("iverilog", "-g2012", "-s", "bench", "-o", "bench", "bench.v", cwd=folder)
    return tuple(map(int, run("vvp", "bench", cwd=folder).split()))


@pytest.mark.long_except("modmul", "hqc")
@pytest.mark.parametrize("name", CORES)
def test_a_core_rests_and_no_output_shows_it(name, tmp_path):
    core = CORES[name]()
    first = wishbone.OPERATIONS // wishbone.WORD_BYTES
    addresses = [first + operation.code for operation in core.operations]
    create = partial(Peripheral, core, direct=bool(core.funct3))
    long_pause = getattr(cases_of(name), "SETTLING_CYCLES", 0)
    differences, rested = compare(create, tmp_path, [0, *addresses], long_pause=long_pause)
    assert differences == 0 and rested > 200


@pytest.mark.parametrize("mover", [Engine, Feeder])
def test_so_does_the_dma_engine(mover, tmp_path):
    differences, rested = compare(partial(mover, layout_of(8, 32)), tmp_path)
    assert differences == 0 and rested > 200


class Background(wiring.Component):
    """Goes on counting after an offer, in a memory alone, where no register shows it."""

    valid: In(1)
    finished: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.submodules.ram = ram = memory.Memory(shape=7, depth=2, init=[])
        write, read, place = ram.write_port(), ram.read_port(domain="comb"), Signal()
        m.d.sync += place.eq(0)
        m.d.comb += [
            write.addr.eq(place),
            read.addr.eq(place),
            self.finished.eq(read.data == 2 * QUIET_CYCLES),
            write.en.eq(1),
            write.data.eq((read.data + ~self.finished) * ~self.valid),
        ]
        return m


def test_work_in_a_memory_alone_keeps_the_clock_running(tmp_path):
    differences, rested = compare(Background, tmp_path)
    assert differences == 0 and rested > 0


class Hidden(wiring.Component):
    """Has a flip-flop in outside Verilog, or in a clock domain of its own."""

    valid: In(1)
    late: Out(1)

    def __init__(self, where):
        self.where = where
        super().__init__()

    def elaborate(self, platform):
        m = Module()
        if self.where == "verilog":
            m.submodules += Instance("flop", i_clk=ClockSignal(), i_d=self.valid, o_q=self.late)
        else:
            m.domains.own = own = ClockDomain(local=True, reset_less=True)
            m.d.comb += own.clk.eq(ClockSignal())
            m.d.own += self.late.eq(self.valid)
        return m


@pytest.mark.parametrize("where", ["verilog", "domain"])
def test_a_core_whose_state_cannot_all_be_seen_never_rests(where, tmp_path):
    assert compare(partial(Hidden, where), tmp_path) == (0, 0)
