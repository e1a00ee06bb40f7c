"""Registers and masks as wide as a block."""

from amaranth import Cat, Module, Signal, Value

from litegf.gateware.aesgcm.packets import BLOCK_BYTES


def flushed(m: Module, value: Value, name: str = "stage") -> Signal:
    """A register with no reset and no enable, which so many flip-flops couldn't share in time.
    What follows a secret through it erases that secret."""
    register = Signal(len(value), reset_less=True, name=name)
    m.d.sync += register.eq(value)
    return register


def lanes_up_to(final_byte: Value, *, when: Value | int = 1) -> Value:
    """A bit for each byte of a block that counts, with the first byte's lowest."""
    return Cat(when & (final_byte >= byte) for byte in range(BLOCK_BYTES))


def masked(block: Value, lanes: Value) -> Value:
    return block & Cat(lane.replicate(8) for lane in lanes)
