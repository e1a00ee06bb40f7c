"""An encoder and a decoder between their streams, and the counters that watch them.

    encoder_sink ──▶ encoder ──┬──▶ encoder_source
    decoder_sink ──▶ decoder ──┼──▶ decoder_source
                               └──▶ counters ──▶ port

The units in `rs/` and `bch/` describe their own pipelines. A symbol that leaves one in cycle 0 is
noted in cycle 1, and shows in the counters from cycle 2. The port takes a request in cycle 0, reads
a counter in cycle 1, and responds in cycle 2. With several lanes, adding up their verdicts takes
`TALLY_CYCLES` more.
"""

from collections.abc import Mapping, Sequence

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.frontend import Frontend
from litegf.gateware.fabric.port import WORD_BITS, Operation
from litegf.gateware.fec import operations
from litegf.gateware.fec.framing import moves
from litegf.gateware.fec.streams import Row, Unit
from litegf.gateware.linear import split

# Far more blocks than any unit has room for.
HELD_BITS = 6
TALLY_CYCLES = 2


class Codec(wiring.Component):
    """Adds no register to the streams, so it is as fast as its units."""

    def __init__(self, core: Core, units: Mapping[str, Unit], row: Row) -> None:
        self._core = core
        self._units = units  # by the prefix of their streams' names
        self._row = row
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        front = Frontend(m, self, self._core)
        clear = front.serves(operations.CLEAR)
        steps: dict[Operation, Value] = {}
        holding = []
        for name, unit in self._units.items():
            sink, source = getattr(self, f"{name}_sink"), getattr(self, f"{name}_source")
            m.submodules[name] = ResetInserter(clear)(unit)
            wiring.connect(m, wiring.flipped(sink), unit.sink)
            m.d.comb += [source.valid.eq(unit.source.valid), unit.source.ready.eq(source.ready)]
            for field, _ in unit.source.p.shape():
                m.d.comb += source.p[field].eq(unit.source.p[field])

            holding.append(_holds_a_block(m, unit, clear))
            if name == "encoder":
                steps[operations.ENCODED] = moves(source) & source.p.last
            else:
                steps |= {**self._verdicts(m, source, clear), operations.CYCLES: holding[-1]}
                if self._row.lanes > 1:
                    holding.append(_lingers(m, holding[-1], clear))

        for operation, step in steps.items():
            # The register keeps the adder out of the stream's own paths.
            amount, count = Signal(len(step)), Signal(WORD_BITS, name=f"{operation.name}_count")
            m.d.sync += [amount.eq(step), count.eq(count + amount)]
            with m.If(front.serves(operations.ZERO)):
                m.d.sync += count.eq(0)
            with m.If(front.serves(operation)):
                front.respond(count)

        was_busy = Signal()
        m.d.sync += was_busy.eq(front.busy)
        m.d.comb += [front.busy.eq(Cat(holding).any()), self.done.eq(was_busy & ~front.busy)]
        return m

    def _verdicts(
        self, m: Module, source: stream.Interface, clear: Value
    ) -> dict[Operation, Value]:
        """What this cycle adds to the counters. A codeword counts with its first symbol."""
        opens = source.p.first
        if self._row.depth > 1:
            opens = source.p.report
            reported = Signal(range(self._row.transfers + 1))
            m.d.comb += opens.eq(reported != self._row.transfers)
            with m.If(clear | moves(source) & source.p.last):
                m.d.sync += reported.eq(0)
            with m.Elif(moves(source) & opens):
                m.d.sync += reported.eq(reported + 1)
        counts, lanes = moves(source) & opens, self._row.lanes
        if lanes == 1:
            return {
                operations.WORDS: counts,
                operations.CORRECTIONS: Mux(counts, source.p.errors, 0),
                operations.FAILURES: counts & source.p.failed,
            }
        used = [counts & source.p.spare.matches(*range(lanes - lane)) for lane in range(lanes)]
        errors = zip(used, split(source.p.errors, len(source.p.errors) // lanes), strict=True)
        return {
            operations.WORDS: _tally(m, used),
            operations.CORRECTIONS: _tally(m, [Mux(lane, each, 0) for lane, each in errors]),
            operations.FAILURES: _tally(m, list(Cat(used) & source.p.failed)),
        }


def _tally(m: Module, amounts: Sequence[Value]) -> Value:
    """Their sum, `TALLY_CYCLES` later. No more than four are added in a cycle."""
    for _ in range(TALLY_CYCLES):
        held = [delayed(m, amount) for amount in amounts]
        amounts = [sum(held[i + 1 : i + 4], held[i]) for i in range(0, len(held), 4)]
    (total,) = amounts
    return total


def _lingers(m: Module, holding: Value, clear: Value) -> Value:
    """High until the tallies have reached the counters."""
    lately = Signal(TALLY_CYCLES)
    m.d.sync += lately.eq(Mux(clear, 0, Cat(holding, lately)))
    return lately.any()


def _holds_a_block(m: Module, unit: Unit, clear: Value) -> Value:
    """High from a block's first symbol in to its last symbol out, two cycles late."""
    sink, source = unit.sink, unit.source
    inside, began, ended, held = Signal(), Signal(), Signal(), Signal(HELD_BITS)
    with m.If(moves(sink)):
        m.d.sync += inside.eq(~sink.p.last & ~unit.fills)
    m.d.sync += [began.eq(moves(sink) & ~inside), ended.eq(moves(source) & source.p.last)]
    with m.If(began != ended):
        m.d.sync += held.eq(held + Cat(1, ended.replicate(HELD_BITS - 1)))
    with m.If(clear):
        m.d.sync += [signal.eq(0) for signal in (inside, began, ended, held)]
    return held.any()
