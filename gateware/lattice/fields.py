"""What the unpacker and the packer share."""

from amaranth import Cat, Module, Value

from litegf.gateware.lattice.modular import staged
from litegf.gateware.lattice.rings import VALUE_BITS


def field_mask(m: Module, bits: Value) -> Value:
    """A cycle later. A 24th bit is no part of a value."""
    most = 1 << len(bits)
    return staged(m, Cat(bits.matches(*range(bit + 1, most)) for bit in range(VALUE_BITS)))


def exceeds_twice(m: Module, field: Value, bound: Value) -> Value:
    """A cycle later: whether bound − field lies outside −bound to bound."""
    return staged(m, ((staged(m, bound) << 1) - field)[-1])
