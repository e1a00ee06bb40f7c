"""Registers and adders, in the shapes that synthesis maps well at a fast clock."""

from amaranth import Cat, Const, Module, Signal, Value

_URGENT_BITS = 16


def piped(m: Module, value: Value, cycles: int = 1) -> Value:
    """`value` behind so many registers that no reset reaches."""
    for _ in range(cycles):
        register = Signal(value.shape(), reset_less=True, name="piped")
        m.d.sync += register.eq(value)
        value = register
    return value


def mask(m: Module, condition: Value, width: int) -> Value:
    """`condition` a cycle later, in every bit of an adder's term.

    The lowest bits have a whole carry chain to pass, so they get a register with few loads. It is
    inverted, or yosys would merge the two.
    """
    low, high = ~piped(m, ~condition), piped(m, condition)
    return Cat(low.replicate(_URGENT_BITS), high.replicate(width - _URGENT_BITS))


def gated(value: Value, condition: Value) -> Value:
    return value & condition.replicate(len(value))


def _padded(value: Value, width: int) -> Value:
    return Cat(value, Const(0, width - len(value)))


def add(plain: Value, chosen: Value, carry: Value) -> Value:
    """Their sum, on one carry chain, whose LUTs have room for the logic that gives the others.

    The chain takes `plain` directly. It is written as a difference since yosys may swap the terms
    of a sum.
    """
    width = max(len(plain), len(chosen)) + 1
    return (Cat(Const(0, 1), plain) - ~Cat(carry, _padded(chosen, width)))[1 : width + 1]
