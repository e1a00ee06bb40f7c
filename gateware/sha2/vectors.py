"""Known answers of `sha2`."""

import hashlib
import struct
from collections.abc import Iterator

from litegf.gateware.fabric.steps import Request, Step
from litegf.gateware.sha2 import Sha2
from litegf.gateware.sha2 import operations as ops
from litegf.gateware.sha2.fips180 import BLOCK_WORDS, STATE_WORDS, initial_state


def in_turn(state: bytes) -> list[int]:
    """The words that `load` takes and `read` gives, for a state that is written as a digest."""
    size = len(state) // STATE_WORDS
    turned = b"".join(state[size * (i ^ 3) :][:size] for i in range(STATE_WORDS))
    return [word for (word,) in struct.iter_unpack("<I", turned)]


def vectors(core: Sha2) -> Iterator[Step]:
    """SHA-256 of "abc", and SHA-512 if it has that."""
    for bits in (256, 512)[: 1 + core.sha512]:
        block = b"abc\x80".ljust(BLOCK_WORDS * bits // 64 - 1, b"\0") + bytes([3 * 8])
        yield Request(ops.START, bits)
        yield from (Request(ops.LOAD, word) for word in in_turn(initial_state(bits)))
        yield from (Request(ops.ABSORB, word) for (word,) in struct.iter_unpack("<I", block))
        for word in in_turn(hashlib.new(f"sha{bits}", b"abc").digest()):
            yield Request(ops.READ, gives=word)
