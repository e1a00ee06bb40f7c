"""Files of frames to send, and the key that seals them."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from litegf.gateware.aesgcm.packets import KEY_SIZES
from litegf.gateware.channel.conventions import RANDOMISERS
from litegf.gateware.channel.sieve import idle_period
from litegf.gateware.link import Chain
from litegf.gateware.link.sdls import HEAD_BYTES, IV_OFFSET
from litegf.host.downlink.board import BoardLink
from litegf.host.downlink.simulated import SimulatedLink
from litegf.host.downlink.symbols import Bits
from litegf.host.key_formats.text import spelt_bytes, text_or_bytes

_LONGEST_KEY_FILE = 1024


def read_key(path: Path) -> bytes:
    """Raw, or spelt as text. An error never shows the file's contents."""
    with path.open("rb") as file:
        data = file.read(_LONGEST_KEY_FILE + 1)
    # Short text would pass for a raw key, and so give another key than the one that it spells.
    found = text_or_bytes("the key", data.ljust(_LONGEST_KEY_FILE) if data.isascii() else data)
    key = spelt_bytes(found) if isinstance(found, str) else data
    is_hexadecimal = 2 * len(key or b"") == len(data)
    may_be_raw = isinstance(found, str) and len(data) in KEY_SIZES and not found.endswith("==")
    if may_be_raw and not is_hexadecimal:
        raise ValueError(f"{path} is text that could be read as two keys: write it in hexadecimal")
    if key is None or len(key) not in KEY_SIZES:
        raise ValueError(
            f"{path} is no AES key: it must hold 16, 24 or 32 bytes, "
            "raw, in hexadecimal or in base 64"
        )
    return key


def check_size(size: int, chain: Chain) -> None:
    frame = chain.frame_bytes
    if size % frame:
        parts = ": header, SPI, IV and payload, with no tag" * chain.sdls
        raise ValueError(
            f"the input has {size} bytes, and must be whole frames of {frame}{parts}. "
            f"{-size % frame} more would complete the last"
        )


def sendable(pieces: Iterable[bytes], chain: Chain) -> Iterator[bytes]:
    """Refuses the frames that a receiver would drop. Each piece but the last is whole frames."""
    size, number, last_iv = chain.frame_bytes, 0, b""
    sequence = np.packbits(RANDOMISERS[chain.channel.randomiser].bits(8 * size))
    period = idle_period(size, chain.channel.depth)
    for piece in pieces:
        check_size(number * size + len(piece), chain)
        for frame in np.frombuffer(piece, np.uint8).reshape(-1, size):
            iv, aired = frame[IV_OFFSET:HEAD_BYTES].tobytes(), frame ^ sequence
            if chain.sdls and iv <= last_iv:
                raise ValueError(f"frame {number}'s IV doesn't rise above frame {number - 1}'s")
            if not chain.sdls and np.array_equal(aired[period:], aired[:-period]):
                raise ValueError(
                    f"frame {number} would look like an idle carrier, and no receiver could take "
                    "it for a frame: choose another --randomiser"
                )
            number, last_iv = number + 1, iv
        yield piece


def all_symbols(
    link: SimulatedLink | BoardLink, pieces: Iterable[bytes], chain: Chain
) -> Iterator[Bits]:
    """A last odd symbol is pushed out of the core by one more frame, whose own are dropped."""
    size, sent, given = chain.frame_bytes, 0, 0

    def counted() -> Iterator[bytes]:
        nonlocal sent
        for piece in pieces:
            sent += len(piece) // size
            yield piece

    def pusher() -> Iterator[bytes]:
        if chain.channel.symbols_of(sent) % 2:
            yield b"\xff" * size

    for symbols in link.send(itertools.chain(counted(), pusher())):
        yield (kept := symbols[: chain.channel.symbols_of(sent) - given])
        given += len(kept)
    if given != chain.channel.symbols_of(sent):
        raise ValueError("the last IV is the highest there is, and leaves none to end the symbols")
    link.counts.update(frames=sent, symbols=given)
