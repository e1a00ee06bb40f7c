"""The register file and the multiply-accumulate pipeline that runs the steps.

With DSPs, from the cycle of a step:

    0        Its digits are addressed.
    1        They are read, and its factors and addend are chosen.
    2 to 7   They are multiplied.
    8        The product joins its column's sum.
    9 to 12  The sum's low digit goes to the scratch memory, or through the `Reducer`.
    13       The `Corrector` takes it.
    16       If it was the last, the result's first digit is written.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.mpint import corrector, reducer
from litegf.gateware.mpint.arithmetic import add, mask, piped
from litegf.gateware.mpint.corrector import ACCESS, Corrector
from litegf.gateware.mpint.multiplier import Multiplier, Serial, Tiled
from litegf.gateware.mpint.operations import DIGIT_BITS, FORM, MAX_DIGITS
from litegf.gateware.mpint.reducer import Reducer
from litegf.gateware.mpint.steps import ADDRESS, EFFECT, SCRATCH_BITS, STEP, Left

_FACTOR_BITS = (DIGIT_BITS + 1, DIGIT_BITS)  # the first may be doubled
_FETCH = 2
# `released` comes so many cycles before a result's first digit is written.
NOTICE = 4


def _kind(dsp: bool) -> type[Tiled | Serial]:
    return Tiled if dsp else Serial


def interval(*, dsp: bool) -> int:
    """Cycles from one step to the next."""
    return _kind(dsp).timing(*_FACTOR_BITS).interval


def drain(*, dsp: bool) -> int:
    """Cycles from a job's last step to the writing of its result's first digit."""
    return (
        _FETCH + _kind(dsp).timing(*_FACTOR_BITS).latency + 1 + reducer.STAGES + corrector.LATENCY
    )


class Datapath(wiring.Component):
    """A result's digits are written as fast as steps come, so a job that reads the first in time
    never overtakes the rest. `draining` lasts from `released` until the last is written."""

    def __init__(self, *, dsp: bool) -> None:
        self._dsp = dsp
        self._multiplier: Multiplier = _kind(dsp)(*_FACTOR_BITS, DIGIT_BITS)
        self._x, self._y = (Memory(shape=DIGIT_BITS, depth=2**ADDRESS.size, init=[]) for _ in "xy")
        self._scratch = Memory(shape=DIGIT_BITS, depth=2**SCRATCH_BITS, init=[])
        super().__init__(
            {
                "form": In(FORM),
                "step": In(stream.Signature(STEP, always_ready=True)),
                "released": Out(1),
                "draining": Out(1),
                "access": In(stream.Signature(ACCESS, always_ready=True)),
                "word": Out(stream.Signature(WORD_BITS, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.x, m.submodules.y, m.submodules.scratch = self._x, self._y, self._scratch
        m.submodules.multiplier = self._multiplier
        m.submodules.reducer = reducing = Reducer()
        m.submodules.corrector = correcting = Corrector(interval=self._multiplier.interval)
        step, to_product = self.step.p, _FETCH + self._multiplier.latency
        self._fetch(m)

        issued = Signal(EFFECT)
        m.d.comb += issued.eq(Mux(self.step.valid, step.effect, 0))
        upcoming = delayed(m, issued, to_product - 1)
        effect, digit = delayed(m, upcoming), self._accumulate(m, upcoming)
        store = self._scratch.write_port()
        m.d.comb += [
            store.addr.eq(piped(m, step.column, to_product + 1)),
            store.data.eq(digit),
            store.en.eq(delayed(m, effect.stores)),
            reducing.form.eq(self.form),
            reducing.tag.eq(effect.tag),
            reducing.digit.eq(digit),
            correcting.folds.eq(self.form.folds),
            correcting.tag.eq(reducing.reduced_tag),
            correcting.digit.eq(reducing.reduced),
            correcting.place.eq(piped(m, step.d, drain(dsp=self._dsp) - 2)),
            correcting.access.valid.eq(self.access.valid),
            correcting.access.p.eq(self.access.p),
        ]
        for memory in (self._x, self._y):
            port, write = memory.write_port(granularity=WORD_BITS), correcting.write
            m.d.comb += [port.addr.eq(write.address), port.data.eq(write.digit)]
            m.d.comb += port.en.eq(write.halves)

        finals = Signal(drain(dsp=self._dsp) - to_product - 2)
        m.d.sync += finals.eq(Cat(effect.tag.final, finals))
        m.d.comb += self.released.eq(finals[1 - NOTICE])
        m.d.comb += self.draining.eq(finals[2 - NOTICE :].any() | correcting.writing)
        return m

    def _fetch(self, m: Module) -> None:
        step, valid, access = self.step.p, self.step.valid, self.access.p
        x_port, y_port = self._x.read_port(), self._y.read_port()
        scratch, column = (self._scratch.read_port(domain="comb") for _ in range(2))
        m.d.comb += [
            x_port.addr.eq(step.x),
            y_port.addr.eq(Mux(self.access.valid, access.address, step.y)),
            scratch.addr.eq(piped(m, step.scratch)),
            column.addr.eq(piped(m, step.column[:-1])),
        ]

        # Block RAM is slow to give a digit, so these stay near it and don't move into the DSPs.
        x, y, addend = (
            Signal(bits, reset_less=True, attrs={"keep": 1}, name=name)
            for name, bits in zip(("x", "y", "addend"), (*_FACTOR_BITS, DIGIT_BITS), strict=True)
        )
        forms = {
            Left.PLAIN: x_port.data,
            Left.DOUBLED: x_port.data << 1,
            Left.INVERTED: ~x_port.data,
            Left.SCRATCH: scratch.data,
        }
        with m.Switch(piped(m, step.left)):
            for left, value in forms.items():
                with m.Case(left):
                    m.d.sync += x.eq(value)

        reads = self.access.valid & ~access.write
        constant, one = piped(m, ~(valid & step.by_digit | reads)), piped(m, valid & step.by_one)
        m.d.sync += y.eq(Mux(constant, one, y_port.data))
        no_addend = piped(m, ~(valid & (step.adds_digit | step.adds_column)))
        either = Mux(piped(m, step.adds_digit), y_port.data, column.data)
        m.d.sync += addend.eq(Mux(no_addend, 0, either))

        multiplier = self._multiplier
        m.d.comb += [multiplier.a.eq(x), multiplier.b.eq(y), multiplier.addend.eq(addend)]
        m.d.comb += multiplier.valid.eq(delayed(m, valid, _FETCH))
        m.d.comb += self.word.valid.eq(delayed(m, reads, _FETCH))
        m.d.comb += self.word.payload.eq(y.word_select(piped(m, access.high), WORD_BITS))

    def _accumulate(self, m: Module, upcoming: data.View) -> Value:
        """The sum's low digit, and the bit above it where no other is set.

        The sum is low + (high + carry)·2^64: the carry joins `high` a cycle later, or `low` if
        `high` is shifted down into that. A new sum starts as a shift of zeros, since nextpnr gives
        a carry chain's LUT only four inputs.
        """
        product = self._multiplier.product
        low, carry = Signal(DIGIT_BITS, reset_less=True), Signal(reset_less=True)
        high = Signal(DIGIT_BITS + MAX_DIGITS.bit_length(), reset_less=True)
        shift = mask(m, upcoming.clear | upcoming.shift, len(high))
        carries, borrows, rounds = (piped(m, upcoming[n]) for n in ("shift", "borrows", "rounds"))

        low_start = (low & ~shift | high & shift)[:DIGIT_BITS]
        m.d.sync += Cat(low, carry).eq(
            add(product[:DIGIT_BITS], low_start, carry & carries | borrows)
        )
        high_start = high & ~shift | high[DIGIT_BITS:] & shift | rounds << DIGIT_BITS - 1
        high_sum = wire(m, add(product[DIGIT_BITS:], high_start, carry & ~shift[0]))
        m.d.sync += high.eq(Mux(upcoming.clear, 0, high_sum))
        return Cat(low, piped(m, high_sum[0]) | carry)
