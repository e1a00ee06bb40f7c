"""D mod f, for D = D_H·x^m + D_L of up to 2m − 1 bits."""

from collections.abc import Sequence
from itertools import pairwise

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.catalogue.fields import Field
from litegf.gateware.expressions import wire
from litegf.gateware.gf2m.limbs import LIMB_BITS, Limbs, lut, masks, total, widths, window
from litegf.gateware.gf2m.lookup import per_field


def shift_cycles(field: Field, step: int | None) -> int:
    """The cycles that the shift register runs for. 0 means that the field is folded at once."""
    if step is None or len(field.taps) > 1:
        return 0
    return (field.taps[0] - 1) // step


def reduction_cycles(field: Field, step: int | None) -> int:
    """From D to the result: the shifts, and a cycle to load the register if there is one."""
    shifts = shift_cycles(field, step)
    return shifts + 1 if shifts else 0


class ShiftRegister(wiring.Component):
    """Imaña's cyclic shift register, which gives D_H·x^t mod (x^m + x^t + 1).

    `load` takes in `high`. `done` is high (t − 1) // `step` cycles after the register shows it;
    the shifts that don't fill a step are made on the way in. Bit i of `state` is the paper's
    p_(i+1).
    """

    def __init__(self, field: Field, step: int) -> None:
        self._field, self._step = field, step
        super().__init__(
            {
                "load": In(1),
                "high": In(field.degree - 1),
                "state": Out(field.degree - 1),
                "done": Out(1),
                "result": Out(field.degree),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        (t,) = self._field.taps
        cycles, head_start = divmod(t - 1, self._step)
        register = Signal(len(self.state), reset_less=True)
        remaining = Signal(range(cycles + 1))
        loaded = self._shifted(m, self.high, head_start)
        stepped = self._shifted(m, register, self._step)
        # At rest it follows its input, so that it needs no enable and keeps no secret.
        running = Signal()
        m.d.sync += register.eq(Mux(running, stepped, loaded))
        with m.If(self.load):
            m.d.sync += [remaining.eq(cycles), running.eq(cycles > 0), self.done.eq(cycles == 0)]
        with m.Else():
            m.d.sync += self.done.eq(remaining == 1)
            with m.If(running):
                m.d.sync += [remaining.eq(remaining - 1), running.eq(remaining != 1)]
        m.d.comb += [
            self.state.eq(register),
            # The result never has a term in x^(t − 1).
            self.result.eq(Cat(register[: t - 1], 0, register[t - 1 :])),
        ]
        return m

    def _shifted(self, m: Module, state: Signal, shifts: int) -> Signal:
        (t,) = self._field.taps
        while shifts:
            # Up to m − t bits leave the top before any that were fed back reaches it.
            run = min(shifts, self._field.degree - t)
            state = wire(m, state.rotate_left(run) ^ state[-run:].shift_left(t - 1))
            shifts -= run
        return state


class Reducer(wiring.Component):
    """The reducers of several fields, of which `field` picks one by a single set bit.

    The same bit in `reduce`, a cycle ahead, asks for `product` mod f; without it, `result` is
    `product` cut to m bits. The inputs must hold from `start` until `done`, which is at once
    unless a shift register has to run.
    """

    def __init__(self, fields: Sequence[Field], step: int | None, *, by_column: bool) -> None:
        self._fields, self._step, self._by_column = fields, step, by_column
        self._degree = max(field.degree for field in fields)
        super().__init__(
            {
                "field": In(len(fields)),
                "reduce": In(len(fields)),
                "start": In(1),
                "done": Out(1),
            }
        )
        self.shifts = any(shift_cycles(field, step) for field in fields)
        self.product = [Signal(width) for width in widths(2 * self._degree - 1)]
        self.result = [Signal(width) for width in widths(self._degree)]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        terms = [self._low_half(m)]
        slow, finished = [], []
        for field, upcoming in zip(self._fields, self.reduce, strict=True):
            choices = masks(m, upcoming, field.degree, by_column=self._by_column)
            chosen = choices[0][0]
            high = [wire(m, limb) for limb in window(self.product, field.degree, field.degree - 1)]
            if self._step and shift_cycles(field, self._step):
                register = ShiftRegister(field, self._step)
                m.submodules[f"shift_{field.degree}_{field.taps[0]}"] = register
                m.d.comb += [register.load.eq(self.start & chosen), register.high.eq(Cat(high))]
                slow.append(chosen)
                finished.append(register.done)
                folded = total(m, (window(x, 0, field.degree) for x in (high, [register.result])))
            else:
                folded = _fold(m, field, high)
            gated = [each & limb for each, limb in zip(choices, folded, strict=True)]
            if len(field.taps) == 1:  # its bit fits a LUT, and needs one if it meets another's
                others = max((f.degree for f in self._fields if f != field), default=0)
                met = others // LIMB_BITS
                gated = [*(lut(m, limb) for limb in gated[:met]), *gated[met:]]
            terms.append(window(gated, 0, self._degree))
        m.d.comb += [out.eq(limb) for out, limb in zip(self.result, total(m, terms), strict=True)]
        m.d.comb += self.done.eq(self.start & ~Cat(slow).any() | Cat(finished).any())
        return m

    def _low_half(self, m: Module) -> Limbs:
        degrees = sorted({field.degree for field in self._fields})
        mask: list[Value] = [Cat(1).replicate(degrees[0])]
        for low, high in pairwise(degrees):
            reaches = per_field(m, self.field, [f.degree >= high for f in self._fields])
            mask += masks(m, reaches, high - low, by_column=self._by_column)
        return [
            limb & keep
            for limb, keep in zip(
                window(self.product, 0, self._degree), window(mask, 0, self._degree), strict=True
            )
        ]


def _fold(m: Module, field: Field, high: Limbs) -> Limbs:
    """D_H·x^m mod f, as the low m bits of Q·f, where Q is the quotient."""
    # Q = D_H / (1 + g), where g sums a right shift by m − k for each tap k. Squaring g doubles
    # its shifts, so 1 / (1 + g) = (1 + g)(1 + g²)(1 + g⁴)… soon ends.
    bits = field.degree - 1
    quotient = high
    shifts = [field.degree - tap for tap in field.taps]
    while shifts := [shift for shift in shifts if shift < bits]:
        quotient = total(m, (window(quotient, shift, bits) for shift in (0, *shifts)))
        shifts = [2 * shift for shift in shifts]
    return total(m, (window(quotient, -tap, field.degree) for tap in (0, *field.taps)))
