"""Follows the trellis's decisions backwards, at a bit a step.

The decisions fill four banks in turn. While one is written, the bank before it is traced from any
state, which brings that trace onto the best path. The next trace goes on from there through the
bank before that, and its bits are turned round and given out.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.channel.conventions import CONSTRAINT, GENERATORS, STATES
from litegf.gateware.channel.streams import BIT_SOURCE
from litegf.gateware.expressions import delayed

_BANK = 128
_PLACE_BITS = exact_log2(_BANK)
_READ_STEPS, _TRACE_STEPS = 2, 2

# What was received for a bit, by generator. It travels beside the decisions.
RECEIVED = data.StructLayout({"bits": 2, "present": 2, "last": 1})
_DECODED = data.StructLayout({"data": 1, "present": 2, "wrong": 2, "last": 1})


class Traceback(wiring.Component):
    """Unless `coded`, a bit is the first generator's symbol itself."""

    def __init__(self) -> None:
        super().__init__(
            {
                "coded": In(1),
                "step": In(1),
                "decisions": In(STATES),
                "received": In(RECEIVED),
                "valid": Out(1),
                "payload": Out(BIT_SOURCE.layout),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        row = data.StructLayout({"decisions": STATES, "received": RECEIVED})
        m.submodules.banks = banks = Memory(
            shape=row, depth=4 * _BANK, init=[], attrs={"no_rw_check": 1}
        )
        m.submodules.turn = turn = Memory(
            shape=_DECODED, depth=2 * _BANK, init=[], attrs={"no_rw_check": 1}
        )
        write, early, late = banks.write_port(), banks.read_port(), banks.read_port()
        push, pop = turn.write_port(), turn.read_port()
        at, full = Signal(range(4 * _BANK)), Signal()
        turn_at = Signal(range(2 * _BANK), init=2 * _BANK - _READ_STEPS - _TRACE_STEPS)
        back, bank = ~at[:_PLACE_BITS], at[_PLACE_BITS:]
        m.d.comb += [
            *(port.en.eq(self.step) for port in (write, early, late, push)),
            write.addr.eq(at),
            write.data.decisions.eq(self.decisions),
            write.data.received.eq(self.received),
            early.addr.eq(Cat(back, bank - 1)),
            late.addr.eq(Cat(back, bank + 1)),
            push.addr.eq(turn_at),
            pop.addr.eq(~turn_at),
        ]

        merging, decoding = (Signal(CONSTRAINT - 1) for _ in range(2))
        merged_row, decoded_row = (Signal(row, reset_less=True) for _ in range(2))
        branch, received = Signal(CONSTRAINT), Signal(RECEIVED)
        with m.If(self.step):
            merged = _branch(merging, merged_row.decisions)
            decoded = _branch(decoding, decoded_row.decisions)
            turns = delayed(m, back == 0, _READ_STEPS)
            sent = Cat((branch & taps).xor() for taps in GENERATORS)
            m.d.sync += [
                at.eq(at + 1),
                turn_at.eq(turn_at + 1),
                full.eq(full | at.all()),
                merged_row.eq(early.data),
                decoded_row.eq(late.data),
                merging.eq(Mux(turns, 0, merged)),
                decoding.eq(Mux(turns, merged, decoded)),
                branch.eq(decoded),
                received.eq(decoded_row.received),
                push.data.data.eq(Mux(self.coded, branch[-1], received.bits[0])),
                push.data.present.eq(received.present),
                push.data.wrong.eq(Mux(self.coded, (sent ^ received.bits) & received.present, 0)),
                push.data.last.eq(received.last),
            ]
            primed = delayed(m, full, _READ_STEPS + _TRACE_STEPS)

        bit, gives = _DECODED(delayed(m, pop.data.as_value())), delayed(m, self.step & primed, 2)
        m.d.sync += [
            self.valid.eq(gives & bit.present.any()),
            self.payload.data.eq(bit.data),
            self.payload.symbols.eq(sum(bit.present)),
            self.payload.errors.eq(sum(bit.wrong)),
            self.payload.last.eq(bit.last),
        ]
        return m


def _branch(state: Value, decisions: Value) -> Value:
    """The best branch into `state`. Its low six bits are the state before."""
    return Cat(decisions.bit_select(state, 1), state)
