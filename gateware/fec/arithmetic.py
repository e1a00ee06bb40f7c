"""Arithmetic in a code's field GF(2^m)."""

from collections.abc import Sequence

from amaranth import Cat, Module, Signal, Value
from amaranth.lib.memory import Memory

from litegf.gateware.catalogue.codes import Code
from litegf.gateware.linear import LUT_INPUTS, Map, image, invert, map_each


class Basis:
    """A code's field, with its elements written in the powers of `element`.

    Multiplying by a low power of that element takes few gates. Constants are always given as the
    code writes them. Raises ValueError if the element lies in a subfield.
    """

    def __init__(self, code: Code, element: int = 2) -> None:
        self.code = code
        self.bits = code.degree
        self.leave: Map = tuple(code.power(element, i) for i in range(self.bits))
        self.enter: Map = invert(self.leave)

    def scaling(self, constant: int) -> Map:
        return tuple(image(self.enter, self.code.multiply(constant, e)) for e in self.leave)

    def rows(self, constant: int) -> list[int]:
        """For each bit of a product with `constant`, a mask of the bits that it is the sum of."""
        digits = [f"{column:0{self.bits}b}" for column in reversed(self.scaling(constant))]
        return [int("".join(row), 2) for row in zip(*digits, strict=True)][::-1]

    def scale_each(self, constants: Sequence[int], packed: Value) -> Value:
        return map_each([self.scaling(constant) for constant in constants], packed)

    def matrix(self, value: Value) -> Value:
        """The columns, side by side, with which `combine` multiplies by `value`."""
        return self.scale_each(self.leave, value.replicate(self.bits))

    @property
    def unit_matrix(self) -> int:
        """What `matrix` gives for 1."""
        return sum(1 << i * (self.bits + 1) for i in range(self.bits))

    def _reciprocals(self) -> list[int]:
        code = self.code
        primitive = getattr(code, "generator", 2)
        step, powers = self.scaling(primitive), [1]
        while len(powers) < code.order:
            powers.append(image(step, powers[-1]))
        table = [0] * (code.order + 1)
        for exponent, power in enumerate(powers):
            table[power] = powers[-exponent]
        return table

    def reciprocal_matrix(self, m: Module, value: Value) -> Value:
        """The `matrix` of 1 / `value`, two cycles later, from a block RAM and with no LUTs."""
        rows = [row for element in self.leave for row in self.rows(element)]
        distinct = sorted(set(rows))
        table = [
            sum((row & entry).bit_count() % 2 << i for i, row in enumerate(distinct))
            for entry in self._reciprocals()
        ]
        block = {"rom_style": "block"}
        memory = Memory(shape=len(distinct), depth=len(table), init=table, attrs=block)
        m.submodules.reciprocals = memory
        port, entries = memory.read_port(), Signal(len(distinct), reset_less=True)
        m.d.comb += port.addr.eq(value)
        m.d.sync += entries.eq(port.data)
        return Cat(entries[distinct.index(row)] for row in rows)

    def reciprocal(self, m: Module, value: Value, enable: Value) -> Signal:
        """1 / `value`, or 0 for 0, from a table: it is there two cycles after `enable`."""
        table = self._reciprocals()
        # Up to four LUTs hold a bit of the table, and one more chooses among them a cycle later.
        # A larger table is block RAM, which needs that cycle for its register.
        early = LUT_INPUTS if LUT_INPUTS < self.bits <= LUT_INPUTS + 2 else self.bits
        lines = [
            sum(entry << i * self.bits for i, entry in enumerate(table[low :: 1 << early]))
            for low in range(1 << early)
        ]
        memory = Memory(shape=self.bits << self.bits - early, depth=len(lines), init=lines)
        m.submodules.reciprocals = memory
        port, late, result = memory.read_port(), Signal(self.bits - early), Signal(self.bits)
        m.d.comb += [port.addr.eq(value[:early]), port.en.eq(enable)]
        m.d.sync += [late.eq(value[early:]), result.eq(port.data.word_select(late, self.bits))]
        return result
