"""A link on a SoC's cores, through its shell."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from litegf.gateware.channel import Channel
from litegf.gateware.link.sdls import HEAD_BYTES, IV_OFFSET, MASK, TAG_BYTES
from litegf.host.client import Client
from litegf.host.coding.coder import cut
from litegf.host.downlink.symbols import Bits, Soft, pairs
from litegf.host.transport.shell import CommandError, Reply
from litegf.host.validation.case import settings

# Longer lines save little, and progress would be seen less often.
_LINE_SYMBOLS = 4096


class BoardLink:
    """As `SimulatedLink`. The SoC's `gcm` seals and opens, and so keeps nothing between runs."""

    def __init__(self, client: Client, channel: Channel, key: bytes | None) -> None:
        info = client.shell.fixed_info
        if not int(info.get("channel_frame_bytes", 0)):
            raise ValueError("this SoC has no channel core beside a fec: build --preset link")
        built = settings(info, "channel")
        if (built["code"], int(built["depth"])) != (channel.code, channel.depth):
            flags = (
                f"--{c}-code {channel.code} --{c}-depth {channel.depth}" for c in ("fec", "channel")
            )
            raise ValueError(
                f"this SoC is built for {built['code']},depth={built['depth']}: "
                f"for this code, build it with {' '.join(flags)}"
            )
        self._client, self._channel, self._key = client, channel, key
        self._last_iv = b""
        self.counts = Counter[str]()
        client.shell.command(
            f"channel start {channel.convolution.word} {channel.randomiser} {channel.tolerance}"
        )

    def receive(self, pieces: Iterable[Soft]) -> Iterator[bytes]:
        for piece in pairs(pieces):
            yield from map(self._received, self._each("receive", piece.tobytes(), _LINE_SYMBOLS))
        yield self._received(self._client.shell.command("channel receive - end"))

    def send(self, pieces: Iterable[bytes]) -> Iterator[Bits]:
        """Each piece is whole frames."""
        size = self._channel.frame_bytes
        for piece in pieces:
            if self._key is not None:
                piece = b"".join(self._sealed(self._key, f) for f in cut(piece, size - TAG_BYTES))
            for reply in self._each("send", piece, size):
                packed = np.frombuffer(reply.bytes("symbols"), np.uint8)
                yield np.unpackbits(packed)[: int(reply["count"])]

    def _each(self, operation: str, data: bytes, size: int) -> list[Reply]:
        """Each line travels while the SoC answers the one before."""
        lines = (f"channel {operation} {part.hex()}" for part in cut(data, size))
        return list(self._client.shell.commands(lines))

    def _sealed(self, key: bytes, frame: bytes) -> bytes:
        sealed = self._client.gcm_seal(key, *_iv_and_aad(frame), frame[HEAD_BYTES:])
        return frame[:HEAD_BYTES] + b"".join(sealed)

    def _received(self, reply: Reply) -> bytes:
        frames = cut(reply.bytes("frames"), self._channel.frame_bytes)
        self.counts["frames"] += len(frames)
        for name in ("lost", "locks_lost", "corrections", "symbols", "errors"):
            self.counts[name] += (int(reply[name]) - self.counts[name]) % (1 << 32)
        return b"".join(self._opened(self._key, f) if self._key else f for f in frames)

    def _opened(self, key: bytes, frame: bytes) -> bytes:
        iv, aad = _iv_and_aad(frame)
        try:
            text = self._client.gcm_open(
                key, iv, aad, frame[HEAD_BYTES:-TAG_BYTES], frame[-TAG_BYTES:]
            )
        except CommandError as error:
            if "tag" not in str(error).lower():
                raise
            self.counts["forged"] += 1
            return b""
        if iv <= self._last_iv:
            self.counts["replayed"] += 1
            return b""
        self._last_iv = iv
        return frame[:HEAD_BYTES] + text


def _iv_and_aad(frame: bytes) -> tuple[bytes, bytes]:
    return frame[IV_OFFSET:HEAD_BYTES], bytes(a & b for a, b in zip(frame, MASK, strict=False))
