"""The far end of a simulated serial line, as a board's USB chip is."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHYRX
from litex.soc.interconnect import stream
from migen import C, Cat, If, Record, Signal

_FRAME_BITS = 10
_ROUND_TRIP_SECONDS = 0.002


class UsbBridge(LiteXModule):
    """Joins the streams of `host` to `pins`, which are named from the SoC's side.

    It sends at exactly `baud`, with no gap between characters, whether or not the SoC has room.
    LiteX's own transmitter would leave a few cycles between them. What it receives it holds for
    as long as USB takes both ways.
    """

    def __init__(self, host: Any, clock_hz: int, baud: int) -> None:
        self.host = host
        self.pins = Record([("tx", 1), ("rx", 1)], name="uart_pins")
        self.busy = Signal(name="bridge_busy")
        tuning_word = (baud << 32) // clock_hz

        crossed = Record([("rx", 1)], name="bridge_pins")
        self.receiver = RS232PHYRX(crossed, tuning_word)
        depth = int(_ROUND_TRIP_SECONDS * baud) // _FRAME_BITS + 4
        self.delay = stream.SyncFIFO([("data", 8), ("time", 32)], depth)
        held, now, age = (
            self.delay.source,
            Signal(32, name="bridge_now"),
            Signal(32, name="bridge_age"),
        )
        self.sync += now.eq(now + 1)
        self.comb += [
            crossed.rx.eq(self.pins.tx),
            self.receiver.source.connect(self.delay.sink),
            self.delay.sink.time.eq(now),
            age.eq(now - held.time),
            If(age >= int(_ROUND_TRIP_SECONDS * clock_hz), held.connect(host.sink, omit={"time"})),
        ]

        self.queue = stream.SyncFIFO([("data", 8)], 4)
        waiting = self.queue.source
        phase, tick = Signal(32, name="bridge_phase"), Signal(name="bridge_tick")
        frame = Signal(_FRAME_BITS, reset=2**_FRAME_BITS - 1, name="bridge_frame")
        bits_left = Signal(max=_FRAME_BITS + 1, name="bridge_bits_left")
        self.comb += [
            host.source.connect(self.queue.sink),
            waiting.ready.eq(tick & (bits_left <= 1)),
            self.pins.rx.eq(frame[0]),
            self.busy.eq(held.valid | waiting.valid | (bits_left != 0)),
        ]
        self.sync += [
            Cat(phase, tick).eq(phase + tuning_word),
            If(
                waiting.valid & waiting.ready,
                frame.eq(Cat(C(0, 1), waiting.data, C(1, 1))),
                bits_left.eq(_FRAME_BITS),
            ).Elif(
                tick & (bits_left != 0),
                frame.eq(Cat(frame[1:], C(1, 1))),
                bits_left.eq(bits_left - 1),
            ),
        ]
