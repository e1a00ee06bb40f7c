"""Whatever the CPU writes to it, the DMA engine keeps to its memories and to the handshakes."""

from dataclasses import replace

import pytest
from amaranth import Cat

from litegf.gateware.fabric.dma.engine import Engine
from litegf.gateware.fabric.dma.master import Master
from litegf.gateware.fabric.dma.registers import State
from tests.gateware.dma.bench import layout_of
from tests.proofs.checker import PLAIN_PDR, Proof
from tests.proofs.clocks import OneClock
from tests.proofs.rules import steady

LAYOUT = layout_of(8, 16)


def broken_rule(in_step=False, spread=False):
    engine = Engine(replace(LAYOUT, in_step=in_step, spread=spread))
    engine = OneClock(engine) if in_step else engine
    proof, bus = Proof(engine), engine.bus
    address = bus.adr << 2
    inside = Cat(
        (address >= r.origin) & (address < r.origin + r.size) & (r.writable | ~bus.we)
        for r in LAYOUT.regions
    )
    proof.claim("memories", inside.any(), when=bus.cyc)

    # Only an error lets it withdraw an access or a symbol.
    failed = (engine.control.dat_r & (State.STALLED | State.BAD_ADDRESS)).any()
    request = Cat(bus.cyc, bus.stb, bus.we, bus.adr)
    waited = proof.past(bus.cyc & ~bus.ack & ~bus.err)
    proof.claim("bus", request == proof.past(request), when=waited & ~failed)
    for sink in (engine.sink8, engine.sink16):
        proof.claim("sinks", steady(proof, sink), when=~failed)

    idle = (engine.control.dat_r & State.BUSY) == 0
    moves = Cat(bus.cyc, engine.sink8.valid, engine.source8.ready).any()
    proof.claim("idle", ~moves, when=idle)
    return proof.broken(PLAIN_PDR)


@pytest.mark.long_except("one clock")
@pytest.mark.parametrize("build", ["one clock", "in step", "spread"])
def test_the_engine_keeps_its_rules(build):
    assert broken_rule(in_step=build != "one clock", spread=build == "spread") is None


def test_it_would_leave_its_memories_if_a_run_could_cross_blocks(plant):
    plant(Master.elaborate, " & ~ends_block", "")
    assert broken_rule() == "memories"
