"""The CPU's memories as banks, each a power of two deep.

Vivado rounds a memory's depth up to a power of two, so 96 KiB in one piece would cost 128.
"""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Cat, If, Memory, Mux, Replicate, Signal

# In words. A shallower bank would save no block RAM, and a deeper one needs them cascaded.
_SHALLOWEST, _DEEPEST = 1 << 10, 1 << 15


def banks(name: str, size: int) -> dict[str, range]:
    """The addresses of each bank's words, by its name, for a memory of `size` bytes."""
    spans, start, depth = [], 0, _DEEPEST
    while start < size // 4:
        while depth > _SHALLOWEST and start + depth > size // 4 + _SHALLOWEST - 1:
            depth //= 2
        spans.append(range(start, start + depth))
        start += depth
    return {f"{name}_bank{n}" if n else name: span for n, span in enumerate(spans)}


class BankedRam(LiteXModule):
    """Answers in the same cycle as LiteX's `wishbone.SRAM`.

    If it `writes_late`, it writes in the cycle of its answer, when the master still shows the word.
    The bus's decoder and the way to the farthest block RAM then have a cycle each.
    """

    def __init__(
        self, spans: dict[str, range], init: list[int], *, writes_late: bool = False
    ) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        address = bus.adr[: (max(span.stop for span in spans.values()) - 1).bit_length()]
        self.sync += bus.ack.eq(bus.cyc & bus.stb & ~bus.ack)
        for name, span in spans.items():
            memory = Memory(32, len(span), init=init, name=name)
            port = memory.get_port(write_capable=True, we_granularity=8)
            self.specials += memory, port
            # Each bank starts at a multiple of its depth, so the bits above it choose it.
            chosen = Cat(address, 0)[len(port.adr) :] == span.start // len(span)
            was_chosen = Signal(name=f"{name}_chosen", reset_less=True)
            self.sync += was_chosen.eq(chosen)
            self.comb += port.adr.eq(address), port.dat_w.eq(bus.dat_w)
            lanes = bus.sel & Replicate(bus.cyc & bus.stb & bus.we & chosen, 4)
            if writes_late:
                self.sync += port.we.eq(Mux(bus.ack, 0, lanes))
            else:
                self.comb += port.we.eq(lanes)
            # The first bank answers unless another does, which keeps the choice to one LUT a bit.
            answer = bus.dat_r.eq(port.dat_r)
            self.comb += If(was_chosen, answer) if span.start else answer
