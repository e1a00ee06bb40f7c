"""Products in GF(2)[x] by the gf2x library, the reference that large products are checked with."""

import ctypes
import ctypes.util
from functools import cache

LIMB_BYTES = ctypes.sizeof(ctypes.c_ulong)


@cache
def load() -> ctypes.CDLL:
    name = ctypes.util.find_library("gf2x")
    if name is None:
        raise OSError("the gf2x library is missing: install libgf2x-dev")
    library = ctypes.CDLL(name)
    pointer, count = ctypes.c_char_p, ctypes.c_ulong
    library.gf2x_mul.argtypes = [pointer, pointer, count, pointer, count]
    return library


def multiply(a: int, b: int) -> int:
    """The full product. Bit i of a number is the coefficient of x^i."""
    arguments: list[bytes | int] = []
    total = 0
    for operand in (a, b):
        limbs = operand.bit_length() // (8 * LIMB_BYTES) + 1
        arguments += [operand.to_bytes(limbs * LIMB_BYTES, "little"), limbs]
        total += limbs
    product = ctypes.create_string_buffer(total * LIMB_BYTES)
    if load().gf2x_mul(product, *arguments) < 0:
        raise MemoryError("gf2x could not multiply")
    return int.from_bytes(product.raw, "little")


def multiply_cyclic(a: int, b: int, p: int) -> int:
    """The product mod x^p + 1, of operands below 2^p."""
    product = multiply(a, b)
    return product >> p ^ product & ((1 << p) - 1)
