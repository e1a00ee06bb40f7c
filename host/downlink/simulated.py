"""The chains under Verilator, fed at their streams with no CPU or shell between."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from litegf.gateware.channel import Channel
from litegf.gateware.channel import operations as ops
from litegf.gateware.channel.streams import SYMBOL_SINK
from litegf.gateware.fabric.port import Status
from litegf.gateware.link import Receiver, Transmitter, Verdict, key_packet
from litegf.host.downlink.symbols import Bits, Soft, pairs
from litegf.host.testbench import Testbench

Payloads = NDArray[np.uint64]

_STRIDE = 1 << 16  # the most cycles between two looks at what has come out
_LAST_STRIDE = 512


def symbol_words(pieces: Iterable[Soft]) -> Iterator[Payloads]:
    """A whole recording's payloads for `symbol_sink`."""
    words = None
    for piece in pairs(pieces):
        if words is not None:
            yield words
        words = piece.view("<u2").astype(np.uint64)
    if words is not None:
        words[-1] |= np.uint64(1 << SYMBOL_SINK.layout["ends"].offset)
        yield words


def streamed(
    bench: Testbench, sink: str, pieces: Iterable[Payloads], *sources: str
) -> Iterator[list[Payloads]]:
    """Feeds `sink`, and yields what each source has given meanwhile, until the core rests."""

    def exchange(words: Payloads, cycles: int) -> tuple[int, list[Payloads]]:
        moved = bench.exchange(
            {sink: words.tobytes()}, dict.fromkeys(sources, cycles), cycles=cycles
        )
        return len(moved[sink].payloads), [np.array(moved[s].payloads, np.uint64) for s in sources]

    for words in pieces:
        while len(words):
            taken, given = exchange(words[:_STRIDE], min(len(words), _STRIDE))
            words = words[taken:]
            yield given
    while True:
        yield exchange(np.zeros(0, np.uint64), _LAST_STRIDE)[1]
        if Status.BUSY not in bench.status:
            return


class SimulatedLink:
    """One direction of a link. `counts` is complete once its input has run out."""

    def __init__(self, channel: Channel, key: bytes | None, *, receives: bool) -> None:
        # The other settings need no build of their own.
        built = Channel(code=channel.code, depth=channel.depth)
        kind = Receiver if receives else Transmitter
        self.chain = kind(channel=built, sdls=key is not None)
        self.bench, self._key = Testbench(self.chain), key
        self.restart(channel)

    def __enter__(self) -> "SimulatedLink":
        return self

    def __exit__(self, *exception: object) -> None:
        self.bench.__exit__()

    def restart(self, channel: Channel) -> None:
        self.chain, self.counts = replace(self.chain, channel=channel), Counter[str]()
        self.bench.reset()
        self.bench.issue(ops.CONFIGURE, channel.configuration)
        if self._key is not None:
            self.bench.exchange({"key_sink": key_packet(self._key)}, {})

    def receive(self, pieces: Iterable[Soft]) -> Iterator[bytes]:
        """The frames, in pieces of any size."""
        for data in self._run("symbol_sink", symbol_words(pieces), "frame_source"):
            yield data.astype(np.uint8).tobytes()
        self.counts.update({op.name: self.bench.issue(op) for op in ops.COUNTERS})

    def send(self, pieces: Iterable[bytes]) -> Iterator[Bits]:
        """The symbols, as ones and zeros. An odd one at the end stays in the core."""
        words = (np.frombuffer(piece, np.uint8).astype(np.uint64) for piece in pieces)
        for data in self._run("frame_sink", words, "symbol_source"):
            yield np.stack([data & 1, data >> 1 & 1], axis=1).astype(np.uint8).ravel()

    def _run(self, sink: str, pieces: Iterable[Payloads], source: str) -> Iterator[Payloads]:
        sources = [source, "verdict_source"][: 1 + self.chain.sdls]
        for data, *verdicts in streamed(self.bench, sink, pieces, *sources):
            for verdict in verdicts[0].tolist() if verdicts else ():
                self.counts[Verdict(verdict & 3).name.lower()] += 1
            yield data
