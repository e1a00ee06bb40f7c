"""Seals or opens telemetry frames on an `aesgcm`, as SDLS does.

    sealed:  header | SPI | IV | payload | tag
    open:    header | SPI | IV | payload

It serves one frame at a time, in about four cycles a byte. The channel takes eight.
"""

from enum import IntEnum

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm import packets
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.stream import Stream

IV_OFFSET, HEAD_BYTES, TAG_BYTES = 8, 20, 16
# What the tag covers of the head: the virtual channel and the SPI.
MASK = bytes.fromhex("000e00000000ffff").ljust(HEAD_BYTES, b"\0")

FRAME_SINK = Stream("frame_sink", In, 8, "Frames, back to back")
FRAME_SOURCE = Stream("frame_source", Out, 8, "The frames that are right")
KEY_SINK = Stream("key_sink", In, 32, "The words of `key_packet`")
VERDICT_SOURCE = Stream("verdict_source", Out, 2, "A `Verdict` for each frame")


class Verdict(IntEnum):
    OK = 0
    FORGED = 1
    REPLAYED = 2  # its IV is not above the last one under this key
    NO_KEY = 3


def key_packet(key: bytes) -> list[int]:
    """The payloads that give `key_sink` a key. An empty one wipes it."""
    return KEY_SINK.packet(packets.packet(packets.Command.KEY, key))


