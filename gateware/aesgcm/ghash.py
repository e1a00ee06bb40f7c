"""GHASH by Horner's rule: each block makes `sum` × H + block the new `sum`.

A hash ends with a product, so it takes one block more: GCM's mask for the tag, or zeros.

A block is a big-endian number, so x^0 is its top bit and multiplying by x shifts right. The
carry-less product of two such mirrored polynomials is their product, mirrored. One factor is used
whole, and the other a digit a cycle, from its highest powers down.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.hdl import Array
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.packets import BLOCK_WORDS
from litegf.gateware.aesgcm.words import joined, registers, shift, word_of
from litegf.gateware.clmul import karatsuba, xor_all
from litegf.gateware.expressions import wire
from litegf.gateware.fabric.port import WORD_BITS

BITS = BLOCK_WORDS * WORD_BITS
_X_128 = (0, 1, 2, 7)  # x^128 is the sum of these powers

PORTS = {
    "key": In(BITS),
    "ready": Out(1),  # to take a word in the next cycle, when `sum_word` is right
    "index": In(range(BLOCK_WORDS)),  # of either word in its block, from a cycle ahead
    "put": In(1),
    "word": In(WORD_BITS),
    "take": In(1),  # the sum can be read only once, and then needs a reset
    "sum_word": Out(WORD_BITS),
}


def _rows(a: Value, b: Value) -> list[Value]:
    return [(a & bit.replicate(len(a))).shift_left(i) for i, bit in enumerate(b)]


def times_x(value: Value, d: int) -> Value:
    """`value` × x^d. It may have d bits more than a block, which stand for x^-d to x^-1."""
    spilled = xor_all([value[:d].shift_left(max(_X_128) - power) for power in _X_128])
    return value[d:] ^ spilled.shift_left(BITS - len(spilled))


def _horner_step(m: Module, partial: Value, product: Value, d: int) -> Value:
    """`partial` × x^d + `product`, which is that of a block and a digit of d bits."""
    return times_x(wire(m, partial ^ product.shift_left(1), "unreduced"), d)


class Ghash(wiring.Component):
    """A block in 11 cycles: ten digits of H, and one for the pipeline. The product runs while the
    block comes, and waits for it before the last digit."""

    DIGIT_BITS = 13

    def __init__(self) -> None:
        super().__init__(PORTS)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        d, digits = self.DIGIT_BITS, -(-BITS // self.DIGIT_BITS)
        block, total = registers("block"), Signal(BITS, name="sum")
        partial = Signal(BITS, reset_less=True)  # `first` clears it
        step, digit, full = Signal(range(digits + 1)), Signal(d), Signal()
        first, last, closing = Signal(init=1), Signal(), Signal()
        advance, advanced = wire(m, ~last | full, "advance"), Signal()

        def registered(value: Value) -> Value:
            """So many flip-flops can share no enable or reset in time. A wait makes the same
            product again, and a reset makes a product of 0."""
            register = Signal(len(value), reset_less=True)
            m.d.sync += register.eq(value)
            return register

        def leaf(a: Value, b: Value) -> Value:
            """A LUT adds three products of bits. The registers hold synthesis to that."""
            starts = range(0, len(b), 3)
            return xor_all(
                [registered(xor_all(_rows(a, b[i : i + 3]))).shift_left(i) for i in starts]
            )

        # The digit's x^0 has LUTs with inputs to spare, for the block.
        lowest = registered(Mux(digit[-1], total, 0) ^ Mux(last, joined(block), 0))
        product = karatsuba(m, total, digit[:-1], leaf, BITS // 2) ^ lowest.shift_left(d - 1)
        stepped = wire(m, _horner_step(m, partial, product, d), "stepped")

        padded = Cat(Const(0, digits * d - BITS), self.key)
        following = Array(
            padded.word_select((i + 1) % (digits + 1) % digits, d) for i in range(digits + 1)
        )
        # The first digit after a reset is wrong, but it multiplies a sum of 0.
        with m.If(advance):
            m.d.sync += [digit.eq(following[step]), step.eq(step + 1)]
            m.d.sync += Cat(last, closing, first).eq(Cat(step == digits - 2, last, closing))
        m.d.sync += [advanced.eq(advance), self.sum_word.eq(word_of(total, self.index))]
        with m.If(advanced):
            m.d.sync += partial.eq(stepped)
        with m.If(first):
            m.d.sync += partial.eq(0)
        with m.If(closing):
            m.d.sync += [total.eq(stepped), step.eq(0), full.eq(0)]
        with m.If(self.put):
            shift(m, block, self.word)
            m.d.sync += full.eq(self.index.all())
        m.d.comb += self.ready.eq(~full)
        return m


class FoldedGhash(wiring.Component):
    """A block in 42 cycles. It is added a word at a time, and the next product starts after it."""

    DIGIT_BITS = 4

    def __init__(self) -> None:
        super().__init__(PORTS)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        d = self.DIGIT_BITS
        total, partial = registers("sum"), Signal(BITS)
        step, digit = Signal(range(BITS // d)), Signal(d)
        fetching, multiplying = Signal(), Signal()
        product = karatsuba(m, self.key, digit, lambda a, b: xor_all(_rows(a, b)), WORD_BITS)
        stepped, partial_word = _horner_step(m, partial, product, d), Signal(WORD_BITS)

        m.d.comb += [self.sum_word.eq(total[0]), self.ready.eq(~fetching & ~multiplying)]
        m.d.sync += [
            multiplying.eq(fetching),
            digit.eq(joined(total).word_select(step, d)),
            partial_word.eq(word_of(partial, self.index)),
        ]
        with m.If(fetching):
            m.d.sync += [step.eq(step + 1), fetching.eq(~step.all())]
        with m.If(multiplying):
            m.d.sync += partial.eq(stepped)
        with m.If(fetching & ~multiplying):
            m.d.sync += partial.eq(0)
        with m.If(self.put | self.take):
            shift(m, total, self.word ^ partial_word)
        with m.If(self.put):
            m.d.sync += fetching.eq(self.index.all())
        return m
