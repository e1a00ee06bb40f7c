"""Turns soft symbols of any amplitude into the trellis's few levels."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.trellis import MAX_LEVEL, PAIR
from litegf.gateware.expressions import delayed

QUANTISER_LATENCY = 4
_LOUD = 5  # half of the symbols are kept at this level or above
_FINE_BITS = 6
_FIRST_WORDS, _FIRST_STRIDE = 64, 16


class Quantiser(wiring.Component):
    """Its gain has 16 steps of half an octave, for amplitudes from 1 to 127. It crosses them all
    within a recording's first words, and later moves by one in 64 words at most. Zeros, which a
    silent demodulator gives, leave it alone."""

    def __init__(self) -> None:
        super().__init__({"valid": In(1), "soft": In(16), "symbols": Out(PAIR)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        attenuation, words = Signal(4 + _FINE_BITS), Signal(range(_FIRST_WORDS + 1))
        steps = attenuation[_FINE_BITS:]
        for i, symbol in enumerate(self.symbols):
            soft = self.soft.word_select(i, 8).as_signed()
            m.d.sync += symbol.bit.eq(delayed(m, ~soft[-1], QUANTISER_LATENCY - 1))
            m.d.sync += symbol.level.eq(self._level(m, soft, steps))

        counts = delayed(m, self.valid & self.soft[:8].any(), QUANTISER_LATENCY)
        loud, stride = (
            self.symbols[0].level >= _LOUD,
            Signal(range(-_FIRST_STRIDE, _FIRST_STRIDE + 1)),
        )
        m.d.sync += [stride.eq(0), attenuation.eq(attenuation + stride)]
        with m.If(counts & ~words[-1]):
            m.d.sync += words.eq(words + 1)
        with m.If(counts & loud & ~steps.all()):
            m.d.sync += stride.eq(Mux(words[-1], 1, _FIRST_STRIDE))
        with m.If(counts & ~loud & steps.any()):
            m.d.sync += stride.eq(Mux(words[-1], -1, -_FIRST_STRIDE))
        return m

    def _level(self, m: Module, soft: Value, steps: Value) -> Value:
        size, scaled = Signal(8, reset_less=True), Signal(9, reset_less=True)
        halves, clipped = Signal(4, reset_less=True), Signal(reset_less=True)
        # A cycle later, so that a symbol gets both parts of one gain.
        shifted = Cat(0, 0, scaled) >> delayed(m, steps[1:])
        m.d.sync += [
            size.eq((soft ^ soft[-1].replicate(8)) + soft[-1]),
            scaled.eq(2 * size + Mux(steps[0], 0, size)),
            halves.eq(shifted),
            clipped.eq(shifted[len(halves) :].any()),
        ]
        level = Signal(range(MAX_LEVEL + 1), init=MAX_LEVEL)
        for value in range(2 * MAX_LEVEL):
            with m.If(~clipped & (halves == value)):
                m.d.comb += level.eq((value + 1) // 2)
        return level
