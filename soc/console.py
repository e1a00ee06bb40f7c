"""The serial console's receive path, which marks input that it loses."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import If, Mux, Signal

# ASCII's SUB, whose purpose is to stand for a lost character.
LOSS_MARK = 0x1A


class LossMarker(LiteXModule):
    """A serial line can't be stalled. Where `source` has no room, characters are dropped and
    LOSS_MARK takes their place, so that the shell refuses the damaged line."""

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint([("data", 8)], name="sink")
        self.source = source = stream.Endpoint([("data", 8)], name="source")
        lost = Signal(name="lost")
        self.comb += [
            sink.ready.eq(source.ready & ~lost),
            source.valid.eq(sink.valid | lost),
            source.data.eq(Mux(lost, LOSS_MARK, sink.data)),
        ]
        self.sync += If(source.ready, lost.eq(0)).Elif(sink.valid, lost.eq(1))
