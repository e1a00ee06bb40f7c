"""The multipliers and Comba's accumulator, as one pipeline that takes a micro-operation a cycle."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.clmul import Clmul, karatsuba
from litegf.gateware.expressions import delayed
from litegf.gateware.polymul.geometry import (
    ADDRESS_STAGE,
    OPERAND_STAGE,
    PRODUCT_STAGE,
    READ_LATENCY,
    SUM_STAGE,
    WRITE_STAGE,
    Geometry,
)
from litegf.gateware.polymul.operations import Memory
from litegf.gateware.polymul.store import MEMORIES, wide_signature


def micro_operation(geometry: Geometry) -> data.StructLayout:
    """All zeros does nothing but empty the pipeline's registers."""
    address_bits = geometry.address_bits + 1
    return data.StructLayout(
        {
            # The first factor is word `a` of the source.
            "source": MEMORIES,
            "a": address_bits,
            # The second is word `b` of B; or else 1, or the power of x that moves x^P to a word's
            # bit 0. The multipliers thus do the work of a bus and of a barrel shifter.
            "use_b": 1,
            "align": 1,
            "b": address_bits,
            # Adds the two factors to those before them, and writes the sums over the latter.
            "pair": 1,
            # What the accumulator, of two words, becomes the sum of:
            "multiply": 1,  # the product
            "keep": 1,  # itself
            "carry": 1,  # its high word, moved down
            # The word to write is the accumulator's low word, or else:
            "again": 1,  # the word of the operation before
            # To it are added:
            "add": 1,  # word `c` of RESULT
            "lag": 1,  # the word of RESULT that the operation before added
            # It goes to word `c` of the targets, with `trim` cut off at bit P.
            "targets": MEMORIES,
            "trim": 1,
            "c": address_bits,
        }
    )


class Datapath(wiring.Component):
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "en": In(1),
                "op": In(micro_operation(geometry)),
                "top_offset": In(geometry.offset_bits),  # of bit P - 1 in its word
                "pairs_soon": Out(1),  # two cycles ahead of the store's `pair_en`
                "store": Out(wide_signature(geometry)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        store, width = self.store, self._geometry.word_bits

        stages = [self.op]
        for number in range(1, WRITE_STAGE + 1):
            stages.append(Signal(self.op.shape(), name=f"stage{number}"))
            m.d.sync += stages[-1].eq(stages[-2])
        addressed, fetching = stages[ADDRESS_STAGE], stages[OPERAND_STAGE - 2]
        # RESULT is read late for `add`, so that its word needs no delay line.
        late = stages[SUM_STAGE - READ_LATENCY]
        multiplied, accumulated = stages[PRODUCT_STAGE - 1], stages[PRODUCT_STAGE]
        summed, written = stages[SUM_STAGE], stages[WRITE_STAGE]

        def word(name: str) -> Signal:
            return Signal(width, reset_less=True, name=name)

        a, b, b_row, previous_a, previous_b = map(word, ("a", "b", "b_row", "last_a", "last_b"))
        product_low, product_high = word("product_low"), word("product_high")
        low, high = word("low"), word("high")  # the accumulator
        addend, lagged, total = map(word, ("addend", "lagged", "total"))
        # These enables reach thousands of flip-flops, so each comes from a register of its own.
        computing = delayed(m, self.en, 1)
        product = self._multiply(m, a, b, delayed(m, computing, 1))
        shift = delayed(m, Mux(stages[OPERAND_STAGE - 3].align, ~self.top_offset, 0), 1)
        top = delayed(m, Mux(accumulated.trim, self.top_offset, -1)[: len(shift)], 1)
        power, kept = _one_hot(m, shift, ~fetching.use_b), _ones_up_to(m, top)

        with m.If(computing):
            m.d.sync += [
                b_row.eq(Mux(fetching.use_b, store.b_data, 0)),
                a.eq(store.source_data),
                b.eq(b_row | power),
                previous_a.eq(a),
                previous_b.eq(b),
                product_low.eq(Mux(multiplied.multiply, product[:width], 0)),
                product_high.eq(Mux(multiplied.multiply, product[width:], 0)),
                low.eq(
                    Mux(accumulated.keep, low, 0) ^ Mux(accumulated.carry, high, 0) ^ product_low
                ),
                high.eq(Mux(accumulated.keep, high, 0) ^ product_high),
                addend.eq(Mux(accumulated.add, store.result_data, 0)),
                lagged.eq(Mux(accumulated.lag, addend, 0)),
                total.eq(Mux(summed.again, total, low) ^ addend ^ lagged),
            ]

        m.d.comb += [
            store.en.eq(self.en),
            store.source.eq(addressed.source),
            store.r_addr[Memory.A].eq(addressed.a),
            store.r_addr[Memory.B].eq(addressed.b),
            store.r_addr[Memory.RESULT].eq(Mux(late.add, late.c, addressed.a)),
            store.targets.eq(written.targets),
            store.w_addr.eq(written.c),
            store.w_data.eq(total & kept),
            self.pairs_soon.eq(stages[OPERAND_STAGE - 2].pair),
            store.pair_en.eq(stages[OPERAND_STAGE].pair),
            store.pair_addr.eq(stages[OPERAND_STAGE + 1].a),
            store.pair_a.eq(a ^ previous_a),
            store.pair_b.eq(b ^ previous_b),
        ]
        return m

    def _multiply(self, m: Module, a: Value, b: Value, en: Value) -> Value:
        """Each parallel level splits a word in two, for three multipliers in lockstep."""
        digit_bits = self._geometry.digit_bits

        def digit_product(x: Value, y: Value) -> Value:
            unit = Clmul(digit_bits, latency=PRODUCT_STAGE - 2 - OPERAND_STAGE)
            m.submodules += unit
            # The wires from the words to the multipliers take a cycle of their own.
            factors = Signal(2 * digit_bits, reset_less=True)
            with m.If(en):
                m.d.sync += factors.eq(Cat(x, y))
            m.d.comb += [Cat(unit.a, unit.b).eq(factors), unit.en.eq(en)]
            return unit.product

        return karatsuba(m, a, b, digit_product, digit_bits)


# These two decode each half of a bit's number into registers, which leaves a gate for each bit.


def _one_hot(m: Module, number: Value, enable: Value) -> Value:
    """A cycle later: a word with that bit set, or else 0."""
    low, high = number[: len(number) // 2], number[len(number) // 2 :]
    bits = delayed(m, Cat(low == n for n in range(1 << len(low))), 1)
    groups = delayed(m, Cat(enable & (high == n) for n in range(1 << len(high))), 1)
    return Cat(Mux(group, bits, 0) for group in groups)


def _ones_up_to(m: Module, number: Value) -> Value:
    """A cycle later: a word with that bit set, and all below it."""
    low, high = number[: len(number) // 2], number[len(number) // 2 :]
    bits, groups = (
        delayed(m, Cat(half.matches(*range(n, 1 << len(half))) for n in range(1 << len(half))), 1)
        for half in (low, high)
    )
    return Cat(
        Mux(group, bits, 0) | passed.replicate(len(bits))
        for group, passed in zip(groups, Cat(groups[1:], 0), strict=True)
    )
