"""The three memories, with a word-wide side for arithmetic and a narrow side for all else."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.polymul.geometry import READ_LATENCY, WINDOW_LATENCY, Geometry
from litegf.gateware.polymul.operations import Memory

# A set of memories has one bit for each.
MEMORIES = len(Memory)
# From the address that one of the core's own units gives to its word.
UNIT_LATENCY = 1 + WINDOW_LATENCY


def lane_enables(lane: Value, enables: Value) -> Value:
    """`enables`, moved to one lane of a word that has a lane for each value of `lane`."""
    return (enables << lane * len(enables))[: len(enables) << len(lane)] if len(lane) else enables


def narrow_signature(geometry: Geometry) -> wiring.Signature:
    """Like the window, but able to read one address as it writes another."""
    width = geometry.external_bits
    address_bits = geometry.position_bits + 2 - exact_log2(width)
    return wiring.Signature(
        {
            "r_en": Out(1),
            "r_addr": Out(address_bits),
            "r_data": In(width),
            "w_en": Out(width // 8),
            "w_addr": Out(address_bits),
            "w_data": Out(width),
        }
    )


def wide_signature(geometry: Geometry) -> wiring.Signature:
    """Addresses count words. While `en` is high, the narrow side can only write A and B, for a
    unit, and in a cycle in which this side doesn't."""
    width, address_bits = geometry.word_bits, geometry.address_bits + 1
    return wiring.Signature(
        {
            "en": Out(1),
            "r_addr": Out(data.ArrayLayout(address_bits, MEMORIES)),
            "b_data": In(width),  # two cycles after its address
            "result_data": In(width),  # likewise
            "source": Out(MEMORIES),  # given with the address
            "source_data": In(width),  # three cycles after; 0 for no source
            "targets": Out(MEMORIES),
            "w_addr": Out(address_bits),
            "w_data": Out(width),
            # Writes A and B at once, each with its own word, beside a write to RESULT.
            "pair_en": Out(1),
            "pair_addr": Out(address_bits),
            "pair_a": Out(width),
            "pair_b": Out(width),
        }
    )


class Store(wiring.Component):
    """The narrow side is the window's, except in the cycle after one in which it is `claimed`.

    It then serves what `units[chosen]` asked for in that cycle. The block RAMs lie far apart, and
    the wires to them leave no time for logic, so a register drives each of their inputs.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "window": In(narrow_signature(geometry)),
                "units": In(narrow_signature(geometry)).array(2),
                "chosen": In(1),
                "claimed": In(1),
                "wide": In(wide_signature(geometry)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        geometry, wide, window = self._geometry, self.wide, self.window
        lent = delayed(m, self.claimed, 1)

        def asked(name: str) -> Value:
            first, second = (getattr(unit, name) for unit in self.units)
            return Mux(self.chosen, second, first)

        def narrow(name: str) -> Value:
            return wire(m, Mux(lent, delayed(m, asked(name), 1), getattr(window, name)))

        r_addr = narrow("r_addr")
        row_bits, word_bits = geometry.row_bits, geometry.word_bits
        # The address bits that pick a lane of a row. One side or the other has none.
        wide_lane = exact_log2(row_bits // word_bits)
        narrow_lane = exact_log2(row_bits // geometry.external_bits)

        def memory_at(address: Value) -> Value:
            return Cat(address[-2:] == Memory.A, address[-2:] == Memory.B, address[-1])

        def to_row(word: Value) -> Value:
            return word.replicate(row_bits // len(word))

        def word_enables(address: Value, enable: Value) -> Value:
            return lane_enables(address[:wide_lane], enable.replicate(word_bits // 8))

        def port_register(value: Value) -> Signal:
            register = Signal(len(value), reset_less=True)
            m.d.sync += register.eq(value)
            return register

        w_addr, w_row = narrow("w_addr"), to_row(narrow("w_data"))
        w_bytes = wire(m, lane_enables(w_addr[:narrow_lane], narrow("w_en")))
        w_memory = wire(m, Mux(wide.en & ~lent, 0, memory_at(w_addr)))
        result_addr = port_register(Mux(wide.en, wide.w_addr[wide_lane:], w_addr[narrow_lane:]))
        result_row = port_register(Mux(wide.en, to_row(wide.w_data), w_row))
        # A sweep's words for A and B come from those two, which spares a LUT for each bit.
        swept, swept_lane = delayed(m, wide.targets), delayed(m, wide.w_addr[:wide_lane])

        def write_inputs(index: Memory) -> tuple[Value, Value, Value]:
            enables = Mux(w_memory[index], w_bytes, 0)
            if index == Memory.RESULT:
                enables |= word_enables(wide.w_addr, wide.targets[index])
                return enables, result_addr, result_row
            enables |= word_enables(swept_lane, swept[index])
            enables |= word_enables(wide.pair_addr, wide.pair_en)
            pair_row = to_row(wide.pair_a if index == Memory.A else wide.pair_b)
            address = Mux(swept[index], result_addr, w_addr[narrow_lane:])
            return (
                enables,
                port_register(Mux(wide.pair_en, wide.pair_addr[wide_lane:], address)),
                port_register(Mux(wide.pair_en, pair_row, Mux(swept[index], result_row, w_row))),
            )

        reading = delayed(m, wide.en | narrow("r_en"))
        rows = []
        for index in Memory:
            depth = (2 if index == Memory.RESULT else 1) * (1 << geometry.position_bits) // row_bits
            # No word is used that was read as it was written, so synthesis needs no bypass.
            m.submodules[index.name.lower()] = ram = memory.Memory(
                shape=row_bits, depth=depth, init=[], attrs={"no_rw_check": 1}
            )
            read, write = ram.read_port(), ram.write_port(granularity=8)
            rows.append(read.data)
            enables, address, row = write_inputs(index)
            read_at = Mux(wide.en, wide.r_addr[index][wide_lane:], r_addr[narrow_lane:])
            m.d.comb += [
                read.en.eq(reading),
                read.addr.eq(port_register(read_at)),
                write.en.eq(delayed(m, enables)),
                write.addr.eq(address),
                write.data.eq(row),
            ]

        # Both sides read through these registers, of which all but one hold zeros.
        held = [
            Signal(row_bits, reset_less=True, name=f"{each.name.lower()}_row") for each in Memory
        ]
        source = delayed(m, Mux(wide.en, wide.source, memory_at(r_addr)), READ_LATENCY - 1)
        with m.If(delayed(m, reading, 1)):
            m.d.sync += [held[index].eq(Mux(source[index], rows[index], 0)) for index in Memory]
        source_row = wire(m, held[Memory.A] | held[Memory.B] | held[Memory.RESULT])

        def lane(row: Value, address: Value, bits: int, latency: int) -> Value:
            if bits == 0:
                return row
            return row.word_select(delayed(m, address[:bits], latency), row_bits >> bits)

        r_data = port_register(lane(source_row, r_addr, narrow_lane, READ_LATENCY))
        m.d.comb += [user.r_data.eq(r_data) for user in (window, *self.units)]
        m.d.comb += wide.source_data.eq(
            lane(source_row, wide.r_addr[Memory.A], wide_lane, READ_LATENCY)
        )
        for index, word in ((Memory.B, wide.b_data), (Memory.RESULT, wide.result_data)):
            m.d.comb += word.eq(lane(rows[index], wide.r_addr[index], wide_lane, READ_LATENCY - 1))
        return m
