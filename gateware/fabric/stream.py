"""The streams that a core may have beside its command port."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth.lib import data, stream, wiring


@dataclass(frozen=True)
class Stream:
    """One of a core's streams. It keeps the rules of `amaranth.lib.stream`.

    Its payload has `data`, then each of `sideband`, then `first` and `last`, which mark the ends
    of a packet. AXI4-Stream has no `first`, so a core must find a packet's start without it.
    """

    name: str  # as LiteX would have it: `sink` goes into the core and `source` comes out
    flow: wiring.Flow  # `In` or `Out`, seen from the core
    width: int  # of `data`, in bits
    doc: str
    sideband: tuple[tuple[str, int], ...] = ()  # names and widths of what travels beside `data`

    @property
    def fields(self) -> dict[str, int]:
        """The payload's widths, without `first` and `last`."""
        return {"data": self.width, **dict(self.sideband)}

    @property
    def layout(self) -> data.StructLayout:
        return data.StructLayout({**self.fields, "first": 1, "last": 1})

    @property
    def signature(self) -> stream.Signature:
        """Seen from the side that sends."""
        return stream.Signature(self.layout)

    def packet(self, words: Sequence[int], **sideband: Sequence[int]) -> list[int]:
        """The payloads that carry `words` as one packet, with a value of `sideband` for each."""
        layout, payloads = self.layout, list(words)
        for name, values in sideband.items():
            offset = layout[name].offset
            payloads = [p | value << offset for p, value in zip(payloads, values, strict=True)]
        payloads[0] |= 1 << layout["first"].offset
        payloads[-1] |= 1 << layout["last"].offset
        return payloads

    def values(self, payloads: Sequence[int], name: str = "data") -> list[int]:
        """One field of each payload."""
        field = self.layout[name]
        offset, mask = field.offset, (1 << field.width) - 1
        return [payload >> offset & mask for payload in payloads]
