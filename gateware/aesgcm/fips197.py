"""The steps of AES. A column is a word, with row 0 in its top byte, as the standard has it."""

from collections.abc import Sequence
from itertools import islice

from amaranth import Cat, Module, Signal, Value
from amaranth.lib.memory import Memory

from litegf.gateware.expressions import wire

POLYNOMIAL, AFFINE_CONSTANT = 0x11B, 0x63


def affine_map(b: int) -> int:
    """Without the constant."""
    spread = b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4
    return (spread ^ spread >> 8) & 0xFF


def _sbox() -> list[int]:
    powers = [1]  # of x + 1, which generates the field
    while len(powers) < 255:
        last = powers[-1]
        powers.append(last ^ last << 1 ^ (last >> 7) * POLYNOMIAL)
    inverses = {0: 0} | {power: powers[-i] for i, power in enumerate(powers)}
    return [affine_map(b) ^ AFFINE_CONSTANT for _, b in sorted(inverses.items())]


def substitute(
    m: Module, values: Sequence[Value], *, when: Value | int = 1, reset_less: bool = False
) -> list[Value]:
    """Each value, with every byte through the S-box, from the cycle after `when`.

    A byte's low six bits look up four entries, with a LUT for each of their bits. After a register,
    its top two choose among them. That is 40 LUTs, where synthesis makes 70 of the plain table.
    Block RAM is too scarce for sixteen S-boxes.
    """
    sbox = _sbox()
    rows = [int.from_bytes(bytes(sbox[low::64]), "little") for low in range(64)]
    m.submodules.sbox = table = Memory(shape=32, depth=64, init=rows, attrs={"rom_style": "logic"})

    def look_up(byte: Value) -> Value:
        port, entries, choice = (
            table.read_port(domain="comb"),
            Signal(32, reset_less=reset_less),
            Signal(2, reset_less=reset_less),
        )
        m.d.comb += port.addr.eq(byte[:6])
        with m.If(when):
            m.d.sync += [entries.eq(port.data), choice.eq(byte[6:])]
        return entries.word_select(choice, 8)

    return [
        wire(m, Cat(look_up(value[i : i + 8]) for i in range(0, len(value), 8)), "substituted")
        for value in values
    ]


def substitute_in_block_ram(m: Module, values: Sequence[Value]) -> list[Value]:
    """The same from the next cycle, with no LUTs. A memory's two ports serve two bytes."""
    ports = []
    for _ in range(sum(map(len, values)) // 16):
        table = Memory(shape=8, depth=256, init=_sbox(), attrs={"rom_style": "block"})
        m.submodules += table
        ports += [table.read_port(), table.read_port()]
    m.d.comb += Cat(port.addr for port in ports).eq(Cat(values))
    found = (port.data for port in ports)
    return [Cat(islice(found, len(value) // 8)) for value in values]


def shift_rows(m: Module, block: Sequence[Value]) -> list[Value]:
    """Row r of column c comes from column c + r, mod 4."""
    rows = range(len(block))
    picks = ([row(block[(c + r) % len(block)], r) for r in rows] for c in rows)
    return [wire(m, from_rows(each), "column") for each in picks]


def double(m: Module, value: Value) -> Value:
    """Each byte, times x."""
    ones = int.from_bytes(bytes([1] * (len(value) // 8)), "big")
    tops = wire(m, value.shift_right(7) & ones)
    total = value.shift_left(1) & 0xFE * ones
    for bit in range(8):
        if POLYNOMIAL >> bit & 1:
            total ^= tops.shift_left(bit)
    return total[: len(value)]


def mix(m: Module, column: Value) -> Value:
    pairs = wire(m, column ^ column.rotate_left(8))
    return double(m, pairs) ^ column.rotate_left(8) ^ pairs.rotate_left(16)


def row(column: Value, number: int) -> Value:
    return column.word_select(3 - number, 8)


def from_rows(rows: Sequence[Value]) -> Value:
    return Cat(reversed(rows))
