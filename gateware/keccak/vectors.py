"""Known answers of `keccak`."""

import hashlib
import struct
from collections.abc import Iterator

from litegf.gateware.fabric.steps import Request, Step
from litegf.gateware.keccak import Keccak
from litegf.gateware.keccak import operations as ops

_SHAKE256_RATE = 136


def vectors(core: Keccak) -> Iterator[Step]:
    """SHAKE256 of "abc"."""
    block = b"abc\x1f".ljust(_SHAKE256_RATE - 1, b"\0") + b"\x80"
    yield Request(ops.START, len(block) // 8)
    yield from (Request(ops.ABSORB, word) for (word,) in struct.iter_unpack("<I", block))
    for word in struct.unpack("<2I", hashlib.shake_256(b"abc").digest(8)):
        yield Request(ops.SQUEEZE, gives=word)
