"""The register file, and the way back to it: product register D, then the reducer."""

from collections.abc import Sequence
from enum import Enum
from itertools import zip_longest
from typing import TYPE_CHECKING

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.clmul import xor_all
from litegf.gateware.expressions import local_register, wire
from litegf.gateware.fabric.port import FUNCT7_BITS, WORD_BITS
from litegf.gateware.gf2m.limbs import (
    LIMB_BITS,
    Limbs,
    choose,
    extract,
    lut,
    masks,
    register,
    spread,
    widths,
)
from litegf.gateware.gf2m.multiplier import Multiplier
from litegf.gateware.gf2m.operations import REGISTERS
from litegf.gateware.gf2m.reducer import Reducer

if TYPE_CHECKING:
    from litegf.gateware.gf2m.parameters import Gf2m


class Source(Enum):
    """What D takes in. The datapath decodes the bits."""

    BUS = 0b000
    SQUARE = 0b001
    COPY = 0b010
    SUM = 0b111
    SQUARE_OF_SUM = 0b101  # only at full width


class Datapath(wiring.Component):
    """`s` and `t` are given a cycle ahead of their instruction, in whose cycle those registers are
    fetched and `control` is given. It takes effect in the next: the two go into D, or into the
    multiplier, whole or as sums of digits. `word` is one of the s that was fetched last.
    """

    def __init__(self, core: "Gf2m") -> None:
        self._core = core
        self._reducer = Reducer(core.fields, core.step, by_column=not core.full_width)
        self._degree = max(field.degree for field in core.fields)
        blocks = len(widths(2 * self._degree - 1, core.digit_bits))
        route = data.StructLayout(
            {
                "reduce": len(core.fields),  # the field's bit, or 0 to pass D on as it is
                "d": range(REGISTERS),  # the register that takes the result
                "write": len(self._reducer.result),  # which of its limbs do
            }
        )
        control = wiring.Signature(
            {
                "digits": Out(core.digits),  # whose sums are multiplied
                "source": Out(Source),
                "bus": Out(LIMB_BITS),
                "adds_bus": Out(1),  # D adds the bus to what it holds, and ignores `source`
                "enable": Out(blocks),  # for each digit of D
                "zero": Out(len(self._reducer.product)),  # for each limb; it wins over `enable`
                "arrives": Out(1),  # a product, which D takes in whatever the rest say
                "places": Out(2 * core.digits - 1),  # the digits of D to add a digits' product at
                "start": Out(1),  # D is then complete, and goes by `route`
                "route": Out(route),
                "starting": In(1),  # `start` was high in the cycle before
                "shifting": In(1),  # the reducer needs D for the next cycle too
            }
        )
        super().__init__(
            {
                "s": In(range(REGISTERS)),
                "t": In(range(REGISTERS)),
                "paced_s": In(range(REGISTERS)),  # `s`, if its instruction turns out to be paced
                "word_number": In(FUNCT7_BITS),
                "word": Out(WORD_BITS),
                "field": In(len(core.fields)),
                "control": In(control),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core = self._core
        m.submodules.reducer = self._reducer
        m.submodules.multiplier = multiplier = Multiplier(core.digit or self._degree)
        s, t = self._register_file(m, self._start_reducer(m))
        self._pick_word(m, s)
        bus = register(m, self.control.bus)
        if core.full_width:
            m.d.comb += [multiplier.a.eq(Cat(s)), multiplier.b.eq(Cat(t))]
            self._take_whole(m, multiplier.product, bus, s, t)
        else:
            digits = [self._masks(m, bit, core.digit_bits)[0] for bit in self.control.digits]
            m.d.comb += [
                multiplier.a.eq(_sum_of(m, digits, s)),
                multiplier.b.eq(_sum_of(m, digits, t)),
            ]
            self._accumulate(m, multiplier.product, bus, s, t)
        return m

    def _masks(self, m: Module, control: Value, bits: int) -> Limbs:
        return masks(m, control, bits, by_column=not self._core.full_width)

    def _start_reducer(self, m: Module) -> data.View:
        """The route that the reducer's result takes in the next cycle."""
        control, reducer = self.control, self._reducer
        route = Signal(control.route.shape(), reset_less=True)
        m.d.sync += [control.starting.eq(control.start), reducer.start.eq(control.starting)]
        m.d.sync += route.eq(control.route)
        if reducer.shifts:
            running, kept = Signal(), Signal.like(route)
            m.d.sync += running.eq(control.starting | control.shifting)
            m.d.comb += [
                control.shifting.eq(running & ~reducer.done),
                kept.eq(Mux(control.shifting, register(m, kept.as_value()), route.as_value())),
            ]
            route = kept
        m.d.comb += [reducer.field.eq(self.field), reducer.reduce.eq(route.reduce)]
        return route

    def _register_file(self, m: Module, route: data.View) -> tuple[list[Value], list[Value]]:
        s: list[Value] = []
        t: list[Value] = []
        starting, reducer = self.control.starting, self._reducer
        d, s_address, t_address = (register(m, each) for each in (route.d, self.s, self.t))
        if reducer.shifts:
            writes = Mux(reducer.done, register(m, route.write), 0)
        else:
            writes = register(m, Mux(starting, route.write, 0))
        for index, limb in enumerate(reducer.result):
            bank = memory.Memory(shape=len(limb), depth=REGISTERS, init=[])
            m.submodules[f"registers_{index}"] = bank
            port = bank.write_port()
            m.d.comb += [port.addr.eq(d), port.data.eq(limb), port.en.eq(writes[index])]
            if self._core.full_width:  # the banks then lie far apart
                s_address, t_address = (local_register(m, each) for each in (self.s, self.t))
            for address, limbs in ((s_address, s), (t_address, t)):
                read = bank.read_port(domain="comb")
                m.d.comb += read.addr.eq(address)
                limbs.append(read.data)
        if self._core.full_width:
            forwards = self._masks(m, wire(m, starting & (self.paced_s == route.d)), self._degree)
            s = list(map(choose, forwards, reducer.result, s))
        return [register(m, limb) for limb in s], [register(m, limb) for limb in t]

    def _pick_word(self, m: Module, s: list[Value]) -> None:
        words = [extract(s, low, WORD_BITS) for low in range(0, self._degree, WORD_BITS)]
        bits = (len(words) - 1).bit_length()
        for level, bit in enumerate(self.word_number[:bits]):
            pairs = zip_longest(words[::2], words[1::2], fillvalue=0)
            words = [(lut if level % 2 else wire)(m, Mux(bit, odd, even)) for even, odd in pairs]
        m.d.comb += self.word.eq(Mux(self.word_number[bits:].any(), 0, words[0]))

    def _take_whole(self, m: Module, product: Value, bus: Value, s: Limbs, t: Limbs) -> None:
        control, narrow, wide = self.control, self._degree, 2 * self._degree - 1
        squares, arrives = (self._masks(m, x, wide) for x in (control.source[0], control.arrives))
        plain, adds = (self._masks(m, bit, narrow) for bit in control.source[1:])
        total = [wire(m, x ^ y & mask) for x, y, mask in zip(s, t, adds, strict=True)]
        for index, limb in enumerate(self._reducer.product):
            value = choose(squares[index], _square(m, total, index), bus)
            if index < len(s):
                value = choose(plain[index], total[index], wire(m, value))
            part = extract([product], index * LIMB_BITS, LIMB_BITS)
            value = choose(arrives[index], part, wire(m, value))
            m.d.comb += limb.eq(self._digit_of_d(m, index, value[: len(limb)], control.arrives))

    def _accumulate(self, m: Module, product: Value, bus: Value, s: Limbs, t: Limbs) -> None:
        control, width = self.control, self._core.digit_bits
        arrives, odd, plain = (
            self._masks(m, bit, LIMB_BITS)[0] for bit in (control.arrives, *control.source[:2])
        )
        lows = lut(m, choose(arrives, product[:width].replicate(LIMB_BITS // width), bus))
        for index, limb in enumerate(self._reducer.product):
            moved = _square(m, s, index)
            if index < len(s):
                moved = wire(m, choose(odd, moved, bus))
                moved = lut(m, choose(plain[: len(s[index])], s[index] ^ t[index] & odd, moved))
            for low in range(0, len(limb), width):
                block, held = (index * LIMB_BITS + low) // width, limb[low : low + width]
                # Whether this digit takes a product's high half, and its low half.
                halves = extract([control.places], block - 1, 2)
                (adds_high,), (adds_low,) = (
                    self._masks(m, bit, len(held)) for bit in halves | Cat(0, control.adds_bus)
                )
                total = held ^ adds_low & lows[low:] ^ adds_high & product[width:]
                value = choose(adds_low | adds_high, total, moved[low:])[: len(held)]
                m.d.comb += held.eq(self._digit_of_d(m, block, value, halves.any()))

    def _digit_of_d(self, m: Module, block: int, value: Value, forced: Value) -> Value:
        digit = Signal(len(value), reset_less=True)
        zero = local_register(m, self.control.zero[block * self._core.digit_bits // LIMB_BITS])
        enable = local_register(m, self.control.enable[block] | forced)
        with m.If(zero):
            m.d.sync += digit.eq(0)
        with m.Elif(enable):
            m.d.sync += digit.eq(value)
        return digit


def _sum_of(m: Module, digits: Sequence[Value], limbs: Limbs) -> Value:
    """Each digit has a mask, which is all ones or all zeros."""
    terms = [mask & extract(limbs, i * len(mask), len(mask)) for i, mask in enumerate(digits)]
    # Three terms fill a LUT.
    groups = [terms[i : i + 3] for i in range(0, len(terms), 3)]
    return xor_all([lut(m, xor_all(each)) if len(each) == 3 else xor_all(each) for each in groups])


def _square(m: Module, limbs: Limbs, index: int) -> Value:
    """One limb of a square, before its reduction."""
    return spread(m, extract(limbs, index * LIMB_BITS // 2, LIMB_BITS // 2))
