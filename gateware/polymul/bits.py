"""Work on single bits, through the store's narrow side: editing one, and gathering them all."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.expressions import delayed
from litegf.gateware.polymul.geometry import Geometry
from litegf.gateware.polymul.operations import MEMORY_BITS
from litegf.gateware.polymul.store import UNIT_LATENCY, lane_enables, narrow_signature


class BitUnit(wiring.Component):
    """A pulse on `edit` or `gather` starts it, and takes `number`: a position or a stride, below P.

    The other inputs hold until `busy` falls. A gather writes whole bytes, so it leaves up to seven
    stray bits above P.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "edit": In(1),
                "gather": In(1),
                "number": In(geometry.position_bits),
                "set": In(1),  # an edit sets its bit, rather than flips it
                "source": In(MEMORY_BITS),
                "target": In(MEMORY_BITS),
                "top_bit": In(geometry.position_bits),  # P - 1
                "store": Out(narrow_signature(geometry)),
                "busy": Out(1),
                "claims": Out(1),  # a cycle ahead of `busy`
                "old_bit": Out(1),
                "edited": Out(1),  # the last busy cycle of an edit
                "gathered": Out(1),  # and of a gather
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        store = self.store
        lane_bits = exact_log2(self._geometry.external_bits)
        index, stride, count = (
            Signal.like(self.number, name=n) for n in ("index", "stride", "count")
        )
        stride_less_p = Signal(len(index) + 1)
        byte_address = Signal(len(index) - 3)
        fetched, byte = Signal(8), Signal(8)
        editing, gathering, edit_reads, writing = Signal(), Signal(), Signal(), Signal()

        # The index reaches the memories, its byte is fetched, and the next byte is ready.
        fetch_latency = UNIT_LATENCY + 1
        fetched_lane = delayed(m, index[3:lane_bits], UNIT_LATENCY)
        fetched_offset = delayed(m, index[:3], fetch_latency)
        fetched_bit = fetched.bit_select(fetched_offset, 1)
        byte_ends = gathering & count[:3].all()
        m.d.sync += [
            edit_reads.eq(self.edit),
            # A cycle late for the first step, which starts at 0 and so never wraps.
            stride_less_p.eq(stride + Cat(~self.top_bit, 1)),
            writing.eq(delayed(m, edit_reads | byte_ends, fetch_latency)),
        ]
        written = delayed(m, writing, 1)
        m.d.comb += [
            self.edited.eq(editing & written),
            store.r_en.eq(self.busy),
            store.r_addr.eq(Cat(index[lane_bits:], self.source)),
            store.w_addr.eq(Cat(byte_address[lane_bits - 3 :], self.target)),
            store.w_en.eq(lane_enables(byte_address[: lane_bits - 3], writing)),
            store.w_data.eq(byte.replicate(len(store.w_en))),
        ]
        # A byte's address is known well before the byte.
        top_byte = delayed(m, byte_address == self.top_bit[3:], 1)
        m.d.comb += self.gathered.eq(gathering & written & top_byte)

        m.d.comb += self.claims.eq(
            Mux(self.busy, ~self.edited & ~self.gathered, self.edit | self.gather)
        )
        m.d.sync += self.busy.eq(self.claims)
        with m.If(self.busy):
            m.d.sync += fetched.eq(store.r_data.word_select(fetched_lane, 8))
        with m.Else():
            m.d.sync += [
                editing.eq(self.edit),
                gathering.eq(self.gather),
                index.eq(Mux(self.edit, self.number, 0)),
                stride.eq(Mux(self.gather, self.number, 0)),
                Cat(count, byte_address, fetched, byte, self.old_bit).eq(0),
            ]
        with m.If(editing):
            mask = Const(1) << fetched_offset
            m.d.sync += [
                byte_address.eq(index[3:]),
                byte.eq(Mux(self.set, fetched | mask, fetched ^ mask)),
                self.old_bit.eq(fetched_bit),
                editing.eq(~written),
            ]
        with m.If(gathering):
            wrapped = (index + stride_less_p)[: len(stride_less_p)]
            m.d.sync += [
                index.eq(Mux(wrapped[-1], index + stride, wrapped)),
                count.eq(count + 1),
                byte.eq(Cat(byte[1:], fetched_bit)),
                gathering.eq(~self.gathered),
            ]
            with m.If(byte_ends):
                m.d.sync += byte_address.eq(count[3:])
        return m
