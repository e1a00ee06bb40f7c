"""Arithmetic in a small field GF(2^m), as networks of XOR gates.

Multiplying by a constant and changing the basis are both linear over GF(2). Such a *map* is given
by the images of an element's bits, lowest first.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib.memory import Memory

from litegf.gateware.catalogue.codes import Code
from litegf.gateware.clmul import xor_all

Map = tuple[int, ...]

LUT_INPUTS = 6
# A simulator is fastest on values that fit in a machine word.
_WORD_BITS = 64


def image(mapping: Map, number: int) -> int:
    return reduce(xor, (column for i, column in enumerate(mapping) if number >> i & 1), 0)


def tabulate(function: Callable[[int], int], bits: int) -> Map:
    """The map of a linear function."""
    return tuple(function(1 << i) for i in range(bits))


def invert(mapping: Map) -> Map:
    """Raises ValueError if the images are not independent."""
    pairs = [(column, 1 << i) for i, column in enumerate(mapping)]
    for bit in range(len(pairs)):
        pivot = next((pair for pair in pairs[bit:] if pair[0] >> bit & 1), None)
        if pivot is None:
            raise ValueError("the map has no inverse")
        pairs.remove(pivot)
        pairs = [(a ^ pivot[0], b ^ pivot[1]) if a >> bit & 1 else (a, b) for a, b in pairs]
        pairs.insert(bit, pivot)
    return tuple(origin for _, origin in pairs)


def split(packed: Value, bits: int) -> list[Value]:
    """The elements that lie side by side in `packed`, lowest first."""
    return [packed[i : i + bits] for i in range(0, len(packed), bits)]


def map_each(mappings: Sequence[Map], packed: Value) -> Value:
    """Each element of `packed` under its own map.

    It adds up the matrices' diagonals: a shift and a mask serve a whole word of elements at once.
    """
    if not mappings:
        return Const(0, 0)
    bits = len(mappings[0])
    together = max(1, _WORD_BITS // bits)
    words = []
    for start in range(0, len(mappings), together):
        group = mappings[start : start + together]
        word = packed[start * bits : (start + len(group)) * bits]
        terms = []
        for shift in range(1 - bits, bits):
            mask = sum(
                (mapping[i] & 1 << i + shift) << place * bits
                for place, mapping in enumerate(group)
                for i in range(max(0, -shift), bits)
            )
            if mask:
                shifted = Cat(word.shift_left(shift), Const(0, bits))[: len(word)]
                terms.append(shifted & Const(mask, len(word)))
        words.append(xor_all(terms or [Const(0, len(word))]))
    return Cat(words)


def partial_sums(columns: Sequence[Value], selectors: Value) -> list[Value]:
    """What `combine` adds up: sums of as many products as fit in a LUT."""
    terms = [c & bit.replicate(len(c)) for c, bit in zip(columns, selectors, strict=True)]
    each = LUT_INPUTS // 2
    return [xor_all(terms[i : i + each]) for i in range(0, len(terms), each)]


def combine(columns: Sequence[Value], selectors: Value) -> Value:
    """The sum of the columns whose bit of `selectors` is 1: a matrix times a vector."""
    return xor_all(partial_sums(columns, selectors))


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
