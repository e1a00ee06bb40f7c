"""The sequencer's hardware: an address, the ROM's output, and the word that takes effect.

Operations leave at one a cycle. A call takes five cycles. Going round again, or returning, takes
none after three operations in a row, and otherwise three. All of that overlaps with the core's
work on the operation before.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import wire
from litegf.gateware.fabric.sequencer.assembler import Kind, Rom

_PAGE_BITS = 6


class Sequencer(wiring.Component):
    """`start` begins program number `program`, which must exist, while `busy` is low.

    `busy` is high from the next cycle until the last `operation` has been taken, and a few
    cycles more. A call reads its count from `inputs` once every earlier operation has been taken
    and `steady` is high. `operation.ready` enables the whole pipeline, so keep its logic short.
    """

    def __init__(self, rom: Rom, *, block_ram: bool = False) -> None:
        self._rom, self._block_ram = rom, block_ram
        super().__init__(
            {
                "start": In(1),
                "program": In(range(len(rom.programs))),
                "inputs": In(data.StructLayout({each.name: each.bits for each in rom.inputs})),
                "steady": In(1, init=1),
                "operation": Out(stream.Signature(rom.width)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        rom, operation = self._rom, self.operation
        address_shape = rom.call_layout["target"].shape
        count_bits = max([rom.call_layout["times"].width, *(each.bits for each in rom.inputs)])
        loop_layout = data.StructLayout({"first": address_shape, "remaining": count_bits})
        frame_layout = data.StructLayout({"loop": loop_layout, "resume": address_shape})

        m.submodules.stack = stack = memory.Memory(
            shape=frame_layout, depth=max(2, rom.depth), init=[]
        )
        push, top = stack.write_port(), stack.read_port(domain="comb")

        address, fetched_address = (Signal(address_shape, reset_less=True) for _ in range(2))
        payload = Signal(rom.layout["payload"].shape, reset_less=True)
        loop = Signal(loop_layout, reset_less=True)
        level = Signal(range(rom.depth + 1))  # how many calls are open
        fetched = Signal()
        # What the word in `payload` does. To turn is to go round again, or else to return.
        calls, turns, discards = Signal(), Signal(), Signal()
        opens = Signal()  # the cycle after a call, which then turns

        advance = Signal()
        word, call = (
            rom.layout(self._fetch(m, address, advance)),
            rom.call_layout(payload[: rom.call_layout.size]),
        )
        m.d.comb += [
            advance.eq(Mux(operation.valid, operation.ready, ~calls | self.steady)),
            operation.payload.eq(payload),
            push.addr.eq(level),
            push.data.loop.eq(loop),
            push.data.resume.eq(fetched_address),
            push.en.eq(calls),
        ]

        # Calls and turns are at least two cycles apart, so these may lag by one.
        again, outermost = Signal(), Signal()
        below = Signal.like(top.addr)
        m.d.sync += [again.eq(loop.remaining != 0), outermost.eq(level == 0), below.eq(level - 1)]
        m.d.comb += top.addr.eq(below)

        def is_next(*kinds: Kind) -> Value:
            return fetched & ~discards & word.kind.matches(*kinds)

        with m.If(advance):
            m.d.sync += [
                address.eq(address + 1),
                fetched_address.eq(address),
                fetched.eq(self.busy & ~discards),
                payload.eq(word.payload),
                operation.valid.eq(is_next(Kind.OPERATION, Kind.CLOSING)),
                calls.eq(is_next(Kind.CALL)),
                opens.eq(calls),
                turns.eq(is_next(Kind.CLOSING, Kind.END) | opens),
                discards.eq(is_next(Kind.CALL, Kind.END) | calls | opens),
            ]
            with m.If(calls):
                m.d.sync += [level.eq(level + 1), loop.first.eq(call.target)]
                m.d.sync += loop.remaining.eq(call.times)
                for source, each in enumerate(rom.inputs, start=1):
                    with m.If(call.source == source):
                        m.d.sync += loop.remaining.eq(self.inputs[each.name])
            with m.If(turns):
                with m.If(outermost):
                    m.d.sync += self.busy.eq(0)
                with m.Elif(again):
                    m.d.sync += [address.eq(loop.first), loop.remaining.eq(loop.remaining - 1)]
                with m.Else():
                    m.d.sync += [address.eq(top.data.resume), loop.eq(top.data.loop)]
                    m.d.sync += level.eq(below)
        with m.If(~self.busy):
            m.d.sync += [address.eq(Cat(0, self.program)), self.busy.eq(self.start)]
        return m

    def _fetch(self, m: Module, address: Value, enable: Value) -> Value:
        """The word at `address`, a cycle later. A ROM in LUTs is read a page at a time, which is
        one level of them, and the page is chosen after the register."""
        words, width = self._rom.words, self._rom.layout.size
        bits = len(address) if self._block_ram else _PAGE_BITS
        pages: list[Value] = []
        for first in range(0, len(words), 1 << bits):
            part = words[first : first + (1 << bits)]
            style = {"rom_style": "block" if self._block_ram else "logic"}
            page = memory.Memory(shape=width, depth=1 << bits, init=part, attrs=style)
            m.submodules[f"page_{len(pages)}"] = page
            port = page.read_port()
            m.d.comb += [port.addr.eq(address), port.en.eq(enable)]
            pages.append(port.data)
        number = Signal(len(address[bits:]), reset_less=True)
        with m.If(enable):
            m.d.sync += number.eq(address[bits:])
        return wire(m, Cat(pages).word_select(number, width))