class Sdls(wiring.Component):
    """Only a frame whose verdict is OK leaves. A key packet starts the IVs afresh."""

    def __init__(self, sealed_bytes: int, *, opens: bool) -> None:
        self._opens, self._payload_bytes = opens, sealed_bytes - HEAD_BYTES - TAG_BYTES
        self._given_bytes = sealed_bytes - TAG_BYTES * opens
        self._head = Signal(8 * HEAD_BYTES)
        self._keying, self._answered = Signal(), Signal()
        streams = (FRAME_SINK, FRAME_SOURCE, KEY_SINK, VERDICT_SOURCE)
        super().__init__(
            {
                **{stream.name: stream.flow(stream.signature) for stream in streams},
                "to_cipher": Out(packets.SINK.signature),
                "from_cipher": In(packets.SOURCE.signature),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._ask(m)
        self._answer(m)
        return m

    def _preamble(self) -> Array:
        """The words of a packet, up to its text."""
        command = packets.Command.OPEN if self._opens else packets.Command.SEAL
        iv, masked = self._head[8 * IV_OFFSET :], self._head & int.from_bytes(MASK, "little")
        sizes = (command, HEAD_BYTES - IV_OFFSET, HEAD_BYTES, self._payload_bytes)
        opening, iv_size, head_size, text_size = (Const(int(size), 32) for size in sizes)
        words = Cat(opening, iv_size, iv, head_size, masked[: len(self._head)], text_size)
        return Array(words.word_select(i, 32) for i in range(len(words) // 32))

    def _ask(self, m: Module) -> None:
        sink, key, word, preamble = self.frame_sink, self.key_sink, self.to_cipher, self._preamble()
        # Minus one on a part's last item.
        left = Signal(range(-1, max(self._payload_bytes, HEAD_BYTES)))
        index, lane, free = Signal(range(len(preamble))), Signal(2), ~word.valid
        with m.If(word.ready):
            m.d.sync += word.valid.eq(0)

        def pack(then: str, *, ends: bool) -> None:
            m.d.comb += sink.ready.eq(free)
            with m.If(free):
                m.d.sync += word.p.data.word_select(lane, 8).eq(sink.p.data)
            with m.If(free & sink.valid):
                m.d.sync += [
                    left.eq(left - 1),
                    lane.eq(lane + 1),
                    word.valid.eq(lane.all() | left[-1]),
                    word.p.last.eq(left[-1] & ends),
                ]
                with m.If(left[-1]):
                    m.next = then

        with m.FSM(name="asking") as fsm:
            with m.State("idle"):
                m.d.sync += [left.eq(HEAD_BYTES - 2), index.eq(0), self._keying.eq(key.valid)]
                with m.If(key.valid):
                    m.next = "key"
                with m.Elif(sink.valid):
                    m.next = "head"
            with m.State("key"):
                m.d.comb += key.ready.eq(free)
                with m.If(free):
                    m.d.sync += [word.p.eq(key.p), word.valid.eq(key.valid)]
                with m.If(free & key.valid & key.p.last):
                    m.next = "waiting"
            with m.State("head"):
                m.d.comb += sink.ready.eq(1)
                with m.If(sink.valid):
                    m.d.sync += [self._head.eq(Cat(self._head[8:], sink.p.data)), left.eq(left - 1)]
                with m.If(sink.valid & left[-1]):
                    m.next = "preamble"
            with m.State("preamble"):
                m.d.sync += [left.eq(self._payload_bytes - 2), lane.eq(0), word.p.last.eq(0)]
                with m.If(free):
                    m.d.sync += [word.p.data.eq(preamble[index]), word.valid.eq(1)]
                    m.d.sync += index.eq(index + 1)
                with m.If(free & (index == len(preamble) - 1)):
                    m.next = "text"
            with m.State("text"):
                pack("tag size", ends=False)
            with m.State("tag size"):
                m.d.sync += [left.eq(TAG_BYTES - 2), lane.eq(0)]
                with m.If(free):
                    m.d.sync += [word.p.data.eq(TAG_BYTES), word.p.last.eq(not self._opens)]
                    m.d.sync += word.valid.eq(1)
                    m.next = "tag" if self._opens else "waiting"
            with m.State("tag"):
                pack("waiting", ends=True)
            with m.State("waiting"):
                with m.If(free):
                    m.d.sync += word.p.data.eq(0)  # it may have been the key's
                with m.If(self._answered):
                    m.next = "idle"
        m.d.sync += self.busy.eq(~fsm.ongoing("idle") | self.frame_source.valid)

    def _answer(self, m: Module) -> None:
        answer, source, verdict = self.from_cipher, self.frame_source, self.verdict_source
        iv = Cat(self._head.word_select(i, 8) for i in reversed(range(IV_OFFSET, HEAD_BYTES)))
        last_iv, has_iv, commits = Signal(len(iv)), Signal(), Signal()
        fresh = delayed(m, ~has_iv | _is_above(m, iv, last_iv))
        with m.If(commits):
            m.d.sync += [last_iv.eq(iv), has_iv.eq(1)]
        with m.If(self._keying):
            m.d.sync += has_iv.eq(0)

        word, gives = Signal.like(answer.p), Signal()
        place, in_head = Signal(range(self._given_bytes)), Signal()
        m.d.sync += [commits.eq(0), self._answered.eq(0)]
        m.d.comb += [verdict.p.first.eq(1), verdict.p.last.eq(1)]
        with m.If(source.ready):
            m.d.sync += source.valid.eq(0)
        with m.If(gives):
            m.d.sync += [
                source.valid.eq(1),
                source.p.data.eq(Mux(in_head, self._head.word_select(place[:5], 8), word.data[:8])),
                source.p.first.eq(place == 0),
                source.p.last.eq(place == self._given_bytes - 1),
                place.eq(place + 1),
                in_head.eq(in_head & (place[:5] != HEAD_BYTES - 1)),
            ]

        with m.FSM(name="answering"):
            with m.State("opening"):
                m.d.comb += answer.ready.eq(1)
                m.d.sync += [word.eq(answer.p), place.eq(0), in_head.eq(1)]
                with m.If(answer.valid):
                    m.next = "judging"
            with m.State("judging"):
                forged = word.data[:3] == packets.Verdict.FORGED
                failure = Mux(forged, Verdict.FORGED, Verdict.NO_KEY)
                m.d.sync += [
                    verdict.p.data.eq(
                        Mux(word.failed, failure, Mux(fresh, Verdict.OK, Verdict.REPLAYED))
                    ),
                    commits.eq(~word.failed & fresh & ~self._keying),
                ]
                with m.If(~word.failed & fresh & ~self._keying):
                    m.next = "giving"
                with m.Else():
                    m.next = "dropping"
            with m.State("giving"):
                m.d.comb += [
                    gives.eq(word.keep[0] & ~source.valid),
                    answer.ready.eq(~word.keep[0] & ~word.last),
                ]
                with m.If(gives & ~in_head):
                    m.d.sync += [word.data.eq(word.data[8:]), word.keep.eq(word.keep[1:])]
                with m.If(answer.ready & answer.valid):
                    m.d.sync += word.eq(answer.p)
                with m.If(word.last):
                    m.next = "dropping"
            with m.State("dropping"):
                m.d.comb += answer.ready.eq(~word.last)
                m.d.sync += [
                    word.last.eq(word.last | answer.valid & answer.p.last),
                    word.data.eq(0),
                ]
                with m.If(word.last):
                    m.d.sync += verdict.valid.eq(~self._keying)
                    m.next = "reporting"
            with m.State("reporting"), m.If(verdict.ready | ~verdict.valid):
                m.d.sync += [verdict.valid.eq(0), self._answered.eq(1)]
                m.next = "opening"


def _is_above(m: Module, a: Value, b: Value) -> Value:
    """A cycle late, in pieces that are short enough for the clock."""
    above: Value = Const(0)
    for start in range(0, len(a), 24):
        ours, theirs = a[start : start + 24], b[start : start + 24]
        above = delayed(m, ours > theirs) | delayed(m, ours == theirs) & above
    return above
