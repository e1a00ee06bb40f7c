"""A queue of bytes that joins aligned words to symbols of any alignment.

Each byte lane is a small memory of its own. A symbol that straddles two words is therefore moved
in one cycle: its later bytes are in the low lanes, one row further on.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES

ROWS = 16
# Whoever fills the ring decides on `roomy`, with up to so many words still on their way.
_ON_THEIR_WAY = 4
_SIZE = range(WORD_BYTES + 1)


class Ring(wiring.Component):
    """It takes up to `put_bytes` in a cycle, and shows the oldest `get_bytes`.

    `words` counts the words whose last byte has come and has not been taken. `lag` is the cycles
    that it takes more than usual to heed `roomy`.
    """

    def __init__(
        self, *, put_bytes: int, get_bytes: int, aligned: wiring.Flow, lag: int = 0
    ) -> None:
        self._roomy_below = ROWS - _ON_THEIR_WAY - lag
        self._put_bytes, self._get_bytes, self._aligned = put_bytes, get_bytes, aligned
        super().__init__(
            {
                "clear": In(1),
                "offset": In(range(WORD_BYTES)),  # the first byte's lane, taken on `clear`
                "put": In(1),
                "put_size": In(_SIZE, init=WORD_BYTES),
                "put_data": In(8 * put_bytes),
                "put_lane": Out(range(WORD_BYTES)),
                "get": In(1),
                "get_size": In(_SIZE, init=WORD_BYTES),
                "get_data": Out(8 * get_bytes),
                "get_lane": Out(range(WORD_BYTES)),
                "words": Out(range(ROWS + 1)),
                "roomy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # One bit more than a byte's place needs, to tell a full ring from an empty one.
        tail, head = (Signal(range(2 * ROWS * WORD_BYTES), name=name) for name in ("tail", "head"))
        with m.If(self.put):
            m.d.sync += tail.eq(tail + self.put_size)
        with m.If(self.get):
            m.d.sync += head.eq(head + self.get_size)
        with m.If(self.clear):
            words, symbols = (tail, head) if self._aligned == In else (head, tail)
            m.d.sync += [words.eq(0), symbols.eq(self.offset)]
        # Saying that words start in lane 0 lets synthesis drop their side's rotation.
        m.d.comb += [
            self.put_lane.eq(0 if self._aligned == In else tail),
            self.get_lane.eq(0 if self._aligned == Out else head),
            self.words.eq(tail[2:] - head[2:]),
        ]
        m.d.sync += self.roomy.eq((self.words < self._roomy_below) | self.clear)

        stored = []
        for lane in range(WORD_BYTES):
            m.submodules[f"lane{lane}"] = memory = Memory(shape=8, depth=ROWS, init=[])
            write, read = memory.write_port(), memory.read_port(domain="comb")
            byte = (lane - self.put_lane)[:2]
            m.d.comb += [
                write.addr.eq(_row(lane, tail[2:], self.put_lane, self._put_bytes)),
                write.data.eq(self.put_data.word_select(byte[: exact_log2(self._put_bytes)], 8)),
                write.en.eq(self.put & (byte < self.put_size)),
                read.addr.eq(_row(lane, head[2:], self.get_lane, self._get_bytes)),
            ]
            stored.append(read.data)
        twice = Cat(stored).replicate(2)
        m.d.comb += self.get_data.eq(twice.bit_select(8 * self.get_lane, 8 * self._get_bytes))
        return m


def _row(lane: int, row: Value, first_lane: Value, widest: int) -> Value:
    """Where `lane` holds its byte of a symbol that starts at `row` and `first_lane`."""
    can_wrap = lane < widest - 1
    return Mux(lane < first_lane, row + 1, row) if can_wrap else row
