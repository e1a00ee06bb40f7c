"""The crossings between clocks that are in step, at any ratio from two up."""

import pytest
from amaranth import Cat, Mux, Signal, Value

from litegf.gateware.fabric import in_step
from litegf.gateware.fabric.in_step import Down, Skid, Up
from tests.proofs.checker import PLAIN_PDR, Proof
from tests.proofs.clocks import OneClock
from tests.proofs.rules import fires, steady

PAYLOAD_BITS, PLACES = 2, 3


def broken_rule(kind):
    """Every payload comes out once, in order, and soon."""
    model = OneClock(kind(PAYLOAD_BITS))
    proof, sink, source = Proof(model), model.sink, model.source
    slow = {Skid: (sink, source), Up: (sink,), Down: (source,)}[kind]
    entered, left = (fires(end) & (model.edge if end in slow else 1) for end in (sink, source))
    offer = Cat(sink.valid, sink.payload)
    proof.assume(offer == proof.past(offer), when=proof.past(sink.valid & ~entered))
    if kind is not Down:
        proof.assume(offer == proof.past(offer), when=~proof.past(model.edge))

    if kind is Down:  # it takes a payload in the cycle after it has copied it
        entered = Signal()
        proof.m.d.comb += entered.eq(sink.ready)
        proof.claim("order", sink.valid, when=sink.ready)
    count, held = Signal(range(PLACES + 1)), Signal(PLACES * PAYLOAD_BITS)
    proof.m.d.sync += count.eq(count + entered - left)
    with proof.m.If(entered):
        proof.m.d.sync += held.eq(Cat(sink.payload, held))
    oldest = Cat(sink.payload, held).word_select(count, PAYLOAD_BITS)
    proof.claim("order", count < PLACES)
    proof.claim("order", (count != 0) | entered, when=left)
    proof.claim("order", Value.cast(source.payload) == oldest, when=source.valid)
    proof.claim("soon", source.valid, when=count != 0)
    waited = proof.past(source.valid & ~left)
    proof.claim("steady", Mux(source in slow, source.valid, steady(proof, source)), when=waited)
    return proof.broken(PLAIN_PDR)


@pytest.mark.parametrize("kind", [Skid, Up, Down])
def test_a_stage_passes_each_payload_once_and_in_order(kind):
    assert broken_rule(kind) is None


def test_a_copy_that_is_never_taken_would_come_twice(plant):
    plant(in_step.pulses_up, "flipped ^ pulses", "flipped")
    assert broken_rule(Down) == "order"
