"""A link on a SoC's cores, through its shell."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from litegf.gateware.channel import Channel
from litegf.gateware.link.sdls import HEAD_BYTES, IV_OFFSET, MASK, TAG_BYTES
from litegf.host.client import Client
from litegf.host.coding.coder import cut
from litegf.host.downlink.symbols import Bits, Soft, pairs
from litegf.host.transport.shell import CommandError
from litegf.host.validation.case import settings

# Longer lines save little, and progress would be seen less often.
_LINE_SYMBOLS = 4096


class BoardLink:
    """As `SimulatedLink`. The SoC's `gcm` seals and opens, and so keeps nothing between runs."""

    def __init__(self, client: Client, channel: Channel, key: bytes | None) -> None:
        info = client.info()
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
            for line in cut(piece.tobytes(), _LINE_SYMBOLS):
                yield self._received(line.hex())
        yield self._received("- end")

    def send(self, pieces: Iterable[bytes]) -> Iterator[Bits]:
        """Each piece is whole frames."""
        size = self._channel.frame_bytes - TAG_BYTES * (self._key is not None)
        for frame in (frame for piece in pieces for frame in cut(piece, size)):
            if self._key is not None:
                sealed = self._client.gcm_seal(self._key, *_iv_and_aad(frame), frame[HEAD_BYTES:])
                frame = frame[:HEAD_BYTES] + b"".join(sealed)
            reply = self._client.shell.command(f"channel send {frame.hex()}")
            packed = np.frombuffer(reply.bytes("symbols"), np.uint8)
            yield np.unpackbits(packed)[: int(reply["count"])]

    def _received(self, arguments: str) -> bytes:
        reply = self._client.shell.command(f"channel receive {arguments}")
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
