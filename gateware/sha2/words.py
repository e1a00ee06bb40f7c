"""Registers and sums of SHA-256's words, which may be the high halves of SHA-512's.

A step has two cycles, since three LUTs and a carry chain are too slow for one. In SHA-256 the low
halves stay zero. In SHA-512 a step has a third cycle, in which the carries reach the high halves.
"""

from amaranth import C, Cat, Module, Signal, Value

from litegf.gateware.expressions import local_register, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.sha2.fips180 import Sigma

_ZERO = C(0, 1)
_BITS_A_COPY = 16


class Words:
    """All controls come a cycle early, so that each register can have copies of its own."""

    def __init__(self, m: Module, width: int, step: Value, clear: Value, wide: Value) -> None:
        self._m, self._step, self._wide = m, step, wide
        self.width = width
        self._has_low = width > WORD_BITS
        self._clears = [wire(m, clear | ~wide)] * self._has_low + [clear]

    def line(self, name: str, length: int) -> list[Signal]:
        return [Signal(self.width, reset_less=True, name=f"{name}{i}") for i in range(length)]

    def shift(self, line: list[Signal], value: Value, when: Value | None = None) -> None:
        """Each step moves the line on, and puts `value` first."""
        m = self._m
        moves = self._step if when is None else wire(m, self._step & when)
        for register, new in zip(line, [wire(m, value), *line], strict=False):
            for half, clear in enumerate(self._clears):
                part = register.word_select(half, WORD_BITS)
                with m.If(local_register(m, moves)):
                    m.d.sync += part.eq(new.word_select(half, WORD_BITS))
                with m.If(local_register(m, clear)):
                    m.d.sync += part.eq(0)

    def stage(self, name: str, value: Value) -> Signal:
        """`value` as it was before the last step."""
        line = self.line(name, 1)
        self.shift(line, value)
        return line[0]

    def choice(self, control: Value, value: Value, other: Value) -> Value:
        copies = self._mask(control, len(value))
        return value & copies | other & ~copies

    def only(self, control: Value, value: Value) -> Value:
        return value & self._mask(control, len(value))

    def _mask(self, control: Value, bits: int) -> Value:
        m = self._m
        control = wire(m, control)
        copies = (local_register(m, control) for _ in range(bits // _BITS_A_COPY))
        return wire(m, Cat(copy.replicate(_BITS_A_COPY) for copy in copies))

    def sigma(self, function: Sigma, word: Value, enable: Value) -> Value:
        m = self._m
        narrow = _rotations(word[-WORD_BITS:], function.narrow, function.shifts)
        narrow = self.only(enable & ~self._wide, narrow)
        if not self._has_low:
            return wire(m, narrow)
        enable = wire(m, enable & self._wide)
        wide = wire(m, _rotations(word, function.wide, function.shifts))
        high = Signal(WORD_BITS, reset_less=True)
        m.d.sync += high.eq(wide[WORD_BITS:])
        with m.If(local_register(m, ~enable)):
            m.d.sync += high.eq(0)
        return wire(m, Cat(self.only(enable, wide[:WORD_BITS]), narrow | high))

    def add(self, plain: Value, other: Value, *, subtract: bool = False) -> Value:
        """A carry chain takes a subtraction's first operand as it is, and the logic of the second
        shares its LUTs. A sum's operands might be swapped, so it is written as a subtraction."""
        other, halves, carry = wire(self._m, other), [], _ZERO
        for start in range(0, self.width, WORD_BITS):
            first = Cat(_ZERO, plain[start:][:WORD_BITS], _ZERO)
            second = Cat(carry, other[start:][:WORD_BITS], _ZERO)
            total = wire(self._m, first - (second if subtract else ~second))
            halves.append(total[1:][:WORD_BITS])
            if start + WORD_BITS < self.width:
                carry = self._settled(total[1 + WORD_BITS])
        return Cat(halves)

    def add_three(self, plain: Value, second: Value, third: Value) -> Value:
        """`second` and `third` have the step's first cycle to themselves."""
        unlike, third = self._settled(plain ^ second), self._settled(third)
        carries = wire(self._m, unlike & third | ~unlike & plain)
        moved = Cat(_ZERO, carries[: WORD_BITS - 1])
        if self._has_low:
            moved = Cat(moved, self._settled(carries[WORD_BITS - 1]), carries[WORD_BITS:-1])
        return self.add(wire(self._m, unlike ^ third), moved)

    def _settled(self, value: Value) -> Value:
        """A cycle later in the same step. It is wiped by the zeros of the other registers."""
        register = Signal(len(value), reset_less=True, name="settled")
        self._m.d.sync += register.eq(value)
        return register


def _rotations(word: Value, amounts: tuple[int, int, int], shifts: bool) -> Value:
    third = word.shift_right(amounts[2]) if shifts else word.rotate_right(amounts[2])
    return word.rotate_right(amounts[0]) ^ word.rotate_right(amounts[1]) ^ third
